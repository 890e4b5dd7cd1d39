int n, i;
float *x, scale, total;
float y[n];
for (i = 0; i < n; i++) {
  y[i] = scale * x[i];
  total += y[i];
}
