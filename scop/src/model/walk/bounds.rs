//! Bounds that are read off a loop's exit tests before its body is walked.
//!
//! A test that every iteration passes, and that once failed stays failed, bounds the counter
//! without any subtraction of sets. Most loops have nothing else.

use super::Walker;
use crate::function::conjuncts;
use crate::ir::cfg::Edge;
use crate::ir::{Block, Op, Predicate, Terminator, Value};
use crate::presburger::{Int, LinExpr, Var, power, type_range};
use crate::scev::{
    Condition, Constraints, DomainId, GuessKey, LoopEntry, Outcome, Reading, Span, Window, modelled,
};

/// What was learnt about an exiting block before it was reached.
pub(super) struct ExitTest {
    /// Its branch's condition, if that is known up to the first iteration that leaves.
    pub cond: Option<Condition>,
    stay: Edge,
    /// The domains that stood in for the block's, and the obligations recorded on them.
    stand_ins: Vec<DomainId>,
    obligations: Span,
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

impl Walker<'_, '_> {
    /// The bounds that a loop's exit tests put on its counter. `for (i = 0; i < n; i++)` reaches
    /// its header for `0 <= i <= max(n, 0)`.
    pub(super) fn bounds(
        &mut self,
        header: Block,
        entered: LoopEntry,
        var: Var,
    ) -> Outcome<Bounds> {
        let counter = &LinExpr::from(var);
        let all_obligations = self.ev.obligations.open_span();
        let mut at = entered.any_iteration;
        let mut tests: Vec<(ExitTest, Vec<Bound>)> = Vec::new();
        let mut exits = Vec::new();
        for (stay, condition) in self.tests_of(header, entered.entry) {
            let obligations = self.ev.obligations.open_span();
            let (mut bounds, mut stand_ins) = (Vec::new(), Vec::new());
            let (mut cond, mut accounted) = (Some(Condition::constant(true)), true);
            for (value, wanted) in conjuncts(self.ev.f, condition, stay.position() == 0) {
                at = self.ev.domains.assuming(at, &[]);
                stand_ins.push(at);
                if let Some(lap) =
                    modelled(self.lapping(value, wanted, var, entered.entry, at))?.ok().flatten()
                {
                    cond = cond.map(|all| self.ev.domains.and(all, lap, at)).transpose()?;
                    accounted = false;
                    continue;
                }
                let (found, whole) = self.part_bounds(value, wanted, var, entered.entry, at)?;
                cond = cond.filter(|_| whole);
                for bound in found {
                    let part = Condition::of(bound.stay.clone());
                    cond = cond.map(|all| self.ev.domains.and(all, part, at)).transpose()?;
                    at = self.ev.domains.assuming(at, std::slice::from_ref(&bound.stay));
                    bounds.push(bound);
                }
            }
            accounted &= cond.is_some();
            exits.extend(accounted.then(|| Edge::new(stay.source(), 1 - stay.position())));
            let cond = cond.map(|cond| cond.towards(stay.position() == 0));
            let obligations = self.ev.obligations.close_span(obligations);
            tests.push((ExitTest { cond, stay, stand_ins, obligations, shortcut: None }, bounds));
        }
        let (mut outer, mut domain, mut last) =
            (entered.any_iteration, entered.any_iteration, None);
        for (_, bounds) in tests.iter().rev() {
            let nonneg = bounds.iter().map(|bound| &bound.last - counter).collect();
            (outer, domain) = (domain, self.ev.domains.restrict(domain, &Constraints::all(nonneg)));
            for bound in bounds {
                last = Some(match last {
                    Some(other) => self.ev.domains.on(&entered.entry).min(&bound.last, &other),
                    None => bound.last.clone(),
                });
            }
        }
        let obligations = self.ev.obligations.close_span(all_obligations);
        self.ev.obligations.mark_as_loop_bounds(&obligations);
        self.ev.obligations.relocate(
            &obligations,
            &[entered.any_iteration],
            domain,
            &mut self.ev.domains,
        );
        let mut all = tests.iter().flat_map(|test| &test.1);
        let closed_form = matches!((all.next(), all.next()), (Some(only), None) if !only.divides);
        if let Some((first, _)) = tests.first_mut().filter(|test| test.0.cond.is_some()) {
            first.shortcut = Some((domain, outer));
        }
        self.exit_tests.extend(tests.into_iter().map(|(test, _)| (test.stay.source(), test)));
        Ok(Bounds { header: domain, last, exits, closed_form })
    }

    /// What was learnt about `block`, now that it is known to run at `at`.
    pub(super) fn take_exit_test(&mut self, block: Block, at: DomainId) -> Option<ExitTest> {
        let test = self.exit_tests.remove(&block)?;
        self.ev.obligations.relocate(&test.obligations, &test.stand_ins, at, &mut self.ev.domains);
        Some(test)
    }

