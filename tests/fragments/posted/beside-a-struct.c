typedef struct { double x, y; } Point;

static double square(double v) { return v * v; }

double far = 0;
for (int i = 0; i < n; i++)
  far = fmax(far, square(points[i].x) + square(points[i].y));
