void matmul(int C[restrict 4][4],
            int A[restrict 4][4],
            int B[restrict 4][4]) {
  for (long i = 0; i < 4; i++)
    for (long j = 0; j < 4; j++) {
      int sum = 0;
      for (long k = 0; k < 4; k++)
        sum += A[i][k] * B[k][j];
      C[i][j] = sum;
    }
}
