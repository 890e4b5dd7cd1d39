// Without restrict, A and B may be
// one array.
void transpose(int B[4][4],
               int A[4][4]) {
  for (long i = 0; i < 4; i++)
    for (long j = 0; j < 4; j++)
      B[j][i] = A[i][j];
}
