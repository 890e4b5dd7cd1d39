void tick(int);

void ticks(int n) {
  int i = 0;
  do
    tick(i);
  while (++i < n);
}
