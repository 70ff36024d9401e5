//! The cycles that loops wait for cache lines.
//!
//! For each cache, the outermost loop whose single iteration fits it loads each line of its own
//! footprint once. The loops around that one find nothing left from their last iteration.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lines::Sample;
use super::{Model, Position, Positions, Reference, entered, within};
use crate::program::access::Location;
use crate::schedule::arrangement::{Loop, Tree};

pub(super) const LINE: f64 = 64.0;
/// The share of a cache that a footprint may fill before conflicts evict it.
const USABLE: f64 = 0.75;
/// For a miss in each cache: the cycles of a line in a stream, and those more to start a stream. A line
/// from memory takes about 10 cycles in all, or 20 GB/s at 3 GHz.
const MISS: [(f64, f64); 3] = [(2.0, 1.0), (4.0, 8.0), (9.0, 30.0)];
/// So many lines at the start of a stream come before the prefetcher is up to speed, and count twice.
const RAMP: f64 = 32.0;
/// The most separate runs that stay in each cache. Each takes an entry of a TLB, and with rows whose
/// length is a power of two they share a few sets.
const RUNS: [f64; 3] = [20.0, 1024.0, f64::MAX];
/// What a line costs more if it has to be written back.
const WRITE_BACK: f64 = 1.5;
/// The cycles of `malloc` and `free`, and those for each byte of a block that gets fresh pages.
const ALLOCATION: f64 = 100.0;
const PAGE_FAULTS: f64 = 0.7;
/// Smaller blocks come from the C library's own pool.
const POOLED_BYTES: f64 = 131_072.0;
/// An estimate within this factor of the count stands. The edges of a box make up for that much.
const TOLERANCE: f64 = 1.25;

/// The lines that some references touch, in so many separate runs.
#[derive(Clone, Copy, Default)]
struct Footprint {
    lines: f64,
    runs: f64,
    /// Those of the lines that come early in a stream.
    early: f64,
    /// How often they do.
    times: f64,
    writes: bool,
}

type Footprints = SmallVec<[(Location, Footprint); 6]>;

pub(super) struct Memory<'a> {
    model: &'a Model,
    /// The bytes of each variable, as the array that it has to become.
    temporaries: FxHashMap<Location, f64>,
    /// The bytes of all that the tree touches, as they are held against each cache.
    totals: [f64; 3],
    /// By statement and axis: the least size of its tiles.
    tiles: FxHashMap<(usize, usize), f64>,
}

/// For each array whose estimate is off in a sample, the factor that makes it right: 1/2 for a triangle.
pub(super) fn corrections(model: &Model, sample: &Sample) -> FxHashMap<Location, f64> {
    let start = |statement: usize| (statement, model.start(statement, &sample.sizes));
    let estimates =
        Memory::plain(model).footprints(&(0..model.profiles.len()).map(start).collect());
    let factors = estimates.into_iter().filter_map(|(location, estimate)| {
        Some((location, sample.lines.get(&location)? / estimate.lines))
    });
    factors.filter(|own| !(1.0 / TOLERANCE..=TOLERANCE).contains(&own.1)).collect()
}

impl<'a> Memory<'a> {
    /// Without tiles or temporaries.
    fn plain(model: &'a Model) -> Self {
        Self {
            model,
            temporaries: FxHashMap::default(),
            totals: [0.0; 3],
            tiles: FxHashMap::default(),
        }
    }

    pub fn new(model: &'a Model, tree: &Tree, positions: &Positions) -> Self {
        let mut memory = Self::plain(model);
        tree.walk(&mut |part| {
            let Tree::Loop(around @ Loop { tile: Some(size), .. }, body) = part else { return };
            for key in
                body.statements().into_iter().filter_map(|own| Some((own, around.axis(own)?)))
            {
                let least = memory.tiles.entry(key).or_insert(f64::MAX);
                *least = least.min(f64::from(*size));
            }
        });
        for (statement, _) in positions {
            for own in &model.profiles[*statement].references {
                if let Location::Variable(..) = own.location
                    && !memory.temporaries.contains_key(&own.location)
                {
                    let bytes = memory.expanded(own.location, tree, positions.clone());
                    memory.temporaries.insert(own.location, bytes);
                }
            }
        }
        let footprints = memory.footprints(positions);
        let corrected = |&(location, own): &(Location, Footprint)| {
            own.lines * LINE * memory.correction(location, positions).unwrap_or(1.0)
        };
        // The first two caches keep the estimate, which their prices were tuned with. With the count,
        // a table of 100 x 100 least costs keeps its old loops, which take 1.6 times as long.
        let estimate = bytes(&footprints);
        memory.totals = [estimate, estimate, footprints.iter().map(corrected).sum()];
        memory
    }

