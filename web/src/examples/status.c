void work(int);

int poll(int status, int n) {
  int i = 0;
  do {
    switch (status) {
    case 1:
    case 2:
      return 0;
    case 3:
      return -1;
    }
    work(i);
  } while (++i < n);
  return i;
}
