/* Stencils with time loops, and image filters. */
#include "harness/harness.h"

/* Carries a tracer down a pipe by the Lax-Wendroff scheme. */
NOINLINE void advect_1d(size_t cells, int ticks, double courant, double *tracer, double *flux) {
  for (int tick = 0; tick < ticks; tick++) {
    for (size_t c = 0; c + 1 < cells; c++)
      flux[c] = tracer[c] + 0.5 * (1.0 - courant) * (tracer[c + 1] - tracer[c]);
    for (size_t c = 1; c + 1 < cells; c++) tracer[c] -= courant * (flux[c] - flux[c - 1]);
  }
}

/* Linear shallow water on a staggered grid. */
NOINLINE void shallow_water(int ny, int nx, int ticks, float level[ny][nx], float east[ny][nx],
                            float north[ny][nx]) {
  const float gravity = 0.2f, depth = 0.4f;
  for (int tick = 0; tick < ticks; tick++) {
    for (int y = 0; y < ny - 1; y++)
      for (int x = 0; x < nx - 1; x++) {
        east[y][x] -= gravity * (level[y][x + 1] - level[y][x]);
        north[y][x] -= gravity * (level[y + 1][x] - level[y][x]);
      }
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++)
        level[y][x] -= depth * (east[y][x] - east[y][x - 1] + north[y][x] - north[y - 1][x]);
  }
}

/* Successive over-relaxation of Poisson's equation. */
NOINLINE void poisson_sor(int ny, int nx, int sweeps, double omega, double *phi,
                          const double *charge) {
  for (int sweep = 0; sweep < sweeps; sweep++)
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++) {
        int here = y * nx + x;
        double around = phi[here - nx] + phi[here + nx] + phi[here - 1] + phi[here + 1];
        phi[here] += omega * ((around + charge[here]) / 4 - phi[here]);
      }
}

/* Sound in a medium of varying speed. The parity of the tick picks the buffer. */
NOINLINE void acoustic_3d(int nz, int ny, int nx, int ticks, float p[2][nz][ny][nx],
                          float medium[nz][ny][nx]) {
  for (int tick = 0; tick < ticks; tick++) {
    int now = tick % 2, next = 1 - now;
    for (int z = 1; z < nz - 1; z++)
      for (int y = 1; y < ny - 1; y++)
        for (int x = 1; x < nx - 1; x++) {
          float curvature = p[now][z - 1][y][x] + p[now][z + 1][y][x] + p[now][z][y - 1][x] +
                            p[now][z][y + 1][x] + p[now][z][y][x - 1] + p[now][z][y][x + 1] -
                            6 * p[now][z][y][x];
          p[next][z][y][x] =
              2 * p[now][z][y][x] - p[next][z][y][x] + 0.1f * medium[z][y][x] * curvature;
        }
  }
}

struct bitmap {
  int w, h;
  uint8_t *grey;
};

/* The sum of absolute differences between a patch and each window of a scene. */
NOINLINE void match_template(const struct bitmap *scene, const struct bitmap *patch, int *cost) {
  int across = scene->w - patch->w + 1, down = scene->h - patch->h + 1;
  for (int top = 0; top < down; top++)
    for (int left = 0; left < across; left++) {
      int total = 0;
      for (int py = 0; py < patch->h; py++)
        for (int px = 0; px < patch->w; px++)
          total += abs(scene->grey[(top + py) * scene->w + left + px] -
                       patch->grey[py * patch->w + px]);
      cost[top * across + left] = total;
    }
}

/* A recursive filter along each row, and then along each column. */
NOINLINE void recursive_smooth(size_t h, size_t w, float keep, float *picture) {
  for (size_t y = 0; y < h; y++)
    for (size_t x = 1; x < w; x++)
      picture[y * w + x] += keep * (picture[y * w + x - 1] - picture[y * w + x]);
  for (size_t x = 0; x < w; x++)
    for (size_t y = 1; y < h; y++)
      picture[y * w + x] += keep * (picture[(y - 1) * w + x] - picture[y * w + x]);
}

/* Blurs in two passes of five taps, and adds back what the blur took away. */
NOINLINE void unsharp_mask(int h, int w, float photo[h][w], float pass[h][w], float soft[h][w],
                           float sharp[h][w]) {
  static const float tap[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};
  for (int y = 0; y < h; y++)
    for (int x = 2; x < w - 2; x++) {
      pass[y][x] = 0;
      for (int t = 0; t < 5; t++) pass[y][x] += tap[t] * photo[y][x + t - 2];
    }
  for (int y = 2; y < h - 2; y++)
    for (int x = 2; x < w - 2; x++) {
      soft[y][x] = 0;
      for (int t = 0; t < 5; t++) soft[y][x] += tap[t] * pass[y + t - 2][x];
    }
  for (int y = 2; y < h - 2; y++)
    for (int x = 2; x < w - 2; x++) sharp[y][x] = photo[y][x] + 0.7f * (photo[y][x] - soft[y][x]);
}

static void run_kernels(void) {
  if (chosen("advect_1d")) {
    int cells = opaque(700001);
    void *tracer = array(F64, cells), *flux = array(F64, cells);
    MEASURE(1, advect_1d(cells, opaque(300), 0.4, tracer, flux));
  }
  if (chosen("shallow_water")) {
    int ny = opaque(1300), nx = opaque(1700);
    void *level = array(F32, ny * nx), *east = array(F32, ny * nx), *north = array(F32, ny * nx);
    MEASURE(1, shallow_water(ny, nx, opaque(80), level, east, north));
  }
  if (chosen("poisson_sor")) {
    int ny = opaque(769), nx = opaque(1025);
    void *phi = array(F64, ny * nx), *charge = array(F64, ny * nx);
    MEASURE(1, poisson_sor(ny, nx, opaque(30), 1.6, phi, charge));
  }
  if (chosen("acoustic_3d")) {
    int nz = opaque(120), ny = opaque(140), nx = opaque(200);
    void *p = array(F32, 2 * nz * ny * nx), *medium = array(F32, nz * ny * nx);
    MEASURE(1, acoustic_3d(nz, ny, nx, opaque(40), p, medium));
  }
  /* compute-bound */
  if (chosen("match_template")) {
    struct bitmap scene = {opaque(960), opaque(540), array(I8, 960 * 540)};
    struct bitmap patch = {opaque(27), opaque(21), array(I8, 27 * 21)};
    void *cost = array(I32, scene.w * scene.h);
    MEASURE(1, match_template(&scene, &patch, cost));
  }
  if (chosen("recursive_smooth")) {
    int h = opaque(1536), w = opaque(2048);
    void *picture = array(F32, h * w);
    MEASURE(3, recursive_smooth(h, w, 0.6f, picture));
  }
  if (chosen("unsharp_mask")) {
    int h = opaque(1440), w = opaque(2560);
    void *photo = array(F32, h * w), *pass = array(F32, h * w);
    void *soft = array(F32, h * w), *sharp = array(F32, h * w);
    MEASURE(15, unsharp_mask(h, w, photo, pass, soft, sharp));
  }
}
