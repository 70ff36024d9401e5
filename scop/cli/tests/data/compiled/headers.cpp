#include <algorithm>

void halve(float *a, long n) {
  std::for_each(a, a + n, [](float &x) {
    x /= 2;
  });
}
