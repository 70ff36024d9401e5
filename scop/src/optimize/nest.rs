//! One nest and the permutations of its loops: a narrow view of a `Program`.

use std::cell::OnceCell;
use std::rc::Rc;

use isl_safe::Context;

use crate::codegen::Plan;
use crate::dependence::Dependence;
use crate::ir::{Block, Function};
use crate::program::original::Original;
use crate::program::scalars::Freedom;
use crate::program::tree::Axes;
use crate::program::{Program, Refusal, Statements, span};
use crate::schedule::LegalSchedule;
use crate::schedule::flatten::FlatSchedule;
use crate::schedule::interchange::{self, Choice};
use crate::schedule::legality::{Violation, check};
use crate::schedule::permute::Order;
use crate::{Options, Scop};

/// Whether an order gives the same results, for the parameters that pass its plan's tests.
#[derive(Clone, Debug)]
pub enum Legality {
    /// It does.
    Legal,
    /// It would run the sinks of these pairs before their sources. Other writes may lie between the
    /// two. A scalar can have anti and output dependences here: it gets one variable.
    Illegal(Dependence),
}

/// A loop with all that is inside it, modelled on its own so that its parameters are known before
/// it starts. Its plans have no temporary array and mark no parallel loop. For those, and for any
/// other schedule, take a [`Program`].
#[derive(Debug)]
pub struct Nest<'a> {
    original: Rc<Original<'a>>,
    axes: Axes,
    /// With scalars in variables, and with DeLICM.
    statements: [OnceCell<Rc<Statements>>; 2],
}

/// A legal order's schedule, or the witness if it was asked for.
type Checked<'a> = Result<LegalSchedule<'a>, Option<Dependence>>;

impl<'a> Nest<'a> {
    /// Models the loop that `header` heads.
    ///
    /// # Errors
    ///
    /// Why it cannot be generated again in any order.
    pub fn new(
        ctx: &Context,
        f: &'a Function,
        header: Block,
        options: &Options,
    ) -> Result<Self, Refusal> {
        if crate::ir::cfg::LoopForest::new(f).headed_by(header).is_none() {
            return Err(crate::Error::NotALoop.into());
        }
        let model = |options: &Options| span::model(ctx, f, &[header], options, Freedom::Variables);
        let original =
            Rc::new(model(options).or_else(|why| span::without_assuming(why, options, model))?);
        let axes = original.metered(|| Ok(interchange::axes(&original.region)?))?;
        Ok(Self { original, axes, statements: Default::default() })
    }

    /// Its model.
    pub fn scop(&self) -> &Scop {
        self.original.scop()
    }

    pub(super) fn is_speculative(&self) -> bool {
        self.original.is_speculative()
    }

    /// Whether an order is legal, and if not, a dependence that it violates.
    ///
    /// # Errors
    ///
    /// If the nest has no such loops, or the budget runs out.
    pub fn legality(&self, order: &Order) -> Result<Legality, Refusal> {
        let witness = self.original.metered(|| self.check(order, true))?.err().flatten();
        Ok(witness.map_or(Legality::Legal, Legality::Illegal))
    }

    /// The legal order with the shortest strides that the cost model does not expect to be slower.
    ///
    /// # Errors
    ///
    /// If the budget runs out.
    pub fn best_order(&self) -> Result<Choice, Refusal> {
        self.order_for(true)
    }

    pub(super) fn order_for(&self, speed: bool) -> Result<Choice, Refusal> {
        self.original.metered(|| {
            let mut check = |order: &Order, explain| Ok(self.check(order, explain)?.map(drop));
            interchange::best(&self.program(Freedom::DeLicm)?, &self.axes, speed, &mut check)
        })
    }

    /// How to build the nest in this order.
    ///
    /// # Errors
    ///
    /// If the order is not legal, or its loops and tests cannot be built safely.
    pub fn plan(&self, order: &Order) -> Result<Plan, Refusal> {
        self.original.metered(|| match self.check(order, true)? {
            Ok(legal) => legal.plan(),
            Err(witness) => {
                let describe =
                    |found: Dependence| found.describe(self.original.region.f, self.scop());
                Err(Refusal::Illegal(witness.map(describe).unwrap_or_default()))
            }
        })
    }

    /// DeLICM costs loads and stores, so it is used only where the order needs it.
    fn check(&self, order: &Order, explain: bool) -> Result<Checked<'a>, Refusal> {
        let old = self.original.tree();
        let tree = order.applied_to(&old).ok_or(Refusal::NoSuchLoops)?;
        let mut program = self.program(Freedom::Variables)?;
        if tree == old {
            return Ok(Ok(LegalSchedule::unchanged(program)?));
        }
        loop {
            let schedule = program.schedule_of(&tree, &self.axes)?;
            let flat = FlatSchedule::new(&program, &schedule)?;
            let Violation { conflict, pairs } = match check(&program, schedule, flat)? {
                Ok(legal) => return Ok(Ok(legal)),
                Err(violation) => violation,
            };
            let freer = self.program(Freedom::DeLicm)?;
            if program.statements.freedom == Freedom::DeLicm
                || !freer.statements.scalars.uses_delicm
            {
                let witness = explain.then(|| conflict.dependence_of_blocks(&program, pairs));
                return Ok(Err(witness.transpose()?));
            }
            program = freer;
        }
    }

    fn program(&self, freedom: Freedom) -> Result<Program<'a>, Refusal> {
        let cell = &self.statements[usize::from(freedom == Freedom::DeLicm)];
        let statements = match cell.get() {
            Some(statements) => statements,
            None => {
                let statements = Rc::new(Statements::new(&self.original, freedom)?);
                cell.get_or_init(|| statements)
            }
        };
        Ok(Program { original: self.original.clone(), statements: statements.clone() })
    }
}
