//! What one statement computes and touches, and along which axes each of those changes.

use isl_safe::{DimType, Result, Set};
use rustc_hash::{FxHashMap, FxHashSet};

use super::reference::{Axes, Reader, Reference};
use crate::ir::{BinaryOp, Block, Effects, Function, Op, Type, Value, Work};
use crate::program::tree;
use crate::program::{Expr, Place, Program, Statement, Step};
use crate::schedule::affine::{Affine, Coefficients, steps};

/// What a loop inside a statement is taken to run, as data decides that.
const INNER_TRIPS: f64 = 32.0;

/// The largest coefficient of a counter in a regular domain. With 1,000,000, nearly all iterations of
/// a new loop could be idle.
const MAX_COEFFICIENT: f64 = 1024.0;

/// The cycles between two of an operation, and those until its result, on a core that starts four
/// instructions and two floating-point operations in each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Price {
    pub cycles: f64,
    pub latency: f64,
    /// The same for a whole vector, if there is such an instruction.
    pub vector: Option<f64>,
}

const FREE: Price = Price { cycles: 0.0, latency: 0.0, vector: Some(0.0) };
const INTEGER: Price = Price { cycles: 0.25, latency: 1.0, vector: Some(0.4) };
const PRODUCT: Price = Price { cycles: 0.7, latency: 3.0, vector: Some(1.0) };
const FLOAT: Price = Price { cycles: 0.3, latency: 3.0, vector: Some(0.3) };
const FLOAT_DIVISION: Price = Price { cycles: 4.5, latency: 13.0, vector: Some(10.0) };
const INTEGER_DIVISION: Price = Price { cycles: 7.0, latency: 15.0, vector: None };
const CALL: Price = Price { cycles: 30.0, latency: 50.0, vector: None };

/// Along which axes a value may change.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Variation {
    pub axes: Axes,
    /// Whether it is computed from a place that the statement writes too.
    pub is_updated: bool,
}

#[derive(Debug)]
pub(crate) struct Profile {
    pub loops: Vec<Block>,
    /// Its instances within the context, as simply as they can be put.
    pub domain: Set,
    /// The counters that a guard such as `i % 100 == 0` tests. Without any, the domain is convex.
    pub guarded: Axes,
    /// What each loop is ordered by, and how the counters move along it.
    pub axes: Vec<Affine>,
    pub steps: Vec<Coefficients>,
    pub references: Vec<Reference>,
    /// What it computes, but for affine addresses, which strength reduction makes nearly free.
    pub operations: Vec<(Axes, Price)>,
    pub variations: FxHashMap<Value, Variation>,
    /// The values that go into what it stores or into its branches, up to the loads.
    pub data: FxHashSet<Value>,
    /// For each place that it reads, the cycles until the last store that needs the value.
    pub latencies: FxHashMap<Place, f64>,
    /// The bytes of the widest value in `data`.
    pub widest: u32,
    /// Each floating-point sum or product that it adds terms to: where it reads and writes the partial
    /// result, and the instructions in between.
    pub sums: Vec<([Place; 2], Vec<Value>)>,
    /// Whether it has a loop inside.
    pub repeats: bool,
}

pub(crate) fn bytes(ty: Type) -> u32 {
    match ty {
        Type::Int(bits) | Type::Ptr(bits) | Type::Float(bits) => bits.div_ceil(8),
        _ => 16,
    }
}

impl Profile {
    /// `hull` is a convex set around the context.
    pub fn new(
        program: &Program,
        statement: &Statement,
        axes: &tree::Axes,
        hull: &Set,
    ) -> Result<Self> {
        let (loops, region) = (statement.loops().to_vec(), &program.original.region);
        let (domain, guarded) = simplified(statement.domain(), program.context(), hull)?;
        let mut own_axes = Vec::new();
        for (at, &header) in loops.iter().enumerate() {
            let axis = Affine::of_axis(&axes.on(program.scop(), header, &domain)?, at)?;
            own_axes.push(axis.unwrap_or_else(|| Affine::counter(loops.len(), at)));
        }
        let (steps, mut references) = (steps(&own_axes), Vec::new());
        let reader = Reader { program, statement, domain: &domain, steps: &steps };
        for access in statement.accesses() {
            references.extend(reader.reference(access)?);
        }
        let pieces = statement.body().pieces();
        let mut profile = Self {
            repeats: pieces.iter().any(|piece| region.loops(piece.block()).len() > loops.len()),
            loops,
            domain,
            guarded,
            axes: own_axes,
            steps,
            references,
            operations: Vec::new(),
            variations: FxHashMap::default(),
            data: FxHashSet::default(),
            latencies: FxHashMap::default(),
            widest: 1,
            sums: Vec::new(),
        };
        profile.follow_forwards(program.function(), statement);
        profile.follow_backwards(program, statement);
        profile.sums = super::sums::find(program.function(), statement, &profile);
        Ok(profile)
    }

