double L[100][100];

void clear(int n) {
  for (int j = 0; j < n; j++)
    for (int i = j; i < n; i++)
      L[i][j] = 0;
}
