//! Putting a plan together, and showing that its arithmetic does not overflow.

use std::collections::BTreeSet;

use isl_safe::{AstBuild, Schedule, Set};

use super::expr::{Range, Ranges, type_range};
use super::legality::Arrangement;
use super::nest::Nest;
use super::plan::{Body, Node, Plan, Step, Test};
use super::tree::Axes;
use super::{Expr, ExprOp, Refusal, body, guard, idle};
use crate::ParameterSource;
use crate::cfg::Edge;
use crate::ir::{Type, Value};

/// The bounds on the parameters that are tried in turn, as powers of two. 127 is none.
const LIMITS: [u32; 7] = [127, 60, 48, 40, 31, 24, 16];
/// The least such bound on an address: real ones are that large.
const ADDRESS_LIMIT: u32 = 57;

pub(super) fn plan(nest: &Nest, arrangement: &Arrangement) -> Result<Plan, Refusal> {
    let Arrangement { tree, lowering, reordered } = arrangement;
    let (region, mut bodies) = (&nest.region, lowering.bodies.clone());
    let new_order = *tree != nest.tree;
    let heads: Vec<_> = bodies.iter().filter_map(|b| region.position(b.pieces[0].block)).collect();
    let axes = if new_order { &nest.axes } else { &Axes::default() };
    let schedule = tree.schedule(nest.scop(), axes, &|leaf| heads.contains(&leaf))?;
    let build = AstBuild::from_context(nest.running.clone())?;
    let ast = idle::ast(&schedule, &nest.running, new_order)?;
    let names = heads.iter().map(|&head| region.statement(head).name()).zip(0..).collect();
    let mut root = nest.translator.node(&ast, &names, &mut Vec::new(), &nest.running)?;
    for body in body::epilogue(nest, &lowering.storage) {
        let Some(at) = region.position(body.pieces[0].block) else { continue };
        let last =
            build.node_from_schedule(Schedule::from_domain(nest.last_instance(at)?.into())?)?;
        let names = [(region.statement(at).name(), bodies.len())].into_iter().collect();
        let last = nest.translator.node(&last, &names, &mut Vec::new(), &nest.running)?;
        root = Node::Sequence(vec![root, last]);
        bodies.push(body);
    }
    let (exits, conditions) = (exits(nest)?, guard::conditions(nest, new_order)?);

    let mut inputs = BTreeSet::new();
    let mut note = |expr: &Expr| {
        expr.walk(&mut |part| {
            if let Expr::Input { value, signed } = *part {
                inputs.insert((value, signed));
            }
        });
    };
    conditions.iter().chain(exits.iter().map(|exit| &exit.1)).for_each(&mut note);
    each_expr(&root, &bodies, &mut note);
    let fitting = |limit| {
        let fit = Fit { nest, limit };
        let input = |value, signed| fit.input(value, signed);
        let ranges = Ranges { input: &input, counters: &[], bits: 64 };
        fits(&root, &bodies, ranges)?;
        exits.iter().try_for_each(|exit| exit.1.range(ranges).map(drop))?;
        fit.tests(&inputs, &conditions)
    };
    let tests = LIMITS.into_iter().find_map(fitting).ok_or(Refusal::TooWide)?;

    let mut inputs: Vec<_> = inputs.into_iter().map(|input| input.0).collect();
    inputs.dedup();
    Ok(Plan {
        header: nest.blocks[0],
        blocks: nest.blocks.clone(),
        prologue: guard::prologue(nest, &inputs)?,
        variables: lowering.storage.variables.clone(),
        results: lowering.storage.results.clone(),
        bodies,
        reordered: reordered.clone(),
        schedule,
        ast,
        inputs,
        tests,
        root,
        exits,
    })
}

/// Each edge out of the nest, and when it is taken: when its block is the last to run.
fn exits(nest: &Nest) -> Result<Vec<(Edge, Expr)>, Refusal> {
    let (region, f) = (&nest.region, nest.region.f);
    let mut edges = Vec::new();
    for &block in &nest.blocks {
        let mut out =
            f.successors(block).enumerate().filter(|next| nest.units.head(next.1).is_none());
        edges.extend(out.next().map(|(position, _)| Edge::new(block, position)));
        if out.next().is_some() {
            return Err(Refusal::Control(block));
        }
    }
    let Some((&last, others)) = edges.split_last() else { return Err(Refusal::NeverValid) };
    let mut exits = Vec::new();
    if !others.is_empty() {
        let positions: Vec<_> = edges.iter().filter_map(|e| region.position(e.source())).collect();
        let paths = super::tree::Tree::new(nest.scop(), positions.iter().copied()).paths();
        let depth = paths.values().map(|path| path.loops.len()).max().unwrap_or(0);
        let mut times = Vec::new();
        for at in positions {
            let statement = region.statement(at);
            let domain = statement.domain().clone().intersect_params(nest.running.clone())?;
            if !statement.is_exact() && !domain.is_empty()? {
                return Err(Refusal::Control(statement.block()));
            }
            times.push(
                domain.apply(paths[&at].time(statement, &Axes::default(), depth)?)?.lexmax()?,
            );
        }
        let end = times[1..].iter().cloned().try_fold(times[0].clone(), Set::union)?.lexmax()?;
        for (&edge, time) in others.iter().zip(times) {
            let taken = time.intersect(end.clone())?.params()?.coalesce()?;
            exits.push((edge, nest.translator.condition(taken.gist(nest.running.clone())?)?));
        }
    }
    exits.push((last, Expr::Const(1)));
    Ok(exits)
}

