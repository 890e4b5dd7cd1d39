// Exceptions that leave, enter and stay within loops. No headers, so that it compiles for Windows.

extern "C" int printf(const char *, ...);

#define OPAQUE __attribute__((noinline))

struct Guard {
  int id;
  OPAQUE ~Guard() { printf("~%d ", id); }
};

struct Failure {
  int code;
};

OPAQUE int risky(int value, int limit) {
  if (value == limit) throw Failure{value};
  if (value == 2 * limit + 1) throw value;
  return value * 3 + 1;
}

OPAQUE int catch_inside(int n, int limit) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    try {
      Guard guard{i};
      sum += risky(i, limit);
    } catch (const Failure &failure) {
      sum -= failure.code;
      continue;
    } catch (int) {
      break;
    }
    sum *= 2;
  }
  return sum;
}

OPAQUE int catch_outside(int n, int limit) {
  int i = 0, sum = 0;
  try {
    sum = risky(n, limit + 3);
    for (; i < n; i++)
      for (int j = 0; j <= i; j++) sum += risky(i + j, limit);
  } catch (const Failure &failure) {
    for (int j = 0; j < failure.code; j++) sum += j * i;
  }
  return sum + i;
}

OPAQUE int retry(int n, int limit) {
  for (int attempt = 0;; attempt++) {
    try {
      return risky(attempt < n ? limit : attempt + 100, limit);
    } catch (...) {
      printf("again ");
    }
  }
}

OPAQUE int unwind_through(int n, int limit) {
  Guard guards[3] = {{100}, {101}, {102}};
  int sum = 0;
  while (n--) {
    Guard guard{n};
    sum += risky(n, limit);
  }
  return sum;
}

int main() {
  int (*const functions[])(int, int) = {catch_inside, catch_outside, retry, unwind_through};
  for (auto function : functions)
    for (int n = 0; n < 7; n++)
      for (int limit = 0; limit < 7; limit++) {
        try {
          printf("%d\n", function(n, limit));
        } catch (...) {
          printf("escaped\n");
        }
      }
}
