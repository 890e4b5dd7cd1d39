void f(int *restrict y, int *restrict x) {
  y[0] = x[0] + x[9];
  int p = 0;
  for (int i = 1; i < 10; i++) {
    y[i] = x[i] + x[p];
    p = i;
  }
}
