#include <stdbool.h>
void shade(int);

void rows(bool striped, int n) {
  int i = 0;
  do {
    if ((i % 2 == 1) & striped)
      shade(i);
  } while (++i < n);
}
