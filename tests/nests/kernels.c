// Dense kernels with run-time sizes. Floats show any change in the order of a sum.

#define KERNEL(name) \
  __attribute__((noinline)) void name(int n, int m, int p, float *RESTRICT a, float *RESTRICT b, float *RESTRICT c)

KERNEL(matrix_product) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      float sum = 0;
      for (int k = 0; k < p; k++) sum += a[i * p + k] * b[k * m + j];
      c[i * m + j] = sum;
    }
}

KERNEL(matrix_vector) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < m; j++) sum += a[i * m + j] * b[j];
    c[i] = sum;
  }
}

KERNEL(transposed_matrix_vector) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) c[j] += a[i * m + j] * b[i];
}

KERNEL(rank_one_update) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) c[i * m + j] += a[i] * b[j];
}

KERNEL(jacobi) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++)
      c[i * m + j] =
          (a[(i - 1) * m + j] + a[(i + 1) * m + j] + a[i * m + j - 1] + a[i * m + j + 1]) / 4;
}

int printf(const char *, ...);

enum { SIZE = 144 };
union { float numbers[3 * SIZE]; unsigned bits[3 * SIZE]; } memory;

// With `OVERLAP`, the result also lies on the first operand, and just after its start.
__attribute__((noinline, optnone)) int main(void) {
  void (*kernels[])(int, int, int, float *, float *, float *) = {
      matrix_product, matrix_vector, transposed_matrix_vector, rank_one_update, jacobi};
  int places[] = {2 * SIZE, 0, 3};
  for (int kernel = 0; kernel < 5; kernel++)
    for (int place = 0; place < (OVERLAP ? 3 : 1); place++)
      for (int n = -1; n < 12; n++) {
        unsigned hash = 0;
        for (int m = -1; m < 12; m += m < 4 ? 1 : 7)
          for (int p = 0; p < 12; p += 5) {
            float *at = memory.numbers;
            for (int i = 0; i < 3 * SIZE; i++) at[i] = 1.0f / (i % 89 + 3);
            kernels[kernel](n, m, p, at, at + SIZE, at + places[place]);
            for (int i = 0; i < 3 * SIZE; i++) hash = hash * 31 + memory.bits[i];
          }
        printf("kernel %d, place %d, n = %d: %x\n", kernel, place, n, hash);
      }
}
