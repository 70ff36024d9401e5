//! The worker: runs the trials of its functions, and ends at the first finding.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::process::{self, ExitCode};

use crate::trial::{Outcome, Planned, Trial};
use crate::{Call, Options};

#[link(name = "asan")]
unsafe extern "C" {
    safe fn __sanitizer_get_current_allocated_bytes() -> usize;
    safe fn __lsan_do_recoverable_leak_check() -> i32;
}

/// Enough for every sample, and an end to what would run for ever.
pub const AMPLE: u64 = 60_000;

/// The calls that take each type.
type Takers<'a> = BTreeMap<&'a str, Vec<&'a Call>>;

pub fn finding(message: &str) -> ! {
    eprintln!("{message}");
    process::exit(1)
}

pub fn work(options: &Options, calls: &[&Call], chosen: &[&Call], from: usize) -> ExitCode {
    // What the first print and the first panic allocate stays.
    println!();
    drop(panic::catch_unwind(|| panic::resume_unwind(Box::new(Planned))));
    drop(isl_safe::Context::for_thread());
    let count = if options.once { 1 } else { usize::MAX };
    let mut all = Takers::new();
    for call in calls {
        call.1.iter().for_each(|kind| all.entry(kind).or_default().push(call));
    }
    for (index, call) in chosen.iter().enumerate().skip(from).step_by(options.jobs).take(count) {
        println!("@{index}");
        let name = call
            .0
            .bytes()
            .fold(options.seed, |hash, byte| hash.wrapping_mul(131) ^ u64::from(byte));
        let mut dice = fastrand::Rng::with_seed(name);
        // Damaged text takes many more tries to get anywhere than other arguments do.
        let trials = options.trials * if call.0.ends_with("read_from_str") { 20 } else { 1 };
        let mut successes = 0;
        for tried in 0..trials * 12 {
            // A function that few arguments suit gets more tries.
            if tried >= trials && successes > options.trials / 8 {
                break;
            }
            println!();
            let seed = dice.u64(..);
            let Some(whole) = attempt(call, seed, AMPLE, &all) else { continue };
            println!("+");
            successes += 1;
            let step = whole.spent.div_ceil(options.budgets.max(1)).max(1);
            for start in (0..whole.spent).step_by(step as usize).take(options.budgets as usize) {
                let cut = attempt(call, seed, start + dice.u64(..step), &Takers::new());
                let differs = |cut: &Outcome| {
                    // Describing the arguments, which only the first run does, can reorder them.
                    let plain = || attempt(call, seed, AMPLE - 1, &Takers::new());
                    cut.digest != whole.digest && plain().is_none_or(|it| it.digest != cut.digest)
                };
                if let Some(cut) = cut.filter(differs) {
                    finding(&format!("another result after {} operations", cut.spent));
                }
            }
        }
    }
    ExitCode::SUCCESS
}

/// One call in a new context, and then a few of `all` on its result. Returns how the first went.
fn attempt(call: &Call, seed: u64, budget: u64, all: &Takers) -> Option<Outcome> {
    let before = __sanitizer_get_current_allocated_bytes();
    let trial = Trial::new(seed, budget);
    let first = step(&trial, call);
    let mut last = first;
    for _ in 0..2 {
        let Some(Outcome { kind, .. }) = last else { break };
        last =
            all.get(kind).and_then(|takers| trial.pick(takers)).and_then(|call| step(&trial, call));
    }
    if budget == AMPLE {
        trial.check_clones();
    }
    drop(trial);
    let after = __sanitizer_get_current_allocated_bytes();
    if after != before {
        __lsan_do_recoverable_leak_check();
        finding(&format!("{before} bytes were in use before, and {after} after"));
    }
    first
}

fn step(trial: &Trial, call: &Call) -> Option<Outcome> {
    trial.begin(call.0);
    match panic::catch_unwind(AssertUnwindSafe(|| call.2(trial))) {
        Ok(Ok(())) => trial.outcome(),
        Ok(Err(error)) => finding(&format!("a sample cannot be built: {error:?}")),
        Err(payload) if payload.is::<Planned>() => None,
        Err(_) => finding("a panic"),
    }
}
