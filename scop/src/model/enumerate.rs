//! Counting the points of a set without parameters, loop by loop, where `card` would take too long.
//!
//! The count of the inner loops is kept for each value of the counters that their bounds mention. So a
//! chain such as `|i0 - i1| <= 3`, `|i1 - i2| <= 3`, ... with counters below 100 takes a hundred steps
//! for each loop, while its number of vertices is exponential in its length.

use isl_safe::{BasicSet, DimType, Result, Set};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::presburger::Int;

/// A count gives up after this many steps, which take a few tenths of a second.
const MAX_STEPS: u64 = 1 << 21;
/// What a loop with others inside it counts as. It adds up long numbers.
const OUTER_STEPS: u64 = 8;
/// No more inner counts are kept than this for each loop.
const MAX_KEPT: usize = 1 << 16;

/// `constant + sum(outer[k] * x_k) + own * x >= 0`, for a loop's counter `x`.
struct Bound {
    constant: i128,
    outer: Vec<(usize, i128)>,
    own: i128,
}

struct Level {
    bounds: Vec<Bound>,
    /// The outer counters that this loop or one inside it mentions.
    inputs: Vec<usize>,
    counts: FxHashMap<SmallVec<[i128; 2]>, Int>,
    /// The last range of its counter and the points in it, if the inner loops mention no other.
    window: Option<(i128, i128, Int)>,
}

/// The number of points of a bounded set; `None` if that takes too many steps or too long numbers.
pub(super) fn count(set: &Set) -> Result<Option<Int>> {
    let (mut total, mut steps) = (Int::ZERO, MAX_STEPS);
    for part in set.clone().compute_divs()?.make_disjoint()?.basic_sets()? {
        if part.is_empty()? {
            continue;
        }
        // A floor has one value at each point, so it can be a further counter.
        let Some(mut levels) = levels(part.lift()?.flatten()?)? else { return Ok(None) };
        let Some(count) = walk(&mut levels, &mut Vec::new(), &mut steps) else { return Ok(None) };
        total += count;
    }
    Ok(Some(total))
}

/// The bounds of each counter, from the set's rational shadow on it and the outer ones.
fn levels(mut set: BasicSet) -> Result<Option<Vec<Level>>> {
    let mut levels = Vec::<Level>::new();
    for depth in (0..set.dim(DimType::Set)?).rev() {
        let mut bounds = Vec::new();
        for constraint in set.constraints()? {
            let numbers = (0..=depth).map(|at| constraint.coefficient_val(DimType::Set, at));
            let numbers = numbers.chain([constraint.constant_val()]).collect::<Result<Vec<_>>>()?;
            let numbers = numbers.iter().map(|n| n.to_i128().ok().filter(|&n| n != i128::MIN));
            let Some(numbers) = numbers.collect::<Option<Vec<_>>>() else { return Ok(None) };
            let signs: &[i128] = if constraint.is_equality()? { &[1, -1] } else { &[1] };
            bounds.extend(signs.iter().filter(|_| numbers[depth] != 0).map(|sign| {
                let outer = numbers[..depth].iter().map(|n| n * sign).enumerate();
                Bound {
                    constant: numbers[depth + 1] * sign,
                    outer: outer.filter(|term| term.1 != 0).collect(),
                    own: numbers[depth] * sign,
                }
            }));
        }
        let mut inputs: Vec<_> = bounds.iter().flat_map(|b| &b.outer).map(|term| term.0).collect();
        inputs
            .extend(levels.last().iter().flat_map(|inner| &inner.inputs).filter(|&&at| at < depth));
        inputs.sort_unstable();
        inputs.dedup();
        levels.push(Level { bounds, inputs, counts: FxHashMap::default(), window: None });
        set = set.remove_dims(DimType::Set, depth, 1)?;
    }
    levels.reverse();
    Ok(Some(levels))
}

/// The points of `levels`, inside loops whose counters are `point`.
fn walk(levels: &mut [Level], point: &mut Vec<i128>, steps: &mut u64) -> Option<Int> {
    let Some((level, inner)) = levels.split_first_mut() else { return Some(Int::ONE) };
    *steps = steps.checked_sub(if inner.is_empty() { 1 } else { OUTER_STEPS })?;
    let key: SmallVec<_> = level.inputs.iter().map(|&at| point[at]).collect();
    if let Some(count) = level.counts.get(&key) {
        return Some(count.clone());
    }
    let (mut first, mut last) = (None::<i128>, None::<i128>);
    for Bound { constant, outer, own } in &level.bounds {
        let add = |sum: i128, &(at, factor): &(usize, i128)| {
            sum.checked_add(point[at].checked_mul(factor)?)
        };
        let end = outer.iter().try_fold(*constant, add)?.div_euclid(own.abs());
        match *own > 0 {
            true => first = first.max(Some(end.checked_neg()?)),
            false => last = Some(last.map_or(end, |last| last.min(end))),
        }
    }
    let (first, last) = first.zip(last)?;
    let (depth, inputs) = (point.len(), inner.first().map_or(&[][..], |next| &next.inputs));
    let (matters, alone) = (inputs.contains(&depth), inputs == [depth]);
    let mut sum = |from: i128, to: i128| {
        (from..=to).try_fold(Int::ZERO, |sum, counter| {
            point.push(counter);
            let count = walk(inner, point, steps);
            point.pop();
            Some(sum + count?)
        })
    };
    let count = match level.window.take() {
        _ if first > last => Int::ZERO,
        _ if !matters => sum(first, first)? * (Int::from(last) - first + 1),
        // Only the ends have changed.
        Some((from, to, old)) if first < to && from < last => {
            let gained = sum(first, from.checked_sub(1)?)? + sum(to.checked_add(1)?, last)?;
            old + gained - sum(from, first.checked_sub(1)?)? - sum(last.checked_add(1)?, to)?
        }
        _ => sum(first, last)?,
    };
    level.window = (alone && first <= last).then(|| (first, last, count.clone()));
    if level.counts.len() < MAX_KEPT {
        level.counts.insert(key, count.clone());
    }
    Some(count)
}
