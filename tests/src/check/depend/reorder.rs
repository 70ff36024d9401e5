//! A loop's verdict against a run of its iterations in another order.

use rustc_hash::FxHashSet;
use scop::depend::{Cell, Dependences, LoopDependences, Operator, Parallelism};
use scop::ir::{Block, Terminator, Value};

use crate::check::{Run, STEP_LIMIT, Scene, Tally, Verdict, require};
use crate::dice::Dice;
use crate::run::{Reordering, Trace, is_local};

impl Scene<'_> {
    /// If `claim` lets a loop's iterations run in any order, shuffles those of its longest execution
    /// in this visit. The function must give the same result and leave the same memory.
    pub(super) fn check_in_another_order(
        &self,
        found: &Dependences,
        (verdict, claim): (&LoopDependences, Parallelism),
        run: &Run,
        tally: &mut Tally,
    ) -> Verdict {
        let (f, header) = (self.f, verdict.header());
        let (name, if_allowed) = match claim {
            Parallelism::Parallel => ("parallel", &[][..]),
            Parallelism::Reductions => ("reductions", &[][..]),
            Parallelism::Reassociation(_) => ("reassociation", found.reductions_if_allowed()),
            Parallelism::Speculation(_) => ("speculation", found.reductions_if_allowed()),
            Parallelism::Privatization(_) => ("privatization", &[][..]),
            _ => return Ok(()),
        };
        let iterations = self.longest_execution(header);
        let by_chance = |block| matches!(f.terminator(block), Terminator::Opaque(..));
        if iterations.len() < 3 || !run.trace.is_repeatable() || f.blocks().any(by_chance) {
            return Ok(());
        }
        let carried = |&phi: &Value| {
            verdict.carried().iter().any(|&at| found.all()[at].cell() == Cell::Scalar(phi))
        };
        let accumulators: Vec<_> = f.params(header).iter().copied().filter(carried).collect();
        let reductions = || found.reductions().iter().chain(if_allowed);
        let updates: FxHashSet<_> = reductions().flat_map(|r| r.updates()).copied().collect();
        let mut order = Reordering {
            original: &run.trace,
            iterations,
            accumulators: &accumulators,
            updates: &updates,
            reassociates: matches!(claim, Parallelism::Reassociation(_)),
        };
        // Reassociation changes the numbers, and with them what follows the loop.
        let old = order.run(f, &run.input, STEP_LIMIT).ok().filter(Trace::is_repeatable);
        let on_course = |old: &Trace| {
            let mut before = old.steps.iter().zip(&run.trace.steps).take(order.iterations[0] + 1);
            before.all(|(a, b)| a.block == b.block)
        };
        let Some(old) = old.filter(on_course) else { return Ok(()) };
        let mut dice = Dice::new(run.input.seed);
        for at in 1..order.iterations.len() - 1 {
            order.iterations.swap(at, dice.below(at));
        }
        // A flag may have passed over poison, or skipped what is undefined.
        let skips = reductions().any(|r| matches!(r.operator(), Operator::Any | Operator::All));
        let has_poison = skips && old.has_poison(f);
        let name_of_loop = f.block_name(header);
        let new = match order.run(f, &run.input, 4 * STEP_LIMIT) {
            Ok(new) if new.froze_poison && !old.froze_poison => return Ok(()),
            Ok(new) => new,
            Err(_) if has_poison || matches!(claim, Parallelism::Speculation(_)) => return Ok(()),
            Err(why) => {
                require!(
                    false,
                    "other-order",
                    "{name_of_loop} is {claim:?}, but undefined: {why:?}"
                );
                return Ok(());
            }
        };
        tally.add(format!("loops run in another order: {name}"), 1);
        let same = |old: Option<u128>, new: Option<u128>| {
            old.is_none() || old == new || (new.is_none() && has_poison)
        };
        let [before, after] = [&old, &new].map(|trace| trace.returned.and_then(|datum| datum.bits));
        require!(
            new.finished && same(before, after) && old.calls.len() == new.calls.len(),
            "other-order",
            "{name_of_loop} is {claim:?}, but in another order {after:?} is returned for {before:?}"
        );
        for address in old.memory.written().chain(new.memory.written()).filter(|&at| !is_local(at))
        {
            let [before, after] =
                [&old, &new].map(|trace| trace.memory.byte(address).map(Into::into));
            require!(
                same(before, after),
                "other-order",
                "{name_of_loop} is {claim:?}, but in another order {address:#x} is {after:?} for {before:?}"
            );
        }
        Ok(())
    }

    /// The steps at which a header ran, in the execution of its loop that had the most.
    pub(super) fn longest_execution(&self, header: Block) -> Vec<usize> {
        let own =
            self.visit.instances.iter().filter(|at| self.trace.steps[at.step].block == header);
        let own: Vec<_> = own.collect();
        let longest =
            own.chunk_by(|_, next| next.counters.last() != Some(&0)).max_by_key(|run| run.len());
        longest.into_iter().flatten().map(|instance| instance.step).collect()
    }
}
