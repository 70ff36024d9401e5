//! The cycles that loops take while their data is in the first cache.

use super::{Axes, Level, Model, Position, Positions, Profile, entered, within};
use crate::schedule::arrangement::{Jam, Tree};
use crate::schedule::roles::Shape;

/// The cycles between two scalar loads or stores, and between two of vectors that are not aligned.
const ACCESS: f64 = 0.4;
const VECTOR_ACCESS: f64 = 0.8;
/// The cycles for each lane of a gather or scatter.
const GATHER: f64 = 1.6;
/// Strides of up to so many elements take whole vectors and shuffles.
const MAX_INTERLEAVE: f64 = 4.0;
/// The cycles to count an iteration, to start a scalar loop, and to start a vector loop.
const ITERATION: f64 = 0.3;
const START: f64 = 4.0;
const VECTOR_START: f64 = 12.0;
/// The cycles to test a guard with a remainder, or the bounds checks of one iteration.
const GUARD: f64 = 3.0;
const CHECKS: f64 = 0.5;
/// The cycles of work that a core looks ahead. Chains that are shorter run side by side.
const WINDOW: f64 = 60.0;
/// The cycles to find the bounds and addresses of one register tile.
const TILE_START: f64 = 60.0;

pub(super) fn cycles(model: &Model, tree: &Tree, positions: &Positions, is_old: bool) -> f64 {
    match tree {
        Tree::Loop(around, body) if body.has_loop() => {
            let (inside, mut sum) = (entered(positions, around), 0.0);
            let parts = if let Tree::Sequence(parts) = &**body {
                &parts[..]
            } else {
                std::slice::from_ref(body)
            };
            for part in parts {
                sum += cycles(model, part, &within(&inside, part), is_old);
            }
            sum + START * inside.iter().map(|own| own.1.times).fold(0.0, f64::max)
        }
        Tree::Loop(around, _) => {
            let inside = entered(positions, around);
            let is_checked = is_old && model.checked.contains(&around.dimension.header);
            let blocks = |own: &(usize, Position)| {
                let operations = model.profiles[own.0].operations.iter();
                let axes = around.axis(own.0).map_or(0, |axis| 1 << axis);
                model.profiles[own.0].repeats
                    || own.1.levels.last().is_some_and(|level| level.is_guarded)
                    || operations.filter(|op| op.0 & axes != 0).any(|op| op.1.vector.is_none())
            };
            let carried = around.carried;
            let vectorises = !is_checked
                && !around.dimension.is_skewed
                && (is_old || !carried.crosses)
                && (carried.chain == 0.0 || carried.only_reduces)
                && !inside.iter().any(blocks);
            let widest = inside.iter().map(|own| model.profiles[own.0].widest).max().unwrap_or(1);
            let lanes = if vectorises { model.target.lanes(widest).into() } else { 1.0 };
            innermost(model, &inside, lanes, if is_checked { CHECKS } else { 0.0 })
        }
        Tree::Statement(statement) => {
            let (profile, position) = (&model.profiles[*statement], &positions[0].1);
            hoisted(profile, &position.levels) + scalar(profile, 0) * position.times.min(1.0)
        }
        Tree::Jam(jam, body) => {
            // Its other statements run on the diagonal, where they are few.
            let own = positions.iter().find(|own| own.0 == jam.statement);
            let others = positions.iter().filter(|own| own.0 != jam.statement);
            let instances = |own: &Position| own.times * own.spans.iter().product::<f64>();
            let others =
                others.map(|own| instances(&own.1) * (scalar(&model.profiles[own.0], !0) + START));
            let own = own.map_or_else(
                || cycles(model, body, positions, is_old),
                |own| jammed(model, jam, &own.1),
            );
            own + others.sum::<f64>()
        }
        _ => tree
            .children()
            .iter()
            .map(|part| cycles(model, part, &within(positions, part), is_old))
            .sum(),
    }
}

/// The statements of one innermost loop, which has been entered.
fn innermost(model: &Model, inside: &Positions, lanes: f64, checks: f64) -> f64 {
    let (mut outer, mut each, mut each_vector) = (0.0, ITERATION + checks, ITERATION / lanes);
    let levels = inside.iter().filter_map(|own| Some((own.1.levels.last()?, own.1.times)));
    let Some((&level, times)) = levels.max_by(|a, b| a.0.times.total_cmp(&b.0.times)) else {
        return 0.0;
    };
    for (statement, position) in inside {
        let profile = &model.profiles[*statement];
        let Some((own, around)) = position.levels.split_last() else { continue };
        let share = position.times / times;
        each += share * scalar(profile, 1 << own.axis);
        each_vector += share * vector(profile, own.axis, lanes);
        outer += hoisted_from(profile, around, 1 << own.axis);
    }
    let Level { trips, carried, .. } = level;
    let waiting = each.max(carried.chain * (trips * each / WINDOW).min(1.0));
    let mut run = START + trips * waiting;
    if lanes > 1.0 && trips >= lanes {
        let remainder = (trips % lanes).min(lanes / 4.0);
        let sums = if carried.chain > 0.0 { carried.chain * lanes.log2() } else { 0.0 };
        run = run.min(VECTOR_START + sums + trips * each_vector + remainder * each);
    }
    outer + times / trips * run + if level.is_guarded { level.times * GUARD } else { 0.0 }
}

