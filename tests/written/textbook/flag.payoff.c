int x[1000];
int y[1000];

void f(int w) {
  if (w) {
    for (int i = 0; i < 1000; i++) {
      x[i] += y[i];
      y[i] = 0;
    }
  } else {
    for (int i = 0; i < 1000; i++)
      x[i] += y[i];
  }
}
