//! Which dependences a loop of a generated AST carries.
//!
//! The instances are taken from the statements that end up in the loop. The schedule that ISL
//! offers on entering a loop lacks those that extension and expansion nodes add further in.

use std::cell::RefCell;

use crate::internal::*;

/// The data of a recorded loop's annotation.
struct Loop {
    /// How many loops a statement in it has at least: this one, and those around it.
    depth: usize,
    /// `{ instance -> [counters of the outer loops, counter of this loop] }`.
    iterations: RefCell<UnionMap>,
}

/// The annotations of the loops whose bodies are being generated, outermost first.
#[derive(Default)]
pub(crate) struct OpenLoops(RefCell<Vec<Id>>);

impl OpenLoops {
    /// Starts a loop, and returns its annotation.
    pub(crate) fn enter(&self, build: &AstBuild) -> Result<Id> {
        let ctx = build.ctx();
        let depth = build.schedule_space()?.dim(DimType::Set)?;
        let iterations = RefCell::new(UnionMap::empty_ctx(&ctx)?);
        let annotation = Id::with_data(&ctx, "loop", Loop { depth, iterations })?;
        self.0.borrow_mut().push(annotation.clone());
        Ok(annotation)
    }

    /// Adds the instances of a statement to each loop around it.
    pub(crate) fn add_statement(&self, build: &AstBuild) -> Result<()> {
        for times in build.schedule()?.maps()? {
            let times = times.flatten_range()?.reset_tuple_id(DimType::Out)?;
            let counters = times.dim(DimType::Out)?;
            for open in self.0.borrow().iter().filter_map(Id::data::<Loop>) {
                let inner = counters.saturating_sub(open.depth);
                let outer = times.clone().project_out(DimType::Out, open.depth, inner)?;
                let all = open.iterations.borrow().clone().add_map(outer)?;
                open.iterations.replace(all);
            }
        }
        Ok(())
    }

    pub(crate) fn leave(&self) {
        self.0.borrow_mut().pop();
    }
}

impl AstNode {
    /// Whether the iterations of this loop can run in any order, or at once: whether it carries
    /// none of `dependences`. Fails as [`for_carried`](Self::for_carried) does.
    ///
    /// ```
    /// use isl_safe::{AstBuild, Context, UnionMap};
    ///
    /// let ctx = Context::new();
    /// let order = UnionMap::parse(&ctx, "[n] -> { S[i, j] -> [i, j] : 0 <= i, j < n }")?;
    /// let dependences = UnionMap::parse(&ctx, "{ S[i, j] -> S[i + 1, j + 1] }")?;
    /// let outer = AstBuild::new(&ctx).record_loops().node_from_schedule_map(order)?;
    /// assert!(!outer.for_is_parallel(&dependences)?);
    /// assert!(outer.for_body()?.for_is_parallel(&dependences)?);
    /// # Ok::<(), isl_safe::Error>(())
    /// ```
    pub fn for_is_parallel(&self, dependences: &UnionMap) -> Result<bool> {
        self.for_carried(dependences)?.is_empty()
    }

    /// The pairs of `dependences` that two different iterations of this loop run, while the loops
    /// around it stand still. They have to relate plain statement instances, without tags.
    ///
    /// The result is exact for this node: if the generator split a loop, each part has its own. Its
    /// `params` are the values of the parameters for which the loop is not parallel.
    ///
    /// Consumes nothing. Fails unless this is a loop from a build with
    /// [`record_loops`](AstBuild::record_loops), and still has the annotation that it got there.
    pub fn for_carried(&self, dependences: &UnionMap) -> Result<UnionMap> {
        let annotation = if self.type_()? == AstNodeType::For { self.annotation()? } else { None };
        let Some(Loop { depth, iterations }) = annotation.as_ref().and_then(Id::data) else {
            let message = "the node is not a loop from a build with `record_loops`";
            return Err(Error::new(ErrorKind::Invalid, message));
        };
        let iterations = iterations.borrow().clone();
        let apart = other_iteration(&self.ctx(), *depth)?;
        let pairs = iterations.clone().apply_range(apart.into())?;
        dependences.clone().intersect(pairs.apply_range(iterations.reverse()?)?)
    }
}

/// `{ [outer, i] -> [outer, j] : i != j }`, with `depth` dimensions on each side.
fn other_iteration(ctx: &Context, depth: usize) -> Result<Map> {
    let same = Map::identity(Space::new(ctx, 0, depth, depth)?)?;
    same.clone().eliminate(DimType::Out, depth.saturating_sub(1), 1)?.subtract(same)
}
