// Standard functions that library.h lacks. Each is declared only where a program calls it without a
// declaration, so that its types need not be guessed. One to a line.

//: math.h
__attribute__((const)) double acos(double);
__attribute__((const)) double asin(double);
__attribute__((const)) double atan(double);
__attribute__((const)) double atan2(double, double);
__attribute__((const)) double cbrt(double);
__attribute__((const)) double copysign(double, double);
__attribute__((const)) double cosh(double);
__attribute__((const)) double erf(double);
__attribute__((const)) double expm1(double);
__attribute__((const)) double fma(double, double, double);
__attribute__((const)) double hypot(double, double);
__attribute__((const)) double ldexp(double, int);
__attribute__((const)) double log1p(double);
__attribute__((const)) double rint(double);
__attribute__((const)) double sinh(double);
__attribute__((const)) double tanh(double);
__attribute__((const)) float acosf(float);
__attribute__((const)) float asinf(float);
__attribute__((const)) float atanf(float);
__attribute__((const)) float atan2f(float, float);
__attribute__((const)) float cbrtf(float);
__attribute__((const)) float copysignf(float, float);
__attribute__((const)) float coshf(float);
__attribute__((const)) float erff(float);
__attribute__((const)) float fmaf(float, float, float);
__attribute__((const)) float hypotf(float, float);
__attribute__((const)) float rintf(float);
__attribute__((const)) float sinhf(float);
__attribute__((const)) float tanhf(float);
__attribute__((const)) long lround(double);

//: stdio.h
FILE *fopen(const char *, const char *);
int fclose(FILE *);
int feof(FILE *);
int fgetc(FILE *);
int getc(FILE *);
int fputc(int, FILE *);
int putc(int, FILE *);
char *fgets(char *, int, FILE *);
int fputs(const char *, FILE *);
size_t fread(void *, size_t, size_t, FILE *);
size_t fwrite(const void *, size_t, size_t, FILE *);
int fscanf(FILE *, const char *, ...);
int sscanf(const char *, const char *, ...);
void perror(const char *);

//: stdlib.h
void *aligned_alloc(size_t, size_t);
double atof(const char *);
long atol(const char *);
double drand48(void);
long random(void);
double strtod(const char *, char **);
long strtol(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);

//: string.h
void *memchr(const void *, int, size_t);
char *strdup(const char *);
char *strncat(char *, const char *, size_t);
char *strrchr(const char *, int);
char *strstr(const char *, const char *);
char *strtok(char *, const char *);

//: ctype.h
__attribute__((const)) int isprint(int);
__attribute__((const)) int ispunct(int);
__attribute__((const)) int isxdigit(int);

//: time.h
double difftime(time_t, time_t);
