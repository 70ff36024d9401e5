//! Kernels over nalgebra. The expectations are model-labelled; `docs/reach.md` defines them.

use nalgebra::{DMatrix, DVector, Isometry3, Matrix3, Matrix3xX, Point3, Vector3};

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn product_by_columns(a: &DMatrix<f64>, b: &DMatrix<f64>, c: &mut DMatrix<f64>) {
    for j in 0..b.ncols() {
        for k in 0..a.ncols() {
            let scale = b[(k, j)];
            for i in 0..a.nrows() {
                c[(i, j)] += a[(i, k)] * scale;
            }
        }
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn transform_points(pose: &Isometry3<f32>, points: &mut [Point3<f32>]) {
    for point in points {
        *point = pose * *point;
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn normalise_columns(a: &mut DMatrix<f64>) {
    for mut column in a.column_iter_mut() {
        let norm = column.norm();
        if norm > 0.0 {
            column /= norm;
        }
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn gravity(positions: &[Vector3<f64>], masses: &[f64], accelerations: &mut [Vector3<f64>]) {
    for (i, acceleration) in accelerations.iter_mut().enumerate() {
        let mut sum = Vector3::zeros();
        for (j, other) in positions.iter().enumerate() {
            if i != j {
                let offset = other - positions[i];
                let squared = offset.norm_squared() + 1e-9;
                sum += offset * (masses[j] / (squared * squared.sqrt()));
            }
        }
        *acceleration = sum;
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn rank_one_update(a: &mut DMatrix<f64>, x: &DVector<f64>, y: &DVector<f64>) {
    for j in 0..a.ncols() {
        a.column_mut(j).axpy(y[j], x, 1.0);
    }
}

/// Expect: reductions
#[unsafe(no_mangle)]
pub fn point_covariance(points: &[Vector3<f64>], mean: &Vector3<f64>) -> Matrix3<f64> {
    let mut covariance = Matrix3::zeros();
    for point in points {
        let centred = point - mean;
        covariance += centred * centred.transpose();
    }
    covariance / points.len() as f64
}

/// Expect: sequential
#[unsafe(no_mangle)]
pub fn forward_substitution(lower: &DMatrix<f64>, b: &mut DVector<f64>) {
    let n = lower.nrows();
    for j in 0..n {
        b[j] /= lower[(j, j)];
        let pivot = b[j];
        for i in j + 1..n {
            b[i] -= lower[(i, j)] * pivot;
        }
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn jacobi_iteration(
    a: &DMatrix<f64>,
    b: &DVector<f64>,
    x: &DVector<f64>,
    next: &mut DVector<f64>,
) {
    for i in 0..a.nrows() {
        let others: f64 = (0..a.ncols()).filter(|&j| j != i).map(|j| a[(i, j)] * x[j]).sum();
        next[i] = (b[i] - others) / a[(i, i)];
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn centre_rows(a: &mut DMatrix<f32>) {
    for mut row in a.row_iter_mut() {
        let mean = row.mean();
        row.add_scalar_mut(-mean);
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn gaussian_gram_matrix(points: &Matrix3xX<f64>, gamma: f64) -> DMatrix<f64> {
    let n = points.ncols();
    DMatrix::from_fn(n, n, |i, j| {
        (-gamma * (points.column(i) - points.column(j)).norm_squared()).exp()
    })
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn soft_threshold(x: &mut DMatrix<f64>, gradient: &DMatrix<f64>, step: f64, lambda: f64) {
    x.zip_apply(gradient, |x, g| {
        let moved = *x - step * g;
        *x = moved.signum() * (moved.abs() - lambda).max(0.0);
    });
}
