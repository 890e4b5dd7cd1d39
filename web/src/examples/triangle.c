void clear(int A[4][4]) {
  for (long i = 0; i < 4; i++)
    for (long j = 0; j <= i; j++)
      A[i][j] = 0;
}
