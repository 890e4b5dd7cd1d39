#include <stdbool.h>
void send(int);

void deliver(bool busy, int n) {
  for (int try = 0; try < 3; try++) {
    int i = 0;
    while (!busy) {
      send(i);
      if (++i >= n)
        return;
    }
  }
}
