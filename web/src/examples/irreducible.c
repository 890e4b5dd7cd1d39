#include <stdbool.h>

int tangle(bool c, unsigned x) {
  if (c)
    goto b;
a:
  x *= 2;
b:
  if (++x < 100)
    goto a;
  return x;
}
