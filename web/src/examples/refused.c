// A call to this may stand in the
// program only once.
__attribute__((noduplicate))
void barrier(void);

void wait(int n) {
  for (int i = 0; i < n; i++)
    barrier();
}