    /// The model's correction for an array, which is right only for all of its statements together.
    fn correction(&self, array: Location, positions: &Positions) -> Option<f64> {
        let factor = *self.model.corrections.get(&array)?;
        let mut absent = (self.model.profiles.iter().enumerate())
            .filter(|(statement, _)| positions.iter().all(|own| own.0 != *statement));
        absent
            .all(|(_, own)| own.references.iter().all(|own| own.location != array))
            .then_some(factor)
    }

    /// A variable needs an element for each iteration of its own loops that is left, where its users
    /// part or where another loop comes outside those.
    fn expanded(&self, variable: Location, tree: &Tree, positions: Positions) -> f64 {
        let profiles = &self.model.profiles;
        let use_by =
            |own: usize| profiles[own].references.iter().find(|own| own.location == variable);
        let users = Vec::from_iter((0..profiles.len()).filter(|&own| use_by(own).is_some()));
        let holds_all = |part: &Tree| {
            let statements = part.statements();
            let mut here =
                users.iter().filter(|own| positions.iter().any(|position| position.0 == **own));
            here.all(|own| statements.contains(own))
        };
        let follows = |around: &Loop, own: usize| {
            let moves = |axis: usize| use_by(own).is_some_and(|own| own.moves >> axis & 1 == 1);
            around.axis(own).is_some_and(moves)
        };
        match tree {
            Tree::Loop(around, body) if users.iter().all(|&own| follows(around, own)) => {
                return self.expanded(variable, body, entered(&positions, around));
            }
            Tree::Loop(..) => {}
            _ if let Some(part) = tree.children().iter().find(|part| holds_all(part)) => {
                return self.expanded(variable, part, within(&positions, part));
            }
            _ => {}
        }
        let sizes = positions.iter().filter_map(|own| Some(elements(use_by(own.0)?, &own.1)));
        sizes.fold(0.0, f64::max)
    }

    pub fn allocation(&self) -> f64 {
        let of = |&bytes: &f64| match bytes {
            ..=LINE => 0.0,
            ..=POOLED_BYTES => ALLOCATION,
            _ => ALLOCATION + bytes * PAGE_FAULTS,
        };
        self.temporaries.values().map(of).sum()
    }

    pub fn cycles(&self, tree: &Tree, positions: &Positions) -> f64 {
        // What fits a cache as a whole is taken to be there already, from the last call.
        let caches = self.model.target.caches();
        let cold = std::array::from_fn(|at| self.totals[at] > caches[at] as f64 * USABLE);
        let mut cycles = [0.0; 3];
        self.misses(tree, positions, cold, &mut cycles);
        // While a line comes from memory, others move between the caches.
        cycles.into_iter().fold(0.0, f64::hypot)
    }

    /// Adds the cycles of the misses in the caches that are still `open`.
    fn misses(
        &self,
        tree: &Tree,
        positions: &Positions,
        mut open: [bool; 3],
        cycles: &mut [f64; 3],
    ) {
        if open == [false; 3] {
            return;
        }
        let inside =
            if let Tree::Loop(around, _) = tree { &entered(positions, around) } else { positions };
        let reused = self.footprints(inside);
        let (reused, runs) = (bytes(&reused), reused.iter().map(|own| own.1.runs).sum::<f64>());
        for (cache, size) in self.model.target.caches().into_iter().enumerate() {
            let (room, (each, start)) = (size as f64 * USABLE, MISS[cache]);
            let fits = reused <= room && runs <= RUNS[cache];
            if !open[cache] || !(fits || matches!(tree, Tree::Statement(_))) {
                continue;
            }
            open[cache] = false;
            for (location, own) in self.footprints(positions) {
                if self.temporaries.get(&location).is_none_or(|&bytes| bytes > room / 2.0) {
                    let lines = own.lines + if cache > 0 { own.early } else { 0.0 };
                    let weight = if own.writes { WRITE_BACK } else { 1.0 };
                    cycles[cache] += weight * own.times * (lines * each + own.runs * start);
                }
            }
        }
        tree.children()
            .iter()
            .for_each(|part| self.misses(part, &within(inside, part), open, cycles));
    }

