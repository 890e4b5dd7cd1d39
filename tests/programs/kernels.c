// Loops of the shapes that C programs have. No headers, so that it compiles for any target.

int printf(const char *, ...);

#define KERNEL __attribute__((noinline))

KERNEL void scale_add(float *to, const float *from, float factor, int n) {
  for (int i = 0; i < n; i++) to[i] += factor * from[i];
}

KERNEL long dot(const short *a, const short *b, int n) {
  long sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

// Inlining turns `restrict` into alias scopes that are declared in the caller's loop.
static inline void exchange(int *restrict a, int *restrict b) {
  int old = *a;
  *a = *b + 1;
  *b = old;
}

KERNEL void bubble(int *cells, int n) {
  for (int end = n; end > 1; end--)
    for (int i = 1; i < end; i++)
      if (cells[i - 1] > cells[i]) exchange(&cells[i - 1], &cells[i]);
}

KERNEL int find_pair(const int *cells, int n, int sum) {
  int i, j = -1;
  for (i = 0; i < n; i++) {
    if (cells[i] % 5 == 0) continue;
    for (j = 0; j < i; j++) {
      if (cells[j] > sum) break;
      if (cells[i] + cells[j] == sum) goto found;
    }
  }
  return j;
found:
  return i * 100 + j;
}

KERNEL int evaluate(const char *text) {
  int total = 0, number = 0, sign = 1;
  for (;; text++) {
    switch (*text) {
    case '0' ... '9': number = number * 10 + *text - '0'; continue;
    case ' ': case '\t': continue;
    case '+': case '-': case 0: break;
    default: return -1;
    }
    total += sign * number;
    if (!*text) return total;
    number = 0, sign = *text == '-' ? -1 : 1;
  }
}

// Duff's device: a cycle with several entries, inside a loop.
KERNEL unsigned duff(const int *cells, int n) {
  unsigned hash = 1;
  for (int count = 1; count <= n; count++) {
    const int *at = cells;
    int rounds = (count + 2) / 3;
    switch (count % 3) {
    case 0: do { hash = hash * 3 + *at++;
    case 2:      hash = hash * 5 + *at++;
    case 1:      hash = hash * 7 + *at++;
            } while (--rounds);
    }
  }
  return hash;
}

struct sample { double weight; unsigned tag : 3; };

KERNEL double mixed_types(int n) {
  _Complex double z = 1;
  _Atomic int counter = 0;
  unsigned __int128 wide = 1;
  for (int i = 1; i <= n; i++) {
    struct sample samples[i];
    for (int j = 0; j < i; j++) samples[j] = (struct sample){j * 0.25, j};
    z = z * 0.5 + samples[i / 2].weight;
    counter += samples[i - 1].tag;
    wide = wide * 1000003 + i;
    __asm__ volatile("" : "+r"(n));
  }
  return __real__ z + counter + (int)(wide >> 100);
}

int main(void) {
  static const char text[] = "12 + 345-6 +\t7";
  for (int n = 0; n < 70; n++) {
    float floats[72];
    short shorts[72];
    int cells[72];
    for (int i = 0; i < 72; i++) floats[i] = shorts[i] = cells[i] = (i * 29 + n) % 41;
    scale_add(floats + (n & 1), floats, 0.5f, n);
    scale_add(floats, floats + 36, 2, n / 2);
    bubble(cells, n);
    printf("%g %ld %d %d %u %g\n", floats[n / 2], dot(shorts, shorts + 1, n), find_pair(cells, n, 30),
           evaluate(text + n % sizeof text), duff(cells, n), mixed_types(n));
  }
}
