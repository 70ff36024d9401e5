//! Scalar expansion: an array for each variable that several iterations need at once.
//!
//! It is then contracted as Lefebvre and Feautrier do. Counter by counter, if two iterations that
//! interleave are at most `d` apart, that subscript is taken modulo something larger than `d`.

use isl_safe::{Aff, DimType, LocalSpace, Map, PwAff, Set, Val};

use crate::program::region::prefix;
use crate::program::{Body, Expr, ExprOp, Program, Refusal, Statement, Step};
use crate::schedule::flatten::FlatSchedule;
use crate::schedule::live_ranges::{interleaved, users};

/// The most elements in all of a plan's temporaries together: 512 MiB of `f64`. For larger sizes, a
/// run-time test chooses the old code.
pub const MAX_TEMPORARY_ELEMENTS: u64 = 1 << 26;

/// The most elements in those of a plan's temporaries that are on the stack: 8 KiB of `f64`.
pub const MAX_STACK_ELEMENTS: u64 = 1 << 10;

/// Iterations further apart than this are taken to be apart by a parameter, whose type gave the bound.
const MAX_WINDOW: i128 = 1 << 12;

/// An array that stands for a variable. [`Step::ReadElement`] and [`Step::WriteElement`] use it.
#[derive(Clone, Debug)]
pub struct Temporary {
    variable: usize,
    elements: Expr,
    on_stack: bool,
    subscripts: Vec<Subscript>,
}

/// One dimension of a temporary.
#[derive(Clone, Debug)]
enum Subscript {
    /// The counter at this depth, modulo a power of two.
    Window(usize, i128),
    /// The counter at this depth, which is less than this.
    Whole(usize, Expr),
}

impl Temporary {
    /// The position of the variable whose type its elements have. No step uses that variable itself.
    pub fn variable(&self) -> usize {
        self.variable
    }

    /// How many elements it has: at least 1, once the tests have passed.
    pub fn elements(&self) -> &Expr {
        &self.elements
    }

    /// Whether it is small enough for the stack. Then [`elements`](Self::elements) is a constant.
    /// Any other is allocated after the tests, and if that fails the old code runs.
    pub fn is_on_stack(&self) -> bool {
        self.on_stack
    }

    /// `{ S[i] -> [subscripts] }` on a statement's domain.
    pub(super) fn element_of(&self, statement: &Statement) -> isl_safe::Result<Map> {
        let (domain, ctx) = (statement.domain(), statement.domain().ctx());
        let mut element = Map::from_domain(domain.clone())?;
        let counter =
            |at| Aff::var_on_domain(LocalSpace::from_space(domain.space()?)?, DimType::Set, at);
        for subscript in &self.subscripts {
            let subscript = match *subscript {
                Subscript::Window(at, size) => counter(at)?.mod_val(Val::from_i128(&ctx, size)?)?,
                Subscript::Whole(at, _) => counter(at)?,
            };
            element = element.flat_range_product(Map::from_aff(subscript)?)?;
        }
        Ok(element)
    }

    /// Whether the next element is reached when the counters move by `step`.
    pub(super) fn is_contiguous_along(&self, step: &[i64]) -> bool {
        let [outer @ .., Subscript::Whole(last, _)] = &self.subscripts[..] else { return false };
        step[*last] == 1
            && outer
                .iter()
                .all(|(Subscript::Window(at, _) | Subscript::Whole(at, _))| step[*at] == 0)
    }

    /// The element in row-major order. It is less than `elements`, and so is each part of it.
    fn index(&self) -> Expr {
        let terms = self.subscripts.iter().map(|subscript| match subscript {
            &Subscript::Window(at, size) => {
                (Expr::Counter(at).with(ExprOp::Rem, Expr::Const(size)), Expr::Const(size))
            }
            Subscript::Whole(at, size) => (Expr::Counter(*at), size.clone()),
        });
        let next = |(row, _): (Expr, _), (subscript, size): (Expr, Expr)| {
            (row.with(ExprOp::Mul, size.clone()).with(ExprOp::Add, subscript), size)
        };
        terms.reduce(next).map_or(Expr::Const(0), |index| index.0)
    }
}

