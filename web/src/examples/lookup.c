int weigh(int *weight, int *a, int n) {
  int s = 0;
  for (int i = 0; i < n; i++) {
    if (!weight) return -1;
    s += *weight * a[i];
  }
  return s;
}
