//! The cost model: the cycles that a tree of loops takes, at given trip counts.
//!
//! It is only ever used to compare two trees, and the old order is priced like any other. Nothing here
//! decides what is legal.

mod compute;
mod lines;
mod memory;
mod profile;
mod reference;
mod sizes;
mod sums;

use isl_safe::Set;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Target;
use super::arrangement::{Carried, Loop, Tree};
use crate::ir::Block;
use crate::ir::cfg::LoopForest;
use crate::program::access::Location;
use crate::program::tree::Axes as LoopAxes;
use crate::program::{Program, Refusal};
pub(crate) use profile::{Profile, bytes, is_same_element};
pub(crate) use reference::{Axes, Reference};
pub(crate) use sizes::{Extent, Sizes};

/// The elements of each array at which trees are compared: one size that fits the last cache, and one
/// that does not.
pub(crate) const SCALES: [f64; 2] = [(1 << 18) as f64, (1 << 23) as f64];

/// The deepest statement that is priced. A set of axes has a bit for each.
const MAX_DEPTH: usize = 16;
/// The most statements that are priced. A set of them has a bit for each.
const MAX_STATEMENTS: usize = 64;

pub(crate) struct Model {
    pub target: Target,
    pub profiles: Vec<Profile>,
    pub extents: FxHashMap<Block, Extent>,
    /// A convex set around the context.
    pub hull: Set,
    /// The innermost loops that the old code can leave early, as at a bounds check.
    pub checked: Vec<Block>,
    /// The lines that the program touches in an array, over the estimate of them, where those differ.
    corrections: FxHashMap<Location, f64>,
}

/// Where one statement stands at a node of a tree.
#[derive(Clone, Debug)]
struct Position {
    /// How many values each axis takes while the node runs once.
    spans: SmallVec<[f64; 6]>,
    /// How often the node runs.
    times: f64,
    /// The loops around the node that fix one of its axes, outermost first.
    levels: SmallVec<[Level; 6]>,
    /// The guarded axes that no loop has fixed yet.
    guarded: Axes,
}

#[derive(Clone, Copy, Debug)]
struct Level {
    axis: usize,
    trips: f64,
    /// How often its body runs.
    times: f64,
    carried: Carried,
    /// Whether it tests a guard in each iteration.
    is_guarded: bool,
}

/// The share of the iterations that pass a guard such as `i % 100 == 0`. It is low, so that an order
/// which tests the guard more often has to gain a lot.
const GUARD_DENSITY: f64 = 1.0 / 64.0;

impl Position {
    fn enter(&mut self, statement: usize, around: &Loop) {
        let Some(axis) = around.axis(statement) else { return };
        let span = &mut self.spans[axis];
        if let Some(size) = around.tile {
            let tiles = (*span / f64::from(size)).ceil();
            self.times *= tiles;
            *span /= tiles;
            return;
        }
        let (trips, is_guarded) = (std::mem::replace(span, 1.0), self.guarded >> axis & 1 == 1);
        self.times *= trips;
        self.levels.push(Level {
            axis,
            trips,
            times: self.times,
            carried: around.carried,
            is_guarded,
        });
        self.guarded &= !(1 << axis);
        if is_guarded && self.guarded << 1 == 0 {
            self.times *= GUARD_DENSITY;
        }
    }
}

/// The statements below a node, and where each stands.
type Positions = SmallVec<[(usize, Position); 2]>;

fn entered(positions: &Positions, around: &Loop) -> Positions {
    let mut inside = positions.clone();
    inside.iter_mut().for_each(|(statement, position)| position.enter(*statement, around));
    inside
}

/// The positions of the statements in one child of a sequence.
fn within(positions: &Positions, part: &Tree) -> Positions {
    let statements = part.statements();
    positions.iter().filter(|own| statements.contains(&own.0)).cloned().collect()
}

impl Model {
    pub fn new(program: &Program, axes: &LoopAxes, target: Target) -> Result<Self, Refusal> {
        let (statements, f) = (program.statements(), program.function());
        if statements.len() > MAX_STATEMENTS
            || statements.iter().any(|own| own.loops().len() > MAX_DEPTH)
        {
            return Err(Refusal::TooLarge);
        }
        let hull = program.context().clone().remove_divs()?;
        let hull = Set::from(if hull.n_basic_set()? > 4 {
            hull.plain_unshifted_simple_hull()?
        } else {
            hull.simple_hull()?
        });
        let profiles = statements.iter().map(|own| Profile::new(program, own, axes, &hull));
        let profiles = profiles.collect::<Result<Vec<_>, _>>()?;
        let forest = LoopForest::new(f);
        let innermost = profiles.iter().filter_map(|own| own.loops.last().copied());
        let checked = innermost.filter(|&header| forest.exits(f, header).len() > 1).collect();
        let (extents, corrections) = (sizes::extents(&profiles, &hull)?, FxHashMap::default());
        let mut model = Self { target, extents, profiles, hull, checked, corrections };
        if let Some(sample) = lines::sample(program, &model, &model.sizes(SCALES[0]))? {
            model.corrections = memory::corrections(&model, &sample);
        }
        Ok(model)
    }

    /// The trips of each loop if each array has so many elements.
    pub fn sizes(&self, elements: f64) -> Sizes {
        self.extents.iter().map(|(&header, extent)| (header, extent.trips(elements))).collect()
    }

    /// How many values each axis of a statement takes in one iteration of some loops.
    pub fn spans(&self, statement: usize, path: &[Loop], sizes: &Sizes) -> SmallVec<[f64; 6]> {
        let mut position = self.start(statement, sizes);
        path.iter().for_each(|around| position.enter(statement, around));
        position.spans
    }

    fn start(&self, statement: usize, sizes: &Sizes) -> Position {
        let profile = &self.profiles[statement];
        let spans = profile.loops.iter().map(|header| sizes[header]).collect();
        Position { spans, times: 1.0, levels: SmallVec::new(), guarded: profile.guarded }
    }

    /// The cycles of a tree in new code, or in the old code with its checks.
    pub fn cycles(&self, tree: &Tree, sizes: &Sizes, is_old: bool) -> f64 {
        let start = |statement: usize| (statement, self.start(statement, sizes));
        let positions: Positions = tree.statements().into_iter().map(start).collect();
        let memory = memory::Memory::new(self, tree, &positions);
        let parts = if let Tree::Sequence(parts) = tree {
            Vec::from_iter(parts.iter().map(|own| &**own))
        } else {
            vec![tree]
        };
        let of = |part: &Tree| {
            let positions = within(&positions, part);
            // The two overlap, but not wholly.
            compute::cycles(self, part, &positions, is_old).hypot(memory.cycles(part, &positions))
        };
        parts.into_iter().map(of).sum::<f64>() + memory.allocation()
    }
}
