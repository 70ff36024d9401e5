// The real header would make the debug information ten times as long.
namespace std {
template <class T> class vector { public: T *_M_start, *_M_finish; };
}

// The lines of these loops are in the tests.
void tiles(float *a, long n) {
  for (long first = 0; first < n; first += 8)
    for (long i = first; i < n && i < first + 8; i++)
      a[i] *= 2;
}

void sparse(float *values, const long *starts, long rows) {
  for (long row = 0; row < rows; row++)
    for (long k = starts[row]; k < starts[row + 1]; k++)
      values[k] *= 2;
}

void each(std::vector<float> &v) {
  // As `for (float &x : v)`.
  for (float *x = v._M_start; x != v._M_finish; x++)
    *x *= 2;
}

void chunks(float *a, long n, long b) {
  for (long first = 0; first < n; first += b)
    for (long i = first; i < n && i < first + b; i++)
      a[i] *= 2;
}
