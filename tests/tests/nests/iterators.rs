//! The state of an iterator is a function of the counter, and no dependence.

use rstest::rstest;
use scop::depend::Parallelism;

use super::{dependences, header};

const STEPS: &str = include_str!("../../files/steps.ll");

fn is_parallel(text: &str, function: &str) -> bool {
    let module = scop::llvm::parse(text).unwrap();
    let f = module.function(function).unwrap();
    let (_, found) = dependences(f, "head");
    found.find_loop(header(f, "head")).unwrap().parallelism() == Parallelism::Parallel
}

#[rstest]
fn state_is_no_dependence(
    #[values("whole_strides", "chunks_tested_at_the_top", "shifted_rows")] function: &str,
) {
    assert!(is_parallel(STEPS, function));
}

#[rstest]
#[case::by_data("%step = load i32, ptr %p\n  %wide = sext i32 %step to i64")]
#[case::by_what_is_left("%wide = sext i32 %left to i64")]
fn a_pointer_that_advances_otherwise_is_one(#[case] advance: &str) {
    let text = STEPS.replace("%wide = sext i32 %k to i64", advance);
    assert!(!is_parallel(&text, "chunks_tested_at_the_top"));
}
