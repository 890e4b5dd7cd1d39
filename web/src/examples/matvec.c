void matvec(int y[restrict 4],
            int A[restrict 4][4],
            int x[restrict 4]) {
  for (long i = 0; i < 4; i++) {
    int sum = 0;
    for (long j = 0; j < 4; j++)
      sum += A[i][j] * x[j];
    y[i] = sum;
  }
}
