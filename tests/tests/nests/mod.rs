//! Dependences, interchange and schedules on nests that are written out in the tests.

mod copies;
mod counts;
mod dependences;
mod guarded;
mod iterators;
mod limits;
mod optimize;
mod orders;
mod programs;
mod promoted;
mod reductions;
mod schedules;
mod shapes;
mod text;

use isl_safe::Context;
use scop::Options;
use scop::depend::Dependences;
use scop::ir::{Block, Function};
use scop::llvm::{Goal, Module, Outcome, Rewritten};
use scop_tests::check::{self, Tally, Written};

/// The header of the loop with this counter.
fn header(f: &Function, counter: &str) -> Block {
    f.block_named(&format!("{counter}.head")).or(f.block_named(counter)).unwrap()
}

/// The counter of the loop with this header.
fn counter(f: &Function, header: Block) -> &str {
    f.block_name(header).trim_end_matches(".head")
}

/// The region that holds the loop with this counter, and its dependences.
fn dependences(f: &Function, counter: &str) -> (scop::Scop, Dependences) {
    let options = Options::default().with_values(true);
    let analysis = scop::analyze(&Context::new(), f, &options).unwrap();
    let (scop, _) = analysis.find_loop(header(f, counter)).unwrap();
    (scop.clone(), Dependences::new(f, scop, &options).unwrap())
}

/// Rewrites a module, and holds its first function against the original in the interpreter.
fn rewrite(module: &Module, goal: Goal) -> (Rewritten, Tally) {
    let new = scop::llvm::interchange(&Context::new(), module, &Options::default(), goal).unwrap();
    let tally = compare(module, new.text());
    (new, tally)
}

fn compare(module: &Module, text: &str) -> Tally {
    let new = scop::llvm::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let [old, new] = [module, &new].map(|module| module.functions().next().unwrap());
    let mut tally = Tally::default();
    let runs = check::runs(old, 1, 24, &mut tally);
    let written = [Written::new(old, module.text()), Written::new(new, text)];
    check::rewritten(&written[0], &written[1], &runs, &mut tally)
        .unwrap_or_else(|failure| panic!("{failure}\n{text}"));
    assert!(tally.get("rewritten runs") > 0, "{tally}");
    tally
}

/// What became of the first nest: its new order, `best`, `blocked`, `unknown`, or the code of a refusal.
fn outcome(module: &Module, new: &Rewritten) -> String {
    let f = module.functions().next().unwrap();
    match new.nests()[0].outcome() {
        Outcome::Generated { order, .. } => {
            let names =
                |loops: &[_]| Vec::from_iter(loops.iter().map(|&at| counter(f, at))).join(" ");
            Vec::from_iter(order.permutations().map(names)).join(", ")
        }
        Outcome::Blocked { .. } => "blocked".to_owned(),
        Outcome::Refused(refusal) => refusal.code().to_owned(),
        Outcome::UnknownStrides { .. } => "unknown".to_owned(),
        _ => "best".to_owned(),
    }
}
