// What GNU C has without a header, all of which the C writer may emit.
int printf(const char *, ...);

typedef int any_int __attribute__((may_alias));
struct pair {
  int first, second;
} __attribute__((may_alias));

double corner(int, double (*)[*]);

double limits[2] = {__builtin_inf(), -__builtin_inf()};
float unknown = __builtin_nanf(""), far = __builtin_inff();

double corner(int n, double (*rows)[n]) { return rows[n - 1][n - 1]; }

double wide(double x) {
  return __builtin_sqrt(x) + __builtin_fabs(-x) + __builtin_floor(x) + __builtin_ceil(x) +
         __builtin_trunc(x) + __builtin_round(x) + __builtin_sin(x) + __builtin_cos(x) +
         __builtin_tan(x) + __builtin_exp(x) + __builtin_exp2(x) + __builtin_log(x) +
         __builtin_log2(x) + __builtin_log10(x) + __builtin_pow(x, 3) + __builtin_fmin(x, 2) +
         __builtin_fmax(x, 2) + __builtin_copysign(x, -1) + __builtin_fma(x, x, 1) +
         __builtin_fmod(x, 2);
}

float narrow(float x) {
  return __builtin_sqrtf(x) + __builtin_fabsf(-x) + __builtin_floorf(x) + __builtin_ceilf(x) +
         __builtin_truncf(x) + __builtin_roundf(x) + __builtin_sinf(x) + __builtin_cosf(x) +
         __builtin_tanf(x) + __builtin_expf(x) + __builtin_exp2f(x) + __builtin_logf(x) +
         __builtin_log2f(x) + __builtin_log10f(x) + __builtin_powf(x, 3) + __builtin_fminf(x, 2) +
         __builtin_fmaxf(x, 2) + __builtin_copysignf(x, -1) + __builtin_fmaf(x, x, 1) +
         __builtin_fmodf(x, 2);
}

int main(void) {
  int n = 4;
  any_int *cells = __builtin_alloca(n * sizeof(int));
  struct pair pair;
  double square[2][2] = {{1, 2}, {3, 4}};
  __builtin_memset(cells, 1, n * sizeof(int));
  for (int i = 0; i < n; i++) {
    if (__builtin_expect(i > n, 0))
      __builtin_trap();
    if (i < 0)
      __builtin_unreachable();
    cells[i] += i;
    printf("%.4f %.1f\n", wide(i + 0.75), narrow(i + 0.75f));
  }
  __builtin_memmove(cells + 1, cells, 2 * sizeof(int));
  struct pair *copy = __builtin_memcpy(&pair, cells + 2, sizeof pair);
  printf("%d %d %ld %.0f\n", copy->first, pair.second, __builtin_expect(n, 4), corner(2, square));
  printf("%d %d %d %d\n", limits[0] > 1e308, limits[1] < -1e308, unknown != unknown, far > 1e38);
  printf("%d\n", __builtin_nan("") == __builtin_nan(""));
  return 0;
}
