void columns(int sums[restrict 4],
             int A[restrict 5][4]) {
  for (long i = 0; i < 5; i++)
    for (long j = 0; j < 4; j++)
      sums[j] += A[i][j];
}
