void f(int *restrict a, int *restrict b, int n) {
  if (0 < n) {
    a[0] = 0;
    for (int i = 1; i < n; i++) {
      if (i == 0)
        a[i] = 0;
      else
        a[i] = b[i - 1];
    }
  }
}
