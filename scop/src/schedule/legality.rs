//! Whether a schedule keeps every pair of accesses that must not trade places.
//!
//! It looks at all pairs, and so does not rely on the dataflow analysis behind `validity`.

use std::collections::hash_map::Entry;

use isl_safe::{Map, Schedule};
use rustc_hash::FxHashMap;

use super::flatten::FlatSchedule;
use super::live_ranges::{any_interleaved, users};
use crate::dependence::Dependence;
use crate::dependence::conflict::{Conflict, conflicts};
use crate::ir::Value;
use crate::program::region::same_iteration;
use crate::program::scalars::Freedom;
use crate::program::{Program, Refusal, Statement, StatementId};

/// What [`Program::check`] makes of a schedule.
#[derive(Clone, Debug)]
pub enum Verdict<'a> {
    /// It gives the results of the old code.
    Legal(LegalSchedule<'a>),
    /// It does not run the sources of these pairs strictly before their sinks. The relation joins
    /// instances of the program's statements, and other writes may lie between the two.
    Illegal(Dependence),
}

/// A schedule that has passed [`Program::check`], with its program. [`plan`](Self::plan) generates
/// its code.
#[derive(Clone, Debug)]
pub struct LegalSchedule<'a> {
    pub(crate) program: Program<'a>,
    pub(crate) schedule: Schedule,
    /// `None` for the old order, which needs no assumption about memory.
    pub(crate) order: Option<FlatSchedule>,
    /// The instructions of reductions that see other partial results than before.
    pub(crate) reordered: Vec<Value>,
}

impl<'a> LegalSchedule<'a> {
    /// The program that it is a schedule of.
    pub fn program(&self) -> &Program<'a> {
        &self.program
    }

    /// The schedule, restricted to the program's domain.
    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    /// The old order of a program that keeps its scalars in variables.
    pub(crate) fn unchanged(program: Program<'a>) -> Result<Self, Refusal> {
        debug_assert_eq!(program.statements.freedom, Freedom::Variables);
        Ok(Self { schedule: program.schedule()?, program, order: None, reordered: Vec::new() })
    }
}

impl<'a> Program<'a> {
    /// Whether a schedule gives the results of the old code, for the parameters in the context.
    ///
    /// Its domain may be larger than the program's. Instances at one time, and those in different
    /// children of a set node, may run in either order, so no dependence may join them.
    ///
    /// # Errors
    ///
    /// [`Refusal::Malformed`] if it drops or repeats an instance, or has a foreign statement or
    /// parameter. Or if the budget runs out.
    pub fn check(&self, schedule: &Schedule) -> Result<Verdict<'a>, Refusal> {
        self.original.metered(|| {
            let (schedule, order) = self.well_formed(schedule)?;
            Ok(match check(self, schedule, order)? {
                Ok(legal) => Verdict::Legal(legal),
                Err(Violation { conflict, pairs }) => {
                    Verdict::Illegal(conflict.dependence(self, pairs)?)
                }
            })
        })
    }
}

/// Two accesses, and the pairs of their instances that a schedule does not keep in order. Their
/// distances cost far more than finding them did.
pub(crate) struct Violation<'p> {
    pub conflict: Conflict<'p>,
    pub pairs: Map,
}

/// Checks a schedule that places each instance once.
pub(crate) fn check<'a, 'p>(
    program: &'p Program<'a>,
    schedule: Schedule,
    order: FlatSchedule,
) -> Result<Result<LegalSchedule<'a>, Violation<'p>>, Refusal> {
    if program.context().is_empty()? {
        return Err(Refusal::NeverValid);
    }
    let (reversed, private_depths) = Default::default();
    let mut checker = Checker { program, order: &order, reversed, private_depths };
    let mut moved = vec![false; program.statements.reductions.len()];
    for conflict in conflicts(program) {
        if conflict.commuting.is_some_and(|(a, b)| moved[a] && moved[b]) {
            continue;
        }
        match (checker.violated(&conflict)?, conflict.commuting) {
            (None, _) => {}
            (Some(_), Some((a, b))) => (moved[a], moved[b]) = (true, true),
            (Some(pairs), None) => return Ok(Err(Violation { conflict, pairs })),
        }
    }
    let reductions = program.statements.reductions.iter().zip(&moved).filter(|(_, moved)| **moved);
    // A select that only passes a partial result on can make promises about it too.
    let of_webs = &moved[program.original.reductions.len()..];
    let webs = program.statements.scalars.webs.iter().zip(of_webs).filter(|(_, moved)| **moved);
    let updates = reductions.flat_map(|(reduction, _)| reduction.updates());
    let reordered = updates.chain(webs.flat_map(|(web, _)| &web.members)).copied().collect();
    Ok(Ok(LegalSchedule { program: program.clone(), schedule, order: Some(order), reordered }))
}

struct Checker<'a> {
    program: &'a Program<'a>,
    order: &'a FlatSchedule,
    /// By two statements: the pairs in which the first ran earlier and now may not.
    reversed: FxHashMap<(StatementId, StatementId), Option<Map>>,
    private_depths: FxHashMap<usize, usize>,
}

impl Checker<'_> {
    /// The pairs of a conflict that the schedule does not keep, if there are any.
    fn violated(&mut self, conflict: &Conflict) -> isl_safe::Result<Option<Map>> {
        let Some(reversed) = self.reversed(conflict.source.0, conflict.sink.0)? else {
            return Ok(None);
        };
        let mut pairs = conflict.pairs(self.program)?.intersect(reversed)?;
        if let Some(variable) = conflict.variable() {
            pairs = same_iteration(pairs, self.private_depth(variable)?)?;
        }
        Ok((!pairs.is_empty()?).then_some(pairs))
    }

    fn reversed(&mut self, a: &Statement, b: &Statement) -> isl_safe::Result<Option<Map>> {
        Ok(match self.reversed.entry((a.id(), b.id())) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(free) => {
                let pairs = Program::before(a, b)?.intersect(self.order.not_before(a, b)?)?;
                let pairs = match pairs.is_empty()? {
                    true => None,
                    false => Some(pairs.intersect_params(self.program.context().clone())?),
                };
                free.insert(pairs).clone()
            }
        })
    }

    /// How many outer loops have a variable of their own in each iteration. Where it may become an
    /// array, that is all that it is private to. Otherwise it is those whose iterations the schedule
    /// does not interleave, so that one variable serves each in turn.
    fn private_depth(&mut self, variable: usize) -> isl_safe::Result<usize> {
        let statements = &self.program.statements;
        let mut depth = statements.private_depths[variable];
        if statements.freedom == Freedom::Expansion {
            return Ok(depth);
        }
        if let Some(&known) = self.private_depths.get(&variable) {
            return Ok(known);
        }
        let users = users(self.program, variable);
        while depth > 0 && any_interleaved(self.program, self.order, &users, depth)? {
            depth -= 1;
        }
        self.private_depths.insert(variable, depth);
        Ok(depth)
    }
}
