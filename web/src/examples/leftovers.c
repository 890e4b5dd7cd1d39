int leftovers(int x) {
  int half = 4;
  int size = 2 * half;
  int unused = x * x;
  if (size > 4)
    x += size;
  else
    x = -x;
  return x;
}
