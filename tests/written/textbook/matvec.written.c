double A[16][16];
double x[16];
double y[16];

void f(void) {
  for (int i = 0; i < 16; i += 2) {
    double s = 0;
    double s_1 = 0;
    for (int j = 0, j_1 = 0; j_1 < 16; j++, j_1++) {
      s += A[i][j] * x[j];
      s_1 += A[i + 1][j_1] * x[j_1];
    }
    y[i] = s;
    y[i + 1] = s_1;
  }
}