    /// The staying edge and the condition of each exiting branch that every iteration passes.
    pub(super) fn tests_of(&self, header: Block, entry: DomainId) -> Vec<(Edge, Value)> {
        let (f, forest) = (self.ev.f, self.ev.info.forest);
        let back_edges = self.ev.info.back_edges(header);
        let test = |&block: &Block| {
            let Terminator::Branch(condition, targets) = f.terminator(block) else { return None };
            let stays = targets.each_ref().map(|target| forest.contains(header, target.block()));
            let usable = stays[0] != stays[1]
                && self.ev.invariance.scope_of(block) == Some(header)
                && self.assumed_check(block).is_none()
                && back_edges.iter().all(|edge| f.cfg().dominates(block, edge.source()));
            usable.then(|| (Edge::new(block, usize::from(stays[1])), *condition))
        };
        let live = !self.ev.domains[entry].is_known_empty() && self.unopened(header).is_none();
        forest.nodes(Some(header)).iter().filter(|_| live).filter_map(test).collect()
    }

    /// The bounds from `value` having to be `wanted`, and whether they say all that it does.
    fn part_bounds(
        &mut self,
        value: Value,
        wanted: bool,
        var: Var,
        entry: DomainId,
        at: DomainId,
    ) -> Outcome<(Vec<Bound>, bool)> {
        let counter = &LinExpr::from(var);
        if let Op::Compare(predicate, _, a, b) = *self.ev.f.op(value)
            && predicate == if wanted { Predicate::Ne } else { Predicate::Eq }
        {
            let last = modelled(self.meeting(value, [a, b], var, entry, at))?.ok().flatten();
            if let Some(last) = last {
                return Ok((vec![Bound { stay: &last - counter - 1, last, divides: false }], true));
            }
        }
        let cond = self.ev.condition(value, at)?.towards(wanted);
        let mut whole = cond.inexact.is_none() && cond.holds.set.is_none();
        let mut nonneg = Vec::new();
        for expr in cond.holds.nonneg {
            self.ev.domains.vars().expand(expr, &mut nonneg);
        }
        let mut bounds = Vec::new();
        for stay in nonneg {
            match self.in_counter(&stay, var) {
                Some((start, step)) if step < Int::ZERO => {
                    let (ahead, stride) = (start - step.clone(), -step);
                    let mut last = self.ev.domains.on(&entry).floor(&ahead, &stride);
                    let divides = &last * &stride != ahead && last.as_constant().is_none();
                    if !self.ev.domains.proves(entry, &ahead)? {
                        last = self.ev.domains.on(&entry).max(&last, &LinExpr::default());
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

    /// Where control stays, for a counter that has been found to step over its limit and wrap. With
    /// a step that is a power of 2 it then comes round to the same values, so the test never fails:
    /// `for (uint8_t i = 0; i < n; i += 4)` does not end for `n > 252`.
    fn lapping(
        &mut self,
        value: Value,
        wanted: bool,
        var: Var,
        entry: DomainId,
        at: DomainId,
    ) -> Outcome<Option<Condition>> {
        use Predicate::*;
        let Op::Compare(predicate, _, a, b) = *self.ev.f.op(value) else { return Ok(None) };
        let predicate = if wanted { predicate } else { predicate.inverse() };
        let (signed, strict) =
            (predicate.is_signed(), i32::from(matches!(predicate, Slt | Ult | Sgt | Ugt)));
        let reading = Reading::exact(signed);
        let (moving, limit, rises) =
            match [a, b].map(|x| self.ev.is_refuted(GuessKey::NoWrap(x, reading))) {
                _ if matches!(predicate, Eq | Ne) => return Ok(None),
                [true, false] => (a, b, matches!(predicate, Slt | Sle | Ult | Ule)),
                [false, true] => (b, a, matches!(predicate, Sgt | Sge | Ugt | Uge)),
                _ => return Ok(None),
            };
        let (counter, sign) = (&LinExpr::from(var), if rises { Int::ONE } else { Int::NEG_ONE });
        let (low, limit) = (self.ev.low(moving, at)?.expr, self.ev.number(limit, signed, at)?);
        let Some((start, step)) = self.in_counter(&low, var) else { return Ok(None) };
        let stride = step * &sign;
        let invariant =
            self.in_counter(&(&limit + counter), var).is_some_and(|found| found.1.is_one());
        if !invariant || stride != power(stride.trailing_zeros().unwrap_or(0) as u32) {
            return Ok(None);
        }
        let bits = self.ev.info.bits(a);
        let window = Window::of_type(bits, signed);
        let start = self.ev.wrap(GuessKey::Start(value), start, &window, None, entry)?;
        let (least, most) = type_range(bits, signed);
        let end = LinExpr::number(if rises { most } else { least });
        // The room before the limit, and the last iteration before the counter wraps.
        let room = &(&limit - &start) * &sign - strict;
        let laps = self.ev.domains.on(&entry).floor(&(&(&end - &start) * &sign), &stride);
        let below = self.ev.sign_test(value, room.plus(counter, &-&stride), at)?;
        let never = self.ev.sign_test(value, room.plus(&laps, &-stride), entry)?;
        Ok(Some(self.ev.domains.or(below, never, at)?))
    }

    /// `(start, step)` if `expr` is `start + step * counter` with an affine, invariant start.
    pub(super) fn in_counter(&self, expr: &LinExpr, counter: Var) -> Option<(LinExpr, Int)> {
        let vars = self.ev.domains.vars();
        let start = expr.replace(counter, &LinExpr::default());
        let invariant = vars.level(&start) < vars[counter].level && vars.is_affine(&start);
        Some((start, expr.coefficient(counter).filter(|_| invariant)?.clone()))
    }
}
