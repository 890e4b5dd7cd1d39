void slide(int A[5][5]) {
  for (long i = 0; i < 4; i++)
    for (long j = 0; j < 4; j++)
      A[i + 1][j] = A[i][j + 1] + 1;
}
