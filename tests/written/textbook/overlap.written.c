#include <stdint.h>

void f(int *total, int *a, int n) {
  if ((uintptr_t)total - (uintptr_t)a >= (0 < n ? n - 1u : 0) * 4uL + 4 && (uintptr_t)a - (uintptr_t)total >= 4) {
    for (int i = 0; i < n; i++)
      *total += a[i];
  } else {
    for (int i = 0; i < n; i++)
      *total += a[i];
  }
}
