void fill(int *restrict a, int *k,
          int d, long n) {
  long i = 0;
  do
    a[i] = *k * d + a[0];
  while (++i < n);
}
