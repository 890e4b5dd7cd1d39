int gauss(int n) {
  int sum = 0, i = 0;
  while (i < n) {
    sum += i;
    i++;
  }
  return sum;
}
