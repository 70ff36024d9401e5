//! Both sides on one set: their times, and whether they agree.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::samples::samples;
use super::side::Side;

/// Ours, then the peer.
pub const NAMES: [&str; 2] = ["isl-safe", "barvinok"];
/// A side counts so often in a row, since the first time finds the processor's caches cold.
const TURN: usize = 3;
/// A side that has spent so many seconds on a set takes no more turns.
const ENOUGH: f64 = 2.0;

/// How many values were compared, how many of them are not zero, and how many of those are at a
/// point with a coordinate of 18 digits or more.
pub struct Agreement {
    pub values: usize,
    pub nonzero: usize,
    pub huge: usize,
}

/// The best time of each side in seconds. They take turns, so that both meet the same noise.
pub fn time(sides: &mut [Side; 2], text: &str, rounds: u16) -> [Result<f64>; 2] {
    let (mut best, mut spent) = ([Ok(f64::INFINITY), Ok(f64::INFINITY)], [0.0; 2]);
    for round in 0..usize::from(rounds) {
        for side in [round % 2, 1 - round % 2].into_iter().flat_map(|side| [side; TURN]) {
            if let Ok(so_far) = best[side]
                && spent[side] < ENOUGH
            {
                let seconds = sides[side].ask(&format!("card {text}"));
                let seconds = seconds.and_then(|answer| Ok(answer.parse::<f64>()?));
                spent[side] += seconds.as_ref().unwrap_or(&0.0);
                best[side] = seconds.map(|seconds| seconds.min(so_far));
            }
        }
    }
    best
}

/// Compares the counts that the sides hold from [`time`].
pub fn compare(sides: &mut [Side; 2], text: &str) -> Result<Agreement> {
    let mut ask = |request: &str| -> Result<[String; 2]> {
        let mut ask = |side: usize| sides[side].ask(request).context(NAMES[side]);
        Ok([ask(0)?, ask(1)?])
    };
    let pieces = ask("pieces")?;
    let domains = pieces.iter().flat_map(|line| line.split_terminator('\t')).map(String::from);
    let mut agreement = Agreement { values: 0, nonzero: 0, huge: 0 };
    for point in samples(text, &domains.collect::<BTreeSet<_>>())? {
        let [ours, theirs] = ask(&format!("value {point}"))?;
        ensure!(ours == theirs, "at [{point}] isl-safe has {ours} and barvinok {theirs}");
        let is_huge = point.split(' ').any(|value| value.trim_start_matches('-').len() >= 18);
        agreement.values += 1;
        agreement.nonzero += usize::from(ours != "0");
        agreement.huge += usize::from(ours != "0" && is_huge);
    }
    Ok(agreement)
}
