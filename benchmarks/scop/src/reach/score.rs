//! Whether the report of `scop deps --json` on one kernel says what its label does.

use anyhow::{Context as _, Result};
use isl_safe::{Context, DimType, Set};
use scop::cfg::LoopForest;
use scop::ir::{Block, Function};
use serde_json::Value;

use super::kernels::Label;

/// A model that holds only for fewer iterations of the outermost loop holds for no real run.
const LONG_RUN: i32 = 10;

pub enum Outcome {
    Reached,
    /// The report says less than the label.
    Missed(String),
    /// It contradicts the label.
    Wrong(String),
}

/// What the report says of an outermost loop of the IR. Unswitching makes several of a source loop.
struct Nest<'a> {
    header: &'a str,
    /// The `is` of its `parallelism_if_apart`.
    verdict: &'a str,
    /// The `cell` of each dependence that it carries.
    carried: Vec<&'a Value>,
    /// The `cell` of the one that the verdict names, or null.
    obstacle: &'a Value,
    /// Whether no nest of the kernel is deeper, and its innermost statements run in a valid long
    /// run. That rules out a clone for rows of length 0, and a model that holds only for those.
    works: bool,
}

impl Nest<'_> {
    fn is_parallel(&self) -> bool {
        self.verdict == "parallel"
    }

    fn is_parallel_but_for_reductions(&self) -> bool {
        matches!(self.verdict, "parallel" | "reductions" | "reassociation")
    }

    fn describe(&self) -> String {
        let on = if self.obstacle.is_null() { "".into() } else { format!(" on {}", self.obstacle) };
        format!("{} is {}{on}", self.header, self.verdict)
    }
}

/// Scores `function`, of which `report` is the entry in `functions`.
pub fn score(function: &Function, report: &Value, label: Label) -> Result<Outcome> {
    let forest = LoopForest::new(function);
    let Some(deepest) = forest.loops().iter().map(|found| found.depth()).max() else {
        return Ok(Outcome::Missed("the function has no loop".into()));
    };
    let (mut nests, mut unmodelled) = (Vec::new(), None);
    for outermost in forest.loops().iter().filter(|found| found.parent().is_none()) {
        let blocks = forest.blocks(outermost.header());
        let is_deepest = |&b: &Block| forest.around(b).is_some_and(|l| l.depth() == deepest);
        let names: Vec<_> = blocks.iter().map(|&block| function.block_name(block)).collect();
        let header = function.block_name(outermost.header());
        match verdict_on(report, header) {
            Ok((region, mut nest)) => {
                nest.works = blocks.iter().any(is_deepest) && runs_long(region, &names)?;
                nests.push(nest);
            }
            Err(reason) => unmodelled = unmodelled.or(Some(format!("{header} {reason}"))),
        }
    }

    let wrong = nests.iter().filter(|nest| nest.works).find(|nest| match label {
        Label::Parallel => false,
        Label::Reductions => unmodelled.is_none() && nests.iter().all(Nest::is_parallel),
        Label::Sequential => nest.is_parallel_but_for_reductions(),
    });
    if let Some(nest) = wrong {
        return Ok(Outcome::Wrong(nest.describe()));
    }
    let short = nests.iter().find(|nest| match label {
        Label::Parallel => !nest.is_parallel(),
        Label::Reductions => !nest.is_parallel_but_for_reductions(),
        Label::Sequential => {
            let on_array = nest.carried.iter().any(|cell| cell["is"] == "array");
            nest.works && !(nest.verdict == "sequential" && on_array)
        }
    });
    Ok(match unmodelled.or(short.map(Nest::describe)) {
        Some(reason) => Outcome::Missed(reason),
        None if nests.iter().any(|nest| nest.works) => Outcome::Reached,
        None => Outcome::Missed("the model holds for no long run".into()),
    })
}

/// The region and the verdict of the loop at `header`, or why it has none.
fn verdict_on<'a>(report: &'a Value, header: &'a str) -> Result<(&'a Value, Nest<'a>), String> {
    let headed = |list: &'a Value| items(list).iter().find(|found| found["header"] == header);
    if let Some(rejection) = headed(&report["rejected"]) {
        let (code, message) = (text(&rejection["reason"]), text(&rejection["message"]));
        return Err(format!("is rejected, {code}: {message} (line {})", rejection["line"]));
    }
    let region = items(&report["scops"]).iter().find(|region| headed(&region["loops"]).is_some());
    let region = region.ok_or("is not in the report")?;
    let dependences = &region["dependences"];
    let found = headed(&dependences["loops"])
        .ok_or_else(|| format!("has no dependences: {}", dependences["refusal"]))?;
    let cell = |at: &Value| at.as_u64().map(|at| &dependences["all"][at as usize]["cell"]);
    let verdict = &found["parallelism_if_apart"];
    let nest = Nest {
        header,
        verdict: text(&verdict["is"]),
        carried: items(&found["carried"]).iter().filter_map(cell).collect(),
        obstacle: cell(&verdict["carries"]).unwrap_or(&Value::Null),
        works: false,
    };
    Ok((region, nest))
}

/// Whether, for some parameters that the model holds for, one of the innermost statements among
/// `blocks` runs in iteration [`LONG_RUN`] of the outermost loop or later.
fn runs_long(region: &Value, blocks: &[&str]) -> Result<bool> {
    let ctx = Context::new();
    let set = |field: &Value| {
        Set::parse(&ctx, text(field)).with_context(|| format!("the report's {field} is no set"))
    };
    let mut domains = Vec::new();
    for statement in items(&region["statements"]) {
        if blocks.contains(&text(&statement["block"])) {
            let domain = set(&statement["domain"])?;
            domains.push((domain.dim(DimType::Set)?, domain));
        }
    }
    let innermost = domains.iter().map(|&(depth, _)| depth).max();
    for (_, domain) in domains.into_iter().filter(|&(depth, _)| Some(depth) == innermost) {
        let mut late = domain.lower_bound_si(DimType::Set, 0, LONG_RUN - 1)?;
        for field in ["context", "valid", "accesses_valid"] {
            late = late.intersect_params(set(&region[field])?)?;
        }
        if !late.is_empty()? {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(string: &Value) -> &str {
    string.as_str().unwrap_or_default()
}
