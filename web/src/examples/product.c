double A[24][24], B[24][24];
double C[24][24];

void multiply(void) {
  for (int i = 0; i < 24; i++)
    for (int j = 0; j < 24; j++)
      for (int k = 0; k < 24; k++)
        C[i][j] += A[i][k] * B[k][j];
}
