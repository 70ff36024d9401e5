// Kernels over std::vector. The expectations are model-labelled; docs/reach.md defines them.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

using std::size_t;
using std::vector;

struct Matrix {
    size_t rows, columns;
    vector<double> data;

    double &operator()(size_t i, size_t j) { return data[i * columns + j]; }
    double operator()(size_t i, size_t j) const { return data[i * columns + j]; }
};

struct SparseMatrix {
    vector<int> row_start, column;
    vector<double> value;
};

struct Picture {
    int width, height;
    vector<uint8_t> pixels;
};

struct Particle {
    float x, y, vx, vy;
};

extern "C" {

// Expect: parallel
void tiled_product(const Matrix &a, const Matrix &b, Matrix &c) {
    constexpr size_t tile = 64;
    for (size_t ii = 0; ii < a.rows; ii += tile)
        for (size_t kk = 0; kk < a.columns; kk += tile)
            for (size_t i = ii; i < std::min(ii + tile, a.rows); ++i)
                for (size_t k = kk; k < std::min(kk + tile, a.columns); ++k)
                    for (size_t j = 0; j < c.columns; ++j)
                        c(i, j) += a(i, k) * b(k, j);
}

// Expect: parallel
void divergence(const vector<vector<double>> &u, const vector<vector<double>> &v,
                vector<vector<double>> &out, double spacing) {
    for (size_t i = 1; i + 1 < u.size(); ++i)
        for (size_t j = 1; j + 1 < u[i].size(); ++j)
            out[i][j] = (u[i + 1][j] - u[i - 1][j] + v[i][j + 1] - v[i][j - 1]) / (2 * spacing);
}

// Expect: parallel
void layer_norm(vector<float> &x, const vector<float> &gain, const vector<float> &bias, int tokens,
                int dim) {
    for (int t = 0; t < tokens; ++t) {
        float *row = x.data() + t * dim;
        const float mean = std::accumulate(row, row + dim, 0.0f) / dim;
        float variance = 0;
        for (int i = 0; i < dim; ++i)
            variance += (row[i] - mean) * (row[i] - mean);
        const float scale = 1 / std::sqrt(variance / dim + 1e-5f);
        for (int i = 0; i < dim; ++i)
            row[i] = (row[i] - mean) * scale * gain[i] + bias[i];
    }
}

// Expect: parallel
void sparse_residual(const SparseMatrix &a, const vector<double> &x, const vector<double> &b,
                     vector<double> &residual) {
    for (size_t row = 0; row < b.size(); ++row) {
        residual[row] = b[row];
        for (int k = a.row_start[row]; k < a.row_start[row + 1]; ++k)
            residual[row] -= a.value[k] * x[a.column[k]];
    }
}

// Expect: parallel
void mandelbrot(vector<int> &counts, int width, int height, int limit) {
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x) {
            const double c_re = 3.0 * x / width - 2, c_im = 2.0 * y / height - 1;
            double re = 0, im = 0;
            int count = 0;
            for (; count < limit && re * re + im * im <= 4; ++count) {
                const double next = re * re - im * im + c_re;
                im = 2 * re * im + c_im;
                re = next;
            }
            counts[y * width + x] = count;
        }
}

// Expect: sequential
void advect_steps(vector<double> &u, vector<double> &next, double courant, int steps) {
    const size_t n = u.size();
    for (int step = 0; step < steps; ++step) {
        for (size_t i = 1; i < n; ++i)
            next[i] = u[i] - courant * (u[i] - u[i - 1]);
        next[0] = next[n - 1];
        u.swap(next);
    }
}

// Expect: parallel
void gated_gelu(const vector<float> &gate, const vector<float> &up, vector<float> &out) {
    std::transform(gate.begin(), gate.end(), up.begin(), out.begin(), [](float g, float u) {
        return 0.5f * g * (1 + std::tanh(0.7978846f * (g + 0.044715f * g * g * g))) * u;
    });
}

// Expect: reductions
uint64_t squared_error(const Picture &a, const Picture &b) {
    uint64_t total = 0;
    for (int y = 0; y < a.height; ++y)
        for (int x = 0; x < a.width; ++x) {
            const int difference = a.pixels[y * a.width + x] - b.pixels[y * b.width + x];
            total += difference * difference;
        }
    return total;
}

// Expect: parallel
void vertical_blur(const Picture &source, Picture &target, const vector<float> &taps) {
    const int radius = static_cast<int>(taps.size()) / 2;
    for (int y = 0; y < target.height; ++y)
        for (int x = 0; x < target.width; ++x) {
            float sum = 0;
            for (int k = -radius; k <= radius; ++k) {
                const int row = std::clamp(y + k, 0, source.height - 1);
                sum += taps[k + radius] * source.pixels[row * source.width + x];
            }
            target.pixels[y * target.width + x] = static_cast<uint8_t>(sum + 0.5f);
        }
}

// Expect: parallel
void move_particles(vector<Particle> &particles, float dt) {
    for (auto &p : particles) {
        p.vy -= 9.81f * dt;
        p.x += p.vx * dt;
        p.y += p.vy * dt;
        if (p.y < 0) {
            p.y = -p.y;
            p.vy *= -0.8f;
        }
    }
}

// Expect: parallel
void standardise_columns(vector<vector<float>> &samples) {
    const size_t n = samples.size(), features = samples.at(0).size();
    for (size_t j = 0; j < features; ++j) {
        float sum = 0, squares = 0;
        for (const auto &sample : samples) {
            sum += sample.at(j);
            squares += sample.at(j) * sample.at(j);
        }
        const float mean = sum / n, deviation = std::sqrt(squares / n - mean * mean);
        for (auto &sample : samples)
            sample.at(j) = (sample.at(j) - mean) / deviation;
    }
}
}
