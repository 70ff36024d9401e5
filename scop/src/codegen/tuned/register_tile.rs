//! One register tile: the steps of its first sum that can run on registers, and plain loops for the rest.
//!
//! In LU, `a[i][j] -= a[i][k] * a[k][j]` has `k < i` and `k < j`. For the rows from `6I` and the lanes
//! from `8J`, every `k < min(6I, 8J)` has all of them, and reads nothing that the tile writes. The few
//! later steps, with the divisions among them, follow in the schedule's own order.

use isl_safe::{Aff, Constraint, DimType, Set, Val};

use super::bounds::{Bounds, coefficient, inequalities, outside, with_iterator};
use super::loops::{Loops, Result, Scope, hinted};
use super::{NOTHING, Obstacle};
use crate::codegen::{Hint, Node, RegisterTile};
use crate::program::{Expr, ExprOp, Place};
use crate::schedule::arrangement::{Jam, Loop, Tree};

/// By how many steps the fast ones may stay clear of a diagonal, on which other statements stand.
const MARGINS: [i32; 2] = [0, 1];

/// A tile's constraints, each `aff >= 0` on the parameters and iterators.
#[derive(Default)]
struct Constraints {
    /// On the first sum, for any row and lane of the tile.
    first: Vec<Aff>,
    /// On each other sum.
    inner: Vec<Vec<Aff>>,
    /// On the rows and lanes, or on nothing inside the tile.
    plane: Vec<Aff>,
}

/// The depths of the iterators.
#[derive(Clone, Copy)]
struct Depths {
    first: usize,
    row: usize,
    /// The loop over the tiles of rows is the last outside, and this the one before it.
    lane_tiles: Option<usize>,
}

