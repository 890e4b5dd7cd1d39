double A[32][32], B[32][32];

void transpose(void) {
  for (int i = 0; i < 32; i++)
    for (int j = 0; j < 32; j++)
      B[j][i] = A[i][j];
}
