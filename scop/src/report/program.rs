//! Programs as plain data: all that a scheduler in another language needs.

use serde::{Deserialize, Serialize};

use super::analysis::Format;
use crate::ir::Function;
use crate::program::{self, Refusal};
use crate::{Error, Options};

/// The programs of some functions. `docs/scheduling.md` describes the JSON form.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Programs {
    format: Format,
    /// Each program, in the order of the functions.
    pub programs: Vec<Program>,
    /// Each loop that is in none, and each program that could not be written down.
    pub refused: Vec<Refused>,
}

/// See [`program::Program`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Program {
    /// The name of its function.
    pub function: String,
    /// The name of the block through which it is entered.
    pub entry: String,
    /// A union set.
    pub domain: String,
    /// A set of parameters.
    pub context: String,
    /// A union map from instances to elements.
    pub reads: String,
    /// The same for what they may write.
    pub writes: String,
    /// A union map from instances to those that must run later.
    pub validity: String,
    /// A union map from instances to those that should run soon after.
    pub proximity: String,
    /// A union map from instances to those that cannot run at the same time.
    pub coincidence: String,
    /// The original order, as a schedule tree.
    pub schedule: String,
    /// Its statements.
    pub statements: Vec<Statement>,
}

/// See [`program::Statement`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Statement {
    /// The name of its tuple.
    pub name: String,
    /// The name of the block in which it starts.
    pub block: String,
    /// The names of the headers of the loops around it, outermost first.
    pub loops: Vec<String>,
    /// A map from its counters to the source's induction values.
    pub to_source: String,
}

/// Loops that have no program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Refused {
    /// The name of their function.
    pub function: String,
    /// The name of the block through which they are entered.
    pub entry: String,
    /// A [`Refusal::code`].
    pub reason: String,
    /// The same in words.
    pub message: String,
}

impl Programs {
    /// Finds the programs of `f` and their dependences, and writes them down.
    ///
    /// # Errors
    ///
    /// If a budget that the caller set runs out, or ISL is cancelled.
    pub fn new(ctx: &isl_safe::Context, f: &Function, options: &Options) -> Result<Self, Error> {
        let found = program::detect(ctx, f, options)?;
        let (mut report, mut refused) = (Self::default(), found.refused().to_vec());
        for program in found.programs() {
            match Program::new(program) {
                Ok(program) => report.programs.push(program),
                Err(refusal) => refused.push((program.entry(), refusal.unless_interrupted(ctx)?)),
            }
        }
        report.refused.extend(refused.into_iter().map(|(entry, refusal)| Refused {
            function: f.name().to_owned(),
            entry: f.block_name(entry).to_owned(),
            reason: refusal.code().to_owned(),
            message: refusal.describe(f),
        }));
        Ok(report)
    }
}

impl Program {
    /// Computes a program's dependences, and writes it down.
    ///
    /// # Errors
    ///
    /// If its budget runs out.
    pub fn new(program: &program::Program) -> Result<Self, Refusal> {
        let (f, constraints) = (program.function(), program.schedule_constraints()?);
        let statement = |statement: &program::Statement| {
            Ok(Statement {
                name: statement.name().to_owned(),
                block: f.block_name(statement.block()).to_owned(),
                loops: statement.loops().iter().map(|&l| f.block_name(l).to_owned()).collect(),
                to_source: statement
                    .to_source()?
                    .gist_domain(statement.domain().clone())?
                    .to_str()?,
            })
        };
        Ok(Self {
            function: f.name().to_owned(),
            entry: f.block_name(program.entry()).to_owned(),
            domain: program.domain()?.to_str()?,
            context: program.context().to_str()?,
            reads: program.reads()?.to_str()?,
            writes: program.writes()?.to_str()?,
            validity: constraints.validity()?.to_str()?,
            proximity: constraints.proximity()?.to_str()?,
            coincidence: constraints.coincidence()?.to_str()?,
            schedule: program.schedule()?.to_str()?,
            statements: program
                .statements()
                .iter()
                .map(statement)
                .collect::<Result<_, Refusal>>()?,
        })
    }
}