impl Loops<'_> {
    pub(super) fn register_tile(&self, jam: &Jam, body: &Tree, scope: &Scope) -> Result<Node> {
        let (first, statements) = (scope.path.len(), body.statements());
        let depths = Depths {
            first,
            row: first + jam.sums.len(),
            lane_tiles: jam.lane_axis.map(|_| first - 2),
        };
        let (mut inside, mut tree) = (scope.clone(), body);
        let mut at_first = None;
        while let Tree::Loop(own, rest) = tree
            && inside.path.len() <= depths.row + usize::from(jam.lane_axis.is_some())
        {
            inside.enter(own, &statements)?;
            at_first.get_or_insert_with(|| inside.domains.clone());
            tree = rest;
        }
        let ruled_out = Obstacle::Jam(jam.key);
        let domain = &inside.domains[jam.statement];
        let points = domain.clone().params()?.coalesce()?;
        let (Some(at_first), Some(counters), [points]) = (
            at_first,
            self.counters(jam.statement, &inside),
            &Vec::from_iter(points.basic_sets()?)[..],
        ) else {
            return Err(ruled_out);
        };
        if points.dim(DimType::Div)? > 0 {
            return Err(ruled_out);
        }
        for margin in MARGINS {
            let Some(constraints) = Constraints::new(&inequalities(points)?, jam, depths, margin)?
            else {
                break;
            };
            let [before, fast, after] = constraints.phases(&at_first, &statements, first)?;
            let whole =
                constraints.all().try_fold(Set::universe(points.space()?)?, at_least_zero)?;
            let own = without_iterators(domain.clone().intersect_params(whole.clone())?, first)?;
            let within = |set: &Set| set.clone().intersect_params(scope.known.clone());
            let mut is_exact = within(&whole)?.is_subset(&points.clone().into())?;
            for &statement in &statements {
                let found = within(&fast[statement])?;
                is_exact &= if statement == jam.statement {
                    found.is_subset(&own)?
                } else {
                    found.is_empty()?
                };
            }
            if !is_exact
                || !self.keeps_dependences(jam, &within(&own)?, &statements, scope, &inside)?
            {
                continue;
            }
            let run = Node::Run { body: jam.statement, counters: counters.clone() };
            let Some(fast) = self.fast_steps(jam, &constraints, depths, run, &scope.known)? else {
                break;
            };
            let slow = |domains| self.by_isl(body, &Scope { domains, ..scope.clone() });
            return Ok(Node::Sequence(vec![slow(before)?, fast, slow(after)?]));
        }
        Err(ruled_out)
    }

    /// A statement's counters, from the iterators that fix its axes.
    fn counters(&self, statement: usize, inside: &Scope) -> Option<Vec<Expr>> {
        let profile = &self.model.profiles[statement];
        let mut counters = vec![None::<Expr>; profile.depth()];
        for (axis, step) in profile.steps.iter().enumerate() {
            let fixes = |own: &Option<Loop>| {
                own.as_ref()
                    .is_some_and(|own| own.tile.is_none() && own.axis(statement) == Some(axis))
            };
            let depth = inside.path.iter().position(fixes)?;
            let function = &inside.path[depth].as_ref()?.member(statement)?.function;
            (function.coefficients == profile.axes[axis].coefficients).then_some(())?;
            let value =
                Expr::Counter(depth).with(ExprOp::Sub, Expr::Const(function.constant.into()));
            for (counter, &moves) in counters.iter_mut().zip(step).filter(|own| *own.1 != 0) {
                let term = value.clone().with(ExprOp::Mul, Expr::Const(moves.into()));
                *counter = Some(
                    counter.take().into_iter().fold(term, |term, sum| sum.with(ExprOp::Add, term)),
                );
            }
        }
        counters.into_iter().collect()
    }

    /// The nest that the hint describes; `None` if it lacks the form that that promises.
    fn fast_steps(
        &self,
        jam: &Jam,
        constraints: &Constraints,
        depths: Depths,
        run: Node,
        known: &Set,
    ) -> Result<Option<Node>> {
        let (translator, lane) = (&self.program.original.translator, depths.row + 1);
        let convex = |all: &[Aff]| match all.first() {
            Some(first) => {
                all.iter().try_fold(Set::universe(first.domain_space()?)?, at_least_zero)
            }
            None => Set::universe(known.space()?),
        };
        let bounds = |set: &Set, known: &Set, depth| {
            let set = set.clone().gist(known.clone())?.remove_divs()?.simple_hull()?;
            Ok::<_, Obstacle>(Bounds::new(translator, &inequalities(&set)?, depth)?)
        };
        let (plane, steps) = (convex(&constraints.plane)?, convex(&constraints.first)?);
        if plane.clone().intersect(steps.clone())?.intersect(known.clone())?.is_empty()? {
            return Ok(Some(NOTHING));
        }
        let rows = outside(plane.clone(), lane)?;
        let mut slants = Vec::new();
        for aff in &constraints.plane {
            if coefficient(aff, lane)? != 0 {
                slants.push(coefficient(aff, depths.row)?);
            }
        }
        let widens = slants.iter().all(|&own| own >= 0);
        if !rows.is_subset(&without_iterators(plane.clone(), lane)?)?
            || !(widens || slants.iter().all(|&own| own <= 0))
        {
            return Ok(None);
        }
        let lanes = match jam.lane_axis {
            Some(_) => bounds(&plane, &known.clone().intersect(rows.clone())?, lane)?,
            None => Bounds { guard: None, start: Some(Expr::Const(0)), end: Some(Expr::Const(1)) },
        };
        let (rows, first) =
            (bounds(&rows, known, depths.row)?, bounds(&steps, known, depths.first)?);
        if lanes.guard.is_some() || ![&lanes, &rows, &first].iter().all(|own| own.is_bounded()) {
            return Ok(None);
        }
        let mut node = rows.around(lanes.around(run)?)?;
        for (at, inner) in constraints.inner.iter().enumerate().rev() {
            let own = bounds(&convex(inner)?, known, depths.first + 1 + at)?;
            let (Some(Expr::Const(start)), Some(Expr::Const(end)), None) =
                (&own.start, &own.end, &own.guard)
            else {
                return Ok(None);
            };
            if start >= end {
                return Ok(None);
            }
            node = own.around(node)?;
        }
        let mut roles = jam.roles.clone();
        for (resident, lane) in
            roles.residents.iter_mut().flat_map(|own| Some((own, jam.lane_axis?)))
        {
            if let Place::Variable(variable) = resident.places[0] {
                let array = self.temporaries.iter().find(|own| own.variable() == variable);
                let step = &self.model.profiles[jam.statement].steps[lane];
                resident.is_contiguous = array.is_some_and(|own| own.is_contiguous_along(step));
            }
        }
        let Jam { rows: count, vectors, width, steps, step_bytes, .. } = *jam;
        let tile = RegisterTile { rows: count, vectors, width, steps, step_bytes, widens, roles };
        Ok(Some(rows.guarded(first.guarded(hinted(Hint::RegisterTile(tile), first.around(node)?)))))
    }
}

