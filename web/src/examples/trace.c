void report(int), work(int);

void trace(int odd, int n) {
  int i = 0;
  do {
    if (i == odd) // seldom
      report(i);
    work(i);
  } while (++i < n);
}
