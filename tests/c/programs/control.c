// Every statement, and the operators that skip their operands.
#include <stdio.h>

static int say(int x) { printf("<%d>", x); return x; }
int odd(unsigned);
int even(unsigned n) { return n == 0 || odd(n - 1); }
int odd(unsigned n) { return n != 0 && even(n - 1); }

static void duff(char *to, const char *from, int count) {
  int n = (count + 3) / 4;
  switch (count % 4) {
  case 0: do { *to++ = *from++;
  case 3: *to++ = *from++;
  case 2: *to++ = *from++;
  case 1: *to++ = *from++;
          } while (--n > 0);
  }
}

static int sort(signed char x) {
  switch (x) {
    int hidden;
  default: hidden = 1; return hidden;
  case -1: case 'a': x = 5;
  case 1 + 1: return x;
  case 200: break;
  }
  return 0;
}

int main(void) {
  int entry = 0, add = 1, cmp = 2;
  for (int i = 0; i < 6; i++) {
    switch (i) { case 1: continue; case 4: break; default: entry += i; }
    for (int i = 0;; i++) if (i == 2) break; else add *= 2;
    if (i < 2) cmp++; else if (i < 4) cmp += 10; else { int cmp = 0; entry += cmp; }
  }
  do { if (++entry % 3) continue; add--; } while (entry < 20);
  while (0) say(99);
  printf("%d %d %d\n", entry, add, cmp);

  if (say(0) && say(1) || !(say(2) || say(3)) || say(4)) say(5);
  int both = say(6) && say(0), either = say(0) || say(7), skipped = 0 && say(8);
  both ? say(9) : either ? (void)say(10) : (void)0;
  printf(" %d %d %d %d %zu\n", both, either, skipped, (entry++, entry), sizeof say(11));

  int k = 0;
  goto middle;
again:
  k += 3;
middle:
  if (++k < 12) goto again;
  char copy[8] = "";
  duff(copy, "seventh", 7);
  printf("%d %s %d %d %d %d %d\n", k, copy, even(9), sort(-1), sort(2), sort(-56), sort('a'));
  return 0;
  say(12);
}
