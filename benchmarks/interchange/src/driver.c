/* Prints the CPU seconds of both versions for each round. The caller defines SIDE and ROUNDS. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

unsigned before(const void *cube);
unsigned after(const void *cube);

int main(void) {
  size_t count = (size_t)SIDE * SIDE * SIDE;
  int *cube = malloc(count * sizeof *cube);
  if (!cube) {
    fputs("the cube does not fit in memory\n", stderr);
    return 1;
  }
  unsigned sum = 0;
  for (size_t at = 0; at < count; at++) sum += cube[at] = (int)(at * 2654435761u % 1000003);

  for (int round = 0; round < ROUNDS; round++) {
    clock_t start = clock();
    unsigned first = before(cube);
    clock_t middle = clock();
    unsigned second = after(cube);
    clock_t end = clock();
    if (first != sum || second != sum) {
      fprintf(stderr, "the sums are %u and %u, not %u\n", first, second, sum);
      return 1;
    }
    printf("%f %f\n", (double)(middle - start) / CLOCKS_PER_SEC,
           (double)(end - middle) / CLOCKS_PER_SEC);
  }
  free(cube);
  return 0;
}
