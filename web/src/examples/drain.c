void drain(int *fuel, int n) {
  do {
    if (*fuel != 0)
      --*fuel;
  } while (--n > 0);
}
