//! Whatever the reader accepts is analysed without a panic or a failure of ISL, and each loop is
//! either exact or rejected.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};
use scop::cfg::LoopForest;
use scop::isl_safe::{Context, Set};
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
    }
    Corpus::Keep
});
