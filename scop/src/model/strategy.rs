//! What is tried for a nest, and in which order.
//!
//! The first strategy models as much as the options ask for. Each later one gives something up, in
//! exchange for a better chance. [`Strategy::after`] holds that order, and
//! [`Strategy::try_in_turn`] logs each try and why it failed, at the level `debug`.

use std::fmt;

use super::rejection::describe;
use super::session::{Session, Step};
use super::{Method, Options, Overlap, Panics, Wrapping};
use crate::ir::Block;
use crate::rejection::{Cause, Reason};
use crate::scev::Policy;

/// From this width up, a wrap takes parameters so large that to assume it away loses little.
const WIDE_BITS: u32 = 32;
/// A block or a nest is given up after this many wrong guesses.
const MAX_GUESSES: usize = 24;
/// Accesses and values are given up after this many. They change no domain, so they need fewer.
const MAX_GUESSES_ON_FINAL_DOMAINS: usize = 12;

/// What is being modelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Task {
    /// A block outside the region's loops. One that leads to a loop is worth a region of its own.
    Block { leads_to_loop: bool },
    /// A nest, and whether it has checks that could be assumed not to panic.
    Nest { has_checks: bool },
    /// A nest whose count need not be exact.
    Outline,
    /// One iteration of a loop, for the solver.
    LoopBody,
    /// The values of a finished region's phis.
    Values,
    /// Its accesses: with their subscripts, or as touching whole arrays.
    Accesses { subscripts: bool },
}

/// The region that a block or a nest is tried in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Placement {
    /// That of its predecessors, whose branches then guard it.
    Host,
    /// A new one, in which every value from before it is a parameter.
    Alone,
}

/// What becomes of a recurrence that fits no guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Solver {
    Off,
    On,
    /// The closed forms found so far are given up. Only other recurrences are still searched.
    Withdrawn,
}

/// How closely a walk follows the branches in a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    Full,
    /// A block whose domain would need a further disjunct gets a bound, and is not exact.
    Coarse,
    /// Moreover, no branch of an inner loop is looked at, which makes each a black box.
    Outermost,
}

/// One way to try a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Strategy<'a> {
    options: &'a Options,
    task: Task,
    /// Where the task starts, and where it is now.
    first_placement: Placement,
    placement: Placement,
    panics: Panics,
    /// Whether `panics` is already the second choice.
    switched_panics: bool,
    /// The least width, in bits, whose wraps are assumed away.
    assume_wraps_from: Option<u32>,
    solver: Solver,
    detail: Detail,
    budget: u64,
    /// How many walks in this placement have run out of budget.
    exhaustions: u32,
}

/// Why a strategy failed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Failure {
    pub cause: Cause,
    pub stage: Stage,
}

/// How far a strategy came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// Where the node is reached is not exact, or not simple enough.
    Reach,
    /// The walk stopped. It had modelled wraps up to this width, and may have used the solver.
    Walk { widest_wrap: Option<u32>, has_solutions: bool },
    /// The walk was too costly, and no other would find a count: an exit depends on data.
    DataExit,
    /// The values or the accesses could not be evaluated.
    Evaluation,
    /// The walk ended, but lost a closed form or a count while it modelled wide wraps.
    WideWraps,
    /// A count is inexact because of a value from before the nest.
    Surroundings,
    /// The model is complete but not acceptable. Its outer loop may still have a bound.
    Verdict { bounded: bool },
    /// The model is acceptable, but the regions inside the nest are listed in its place.
    Displaced,
    /// The results could not be brought into their final form.
    Assembly,
}

impl Failure {
    /// Whether a cheaper walk might come further.
    fn is_cost(self) -> bool {
        match self.stage {
            Stage::DataExit => true,
            Stage::Displaced => false,
            _ => self.cause.is_cost(),
        }
    }
}

impl Stage {
    pub fn because(self, cause: Cause) -> Failure {
        Failure { cause, stage: self }
    }
}

impl<'a> Strategy<'a> {
    /// The first strategy for a task.
    pub fn first(options: &'a Options, task: Task, placement: Placement) -> Self {
        let checks = task == Task::Nest { has_checks: true };
        let plain = Self {
            options,
            task,
            first_placement: placement,
            placement,
            panics: if checks { options.panics } else { Panics::Model },
            switched_panics: false,
            assume_wraps_from: None,
            solver: Solver::Off,
            detail: Detail::Full,
            budget: options.budget,
            exhaustions: 0,
        };
        plain.afresh()
    }

