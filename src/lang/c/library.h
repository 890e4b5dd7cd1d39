// The common names of the standard library, as on x86-64 Linux.

//: stddef.h
typedef unsigned long size_t;
typedef long ptrdiff_t;
#define NULL ((void *)0)
#define offsetof(type, member) __builtin_offsetof(type, member)

//: stdbool.h
#define bool _Bool
#define true 1
#define false 0

//: stdint.h
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
typedef long intptr_t;
typedef unsigned long uintptr_t;
typedef long intmax_t;
typedef unsigned long uintmax_t;
#define INT8_MIN (-127 - 1)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32767 - 1)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN (-2147483647 - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295U
#define INT64_MIN (-9223372036854775807 - 1)
#define INT64_MAX 9223372036854775807
#define UINT64_MAX 18446744073709551615UL
#define SIZE_MAX 18446744073709551615UL
#define INT64_C(number) (0L + number)
#define UINT64_C(number) (0UL + number)

//: inttypes.h
#include <stdint.h>
#define PRId32 "d"
#define PRIu32 "u"
#define PRIx32 "x"
#define PRId64 "ld"
#define PRIu64 "lu"
#define PRIx64 "lx"

//: limits.h
#define CHAR_BIT 8
#define CHAR_MIN (-128)
#define CHAR_MAX 127
#define SCHAR_MIN (-127 - 1)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define SHRT_MIN (-32767 - 1)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-2147483647 - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define LONG_MIN (-9223372036854775807L - 1)
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MIN (-9223372036854775807LL - 1)
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL

//: float.h
#define FLT_MIN 1.17549435e-38F
#define FLT_MAX 3.40282347e+38F
#define FLT_EPSILON 1.19209290e-7F
#define DBL_MIN 2.2250738585072014e-308
#define DBL_MAX 1.7976931348623157e+308
#define DBL_EPSILON 2.2204460492503131e-16

//: stdio.h
#include <stddef.h>
#define EOF (-1)
typedef struct _IO_FILE FILE;
extern FILE *stdin;
extern FILE *stdout;
extern FILE *stderr;
int printf(const char *, ...);
int fprintf(FILE *, const char *, ...);
int sprintf(char *, const char *, ...);
int snprintf(char *, size_t, const char *, ...);
int scanf(const char *, ...);
int puts(const char *);
int putchar(int);
int getchar(void);
int fflush(FILE *);

//: stdlib.h
#include <stddef.h>
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
void free(void *);
_Noreturn void exit(int);
_Noreturn void abort(void);
int rand(void);
void srand(unsigned);
int atoi(const char *);
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
__attribute__((const)) int abs(int);
__attribute__((const)) long labs(long);
__attribute__((const)) long long llabs(long long);

//: string.h
#include <stddef.h>
void *memset(void *, int, size_t);
void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
char *strcpy(char *, const char *);
char *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *);
__attribute__((pure)) int memcmp(const void *, const void *, size_t);
__attribute__((pure)) int strcmp(const char *, const char *);
__attribute__((pure)) int strncmp(const char *, const char *, size_t);
__attribute__((pure)) char *strchr(const char *, int);
__attribute__((pure)) size_t strlen(const char *);

//: ctype.h
__attribute__((const)) int isalnum(int), isalpha(int), isdigit(int), isspace(int);
__attribute__((const)) int islower(int), isupper(int), tolower(int), toupper(int);

//: math.h
#define M_PI 3.14159265358979323846
#define M_E 2.7182818284590452354
#define INFINITY (1.0F / 0.0F)
#define NAN (0.0F / 0.0F)
__attribute__((const)) double sqrt(double), fabs(double), floor(double), ceil(double);
__attribute__((const)) double trunc(double), round(double), exp(double), exp2(double);
__attribute__((const)) double log(double), log2(double), log10(double);
__attribute__((const)) double sin(double), cos(double), tan(double);
__attribute__((const)) double pow(double, double), fmod(double, double);
__attribute__((const)) double fmin(double, double), fmax(double, double);
__attribute__((const)) float sqrtf(float), fabsf(float), floorf(float), ceilf(float);
__attribute__((const)) float truncf(float), roundf(float), expf(float), exp2f(float);
__attribute__((const)) float logf(float), log2f(float), log10f(float);
__attribute__((const)) float sinf(float), cosf(float), tanf(float);
__attribute__((const)) float powf(float, float), fmodf(float, float);
__attribute__((const)) float fminf(float, float), fmaxf(float, float);

//: assert.h
#define static_assert _Static_assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
_Noreturn void abort(void);
#define assert(condition) ((condition) ? (void)0 : abort())
#endif

//: time.h
#include <stddef.h>
#define CLOCKS_PER_SEC 1000000L
typedef long time_t;
typedef long clock_t;
time_t time(time_t *);
clock_t clock(void);
