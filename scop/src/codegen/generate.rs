//! Puts a plan together.

use isl_safe::{AstBuild, AstNode, Schedule};
use rustc_hash::FxHashMap;

use super::apart::AliasClasses;
use super::ast::{self, Tree};
use super::conditions::conditions;
use super::overflow::Arithmetic;
use super::parallel::Races;
use super::plan::{Node, Plan};
use super::scan::scans;
use super::stages::Stages;
use super::temporary::{Temporary, expand, temporaries, within_limit};
use super::test::Purpose;
use crate::ir::Value;
use crate::program::original::Original;
use crate::program::scalars::Freedom;
use crate::program::{Body, Expr, Program, Refusal, lower};
use crate::schedule::{LegalSchedule, Verdict};

/// The part of a plan that depends on how its loops are made.
pub(super) struct Code {
    pub root: Node,
    pub ast: AstNode,
    pub temporaries: Vec<Temporary>,
    /// Whether the sizes are worth the new code. It is tested first.
    pub large: Option<Expr>,
}

impl Program<'_> {
    /// [Checks](Self::check) a schedule and generates its code.
    ///
    /// # Errors
    ///
    /// As `check` and [`LegalSchedule::plan`], and [`Refusal::Illegal`] with the witness in words.
    pub fn plan(&self, schedule: &Schedule) -> Result<Plan, Refusal> {
        match self.check(schedule)? {
            Verdict::Legal(legal) => legal.plan(),
            Verdict::Illegal(witness) => {
                Err(Refusal::Illegal(witness.describe(self.function(), self.scop())))
            }
        }
    }
}

impl LegalSchedule<'_> {
    /// How to build the program in this order.
    ///
    /// # Errors
    ///
    /// If its loops and tests cannot be built safely, or the budget runs out.
    pub fn plan(&self) -> Result<Plan, Refusal> {
        self.program.original.metered(|| self.generate())
    }

    fn generate(&self) -> Result<Plan, Refusal> {
        let (program, original) = (&self.program, &*self.program.original);
        let is_free = program.statements.freedom == Freedom::Expansion;
        let temporaries = match &self.order {
            Some(order) if is_free => temporaries(program, order, &[])?,
            _ => Vec::new(),
        };
        let races = is_free.then(|| Races::new(program, &temporaries)).transpose()?;
        // Whoever writes a schedule gets its loops, however sparse. Our own permutations do not.
        let must_be_dense = self.order.is_some() && !is_free;
        let ast = ast::build(&self.schedule, &original.running, must_be_dense, races.as_ref())?;
        let positions = program.statements().iter().map(|s| (s.name(), s.id().index())).collect();
        let root = Tree::new(&original.translator, positions).node(&ast, &original.running)?;
        self.assemble(Code { root, ast, temporaries, large: None })
    }

    /// Adds the bodies, the results and the tests.
    pub(super) fn assemble(&self, code: Code) -> Result<Plan, Refusal> {
        let Code { root, ast, temporaries, large } = code;
        let (program, original) = (&self.program, &*self.program.original);
        let scalars = &program.statements.scalars;
        let mut bodies: Vec<_> = program.statements().iter().map(|s| s.body().clone()).collect();
        bodies.iter_mut().for_each(|body| expand(body, &temporaries));
        let root = with_epilogue(program, root, &mut bodies)?;

        let exits = original.exits()?;
        let of_model = conditions(original, self.order.is_some() || original.assumes_of_memory())?;
        let mut conditions =
            Vec::from_iter(large.map(|large| (Purpose::Large, large)).into_iter().chain(of_model));
        conditions.extend(within_limit(&temporaries).map(|fits| (Purpose::Temporaries, fits)));
        let arithmetic = Arithmetic {
            original,
            root: &root,
            bodies: &bodies,
            temporaries: &temporaries,
            exits: &exits,
            conditions: &conditions,
            scans: &scans(original, self.order.is_some())?,
            stages: &Stages::default(),
        };
        let stages = &Stages::new(original, arithmetic.values())?;
        let arithmetic = Arithmetic { stages, ..arithmetic };
        let tests = arithmetic.tests().ok_or(Refusal::TooWide)?;
        let (first, tests) = stages.distribute(original, &arithmetic.values(), tests)?;
        Ok(Plan {
            header: original.entry(),
            blocks: original.region.blocks().collect(),
            variables: scalars.variables.clone(),
            results: scalars.results.clone(),
            reordered: self.reordered.clone(),
            reassociated: Vec::new(),
            alias_classes: AliasClasses::default(),
            arrays: loads_and_stores(original),
            schedule: self.schedule.clone(),
            bodies,
            temporaries,
            ast,
            first,
            tests,
            root,
            exits,
        })
    }
}

/// Appends the bodies that compute results after the loops, each at its block's last instance.
fn with_epilogue(
    program: &Program,
    mut root: Node,
    bodies: &mut Vec<Body>,
) -> Result<Node, Refusal> {
    let original = &*program.original;
    for body in lower::epilogue(original, &program.statements.scalars) {
        let block = body.pieces()[0].block();
        let last = Schedule::from_domain(original.last_instance(block)?.into())?;
        let last = AstBuild::from_context(original.running.clone())?.node_from_schedule(last)?;
        let name = original.region.statement(block).name();
        let mut tree =
            Tree::new(&original.translator, FxHashMap::from_iter([(name, bodies.len())]));
        root = Node::Sequence(vec![root, tree.node(&last, &original.running)?]);
        bodies.push(body);
    }
    Ok(root)
}

/// The loads and stores of each array.
fn loads_and_stores(original: &Original) -> Vec<Vec<Value>> {
    let (region, mut arrays) = (&original.region, vec![Vec::new(); original.scop().arrays().len()]);
    for access in region.blocks().flat_map(|block| region.statement(block).accesses()) {
        if let Some(array) = access.array().filter(|_| access.index().is_some()) {
            arrays[array].push(access.instruction());
        }
    }
    arrays
}
