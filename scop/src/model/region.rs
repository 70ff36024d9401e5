//! A region that grows block by block and nest by nest. Each step has a budget and can be undone.

use isl_safe::{ErrorKind, Set};
use rustc_hash::FxHashMap;

use super::assemble::Parts;
use super::bounds::ExitTest;
use super::count::Count;
use super::vacuity::Guards;
use super::{Cause, Error, Method, Options, Reason, Wrapping};
use crate::affine::{Constraints, DomainId, Evaluator, Mark, Outcome, Stop, Subject};
use crate::ir::Block;
use crate::ir::cfg::Edge;
use crate::limits::MIN_BUDGET;

/// A nest is given up after this many wrong guesses.
const MAX_ATTEMPTS: usize = 24;
/// A region takes no further node whose domain has several disjuncts, if their number times that of
/// the region's parameters exceeds this. All work on a nest is repeated for each disjunct.
const MAX_GUARD_SIZE: usize = 32;

pub(super) struct Region<'a> {
    pub subject: &'a Subject<'a>,
    pub ev: Evaluator<'a>,
    pub options: &'a Options,
    pub entry: Block,
    /// The header of the loop around the region.
    pub level: Option<Block>,
    /// The outermost loop that is being walked.
    pub nest: Option<Block>,
    pub counts: FxHashMap<Block, Count>,
    pub exit_tests: FxHashMap<Block, ExitTest>,
    /// Each edge's own condition. Only the patch needs it.
    pub sides: FxHashMap<Edge, Constraints>,
    /// The parameter values that were assumed away.
    pub assumed: Vec<Set>,
    /// The branches above it, once an assumption has made them matter.
    pub guards: Option<Guards>,
    pub parts: Parts,
}

/// A node that has been walked, and is yet to be kept or abandoned.
pub(super) struct Draft {
    pub blocks: Vec<Block>,
    pub assumed: Vec<Set>,
    /// The patch's set for each block, under that method.
    pub patched: FxHashMap<Block, Set>,
    mark: Mark,
}

/// A step's result, or why it failed.
pub(super) type Step<T> = Result<Result<T, Cause>, Error>;

impl<'a> Region<'a> {
    pub fn new(
        subject: &'a Subject<'a>,
        options: &'a Options,
        entry: Block,
        level: Option<Block>,
    ) -> isl_safe::Result<Self> {
        Ok(Self {
            subject,
            ev: Evaluator::new(subject)?,
            options,
            entry,
            level,
            nest: None,
            counts: Default::default(),
            exit_tests: Default::default(),
            sides: Default::default(),
            assumed: Vec::new(),
            guards: None,
            parts: Parts::default(),
        })
    }

