#ifndef _SCOPES_AND_SIZES_
#define _SCOPES_AND_SIZES_
#include <stdio.h>

struct Later;
static int calls;
static int three(void) { return ++calls, 3; }

// To mention an outer tag is not to declare it here, so this defines another type.
static unsigned long hides(void) {
  struct Later *outer = 0;
  struct Later { char c[5]; };
  return sizeof(struct Later) + (outer != 0);
}
struct Later { long l; };

int main(void) {
  printf("%zu %zu\n", hides(), sizeof(struct Later));
  unsigned long pointer = sizeof(int (*)[three()]);
  unsigned long array = sizeof(int[three()]);
  unsigned long align = _Alignof(int[three()]);
  printf("%zu %zu %zu %d\n", pointer, array, align, calls);
#if -1 > 0U && __STDC_HOSTED__
  puts("unsigned");
#endif
#ifdef _WIN32
  puts("windows");
#elifdef __linux__
  puts("linux");
#endif
  return 0;
}
#endif
