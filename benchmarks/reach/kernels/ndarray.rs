//! Kernels over ndarray. The expectations are model-labelled; `docs/reach.md` defines them.

#![allow(clippy::reversed_empty_ranges, reason = "in `s![1..-1]`, -1 counts from the end")]

use ndarray::{
    Array1, Array2, Array3, Array4, ArrayView1, ArrayView2, ArrayViewMut2, Axis, Zip, s,
};

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn batched_product(a: &Array3<f32>, b: &Array3<f32>, c: &mut Array3<f32>) {
    let (batches, rows, inner) = a.dim();
    let columns = b.dim().2;
    for batch in 0..batches {
        for i in 0..rows {
            for k in 0..inner {
                let scale = a[[batch, i, k]];
                for j in 0..columns {
                    c[[batch, i, j]] += scale * b[[batch, k, j]];
                }
            }
        }
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn laplacian_of_slices(u: &Array2<f64>, out: &mut Array2<f64>) {
    Zip::from(out.slice_mut(s![1..-1, 1..-1]))
        .and(u.slice(s![1..-1, 1..-1]))
        .and(u.slice(s![..-2, 1..-1]))
        .and(u.slice(s![2.., 1..-1]))
        .and(u.slice(s![1..-1, ..-2]))
        .and(u.slice(s![1..-1, 2..]))
        .for_each(|out, &centre, &north, &south, &west, &east| {
            *out = north + south + west + east - 4.0 * centre;
        });
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn symmetric_part(a: ArrayView2<f64>, mut out: ArrayViewMut2<f64>) {
    let n = a.nrows();
    assert_eq!(a.dim(), (n, n));
    assert_eq!(out.dim(), (n, n));
    for i in 0..n {
        for j in 0..n {
            out[[i, j]] = 0.5 * (a[[i, j]] + a[[j, i]]);
        }
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn row_norms(a: &Array2<f32>, norms: &mut Array1<f32>) {
    for (i, row) in a.outer_iter().enumerate() {
        norms[i] = row.iter().map(|x| x * x).sum::<f32>().sqrt();
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn softmax_rows(logits: &mut Array2<f32>) {
    for mut row in logits.axis_iter_mut(Axis(0)) {
        let greatest = row.fold(f32::NEG_INFINITY, |m, &x| m.max(x));
        row.mapv_inplace(|x| (x - greatest).exp());
        let total = row.sum();
        row /= total;
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn convolution_layer(input: &Array3<f32>, weights: &Array4<f32>, output: &mut Array3<f32>) {
    let (filters, channels, kernel_height, kernel_width) = weights.dim();
    let (_, height, width) = output.dim();
    for f in 0..filters {
        for y in 0..height {
            for x in 0..width {
                let mut sum = 0.0;
                for c in 0..channels {
                    for ky in 0..kernel_height {
                        for kx in 0..kernel_width {
                            sum += input[[c, y + ky, x + kx]] * weights[[f, c, ky, kx]];
                        }
                    }
                }
                output[[f, y, x]] = sum.max(0.0);
            }
        }
    }
}

/// Expect: reductions
#[unsafe(no_mangle)]
pub fn weighted_column_sums(a: ArrayView2<f64>, weights: ArrayView1<f64>, sums: &mut Array1<f64>) {
    for i in 0..a.nrows() {
        let weight = weights[i];
        for j in 0..a.ncols() {
            sums[j] += weight * a[[i, j]];
        }
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn pairwise_distances(x: ArrayView2<f64>, y: ArrayView2<f64>) -> Array2<f64> {
    let mut distances = Array2::zeros((x.nrows(), y.nrows()));
    for i in 0..x.nrows() {
        for j in 0..y.nrows() {
            let mut squares = 0.0;
            for k in 0..x.ncols() {
                let difference = x[[i, k]] - y[[j, k]];
                squares += difference * difference;
            }
            distances[[i, j]] = f64::sqrt(squares);
        }
    }
    distances
}

/// Expect: sequential
#[unsafe(no_mangle)]
pub fn heat_steps(u: &mut Array2<f64>, next: &mut Array2<f64>, alpha: f64, steps: usize) {
    let (rows, columns) = u.dim();
    for _ in 0..steps {
        for i in 1..rows - 1 {
            for j in 1..columns - 1 {
                let around = u[[i - 1, j]] + u[[i + 1, j]] + u[[i, j - 1]] + u[[i, j + 1]];
                next[[i, j]] = u[[i, j]] + alpha * (around - 4.0 * u[[i, j]]);
            }
        }
        std::mem::swap(u, next);
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn momentum_update(
    weights: &mut Array1<f32>,
    velocity: &mut Array1<f32>,
    gradient: &Array1<f32>,
    rate: f32,
) {
    Zip::from(weights).and(velocity).and(gradient).for_each(|w, v, &g| {
        *v = 0.9 * *v + g;
        *w -= rate * *v;
    });
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn max_pool(input: &Array2<f32>, output: &mut Array2<f32>) {
    for ((i, j), out) in output.indexed_iter_mut() {
        let top = input[[2 * i, 2 * j]].max(input[[2 * i, 2 * j + 1]]);
        let bottom = input[[2 * i + 1, 2 * j]].max(input[[2 * i + 1, 2 * j + 1]]);
        *out = top.max(bottom);
    }
}