    /// Runs `work` under the budget. A failure is blamed on `node`, unless it is the caller's.
    pub fn guarded<T>(
        &mut self,
        node: Block,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Step<T> {
        self.guarded_by(self.options.budget, node, work)
    }

    pub fn guarded_by<T>(
        &mut self,
        budget: u64,
        node: Block,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Step<T> {
        let ctx = self.ev.isl.ctx;
        let exhausted = &self.subject.exhausted;
        let budget = budget.unbounded_shr(exhausted.get()).max(budget.min(MIN_BUDGET));
        let reason = match ctx.with_budget(budget, || work(self)) {
            Ok(result) => return Ok(Ok(result)),
            Err(Stop::Unknown(cause)) => return Ok(Err(cause)),
            Err(Stop::TooComplex | Stop::Deep(_)) => Reason::TooComplex,
            Err(Stop::Isl(error)) => match error.kind() {
                ErrorKind::Cancelled => return Err(error.into()),
                ErrorKind::Budget if ctx.budget_left() == Some(0) => return Err(error.into()),
                ErrorKind::Budget => {
                    exhausted.set(exhausted.get() + 1);
                    Reason::Budget
                }
                _ => Reason::IslError,
            },
        };
        Ok(Err(reason.at_loop(node)))
    }

    /// Where `node` is reached, if that is exact and simple enough for the region to take it.
    pub fn reach(&mut self, node: Block) -> Step<DomainId> {
        self.guarded(node, |this| {
            let at = this.domain_of(node)?;
            let disjuncts = this.ev.points(at)?.n_basic_set()?;
            let simple =
                disjuncts < 2 || disjuncts * this.ev.isl.parameters.len().max(2) <= MAX_GUARD_SIZE;
            match this.ev.domains[at].inexact {
                Some(inexact) => Err(inexact.cause.into()),
                None => simple.then_some(at).ok_or(Stop::TooComplex),
            }
        })
    }

    /// Where a block or a nest is reached, once those before it have been walked.
    pub fn domain_of(&mut self, node: Block) -> Outcome<DomainId> {
        if node != self.entry {
            return self.arrive(node, self.level, None);
        }
        let all = self.ev.isl.universe(0)?;
        Ok(self.ev.domains.entry(all))
    }

    /// Takes a block or a nest in, to be walked.
    pub fn begin(&mut self, node: Block, is_loop: bool) -> Draft {
        let blocks = if is_loop { self.ev.forest.blocks(node) } else { vec![node] };
        self.nest = is_loop.then_some(node);
        if is_loop {
            self.ev.enter_nest(&blocks);
        }
        Draft { blocks, assumed: Vec::new(), patched: Default::default(), mark: self.ev.mark() }
    }

    /// Walks a block or a nest that is reached at `at`. If modelling its wraps is too costly, they
    /// are assumed away: first the wide ones, then all. The last resort is to do without the closed
    /// expressions that were searched for.
    pub fn draft(&mut self, node: Block, is_loop: bool, at: DomainId) -> Step<Draft> {
        let mut draft = self.begin(node, is_loop);
        let wrapping = match self.ev.guesses.checks_pass {
            true => Wrapping::Assume,
            false => self.options.wrapping,
        };
        let mut assume_from = wrapping.assume_from();
        let (mut budget, exhausted) = (self.options.budget, self.subject.exhausted.get());
        loop {
            self.ev.guesses.reset(assume_from);
            self.ev.guess_again(&draft.blocks);
            let walked =
                self.guarded_by(budget, node, |this| this.attempt(node, at, &mut draft))?;
            // The first retry is the one most likely to succeed, so it is spared the halving.
            let halved = self.subject.exhausted.get() == exhausted + 1;
            budget = self.options.budget.saturating_mul(1 + u64::from(halved));
            let modelled = self.ev.guesses.widest_modelled();
            let modelled = modelled.filter(|&bits| assume_from.is_none_or(|least| bits < least));
            // A closed form knows nothing of wide wraps, so it may hold once they are left out.
            let refuted = self.ev.take_refuted();
            let mut doubts =
                draft.blocks.iter().filter_map(|block| self.counts.get(block)?.inexact);
            match (walked, modelled) {
                (Ok(()), Some(32..)) if refuted || doubts.any(Cause::is_cost) => {
                    assume_from = Some(32);
                }
                (Ok(()), _) => return Ok(Ok(draft)),
                (Err(cause), Some(bits)) if cause.is_cost() => {
                    assume_from = Some(if bits >= 32 { 32 } else { 1 });
                }
                (Err(cause), _) if cause.is_cost() && self.ev.withdraw_solutions(&draft.blocks) => {
                    assume_from = wrapping.assume_from();
                }
                (Err(cause), _) => {
                    self.abandon(draft);
                    return Ok(Err(cause));
                }
            }
            self.rewind(&draft);
        }
    }

    /// Walks the node until its guesses hold.
    pub fn attempt(&mut self, node: Block, at: DomainId, draft: &mut Draft) -> Outcome<()> {
        for _ in 0..MAX_ATTEMPTS {
            if self.nest.is_none() {
                self.visit(node, at)?;
            } else {
                self.walk_loop(node, at)?;
                if self.options.method == Method::Patch {
                    draft.patched = self.patched_domains(&draft.blocks)?;
                }
            }
            if let Some(assumed) = self.verify()? {
                draft.assumed = assumed;
                return Ok(());
            }
            self.rewind(draft);
        }
        Err(Stop::TooComplex)
    }

    fn rewind(&mut self, draft: &Draft) {
        self.ev.rewind(draft.mark, &draft.blocks);
        self.exit_tests.clear();
        for block in &draft.blocks {
            self.counts.remove(block);
        }
    }

    pub fn abandon(&mut self, draft: Draft) {
        self.rewind(&draft);
        self.ev.drop_nest(&draft.blocks);
    }
}
