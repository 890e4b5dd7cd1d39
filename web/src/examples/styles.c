void fill(int), outline(int);

void draw(int style, int n) {
  int i = 0;
  do {
    switch (style) {
    case 0:
    case 1:
      fill(i);
      break;
    case 2:
      outline(i);
    }
  } while (++i < n);
}
