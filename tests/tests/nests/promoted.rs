//! Values that an optimiser has moved from memory to registers, and that interchange moves back.

use rstest::rstest;
use scop::llvm::Goal;

use super::{outcome, rewrite};
use scop_tests::sketch::{Shape, module};

#[rstest]
#[case::stored_anyway("put 0 %b 0 %j", "i j")]
#[case::other_value("put 1 %b 0 %j", "blocked")]
#[case::not_stored("put 0 %b 1 %j", "blocked")]
fn a_sum_can_start_in_memory_that_has_its_first_value(#[case] start: &str, #[case] expected: &str) {
    let sketch = format!(
        "for j 0 %m; {start}; %any = icmp sgt i64 %n, 0; br i1 %any, label %i, label %skip;
         i:; %k = phi i64 [ 0, %j.body ], [ %k.next, %i ]; %x = phi i32 [ 0, %j.body ], [ %y, %i ];
         get v %a %k %j; %y = add i32 %x, %v; %k.next = add nsw i64 %k, 1;
         %more = icmp slt i64 %k.next, %n; br i1 %more, label %i, label %sum;
         sum:; put %y %b 0 %j; br label %skip; skip:; next"
    );
    let module = module(&sketch, Shape::Plain);
    assert_eq!(outcome(&module, &rewrite(&module, Goal::ShortestStrides).0), expected);
}

#[rstest]
#[case::undisturbed("put 1 %b 0 %j", "", "i j")]
#[case::starts_unlike_memory("put 2 %b 0 %j", "", "blocked")]
#[case::overwritten_before_the_loop("put 1 %b 0 %j; put 2 %b 0 1", "", "blocked")]
#[case::overwritten_in_the_loop("put 1 %b 0 %j", "put 2 %b 0 %j;", "blocked")]
fn a_register_repeats_memory_after_its_loop(
    #[case] start: &str,
    #[case] meanwhile: &str,
    #[case] expected: &str,
) {
    let sketch = format!(
        "for j 0 %m; {start}; for i 0 %n x i32 1; get v %a %i %j; %y = mul i32 %x, 3;
         %z = add i32 %y, %v; put %z %b 0 %j; {meanwhile} next %z; put %x.out %p 0 %j; next"
    );
    let module = module(&sketch, Shape::Rotated);
    assert_eq!(outcome(&module, &rewrite(&module, Goal::ShortestStrides).0), expected);
}
