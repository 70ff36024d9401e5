//! Divides a function into regions.
//!
//! The blocks and loops of one level are taken in order. Each joins the region of its predecessors
//! if they share one, and otherwise starts its own. A nest whose outer loop has no trip count is
//! left out, and the level inside it is divided in turn. So is the level inside a nest that holds a
//! [black box](super::black_box), to see whether that has a count in a region of its own.

use isl_safe::Context;
use rustc_hash::{FxHashMap, FxHashSet};

use super::black_box::{BoxedNest, offer_outline};
use super::level::Level;
use super::session::Session;
use super::strategy::{Stage, Task};
use super::{Analysis, Error, Method, Nesting, Options, Panics, Rejection, Scop};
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
    analyze_all(&Session::new(ctx, function, &forest, options))
}

pub(super) fn analyze_all(session: &Session<'_>) -> Result<Analysis, Error> {
    Detector::new(session).run(None, session.info.forest.nodes(None))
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
    let mut analysis = analyze_nodes(ctx, function, &forest, level, &[header], options)?;
    analysis.rejected.retain(|rejection| inside.contains(&rejection.header()));
    Ok(analysis)
}

/// Models some blocks and nests of the loop `level`, in the order of [`LoopForest::nodes`], with the
/// unbroken chain of blocks that guards the first.
pub(crate) fn analyze_nodes(
    ctx: &Context,
    function: &Function,
    forest: &LoopForest,
    level: Option<Block>,
    nodes: &[Block],
    options: &Options,
) -> Result<Analysis, Error> {
    let session = Session::new(ctx, function, forest, options);
    let mut all = nodes.first().map_or(Vec::new(), |&first| guards_of(&session, level, first));
    all.extend(nodes);
    Detector::new(&session).run(level, &all)
}

/// The unbroken chain of blocks that leads to `node` in the loop `level`, in order.
fn guards_of(session: &Session<'_>, level: Option<Block>, node: Block) -> Vec<Block> {
    let forest = session.info.forest;
    let before = |&node: &Block| match session.info.entering_edges(node)[..] {
        [edge] if Some(node) != level => Some(edge.source())
            .filter(|&source| forest.around(source).map(|around| around.header()) == level),
        _ => None,
    };
    let mut chain: Vec<_> =
        std::iter::successors(Some(node), before).take(MAX_CHAIN).skip(1).collect();
    chain.reverse();
    chain
}

struct Detector<'a> {
    session: &'a Session<'a>,
    /// A rejection for each entry of an irreducible cycle.
    irreducible: Vec<Rejection>,
    /// The loops that cannot be walked at all, and why.
    unwalkable: FxHashMap<Block, Cause>,
}

/// What has been found in some levels.
#[derive(Default)]
struct Findings {
    analysis: Analysis,
    /// The loops whose levels are yet to be divided.
    pending: Vec<Block>,
    /// The regions inside nests that are in a region themselves.
    covered: Vec<Scop>,
}

impl<'a> Detector<'a> {
    fn new(session: &'a Session<'a>) -> Self {
        let (f, forest) = (session.info.function, session.info.forest);
        let mut irreducible = Vec::new();
        let mut unwalkable = FxHashMap::default();
        let mut entries = FxHashSet::default();
        for edge in forest.irreducible_edges() {
            let (cause, target) = (Reason::Irreducible.at_branch(edge.source()), edge.target(f));
            if forest.headed_by(target).is_none() && entries.insert(target) {
                irreducible.push(Rejection::new(f, target, cause));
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
        Self { session, irreducible, unwalkable }
    }

    fn run(mut self, header: Option<Block>, nodes: &[Block]) -> Result<Analysis, Error> {
        let mut analysis = self.divide_all(header, nodes)?;
        analysis.rejected.splice(..0, self.irreducible.drain(..));
        analysis.scops.sort_by_key(|scop| scop.entry());
        analysis.rejected.sort_by_key(Rejection::header);
        Ok(analysis)
    }

    /// Divides some nodes of one level, and the levels inside the loops that it rejects.
    fn divide_all(&self, header: Option<Block>, nodes: &[Block]) -> Result<Analysis, Error> {
        let mut found = Findings::default();
        self.divide(header, nodes, &mut found)?;
        while let Some(header) = found.pending.pop() {
            self.divide(Some(header), self.session.info.forest.nodes(Some(header)), &mut found)?;
        }
        found.covered.into_iter().for_each(|scop| offer_outline(&mut found.analysis, scop));
        Ok(found.analysis)
    }

    /// Offers each node of one level to a region, and finishes the regions.
    fn divide(
        &self,
        header: Option<Block>,
        nodes: &[Block],
        found: &mut Findings,
    ) -> Result<(), Error> {
        let (f, forest) = (self.session.info.function, self.session.info.forest);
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
                self.add_nest(&mut level, node, found)?;
                continue;
            }
            let (host, leads_to_loop) = (level.host(node), before_loops.contains(&node));
            if leads_to_loop || host.is_some_and(|host| level.has_loops(host)) {
                // A block that fails is logged and lies in no region. Only loops have rejections.
                let _in_region = level.add(node, Task::Block { leads_to_loop }, host)?;
            }
        }
        level.finish(self.session.options.accesses, &mut found.analysis)
    }

