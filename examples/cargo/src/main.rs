//! Prints where a random walk on a weighted graph is likely to be after eight steps.

use std::hint::black_box;

/// The chance of a step from each of `n` nodes to each.
fn steps(n: usize) -> Vec<f64> {
    let mut chances: Vec<_> = (0..n * n).map(|edge| (edge * edge % 101 + 1) as f64).collect();
    for row in chances.chunks_mut(n) {
        let total: f64 = row.iter().sum();
        row.iter_mut().for_each(|chance| *chance /= total);
    }
    chances
}

/// The chance of each end, summed over the starts.
#[inline(never)]
fn arrivals(n: usize, chances: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; n];
    for end in 0..n {
        for start in 0..n {
            sums[end] += chances[start * n + end];
        }
    }
    sums
}

fn main() {
    let n = black_box(400);
    let mut chances = steps(n);
    for _ in 0..3 {
        chances = matrix::product(n, &chances, &chances);
    }
    for (node, sum) in arrivals(n, &chances).iter().enumerate().step_by(50) {
        println!("{node} {sum}");
    }
}

#[test]
fn a_walk_ends_somewhere() {
    let chances = matrix::product(100, &steps(100), &steps(100));
    assert!((arrivals(100, &chances).iter().sum::<f64>() - 100.0).abs() < 1e-9);
}
