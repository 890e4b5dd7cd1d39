#include <stdbool.h>
void work(int);

void repeat(bool once, int n) {
  do {
    for (int j = 0; j < 2; j++)
      work(j);
    if (once)
      break;
  } while (--n > 0);
}
