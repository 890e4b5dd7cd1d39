void visit(int, int);

void triangle(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      visit(i, j);
}
