long power();
static calls;

main(argc, argv)
char **argv;
{
  register i;
  for (i = 0; i < 4; ++i)
    show(i, power(2L, i));
}

long power(x, n)
long x;
{
  long p;
  if (++calls > 9) return 0;
  for (p = 1; n > 0; --n) p = p * x;
  return (p);
}

show(i, v) register long v; { if (v < 0) return; printf("%d %ld\n", i, v); }