    /// Adds the nest at `header` to a region. Failing that, records why, and has the level inside
    /// it divided.
    fn add_nest(
        &self,
        level: &mut Level<'a>,
        header: Block,
        found: &mut Findings,
    ) -> Result<(), Error> {
        let Session { options, info, .. } = self.session;
        let mut inside = None;
        let mut admit = |nest: &BoxedNest| {
            // New code keeps a black box as it is, and has no use for its count.
            if inside.is_none() && !options.for_rewriting {
                inside = Some(self.divide_all(Some(header), info.forest.nodes(Some(header)))?);
            }
            let loses = inside.as_ref().is_some_and(|inside| nest.loses_to(inside));
            Ok(options.nesting == Nesting::Outer || !loses)
        };
        let added = match self.unwalkable.get(&header) {
            Some(&cause) => Err(Stage::Reach.because(cause)),
            None => level.add_if(header, self.task(header), level.host(header), &mut admit)?,
        };
        let Err(failure) = added else {
            if let Some(Analysis { scops, rejected }) = inside {
                found.covered.extend(scops);
                found.covered.extend(rejected.into_iter().filter_map(|own| Some(*own.outline?)));
            }
            return Ok(());
        };
        let outline = match failure.stage {
            Stage::Displaced => self.apart(header, self.task(header))?,
            Stage::Verdict { bounded: true } => self.apart(header, Task::Outline)?,
            _ => None,
        };
        let mut rejection = Rejection::new(info.function, header, failure.cause);
        rejection.outline = outline.map(Box::new);
        found.analysis.rejected.push(rejection);
        match inside {
            Some(Analysis { scops, rejected }) => {
                found.analysis.scops.extend(scops);
                found.analysis.rejected.extend(rejected);
            }
            None => found.pending.extend(info.has_inner_loop(header).then_some(header)),
        }
        Ok(())
    }

    fn task(&self, header: Block) -> Task {
        let Session { options, info, .. } = self.session;
        // To assume one check would cost the proofs of all.
        let may_assume = !self.session.proves_checks || options.panics == Panics::Assume;
        let has_checks = may_assume && options.method == Method::Exact && info.can_panic(header);
        Task::Nest { has_checks }
    }

    /// A model of a whole nest, apart from every region. One whose count need not be exact has
    /// neither guards nor accesses.
    fn apart(&self, header: Block, task: Task) -> Result<Option<Scop>, Error> {
        let (around, is_full) = (self.session.info.parent_loop(header), task != Task::Outline);
        let (mut level, mut analysis) = (Level::new(self.session, around), Analysis::default());
        let guards = if is_full { guards_of(self.session, around, header) } else { Vec::new() };
        for guard in guards {
            let _in_region =
                level.add(guard, Task::Block { leads_to_loop: true }, level.host(guard))?;
        }
        if level.add(header, task, level.host(header))?.is_ok() {
            level.finish(is_full && self.session.options.accesses, &mut analysis)?;
        }
        Ok(analysis.scops.pop())
    }
}
