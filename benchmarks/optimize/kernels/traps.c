/* Nests that an optimiser should not make slower: they are thin, small, or good as they stand. */
#include "harness/harness.h"

/* Runs at four thin or tiny shapes, which only the run-time sizes tell from a large product. */
NOINLINE void accumulate_product(int rows, int cols, int depth, const double *lhs,
                                 const double *rhs, double *out) {
  for (int r = 0; r < rows; r++)
    for (int d = 0; d < depth; d++)
      for (int c = 0; c < cols; c++) out[r * cols + c] += lhs[r * depth + d] * rhs[d * cols + c];
}

/* Two channels: an inner sum of length 2. */
NOINLINE void downmix(size_t frames, size_t channels, const float *input, const float *gain,
                      float *mono) {
  for (size_t f = 0; f < frames; f++) {
    float mixed = 0;
    for (size_t c = 0; c < channels; c++) mixed += gain[c] * input[f * channels + c];
    mono[f] = mixed;
  }
}

/* A batch of products of 4 x 4. */
NOINLINE void pose_bones(int bones, int n, float parent[bones][n][n], float local[bones][n][n],
                         float world[bones][n][n]) {
  for (int b = 0; b < bones; b++)
    for (int r = 0; r < n; r++)
      for (int c = 0; c < n; c++) {
        float entry = 0;
        for (int d = 0; d < n; d++) entry += parent[b][r][d] * local[b][d][c];
        world[b][r][c] = entry;
      }
}

/* Runs for a single step on a large grid, and for a few steps on a grid that fits L2. */
NOINLINE void soften(int steps, int h, int w, float grid[h][w], float spare[h][w]) {
  for (int step = 0; step < steps; step++) {
    for (int y = 0; y < h; y++)
      for (int x = 1; x < w - 1; x++)
        spare[y][x] = 0.5f * grid[y][x] + 0.25f * (grid[y][x - 1] + grid[y][x + 1]);
    for (int y = 1; y < h - 1; y++)
      for (int x = 1; x < w - 1; x++)
        grid[y][x] = 0.5f * spare[y][x] + 0.25f * (spare[y - 1][x] + spare[y + 1][x]);
  }
}

/* Each band's gain is a continued fraction, which costs more than its short column does. */
NOINLINE void band_gains(int frames, int bands, const double *pitch, double in[frames][bands],
                         double out[frames][bands]) {
  for (int b = 0; b < bands; b++) {
    double p = pitch[b], q = p * p;
    double gain = p / (1 + q / (3 + q / (5 + q / (7 + q / (9 + q / (11 + q / (13 + q / 15)))))));
    for (int f = 0; f < frames; f++) out[f][b] = gain * in[f][b];
  }
}

/* One input in a hundred fires, and the guard skips all the work of the others. */
NOINLINE void sparse_spikes(int inputs, int outputs, const int *charge,
                            float synapse[inputs][outputs], float *potential) {
  for (int in = 0; in < inputs; in++)
    if (charge[in] >= 990)
      for (int out = 0; out < outputs; out++) potential[out] += synapse[in][out];
}

/* The tokens choose the rows, and each row is read along its length. */
NOINLINE void embedding_bags(int bags, int words, int width, const int *token,
                             const float *embedding, float *pooled) {
  for (int bag = 0; bag < bags; bag++)
    for (int word = 0; word < words; word++)
      for (int w = 0; w < width; w++)
        pooled[bag * width + w] += embedding[token[bag * words + word] * width + w];
}

/* One loop that waits for memory. */
NOINLINE void crossfade(size_t length, double share, const double *from, double *to) {
  for (size_t i = 0; i < length; i++) to[i] += share * (from[i] - to[i]);
}

UNOPTIMISED static void measure_product(int calls, int rows, int cols, int depth) {
  void *lhs = array(F64, rows * depth), *rhs = array(F64, depth * cols);
  void *out = array(F64, rows * cols);
  MEASURE(calls, accumulate_product(rows, cols, depth, lhs, rhs, out));
}

UNOPTIMISED static void measure_soften(int calls, int steps, int h, int w) {
  void *grid = array(F32, h * w), *spare = array(F32, h * w);
  MEASURE(calls, soften(steps, h, w, grid, spare));
}

static void run_kernels(void) {
  if (chosen("tall_product")) measure_product(60, 100000, 3, 3);
  if (chosen("wide_product")) measure_product(400, 3, 100000, 3);
  if (chosen("outer_product")) measure_product(600, 700, 900, 1);
  if (chosen("product_in_l1")) measure_product(25000, 20, 32, 20);
  if (chosen("downmix")) {
    int frames = opaque(48000), channels = opaque(2);
    void *input = array(F32, frames * channels), *gain = array(F32, channels);
    void *mono = array(F32, frames);
    MEASURE(1000, downmix(frames, channels, input, gain, mono));
  }
  if (chosen("pose_bones")) {
    int bones = opaque(2000), n = opaque(4), length = bones * n * n;
    void *parent = array(F32, length), *local = array(F32, length), *world = array(F32, length);
    MEASURE(800, pose_bones(bones, n, parent, local, world));
  }
  if (chosen("stencil_one_step")) measure_soften(60, 1, 1500, 2000);
  if (chosen("stencil_in_l2")) measure_soften(2500, 4, 150, 258);
  if (chosen("band_gains")) {
    int frames = opaque(12), bands = opaque(200);
    void *pitch = array(F64, bands), *in = array(F64, frames * bands);
    void *out = array(F64, frames * bands);
    MEASURE(25000, band_gains(frames, bands, pitch, in, out));
  }
  if (chosen("sparse_spikes")) {
    int inputs = opaque(3000), outputs = opaque(1100);
    void *charge = array(I32, inputs), *synapse = array(F32, inputs * outputs);
    void *potential = array(F32, outputs);
    MEASURE(15000, sparse_spikes(inputs, outputs, charge, synapse, potential));
  }
  if (chosen("embedding_bags")) {
    int bags = opaque(500), words = opaque(30), width = opaque(320);
    void *token = array(I32, bags * words), *embedding = array(F32, 1000 * width);
    void *pooled = array(F32, bags * width);
    MEASURE(150, embedding_bags(bags, words, width, token, embedding, pooled));
  }
  if (chosen("crossfade")) {
    int length = opaque(5000000);
    void *from = array(F64, length), *to = array(F64, length);
    MEASURE(25, crossfade(length, 0.03, from, to));
  }
}
