//! What each step of a statement becomes in a register tile.
//!
//! In `c[i][j] = min(c[i][j], a[i][k] + 2 * b[k][j])` with rows `i`, lanes `j` and the sum `k`:
//!
//! | Value | Changes along | Becomes |
//! | --- | --- | --- |
//! | `c[i][j]` | rows and lanes | a *resident*: registers, for as long as the sum runs |
//! | `2 * b[k][j]` | lanes, not rows | a *panel*: computed once into a buffer that many tiles read |
//! | `a[i][k]` | not lanes | a scalar for each row, broadcast |
//! | the sum and the minimum | rows and lanes | *wide* steps, on vectors |

use rustc_hash::FxHashSet;

use super::cost::{Axes, Profile, Reference, is_same_element};
use crate::ir::{BinaryOp, CastOp, Effects, Function, Op, Terminator, Type, Value, Work};
use crate::program::{Place, Program, Statement, Step};

/// An element that stays in a register.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Resident {
    /// The position of its first load or store among the steps of the first piece, and that one's value.
    pub first: usize,
    pub like: Value,
    /// Where the statement reads or writes it.
    pub places: Vec<Place>,
    /// The position of a store to it, by piece and step.
    pub store: Option<(usize, usize)>,
    /// Whether an instance may leave it unwritten.
    pub is_conditional: bool,
    /// Whether the next lane's is the next in memory.
    pub is_contiguous: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Roles {
    pub residents: Vec<Resident>,
    pub panels: Vec<Value>,
    /// The wide steps and the loads and stores of residents, in order, by piece and step.
    pub wide: Vec<(usize, usize)>,
}

/// The axes of a register tile, as sets. There may be no lane axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub row: Axes,
    pub lane: Axes,
    pub sums: Axes,
}

impl Roles {
    /// `None` if the statement cannot run in such a tile, whatever its dependences.
    pub fn new(
        program: &Program,
        statement: &Statement,
        profile: &Profile,
        shape: Shape,
    ) -> Option<Self> {
        let (f, pieces) = (program.function(), statement.body().pieces());
        let is_plain = |piece: &crate::program::Piece| {
            let ends =
                matches!(f.terminator(piece.block()), Terminator::Jump(_) | Terminator::Branch(..));
            piece.params().is_empty() && (ends || !piece.branches())
        };
        if profile.repeats
            || profile.references.len() != statement.accesses().len()
            || !pieces.iter().all(is_plain)
            || statement
                .accesses()
                .iter()
                .flat_map(|own| own.origin.instruction)
                .any(|own| f.is_unordered(own))
        {
            return None;
        }
        let mut roles =
            Self { residents: residents(f, statement, profile, shape)?, ..Self::default() };
        let is_wide = |value: Value| {
            let own = profile.variation(value);
            own.is_updated || (own.axes & shape.row != 0 && own.axes & shape.lane != 0)
        };
        // Backwards: what the stores and branches need on vectors, and what as scalars.
        let (mut needed, mut scalar) = (FxHashSet::default(), FxHashSet::default());
        for (number, piece) in pieces.iter().enumerate().rev() {
            needed
                .extend(f.terminator(piece.block()).operands().iter().filter(|_| piece.branches()));
            for (at, step) in piece.steps().iter().enumerate().rev() {
                let (defined, operands) = step.def_use(f);
                let resident =
                    roles.resident_of(step).filter(|_| step.loaded(f).or(step.stored(f)).is_some());
                if let Some(resident) = resident {
                    if defined.is_some_and(|own| scalar.contains(&own)) {
                        return None;
                    }
                    if (number, at) == (0, roles.residents[resident].first) {
                        let is_variable = matches!(step.place(), Some(Place::Variable(_)));
                        scalar.extend(operands.first().filter(|_| !is_variable));
                    }
                    needed.extend(step.stored(f));
                    roles.wide.push((number, at));
                    continue;
                }
                let value = defined.filter(|_| !program.original.is_output(step))?;
                if needed.contains(&value) && (is_wide(value) || f.work(value) == Work::Fused) {
                    let Step::Copy(_) = step else { return None };
                    if f.op(value).effects() != Effects::NONE
                        || (shape.lane != 0 && !widens(f, value))
                    {
                        return None;
                    }
                    needed.extend(operands.iter().copied());
                    roles.wide.push((number, at));
                } else if needed.contains(&value) {
                    scalar.insert(value);
                    if profile.variation(value).axes & shape.lane != 0 {
                        roles.panels.push(is_element(f.ty(value)).then_some(value)?);
                    }
                }
                if scalar.contains(&value) {
                    if number > 0 {
                        return None;
                    }
                    scalar.extend(operands);
                }
            }
        }
        roles.wide.reverse();
        roles.panels.reverse();
        Some(roles)
    }

