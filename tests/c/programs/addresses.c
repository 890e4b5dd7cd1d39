// Pointers that hold the addresses of local variables.
#include <stdio.h>

struct point {
  int x, y;
};

int total(int n) {
  int cells[n];
  int *first = cells, sum = 0;
  for (int i = 0; i < n; i++)
    first[i] = i * i;
  for (int *p = cells; p < first + n; p++)
    sum += *p;
  return sum;
}

int main(void) {
  int count = 1, row[4];
  struct point corner = {1, 2};
  int *target = &count, *cells = row;
  struct point *near = &corner;
  const char *bytes = (const char *)&corner;
  double *weights = (double[]){0.5, 1.5, 2.5, 3.5};
  for (int i = 0; i < 4; i++) {
    cells[i] = i + near->y;
    *target += cells[i] * weights[i] + bytes[i];
    target = &row[i];
  }
  printf("%d %d %d %d\n", count, row[2], corner.y, total(5));
  return 0;
}
