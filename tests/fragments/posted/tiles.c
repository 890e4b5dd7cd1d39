#define TILE 4
for (ii = 0; ii < n; ii += TILE)
  for (i = ii; i < min(ii + TILE, n); i++)
    b[i] = sqrt(a[i] * a[i] + 1) + atan2(a[i], 2);
