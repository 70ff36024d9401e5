struct Table { int rows, cols; float *cells; };

namespace grid {
static inline void scale(float *row, int n, float by) {
  for (int j = 0; j < n; j++)
    row[j] *= by;
}

void twice(float *a, float *b, int n) {
  scale(a, n, 2);
  scale(b, n, 3);
}

float sum(const Table *t) {
  float total = 0;
  for (int i = 0; i < t->rows; i++)
    total += t->cells[i];
  return total;
}

int sum(const char *text) {
  int n = 0;
  while (text[n] > ' ')
    n++;
  return n;
}
}
