//! The plan of a tree that the optimiser has chosen.
//!
//! Its schedule is checked like any other. Each [`Hint`](super::Hint) is then verified on its own,
//! from the accesses and the storage, so that nothing relies on the search.

mod bounds;
mod loops;
mod register_tile;
mod split;
mod tile_dependences;
mod volume;

use isl_safe::{AstBuild, Schedule};

use super::apart::AliasClasses;
use super::generate::Code;
use super::parallel::Races;
use super::temporary::temporaries;
use super::{Node, Plan};
use crate::program::{Program, Refusal};
use crate::schedule::Verdict;
use crate::schedule::arrangement::{JamKey, Tree};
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
    let temporaries = match &legal.order {
        Some(order) => temporaries(program, order, &innermost(tree, domains.len()))?,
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

/// For each statement, the counter along which its vectors run.
fn innermost(tree: &Tree, statements: usize) -> Vec<Option<usize>> {
    let mut found = vec![None; statements];
    tree.walk(&mut |part| match part {
        Tree::Loop(own, body) if !body.has_loop() && !own.dimension.is_skewed => {
            body.statements().into_iter().for_each(|at| found[at] = own.axis(at));
        }
        _ => {}
    });
    found
}

const NOTHING: Node = Node::Sequence(Vec::new());
