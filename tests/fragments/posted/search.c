for (i = 0; i < n; i++)
  if (keys[i] == wanted) break;
