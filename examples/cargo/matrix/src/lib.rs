//! Square matrices, stored by rows.

/// The product of two matrices of `n` rows, as a textbook has it.
///
/// ```
/// let swap = [0.0, 1.0, 1.0, 0.0];
/// assert_eq!(matrix::product(2, &swap, &[1.0, 2.0, 3.0, 4.0]), [3.0, 4.0, 1.0, 2.0]);
/// ```
pub fn product(n: usize, a: &[f64], b: &[f64]) -> Vec<f64> {
    let mut c = vec![0.0; n * n];
    for i in 0..n {
        for j in 0..n {
            for k in 0..n {
                c[i * n + j] += a[i * n + k] * b[k * n + j];
            }
        }
    }
    c
}

#[test]
#[should_panic(expected = "the len is 9999 but the index is 9999")]
fn a_short_operand_panics() {
    product(100, &[1.0; 10_000], &[1.0; 9_999]);
}
