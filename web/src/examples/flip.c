void warm(int);

void flip(void) {
  for (int i = 0; i < 10; i++)
    if (i < 4)
      warm(i);
}
