int calls;

for (int i = 0; i < n; i++)
  out[i] = twice(i);

long twice(long v) { calls++; return 2 * v; }

do { n /= 2; steps++; } while (n > 0);
