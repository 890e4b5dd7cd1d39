// The common names of the standard library, as on x86-64 Linux.
//
// `#pragma lacks` lists the macros that the real header has and this one has not, so that no `#if`
// takes one for undefined. A `*` stands for any ending.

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
#define INT64_MIN (-9223372036854775807L - 1)
#define INT64_MAX 9223372036854775807L
#define UINT64_MAX 18446744073709551615UL
#define SIZE_MAX 18446744073709551615UL
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define PTRDIFF_MIN INT64_MIN
#define PTRDIFF_MAX INT64_MAX
#define INT64_C(number) (0L + number)
#define UINT64_C(number) (0UL + number)
#pragma lacks INT_FAST* INT_LEAST* UINT_FAST* UINT_LEAST* SIG_ATOMIC_* WCHAR_M* WINT_M*
#pragma lacks INT8_C INT16_C INT32_C INTMAX_C UINT8_C UINT16_C UINT32_C UINTMAX_C

//: inttypes.h
#include <stdint.h>
#define PRId32 "d"
#define PRIu32 "u"
#define PRIx32 "x"
#define PRId64 "ld"
#define PRIu64 "lu"
#define PRIx64 "lx"
#pragma lacks PRId* PRIi* PRIo* PRIu* PRIx* PRIX* SCNd* SCNi* SCNo* SCNu* SCNx*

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
#pragma lacks AIO_PRIO_DELTA_MAX BC_* CHARCLASS_NAME_MAX COLL_WEIGHTS_MAX DELAYTIMER_MAX
#pragma lacks EXPR_NEST_MAX HOST_NAME_MAX LINE_MAX LOGIN_NAME_MAX MAX_CANON MAX_INPUT MB_LEN_MAX
#pragma lacks MQ_PRIO_MAX NAME_MAX NGROUPS_MAX PATH_MAX PIPE_BUF PTHREAD_* RE_DUP_MAX RTSIG_MAX
#pragma lacks SEM_VALUE_MAX SSIZE_MAX TTY_NAME_MAX XATTR_*

//: float.h
#define FLT_RADIX 2
#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define DBL_MANT_DIG 53
#define DBL_DIG 15
#define FLT_MIN 1.17549435e-38F
#define FLT_MAX 3.40282347e+38F
#define FLT_EPSILON 1.19209290e-7F
#define DBL_MIN 2.2250738585072014e-308
#define DBL_MAX 1.7976931348623157e+308
#define DBL_EPSILON 2.2204460492503131e-16
#pragma lacks FLT_* DBL_* LDBL_* DECIMAL_DIG INFINITY NAN

//: stdio.h
#include <stddef.h>
#define EOF (-1)
#define BUFSIZ 8192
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
#pragma lacks FILENAME_MAX FOPEN_MAX L_ctermid L_tmpnam P_tmpdir SEEK_* TMP_MAX stdin stdout stderr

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
#pragma lacks BYTE_ORDER BIG_ENDIAN LITTLE_ENDIAN PDP_ENDIAN FD_* NFDBITS MB_CUR_MAX alloca
#pragma lacks WCONTINUED WEXIT* WIF* WNOHANG WNOWAIT WSTOP* WTERMSIG WUNTRACED
#pragma lacks htobe* htole* be16toh be32toh be64toh le16toh le32toh le64toh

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
#pragma lacks isalnum* isalpha* isascii* isblank* iscntrl* isdigit* isgraph* islower* isprint*
#pragma lacks ispunct* isspace* isupper* isxdigit* toascii* _tolower _toupper

//: math.h
#define M_PI 3.14159265358979323846
#define M_E 2.7182818284590452354
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_SQRT2 1.41421356237309504880
#define M_LN2 0.69314718055994530942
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
#pragma lacks FP_* HUGE_VAL* MATH_ERR* math_errhandling fpclassify signbit
#pragma lacks M_1_PI M_2_PI M_2_SQRTPI M_LN10 M_LOG10E M_LOG2E M_SQRT1_2
#pragma lacks isfinite isgreater* isinf isless* isnan isnormal isunordered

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
#pragma lacks CLOCK_* TIMER_ABSTIME TIME_UTC
