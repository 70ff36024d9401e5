//! Divides a function into regions.
//!
//! The blocks and loops of one level are taken in order. Each joins the region of its predecessors
//! if they share one, and otherwise starts its own. A nest whose outer loop has no trip count is
//! left out, and the level inside it is divided in turn.

use isl_safe::Context;
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{entering, has_inner_loop, node_of};
use super::panics::can_panic;
use super::region::{Draft, Region};
use super::{Analysis, Cause, Culprit, Error, Method, Options, Panics, Reason, Rejection, Scop};
use crate::affine::Subject;
use crate::ir::cfg::LoopForest;
use crate::ir::{Block, Function, Terminator};
use crate::limits::MAX_HEIGHT;

/// A region with this many parameters ends where edges next meet, and with twice as many at once.
/// Every ISL operation grows with their number.
const MAX_PARAMETERS: usize = 16;

/// Models every loop of a function.
///
/// ```
/// use isl_safe::{Context, assert_same};
///
/// let module = scop::llvm::parse(
///     "define void @evens(i32 %n) {
///      entry:
///        br label %head
///      head:
///        %i = phi i32 [ 0, %entry ], [ %next, %body ]
///        %more = icmp slt i32 %i, %n
///        br i1 %more, label %body, label %done
///      body:
///        %next = add nsw i32 %i, 2
///        br label %head
///      done:
///        ret void
///      }",
/// )?;
/// let ctx = Context::new();
/// for function in module.functions() {
///     let analysis = scop::analyze(&ctx, function, &scop::Options::default())?;
///     let body = analysis.statement(function.block_named("body").unwrap()).unwrap();
///     assert_same!(body.domain(), "[n] -> { Stmt_body[k] : 0 <= 2k < n }");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Only if the computation is cancelled or a budget around the call runs out. A loop that cannot be
/// modelled is listed in [`Analysis::rejected`].
pub fn analyze(ctx: &Context, function: &Function, options: &Options) -> Result<Analysis, Error> {
    let forest = LoopForest::new(function);
    if forest.loops().is_empty() && forest.irreducible_edges().is_empty() {
        return Ok(Analysis::default());
    }
    let subject = Subject::new(ctx, function, forest, options);
    Detector::new(&subject, options).run(None, subject.forest.nodes(None))
}

/// Models one loop and those inside it, with the unbroken chain of blocks that guards it. The
/// counters of loops around it become parameters.
///
/// # Errors
///
/// As [`analyze`], and if `header` heads no loop.
pub fn analyze_loop(
    ctx: &Context,
    function: &Function,
    header: Block,
    options: &Options,
) -> Result<Analysis, Error> {
    const MAX_GUARDS: usize = 16;
    let forest = LoopForest::new(function);
    let level = forest.headed_by(header).ok_or(Error::NotALoop)?.parent();
    let before = |&node: &Block| match entering(function, &forest, node)[..] {
        [edge] if Some(node) != level => Some(edge.source())
            .filter(|&source| forest.around(source).map(|around| around.header()) == level),
        _ => None,
    };
    let mut nodes: Vec<_> = std::iter::successors(Some(header), before).take(MAX_GUARDS).collect();
    nodes.reverse();
    let subject = Subject::new(ctx, function, forest, options);
    let mut analysis = Detector::new(&subject, options).run(level, &nodes)?;
    analysis.rejected.retain(|rejection| subject.forest.contains(header, rejection.header()));
    Ok(analysis)
}

struct Detector<'a> {
    subject: &'a Subject<'a>,
    options: &'a Options,
    analysis: Analysis,
    /// The loops that cannot be walked at all, and why.
    unwalkable: FxHashMap<Block, Cause>,
    /// The loops whose levels are yet to be divided.
    pending: Vec<Block>,
}

/// The regions of one level, and which holds each node.
struct Level<'a> {
    header: Option<Block>,
    regions: Vec<Region<'a>>,
    owners: FxHashMap<Block, usize>,
}

/// What became of a nest in a region.
enum Verdict {
    Kept,
    /// It may do better in a region of its own.
    Alone,
    /// Why its outer loop has no trip count, and whether it has a bound.
    Rejected {
        cause: Cause,
        bounded: bool,
    },
}

impl<'a> Detector<'a> {
    fn new(subject: &'a Subject<'a>, options: &'a Options) -> Self {
        let (f, forest) = (subject.function, &subject.forest);
        let mut analysis = Analysis::default();
        let mut unwalkable = FxHashMap::default();
        let mut entries = FxHashSet::default();
        for edge in forest.irreducible_edges() {
            let (cause, target) = (Reason::Irreducible.at_branch(edge.source()), edge.target(f));
            if forest.headed_by(target).is_none() && entries.insert(target) {
                analysis.rejected.push(Rejection::new(f, target, cause));
            }
            let own = forest.around(target).filter(|own| own.header() != target);
            let around =
                own.map(|own| own.header()).or(forest.headed_by(target).and_then(|l| l.parent()));
            unwalkable.extend(around.map(|header| (header, cause)));
        }
        for found in forest.loops().iter().rev() {
            if found.height() > MAX_HEIGHT {
                unwalkable.entry(found.header()).or_insert(Reason::TooDeep.at_loop(found.header()));
            }
            if let Some((parent, &cause)) = found.parent().zip(unwalkable.get(&found.header())) {
                unwalkable.entry(parent).or_insert(cause);
            }
        }
        Self { subject, options, analysis, unwalkable, pending: Vec::new() }
    }

