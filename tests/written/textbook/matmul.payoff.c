double A[8][8];
double B[8][8];
double C[8][8];

void f(void) {
  for (int i = 0; i < 8; i += 2) {
    for (int j = 0; j < 8; j++) {
      double C_i_j = C[i][j];
      double C_i_j_1 = C[i + 1][j];
      for (int k = 0; k < 8; k++) {
        double B_k_j = B[k][j];
        C_i_j += A[i][k] * B_k_j;
        C_i_j_1 += A[i + 1][k] * B_k_j;
      }
      C[i][j] = C_i_j;
      C[i + 1][j] = C_i_j_1;
    }
  }
}
