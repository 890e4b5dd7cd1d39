// Two ways out. i is used where they
// meet, so each needs a phi for it.
long find(int *a, int wanted) {
  long i = 0;
  while (a[i] != wanted) {
    if (a[i] == 0)
      break;
    i++;
  }
  return i;
}
