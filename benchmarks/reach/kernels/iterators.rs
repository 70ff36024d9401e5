//! Kernels over slices, iterators and vectors of vectors. The expectations are model-labelled;
//! `docs/reach.md` defines them.

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn rmsnorm(out: &mut [f32], tokens: &[f32], weight: &[f32]) {
    let dim = weight.len();
    for (out, token) in out.chunks_exact_mut(dim).zip(tokens.chunks_exact(dim)) {
        let mean_square = token.iter().map(|x| x * x).sum::<f32>() / dim as f32;
        let scale = (mean_square + 1e-5).sqrt().recip();
        for ((out, x), w) in out.iter_mut().zip(token).zip(weight) {
            *out = x * scale * w;
        }
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn rotary_embedding(query: &mut [f32], head_size: usize, position: usize) {
    for head in query.chunks_mut(head_size) {
        for i in (0..head_size).step_by(2) {
            let frequency = 10000f32.powf(-(i as f32) / head_size as f32);
            let (sin, cos) = (position as f32 * frequency).sin_cos();
            let (even, odd) = (head[i], head[i + 1]);
            head[i] = even * cos - odd * sin;
            head[i + 1] = even * sin + odd * cos;
        }
    }
}

/// 32 weights that share a scale.
pub struct Block {
    pub scale: f32,
    pub values: [i8; 32],
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn quantised_matvec(out: &mut [f32], weights: &[Block], x: &[Block]) {
    out.iter_mut().enumerate().for_each(|(row, out)| {
        let blocks = &weights[row * x.len()..(row + 1) * x.len()];
        *out = blocks
            .iter()
            .zip(x)
            .map(|(w, x)| {
                let products = w.values.iter().zip(&x.values).map(|(&w, &x)| w as i32 * x as i32);
                products.sum::<i32>() as f32 * w.scale * x.scale
            })
            .sum();
    });
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn decimating_filter(signal: &[f32], taps: &[f32], factor: usize, out: &mut [f32]) {
    for (out, window) in out.iter_mut().zip(signal.windows(taps.len()).step_by(factor)) {
        *out = window.iter().zip(taps.iter().rev()).map(|(x, tap)| x * tap).sum();
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn pagerank_round(incoming: &[Vec<u32>], share: &[f64], rank: &mut [f64], damping: f64) {
    let base = (1.0 - damping) / rank.len() as f64;
    for (rank, sources) in rank.iter_mut().zip(incoming) {
        *rank = base + damping * sources.iter().map(|&s| share[s as usize]).sum::<f64>();
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn life_on_a_torus(cells: &[Vec<u8>], next: &mut [Vec<u8>]) {
    let (height, width) = (cells.len(), cells[0].len());
    for y in 0..height {
        let (up, down) = ((y + height - 1) % height, (y + 1) % height);
        for x in 0..width {
            let (left, right) = ((x + width - 1) % width, (x + 1) % width);
            let three = |row: usize| cells[row][left] + cells[row][x] + cells[row][right];
            let neighbours = three(up) + three(down) + cells[y][left] + cells[y][right];
            next[y][x] = (neighbours == 3 || (neighbours == 2 && cells[y][x] == 1)) as u8;
        }
    }
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn transpose_rows(matrix: &[Vec<f64>], transposed: &mut [Vec<f64>]) {
    for (i, row) in matrix.iter().enumerate() {
        for (j, &value) in row.iter().enumerate() {
            transposed[j][i] = value;
        }
    }
}

/// Expect: reductions
#[unsafe(no_mangle)]
pub fn softmax(x: &mut [f32]) {
    let greatest = x.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let mut total = 0.0;
    for x in x.iter_mut() {
        *x = (*x - greatest).exp();
        total += *x;
    }
    x.iter_mut().for_each(|x| *x /= total);
}

/// Expect: sequential
#[unsafe(no_mangle)]
pub fn common_subsequence(a: &[u8], b: &[u8], table: &mut [Vec<u32>]) -> u32 {
    for (i, x) in a.iter().enumerate() {
        for (j, y) in b.iter().enumerate() {
            table[i + 1][j + 1] =
                if x == y { table[i][j] + 1 } else { table[i][j + 1].max(table[i + 1][j]) };
        }
    }
    table[a.len()][b.len()]
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn nearest_centroids(points: &[f32], centroids: &[Vec<f32>], dim: usize) -> Vec<usize> {
    let nearest = |point: &[f32]| {
        let mut best = (0, f32::INFINITY);
        for (k, centroid) in centroids.iter().enumerate() {
            let distance: f32 = point.iter().zip(centroid).map(|(p, c)| (p - c).powi(2)).sum();
            if distance < best.1 {
                best = (k, distance);
            }
        }
        best.0
    };
    points.chunks_exact(dim).map(nearest).collect()
}

/// Expect: parallel
#[unsafe(no_mangle)]
pub fn nv12_to_rgb(luma: &[u8], chroma: &[u8], rgb: &mut [u8], width: usize, height: usize) {
    for y in 0..height {
        for x in 0..width {
            let pair = (y / 2) * width + (x & !1);
            let (u, v) = (chroma[pair] as i32 - 128, chroma[pair + 1] as i32 - 128);
            let grey = 298 * (luma[y * width + x] as i32 - 16) + 128;
            let at = 3 * (y * width + x);
            rgb[at] = ((grey + 409 * v) >> 8).clamp(0, 255) as u8;
            rgb[at + 1] = ((grey - 100 * u - 208 * v) >> 8).clamp(0, 255) as u8;
            rgb[at + 2] = ((grey + 516 * u) >> 8).clamp(0, 255) as u8;
        }
    }
}
