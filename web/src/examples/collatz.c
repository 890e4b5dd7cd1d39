int collatz(unsigned x) {
  int steps = 0;
  while (x != 1) {
    if (x & 1)
      x = 3 * x + 1;
    else
      x /= 2;
    steps++;
  }
  return steps;
}
