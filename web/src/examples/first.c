void shift(int *restrict a, int *restrict b, int n) {
  for (int i = 0; i < n; i++) {
    if (i == 0) a[i] = 0;
    else a[i] = b[i - 1];
  }
}