/// The temporaries that a schedule needs. `innermost` may have, for each statement, the counter that
/// its vectors run along.
pub(super) fn temporaries(
    program: &Program,
    order: &FlatSchedule,
    innermost: &[Option<usize>],
) -> Result<Vec<Temporary>, Refusal> {
    let (mut found, mut stack_left) = (Vec::new(), i128::from(MAX_STACK_ELEMENTS));
    for (variable, &depth) in program.statements.private_depths.iter().enumerate() {
        let users = users(program, variable);
        let mut subscripts = subscripts(program, order, &users, depth)?;
        // LLVM vectorises no `t[i % 8]`, so the deepest user's innermost counter comes last, and whole.
        let deepest = users.iter().max_by_key(|own| own.loops().len());
        let vector = deepest.and_then(|own| *innermost.get(own.id().index())?);
        if let Some(at) = vector.filter(|&at| at < depth && !subscripts.is_empty()) {
            subscripts.retain(|(Subscript::Window(own, _) | Subscript::Whole(own, _))| *own != at);
            subscripts.push(Subscript::Whole(at, extent(program, &users, at)?));
        }
        // A size past the limit is cut to just past it, so that no product overflows.
        let cut =
            |size: Expr| size.with(ExprOp::Min, Expr::Const((MAX_TEMPORARY_ELEMENTS + 1).into()));
        let sizes = subscripts.iter().map(|subscript| match subscript {
            Subscript::Window(_, size) => Expr::Const(*size),
            Subscript::Whole(_, size) => cut(size.clone()),
        });
        let Some(elements) = sizes.reduce(|a, b| cut(a.with(ExprOp::Mul, b))) else { continue };
        let small = match elements {
            Expr::Const(count) if count > MAX_TEMPORARY_ELEMENTS.into() => {
                return Err(Refusal::TemporariesTooLarge);
            }
            Expr::Const(count) => (count <= stack_left).then_some(count),
            _ => None,
        };
        stack_left -= small.unwrap_or(0);
        found.push(Temporary { variable, elements, on_stack: small.is_some(), subscripts });
    }
    Ok(found)
}

/// The subscripts that keep apart the iterations that interleave. None, if one variable will do.
fn subscripts(
    program: &Program,
    order: &FlatSchedule,
    users: &[&Statement],
    depth: usize,
) -> Result<Vec<Subscript>, Refusal> {
    let mut subscripts = Vec::new();
    if depth == 0 || users.is_empty() {
        return Ok(subscripts);
    }
    let mut clashes = interleaved(program, order, users, depth)?;
    for at in 0..depth {
        if clashes.is_empty()? {
            break;
        }
        let pairs = clashes.clone().wrap()?;
        let distance = Aff::zero_on_domain(LocalSpace::from_space(pairs.space()?)?)?
            .set_coefficient_si(DimType::In, depth + at, 1)?
            .set_coefficient_si(DimType::In, at, -1)?;
        match pairs.max_val(&distance)?.to_i128() {
            Ok(0) => {}
            Ok(most @ ..MAX_WINDOW) => {
                let size = (most.unsigned_abs() + 1).next_power_of_two();
                subscripts.push(Subscript::Window(at, size.cast_signed()));
            }
            _ => subscripts.push(Subscript::Whole(at, extent(program, users, at)?)),
        }
        clashes = clashes.equate(DimType::In, at, DimType::Out, at)?;
    }
    Ok(subscripts)
}

/// One more than the greatest counter at depth `at`, and at least 1.
fn extent(program: &Program, users: &[&Statement], at: usize) -> Result<Expr, Refusal> {
    let (context, mut counters) = (program.context(), None::<Set>);
    for user in users {
        let own = prefix(user.domain(), at + 1)?.range()?.project_out(DimType::Set, 0, at)?;
        let own = own.remove_divs()?.intersect_params(context.clone())?;
        counters = Some(counters.into_iter().try_fold(own, Set::union)?);
    }
    let Some(counters) = counters else { return Ok(Expr::Const(1)) };
    if !counters.is_bounded()? {
        return Err(Refusal::TemporariesTooLarge);
    }
    let zero = PwAff::val_on_domain(context.clone(), Val::zero(&context.ctx())?)?;
    let last = counters.coalesce()?.dim_max(0)?.union_max(zero)?.gist(context.clone())?;
    let last = program.original.translator.function(&last.coalesce()?)?;
    Ok(last.with(ExprOp::Add, Expr::Const(1)))
}

/// The condition that those on the heap stay within the limit; `None` if there are none.
pub(super) fn within_limit(temporaries: &[Temporary]) -> Option<Expr> {
    temporaries.iter().find(|temporary| !temporary.on_stack)?;
    let sizes = temporaries.iter().map(|temporary| temporary.elements.clone());
    let total = sizes.reduce(|a, b| a.with(ExprOp::Add, b))?;
    Some(total.with(ExprOp::Le, Expr::Const(MAX_TEMPORARY_ELEMENTS.into())))
}

/// Turns the reads and writes of the expanded variables into those of elements.
pub(super) fn expand(body: &mut Body, temporaries: &[Temporary]) {
    for step in body.pieces.iter_mut().flat_map(|piece| &mut piece.steps) {
        let (Step::Read(value, variable) | Step::Write(value, variable)) = *step else { continue };
        let Some(temporary) = temporaries.iter().find(|own| own.variable == variable) else {
            continue;
        };
        *step = match step {
            Step::Read(..) => Step::ReadElement { value, variable, index: temporary.index() },
            _ => Step::WriteElement { value, variable, index: temporary.index() },
        };
    }
}
