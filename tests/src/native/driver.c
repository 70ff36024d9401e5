/* Runs the old and the new build of each kernel in `kernels.h` on the same arrays, and prints those that
   differ. The arrays end at the end of their blocks, so that AddressSanitizer sees any excess. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int SIZES[][2] = {{0, 3}, {1, 1}, {2, 7}, {7, 2}, {13, 19}, {33, 16}, {70, 41}};

/* Two NaNs are alike: their signs depend on the order of an operation's operands. */
#define COMPARE(T, seed)                                                                          \
  for (size_t at = 0; at < sizeof SIZES / sizeof *SIZES; at++) {                                  \
    void old##seed(int, int, int, T *, T *, T *, T *), new##seed(int, int, int, T *, T *, T *, T *); \
    int n = SIZES[at][0], m = SIZES[at][1], w = (n > m ? n : m) + 8, length = w * w, same = 1;    \
    T *x[2][4];                                                                                   \
    for (int build = 0; build < 2; build++) {                                                     \
      uint32_t state = seed;                                                                      \
      for (int array = 0; array < 4; array++) {                                                   \
        x[build][array] = malloc(length * sizeof(T));                                             \
        for (int i = 0; i < length; i++) {                                                        \
          state = state * 1664525 + 1013904223;                                                   \
          x[build][array][i] = (T)0.5 ? (T)((int32_t)state / 2e10) : (T)(state >> 9);             \
        }                                                                                         \
      }                                                                                           \
      T **own = x[build], *last = at == 4 && seed % 2 ? own[2] : own[3];                          \
      (build ? new##seed : old##seed)(n, m, w, own[0], own[1], own[2], last);                     \
    }                                                                                             \
    for (int array = 0; array < 4; array++) {                                                     \
      T *a = x[0][array], *b = x[1][array];                                                       \
      for (int i = 0; i < length; i++)                                                            \
        same &= !memcmp(a + i, b + i, sizeof(T)) || (a[i] != a[i] && b[i] != b[i]);               \
      free(a), free(b);                                                                           \
    }                                                                                             \
    if (!same) printf("kernel %d differs at n = %d, m = %d\n", seed, n, m);                       \
  }

int main(void) {
#include "kernels.h"
}
