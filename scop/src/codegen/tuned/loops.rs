//! The loops of a tree.
//!
//! The outer ones run over a convex set around their statements' instances, so each stays one loop
//! whose iterator a hint can refer to. ISL's AST builder makes the innermost ones, which are exact.

use isl_safe::{AstLoopType, Constraint, DimType, Map, ScheduleNodeType, Set, UnionMap};

use super::bounds::{Bounds, at_iterator, inequalities, iterator, near, outside, with_iterator};
use super::{NOTHING, Obstacle, volume};
use crate::codegen::parallel::Races;
use crate::codegen::{Hint, Node, Temporary, ast};
use crate::program::{Place, Program};
use crate::schedule::affine::Affine;
use crate::schedule::arrangement::{Loop, Tree, Volume};
use crate::schedule::cost::Model;

pub(super) type Result<T> = std::result::Result<T, Obstacle>;

/// Up to so many statements in an innermost loop get a loop without conditions for each range.
const MAX_SEPARATED: usize = 6;

pub(super) struct Loops<'a> {
    pub program: &'a Program<'a>,
    pub model: &'a Model,
    pub races: &'a Races,
    pub temporaries: &'a [Temporary],
}

/// What holds at one node.
#[derive(Clone)]
pub(super) struct Scope {
    /// What the tests and the loops around it ensure of the parameters and iterators.
    pub known: Set,
    /// The instances of each statement that run in it.
    pub domains: Vec<Set>,
    /// What each iterator around it runs over. A wavefront has no loop of the tree.
    pub path: Vec<Option<Loop>>,
}

impl Scope {
    /// Restricts the domains to one iteration of a further loop.
    pub fn enter(&mut self, own: &Loop, statements: &[usize]) -> Result<()> {
        for &statement in statements {
            let zero = Affine::zero(0);
            let function = own.member(statement).map_or(&zero, |member| &member.function);
            let domain = self.domains[statement].clone();
            self.domains[statement] = at_iterator(domain, self.path.len(), function, own.tile)?;
        }
        self.path.push(Some(own.clone()));
        Ok(())
    }
}

