//! Bounds that are read off a loop's exit tests before its body is walked.
//!
//! A test that every iteration passes, and that once failed stays failed, bounds the counter without
//! any subtraction of sets. Most loops have nothing else.

use std::ops::Range;

use dashu_int::ops::Abs;

use super::region::Region;
use crate::affine::{
    Condition, Constraints, DomainId, Int, LinExpr, Outcome, Reading, Var, Window, known, power,
    type_range,
};
use crate::ir::cfg::Edge;
use crate::ir::{BinaryOp, Block, Function, Op, Predicate, Terminator, Value};

/// A test is split into at most this many comparisons.
const MAX_PARTS: usize = 8;

/// What was learnt about an exiting block before it was reached.
pub(super) struct ExitTest {
    /// Its branch's condition, if that is known up to the first iteration that leaves.
    pub cond: Option<Condition>,
    stay: Edge,
    /// The domains that stood in for the block's, and the checks made meanwhile.
    stand_ins: Vec<DomainId>,
    checks: Range<usize>,
    /// The header's domain, and the same without this test's bounds, which staying implies.
    shortcut: Option<(DomainId, DomainId)>,
}

impl ExitTest {
    /// A simpler domain than `at` to restrict for `edge`.
    pub fn source_for(&self, edge: Edge, at: DomainId) -> Option<DomainId> {
        self.shortcut.filter(|shortcut| edge == self.stay && shortcut.0 == at).map(|both| both.1)
    }
}

/// What a loop's tests show.
pub(super) struct Bounds {
    /// The iterations within the bounds.
    pub header: DomainId,
    /// The least of the bounds on the counter.
    pub last: Option<LinExpr>,
    /// The exits that are taken exactly at a bound.
    pub exits: Vec<Edge>,
    /// Whether there is one bound, which needs no division.
    pub closed_form: bool,
}

/// One comparison's bound: control stays in the loop where `stay >= 0`, up to iteration `last`.
struct Bound {
    stay: LinExpr,
    last: LinExpr,
    divides: bool,
}

