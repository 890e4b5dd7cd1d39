void fill(void) {
  for (i = 0; i < n; i++) a[i] = i * i;
}

int main(void) {
  fill();
  for (i = 0; i < n; i++) sum += a[i];
  printf("%d\n", sum);
}
