int cube(int x) {
  int r = 1;
  for (int i = 0; i < 3; i++)
    r *= x;
  return r;
}
