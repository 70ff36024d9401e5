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
    #[values("whole_strides", "chunks_tested_at_the_top", "shifted_rows", "rows_skipped")] function: &str,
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

/// A loop that stores `%x + %y` to `a[i]`, and whose `body` defines their next values.
fn carrying(body: &str) -> String {
    format!(
        "define void @f(ptr noalias %a, ptr noalias %b, i64 %n, i64 %w) {{
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %i.next, %head ]
  %x = phi i64 [ 0, %entry ], [ %x.next, %head ]
  %y = phi i64 [ 0, %entry ], [ %y.next, %head ]
  %a.at = getelementptr inbounds i64, ptr %a, i64 %i
  %b.at = getelementptr inbounds i64, ptr %b, i64 %i
  %both = add i64 %x, %y
  store i64 %both, ptr %a.at
  %x.up = add i64 %x, 1
  %i.next = add nsw i64 %i, 1
  {}
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}}",
        body.replace("; ", "\n")
    )
}

#[rstest]
#[case::a_size("%limit = add i64 %w, 0", true)]
#[case::data("%limit = load i64, ptr %b.at", false)]
#[case::the_next_digit("%limit = add i64 %y, %w", false)]
fn an_odometer_whose_period_is(#[case] limit: &str, #[case] parallel: bool) {
    let body = format!(
        "{limit}; %full = icmp uge i64 %x.up, %limit; %x.next = select i1 %full, i64 0, i64 %x.up; \
         %carry = zext i1 %full to i64; %y.next = add i64 %y, %carry"
    );
    assert_eq!(is_parallel(&carrying(&body), "f"), parallel);
}

#[rstest]
#[case::a_ring("%x.next = urem i64 %x.up, %w", true)]
#[case::a_load("%x.next = load i64, ptr %b.at", true)]
#[case::a_load_of_what_is_written("%x.next = load i64, ptr %a.at", false)]
#[case::a_random_number("%big = mul i64 %x.up, 75; %x.next = urem i64 %big, %w", false)]
fn values_that_lag_behind(#[case] next: &str, #[case] parallel: bool) {
    assert_eq!(is_parallel(&carrying(&format!("{next}; %y.next = add i64 %x, 3")), "f"), parallel);
}
