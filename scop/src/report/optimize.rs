//! The optimiser's account of a module, as plain data.

use serde::{Deserialize, Serialize};

use super::analysis::Format;
use super::{Position, demangle};
use crate::ir::{Block, Function};
use crate::llvm::DebugInfo;
use crate::optimize::{Account, Decision};

/// What became of each nest. `docs/optimize.md` describes the JSON form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    format: Format,
    /// In the order of the functions.
    pub nests: Vec<Nest>,
}

/// See [`Account`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Nest {
    /// The name of its function.
    pub function: String,
    /// The same [demangled](super::demangle), if it is a symbol of Rust or C++.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub demangled: Option<String>,
    /// The header of each outermost loop.
    pub headers: Vec<String>,
    /// The line of the first one in the IR.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Where it stands in the source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    /// Whether it has new code.
    pub rewritten: bool,
    /// If so, what was done.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Remark>,
    /// If not, why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Remark>,
    /// How many times as fast the cost model expects the best order to be, to two decimals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gain: Option<f64>,
    /// The run-time tests, in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<String>,
}

/// A change or a reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Remark {
    /// A name for its kind that never changes.
    pub code: String,
    /// It in words.
    pub message: String,
}

impl Nest {
    /// An account of `f`, which is a function of `debug`'s module. A loop is called by its variable in
    /// the source, or else by its header.
    pub fn new(f: &Function, account: &Account, debug: &DebugInfo<'_>) -> Self {
        let (first, origins) =
            (account.headers()[0], std::cell::LazyCell::new(|| debug.origins(f)));
        let name = |header: Block| {
            let counts = |param: &&_| matches!(f.ty(**param), crate::ir::Type::Int(_));
            let mut counters = f.params(header).iter().filter(counts);
            let only =
                counters.next().filter(|_| counters.next().is_none() && debug.has_locations());
            only.and_then(|&own| origins.name(own, None))
                .unwrap_or_else(|| format!("%{}", f.block_name(header)))
        };
        let remark = |code: &str, message| Remark { code: code.to_owned(), message };
        let (mut changes, mut tests, mut gain) = (Vec::new(), Vec::new(), None);
        let reason = match account.decision() {
            Decision::Rewritten { changes: own, gain: expected, tests: guards } => {
                changes.extend(own.iter().map(|own| remark(own.code(), own.describe(&name))));
                tests.extend(guards.iter().map(|own| own.describe(f)));
                gain = Some(expected);
                None
            }
            Decision::Kept { gain: expected } => {
                gain = Some(expected);
                Some(remark(
                    "no-gain",
                    "no legal order is expected to be clearly faster".to_owned(),
                ))
            }
            Decision::Skipped(why) => Some(remark(why.code(), why.to_string())),
            Decision::Refused(why) => Some(remark(why.code(), why.describe(f))),
        };
        Self {
            function: f.name().to_owned(),
            demangled: demangle(f.name()),
            headers: account.headers().iter().map(|&own| f.block_name(own).to_owned()).collect(),
            line: f.block_location(first).line(),
            position: debug.has_locations().then(|| Position::of_loop(debug, f, first)).flatten(),
            rewritten: reason.is_none(),
            gain: gain.filter(|own| own.is_finite()).map(|own| (own * 100.0).round() / 100.0),
            changes,
            reason,
            tests,
        }
    }
}
