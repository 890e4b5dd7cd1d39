bool any(const uint8_t *bytes, size_t n) {
  for (size_t i = 0; i < n; i++) {
    assert(i < INT_MAX);
    if (abs(bytes[i] - 3) < 2) { fprintf(stdout, "near\n"); return true; }
  }
  return false;
}
