//! Identity goes by the decoded name, for every kind of name.

use rstest::rstest;

use super::last;
use crate::ir::{BinaryOp, Effects, Op};
use crate::llvm::parse;

#[rstest]
#[case(r#"@a"#, r#"@"\61""#, true)]
#[case(r#"@"\\""#, r#"@"\5c""#, true)]
#[case(r#"@"\5C""#, r#"@"\""#, true)]
#[case(r#"@"é""#, r#"@"\C3\A9""#, true)]
#[case(r#"@a"#, r#"@"\\61""#, false)]
#[case(r#"@1"#, r#"@"\31""#, false)]
#[case(r#"%p"#, r#"%"\70""#, true)]
fn two_spellings_are_one_value(#[case] a: &str, #[case] b: &str, #[case] same: bool) {
    let (f, value) = last(&format!("%r = icmp eq ptr {a}, {b}"), "");
    assert!(matches!(*f.op(value), Op::Compare(_, _, a, b) if (a == b) == same));
}

#[test]
fn so_they_are_for_blocks_types_callees_and_intrinsics() {
    let (f, value) = last(r#"%r = getelementptr %"\54", ptr %p, i64 %i"#, "%T = type [3 x i32]");
    assert!(matches!(f.op(value), Op::Offset { scale: 12, .. }));
    let pure = "declare i32 @g() speculatable memory(none) nounwind willreturn";
    let (f, value) = last(r#"%r = call i32 @"\67"()"#, pure);
    assert_eq!(f.op(value).effects(), Effects::NONE);
    let (f, value) = last(r#"%r = call i32 @"llvm.s\6Din.i32"(i32 %a, i32 %b)"#, "");
    assert!(matches!(f.op(value), Op::Binary(BinaryOp::SMin, ..)));
    let (f, _) = last("%r = add i32 %a, 1\nbr label %\"\\6Eext\"\nnext:", "");
    assert!(f.successors(f.entry()).eq(f.block_named("next")));
}

#[rstest]
#[case("declare void @g()\ndeclare void @\"\\67\"()")]
#[case("define void @f(i8 %x, i8 %\"\\78\") {\n  ret void\n}")]
fn and_a_name_cannot_be_defined_in_both(#[case] text: &str) {
    assert!(parse(text).unwrap_err().message().contains("defined twice"));
}