    fn run(mut self, header: Option<Block>, nodes: &[Block]) -> Result<Analysis, Error> {
        self.divide(header, nodes)?;
        while let Some(header) = self.pending.pop() {
            self.divide(Some(header), self.subject.forest.nodes(Some(header)))?;
        }
        self.analysis.scops.sort_by_key(|scop| scop.entry());
        self.analysis.rejected.sort_by_key(Rejection::header);
        Ok(self.analysis)
    }

    fn divide(&mut self, header: Option<Block>, nodes: &[Block]) -> Result<(), Error> {
        let (f, forest) = (self.subject.function, &self.subject.forest);
        let is_loop = |node| Some(node) != header && forest.headed_by(node).is_some();
        let mut leads_to_loop = FxHashSet::default();
        for &node in nodes.iter().rev() {
            if is_loop(node) || f.successors(node).any(|next| leads_to_loop.contains(&next)) {
                leads_to_loop.insert(node);
            }
        }
        let mut level = Level { header, regions: Vec::new(), owners: FxHashMap::default() };
        for &node in nodes {
            let host = self.host(&level, node);
            if is_loop(node) {
                self.add_nest(&mut level, host, node)?;
            } else if leads_to_loop.contains(&node) {
                if !self.add_block(&mut level, host, node)? {
                    let fresh = self.open(&mut level, node)?;
                    self.add_block(&mut level, Some(fresh), node)?;
                }
            } else {
                let host = host.filter(|&host| !level.regions[host].counts.is_empty());
                self.add_block(&mut level, host, node)?;
            }
        }
        for region in level.regions.into_iter().filter(|region| !region.counts.is_empty()) {
            region.finish(&mut self.analysis)?;
        }
        Ok(())
    }

    /// The region that holds all of a node's predecessors and has room for it.
    fn host(&self, level: &Level<'_>, node: Block) -> Option<usize> {
        let (f, forest) = (self.subject.function, &self.subject.forest);
        let edges = entering(f, forest, node);
        let mut owners = edges.iter().map(|edge| {
            let unwinds = matches!(f.terminator(edge.source()), Terminator::Invoke(_))
                && edge.position() == 1;
            level.owners.get(&node_of(forest, level.header, edge.source())).filter(|_| !unwinds)
        });
        let host = owners.next().filter(|_| Some(node) != level.header)??;
        let room = if edges.len() > 1 { MAX_PARAMETERS } else { 2 * MAX_PARAMETERS };
        let fits = level.regions[*host].ev.isl.parameters.len() < room;
        (fits && owners.all(|owner| owner == Some(host))).then_some(*host)
    }

    fn open(&self, level: &mut Level<'a>, entry: Block) -> Result<usize, Error> {
        level.regions.push(Region::new(self.subject, self.options, entry, level.header)?);
        Ok(level.regions.len() - 1)
    }

    fn add_block(
        &self,
        level: &mut Level<'a>,
        host: Option<usize>,
        block: Block,
    ) -> Result<bool, Error> {
        let Some(host) = host else { return Ok(false) };
        let region = &mut level.regions[host];
        let Ok(at) = region.reach(block)? else { return Ok(false) };
        let Ok(draft) = region.draft(block, false, at)? else { return Ok(false) };
        let kept = region.keep(draft)?.is_ok();
        level.owners.extend(kept.then_some((block, host)));
        Ok(kept)
    }

    fn add_nest(
        &mut self,
        level: &mut Level<'a>,
        host: Option<usize>,
        header: Block,
    ) -> Result<(), Error> {
        let (f, forest) = (self.subject.function, &self.subject.forest);
        let has_checks = || self.options.method == Method::Exact && can_panic(f, forest, header);
        let assume = self.options.panics == Panics::Assume && has_checks();
        let mut verdict = self.place_nest(level, host, header, assume)?;
        if let Verdict::Rejected { cause, .. } = verdict
            && match assume {
                true => cause.reason == Reason::NeverValid,
                false => (cause.is_cost() || cause.reason == Reason::NonAffine) && has_checks(),
            }
            && let Verdict::Kept = self.place_nest(level, host, header, !assume)?
        {
            verdict = Verdict::Kept;
        }
        if let Verdict::Rejected { cause, bounded } = verdict {
            let mut rejection = Rejection::new(self.subject.function, header, cause);
            if bounded {
                rejection.outline = self.outline(level.header, header)?.map(Box::new);
            }
            self.analysis.rejected.push(rejection);
            self.pending.extend(has_inner_loop(forest, header).then_some(header));
        }
        Ok(())
    }

