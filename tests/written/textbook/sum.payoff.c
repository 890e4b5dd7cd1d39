int f(int *a, int n) {
  int end = n - n % 4;
  int s = 0;
  int i = 0;
  for (; i < end; i += 4) {
    s += a[i];
    s += a[i + 1];
    s += a[i + 2];
    s += a[i + 3];
  }
  for (; i < n; i++)
    s += a[i];
  return s;
}
