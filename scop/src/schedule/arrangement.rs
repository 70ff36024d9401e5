//! The schedules that the optimiser chooses among: trees of loops over affine functions and their tiles.
//!
//! The search and the cost model work on these without ISL. [`Tree::schedule`] gives ISL's form, which
//! is checked like any other.

use std::rc::Rc;

use isl_safe::{MultiUnionPwAff, Result, Schedule, Set, UnionPwAff, Val};

use super::affine::Affine;
use super::roles::{Roles, Shape};
use crate::ir::Block;

/// What one statement's instances are ordered by, in one loop.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub function: Affine,
    /// The axis that the loop runs along. Without one, other loops fix the function: the division in
    /// LU has no `j`, and stands at `j = k`.
    pub axis: Option<usize>,
}

/// One dimension of a band.
#[derive(Clone, Debug)]
pub(crate) struct Dimension {
    /// By statement; `None` for one outside the band.
    pub members: Vec<Option<Member>>,
    /// The old loop that it stands for, in the deepest statement.
    pub header: Block,
    /// Whether outer dimensions of its band were added to it.
    pub is_skewed: bool,
}

/// The dependences that a loop carries.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Carried {
    pub any: bool,
    /// The cycles that an iteration waits for a value from the one before; 0 if it needs none.
    pub chain: f64,
    /// Whether all such values are partial results of reductions that may be reordered.
    pub only_reduces: bool,
    /// Whether one joins two statements. Vectors would then wait for stores that they partly overlap.
    pub crosses: bool,
    /// Whether one iteration passes a value to others. That is no chain once the loop is split there.
    pub splits: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub dimension: Rc<Dimension>,
    /// With a size, it runs over `floor(function / size)`.
    pub tile: Option<u32>,
    pub carried: Carried,
}

impl Loop {
    pub fn member(&self, statement: usize) -> Option<&Member> {
        self.dimension.members[statement].as_ref()
    }

    pub fn axis(&self, statement: usize) -> Option<usize> {
        self.member(statement)?.axis
    }
}

/// A statement unrolled and jammed along two axes, so that what it updates stays in registers while the
/// `sums` run. In `c[i][j] += a[i][k] * b[k][j]` the rows are `i`, the lanes `j`, and the sum is `k`.
#[derive(Clone, Debug)]
pub(crate) struct Jam {
    pub key: JamKey,
    pub statement: usize,
    pub row_axis: usize,
    pub lane_axis: Option<usize>,
    /// The axes along which no written element moves, outermost first.
    pub sums: Vec<usize>,
    pub rows: u32,
    /// How many vectors a row has, and how many lanes each of those.
    pub vectors: u32,
    pub width: u32,
    /// The most steps of the first sum in one tile.
    pub steps: u32,
    /// The bytes of all panels for one step of the sums.
    pub step_bytes: u64,
    pub roles: Roles,
    /// How many rows use each panel.
    pub sharing: f64,
}

/// What tells a register tile from others, whatever its size: its statements as a set, and its shape.
pub(crate) type JamKey = (u64, Shape);

/// That a product of some of a statement's trip counts reaches a number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Volume {
    pub statement: usize,
    /// The depth of each loop, and the most that it counts for.
    pub factors: Vec<(usize, u64)>,
    pub least: u64,
}

#[derive(Clone, Debug)]
pub(crate) enum Tree {
    Statement(usize),
    Sequence(Vec<Rc<Tree>>),
    Loop(Loop, Rc<Tree>),
    /// Above two loops over tiles, which run by the sum of their iterators.
    /// The first of the two goes to several threads, if there is so much work.
    Wavefront(Volume, Rc<Tree>),
    /// Above a loop whose iterations go to several threads, if there is so much work.
    Threads(Volume, Rc<Tree>),
    /// The part of the tree in which a register tile's panels keep their contents.
    Panels(Rc<Tree>),
    /// Above the loop along the first sum, in one register tile.
    Jam(Rc<Jam>, Rc<Tree>),
}

impl Tree {
    /// A tree inside some loops, the outermost first.
    pub fn inside(loops: &[Loop], tree: Rc<Self>) -> Rc<Self> {
        loops.iter().rev().fold(tree, |body, around| Rc::new(Self::Loop(around.clone(), body)))
    }

    pub fn sequence(mut parts: Vec<Rc<Self>>) -> Rc<Self> {
        if parts.len() == 1 { parts.remove(0) } else { Rc::new(Self::Sequence(parts)) }
    }

    pub fn children(&self) -> &[Rc<Self>] {
        match self {
            Self::Statement(_) => &[],
            Self::Sequence(parts) => parts,
            Self::Loop(_, body)
            | Self::Wavefront(_, body)
            | Self::Threads(_, body)
            | Self::Panels(body)
            | Self::Jam(_, body) => std::slice::from_ref(body),
        }
    }

    /// Calls `visit` on it and on every part, each before those inside it.
    pub fn walk<'t>(&'t self, visit: &mut dyn FnMut(&'t Self)) {
        visit(self);
        self.children().iter().for_each(|child| child.walk(visit));
    }

    pub fn any(&self, holds: &dyn Fn(&Self) -> bool) -> bool {
        holds(self) || self.children().iter().any(|child| child.any(holds))
    }

    pub fn has_loop(&self) -> bool {
        self.any(&|part| matches!(part, Self::Loop(..)))
    }

    pub fn statements(&self) -> Vec<usize> {
        let mut found = Vec::new();
        self.walk(&mut |part| {
            if let Self::Statement(statement) = *part {
                found.push(statement);
            }
        });
        found
    }

    /// The two loops below a wavefront, and what is inside them.
    pub fn two_loops(&self) -> Option<([&Loop; 2], &Rc<Self>)> {
        let Self::Loop(outer, inside) = self else { return None };
        let Self::Loop(inner, body) = &**inside else { return None };
        Some(([outer, inner], body))
    }

    /// It as ISL's schedule, for these instances of each statement.
    pub fn schedule(&self, domains: &[Set]) -> Result<Schedule> {
        let band = |loops: &[&Loop], body: &Self| {
            let mut sum = None::<UnionPwAff>;
            for statement in body.statements() {
                let mut time = Affine::zero(0).on(domains[statement].space()?)?;
                for (own, member) in
                    loops.iter().filter_map(|own| Some((own, own.member(statement)?)))
                {
                    let mut term = member.function.on(domains[statement].space()?)?;
                    if let Some(size) = own.tile {
                        term = term
                            .scale_down_val(Val::from_u64(&time.ctx(), size.into())?)?
                            .floor()?;
                    }
                    time = time.add(term)?;
                }
                sum = Some(match sum {
                    Some(sum) => sum.add_pw_aff(time.into())?,
                    None => UnionPwAff::from_aff(time)?,
                });
            }
            let sum = sum.ok_or_else(|| isl_safe::Error::custom("a loop has no statement"))?;
            body.schedule(domains)?
                .insert_partial_schedule(MultiUnionPwAff::from_union_pw_aff(sum)?)
        };
        match self {
            Self::Statement(statement) => Schedule::from_domain(domains[*statement].clone().into()),
            Self::Loop(own, body) => band(&[own], body),
            Self::Wavefront(_, body) if let Some((loops, _)) = body.two_loops() => {
                band(&loops, body)
            }
            _ => {
                let mut parts = self.children().iter().map(|part| part.schedule(domains));
                let first =
                    parts.next().ok_or_else(|| isl_safe::Error::custom("a tree is empty"))?;
                parts.try_fold(first?, |all, part| all.sequence(part?))
            }
        }
    }
}
