#include <stdbool.h>

int tail(bool c, int x) {
  int k = x;
  if (c)
    k = 2;
  return k * k + 1;
}