impl Loops<'_> {
    pub fn root(&self, tree: &Tree) -> Result<Node> {
        let domains = self.model.profiles.iter().map(|own| own.domain.clone()).collect();
        self.node(tree, &Scope { known: self.model.hull.clone(), domains, path: Vec::new() })
    }

    fn node(&self, tree: &Tree, scope: &Scope) -> Result<Node> {
        let is_regular = |own: &usize| self.model.profiles[*own].guarded == 0;
        match tree {
            Tree::Sequence(parts) => Ok(Node::Sequence(
                parts.iter().map(|part| self.node(part, scope)).collect::<Result<_>>()?,
            )),
            Tree::Panels(body) => Ok(hinted(Hint::Panels, self.node(body, scope)?)),
            Tree::Jam(jam, body) => self.register_tile(jam, body, scope),
            Tree::Loop(own, body)
                if body.has_loop() && tree.statements().iter().all(is_regular) =>
            {
                self.nest(tree, &[own], body, None, scope)
            }
            Tree::Threads(volume, inside)
                if let Tree::Loop(own, body) = &**inside
                    && !body.has_loop() =>
            {
                self.threads_of_innermost(inside, own, volume, scope)
            }
            Tree::Threads(volume, inside) if let Tree::Loop(own, body) = &**inside => {
                self.nest(tree, &[own], body, Some(volume), scope)
            }
            Tree::Wavefront(volume, inside) if let Some((loops, body)) = inside.two_loops() => {
                self.nest(tree, &loops, body, Some(volume), scope)
            }
            Tree::Loop(own, body)
                if own.carried.splits
                    && let Some(parts) = self.split(own, &body.statements(), scope)? =>
            {
                let part = |domains| self.by_isl(tree, &Scope { domains, ..scope.clone() });
                Ok(Node::Sequence(parts.into_iter().map(part).collect::<Result<_>>()?))
            }
            _ => self.by_isl(tree, scope),
        }
    }

    /// Threads take strips of an innermost loop, which keeps its order and stays one to vectorise.
    fn threads_of_innermost(
        &self,
        tree: &Tree,
        own: &Loop,
        volume: &Volume,
        scope: &Scope,
    ) -> Result<Node> {
        /// Enough iterations to hide the start of a vector loop.
        const STRIP: u32 = 1024;
        let strip = if volume.least == 0 { 2 } else { STRIP };
        self.nest(tree, &[&Loop { tile: Some(strip), ..own.clone() }], tree, Some(volume), scope)
    }

    /// One loop of `tree`, or two by wavefronts, around `body`. The first may go to threads.
    fn nest(
        &self,
        tree: &Tree,
        loops: &[&Loop],
        body: &Tree,
        threads: Option<&Volume>,
        scope: &Scope,
    ) -> Result<Node> {
        let (statements, first, mut inside) = (tree.statements(), scope.path.len(), scope.clone());
        inside.path.extend((loops.len() == 2).then_some(None));
        let threaded = inside.path.len();
        loops.iter().try_for_each(|own| inside.enter(own, &statements))?;
        for &statement in statements.iter().filter(|_| threaded > first) {
            inside.domains[statement] = on_front(inside.domains[statement].clone(), first)?;
        }
        let mut all = Vec::new();
        for depth in first..inside.path.len() {
            let mut busy = Set::empty(scope.known.space()?)?;
            for &statement in &statements {
                busy = busy.union(outside(inside.domains[statement].clone(), depth + 1)?)?;
            }
            let busy = busy.intersect(inside.known.clone())?.coalesce()?;
            if busy.is_empty()? {
                return Ok(NOTHING);
            }
            let hull = Set::from(busy.clone().simple_hull()?);
            let is_tight = busy.n_basic_set()? == 1 || hull.is_subset(&near(&busy)?)?;
            let hull = hull.gist(inside.known.clone())?.remove_divs()?.simple_hull()?;
            let bounds =
                Bounds::new(&self.program.original.translator, &inequalities(&hull)?, depth)?;
            if !is_tight || !bounds.is_bounded() {
                return self.by_isl(tree, scope);
            }
            inside.known = inside.known.intersect(hull.into())?;
            all.push((depth, bounds));
        }
        let mut node = self.node(body, &inside)?;
        for (depth, bounds) in all.into_iter().rev() {
            node = bounds.around(node)?;
            if let Some(volume) = threads.filter(|_| depth == threaded)
                && let Some(private) = self.private(&statements, &inside, depth)?
            {
                let worth = volume::reached(self.program, self.model, volume)?;
                node = hinted(Hint::Threads { worth, private }, node);
            }
            node = bounds.guarded(node);
        }
        Ok(node)
    }

    /// The variables of which each iteration of the loop at `depth` needs a copy; `None` if they would
    /// still share something that they write.
    fn private(
        &self,
        statements: &[usize],
        inside: &Scope,
        depth: usize,
    ) -> Result<Option<Vec<usize>>> {
        let mut iterations = UnionMap::empty(self.model.hull.space()?)?;
        for &statement in statements {
            let mut domain = inside.domains[statement].clone();
            for inner in depth + 1..inside.path.len() {
                let (set, at) = with_iterator(domain, inner)?;
                domain = set.project_out(DimType::Param, at, 1)?;
            }
            let (domain, at) = with_iterator(domain, depth)?;
            iterations = iterations.add_map(Map::from_domain(domain)?.move_dims(
                DimType::Out,
                0,
                DimType::Param,
                at,
                1,
            )?)?;
        }
        let accesses = statements.iter().flat_map(|&own| self.program.statements()[own].accesses());
        Ok(self.races.private(&iterations)?.filter(|private| {
            accesses.filter(|own| own.origin.writes).all(|own| match own.place {
                Some(Place::Variable(variable)) => {
                    private.contains(&variable) || self.is_array(variable)
                }
                _ => true,
            })
        }))
    }

    fn is_array(&self, variable: usize) -> bool {
        self.temporaries.iter().any(|own| own.variable() == variable)
    }

    pub fn by_isl(&self, tree: &Tree, scope: &Scope) -> Result<Node> {
        let (statements, mut schedule) = (tree.statements(), tree.schedule(&scope.domains)?);
        if schedule.domain()?.intersect_params(scope.known.clone())?.is_empty()? {
            return Ok(NOTHING);
        }
        let is_regular = statements.iter().all(|&own| self.model.profiles[own].guarded == 0);
        if is_regular && (2..=MAX_SEPARATED).contains(&statements.len()) {
            schedule = schedule.map_schedule_node_bottom_up(|node| match node.type_()? {
                ScheduleNodeType::Band => {
                    node.band_member_set_ast_loop_type(0, AstLoopType::Separate)
                }
                _ => Ok(node),
            })?;
        }
        let known = scope.known.clone().align_params(schedule.domain()?.space()?)?;
        let is_shallow = !tree.children().iter().any(|part| part.has_loop());
        let is_in_tile =
            scope.path.last().is_some_and(|own| own.as_ref().is_some_and(|own| own.tile.is_some()));
        let must_be_dense = !(is_regular && (is_shallow || is_in_tile));
        let built = ast::build(&schedule, &known, must_be_dense, Some(self.races))?;
        let positions = self.program.statements().iter().map(|own| (own.name(), own.id().index()));
        let translator = &self.program.original.translator;
        let outer = (0..scope.path.len()).map(iterator).collect();
        let mut node =
            ast::Tree::new(translator, positions.collect()).inside(outer).node(&built, &known)?;
        let is_scalar = matches!(tree, Tree::Loop(own, _) if own.dimension.is_skewed);
        self.hint_innermost(&mut node, is_scalar);
        Ok(node)
    }

    /// Turns the marks of parallel loops into hints. Returns whether the node has a loop.
    fn hint_innermost(&self, node: &mut Node, is_scalar: bool) -> bool {
        let each = |parts: &mut [Node]| {
            parts
                .iter_mut()
                .map(|part| self.hint_innermost(part, is_scalar))
                .filter(|&has| has)
                .count()
                > 0
        };
        let (is_independent, mut own) = match std::mem::replace(node, NOTHING) {
            Node::Parallel { private, body } => {
                (private.iter().all(|&own| !self.is_array(own)), *body)
            }
            other => (false, other),
        };
        let (has_loop, hint) = match &mut own {
            Node::Sequence(parts) => (each(parts), None),
            Node::If(_, arms) => (each(&mut arms[..]), None),
            Node::For { body, .. } => match each(std::slice::from_mut(body)) {
                true => (true, None),
                false if is_scalar => (true, Some(Hint::Scalar)),
                false => (true, is_independent.then_some(Hint::Independent)),
            },
            _ => (false, None),
        };
        *node = hint.into_iter().fold(own, |own, hint| hinted(hint, own));
        has_loop
    }
}

pub(super) fn hinted(hint: Hint, body: Node) -> Node {
    Node::Hinted { hint, body: Box::new(body) }
}

/// The instances for which the iterator at `depth` is the sum of the next two.
fn on_front(domain: Set, depth: usize) -> isl_safe::Result<Set> {
    let domain = with_iterator(domain, depth)?.0;
    let mut sum = Affine::zero(0).on(domain.space()?)?;
    for (own, sign) in [(depth, -1), (depth + 1, 1), (depth + 2, 1)] {
        sum =
            sum.set_coefficient_si(DimType::Param, with_iterator(domain.clone(), own)?.1, sign)?;
    }
    domain.add_constraint(Constraint::equality_from_aff(sum)?)
}
