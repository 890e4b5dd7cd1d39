double A[16][16];
double x[16];
double y[16];

void f(void) {
  for (int i = 0; i < 16; i += 2) {
    double s = 0;
    double s_1 = 0;
    for (int j = 0; j < 16; j++) {
      double x_j = x[j];
      s += A[i][j] * x_j;
      s_1 += A[i + 1][j] * x_j;
    }
    y[i] = s;
    y[i + 1] = s_1;
  }
}