    /// Tries a nest in its host, and then alone.
    fn place_nest(
        &self,
        level: &mut Level<'a>,
        host: Option<usize>,
        header: Block,
        checks_pass: bool,
    ) -> Result<Verdict, Error> {
        let attempt = |level: &mut Level<'a>, host: usize| {
            let region = &mut level.regions[host];
            region.ev.guesses.checks_pass = checks_pass;
            let verdict = self.try_nest(region, header)?;
            region.ev.guesses.checks_pass = false;
            level.owners.extend(matches!(verdict, Verdict::Kept).then_some((header, host)));
            Ok::<_, Error>(verdict)
        };
        let verdict = match (self.unwalkable.get(&header), host) {
            (Some(&cause), _) => Verdict::Rejected { cause, bounded: false },
            (None, Some(host)) => attempt(level, host)?,
            (None, None) => Verdict::Alone,
        };
        if !matches!(verdict, Verdict::Alone) {
            return Ok(verdict);
        }
        let fresh = self.open(level, header)?;
        attempt(level, fresh)
    }

    fn try_nest(&self, region: &mut Region<'a>, header: Block) -> Result<Verdict, Error> {
        let alone = region.entry == header;
        let failed = |cause: Cause| match cause.is_cost() && !alone {
            true => Verdict::Alone,
            false => Verdict::Rejected { cause, bounded: false },
        };
        let at = match region.reach(header)? {
            Ok(at) => at,
            Err(_) if !alone => return Ok(Verdict::Alone),
            Err(cause) => return Ok(failed(cause)),
        };
        let draft = match region.draft(header, true, at)? {
            Ok(draft) => draft,
            Err(cause) => return Ok(failed(cause)),
        };
        let count = &region.counts[&header];
        let bounded = count.last.is_some();
        let verdict = if !alone && self.blames_surroundings(region, &draft, header) {
            Verdict::Alone
        } else if let Some(cause) = self.refusal(region, &draft) {
            failed(cause)
        } else if let Some(cause) = count.inexact
            && (!bounded || has_inner_loop(&self.subject.forest, header))
        {
            Verdict::Rejected { cause, bounded }
        } else if self.assumes_itself_away(region, &draft, header)? {
            Verdict::Rejected { cause: Reason::NeverValid.at_loop(header), bounded: false }
        } else {
            return Ok(region.keep(draft)?.map_or_else(failed, |()| Verdict::Kept));
        };
        region.abandon(draft);
        Ok(verdict)
    }

    /// Whether a loop of the draft is in doubt for a value from before the nest, which a region of
    /// its own would take as a parameter.
    fn blames_surroundings(&self, region: &Region<'_>, draft: &Draft, header: Block) -> bool {
        let doubts = draft.blocks.iter().filter_map(|block| region.counts.get(block)?.inexact);
        doubts.into_iter().any(|cause| match cause.culprit {
            Culprit::Value(value) => (self.subject.function.block_of(value))
                .is_some_and(|block| !self.subject.forest.contains(header, block)),
            _ => false,
        })
    }

    /// Whether a nest's own assumptions leave no run that enters it.
    fn assumes_itself_away(
        &self,
        region: &mut Region<'_>,
        draft: &Draft,
        header: Block,
    ) -> Result<bool, Error> {
        if draft.assumed.is_empty() {
            return Ok(false);
        }
        match region.guarded(header, |this| this.ev.outside(draft.assumed.clone()))? {
            Ok(valid) => Ok(!region.never_valid(&valid, &[header])?.is_empty()),
            Err(_) => Ok(false),
        }
    }

    /// Why the options forbid a nest.
    fn refusal(&self, region: &Region<'_>, draft: &Draft) -> Option<Cause> {
        let open =
            |block: &&Block| region.counts.get(block).is_some_and(|count| !count.closed_form);
        let forbidden =
            draft.blocks.iter().filter(|_| !self.options.allow_non_scev_backedge_taken_count);
        forbidden.into_iter().find(open).map(|&header| Reason::NoClosedForm.at_loop(header))
    }

    /// An inexact model of a whole nest, apart from every region.
    fn outline(&self, level: Option<Block>, header: Block) -> Result<Option<Scop>, Error> {
        let options = self.options.clone().with_accesses(false);
        let mut region = Region::new(self.subject, &options, header, level)?;
        let mut analysis = Analysis::default();
        if let Ok(at) = region.reach(header)?
            && let Ok(draft) = region.draft(header, true, at)?
            && region.keep(draft)?.is_ok()
        {
            region.finish(&mut analysis)?;
        }
        Ok(analysis.scops.pop())
    }
}
