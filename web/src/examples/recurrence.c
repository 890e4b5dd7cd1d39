int a[100], b[100], c[100];

void update(void) {
  for (int i = 1; i < 100; i++) {
    a[i] = a[i - 1] + b[i];
    c[i] = b[i] * 2;
  }
}
