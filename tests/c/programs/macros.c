// The preprocessor, and the library.
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N 4 /* a comment
               over two lines */
#define AREA (N * N)
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SWAP(type, a, b) \
  do { type kept = a; a = b; b = kept; } while (0)
#define EACH(i, n) for (int i = 0; i < (n); i++)
#define NOTHING()
#define ALIAS MAX
#define self (self + 1)
#pragma once

#if defined(N) && AREA > 10 && !defined UNSET
#define SIZE "large"
#elif 1 / 0
#error don't
#else
#include <nowhere.h>
#endif
#ifndef N
#if garbage (
#endif
#elif UNSET == 0 && 2147483647 + 1 > 0
#undef N
#define N 3
#endif
static_assert(AREA == 9, "macros are expanded where they are used");

int main(void) {
#undef self
  int self = 1, x = 1, y = 2, MAX = 0;
#define self (self + 1)
  SWAP(int, x, y);
#pragma unroll
  EACH(i, N) MAX += ALIAS(MAX(i, y), 0) NOTHING();
  printf("%s %d %d %d // /* N */\n", SIZE, x, MAX, self);
  assert(x == 2);

  char a[16], b[16];
  memset(a, 'x', sizeof a);
  strcat(strcpy(a, "loop"), "s");
  strncpy(b, a, 8);
  memmove(a + 1, a, 6);
  memcpy(b + 5, "!", 2);
  printf("%s %s %zu %d %d %d %s\n", a, b, strlen(a), strcmp(a, b) < 0, strncmp(a, b, 1), memcmp(b, a, 3) > 0, strchr(b, 'p'));
  int wanted = snprintf(a, 4, "%d", 123456);
  sprintf(b, "%c%c", toupper('a'), tolower('Q'));
  fprintf(stdout, "%s %s %d %d %d %ld\n", a, b, wanted, !!isdigit('7'), !isspace('x'), labs(-x));
  double half = x / 4.0;
  printf("%.6f %.6f %.6f %g %g %g %g\n", sqrt(half), sin(half) + cos(half), log(exp(half)), floor(-half), pow(x, 10), fmaxf(half, 0), fmod(7, x));
  fflush(stdout);
  exit(EXIT_SUCCESS);
}
