#include <stdbool.h>
void report(int);
void fill(int), outline(int);

void draw(bool verbose, bool filled,
          int n) {
  int i = 0;
  do {
    if (verbose)
      report(i);
    if (filled)
      fill(i);
    else
      outline(i);
  } while (++i < n);
}