    pub fn depth(&self) -> usize {
        self.loops.len()
    }

    pub fn all_axes(&self) -> Axes {
        (1 << self.depth()) - 1
    }

    /// The first reference that reads at a place.
    pub fn read_at(&self, place: Place) -> Option<&Reference> {
        self.references.iter().find(|own| own.place == place && !own.writes)
    }

    /// The writes that touch what a reference does, in each instance.
    pub fn updates<'p>(&'p self, own: &'p Reference) -> impl Iterator<Item = &'p Reference> {
        self.references.iter().filter(move |other| other.writes && is_same_element(own, other))
    }

    /// Whether a place holds the partial result of one of its `sums`.
    pub fn accumulates_at(&self, place: Option<Place>) -> bool {
        place.is_some_and(|place| self.sums.iter().any(|sum| sum.0.contains(&place)))
    }

    pub fn variation(&self, value: Value) -> Variation {
        self.variations.get(&value).copied().unwrap_or_default()
    }

    /// The axes along which a counter moves. That of a loop inside the statement moves along all.
    fn moving(&self, counter: usize) -> Axes {
        let moves = |&(_, step): &(usize, &Coefficients)| step.get(counter) != Some(&0);
        self.steps.iter().enumerate().filter(moves).map(|(axis, _)| 1 << axis).sum()
    }

    fn follow_forwards(&mut self, f: &Function, statement: &Statement) {
        let everywhere = Variation { axes: self.all_axes(), is_updated: true };
        for piece in statement.body().pieces() {
            self.variations.extend(piece.params().iter().map(|&param| (param, everywhere)));
            for step in piece.steps() {
                let (Some(value), operands) = step.def_use(f) else { continue };
                let mut own = Variation::default();
                for operand in operands.iter().map(|&operand| self.variation(operand)) {
                    own.axes |= operand.axes;
                    own.is_updated |= operand.is_updated;
                }
                match (step, step.place().and_then(|place| self.read_at(place))) {
                    (Step::Induction(_, counter), _) => own.axes |= self.moving(*counter),
                    (Step::Affine(_, expr), _) => expr.walk(&mut |part| {
                        if let Expr::Counter(counter) = *part {
                            own.axes |= self.moving(counter);
                        }
                    }),
                    (_, Some(read)) if self.updates(read).next().is_some() => own = everywhere,
                    (_, Some(read)) if read.function.is_some() => {
                        own = Variation { axes: read.moves, is_updated: false };
                    }
                    (_, Some(read)) => own.axes |= read.moves,
                    _ if f.op(value).effects() != Effects::NONE
                        && f.op(value).effects() != Effects::TRAPS =>
                    {
                        own = everywhere;
                    }
                    _ => {}
                }
                self.variations.insert(value, own);
            }
        }
    }