    /// The same with another budget.
    pub fn with_budget(self, budget: u64) -> Self {
        Self { budget, ..self }
    }

    /// The most ambitious strategy with this placement and this treatment of panics.
    fn afresh(self) -> Self {
        let assume = match self.task {
            Task::LoopBody | Task::Accesses { .. } => true,
            Task::Values => false,
            _ => self.panics == Panics::Assume || self.options.wrapping == Wrapping::Assume,
        };
        let is_coarse = self.detail >= Detail::Coarse;
        Self {
            assume_wraps_from: (assume || is_coarse).then_some(WIDE_BITS),
            solver: if self.options.method == Method::Patch || is_coarse {
                Solver::Off
            } else {
                Solver::On
            },
            budget: self.options.budget,
            exhaustions: 0,
            ..self
        }
    }

    /// The strategy to try after this one has failed. In order:
    ///
    /// 1. If the walk was too costly: assume away the wide wraps, then all wraps, then do without
    ///    the solver's closed forms.
    /// 2. If the region may be to blame: try a new one, from step 1.
    /// 3. If the checks that panic may be to blame: treat them the other way, from the first
    ///    region.
    ///
    /// Accesses have one fallback, which is to give up their subscripts.
    pub fn after(self, Failure { cause, stage }: Failure) -> Option<Self> {
        let exhaustions = self.exhaustions + u32::from(cause.reason == Reason::Budget);
        // The budget halves when it runs out. The first retry is the one most likely to succeed, so
        // it is spared that.
        let budget = self.options.budget.saturating_mul(if exhaustions == 1 { 2 } else { 1 });
        let retry = Self { budget, exhaustions, ..self.afresh() };
        let assuming = |bits| Some(Self { assume_wraps_from: Some(bits), ..retry });
        match (self.task, stage) {
            (Task::Accesses { subscripts: true }, _) => {
                Some(Self { task: Task::Accesses { subscripts: false }, ..self })
            }
            (Task::Accesses { .. } | Task::Values | Task::LoopBody, _)
            | (_, Stage::Displaced | Stage::DataExit) => None,
            (_, Stage::WideWraps) => assuming(WIDE_BITS),
            (_, Stage::Walk { widest_wrap: Some(bits), .. })
                if cause.is_cost() && self.models_wraps_of(bits) =>
            {
                assuming(if bits >= WIDE_BITS { WIDE_BITS } else { 1 })
            }
            (_, Stage::Walk { has_solutions: true, .. }) if cause.is_cost() => {
                Some(Self { solver: Solver::Withdrawn, ..retry })
            }
            _ if self.placement == Placement::Host && self.may_blame_host(cause, stage) => {
                Some(Self { placement: Placement::Alone, ..self }.afresh())
            }
            (Task::Nest { has_checks: true }, _) if !self.switched_panics => {
                let panics = match self.panics {
                    Panics::Model if self.may_blame_checks(cause) => Panics::Assume,
                    Panics::Assume if cause.reason == Reason::NeverValid => Panics::Model,
                    _ => return None,
                };
                let placement = self.first_placement;
                Some(Self { panics, switched_panics: true, placement, ..self }.afresh())
            }
            _ => None,
        }
    }

    /// A check on data, such as on the length of a row behind a pointer, can be assumed to pass only
    /// together with the assumptions on memory.
    fn may_blame_checks(self, cause: Cause) -> bool {
        let is_data = cause.reason == Reason::DataDependent;
        cause.is_cost()
            || cause.reason == Reason::NonAffine
            || (is_data && self.options.overlap == Overlap::Assume)
    }

    /// The first strategy with less detail, for a nest that all with this much found too costly. New
    /// code has no use for its bounds, and the patch's sets are what they are.
    fn coarsened(self, has_inner_loop: bool) -> Option<Self> {
        let detail = match self.detail {
            Detail::Full => Detail::Coarse,
            Detail::Coarse if has_inner_loop => Detail::Outermost,
            _ => return None,
        };
        let applies = matches!(self.task, Task::Nest { .. } | Task::Outline)
            && self.options.method == Method::Exact
            && !self.options.for_rewriting;
        let first = Self::first(self.options, self.task, Placement::Alone);
        applies.then(|| Self { detail, ..first }.afresh())
    }

