//! Kernels in ordinary safe Rust.

mod harness;

use std::hint::black_box;
use std::ops::{Index, IndexMut};

use harness::{Bench, Digest};

struct Grid<T> {
    width: usize,
    height: usize,
    cells: Vec<T>,
}

impl<T> Index<[usize; 2]> for Grid<T> {
    type Output = T;

    fn index(&self, [y, x]: [usize; 2]) -> &T {
        &self.cells[y * self.width + x]
    }
}

impl<T> IndexMut<[usize; 2]> for Grid<T> {
    fn index_mut(&mut self, [y, x]: [usize; 2]) -> &mut T {
        &mut self.cells[y * self.width + x]
    }
}

/// Rebuilds a matrix from its singular value decomposition.
#[inline(never)]
fn low_rank(u: &[f64], sigma: &[f64], vt: &[f64], out: &mut [f64], rows: usize, cols: usize) {
    let rank = sigma.len();
    for r in 0..rows {
        for c in 0..cols {
            out[r * cols + c] =
                (0..rank).map(|s| u[r * rank + s] * sigma[s] * vt[s * cols + c]).sum();
        }
    }
}

/// The squared distance from each point to each centre.
#[inline(never)]
fn centre_distances(points: &[f32], centres: &[f32], dimensions: usize, out: &mut [f32]) {
    let count = centres.len() / dimensions;
    for (point, row) in points.chunks_exact(dimensions).zip(out.chunks_exact_mut(count)) {
        for (centre, distance) in centres.chunks_exact(dimensions).zip(row) {
            *distance = point.iter().zip(centre).map(|(p, c)| (p - c) * (p - c)).sum();
        }
    }
}

/// The widest route of two hops between each pair of nodes: a product with max and min.
#[inline(never)]
fn widest_routes(capacity: &[Vec<u32>], widest: &mut [Vec<u32>]) {
    let nodes = capacity.len();
    for from in 0..nodes {
        for to in 0..nodes {
            for via in 0..nodes {
                let route = capacity[from][via].min(capacity[via][to]);
                widest[from][to] = widest[from][to].max(route);
            }
        }
    }
}

/// A layer of a network with its shape in its type.
#[inline(never)]
fn quantised_layer<const IN: usize, const OUT: usize>(
    batch: &[[i8; IN]],
    weights: &[[i8; OUT]; IN],
    activations: &mut [[i32; OUT]],
) {
    for (input, output) in batch.iter().zip(activations) {
        for o in 0..OUT {
            let mut total = 0;
            for i in 0..IN {
                total += i32::from(input[i]) * i32::from(weights[i][o]);
            }
            output[o] = total.max(0);
        }
    }
}

/// Orthogonalises the columns, without scaling them.
#[inline(never)]
fn orthogonalise(m: &mut Grid<f64>) {
    for done in 0..m.width {
        let norm: f64 = (0..m.height).map(|y| m[[y, done]] * m[[y, done]]).sum();
        for later in done + 1..m.width {
            let overlap: f64 = (0..m.height).map(|y| m[[y, done]] * m[[y, later]]).sum();
            for y in 0..m.height {
                m[[y, later]] -= overlap / norm * m[[y, done]];
            }
        }
    }
}

/// A population that spreads and grows up to a limit.
#[inline(never)]
fn spread_and_grow(density: &mut Grid<f32>, inflow: &mut Grid<f32>, generations: usize) {
    for _ in 0..generations {
        for y in 1..density.height - 1 {
            for x in 1..density.width - 1 {
                let vertical = density[[y - 1, x]] + density[[y + 1, x]];
                let horizontal = density[[y, x - 1]] + density[[y, x + 1]];
                inflow[[y, x]] = vertical + horizontal - 4.0 * density[[y, x]];
            }
        }
        for y in 1..density.height - 1 {
            for x in 1..density.width - 1 {
                let here = density[[y, x]];
                density[[y, x]] = here + 0.2 * inflow[[y, x]] + 0.01 * here * (1.0 - here);
            }
        }
    }
}

/// The brightest pixel of each square window.
#[inline(never)]
fn dilate(source: &Grid<u8>, window: usize, target: &mut Grid<u8>) {
    for y in 0..=source.height - window {
        for x in 0..=source.width - window {
            let mut brightest = 0;
            for dy in 0..window {
                for dx in 0..window {
                    brightest = brightest.max(source[[y + dy, x + dx]]);
                }
            }
            target[[y, x]] = brightest;
        }
    }
}

