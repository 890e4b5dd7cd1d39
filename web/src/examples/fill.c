void fill(int *restrict a, int *restrict b, int n, int copy) {
  for (int i = 0; i < n; i++) {
    if (copy)
      a[i] += b[i];
    else
      b[i] = i;
  }
}
