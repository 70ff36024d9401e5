//! A region's dependences, reductions and parallel loops as plain data.
//!
//! `docs/dependences.md` describes the JSON form.

use isl_safe::{Map, Result};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::ir::{Block, Function, Value};
use crate::{Error, Options, depend};

/// See [`depend::Dependences`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dependences {
    /// Why there is no result. The other fields are then empty, and say nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Problem>,
    /// The original order, as a schedule tree.
    pub schedule: Option<String>,
    /// One entry for each of the region's loops, in the same order.
    pub loops: Vec<Loop>,
    /// The reductions that some loop carries.
    pub reductions: Vec<Reduction>,
    /// Those that it would carry under their [`proviso`](Reduction::proviso).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reductions_if_allowed: Vec<Reduction>,
    /// Every dependence between two different statement instances. Scalars have only flow
    /// dependences, so it is no validity relation: see [`depend::Dependences::all`].
    pub all: Vec<Dependence>,
}

/// See [`depend::Refusal`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Problem {
    /// A [`Refusal::code`](depend::Refusal::code).
    pub reason: String,
    /// The reason in words.
    pub message: String,
}

/// See [`depend::LoopDependences`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Loop {
    /// Its header.
    pub header: String,
    /// Whether it is parallel.
    pub parallelism: Parallelism,
    /// Whether it is parallel where no two arrays overlap.
    pub parallelism_if_apart: Parallelism,
    /// The positions in [`Dependences::all`] of those that it carries.
    pub carried: Vec<usize>,
}

/// See [`depend::Parallelism`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Parallelism {
    /// Its iterations may run in any order.
    Parallel,
    /// They may, but some update one accumulator.
    Reductions,
    /// They may not.
    Sequential {
        /// The position in [`Dependences::all`] of one that forbids it.
        carries: usize,
    },
    /// Each iteration decides from data whether another follows.
    Uncounted,
    /// No run for which the dependences hold enters it.
    #[serde(rename = "never-valid")]
    NeverValid,
    /// As `Reductions`, if floating-point updates may be reassociated. The IR does not allow that.
    Reassociation {
        /// The position in [`Dependences::all`] of one that forbids it until then.
        carries: usize,
    },
    /// As `Reductions`, if the code that a flag skips may run in every iteration.
    Speculation {
        /// The position in [`Dependences::all`] of one that forbids it until then.
        carries: usize,
    },
    /// As `Reductions`, if each iteration has its own copy of the stack arrays that it writes before
    /// it reads them.
    Privatization {
        /// The position in [`Dependences::all`] of one that forbids it until then.
        carries: usize,
    },
}

/// See [`depend::Reduction`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reduction {
    /// The name of its [`Operator`](depend::Operator), such as `add` or `smax`.
    pub operator: String,
    /// The name of its [`Proviso`](depend::Proviso), such as `reassociation`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proviso: Option<String>,
    /// The accumulator.
    pub cell: Cell,
    /// The values that fold something in, such as `%sum`.
    pub updates: Vec<String>,
    /// The headers of the loops whose iterations may update it in any order.
    pub loops: Vec<String>,
}

/// See [`depend::Cell`]. An array goes by the name of its tuple.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Cell {
    /// An element of an array.
    Array {
        /// Which.
        array: String,
    },
    /// Memory that two arrays share, if they overlap.
    Overlap {
        /// Which.
        arrays: [String; 2],
    },
    /// Any memory.
    Memory,
    /// A value of the function.
    Scalar {
        /// Its name, such as `%sum`.
        value: String,
    },
    /// Nothing but the order of side effects.
    Order,
    /// C's `errno`, if an array is that.
    Errno {
        /// Which.
        array: String,
    },
}

/// See [`depend::Dependence`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dependence {
    /// Flow, anti or output.
    pub kind: Kind,
    /// What both ends touch.
    pub cell: Cell,
    /// The end that runs first.
    pub source: Site,
    /// The end that runs later.
    pub sink: Site,
    /// From instances of the source's statement to instances of the sink's.
    pub relation: String,
    /// For each loop around both, outermost first: the distance as a decimal number if it is
    /// constant, and otherwise one of `+`, `0+`, `-`, `0-` and `*`.
    pub distances: Vec<String>,
    /// Whether every pair does occur, with no write between its ends, if no arrays overlap.
    pub exact: bool,
    /// Whether it only passes on the accumulator of a reduction.
    pub reduction: bool,
}

/// See [`depend::Kind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The sink reads what the source wrote.
    Flow,
    /// The sink overwrites what the source read.
    Anti,
    /// The sink overwrites what the source wrote.
    Output,
}

/// See [`depend::Site`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Site {
    /// The statement's block.
    pub block: String,
    /// The instruction's or phi's name, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// Its position among its block's loads and stores, if it is one of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    /// Whether it is the end of the block: its branch, and the values that its edges pass on.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub end: bool,
    /// Its line in the IR.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Its line in the source program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_line: Option<u32>,
    /// Where it stands in the user's own code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<super::Position>,
}

