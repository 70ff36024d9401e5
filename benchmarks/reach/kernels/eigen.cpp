// Kernels over Eigen. The expectations are model-labelled; docs/reach.md defines them.

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <Eigen/SparseCore>
#include <cmath>

using namespace Eigen;

using RowMajorMatrixXf = Matrix<float, Dynamic, Dynamic, RowMajor>;
using SparseRows = SparseMatrix<double, RowMajor>;

extern "C" {

// Expect: parallel
void lower_gram_matrix(const MatrixXd &a, MatrixXd &gram) {
    for (Index j = 0; j < a.cols(); ++j)
        for (Index i = j; i < a.cols(); ++i)
            gram(i, j) = a.col(i).dot(a.col(j));
}

// Expect: parallel
void smooth_blocks(const ArrayXXd &u, ArrayXXd &out) {
    const Index m = u.rows() - 2, n = u.cols() - 2;
    out.block(1, 1, m, n) = 0.25 * (u.block(0, 1, m, n) + u.block(2, 1, m, n) +
                                    u.block(1, 0, m, n) + u.block(1, 2, m, n));
}

// Expect: parallel
void correlate(const MatrixXf &input, const MatrixXf &kernel, MatrixXf &output) {
    for (Index j = 0; j < output.cols(); ++j)
        for (Index i = 0; i < output.rows(); ++i)
            output(i, j) =
                input.block(i, j, kernel.rows(), kernel.cols()).cwiseProduct(kernel).sum();
}

// Expect: parallel
void log_softmax_rows(RowMajorMatrixXf &logits) {
    for (Index i = 0; i < logits.rows(); ++i) {
        auto row = logits.row(i).array();
        const float greatest = row.maxCoeff();
        row -= greatest + std::log((row - greatest).exp().sum());
    }
}

// Expect: parallel
void subtract_mean(Ref<MatrixXd> samples, const Ref<const VectorXd> &mean) {
    samples.colwise() -= mean;
}

// Expect: parallel
void face_normals(const MatrixX3d &vertices, const MatrixX3i &faces, MatrixX3d &normals) {
    for (Index f = 0; f < faces.rows(); ++f) {
        const Vector3d a = vertices.row(faces(f, 0));
        const Vector3d b = vertices.row(faces(f, 1));
        const Vector3d c = vertices.row(faces(f, 2));
        normals.row(f) = (b - a).cross(c - a).normalized();
    }
}

// Expect: parallel
void sparse_matvec(const SparseRows &a, const VectorXd &x, VectorXd &y) {
    for (Index row = 0; row < a.outerSize(); ++row) {
        double sum = 0;
        for (SparseRows::InnerIterator entry(a, row); entry; ++entry)
            sum += entry.value() * x(entry.col());
        y(row) = sum;
    }
}

// Expect: reductions
double quadratic_form(const MatrixXd &a, const VectorXd &x) {
    double total = 0;
    for (Index j = 0; j < a.cols(); ++j)
        total += x(j) * a.col(j).dot(x);
    return total;
}

// Expect: sequential
void gauss_seidel_sweep(MatrixXd &u, const MatrixXd &f, double h) {
    for (int j = 1; j < u.cols() - 1; ++j)
        for (int i = 1; i < u.rows() - 1; ++i)
            u(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - h * h * f(i, j)) / 4;
}

// Expect: parallel
void scaled_transpose(const float *source, float *target, int rows, int columns, float scale) {
    Map<MatrixXf>(target, columns, rows) =
        scale * Map<const MatrixXf>(source, rows, columns).transpose();
}

// Expect: parallel
void kronecker_product(const MatrixXd &a, const MatrixXd &b, MatrixXd &out) {
    for (Index j = 0; j < a.cols(); ++j)
        for (Index i = 0; i < a.rows(); ++i)
            out.block(i * b.rows(), j * b.cols(), b.rows(), b.cols()) = a(i, j) * b;
}
}
