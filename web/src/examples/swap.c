// The phi of b feeds the phi of a, so
// their inputs must move together.
unsigned fibonacci(int n) {
  unsigned a = 0, b = 1;
  do {
    unsigned c = a + b;
    a = b;
    b = c;
  } while (--n > 0);
  return a;
}