    fn follow_backwards(&mut self, program: &Program, statement: &Statement) {
        let f = program.function();
        // The cycles from each value that is priced to the statement's end.
        let mut remaining = FxHashMap::<Value, f64>::default();
        fn need(remaining: &mut FxHashMap<Value, f64>, value: Value, cycles: f64) {
            remaining.entry(value).and_modify(|own| *own = own.max(cycles)).or_insert(cycles);
        }
        for piece in statement.body().pieces().iter().rev() {
            let inner = program.original.region.loops(piece.block()).len() - self.depth();
            let repeated = |price: Price| match inner {
                0 => price,
                _ => Price {
                    cycles: price.latency * INNER_TRIPS.powi(inner as i32),
                    vector: None,
                    ..price
                },
            };
            let conditions =
                f.terminator(piece.block()).operands().iter().filter(|_| piece.branches());
            for &condition in conditions {
                self.operations.push((self.variation(condition).axes, repeated(INTEGER)));
                self.data.insert(condition);
                need(&mut remaining, condition, 1.0);
            }
            for step in piece.steps().iter().rev() {
                let (defined, operands) = step.def_use(f);
                if let Some(stored) = step.stored(f) {
                    self.data.insert(stored);
                    need(&mut remaining, stored, 0.0);
                    continue;
                }
                let has_effect =
                    matches!(*step, Step::Copy(own) if program.original.has_effect(own));
                let Some(value) = defined.filter(|own| has_effect || remaining.contains_key(own))
                else {
                    continue;
                };
                let after = remaining.get(&value).copied().unwrap_or(0.0);
                if let Some((place, _)) = step.place().zip(step.loaded(f)) {
                    self.latencies.insert(place, after.max(1.0));
                    if self.read_at(place).is_none_or(|read| read.function.is_none()) {
                        operands.iter().for_each(|&address| need(&mut remaining, address, after));
                    }
                    continue;
                }
                let price = if let Step::Copy(_) = step { price(f, value) } else { INTEGER };
                self.operations.push((self.variation(value).axes, repeated(price)));
                for operand in operands {
                    need(&mut remaining, operand, after + price.latency);
                    if has_effect || self.data.contains(&value) {
                        self.data.insert(operand);
                    }
                }
            }
            for &param in piece.params() {
                let after = remaining.get(&param).copied().unwrap_or(0.0);
                self.operations.push((self.all_axes(), repeated(INTEGER)));
                for (_, argument) in f.incoming(param) {
                    need(&mut remaining, argument, after + 1.0);
                    self.data.insert(argument);
                }
            }
        }
        let changes = |value: &&Value| self.variation(**value).axes != 0;
        self.widest =
            self.data.iter().filter(changes).map(|&own| bytes(f.ty(own))).max().unwrap_or(0);
        let stored = self.references.iter().filter(|own| own.writes).map(|own| own.bytes);
        self.widest = stored.fold(self.widest.max(1), u32::max);
    }
}

/// Whether each instance touches one element with both.
pub(crate) fn is_same_element(a: &Reference, b: &Reference) -> bool {
    let functions = a.function.as_ref().zip(b.function.as_ref());
    a.location == b.location
        && a.bytes == b.bytes
        && (matches!(a.place, Place::Variable(_))
            || functions.is_some_and(|(a, b)| matches!(a.plain_is_equal(b), Ok(true))))
}

fn price(f: &Function, value: Value) -> Price {
    use BinaryOp::{Mul, SDiv, SRem, UDiv, URem};
    match *f.op(value) {
        _ if f.ty(value) == Type::Other => Price { vector: None, ..FLOAT },
        Op::Binary(SDiv | UDiv | SRem | URem, _, _, by) if f.constant(by).is_none() => {
            INTEGER_DIVISION
        }
        Op::Binary(Mul | SDiv | UDiv | SRem | URem, ..) => PRODUCT,
        Op::Freeze(_) | Op::Assume(_) => FREE,
        _ if f.work(value) == Work::Fused => FREE,
        Op::Float(..) | Op::FloatLess(..) => FLOAT,
        Op::MemSet { .. } | Op::MemCopy { .. } => CALL,
        Op::Opaque(..) => match f.work(value) {
            Work::Simple | Work::Fused => FLOAT,
            Work::Division => FLOAT_DIVISION,
            Work::Call => CALL,
        },
        _ => INTEGER,
    }
}

/// A set that is `domain` within the context, and the counters that keep it from being convex.
fn simplified(domain: &Set, context: &Set, hull: &Set) -> Result<(Set, Axes)> {
    let mut own = domain.clone().intersect_params(hull.clone())?.coalesce()?;
    if own.n_basic_set()? > 1 {
        let convex = Set::from(own.clone().simple_hull()?);
        if convex.clone().intersect_params(context.clone())?.is_subset(domain)? {
            own = convex;
        }
    }
    let own = own.gist_params(hull.clone())?.coalesce()?;
    let (depth, mut guarded) = (own.dim(DimType::Set)?, 0);
    let convex = Set::from(own.clone().remove_divs()?.simple_hull()?);
    for part in own.basic_sets()? {
        let guard = Set::from(part.clone()).gist(convex.clone())?;
        for at in 0..depth {
            let mut is_steep = false;
            for constraint in part.clone().remove_divs()?.constraints()? {
                is_steep |=
                    constraint.coefficient_val(DimType::Set, at)?.d()?.abs() > MAX_COEFFICIENT;
            }
            guarded |= Axes::from(is_steep || guard.involves_dims(DimType::Set, at, 1)?) << at;
        }
        // Only parameters are tested, as in `n % 2 == 0`. No loop has this bit.
        guarded |= Axes::from(own.n_basic_set()? > 1 || part.dim(DimType::Div)? > 0) << 31;
    }
    Ok((own, guarded))
}