fn formulas(body: &Body) -> impl Iterator<Item = &Expr> {
    let steps = body.pieces.iter().flat_map(|piece| &piece.steps);
    steps.filter_map(|step| if let Step::Affine(_, expr) = step { Some(expr) } else { None })
}

fn each_expr(node: &Node, bodies: &[Body], visit: &mut dyn FnMut(&Expr)) {
    match node {
        Node::Sequence(nodes) => nodes.iter().for_each(|node| each_expr(node, bodies, visit)),
        Node::For { start, end, body, .. } => {
            [start, end].into_iter().for_each(&mut *visit);
            each_expr(body, bodies, visit);
        }
        Node::If(condition, arms) => {
            visit(condition);
            arms.iter().for_each(|arm| each_expr(arm, bodies, visit));
        }
        Node::Run { body, counters } => {
            counters.iter().chain(formulas(&bodies[*body])).for_each(visit);
        }
    }
}

/// `Some` if nothing that a node computes overflows.
fn fits(node: &Node, bodies: &[Body], ranges: Ranges) -> Option<()> {
    match node {
        Node::Sequence(nodes) => nodes.iter().try_for_each(|node| fits(node, bodies, ranges)),
        Node::For { start, end, step, body } => {
            let (low, high) = (start.range(ranges)?.0, end.range(ranges)?.1 - 1);
            Expr::Const(high + i128::from(*step)).range(ranges)?;
            let counters = [ranges.counters, &[(low, high.max(low))]].concat();
            fits(body, bodies, Ranges { counters: &counters, ..ranges })
        }
        Node::If(condition, arms) => {
            condition.range(ranges)?;
            arms.iter().try_for_each(|arm| fits(arm, bodies, ranges))
        }
        Node::Run { body, counters } => {
            let old: Vec<_> = counters.iter().map(|c| c.range(ranges)).collect::<Option<_>>()?;
            let ranges = Ranges { counters: &old, ..ranges };
            formulas(&bodies[*body]).try_for_each(|expr| expr.range(ranges).map(drop))
        }
    }
}

/// The ranges of the inputs when a first test holds the parameters below `2^limit`.
struct Fit<'a> {
    nest: &'a Nest<'a>,
    limit: u32,
}

impl Fit<'_> {
    fn whole(&self, value: Value, signed: bool) -> Option<Range> {
        type_range(self.nest.region.f.ty(value).bits()?, signed)
    }

    fn input(&self, input: Value, signed: bool) -> Option<Range> {
        let (low, high) = self.whole(input, signed)?;
        let is_parameter = self.nest.scop().parameters().iter().any(|parameter| {
            matches!(parameter.source(), ParameterSource::Value { value, .. } if *value == input)
        });
        let limit = match self.nest.region.f.ty(input) {
            _ if !is_parameter => return Some((low, high)),
            Type::Ptr(_) => self.limit.max(ADDRESS_LIMIT),
            _ => self.limit,
        };
        let (least, greatest) = type_range(limit + 1, true)?;
        Some((low.max(least), high.min(greatest)))
    }

    /// The test of the limit and then the conditions, less those that always hold.
    fn tests(&self, inputs: &BTreeSet<(Value, bool)>, conditions: &[Expr]) -> Option<Vec<Test>> {
        let mut within = Vec::new();
        for &(value, signed) in inputs {
            let (whole, (low, high)) = (self.whole(value, signed)?, self.input(value, signed)?);
            let input = Expr::Input { value, signed };
            within
                .extend((low > whole.0).then(|| Expr::Const(low).with(ExprOp::Le, input.clone())));
            within.extend((high < whole.1).then(|| input.with(ExprOp::Le, Expr::Const(high))));
        }
        let within = within.into_iter().reduce(|a, b| a.with(ExprOp::And, b));
        let mut tests = Vec::new();
        let mut add = |condition: &Expr, input: &dyn Fn(Value, bool) -> Option<Range>| {
            let range =
                |bits| Some((bits, condition.range(Ranges { input, counters: &[], bits })?));
            let (bits, range) = range(64).or_else(|| range(128))?;
            tests.extend((range != (1, 1)).then(|| Test { condition: condition.clone(), bits }));
            Some(())
        };
        within.iter().try_for_each(|within| add(within, &|v, signed| self.whole(v, signed)))?;
        conditions
            .iter()
            .try_for_each(|condition| add(condition, &|v, signed| self.input(v, signed)))?;
        Some(tests)
    }
}
