void accumulate(int *total, int *a, int n) {
  for (int i = 0; i < n; i++)
    *total += a[i];
}
