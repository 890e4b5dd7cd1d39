int report(const char *, ...);
for (i = 1; i < n; i++) {
  a[i] = ...;
  ... = a[i - 1];
  if (a[i] > 9) . . .
  else report("...", i, ...);
}
