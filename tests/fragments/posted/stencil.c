for (t = 0; t < T; t++)
  for (i = 1; i < n - 1; i++)
    for (j = 1; j <= m; j++)
      u[t + 1][i][j] = (u[t][i - 1][j] + u[t][i][j + 1]) / 4.0f;
