void f(int *a) {
  int i = 0;
  for (; i < 40; i++)
    a[i] = 0;
  for (; i < 100; i++)
    a[i] += i;
}
