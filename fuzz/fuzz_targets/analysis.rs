//! Whatever the reader accepts is analysed without a panic or a failure of ISL, each loop is either
//! exact or rejected, and a rewritten module can be read again.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};
use scop::cfg::LoopForest;
use scop::depend::{Dependences, Refusal};
use scop::isl_safe::{Context, Set};
use scop::llvm::{Goal, Module, Outcome};
use scop::{Method, Options, Reason, Wrapping, report};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    scop_fuzz::mutate(data, size, max_size, seed)
});

fuzz_target!(|text: &str| -> Corpus {
    let Ok(module) = scop::llvm::parse(text) else { return Corpus::Reject };
    // A small budget keeps runs short, and runs out in many more places.
    let options = Options::default().with_budget(30_000).with_values(true);
    let options = match text.len() % 5 {
        0 => options.with_method(Method::Patch),
        1 => options.with_wrapping(Wrapping::Assume),
        _ => options,
    };
    for function in module.functions() {
        let ctx = Context::new();
        let analysis = scop::analyze(&ctx, function, &options).unwrap();
        for rejection in analysis.rejected() {
            assert_ne!(rejection.reason(), Reason::IslError, "{rejection}");
        }
        for natural in LoopForest::new(function).loops() {
            let exact =
                analysis.find_loop(natural.header()).is_some_and(|found| found.1.is_exact());
            let rejected =
                analysis.rejected().iter().any(|found| found.header() == natural.header());
            assert!(
                exact || rejected,
                "nothing is said of {}",
                function.block_name(natural.header())
            );
        }
        let report = report::Function::new(function, &analysis).unwrap();
        for statement in report.scops.iter().flat_map(|scop| &scop.statements) {
            // Reading a large set back can cost far more than building it.
            let read = ctx.with_budget(30_000, || Set::parse(&ctx, &statement.domain));
            assert!(!read.is_err_and(|error| error.kind() == scop::isl_safe::ErrorKind::Syntax));
        }
        for scop in analysis.scops().iter().filter(|_| text.len().is_multiple_of(4)) {
            let found = Dependences::new(function, scop, &options.clone().with_budget(3_000));
            assert!(!matches!(found, Err(Refusal::Failed(_))), "{found:?}");
        }
    }
    match text.len() % 4 {
        1 => rewrite(&module, Goal::BestOrder),
        2 => rewrite(&module, Goal::KeepOrder),
        _ => {}
    }
    Corpus::Keep
});

fn rewrite(module: &Module, goal: Goal) {
    let options = Options::default().with_budget(10_000);
    let new = scop::llvm::interchange(&Context::new(), module, &options, goal).unwrap();
    for nest in new.nests() {
        assert!(!matches!(nest.outcome(), Outcome::Refused(Refusal::Failed(_))), "{nest:?}");
    }
    if let Err(error) = scop::llvm::parse(new.text()) {
        panic!("{error}\n{}", new.text());
    }
}
