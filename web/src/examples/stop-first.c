#include <stdbool.h>
void work(int);

void run(bool stop, int n) {
  int i = 0;
  do {
    if (stop)
      break;
    work(i);
  } while (++i < n);
}