#[inline(never)]
fn fir_filter(samples: &[f32], taps: &[f32], filtered: &mut [f32]) {
    for (out, window) in filtered.iter_mut().zip(samples.windows(taps.len())) {
        *out = window.iter().zip(taps.iter().rev()).map(|(sample, tap)| sample * tap).sum();
    }
}

/// The energy of the cheapest seam from the top of an image to each pixel.
#[inline(never)]
fn seam_costs(energy: &[Vec<u32>], cost: &mut [Vec<u32>]) {
    let width = energy[0].len();
    for y in 1..energy.len() {
        for x in 1..width - 1 {
            let above = cost[y - 1][x - 1].min(cost[y - 1][x]).min(cost[y - 1][x + 1]);
            cost[y][x] = energy[y][x] + above;
        }
    }
}

/// Scales the rows and then the columns to sum to one, over and over.
#[inline(never)]
fn sinkhorn(plan: &mut [f64], rows: usize, cols: usize, iterations: usize) {
    for _ in 0..iterations {
        for row in plan.chunks_mut(cols) {
            let scale = row.iter().sum::<f64>().recip();
            row.iter_mut().for_each(|mass| *mass *= scale);
        }
        for c in 0..cols {
            let scale = (0..rows).map(|r| plan[r * cols + c]).sum::<f64>().recip();
            for r in 0..rows {
                plan[r * cols + c] *= scale;
            }
        }
    }
}

impl<T: Digest> Digest for Grid<T> {
    fn digest(&self) -> u64 {
        self.cells.digest()
    }
}

fn grid<T: harness::Element>(bench: &mut Bench, height: usize, width: usize) -> Grid<T> {
    black_box(Grid { width, height, cells: bench.vec(width * height) })
}

fn main() {
    Bench::run(|bench| {
        // compute-bound
        if bench.chosen("low_rank") {
            let (rows, cols, rank) = black_box((810, 630, 250));
            let (u, sigma, vt) = (bench.vec(rows * rank), bench.vec(rank), bench.vec(rank * cols));
            let out = bench.vec(rows * cols);
            bench.measure(1, out, &|out| low_rank(&u, &sigma, &vt, out, rows, cols));
        }
        // compute-bound
        if bench.chosen("centre_distances") {
            let (count, clusters, dimensions) = black_box((8000, 256, 100));
            let points = bench.vec(count * dimensions);
            let centres = bench.vec(clusters * dimensions);
            let out = bench.vec(count * clusters);
            bench.measure(1, out, &|out| centre_distances(&points, &centres, dimensions, out));
        }
        // compute-bound
        if bench.chosen("widest_routes") {
            let (capacity, widest) = (bench.rows(470, 470), bench.rows(470, 470));
            bench.measure(1, widest, &|widest| widest_routes(&capacity, widest));
        }
        // compute-bound
        if bench.chosen("quantised_layer") {
            let (batch, activations) = (bench.vec(2000), bench.vec(2000));
            let weights: Box<[[i8; 320]; 384]> = bench.vec(384).try_into().unwrap();
            bench.measure(1, activations, &|out| quantised_layer(&batch, &weights, out));
        }
        if bench.chosen("orthogonalise") {
            let m = grid(bench, 900, 330);
            bench.measure(1, m, &orthogonalise);
        }
        if bench.chosen("spread_and_grow") {
            let grids = [grid(bench, 1100, 1400), grid(bench, 1100, 1400)];
            bench.measure(1, grids, &|[density, inflow]| {
                spread_and_grow(density, inflow, black_box(120));
            });
        }
        // compute-bound
        if bench.chosen("dilate") {
            let (source, target) = (grid(bench, 1080, 1920), grid(bench, 1080, 1920));
            bench.measure(1, target, &|target| dilate(&source, black_box(7), target));
        }
        // compute-bound
        if bench.chosen("fir_filter") {
            let (samples, taps, out) = (bench.vec(882_000), bench.vec(255), bench.vec(882_000));
            bench.measure(1, out, &|out| fir_filter(&samples, &taps, out));
        }
        if bench.chosen("seam_costs") {
            let (energy, cost) = (bench.rows(1200, 1600), bench.rows(1200, 1600));
            bench.measure(30, cost, &|cost| seam_costs(&energy, cost));
        }
        if bench.chosen("sinkhorn") {
            let (rows, cols, iterations) = black_box((1500, 1234, 15));
            let plan = bench.vec(rows * cols);
            bench.measure(1, plan, &|plan| sinkhorn(plan, rows, cols, iterations));
        }
    });
}