impl Region<'_> {
    pub fn bounds(&mut self, header: Block, counter: &LinExpr) -> Outcome<Bounds> {
        let state = self.ev.loops[&header].clone();
        let first_check = self.ev.guesses.checks.len();
        let mut at = state.any_iteration;
        let mut tests: Vec<(ExitTest, Vec<Bound>)> = Vec::new();
        let mut exits = Vec::new();
        for (stay, condition) in self.tests_of(header) {
            let mut parts = Vec::new();
            split(self.ev.f, condition, stay.position() == 0, &mut parts);
            let checks = self.ev.guesses.checks.len();
            let (mut bounds, mut stand_ins) = (Vec::new(), Vec::new());
            let (mut cond, mut accounted) = (Some(Condition::constant(true)), true);
            for (value, wanted) in parts {
                at = self.ev.knowing(at, &[]);
                stand_ins.push(at);
                if let Some(lap) =
                    known(self.lapping(value, wanted, counter, state.entry, at))?.ok().flatten()
                {
                    cond = cond.map(|all| self.ev.and(all, lap, at)).transpose()?;
                    accounted = false;
                    continue;
                }
                let (found, whole) = self.part_bounds(value, wanted, counter, state.entry, at)?;
                cond = cond.filter(|_| whole);
                for bound in found {
                    let part = Condition::of(bound.stay.clone());
                    cond = cond.map(|all| self.ev.and(all, part, at)).transpose()?;
                    at = self.ev.knowing(at, std::slice::from_ref(&bound.stay));
                    bounds.push(bound);
                }
            }
            accounted &= cond.is_some();
            exits.extend(accounted.then(|| Edge::new(stay.source(), 1 - stay.position())));
            let cond = cond.map(|cond| cond.towards(stay.position() == 0));
            let checks = checks..self.ev.guesses.checks.len();
            tests.push((ExitTest { cond, stay, stand_ins, checks, shortcut: None }, bounds));
        }
        let (mut outer, mut domain, mut last) = (state.any_iteration, state.any_iteration, None);
        for (_, bounds) in tests.iter().rev() {
            let forms = bounds.iter().map(|bound| &bound.last - counter).collect();
            (outer, domain) =
                (domain, self.ev.restrict(domain, &Constraints { forms, rest: None }));
            for bound in bounds {
                last = Some(match last {
                    Some(other) => self.ev.min(&bound.last, &other, state.entry),
                    None => bound.last.clone(),
                });
            }
        }
        let checks = first_check..self.ev.guesses.checks.len();
        self.ev.guesses.checks[checks.clone()]
            .iter_mut()
            .for_each(|check| check.bounds_loop = true);
        self.ev.move_checks(checks, &[state.any_iteration], domain);
        let mut all = tests.iter().flat_map(|test| &test.1);
        let closed_form = matches!((all.next(), all.next()), (Some(only), None) if !only.divides);
        if let Some((first, _)) = tests.first_mut().filter(|test| test.0.cond.is_some()) {
            first.shortcut = Some((domain, outer));
        }
        self.exit_tests.extend(tests.into_iter().map(|(test, _)| (test.stay.source(), test)));
        Ok(Bounds { header: domain, last, exits, closed_form })
    }

    /// What was learnt about `block`, now that it is known to run at `at`.
    pub fn take_exit_test(&mut self, block: Block, at: DomainId) -> Option<ExitTest> {
        let test = self.exit_tests.remove(&block)?;
        self.ev.move_checks(test.checks.clone(), &test.stand_ins, at);
        Some(test)
    }

    /// The staying edge and the condition of each exiting branch that every iteration passes.
    fn tests_of(&self, header: Block) -> Vec<(Edge, Value)> {
        let (f, forest) = (self.ev.f, self.ev.forest);
        let back_edges = forest.headed_by(header).map_or(&[][..], |found| found.back_edges());
        let test = |&block: &Block| {
            let Terminator::Branch(condition, targets) = f.terminator(block) else { return None };
            let stays = targets.each_ref().map(|target| forest.contains(header, target.block()));
            let usable = stays[0] != stays[1]
                && self.ev.scope_of(block) == Some(header)
                && self.assumed_check(block).is_none()
                && back_edges.iter().all(|edge| f.cfg().dominates(block, edge.source()));
            usable.then(|| (Edge::new(block, usize::from(stays[1])), *condition))
        };
        let live = !self.ev.domains[self.ev.loops[&header].entry].empty;
        forest.nodes(Some(header)).iter().filter(|_| live).filter_map(test).collect()
    }

    /// The bounds from `value` having to be `wanted`, and whether they say all that it does.
    fn part_bounds(
        &mut self,
        value: Value,
        wanted: bool,
        counter: &LinExpr,
        entry: DomainId,
        at: DomainId,
    ) -> Outcome<(Vec<Bound>, bool)> {
        let var = counter.terms()[0].0;
        if let Op::Compare(predicate, _, a, b) = *self.ev.f.op(value)
            && predicate == if wanted { Predicate::Ne } else { Predicate::Eq }
        {
            let last = known(self.meeting(value, [a, b], var, entry, at))?.ok().flatten();
            if let Some(last) = last {
                return Ok((vec![Bound { stay: &last - counter - 1, last, divides: false }], true));
            }
        }
        let cond = self.ev.condition(value, at)?.towards(wanted);
        let mut whole = cond.inexact.is_none() && cond.holds.rest.is_none();
        let mut forms = Vec::new();
        for form in cond.holds.forms {
            self.ev.isl.vars.expand(form, &mut forms);
        }
        let mut bounds = Vec::new();
        for stay in forms {
            match self.in_counter(&stay, var) {
                Some((start, step)) if step < Int::ZERO => {
                    let (ahead, stride) = (start - step.clone(), -step);
                    let mut last = self.ev.floor(&ahead, &stride, entry);
                    let divides = &last * &stride != ahead && last.as_constant().is_none();
                    if !self.ev.proves(entry, &ahead)? {
                        last = self.ev.max(&last, &LinExpr::default(), entry);
                    }
                    bounds.push(Bound { stay, last, divides });
                }
                _ if stay.as_constant().is_some_and(|c| *c < Int::ZERO) => {
                    bounds.push(Bound { stay, last: LinExpr::default(), divides: false });
                }
                _ => whole = false,
            }
        }
        Ok((bounds, whole))
    }

    /// Where control stays, for a counter that can step over its limit and wrap. With a step that
    /// is a power of 2, it then comes round to the same values, so the test never fails.
    fn lapping(
        &mut self,
        value: Value,
        wanted: bool,
        counter: &LinExpr,
        entry: DomainId,
        at: DomainId,
    ) -> Outcome<Option<Condition>> {
        use Predicate::*;
        let Op::Compare(predicate, _, a, b) = *self.ev.f.op(value) else { return Ok(None) };
        let predicate = if wanted { predicate } else { predicate.inverse() };
        let (signed, strict) =
            (predicate.is_signed(), i32::from(matches!(predicate, Slt | Ult | Sgt | Ugt)));
        let reading = Reading::exact(signed);
        let (moving, limit, rises) = match [a, b].map(|x| self.ev.guesses.has_failed((x, reading)))
        {
            _ if matches!(predicate, Eq | Ne) => return Ok(None),
            [true, false] => (a, b, matches!(predicate, Slt | Sle | Ult | Ule)),
            [false, true] => (b, a, matches!(predicate, Sgt | Sge | Ugt | Uge)),
            _ => return Ok(None),
        };
        let (var, sign) = (counter.terms()[0].0, if rises { Int::ONE } else { Int::NEG_ONE });
        let (low, limit) = (self.ev.low(moving, at)?.expr, self.ev.number(limit, signed, at)?);
        let Some((start, step)) = self.in_counter(&low, var) else { return Ok(None) };
        let stride = step * &sign;
        let steady =
            self.in_counter(&(&limit + counter), var).is_some_and(|found| found.1.is_one());
        if !steady || stride != power(stride.trailing_zeros().unwrap_or(0) as u32) {
            return Ok(None);
        }
        let bits = self.ev.f.ty(a).bits().unwrap_or(1);
        let start = self.ev.wrap(
            (value, Reading::Signed),
            start,
            &Window::of_type(bits, signed),
            None,
            entry,
        )?;
        let (least, most) = type_range(bits, signed);
        let end = LinExpr::number(if rises { most } else { least });
        // The room before the limit, and the last iteration before the counter wraps.
        let room = &(&limit - &start) * &sign - strict;
        let laps = self.ev.floor(&(&(&end - &start) * &sign), &stride, entry);
        let below = self.ev.sign_test(value, room.plus(counter, &-&stride), at)?;
        let never = self.ev.sign_test(value, room.plus(&laps, &-stride), entry)?;
        Ok(Some(self.ev.or(below, never, at)?))
    }

    /// `(start, step)` if `expr` is `start + step * counter` with an affine, invariant start.
    fn in_counter(&self, expr: &LinExpr, counter: Var) -> Option<(LinExpr, Int)> {
        let vars = &self.ev.isl.vars;
        let start = expr.replace(counter, &LinExpr::default());
        let invariant = vars.level(&start) < vars[counter].level && vars.is_affine(&start);
        Some((start, expr.coefficient(counter).filter(|_| invariant)?.clone()))
    }

    /// The first iteration in which two values are equal, if they are sure to meet.
    ///
    /// `step * i = step * q` modulo `2^w` holds where `i = q` modulo `2^w / gcd(step, 2^w)`.
    fn meeting(
        &mut self,
        compare: Value,
        operands: [Value; 2],
        counter: Var,
        entry: DomainId,
        at: DomainId,
    ) -> Outcome<Option<LinExpr>> {
        let (difference, exact) = self.ev.difference(operands, at)?;
        let Some((start, step)) = self.in_counter(&difference, counter) else { return Ok(None) };
        let (distance, stride) = (&start * &-step.signum(), step.abs());
        let steps = self.ev.floor(&distance, &stride, entry);
        if !self.ev.proves(entry, &(&(&steps * &stride) - &distance))? {
            return Ok(None);
        }
        if exact {
            return Ok(self.ev.proves(entry, &steps)?.then_some(steps));
        }
        let spent = stride.trailing_zeros().unwrap_or(0) as u32;
        let bits = self.ev.f.ty(operands[0]).bits().and_then(|bits| bits.checked_sub(spent));
        let Some(bits) = bits.filter(|&bits| bits > 0) else { return Ok(None) };
        let window = Window::of_type(bits, false);
        Ok(Some(self.ev.wrap((compare, Reading::Unsigned), steps, &window, None, entry)?))
    }
}