    fn may_blame_host(self, cause: Cause, stage: Stage) -> bool {
        match (self.task, stage) {
            (Task::Block { leads_to_loop }, _) => leads_to_loop,
            (_, Stage::Reach | Stage::Surroundings) => true,
            (_, Stage::Walk { .. } | Stage::Assembly) => cause.is_cost(),
            (
                _,
                Stage::Evaluation
                | Stage::WideWraps
                | Stage::Verdict { .. }
                | Stage::Displaced
                | Stage::DataExit,
            ) => false,
        }
    }

    /// Tries this strategy and those after it on `node`, until one succeeds. If none does, the
    /// failure is the last one under the caller's own choice for panics.
    pub fn try_in_turn<T>(
        self,
        session: &Session<'_>,
        node: Block,
        mut attempt: impl FnMut(Self) -> Step<T, Failure>,
    ) -> Step<T, Failure> {
        let level = match self.task {
            Task::Block { .. } => log::Level::Trace,
            _ => log::Level::Debug,
        };
        let (mut strategy, mut reported) = (self, None);
        loop {
            log::log!(level, "{}: trying {strategy}", session.label(node));
            let failure = match attempt(strategy)? {
                Ok(result) => {
                    log::log!(level, "{}: succeeded", session.label(node));
                    return Ok(Ok(result));
                }
                Err(failure) => failure,
            };
            let why = || describe(session.info.function, failure.cause);
            log::debug!("{}: failed {}: {}", session.label(node), failure.stage, why());
            let is_second_choice = strategy.switched_panics
                && !matches!(failure.stage, Stage::Displaced | Stage::DataExit);
            let worst = reported.filter(|_| is_second_choice).unwrap_or(failure);
            let coarser = || strategy.coarsened(session.info.has_inner_loop(node));
            match strategy.after(failure).or_else(|| coarser().filter(|_| worst.is_cost())) {
                Some(next) => (strategy, reported) = (next, Some(worst)),
                None => return Ok(Err(worst)),
            }
        }
    }

    pub fn options(self) -> &'a Options {
        self.options
    }

    pub fn task(self) -> Task {
        self.task
    }

    pub fn placement(self) -> Placement {
        self.placement
    }

    pub fn panics(self) -> Panics {
        self.panics
    }

    pub fn solver(self) -> Solver {
        self.solver
    }

    pub fn detail(self) -> Detail {
        self.detail
    }

    pub fn budget(self) -> u64 {
        self.budget
    }

    pub fn max_guesses(self) -> usize {
        match self.task {
            Task::Values | Task::Accesses { .. } => MAX_GUESSES_ON_FINAL_DOMAINS,
            _ => MAX_GUESSES,
        }
    }

    fn models_wraps_of(self, bits: u32) -> bool {
        self.assume_wraps_from.is_none_or(|least| bits < least)
    }

    /// Whether a wrap of this width is wide, and a later strategy could assume it away.
    pub fn models_wide_wraps_of(self, bits: u32) -> bool {
        bits >= WIDE_BITS && self.models_wraps_of(bits)
    }

    /// What the evaluator has to know of it.
    pub fn policy(self) -> Policy {
        Policy {
            assume_wraps_from: self.assume_wraps_from,
            checks_pass: self.panics == Panics::Assume,
            surviving_freezes: self.options.surviving_freezes,
        }
    }
}