    /// The position of the resident that a step loads or stores.
    pub fn resident_of(&self, step: &Step) -> Option<usize> {
        self.resident_at(step.place()?)
    }

    pub fn resident_at(&self, place: Place) -> Option<usize> {
        self.residents.iter().position(|own| own.places.contains(&place))
    }
}

/// Each element that is written, or that is read and changes along rows and lanes but along no sum.
fn residents(
    f: &Function,
    statement: &Statement,
    profile: &Profile,
    shape: Shape,
) -> Option<Vec<Resident>> {
    let (pieces, tile) = (statement.body().pieces(), shape.row | shape.lane);
    let stays = |own: &Reference| {
        own.moves & (tile | shape.sums) == tile
            && (own.function.is_some() || matches!(own.place, Place::Variable(_)))
    };
    let mut found = Vec::<Resident>::new();
    for reference in profile.references.iter().filter(|own| own.writes || stays(own)) {
        if found.iter().any(|own| own.places.contains(&reference.place)) {
            continue;
        }
        let same = profile.references.iter().filter(|other| is_same_element(reference, other));
        let places = Vec::from_iter(same.map(|other| other.place));
        let is_own = |step: &Step| step.place().is_some_and(|place| places.contains(&place));
        let first = pieces[0].steps().iter().position(is_own).filter(|_| stays(reference))?;
        let like = pieces[0].steps()[first]
            .loaded(f)
            .or(pieces[0].steps()[first].stored(f))
            .filter(|&like| is_element(f.ty(like)))?;
        let mut store = None;
        for (number, piece) in pieces.iter().enumerate() {
            for (at, step) in piece.steps().iter().enumerate().filter(|own| is_own(own.1)) {
                if f.ty(step.loaded(f).or(step.stored(f))?) != f.ty(like) {
                    return None;
                }
                store = store.or(step.stored(f).map(|_| (number, at)));
            }
        }
        found.push(Resident {
            is_conditional: store.is_some_and(|store| store.0 > 0),
            is_contiguous: shape.lane == 0 || reference.contiguous & shape.lane != 0,
            first,
            like,
            places,
            store,
        });
    }
    found.iter().any(|own| own.store.is_some()).then_some(found)
}

/// Whether a vector of this type lies in memory as an array of it does.
fn is_element(ty: Type) -> bool {
    matches!(ty, Type::Int(8 | 16 | 32 | 64) | Type::Float(32 | 64))
}

/// Whether an instruction has a form for vectors.
fn widens(f: &Function, value: Value) -> bool {
    let is_lane = |own: Value| is_element(f.ty(own)) || f.ty(own) == Type::Int(1);
    let op = f.op(value);
    is_lane(value)
        && op.operands().all(is_lane)
        && match *op {
            Op::Binary(op, ..) => {
                !op.reports_overflow() && !matches!(op, BinaryOp::SCmp | BinaryOp::UCmp)
            }
            Op::Cast(cast, ..) => cast != CastOp::Reinterpret,
            Op::Opaque(..) => f.work(value) != Work::Call,
            Op::Compare(..) | Op::Select(..) | Op::Abs(..) | Op::Freeze(_) => true,
            Op::Float(..) | Op::FloatLess(..) => true,
            _ => false,
        }
}
