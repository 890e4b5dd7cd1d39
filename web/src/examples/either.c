#include <stdbool.h>
void fill(int), outline(int);

void draw(bool filled, int n) {
  for (int i = 0; i < n; i++)
    if (filled)
      fill(i);
    else
      outline(i);
}
