// Runs a nest, and prints its result and a hash of its arrays.

int printf(const char *, ...);

enum { WORDS = 4096 };
typedef long Nest(long n, long m, unsigned *, unsigned *, unsigned *);

static unsigned arrays[3][WORDS];

void run(Nest *nest, long seed) {
  static const long sizes[][2] = {{0, 3}, {1, 1}, {2, 5}, {4, 0}, {5, 2}, {6, 6}, {11, 4}};
  unsigned long hash = 0;
  for (unsigned i = 0; i < 3 * WORDS; i++) arrays[i / WORDS][i % WORDS] = i * 2654435761u;
  for (int i = 0; i < 7; i++)
    hash = hash * 31 + nest(sizes[i][0], sizes[i][1], arrays[0] + WORDS / 2, arrays[1] + WORDS / 2,
                            arrays[2] + WORDS / 2);
  for (unsigned i = 0; i < 3 * WORDS; i++) hash = hash * 31 + arrays[i / WORDS][i % WORDS];
  printf("LOOPSCOPE_SEED=%ld %lx\n", seed, hash);
}
