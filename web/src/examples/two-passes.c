double a[100], b[100], c[100];

void scale(int n) {
  for (int i = 0; i < n; i++)
    b[i] = a[i] * 2;
  for (int i = 0; i < n; i++)
    c[i] = b[i] + 1;
}
