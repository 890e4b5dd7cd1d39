// Literals, promotions and conversions between all arithmetic types.
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

#define SIGNED(x) ((x) * 0 - 1 < 0)
#define SHOW(x) printf("%d:%zu:%lld ", SIGNED(x), sizeof(x), (long long)(x))

enum plain { A, B = 5, C };
enum negative { D = -2, E };

int main(void) {
  SHOW(2147483647); SHOW(2147483648); SHOW(0x7fffffff); SHOW(0x80000000); SHOW(0x100000000);
  SHOW(0xffffffffffffffff); SHOW(017); SHOW(0); SHOW(0b101); SHOW(1u); SHOW(1l); SHOW(1ull);
  SHOW('a'); SHOW('\377'); SHOW('\x41'); SHOW('\n'); SHOW('\''); SHOW('"'); SHOW('\0');
  SHOW(INT_MIN); SHOW(UINT_MAX); SHOW(LONG_MIN); SHOW(INT64_MAX); SHOW(UINT16_MAX); SHOW(SIZE_MAX);
  SHOW(C); SHOW(E); SHOW((enum plain)1); SHOW((enum negative)1);
  putchar('\n');

  signed char c = -100;
  unsigned char uc = 200;
  short s = -30000;
  unsigned short us = 60000;
  int i = -7;
  unsigned u = 4000000000u;
  long l = -5000000000;
  uint64_t ul = 18000000000000000000u;
  bool b = 256, z = 0.0;
  SHOW(c + uc); SHOW(s * 2); SHOW(us + us); SHOW(i + u); SHOW(l + u); SHOW(l + ul); SHOW(b + b);
  SHOW(i < u); SHOW(l < u); SHOW(c < uc); SHOW(-uc); SHOW(~uc); SHOW(+b); SHOW(-u); SHOW(!l);
  SHOW(i / 2); SHOW(i % 2); SHOW(i >> 1); SHOW(u >> 1L); SHOW(uc << 20); SHOW(i / 2u); SHOW(1L << 40);
  SHOW(b ? c : u); SHOW(z ? s : c); SHOW(1 ? i : ul); SHOW((i < 0) & (u > 0)); SHOW((i < 0) + b);
  SHOW((char)l); SHOW((unsigned short)i); SHOW((bool)0.25); SHOW((bool)(u << 31 << 1));
  c += 228; uc -= 201; s *= 3; us /= -7; u >>= 3; i <<= 0u; b--; z += 2; z++; l %= u; ul ^= c;
  printf("\n%d %d %d %d %u %d %d %ld %" PRIu64 "\n", c, uc, s, us, u, b, z, l, ul);

  float f = 0.1f;
  double d = 0.1;
  printf("%.17g %.17g %.17g %d %zu\n", f * 3, f * 3.0, f + d, f == d, sizeof(f * 3));
  printf("%.9g %.17g %.9g %.9g\n", (float)16777217, (double)ul, (float)ul, (float)9007199791611905);
  printf("%d %u %ld %d\n", (int)(d * -39), (unsigned)(f * 3e10), (long)-1e18, (unsigned char)(d + 254));
  i = 7; i *= 1.5; f /= 3; f++; d--; uc = 3; uc += 1.9f;
  printf("%d %.9g %g %d %g %g\n", i, f, d, uc, -0.0, -(d - d));
  double zero = 0, nan = zero / zero;
  printf("%d %d %d %d %d\n", nan == nan, nan != nan, nan < 1, !nan, nan ? 1 : 0);
  printf("%g %g %g %g %g %g %g\n", 1e100, .5, 5., 1e-320, DBL_MAX, FLT_EPSILON, 1 / zero);
  printf("%g %g %.17g\n", (double)(i > 3), 1.0f / 3 * 3, 1.0 / 3 + 1.0f / 3);
}
