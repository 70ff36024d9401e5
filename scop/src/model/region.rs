//! A region that grows block by block and nest by nest. A node that fails leaves it as it was.

use isl_safe::Set;
use rustc_hash::FxHashMap;

use super::assemble::{Assembler, Parts};
use super::black_box::BoxedNest;
use super::guess::{Adds, Proved, until_proved};
use super::polish::{Effort, Polisher};
use super::session::{Session, Step};
use super::strategy::{Detail, Failure, Placement, Stage, Strategy, Task};
use super::vacuity::Guards;
use super::walk::{Walker, arrive, data_exit};
use super::{Analysis, Error, Overlap, finish, patch};
use crate::ir::Block;
use crate::presburger::Names;
use crate::rejection::{Cause, Culprit, Reason};
use crate::scev::{Assumptions, DomainId, Evaluator, Outcome, RegionState};

/// A region takes no further node whose domain has several disjuncts, if their number times that of
/// the region's parameters exceeds this. All work on a nest is repeated for each disjunct.
const MAX_GUARD_SIZE: usize = 32;

/// Says whether a region may keep a nest that holds a black box.
pub(super) type Admit<'f> = &'f mut dyn FnMut(&BoxedNest) -> Result<bool, Error>;

pub(super) struct Region<'a> {
    session: &'a Session<'a>,
    entry: Block,
    /// The header of the loop around the region.
    level: Option<Block>,
    state: RegionState<'a>,
    assumptions: Assumptions,
    parts: Parts,
    /// The domains of `parts` in their final form. Many blocks share one.
    polished: FxHashMap<DomainId, Set>,
    statement_names: Names,
    polisher: Polisher,
    guards: Guards,
}

/// A node that has been walked, and is yet to be kept or dropped.
struct Draft {
    /// The node first, and then the rest of its nest.
    blocks: Vec<Block>,
    /// Its result is the patch's set for each block, under that method.
    walk: Proved<FxHashMap<Block, Set>>,
}

impl<'a> Region<'a> {
    pub fn new(
        session: &'a Session<'a>,
        entry: Block,
        level: Option<Block>,
    ) -> Result<Self, Error> {
        Ok(Self {
            session,
            entry,
            level,
            state: RegionState::new(session.ctx, &session.info, entry)?,
            assumptions: Assumptions::default(),
            parts: Parts::default(),
            polished: FxHashMap::default(),
            statement_names: Names::default(),
            polisher: Polisher::default(),
            guards: Guards::new(entry),
        })
    }

    pub fn has_loops(&self) -> bool {
        !self.parts.loops.is_empty()
    }

    pub fn parameter_count(&self) -> usize {
        self.state.symbols().parameters().len()
    }

    /// Where `node` is reached, if that is exact and simple enough for the region to take it.
    pub fn reach(&mut self, node: Block) -> Step<DomainId, Failure> {
        let mut attempt = self.session.query(&mut self.state);
        let mut ev = self.state.evaluator(&mut attempt);
        let reached = self.session.metered(node, || {
            let at = match node == self.entry {
                true => ev.domains.entry()?,
                false => arrive(&mut ev, node, self.level, None)?,
            };
            let disjuncts = match ev.domains.pieces(at)? {
                Some(pieces) => pieces.len(),
                None => ev.domains.points(at)?.n_basic_set()?,
            };
            Ok((at, disjuncts, ev.domains[at].inexact))
        })?;
        drop(ev);
        let (at, disjuncts, inexact) = match reached {
            Ok(reached) => reached,
            Err(cause) => return Ok(Err(Stage::Reach.because(cause))),
        };
        self.state.commit(attempt);
        let intricate = disjuncts > 1 && disjuncts * self.parameter_count().max(2) > MAX_GUARD_SIZE;
        let cause = inexact.map(|inexact| inexact.cause);
        let cause = cause.or(intricate.then(|| Reason::TooComplex.at_loop(node)));
        Ok(cause.map_or(Ok(at), |cause| Err(Stage::Reach.because(cause))))
    }

