/* OpenBLAS at the size of `matmul`. It names the core type that it picked on standard error. */
#include "../kernels/harness/harness.h"
#include <cblas.h>

UNOPTIMISED static void dgemm(int n, const double *lhs, const double *rhs, double *out) {
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1.0, lhs, n, rhs, n, 0.0, out, n);
}

static void run_kernels(void) {
  if (chosen("dgemm")) {
    int n = MATMUL_SIDE;
    fprintf(stderr, "%s\n", openblas_get_corename());
    /* The first call maps the library's buffers, and does not count. */
    dgemm(n, array(F64, n * n), array(F64, n * n), array(F64, n * n));
    void *lhs = array(F64, n * n), *rhs = array(F64, n * n), *out = array(F64, n * n);
    MEASURE(1, dgemm(n, lhs, rhs, out));
  }
}
