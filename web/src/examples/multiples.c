void multiples(int *a, int n, int k) {
  for (int i = 0; i < n; i++)
    a[i] = i * k;
}
