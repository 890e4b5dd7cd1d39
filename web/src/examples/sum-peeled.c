int sum(int *a, long n) {
  int sum = 0;
  if (0 < n) {
    sum += a[0];
    for (long i = 1; i < n; i++)
      sum += a[i];
  }
  return sum;
}
