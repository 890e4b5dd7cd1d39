// What stands around each generated function body.
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum colour { RED, GREEN = 5, BLUE };
typedef struct { signed char small; double weight; int list[2]; long wide; } Cell;

uint64_t hash = 1;
int g = -9;
short grid[8][8] = {{1, -2}, [3] = {4, 5, 6}};
Cell cells[8] = {{3, 0.25, {1, 2}, -7}, [5].wide = 1L << 40};

static void mix(uint64_t value) { hash = hash * 1099511628211u ^ value; }
static Cell turned(Cell cell, int by) { cell.small ^= by; return cell; }

void work(int n, int flag, int width, const int *start, int *restrict a, unsigned *b, unsigned *other,
          unsigned table[restrict][width]) {
VARIABLES
  float x = *start;
  double y = 0.5;
  Cell own = {.weight = 2}, *last = cells;
  unsigned *cursor = b;
BODY
done:
  RESULTS
  mix((long)(x * 1000) + (long)(y * 1e9));
fled:
  return;
}

int main(void) {
  static unsigned table[8][9], b[10] = {9, 8, 7}, c[8] = {1, 2, 3, 4, 5};
  int a[8] = {5, -4, 3};
  for (int call = 0; call < 6; call++) {
    work(call * 5 % 8, call % 3, 9, &call, a, b, call % 2 ? b + 1 : c, table);
    for (int i = 0; i < 64; i++) mix(table[i / 8][i % 8] + grid[i / 8][i % 8] + a[i % 8] + b[i % 8] + cells[i / 8].list[i % 2]);
    printf("%lx\n", hash);
  }
}
