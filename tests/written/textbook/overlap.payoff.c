#include <stdint.h>

void f(int *total, int *a, int n) {
  _Bool enters = 0 < n;
  if ((uintptr_t)total - (uintptr_t)a < (enters ? n - 1u : 0) * 4uL + 4 || (uintptr_t)a - (uintptr_t)total < 4) {
    for (int i = 0; i < n; i++)
      *total += a[i];
  } else if (enters) {
    int total_value = *total;
    int i = 0;
    do {
      total_value += a[i];
      i++;
    } while (i < n);
    *total = total_value;
  }
}
