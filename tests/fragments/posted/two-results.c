lo = hi = v[0];
for (size_t k = 1; k < count; ++k) {
  if (v[k] < lo) lo = v[k];
  if (v[k] > hi) hi = v[k];
}
