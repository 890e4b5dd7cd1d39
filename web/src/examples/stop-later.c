#include <stdbool.h>
void announce(int), work(int);

void run(bool stop, int n) {
  int i = 0;
  do {
    announce(i);
    if (stop)
      break;
    work(i);
  } while (++i < n);
}
