/* Dynamic programming, statistics, and pipelines of several nests. */
#include "harness/harness.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))

/* The cost of the best alignment of two signals in time. */
NOINLINE void time_warp(int na, int nb, const float *a, const float *b, float cost[na][nb]) {
  for (int i = 1; i < na; i++)
    for (int j = 1; j < nb; j++) {
      float best = MIN(cost[i - 1][j - 1], MIN(cost[i - 1][j], cost[i][j - 1]));
      cost[i][j] = best + fabsf(a[i] - b[j]);
    }
}

/* The least penalty of a path of states that ends in each state at each frame. */
NOINLINE void viterbi(int frames, int states, const int *transition, const int *emission,
                      int *penalty) {
  for (int f = 1; f < frames; f++)
    for (int to = 0; to < states; to++) {
      int best = INT32_MAX;
      for (int from = 0; from < states; from++)
        best = MIN(best, penalty[(f - 1) * states + from] + transition[from * states + to]);
      penalty[f * states + to] = best + emission[f * states + to];
    }
}

/* The cheapest way to join each run of pieces, two neighbours at a time. */
NOINLINE void cheapest_joins(int pieces, const int *fee, int total[pieces][pieces]) {
  for (int span = 1; span < pieces; span++)
    for (int first = 0; first + span < pieces; first++) {
      int last = first + span, best = INT32_MAX;
      for (int cut = first; cut < last; cut++)
        best = MIN(best, total[first][cut] + total[cut + 1][last]);
      total[first][last] = best + fee[first] + fee[last];
    }
}

struct table {
  int samples, features;
  double *values;
};

/* Centres each feature and divides it by its mean absolute deviation. */
NOINLINE void standardise(struct table *t) {
  for (int f = 0; f < t->features; f++) {
    double centre = 0, spread = 0;
    for (int s = 0; s < t->samples; s++) centre += t->values[s * t->features + f];
    centre /= t->samples;
    for (int s = 0; s < t->samples; s++) spread += fabs(t->values[s * t->features + f] - centre);
    spread /= t->samples;
    for (int s = 0; s < t->samples; s++)
      t->values[s * t->features + f] = (t->values[s * t->features + f] - centre) / spread;
  }
}

NOINLINE void autocorrelation(size_t length, size_t lags, const float *signal, float *by_lag) {
  for (size_t lag = 0; lag < lags; lag++) {
    float total = 0;
    for (size_t at = lag; at < length; at++) total += signal[at] * signal[at - lag];
    by_lag[lag] = total / (length - lag);
  }
}

/* Fits a linear model by gradient descent: predictions, errors, gradient, step. */
NOINLINE void least_squares(int epochs, int samples, int features, double x[samples][features],
                            const double *target, double *weight, double *error, double *slope) {
  for (int epoch = 0; epoch < epochs; epoch++) {
    for (int s = 0; s < samples; s++) {
      error[s] = 0;
      for (int f = 0; f < features; f++) error[s] += x[s][f] * weight[f];
    }
    for (int s = 0; s < samples; s++) error[s] -= target[s];
    for (int f = 0; f < features; f++) {
      slope[f] = 0;
      for (int s = 0; s < samples; s++) slope[f] += x[s][f] * error[s];
    }
    for (int f = 0; f < features; f++) weight[f] -= slope[f] / samples / features;
  }
}

/* One step of an optimiser with momentum, written as whole-array operations. */
NOINLINE void momentum_step(size_t count, float rate, float *param, const float *raw, float *grad,
                            float *velocity) {
  for (size_t i = 0; i < count; i++) grad[i] = raw[i] + 0.01f * param[i];
  for (size_t i = 0; i < count; i++) grad[i] = MIN(grad[i], 1.25f);
  for (size_t i = 0; i < count; i++) velocity[i] = 0.9f * velocity[i] + grad[i];
  for (size_t i = 0; i < count; i++) param[i] -= rate * velocity[i];
}

static void run_kernels(void) {
  if (chosen("time_warp")) {
    int na = opaque(1900), nb = opaque(2300);
    void *a = array(F32, na), *b = array(F32, nb), *cost = array(F32, na * nb);
    MEASURE(6, time_warp(na, nb, a, b, cost));
  }
  if (chosen("viterbi")) {
    int frames = opaque(900), states = opaque(413);
    void *transition = array(I32, states * states), *emission = array(I32, frames * states);
    void *penalty = array(I32, frames * states);
    MEASURE(1, viterbi(frames, states, transition, emission, penalty));
  }
  if (chosen("cheapest_joins")) {
    int pieces = opaque(950);
    void *fee = array(I32, pieces), *total = array(I32, pieces * pieces);
    MEASURE(1, cheapest_joins(pieces, fee, total));
  }
  if (chosen("standardise")) {
    struct table t = {opaque(9000), opaque(520), array(F64, 9000 * 520)};
    MEASURE(3, standardise(&t));
  }
  /* compute-bound */
  if (chosen("autocorrelation")) {
    int length = opaque(220500), lags = opaque(600);
    void *signal = array(F32, length), *by_lag = array(F32, lags);
    MEASURE(1, autocorrelation(length, lags, signal, by_lag));
  }
  if (chosen("least_squares")) {
    int samples = opaque(6000), features = opaque(785);
    void *x = array(F64, samples * features), *target = array(F64, samples);
    void *weight = array(F64, features), *error = array(F64, samples);
    void *slope = array(F64, features);
    MEASURE(1, least_squares(opaque(8), samples, features, x, target, weight, error, slope));
  }
  if (chosen("momentum_step")) {
    int count = opaque(5000011);
    void *param = array(F32, count), *raw = array(F32, count);
    void *grad = array(F32, count), *velocity = array(F32, count);
    MEASURE(15, momentum_step(count, 0.001f, param, raw, grad, velocity));
  }
}
