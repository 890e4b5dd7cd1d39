int horner(int x) {
  int h = 1;
  for (int i = 0; i < 3; i++)
    h = h * x + i;
  return h;
}
