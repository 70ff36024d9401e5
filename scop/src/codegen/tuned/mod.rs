//! The plan of a tree that the optimiser has chosen.
//!
//! Its schedule is checked like any other. Each [`Hint`](super::Hint) is then verified on its own,
//! from the accesses and the storage, so that nothing relies on the search.

mod bounds;
mod loops;
mod register_tile;
mod split;
mod volume;

use isl_safe::{AstBuild, Schedule};

use super::apart::AliasClasses;
use super::generate::Code;
use super::parallel::Races;
use super::temporary::{Layout, temporaries};
use super::{Node, Plan};
use crate::program::{Program, Refusal};
use crate::schedule::Verdict;
use crate::schedule::arrangement::{JamKey, Loop, Tree};
use crate::schedule::cost::Model;
use crate::schedule::search::Threshold;
use loops::Loops;

/// Why a tree has no plan.
pub(crate) enum Obstacle {
    /// Dependences rule this register tile out.
    Jam(JamKey),
    Refused(Refusal),
}

impl<E: Into<Refusal>> From<E> for Obstacle {
    fn from(error: E) -> Self {
        Self::Refused(error.into())
    }
}

pub(crate) fn plan(
    program: &Program,
    model: &Model,
    tree: &Tree,
    threshold: &Threshold,
    reassociates: bool,
) -> Result<Plan, Obstacle> {
    let domains = Vec::from_iter(program.statements().iter().map(|own| own.domain().clone()));
    let legal = match program.check(&tree.schedule(&domains)?)? {
        Verdict::Legal(legal) => legal,
        Verdict::Illegal(witness) => {
            return Err(
                Refusal::Illegal(witness.describe(program.function(), program.scop())).into()
            );
        }
    };
    let mut layouts = vec![Layout::default(); domains.len()];
    lay_out(tree, &mut layouts);
    let temporaries = match &legal.order {
        Some(order) => temporaries(program, order, &layouts)?,
        None => Vec::new(),
    };
    let races = Races::new(program, &temporaries)?;
    let root = Loops { program, model, races: &races, temporaries: &temporaries }.root(tree)?;
    let nothing = Schedule::empty(program.context().space()?)?;
    let code = Code {
        ast: AstBuild::from_context(model.hull.clone())?.node_from_schedule(nothing)?,
        large: volume::any(program, model, threshold)?,
        root,
        temporaries,
    };
    let sums =
        model.profiles.iter().flat_map(|own| &own.sums).flat_map(|sum| sum.1.iter().copied());
    Ok(Plan {
        alias_classes: AliasClasses::new(program),
        reassociated: sums.filter(|_| reassociates).collect(),
        ..legal.assemble(code)?
    })
}

/// Notes for each statement the counters along which its vectors and its threads run.
fn lay_out(tree: &Tree, layouts: &mut [Layout]) {
    let axes = |own: &Loop, body: &Tree| {
        Vec::from_iter(body.statements().into_iter().filter_map(|at| Some((at, own.axis(at)?))))
    };
    tree.walk(&mut |part| match part {
        Tree::Loop(own, body) if !body.has_loop() && !own.dimension.is_skewed => {
            axes(own, body).into_iter().for_each(|(at, axis)| layouts[at].vector = Some(axis));
        }
        Tree::Threads(_, inside) | Tree::Wavefront(_, inside)
            if let Tree::Loop(own, body) = &**inside =>
        {
            axes(own, body).into_iter().for_each(|(at, axis)| layouts[at].threads = Some(axis));
        }
        _ => {}
    });
}

const NOTHING: Node = Node::Sequence(Vec::new());