/// Lists conditions, each with the value it must have, that together make `value` be `wanted`.
pub(super) fn split(f: &Function, value: Value, wanted: bool, parts: &mut Vec<(Value, bool)>) {
    let truth = |value| f.constant(value).map(|number| number != 0);
    let mut work = vec![(value, wanted)];
    for fuel in (0..4 * MAX_PARTS).rev() {
        let Some((value, wanted)) = work.pop() else { return };
        match *f.op(value) {
            _ if fuel == 0 || parts.len() + work.len() >= MAX_PARTS => parts.push((value, wanted)),
            Op::Binary(BinaryOp::And, _, a, b) if wanted => work.extend([(b, true), (a, true)]),
            Op::Binary(BinaryOp::Or, _, a, b) if !wanted => work.extend([(b, false), (a, false)]),
            Op::Binary(BinaryOp::Xor, _, a, b) if truth(b) == Some(true) => work.push((a, !wanted)),
            Op::Select(c, yes, no) if truth(no) == Some(!wanted) => {
                work.extend([(yes, wanted), (c, true)])
            }
            Op::Select(c, yes, no) if truth(yes) == Some(!wanted) => {
                work.extend([(no, wanted), (c, false)])
            }
            _ => parts.push((value, wanted)),
        }
    }
    parts.extend(work.into_iter().rev());
}