/// What changes along some axes, in one scalar instance. With no axes, that is what changes along none.
fn scalar(profile: &Profile, axes: Axes) -> f64 {
    work(profile, &|own| if axes == 0 { own == 0 } else { own & axes != 0 })
}

fn work(profile: &Profile, counts: &dyn Fn(Axes) -> bool) -> f64 {
    let operations: f64 =
        profile.operations.iter().filter(|op| counts(op.0)).map(|op| op.1.cycles).sum();
    let accesses = profile.references.iter().filter(|own| counts(own.moves)).count() as f64;
    (accesses * ACCESS).max(operations + accesses * ACCESS / 2.0)
}

/// The same for one lane of a vector loop.
fn vector(profile: &Profile, axis: usize, lanes: f64) -> f64 {
    let operations = profile.operations.iter().filter(|op| op.0 >> axis & 1 == 1);
    let mut cycles: f64 = operations.map(|op| op.1.vector.unwrap_or(op.1.cycles * lanes)).sum();
    for reference in profile.references.iter().filter(|own| own.moves >> axis & 1 == 1) {
        cycles += match reference.stride(axis).map(|bytes| bytes / f64::from(reference.bytes)) {
            Some(..=1.0) => VECTOR_ACCESS,
            Some(elements @ ..=MAX_INTERLEAVE) => elements * 2.0 * VECTOR_ACCESS,
            _ => GATHER * lanes,
        };
    }
    cycles / lanes
}

/// A statement's work, each part of it in the innermost loop along which it changes.
fn hoisted(profile: &Profile, levels: &[Level]) -> f64 {
    hoisted_from(profile, levels, 0)
}

/// The same for what does not change along the `inner` axes.
fn hoisted_from(profile: &Profile, levels: &[Level], mut inner: Axes) -> f64 {
    let mut sum = 0.0;
    for level in levels.iter().rev() {
        let own = 1 << level.axis;
        let guard = if level.is_guarded { GUARD } else { 0.0 };
        sum += level.times * (guard + work(profile, &|axes| axes & own != 0 && axes & inner == 0));
        inner |= own;
    }
    sum
}

/// A statement in register tiles. `position` is that of one tile. A partial tile costs as much as a
/// full one, and its residents go through a buffer.
fn jammed(model: &Model, jam: &Jam, position: &Position) -> f64 {
    let profile = &model.profiles[jam.statement];
    let Shape { row, lane, sums } = jam.key.1;
    let steps: f64 = jam.sums.iter().map(|&axis| position.spans[axis]).product();
    let [rows, vectors, width] = [jam.rows, jam.vectors, jam.width].map(f64::from);
    let lanes = jam.lane_axis.map_or(1.0, |axis| position.spans[axis]);
    let copies = |axes: Axes| {
        (if axes & row != 0 { rows } else { 1.0 }) * (if axes & lane != 0 { vectors } else { 1.0 })
    };
    let is_packed = |axes: Axes| axes & lane != 0 && axes & row == 0;
    let (mut operations, mut loads, mut packing) =
        (0.0, jam.roles.panels.len() as f64 * vectors * ACCESS, 0.0);
    for &(axes, price) in profile.operations.iter().filter(|op| op.0 & (sums | lane) != 0) {
        match price.vector {
            _ if is_packed(axes) => packing += price.cycles * lanes,
            Some(cycles) if axes & lane != 0 => operations += copies(axes) * cycles,
            _ => operations += copies(axes) * price.cycles,
        }
    }
    let (mut once, mut chain) = (TILE_START, 0.0_f64);
    for reference in &profile.references {
        let is_contiguous = lane == 0 || reference.contiguous & lane != 0;
        if let Some(resident) = jam.roles.resident_at(reference.place) {
            let is_direct = is_contiguous && !jam.roles.residents[resident].is_conditional;
            // With 6 of 8 lanes on average, every other tile is partial.
            let partial =
                if is_direct { (2.0 - 2.0 * lanes / (vectors * width)).min(1.0) } else { 1.0 };
            once += rows * (vectors * VECTOR_ACCESS + partial * (GATHER * lanes + VECTOR_START));
            chain = chain.max(profile.latencies.get(&reference.place).copied().unwrap_or(0.0));
        } else if is_packed(reference.moves) {
            packing += if is_contiguous { 2.0 * vectors * VECTOR_ACCESS } else { GATHER * lanes };
        } else if reference.moves & sums != 0 {
            loads += copies(reference.moves) * ACCESS;
        }
    }
    let step = (operations + loads / 2.0).max(loads).max(chain).max(1.0);
    position.times * (once + steps * (step + packing / (jam.sharing / rows).max(1.0)))
}
