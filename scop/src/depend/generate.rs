//! Putting a plan together.

use isl_safe::{AstBuild, Schedule, Set};

use super::legality::Arrangement;
use super::nest::Nest;
use super::overflow::Arithmetic;
use super::plan::{Node, Plan};
use super::tree::Axes;
use super::{Expr, Refusal, body, guard, idle};
use crate::ir::Value;
use crate::ir::cfg::Edge;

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

    let arithmetic =
        Arithmetic { nest, root: &root, bodies: &bodies, exits: &exits, conditions: &conditions };
    let tests = arithmetic.tests().ok_or(Refusal::TooWide)?;
    let mut inputs: Vec<_> = arithmetic.inputs().into_iter().map(|input| input.0).collect();
    inputs.dedup();
    Ok(Plan {
        header: nest.blocks[0],
        blocks: nest.blocks.clone(),
        prologue: guard::prologue(nest, &inputs)?,
        variables: lowering.storage.variables.clone(),
        results: lowering.storage.results.clone(),
        bodies,
        reordered: reordered.clone(),
        arrays: loads_and_stores(nest),
        schedule,
        ast,
        inputs,
        tests,
        root,
        exits,
    })
}

fn loads_and_stores(nest: &Nest) -> Vec<Vec<Value>> {
    let mut arrays = vec![Vec::new(); nest.scop().arrays().len()];
    for access in nest.region.looped().flat_map(|(_, statement)| statement.accesses()) {
        if let Some(array) = access.array().filter(|_| access.index().is_some()) {
            arrays[array].push(access.instruction());
        }
    }
    arrays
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
