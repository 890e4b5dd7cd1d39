int a[] = {5, 2, 4, 1}, i, j, t;
int n = sizeof a / sizeof a[0];
for (i = 0; i < n; i++)
  for (j = 0; j + 1 < n - i; j++)
    if (a[j] > a[j + 1]) { t = a[j]; a[j] = a[j + 1]; a[j + 1] = t; }
