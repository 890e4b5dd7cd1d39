#include <stdbool.h>

int walk(bool down, int n) {
  int x = 0;
  do
    x += down ? -1 : 1;
  while (--n > 0);
  return x;
}
