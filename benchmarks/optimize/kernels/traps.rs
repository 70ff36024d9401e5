//! Nests that an optimiser should not make slower: they are thin, small, or good as they stand.

mod harness;

use std::hint::black_box;

use harness::Bench;

/// Three channels a pixel, which only the run-time size tells from a large product.
#[inline(never)]
fn convert_colours(pixels: &[f32], matrix: &[f32], channels: usize, converted: &mut [f32]) {
    for p in 0..pixels.len() / channels {
        for to in 0..channels {
            let mut value = 0.0;
            for from in 0..channels {
                value += matrix[to * channels + from] * pixels[p * channels + from];
            }
            converted[p * channels + to] = value;
        }
    }
}

/// Fits L1, has unit stride and no bounds checks, and is called many times.
#[inline(never)]
fn mix_voices(voices: &[f32], volumes: &[f32], block: &mut [f32]) {
    block.fill(0.0);
    for (voice, volume) in voices.chunks_exact(block.len()).zip(volumes) {
        for (mixed, sample) in block.iter_mut().zip(voice) {
            *mixed += volume * sample;
        }
    }
}

/// The labels choose the rows.
#[inline(never)]
fn class_totals(samples: &[Vec<f64>], labels: &[u32], totals: &mut [Vec<f64>]) {
    for (sample, &label) in samples.iter().zip(labels) {
        for feature in 0..sample.len() {
            totals[label as usize][feature] += sample[feature];
        }
    }
}

fn main() {
    Bench::run(|bench| {
        if bench.chosen("convert_colours") {
            let (pixels, matrix, out) = (bench.vec(921_600), bench.vec(9), bench.vec(921_600));
            bench.measure(30, out, &|out| convert_colours(&pixels, &matrix, black_box(3), out));
        }
        if bench.chosen("mix_voices") {
            let (voices, volumes, block) = (bench.vec(16 * 256), bench.vec(16), bench.vec(256));
            bench.measure(250_000, block, &|block| mix_voices(&voices, &volumes, block));
        }
        if bench.chosen("class_totals") {
            let (samples, labels) = (bench.rows(4000, 96), bench.vec(4000));
            let totals = bench.rows(1000, 96);
            bench.measure(400, totals, &|totals| class_totals(&samples, &labels, totals));
        }
    });
}
