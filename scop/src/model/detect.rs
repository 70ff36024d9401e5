//! Divides a function into regions.
//!
//! The blocks and loops of one level are taken in order. Each joins the region of its predecessors
//! if they share one, and otherwise starts its own. A nest whose outer loop has no trip count is
//! left out, and the level inside it is divided in turn.

use isl_safe::Context;
use rustc_hash::{FxHashMap, FxHashSet};

use super::level::Level;
use super::session::{Session, Step};
use super::strategy::{Failure, Stage, Task};
use super::{Analysis, Error, Method, Options, Rejection, Scop};
use crate::ir::cfg::LoopForest;
use crate::ir::{Block, Function};
use crate::limits::MAX_HEIGHT;
use crate::rejection::{Cause, Reason};

/// [`analyze_loop`] takes a chain of this many nodes: the loop, and the blocks that guard it.
const MAX_CHAIN: usize = 16;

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
    let session = Session::new(ctx, function, forest, options);
    Detector::new(&session).run(None, session.info.forest.nodes(None))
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
    let forest = LoopForest::new(function);
    let level = forest.headed_by(header).ok_or(Error::NotALoop)?.parent();
    let inside: FxHashSet<_> = forest.blocks(header).into_iter().collect();
    let mut analysis = analyze_nodes(ctx, function, forest, level, &[header], options)?;
    analysis.rejected.retain(|rejection| inside.contains(&rejection.header()));
    Ok(analysis)
}

/// Models some blocks and nests of the loop `level`, in the order of [`LoopForest::nodes`], with the
/// unbroken chain of blocks that guards the first.
pub(crate) fn analyze_nodes(
    ctx: &Context,
    function: &Function,
    forest: LoopForest,
    level: Option<Block>,
    nodes: &[Block],
    options: &Options,
) -> Result<Analysis, Error> {
    let session = Session::new(ctx, function, forest, options);
    let forest = &session.info.forest;
    let before = |&node: &Block| match session.info.entering_edges(node)[..] {
        [edge] if Some(node) != level => Some(edge.source())
            .filter(|&source| forest.around(source).map(|around| around.header()) == level),
        _ => None,
    };
    let chain = std::iter::successors(nodes.first().copied(), before).take(MAX_CHAIN);
    let mut all: Vec<_> = chain.skip(1).collect();
    all.reverse();
    all.extend(nodes);
    Detector::new(&session).run(level, &all)
}

struct Detector<'a> {
    session: &'a Session<'a>,
    analysis: Analysis,
    /// The loops that cannot be walked at all, and why.
    unwalkable: FxHashMap<Block, Cause>,
    /// The loops whose levels are yet to be divided.
    pending: Vec<Block>,
}

impl<'a> Detector<'a> {
    fn new(session: &'a Session<'a>) -> Self {
        let (f, forest) = (session.info.function, &session.info.forest);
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
        Self { session, analysis, unwalkable, pending: Vec::new() }
    }

    fn run(mut self, header: Option<Block>, nodes: &[Block]) -> Result<Analysis, Error> {
        self.divide(header, nodes)?;
        while let Some(header) = self.pending.pop() {
            self.divide(Some(header), self.session.info.forest.nodes(Some(header)))?;
        }
        self.analysis.scops.sort_by_key(|scop| scop.entry());
        self.analysis.rejected.sort_by_key(Rejection::header);
        Ok(self.analysis)
    }

    /// Offers each node of one level to a region, and finishes the regions.
    fn divide(&mut self, header: Option<Block>, nodes: &[Block]) -> Result<(), Error> {
        let (f, forest) = (self.session.info.function, &self.session.info.forest);
        let is_loop = |node| Some(node) != header && forest.headed_by(node).is_some();
        let mut before_loops = FxHashSet::default();
        for &node in nodes.iter().rev() {
            if is_loop(node) || f.successors(node).any(|next| before_loops.contains(&next)) {
                before_loops.insert(node);
            }
        }
        let mut level = Level::new(self.session, header);
        for &node in nodes {
            if is_loop(node) {
                if let Err(failure) = self.add_nest(&mut level, node)? {
                    self.reject(header, node, failure)?;
                }
                continue;
            }
            let (host, leads_to_loop) = (level.host(node), before_loops.contains(&node));
            if leads_to_loop || host.is_some_and(|host| level.has_loops(host)) {
                // A block that fails is logged and lies in no region. Only loops have rejections.
                let _in_region = level.add(node, Task::Block { leads_to_loop }, host)?;
            }
        }
        level.finish(self.session.options.accesses, &mut self.analysis)
    }

    fn add_nest(&self, level: &mut Level<'a>, header: Block) -> Step<(), Failure> {
        if let Some(&cause) = self.unwalkable.get(&header) {
            return Ok(Err(Stage::Reach.because(cause)));
        }
        let Session { options, info, .. } = self.session;
        let has_checks = options.method == Method::Exact && info.can_panic(header);
        level.add(header, Task::Nest { has_checks }, level.host(header))
    }

    /// Records why the nest at `header` is in no region, and has the level inside it divided.
    fn reject(
        &mut self,
        level: Option<Block>,
        header: Block,
        failure: Failure,
    ) -> Result<(), Error> {
        let mut rejection = Rejection::new(self.session.info.function, header, failure.cause);
        if failure.stage == (Stage::Verdict { bounded: true }) {
            rejection.outline = self.outline(level, header)?.map(Box::new);
        }
        self.analysis.rejected.push(rejection);
        self.pending.extend(self.session.info.has_inner_loop(header).then_some(header));
        Ok(())
    }

    /// An inexact model of a whole nest, apart from every region and without accesses.
    fn outline(&self, level: Option<Block>, header: Block) -> Result<Option<Scop>, Error> {
        let (mut apart, mut analysis) = (Level::new(self.session, level), Analysis::default());
        if apart.add(header, Task::Outline, None)?.is_ok() {
            apart.finish(false, &mut analysis)?;
        }
        Ok(analysis.scops.pop())
    }
}
