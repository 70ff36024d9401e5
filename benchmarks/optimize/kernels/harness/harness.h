/* Inputs, timing and hashing for the C kernels. A program prints `name seconds hash` for each
   kernel, or only for the one that its argument names. Nothing here is optimised, so that an
   optimiser spends its time on the kernels alone. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define NOINLINE __attribute__((noinline))
#define UNOPTIMISED __attribute__((noinline, optnone))

/* The side of the matrices of `matmul`, and of the call to OpenBLAS that it is compared with. */
enum { MATMUL_SIDE = 600 };

enum element { F64, F32, I32, I8 };
static const size_t element_bytes[] = {[F64] = 8, [F32] = 4, [I32] = 4, [I8] = 1};

struct buffer {
  enum element element;
  size_t length;
  void *data;
  int on_heap;
  struct buffer *older;
};

static struct {
  const char *only, *name;
  struct buffer *newest;
  uint32_t noise;
  int ran;
} bench;

UNOPTIMISED static void fail(const char *name, const char *why) {
  fprintf(stderr, "%s: %s\n", name, why);
  exit(1);
}

/* Whether to run this kernel. Its inputs do not depend on which others ran. */
UNOPTIMISED static int chosen(const char *name) {
  bench.name = name;
  bench.noise = 2463534242u;
  return !bench.only || !strcmp(bench.only, name);
}

UNOPTIMISED int opaque(int value) { return *(volatile int *)&value; }

/* Fills an array and has it hashed after the kernel. Floating-point elements lie in [0.5, 1.5) and
   use their low bits, so that a sum in another order shows. `I32` lies in [0, 1000). */
UNOPTIMISED static void *adopt(enum element element, size_t length, void *data) {
  struct buffer *buffer = malloc(sizeof *buffer);
  if (!buffer || !data) fail(bench.name, "out of memory");
  *buffer = (struct buffer){element, length, data, 0, bench.newest};
  bench.newest = buffer;
  for (size_t i = 0; i < length; i++) {
    uint32_t x = bench.noise;
    x ^= x << 13, x ^= x >> 17, x ^= x << 5;
    bench.noise = x;
    if (element == F64) ((double *)data)[i] = 0.5 + x / 4.3e9;
    else if (element == F32) ((float *)data)[i] = 0.5 + x / 4.3e9;
    else if (element == I32) ((int32_t *)data)[i] = x % 1000;
    else ((uint8_t *)data)[i] = x >> 9;
  }
  return data;
}

/* As `adopt`, for a new array that is freed after the kernel. */
UNOPTIMISED static void *array(enum element element, size_t length) {
  void *data = adopt(element, length, malloc(length * element_bytes[element]));
  bench.newest->on_heap = 1;
  return data;
}

/* Hashes and forgets every array, inputs too, so that a stray store shows. */
UNOPTIMISED static uint64_t digest(void) {
  uint64_t hash = 0;
  for (struct buffer *buffer; (buffer = bench.newest); free(buffer)) {
    for (size_t i = 0; i < buffer->length; i++) {
      union { uint64_t bits; double f64; float f32; } value = {0};
      int ordinary = 1;
      if (buffer->element == F64) {
        value.f64 = ((double *)buffer->data)[i];
        ordinary = isnormal(value.f64) || value.f64 == 0;
      } else if (buffer->element == F32) {
        value.f32 = ((float *)buffer->data)[i];
        ordinary = isnormal(value.f32) || value.f32 == 0;
      } else if (buffer->element == I32) value.bits = ((uint32_t *)buffer->data)[i];
      else value.bits = ((uint8_t *)buffer->data)[i];
      if (!ordinary) fail(bench.name, "a result is infinite, denormal or not a number");
      hash = (hash + value.bits + 1) * 0xd1342543de82ef95u;
      hash ^= hash >> 29;
    }
    if (buffer->on_heap) free(buffer->data);
    bench.newest = buffer->older;
  }
  return hash;
}

UNOPTIMISED static double wall_seconds(void) {
  struct timespec reading;
  clock_gettime(CLOCK_MONOTONIC, &reading);
  return reading.tv_sec + reading.tv_nsec / 1e9;
}

UNOPTIMISED static void report(double began) {
  double seconds = wall_seconds() - began;
  printf("%s %.7f %016llx\n", bench.name, seconds, (unsigned long long)digest());
  bench.ran = 1;
}

/* Times `calls` calls and prints the chosen kernel's line. */
#define MEASURE(calls, ...)                                \
  do {                                                     \
    double began = wall_seconds();                         \
    for (int left = (calls); left > 0; left--) __VA_ARGS__; \
    report(began);                                         \
  } while (0)

/* Each program defines this. */
UNOPTIMISED static void run_kernels(void);

UNOPTIMISED int main(int argc, char **argv) {
  bench.only = argc > 1 ? argv[1] : NULL;
  run_kernels();
  if (!bench.ran) fail(bench.only, "no such kernel");
  return 0;
}