    /// Takes in the block or the nest at `node`, which is reached at `at`, if `strategy` can model
    /// it.
    pub fn add(
        &mut self,
        node: Block,
        at: DomainId,
        strategy: Strategy<'_>,
        admit: Admit<'_>,
    ) -> Step<(), Failure> {
        let mut draft = match self.walk(node, at, strategy)? {
            Ok(draft) => draft,
            Err(failure) => return Ok(Err(failure)),
        };
        if let Some(failure) = self.objection(&mut draft, strategy)? {
            return Ok(Err(failure));
        }
        let boxed = BoxedNest::new(
            &self.state.evaluator(&mut draft.walk.attempt),
            &draft.blocks,
            strategy.detail(),
        );
        if let Some(boxed) = boxed
            && !admit(&boxed)?
        {
            // Cost has not kept a count from any loop: those inside get theirs apart.
            let cause =
                if boxed.cause.is_cost() { Reason::InnerLoop.at_loop(node) } else { boxed.cause };
            return Ok(Err(Stage::Displaced.because(cause)));
        }
        Ok(self.keep(draft, strategy)?.map_err(|cause| Stage::Assembly.because(cause)))
    }

    fn walk(&mut self, node: Block, at: DomainId, strategy: Strategy<'_>) -> Step<Draft, Failure> {
        let (session, is_nest) = (self.session, !matches!(strategy.task(), Task::Block { .. }));
        let blocks = if is_nest { session.info.forest.blocks(node) } else { vec![node] };
        let adds = if is_nest { Adds::Nest(&blocks) } else { Adds::NoLoop(node) };
        let unconditional = self.assumptions.invalid_context.is_empty();
        let work = |mut ev: Evaluator<'_>| -> Outcome<_> {
            let walker = Walker::new(&mut ev, strategy, unconditional);
            if !is_nest {
                walker.block(node, at)?;
            } else if let Some(conditions) = walker.nest(node, at)? {
                return patch::domains::of_nest(&mut ev, &blocks, &conditions);
            }
            Ok(FxHashMap::default())
        };
        let walked = session.metered_by(strategy.budget(), node, || {
            until_proved(session, &mut self.state, strategy, adds, work)
        })?;
        Ok(match walked {
            Ok(walk) => Ok(Draft { blocks, walk }),
            Err(cause)
                if is_nest
                    && cause.is_cost()
                    && let Some(cause) = self.data_exit(&blocks, strategy) =>
            {
                Err(Stage::DataExit.because(cause))
            }
            Err(cause) => {
                let guesses = self.state.guesses();
                let has_solutions = guesses.has_solutions(session.info.function, &blocks);
                Err(Stage::Walk { widest_wrap: guesses.widest_wrap(), has_solutions }
                    .because(cause))
            }
        })
    }

    /// The data that ends the nest of `blocks`, if that is plain without a walk.
    fn data_exit(&mut self, blocks: &[Block], strategy: Strategy<'_>) -> Option<Cause> {
        let Session { info, options, .. } = self.session;
        let assume_apart = options.overlap == Overlap::Assume;
        let nest = self.state.nest(blocks, assume_apart);
        let attempt = self.state.begin(strategy.policy(), nest);
        data_exit(info, self.state.invariance(&attempt), blocks[0], !assume_apart)
    }

    /// Why a draft should not be kept.
    fn objection(
        &mut self,
        draft: &mut Draft,
        strategy: Strategy<'_>,
    ) -> Result<Option<Failure>, Error> {
        let (session, info, node) = (self.session, &self.session.info, draft.blocks[0]);
        let guesses = self.state.guesses();
        let wide = guesses.widest_wrap().is_some_and(|bits| strategy.models_wide_wraps_of(bits));
        // The solver knows nothing of wide wraps, so its closed form may hold once they are left
        // out.
        let refuted = guesses.solution_refuted().then(|| Reason::NonAffineRecurrence.at_loop(node));
        let mut ev = self.state.evaluator(&mut draft.walk.attempt);
        let counts = || draft.blocks.iter().filter_map(|&own| Some((own, ev.control.count(own)?)));
        let inexact = || counts().filter_map(|(_, count)| count.inexact);
        if wide && let Some(cause) = refuted.or_else(|| inexact().find(|cause| cause.is_cost())) {
            return Ok(Some(Stage::WideWraps.because(cause)));
        }
        let (Task::Nest { .. }, Some(outer)) = (strategy.task(), ev.control.count(node)) else {
            return Ok(None);
        };

        // A region of its own would take a value from before the nest as a parameter.
        let is_from_before = |cause: &Cause| match cause.culprit {
            Culprit::Value(value) => (info.function.block_of(value))
                .is_some_and(|block| !info.forest.contains(node, block)),
            _ => false,
        };
        if strategy.placement() == Placement::Host
            && let Some(cause) = inexact().find(is_from_before)
        {
            return Ok(Some(Stage::Surroundings.because(cause)));
        }

        let refused = |cause| Ok(Some(Stage::Verdict { bounded: false }.because(cause)));
        if !session.options.allow_non_scev_backedge_taken_count
            && let Some((header, _)) = counts().find(|(_, count)| !count.closed_form)
        {
            return refused(Reason::NoClosedForm.at_loop(header));
        }

        // Without an exact outer count, the loops inside do better in regions of their own.
        let bounded = outer.last.is_some();
        let is_untried = |cause: &Cause| strategy.detail() >= Detail::Coarse && cause.is_cost();
        if let Some(cause) =
            outer.inexact.filter(|cause| !bounded || info.has_inner_loop(node) || is_untried(cause))
        {
            return Ok(Some(Stage::Verdict { bounded }.because(cause)));
        }

        let invalid = &draft.walk.assumptions.invalid_context;
        if self.guards.is_assumed_away(session, &mut ev, invalid, node)? {
            return refused(Reason::NeverValid.at_loop(node));
        }
        Ok(None)
    }

    /// Commits a draft. If simplifying a nest's results exhausts the budget, they are left as they
    /// are.
    fn keep(&mut self, draft: Draft, strategy: Strategy<'_>) -> Step<()> {
        let Draft { blocks, walk: Proved { result: patched, mut attempt, mut assumptions } } =
            draft;
        let mut assembler = Assembler {
            ev: self.state.evaluator(&mut attempt),
            names: &mut self.statement_names,
            polisher: &mut self.polisher,
            polished: std::mem::take(&mut self.polished),
        };
        let mut assemble = |effort| {
            self.session.metered(blocks[0], || {
                let invalid = &assumptions.invalid_context;
                let errors = patch::domains::errors(&mut assembler.ev, &blocks, &patched, invalid)?;
                let mut parts = assembler.assemble(&blocks, &patched, &errors.too_large, effort)?;
                if self.session.proves_checks {
                    assembler.find_dead_exits(&mut parts.loops)?;
                }
                Ok((parts, errors.too_small))
            })
        };
        let mut assembled = assemble(Effort::Thorough)?;
        if assembled.is_err() && !matches!(strategy.task(), Task::Block { .. }) {
            log::debug!("{}: leaving the results unsimplified", self.session.label(blocks[0]));
            assembled = assemble(Effort::Hasty)?;
        }
        let polished = assembler.into_polished();
        Ok(assembled.map(|(parts, too_small)| {
            assumptions.invalid_context.extend(too_small);
            self.state.commit(attempt);
            self.assumptions.extend(assumptions);
            self.parts.append(parts);
            self.polished = polished;
        }))
    }

    /// Adds the region and its inexact loops to `analysis`. It has to have a loop.
    pub fn finish(self, accesses: bool, analysis: &mut Analysis) -> Result<(), Error> {
        let Self { session, entry, state, assumptions, parts, polisher, guards, .. } = self;
        let finisher = finish::Finisher { session, entry, state, parts, polisher, guards };
        finisher.finish(assumptions, accesses, analysis)
    }
}