impl Constraints {
    /// Sorts a statement's constraints. One between the first sum and a row or lane is taken at the
    /// worst of those in the tile. `None` if another sum is in one with anything else of the tile.
    fn new(all: &[Aff], jam: &Jam, depths: Depths, margin: i32) -> Result<Option<Self>> {
        let mut sorted = Self { inner: vec![Vec::new(); jam.sums.len() - 1], ..Self::default() };
        let row = (depths.row, depths.first - 1, jam.rows);
        let lane = depths.lane_tiles.map(|tiles| (depths.row + 1, tiles, jam.vectors * jam.width));
        for aff in all {
            let mut involved = Vec::new();
            for depth in depths.first..=depths.row + 1 {
                involved.extend((coefficient(aff, depth)? != 0).then_some(depth));
            }
            match involved[..] {
                [only] if only == depths.first => sorted.first.push(aff.clone()),
                [only] if only < depths.row => {
                    sorted.inner[only - depths.first - 1].push(aff.clone())
                }
                [first, second, ..] if first == depths.first && second >= depths.row => {
                    let worst = [row].into_iter().chain(lane).try_fold(aff.clone(), at_worst)?;
                    sorted.first.push(worst.add_constant_si(-margin)?);
                }
                [first, ..] if first < depths.row => return Ok(None),
                _ => sorted.plane.push(aff.clone()),
            }
        }
        Ok(Some(sorted))
    }

    fn all(&self) -> impl Iterator<Item = &Aff> {
        self.first.iter().chain(self.inner.iter().flatten()).chain(&self.plane)
    }

    /// Each statement's instances before the fast steps, among them, and after them. The `domains` have
    /// the first sum's iterator, and the results do not.
    fn phases(&self, domains: &[Set], statements: &[usize], first: usize) -> Result<[Vec<Set>; 3]> {
        let mut phases = [(); 3].map(|()| domains.to_vec());
        for &statement in statements {
            let (mut started, mut fast) = (domains[statement].clone(), domains[statement].clone());
            for aff in &self.first {
                let holds = at_least_zero(Set::universe(aff.domain_space()?)?, aff)?;
                if coefficient(aff, first)? > 0 {
                    started = started.intersect_params(holds.clone())?;
                }
                fast = fast.intersect_params(holds)?;
            }
            let [before, after] = [
                domains[statement].clone().subtract(started.clone())?,
                started.subtract(fast.clone())?,
            ];
            for (phase, own) in phases.iter_mut().zip([before, fast, after]) {
                phase[statement] = without_iterators(own, first)?.coalesce()?;
            }
        }
        Ok(phases)
    }
}

fn at_least_zero(set: Set, aff: &Aff) -> isl_safe::Result<Set> {
    set.add_constraint(Constraint::inequality_from_aff(aff.clone())?)
}

/// Puts in place of an iterator the end of its tile at which a function is least.
fn at_worst(aff: Aff, (depth, tiles, size): (usize, usize, u32)) -> Result<Aff> {
    let (own, size, ctx) = (coefficient(&aff, depth)?, i128::from(size), aff.ctx());
    let of_tiles = Val::from_i128(&ctx, coefficient(&aff, tiles)? + own * size)?;
    let position =
        |depth| Ok::<_, Obstacle>(with_iterator(Set::universe(aff.domain_space()?)?, depth)?.1);
    let aff = aff
        .clone()
        .set_coefficient_si(DimType::Param, position(depth)?, 0)?
        .set_coefficient_val(DimType::Param, position(tiles)?, of_tiles)?;
    Ok(aff.add_constant_val(Val::from_i128(&ctx, own.min(0) * (size - 1))?)?)
}

/// Projects the iterators from `depth` on out, exactly.
fn without_iterators(mut set: Set, depth: usize) -> isl_safe::Result<Set> {
    for at in (0..set.dim(DimType::Param)?).rev() {
        let name = set.dim_name(DimType::Param, at)?.unwrap_or_default();
        if name
            .strip_prefix('#')
            .and_then(|own| own.parse().ok())
            .is_some_and(|own: usize| own >= depth)
        {
            set = set.project_out(DimType::Param, at, 1)?;
        }
    }
    Ok(set)
}
