1
2
3
4
for (i = n – 1; i &gt;= 0; i–) {
  if (s[i] ≠ ‘ ‘) puts(“a − b … “); /* “kept” … */
  …
}
