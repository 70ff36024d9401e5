//! Models some nests on their own, so that their parameters are known before the first one starts.

use isl_safe::Context;
use rustc_hash::FxHashSet;

use super::original::Original;
use super::scalars::{Freedom, Scalars};
use super::{Refusal, request_budget};
use crate::ir::cfg::LoopForest;
use crate::ir::{Block, Function, Op};
use crate::model::{SurvivingFreezes, analyze_nodes};
use crate::{Analysis, Loop, Options, Overlap, Panics, Reason, Scop, Wrapping};

/// Some loops with one parent, and all that lies on the way to them from their common dominator.
pub(super) struct Span {
    /// The header of the loop around them.
    pub level: Option<Block>,
    /// The blocks of that level, and a header for each of its loops. The entry is first.
    pub nodes: Vec<Block>,
}

impl Span {
    pub fn new(f: &Function, forest: &LoopForest, headers: &[Block]) -> Result<Self, Refusal> {
        let parent =
            |&header| Ok(forest.headed_by(header).ok_or(Refusal::NotALoop(header))?.parent());
        let parents = headers.iter().map(parent).collect::<Result<FxHashSet<_>, Refusal>>()?;
        let (Some(&level), 1) = (parents.iter().next(), parents.len()) else {
            return Err(Refusal::NoSuchLoops);
        };
        let node_of = |block| forest.node_of(level, block);
        let dominators =
            std::iter::successors(Some(headers[0]), |&b| f.cfg().immediate_dominator(b));
        let dominates = |&block: &Block| headers.iter().all(|&h| f.cfg().dominates(block, h));
        let entry = node_of(dominators.into_iter().find(dominates).unwrap_or(f.entry()));
        let (mut seen, mut work) = (FxHashSet::from_iter([entry]), headers.to_vec());
        while let Some(node) = work.pop() {
            if seen.insert(node) {
                work.extend(f.cfg().edges_into(node).iter().map(|edge| node_of(edge.source())));
            }
        }
        let nodes = forest.nodes(level).iter().copied().filter(|node| seen.contains(node));
        Ok(Self { level, nodes: nodes.collect() })
    }
}

/// The options under which new code is made: what could wrap or panic goes into the run-time test.
pub(super) fn for_rewriting(options: &Options, surviving_freezes: SurvivingFreezes) -> Options {
    let options = options.clone().with_accesses(true).with_values(true);
    let options = options.with_wrapping(Wrapping::Assume).with_panics(Panics::Assume);
    Options { for_rewriting: true, surviving_freezes, ..options }
}

/// Tries `again` under [`Overlap::Model`], if a refusal may be due to what [`Overlap::Assume`] adds.
/// If that is refused too, the first reason stands: it is what remains with the most that is assumed.
pub(crate) fn without_assuming<T>(
    refusal: Refusal,
    options: &Options,
    again: impl FnOnce(&Options) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    use Reason::{DataDependent, Irreducible, OpaqueBranch, OpaqueValue, TooDeep};
    match refusal {
        _ if options.overlap() == Overlap::Model => Err(refusal),
        Refusal::NotModelled(
            DataDependent | Irreducible | OpaqueBranch | OpaqueValue | TooDeep,
            _,
        )
        | Refusal::NotALoop(_)
        | Refusal::NoSuchLoops
        | Refusal::TooLarge => Err(refusal),
        _ => match again(&options.clone().with_overlap(Overlap::Model)) {
            Err(Refusal::Failed(error)) => Err(Refusal::Failed(error)),
            result => result.map_err(|_| refusal),
        },
    }
}

/// The code of these nests. Only with [`Freedom::Expansion`] may an inner loop lack a trip count.
pub(crate) fn model<'a>(
    ctx: &Context,
    f: &'a Function,
    headers: &[Block],
    options: &Options,
    freedom: Freedom,
) -> Result<Original<'a>, Refusal> {
    let forest = LoopForest::new(f);
    let span = Span::new(f, &forest, headers)?;
    let attempt = |freezes| {
        let options = for_rewriting(options, freezes);
        let analysis = analyze_nodes(ctx, f, &forest, span.level, &span.nodes, &options)?;
        let scop = counted_scop(&analysis, &forest, &span, freedom)?.clone();
        let budget = request_budget(options.budget());
        ctx.with_budget(budget, || Original::new(f, scop, span.nodes[0], &options))
    };
    // The model may see through a `freeze` only if the new code does not run it again.
    let original = attempt(SurvivingFreezes::Outside)?;
    let region = &original.region;
    let defined = region.blocks().flat_map(|block| region.defined(block));
    let freezes: Vec<_> = defined.filter(|&value| matches!(f.op(value), Op::Freeze(_))).collect();
    if !freezes.is_empty() {
        let scalars = original.metered(|| Scalars::new(&original, freedom))?;
        if freezes.iter().any(|freeze| scalars.needed.contains(freeze)) {
            return attempt(SurvivingFreezes::All);
        }
    }
    Ok(original)
}

/// The SCoP that holds the whole span with the trip counts that are needed.
fn counted_scop<'a>(
    analysis: &'a Analysis,
    forest: &LoopForest,
    span: &Span,
    freedom: Freedom,
) -> Result<&'a Scop, Refusal> {
    let rejected = |header: Block, otherwise: Refusal| match analysis
        .rejected()
        .iter()
        .find(|rejection| rejection.header() == header)
    {
        Some(rejection) if rejection.reason() == Reason::NeverValid => Refusal::NeverValid,
        Some(rejection) => Refusal::NotModelled(rejection.reason(), rejection.message().to_owned()),
        None => otherwise,
    };
    let is_loop = |node: &&Block| Some(**node) != span.level && forest.headed_by(**node).is_some();
    let mut whole = None::<&Scop>;
    for &header in span.nodes.iter().filter(is_loop) {
        let Some((scop, _)) = analysis.find_loop(header) else {
            return Err(rejected(header, Refusal::NotALoop(header)));
        };
        let lacks_count = |found: &&Loop| match found.header() == header {
            true => found.trip_count().is_none() || !found.is_exact(),
            false => found.trip_count().is_none() && freedom < Freedom::Expansion,
        };
        if let Some(culprit) = scop.loops().iter().find(lacks_count).map(Loop::header) {
            return Err(rejected(culprit, Refusal::Control(culprit)));
        }
        whole.get_or_insert(scop);
    }
    let whole = whole.ok_or(Refusal::NoSuchLoops)?;
    match span.nodes.iter().find(|&&node| whole.statement(node).is_none()) {
        Some(&outside) => Err(Refusal::Control(outside)),
        None => Ok(whole),
    }
}