impl Dependences {
    /// Computes the dependences of a region of `f`, and writes them down.
    ///
    /// # Errors
    ///
    /// If a budget that the caller set runs out, or ISL is cancelled.
    pub fn new(
        f: &Function,
        scop: &crate::Scop,
        options: &Options,
    ) -> std::result::Result<Self, Error> {
        let (loops, reductions, reductions_if_allowed, all) = Default::default();
        let mut report =
            Self { refusal: None, schedule: None, loops, reductions, reductions_if_allowed, all };
        let found = match depend::Dependences::new(f, scop, options) {
            Ok(found) => found,
            Err(refusal) => {
                let refusal = refusal.unless_interrupted(&scop.context().ctx())?;
                let (reason, message) = (refusal.code().to_owned(), refusal.describe(f));
                return Ok(Self { refusal: Some(Problem { reason, message }), ..report });
            }
        };
        let mut writer = Writer { f, scop, printed: FxHashMap::default() };
        report.schedule = Some(depend::schedule(scop)?.to_str()?);
        report.loops.extend(found.loops().iter().map(|found| writer.verdict(found)));
        report.reductions.extend(found.reductions().iter().map(|found| writer.reduction(found)));
        let if_allowed = found.reductions_if_allowed().iter();
        report.reductions_if_allowed.extend(if_allowed.map(|found| writer.reduction(found)));
        let all = found.all().iter().map(|found| writer.dependence(found));
        report.all = all.collect::<Result<_>>()?;
        Ok(report)
    }
}

struct Writer<'a> {
    f: &'a Function,
    scop: &'a crate::Scop,
    /// The last relation between each two blocks, and its text. Their accesses often share one.
    printed: FxHashMap<[Block; 2], (Map, String)>,
}

impl Writer<'_> {
    fn verdict(&self, found: &depend::LoopDependences) -> Loop {
        let parallelism = |parallelism| match parallelism {
            depend::Parallelism::Parallel => Parallelism::Parallel,
            depend::Parallelism::Reductions => Parallelism::Reductions,
            depend::Parallelism::Carries(carries) => Parallelism::Sequential { carries },
            depend::Parallelism::Uncounted => Parallelism::Uncounted,
            depend::Parallelism::NeverValid => Parallelism::NeverValid,
            depend::Parallelism::Reassociation(carries) => Parallelism::Reassociation { carries },
            depend::Parallelism::Speculation(carries) => Parallelism::Speculation { carries },
            depend::Parallelism::Privatization(carries) => Parallelism::Privatization { carries },
        };
        Loop {
            header: self.f.block_name(found.header()).to_owned(),
            parallelism: parallelism(found.parallelism()),
            parallelism_if_apart: parallelism(found.parallelism_if_apart()),
            carried: found.carried().to_vec(),
        }
    }

    fn reduction(&self, found: &depend::Reduction) -> Reduction {
        Reduction {
            operator: found.operator().to_string(),
            proviso: found.proviso().map(|proviso| proviso.to_string()),
            cell: self.cell(found.cell()),
            updates: found.updates().iter().map(|&update| self.f.value_label(update)).collect(),
            loops: found.loops().iter().map(|&at| self.f.block_name(at).to_owned()).collect(),
        }
    }

    fn dependence(&mut self, found: &depend::Dependence) -> Result<Dependence> {
        Ok(Dependence {
            kind: match found.kind() {
                depend::Kind::Flow => Kind::Flow,
                depend::Kind::Anti => Kind::Anti,
                depend::Kind::Output => Kind::Output,
            },
            cell: self.cell(found.cell()),
            source: self.site(found.source()),
            sink: self.site(found.sink()),
            relation: self.relation(found)?,
            distances: found.distances().iter().map(ToString::to_string).collect(),
            exact: found.is_exact(),
            reduction: found.is_reduction(),
        })
    }

    fn relation(&mut self, found: &depend::Dependence) -> Result<String> {
        let (blocks, relation) = ([found.source().block(), found.sink().block()], found.relation());
        if let Some((last, text)) = self.printed.get(&blocks)
            && last.plain_is_equal(relation)?
        {
            return Ok(text.clone());
        }
        let text = relation.to_str()?;
        self.printed.insert(blocks, (relation.clone(), text.clone()));
        Ok(text)
    }

    fn cell(&self, cell: depend::Cell) -> Cell {
        let name = |array: usize| self.scop.arrays()[array].name().to_owned();
        match cell {
            depend::Cell::Array(array) => Cell::Array { array: name(array) },
            depend::Cell::Overlap(a, b) => Cell::Overlap { arrays: [a, b].map(name) },
            depend::Cell::Errno(array) => Cell::Errno { array: name(array) },
            depend::Cell::Memory => Cell::Memory,
            depend::Cell::Scalar(value) => Cell::Scalar { value: self.f.value_label(value) },
            depend::Cell::Order => Cell::Order,
        }
    }

    fn site(&self, site: depend::Site) -> Site {
        let (f, block, instruction) = (self.f, site.block(), site.instruction());
        let location = instruction.map_or(f.terminator_location(block), |at| f.value_location(at));
        let index = |instruction: Value| {
            let accesses = self.scop.statement(block)?.accesses();
            accesses.iter().find(|access| access.instruction() == instruction)?.index()
        };
        let named = instruction.filter(|&value| !f.value_name(value).is_empty());
        Site {
            block: f.block_name(block).to_owned(),
            value: named.map(|value| f.value_label(value)),
            index: instruction.and_then(index),
            end: instruction.is_none(),
            line: location.line(),
            source_line: location.source_line(),
            position: None,
        }
    }
}
