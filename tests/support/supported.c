// Uses everything that the interpreter supports. Values come from `volatile` variables, so that
// the work is still there at -O2.

int printf(const char *, ...);
int puts(const char *);
int putchar(int);
void *malloc(unsigned long);
void *calloc(unsigned long, unsigned long);
void free(void *);
void exit(int);

#define APART __attribute__((noinline)) static

volatile int seven = 7, many = 37;
volatile double third = 1.0 / 3;

APART void integer_formats(int n) {
  printf("%d %i %u %x %X %o %c %%\n", -n, n, -n, n * 999, n * 999, n * 9, 'a' + n);
  printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%.3d] [%8.3d] [%.0d]\n", n, n, -n, n, n, n, -n, 0);
  printf("[%#x] [%#X] [%#o] [%#x] [%#08x]\n", n * 9, n * 9, n * 9, 0, n * 9);
  printf("[%*d] [%*d] [%.*d]\n", n, n, -n, n, n, n);
  printf("%hhd %hhu %hd %hu\n", n * 30, -n, n * 5000, -n);
  printf("%ld %lu %lld %llx %zu\n", -1L << 63, (long)-n, n * -10000000000LL, -1LL, sizeof n);
  printf("%d\n", printf("[%s] [%8s] [%-8s] [%.2s] [%3c]", "one", "two", "three", "four", 'x'));
  puts("puts");
  putchar('0' + n);
  putchar('\n');
}

APART void float_formats(double x) {
  double values[] = {x, -x * 1e10, x * 1e-7, 0, -0.0, 0.5, 2.5, 999999.5, 100000, 1e100, 1e-4};
  for (int i = 0; i < 11; i++) {
    double v = values[i];
    printf("%f %.0f %.10f %e %.2E %g %G %.3g %.17g ", v, v, v, v, v, v, v, v, v);
    printf("[%12.3f] [%-12.3f] [%+012.3f] [%lf]\n", v, v, v, v);
  }
  printf("%f %e %g %F [%6f]\n", __builtin_inf(), -__builtin_inf(), __builtin_nan(""),
         __builtin_inf(), __builtin_inf());
}

APART void integers(int n) {
  unsigned __int128 wide = 1;
  for (int i = 0; i < many; i++) wide = wide * 1000003 + i;
  printf("%llx %llx %d\n", (long long)(wide >> 64), (long long)wide, (int)(wide % (n * 1001)));
  unsigned u = n * 0x1234567u;
  printf("%d %d %d %x\n", __builtin_popcount(u), __builtin_clz(u), __builtin_ctz(u << n),
         __builtin_bswap32(u));
  printf("%x %x\n", __builtin_rotateleft32(u, n), __builtin_rotateright32(u, n));
  int product;
  int overflows = __builtin_mul_overflow((int)u, many, &product);
  printf("%d %d %d\n", overflows, product, __builtin_abs(n - many));
  printf("%u %d\n", __builtin_elementwise_add_sat(u, -9u), __builtin_elementwise_max(n, 3));
  __builtin_assume(n > 0);
  if (__builtin_expect(n == 7, 1)) printf("%d %d %d\n", -many / n, -many % n, -many >> 2);
}

APART void floats(double x) {
  float f = x;
  printf("%.9g %.17g %.17g\n", f * f, x * 4 - 0.5, __builtin_fma(x, 3, -1));
  printf("%.17g %g %d %u\n", __builtin_sqrt(x), __builtin_fabs(-x), (int)(x * -100),
         (unsigned)(f * 1e9f));
}

typedef int Lanes __attribute__((vector_size(16)));

APART void vectors(int n) {
  Lanes a = {n, -n, 3, n * n}, b = a * a + (a > 0);
  Lanes mixed = __builtin_shufflevector(a, b, 7, 0, 5, 2);
  printf("%d %d %d\n", mixed[n & 3], __builtin_reduce_add(mixed), __builtin_reduce_max(b));
  int squares[64], count = many, sum = 0;
  for (int i = 0; i < count; i++) squares[i] = i * i - n;
  for (int i = 0; i < count; i++) sum += squares[i] ^ i;
  printf("%d\n", sum);
}

struct Padded { char tag; double weight; short parts[3]; };
struct __attribute__((packed)) Packed { char tag; int value; };
struct Pair { long first, second; };
struct Bits { unsigned low : 3; int high : 9; };

struct Padded padded[2] = {{'a', 1.5, {1, 2, 3}}, {'b', -2, {4}}};
struct Packed packed = {'p', 123456};
short *inside = &padded[0].parts[2];
const char *names[] = {"zero", "one"};

APART struct Pair pair(long n) { return (struct Pair){n, n * n}; }

// It changes its own copy only.
__attribute__((noinline)) int by_value(struct Padded copy) { return copy.parts[seven & 1] += 10; }

APART void aggregates(int n) {
  struct Padded copy = padded[n & 1];
  int changed = by_value(copy);
  printf("%c %g %d %d %d\n", copy.tag, copy.weight, copy.parts[1], changed, *inside);
  volatile struct Bits bits = {n + 2, -n};
  union { float f; unsigned u; } pun = {n};
  printf("%d %ld %s %d %d %x\n", packed.value, pair(n).second, names[n & 1],
         bits.low, bits.high, pun.u);
}

struct Node { struct Node *next; int value; };

APART void memory(int n) {
  char *text = calloc(many, 1);
  __builtin_memset(text, '-', n * 2);
  __builtin_memcpy(text + 1, "abcdefgh", n);
  __builtin_memmove(text + 3, text, n);
  __builtin_memmove(text, text + 2, n);
  puts(text);
  free(text);
  struct Node *list = 0;
  for (int i = 0; i < n; i++) {
    struct Node *node = malloc(sizeof *node);
    *node = (struct Node){list, i};
    list = node;
  }
  for (struct Node *next; list; list = next) {
    printf("%d ", list->value);
    next = list->next;
    free(list);
  }
  free(0);
  int sized[n], *end = sized;
  while (end < sized + n) *end++ = n;
  printf("%ld %d\n", end - sized, sized[many % n]);
}

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
static int twice(int n) { return 2 * n; }
int (*callees[])(int) = {fibonacci, twice};

APART void calls(int n) {
  for (int i = 0; i < n; i++) {
    switch (i) {
    case 0: case 4: printf("%d ", callees[0](n + i)); break;
    case 1: putchar('!');
    case 2: printf("%d ", callees[1](i)); break;
    default: putchar('.');
    }
  }
  puts("\ndone");
  if (seven) exit(0);
}

int main(void) {
  integer_formats(seven);
  float_formats(third);
  integers(seven);
  floats(third);
  vectors(seven);
  aggregates(seven);
  memory(seven);
  calls(seven);
  puts("after the exit");
}
