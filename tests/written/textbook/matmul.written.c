double A[8][8];
double B[8][8];
double C[8][8];

void f(void) {
  for (int i = 0; i < 8; i += 2) {
    for (int j = 0, j_1 = 0; j_1 < 8; j++, j_1++) {
      for (int k = 0, k_1 = 0; k_1 < 8; k++, k_1++) {
        C[i][j] += A[i][k] * B[k][j];
        C[i + 1][j_1] += A[i + 1][k_1] * B[k_1][j_1];
      }
    }
  }
}
