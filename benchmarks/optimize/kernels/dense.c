/* Matrix algebra, tensor contractions and factorisations. */
#include "harness/harness.h"

NOINLINE void matmul(int rows, int cols, int depth, const double *lhs, const double *rhs,
                     double *out) {
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < cols; c++) {
      out[r * cols + c] = 0.0;
      for (int d = 0; d < depth; d++) out[r * cols + c] += lhs[r * depth + d] * rhs[d * cols + c];
    }
}

enum { ORDER = 256 };
float left[ORDER][ORDER], right[ORDER][ORDER], bracket[ORDER][ORDER];

/* LR - RL, in global arrays whose side is a power of two. */
NOINLINE void commutator(void) {
  for (int p = 0; p < ORDER; p++)
    for (int q = 0; q < ORDER; q++) {
      float entry = 0.0f;
      for (int r = 0; r < ORDER; r++) entry += left[p][r] * right[r][q] - right[p][r] * left[r][q];
      bracket[p][q] = entry;
    }
}

NOINLINE void quantised_matmul(size_t rows, size_t cols, size_t depth, const uint8_t *input,
                               const int8_t *weights, int32_t zero_point, int32_t *out) {
  for (size_t r = 0; r < rows; ++r)
    for (size_t c = 0; c < cols; ++c) {
      int32_t acc = 0;
      for (size_t d = 0; d < depth; ++d)
        acc += (input[r * depth + d] - zero_point) * weights[d * cols + c];
      out[r * cols + c] = acc >> 7;
    }
}

NOINLINE void attention_scores(int heads, int tokens, int width, float query[tokens][heads][width],
                               float key[tokens][heads][width],
                               float score[heads][tokens][tokens]) {
  float scale = 1.0f / width;
  for (int h = 0; h < heads; h++)
    for (int from = 0; from < tokens; from++)
      for (int to = 0; to < tokens; to++) {
        float dot = 0.0f;
        for (int w = 0; w < width; w++) dot += query[from][h][w] * key[to][h][w];
        score[h][from][to] = dot * scale;
      }
}

/* Contracts two tensors of rank four over two indices. */
NOINLINE void ring_contraction(int no, int nv, double r[no][no][nv][nv], double t[no][no][nv][nv],
                               double w[no][nv][nv][no]) {
  for (int i = 0; i < no; i++)
    for (int j = 0; j < no; j++)
      for (int a = 0; a < nv; a++)
        for (int b = 0; b < nv; b++)
          for (int m = 0; m < no; m++)
            for (int e = 0; e < nv; e++) r[i][j][a][b] += t[i][m][a][e] * w[m][b][e][j];
}

/* The tensor times the Khatri-Rao product of two factors: the core of a CP decomposition. */
NOINLINE void khatri_rao(size_t ni, size_t nj, size_t nk, size_t rank, const double *restrict x,
                         const double *restrict v, const double *restrict w, double *restrict u) {
  for (size_t f = 0; f < rank; f++)
    for (size_t i = 0; i < ni; i++)
      for (size_t j = 0; j < nj; j++)
        for (size_t k = 0; k < nk; k++)
          u[i * rank + f] += x[(i * nj + j) * nk + k] * v[j * rank + f] * w[k * rank + f];
}

/* Factors a symmetric matrix as L D L', column by column, with L in the lower triangle. */
NOINLINE void ldl_factor(int order, double m[order][order], double diagonal[order]) {
  for (int col = 0; col < order; col++) {
    diagonal[col] = m[col][col];
    for (int p = 0; p < col; p++) diagonal[col] -= m[col][p] * m[col][p] * diagonal[p];
    for (int row = col + 1; row < order; row++) {
      for (int p = 0; p < col; p++) m[row][col] -= m[row][p] * m[col][p] * diagonal[p];
      m[row][col] /= diagonal[col];
    }
  }
}

struct matrix {
  size_t rows, cols, stride;
  double *at;
};

/* Solves U X = B in place, from the last row up. */
NOINLINE void back_solve(const struct matrix *u, struct matrix *b) {
  for (size_t row = u->rows; row-- > 0;)
    for (size_t rhs = 0; rhs < b->cols; rhs++) {
      for (size_t known = row + 1; known < u->cols; known++)
        b->at[row * b->stride + rhs] -=
            u->at[row * u->stride + known] * b->at[known * b->stride + rhs];
      b->at[row * b->stride + rhs] /= u->at[row * u->stride + row];
    }
}

UNOPTIMISED static double *well_conditioned(int order, int stride) {
  double *m = array(F64, order * stride);
  for (int d = 0; d < order; d++) m[d * (stride + 1)] = 2.0 * order;
  return m;
}

static void run_kernels(void) {
  /* compute-bound */
  if (chosen("matmul")) {
    int n = opaque(MATMUL_SIDE);
    void *lhs = array(F64, n * n), *rhs = array(F64, n * n), *out = array(F64, n * n);
    MEASURE(1, matmul(n, n, n, lhs, rhs, out));
  }
  /* compute-bound */
  if (chosen("commutator")) {
    adopt(F32, ORDER * ORDER, left), adopt(F32, ORDER * ORDER, right);
    adopt(F32, ORDER * ORDER, bracket);
    MEASURE(4, commutator());
  }
  /* compute-bound */
  if (chosen("quantised_matmul")) {
    int rows = opaque(392), cols = opaque(1000), depth = opaque(576);
    void *input = array(I8, rows * depth), *weights = array(I8, depth * cols);
    void *out = array(I32, rows * cols);
    MEASURE(1, quantised_matmul(rows, cols, depth, input, weights, opaque(121), out));
  }
  /* compute-bound */
  if (chosen("attention_scores")) {
    int heads = opaque(12), tokens = opaque(577), width = opaque(64);
    void *query = array(F32, tokens * heads * width), *key = array(F32, tokens * heads * width);
    void *score = array(F32, heads * tokens * tokens);
    MEASURE(1, attention_scores(heads, tokens, width, query, key, score));
  }
  /* compute-bound */
  if (chosen("ring_contraction")) {
    int no = opaque(13), nv = opaque(42), length = no * no * nv * nv;
    void *r = array(F64, length), *t = array(F64, length), *w = array(F64, length);
    MEASURE(1, ring_contraction(no, nv, r, t, w));
  }
  /* compute-bound */
  if (chosen("khatri_rao")) {
    int ni = opaque(150), nj = opaque(110), nk = opaque(130), rank = opaque(48);
    void *x = array(F64, ni * nj * nk), *u = array(F64, ni * rank);
    void *v = array(F64, nj * rank), *w = array(F64, nk * rank);
    MEASURE(1, khatri_rao(ni, nj, nk, rank, x, v, w, u));
  }
  if (chosen("ldl_factor")) {
    int order = opaque(901);
    void *m = well_conditioned(order, order), *diagonal = array(F64, order);
    MEASURE(1, ldl_factor(order, m, diagonal));
  }
  /* compute-bound */
  if (chosen("back_solve")) {
    int order = opaque(750), sides = opaque(410);
    struct matrix u = {order, order, order + 2, well_conditioned(order, order + 2)};
    struct matrix b = {order, sides, sides + 6, array(F64, order * (sides + 6))};
    MEASURE(1, back_solve(&u, &b));
  }
}
