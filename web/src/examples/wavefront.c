int A[12][14];

void relax(void) {
  for (int i = 1; i < 12; i++)
    for (int j = 1; j < 13; j++)
      A[i][j] = A[i - 1][j + 1]
              + A[i][j - 1];
}