    /// Two statements are taken to touch the same part of an array, and two references of one statement
    /// if they move alike.
    fn footprints(&self, positions: &Positions) -> Footprints {
        let mut all = Footprints::new();
        for (statement, position) in positions {
            let (references, mut own) =
                (&self.model.profiles[*statement].references, Footprints::new());
            for (at, reference) in references.iter().enumerate() {
                if references[..at].iter().any(|earlier| move_alike(earlier, reference)) {
                    continue;
                }
                let alike = references[at..].iter().filter(|other| move_alike(other, reference));
                let found = self.footprint(reference, alike, (*statement, position));
                merge(&mut own, reference.location, found, |a, b| a + b);
            }
            own.into_iter()
                .for_each(|(location, found)| merge(&mut all, location, found, f64::max));
        }
        all
    }

    fn footprint<'r>(
        &self,
        first: &Reference,
        alike: impl Iterator<Item = &'r Reference> + Clone,
        (statement, position): (usize, &Position),
    ) -> Footprint {
        let (times, writes) = (position.times, alike.clone().any(|own| own.writes));
        if let Some(&most) = self.temporaries.get(&first.location) {
            return Footprint {
                lines: elements(first, position).min(most) / LINE,
                runs: 0.0,
                early: 0.0,
                times,
                writes,
            };
        }
        let spread = |constant: &dyn Fn(&Reference) -> f64| {
            let constants = alike.clone().map(constant);
            constants.clone().fold(f64::MIN, f64::max) - constants.fold(f64::MAX, f64::min)
        };
        let reach = |slopes: &[f64]| -> f64 {
            slopes.iter().zip(&position.spans).map(|(slope, span)| slope.abs() * (span - 1.0)).sum()
        };
        let points = |slopes: &[f64]| -> f64 {
            slopes
                .iter()
                .zip(&position.spans)
                .filter(|own| *own.0 != 0.0)
                .map(|own| own.1)
                .product()
        };
        let count = alike.clone().count() as f64;
        let mut rows = 1.0;
        for (at, (slopes, _)) in first.rows.iter().enumerate() {
            let dense = reach(slopes) + spread(&|own| own.rows[at].1) + 1.0;
            rows *= dense.min(points(slopes) * count);
        }
        // Along a diagonal, each row has one element only.
        let along_rows = |axis: usize| first.rows.iter().any(|row| row.0[axis] != 0.0);
        let slopes = first.within.0.iter().enumerate();
        let slopes: SmallVec<[f64; 6]> =
            slopes.map(|(at, &own)| if along_rows(at) { 0.0 } else { own }).collect();
        let dense = (reach(&slopes) + spread(&|own| own.within.1) + f64::from(first.bytes)) / LINE;
        let (dense, sparse) = (dense.max(1.0), points(&slopes) * count);
        let (lines, runs) = if dense <= sparse { (dense, 1.0) } else { (sparse, sparse) };
        // A stream ends at the edge of a tile.
        let widths = slopes.iter().enumerate().filter(|own| *own.1 != 0.0);
        let widths = widths.map(|(axis, slope)| {
            self.tiles.get(&(statement, axis)).map_or(f64::MAX, |size| size * slope.abs() / LINE)
        });
        let stream = widths.fold(1.0, f64::max).min(lines / runs);
        let early = rows * lines * (RAMP / stream).min(1.0);
        Footprint { lines: rows * lines, runs: rows * runs, early, times, writes }
    }
}

fn move_alike(a: &Reference, b: &Reference) -> bool {
    a.location == b.location
        && a.within.0 == b.within.0
        && a.rows.iter().map(|row| &row.0).eq(b.rows.iter().map(|row| &row.0))
}

/// The bytes that a reference touches, if no two instances along its axes touch the same.
fn elements(reference: &Reference, position: &Position) -> f64 {
    let spans = position.spans.iter().enumerate().filter(|own| reference.moves >> own.0 & 1 == 1);
    spans.map(|own| own.1).product::<f64>() * f64::from(reference.bytes)
}

fn merge(all: &mut Footprints, location: Location, new: Footprint, join: fn(f64, f64) -> f64) {
    match all.iter_mut().find(|own| own.0 == location) {
        Some((_, old)) => {
            let times =
                if new.lines * new.times > old.lines * old.times { new.times } else { old.times };
            let (lines, runs) = (join(old.lines, new.lines), join(old.runs, new.runs));
            *old = Footprint {
                lines,
                runs,
                early: join(old.early, new.early),
                times,
                writes: old.writes || new.writes,
            };
        }
        None => all.push((location, new)),
    }
}

fn bytes(footprints: &Footprints) -> f64 {
    footprints.iter().map(|own| own.1.lines * LINE).sum()
}