impl fmt::Display for Strategy<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let region = match self.placement {
            Placement::Host => "in the region before it",
            Placement::Alone => "in a new region",
        };
        match self.task {
            Task::Block { .. } => write!(f, "the block {region}"),
            Task::Nest { .. } => write!(f, "the nest {region}"),
            Task::Outline => f.write_str("an outline of the nest"),
            Task::LoopBody => f.write_str("one iteration"),
            Task::Values => f.write_str("the values"),
            Task::Accesses { subscripts: true } => f.write_str("the accesses"),
            Task::Accesses { subscripts: false } => f.write_str("the accesses, to whole arrays"),
        }?;
        match self.assume_wraps_from {
            None => f.write_str(", modelling wraps"),
            Some(1) => f.write_str(", assuming no wraps"),
            Some(bits) => write!(f, ", assuming no wraps of {bits} bits or more"),
        }?;
        if self.panics == Panics::Assume {
            f.write_str(", assuming no panics")?;
        }
        if self.solver != Solver::On {
            f.write_str(", without the solver")?;
        }
        f.write_str(match self.detail {
            Detail::Full => "",
            Detail::Coarse => ", coarsely",
            Detail::Outermost => ", without looking into inner loops",
        })?;
        write!(f, ", with a budget of {}", self.budget)
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Reach => "to reach it",
            Self::Walk { .. } => "in the walk",
            Self::DataExit => "for its cost, and could have no count",
            Self::Evaluation => "in the evaluation",
            Self::WideWraps => "beside wide wraps",
            Self::Surroundings => "for a value from before it",
            Self::Verdict { .. } => "after the walk",
            Self::Displaced => "in favour of the loops inside it",
            Self::Assembly => "to simplify the results",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{Placement, Solver, Stage, Strategy, Task};
    use crate::ir::Block;
    use crate::model::{Options, Panics};
    use crate::rejection::Reason;

    const NEST: Task = Task::Nest { has_checks: true };

    /// Every strategy that is tried, if each fails for `reason` at the stage that `stage` gives.
    fn all<'a>(
        options: &'a Options,
        task: Task,
        reason: Reason,
        stage: impl Fn(&Strategy<'_>) -> Stage,
    ) -> Vec<Strategy<'a>> {
        let next = |last: &Strategy<'a>| last.after(stage(last).because(reason.at_loop(Block(0))));
        std::iter::successors(Some(Strategy::first(options, task, Placement::Host)), next).collect()
    }

    #[test]
    fn a_costly_nest_gives_up_wraps_then_the_solver_then_its_host_then_panics() {
        let options = Options::default();
        let tried = all(&options, NEST, Reason::Budget, |strategy| Stage::Walk {
            widest_wrap: [64, 8]
                .into_iter()
                .find(|&bits| strategy.models_wraps_of(bits))
                .filter(|_| strategy.solver == Solver::On),
            has_solutions: strategy.solver == Solver::On,
        });
        let steps: Vec<_> = tried.iter().map(|own| (own.assume_wraps_from, own.solver)).collect();
        let on = Solver::On;
        assert_eq!(
            steps[..4],
            [(None, on), (Some(32), on), (Some(1), on), (None, Solver::Withdrawn)]
        );
        let budgets: Vec<_> = tried[..5].iter().map(|own| own.budget / options.budget).collect();
        assert_eq!(budgets, [1, 2, 1, 1, 1]);
        let mut seats: Vec<_> = tried.iter().map(|own| (own.panics, own.placement)).collect();
        seats.dedup();
        let in_turn = [Panics::Model, Panics::Assume]
            .map(|panics| [(panics, Placement::Host), (panics, Placement::Alone)]);
        assert_eq!(seats, in_turn.concat());
    }

    #[test]
    fn a_bound_from_data_is_not_tried_again() {
        let verdict = |_: &Strategy<'_>| Stage::Verdict { bounded: false };
        assert_eq!(all(&Options::default(), NEST, Reason::DataDependent, verdict).len(), 1);
    }

    #[test]
    fn checks_that_cannot_pass_are_modelled_after_all() {
        let options = Options::default().with_panics(Panics::Assume);
        let tried = all(&options, NEST, Reason::NeverValid, |_| Stage::Verdict { bounded: false });
        let steps: Vec<_> = tried.iter().map(|own| (own.panics, own.assume_wraps_from)).collect();
        assert_eq!(steps, [(Panics::Assume, Some(32)), (Panics::Model, None)]);
    }

    #[test]
    fn only_a_block_before_a_loop_starts_a_region() {
        for (leads_to_loop, tries) in [(false, 1), (true, 2)] {
            let (options, task) = (Options::default(), Task::Block { leads_to_loop });
            assert_eq!(all(&options, task, Reason::DataDependent, |_| Stage::Reach).len(), tries);
        }
    }
}
