void copy(char *a, char *b) {
  for (long i = 0; i < 64; i++)
    a[i] = b[i];
}
