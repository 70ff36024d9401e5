//! Propagates domains through the branch at the end of a block.

use super::Walker;
use crate::ir::cfg::Edge;
use crate::ir::{Block, Function, Op, Predicate, Terminator, Type, Value};
use crate::presburger::{Int, reduce};
use crate::rejection::Reason;
use crate::scev::{Condition, Constraints, DomainId, Outcome, Reading, modelled};

/// A switch with more cases than this takes any of its edges.
const MAX_CASES: usize = 256;

/// The sides of a switch on data. A default that is nothing but `unreachable` says that the cases
/// cover every value that occurs.
fn any_case(f: &Function, block: Block) -> Vec<Constraints> {
    let mut sides = vec![Constraints::default(); f.successors(block).len()];
    if let Some(default) = f.successors(block).last()
        && f.instructions(default).is_empty()
        && matches!(f.terminator(default), Terminator::Unreachable)
    {
        sides.pop();
        sides.push(Constraints::never());
    }
    sides
}

impl Walker<'_, '_> {
    /// Records that `block` runs at `at`, and where each of its edges is taken.
    pub(super) fn visit(&mut self, block: Block, mut at: DomainId) -> Outcome<()> {
        let f = self.ev.f;
        self.ev.domains.pieces(at)?;
        self.ev.control.set_block(block, at);
        let test = self.take_exit_test(block, at);
        for &value in f.instructions(block) {
            if let (&Op::Assume(condition), false) =
                (f.op(value), self.ev.domains[at].is_known_empty())
            {
                at = self.assume(condition, at)?;
                self.ev.control.set_block(block, at);
            }
        }
        let count = f.successors(block).len();
        let opaque = Some(Reason::OpaqueBranch.at_branch(block));
        let (sides, cause) = match f.terminator(block) {
            _ if count < 2 || self.ev.domains[at].is_known_empty() => {
                (vec![Constraints::default(); count], None)
            }
            Terminator::Branch(..) if let Some(cause) = self.unopened(block) => {
                (vec![Constraints::default(); count], Some(cause))
            }
            Terminator::Switch(..) if let Some(cause) = self.unopened(block) => {
                (any_case(f, block), Some(cause))
            }
            Terminator::Branch(condition, _) => {
                let cond = match test.as_ref().and_then(|test| test.cond.clone()) {
                    Some(cond) => cond,
                    None if let Some(cond) = self.pass_check(block, at)? => cond,
                    None => {
                        let cond = self.decide(*condition, at)?;
                        self.pass_check_on_data(block, &cond).unwrap_or(cond)
                    }
                };
                self.ev.control.set_branch(block, cond.clone());
                (vec![cond.holds, cond.fails], cond.inexact)
            }
            Terminator::Switch(value, cases, _) if cases.len() <= MAX_CASES => {
                match modelled(self.switch(*value, cases, at))? {
                    Ok(sides) => (sides, None),
                    Err(cause) => (any_case(f, block), Some(cause)),
                }
            }
            Terminator::Invoke([_, unwind])
                if !self
                    .nest
                    .is_some_and(|nest| self.ev.info.forest.contains(nest, unwind.block())) =>
            {
                (vec![Constraints::default(), Constraints::never()], None)
            }
            Terminator::Switch(..) => (any_case(f, block), opaque),
            _ => (vec![Constraints::default(); count], opaque),
        };
        for (position, side) in sides.into_iter().enumerate() {
            let edge = Edge::new(block, position);
            let outer = test.as_ref().and_then(|test| test.source_for(edge, at)).unwrap_or(at);
            let mut domain = self.ev.domains.restrict(outer, &side);
            if let Some(cause) = cause {
                domain = self.ev.domains.some_of(domain, cause);
            }
            self.ev.control.set_edge(edge, domain);
            if let Some(conditions) = &mut self.edge_conditions {
                conditions.insert(edge, side);
            }
        }
        Ok(())
    }

    /// A branch's condition. Though a part of it is not modelled, it is exact if at most one side
    /// is possible at each point.
    fn decide(&mut self, condition: Value, at: DomainId) -> Outcome<Condition> {
        if self.rules_out_conflict(condition, at)? {
            return Ok(Condition::constant(false));
        }
        let mut cond = self.ev.condition(condition, at)?;
        if cond.inexact.is_some() && !(cond.holds.is_always() && cond.fails.is_always()) {
            let holds = self.ev.domains.restrict(at, &cond.holds);
            let both = self.ev.domains.restrict(holds, &cond.fails);
            if self.ev.domains.is_empty(both)? {
                cond.inexact = None;
            }
        }
        Ok(cond)
    }

    /// Where each case of a switch is taken, and then its default.
    fn switch(&mut self, value: Value, cases: &[i128], at: DomainId) -> Outcome<Vec<Constraints>> {
        let low = self.ev.low(value, at)?;
        let signed = !low.is(Reading::Unsigned);
        let number = self.ev.number(value, signed, at)?;
        let bits = self.ev.info.bits(value);
        let mut cases: Vec<Int> =
            cases.iter().map(|&case| reduce(&case.into(), bits, signed)).collect();
        let mut sides = Vec::new();
        for case in &cases {
            sides.push(self.ev.zero_test(value, number.clone() - case.clone(), at)?.holds);
        }
        cases.sort_unstable();
        let mut default = Constraints::never();
        for gap in 0..=cases.len() {
            let (below, above) = (gap.checked_sub(1).map(|index| &cases[index]), cases.get(gap));
            if below.zip(above).is_none_or(|(below, above)| below + 1 < *above) {
                let mut side = Constraints::default();
                let ends =
                    [below.map(|c| number.clone() - (c + 1)), above.map(|c| -&number + (c - 1))];
                for end in ends.into_iter().flatten() {
                    side.nonneg.extend(self.ev.sign_test(value, end, at)?.holds.nonneg);
                }
                default = self.ev.domains.either(default, side, at)?;
            }
        }
        sides.push(default);
        Ok(sides)
    }

    /// Learns that `condition` holds at `at`. Outside loops that narrows the context, unless the
    /// domain or the condition rests on something that was assumed away.
    fn assume(&mut self, condition: Value, at: DomainId) -> Outcome<DomainId> {
        // That an address is not null bounds no counter, and to read it would assume its wraps away.
        if let Op::Compare(Predicate::Ne, _, address, null) = *self.ev.f.op(condition)
            && matches!(self.ev.f.ty(address), Type::Ptr { .. })
            && self.ev.f.constant(null) == Some(0)
        {
            return Ok(at);
        }
        let cond = self.ev.condition(condition, at)?;
        let domain = &self.ev.domains[at];
        let sure = self.unconditional && !self.ev.obligations.has_inequalities();
        if sure && domain.dims == 0 && domain.inexact.is_none() && cond.inexact.is_none() {
            let broken = self.ev.domains.restrict(at, &cond.fails);
            let broken = self.ev.domains.points(broken)?.params()?;
            self.ev.domains.rule_out(broken)?;
        }
        Ok(if cond.holds.is_never() {
            at
        } else {
            self.ev.domains.assuming(at, &cond.holds.nonneg)
        })
    }
}
