//! What metadata and attributes say of the load `%x` and the instruction after it.

use rstest::rstest;

use crate::function::alias::may_conflict;
use crate::ir::Effects;
use crate::llvm::parse;

const MODULE: &str = r#"
@table = constant [4 x i32] zeroinitializer
@variable = global i32 0
declare noalias ptr @malloc(i64)
declare void @unknown()
declare void @keep(ptr)
declare double @exp(double) nounwind willreturn memory(errnomem: write)
declare void @llvm.experimental.noalias.scope.decl(metadata)
!llvm.errno.tbaa = !{!10}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"outer", !3, i64 0, !4, i64 4}
!6 = !{!"another root"}
!7 = !{!"float", !6, i64 0}
!8 = !{!"int", !1, i64 0}
!9 = !{!"circle", !9, i64 0}
!10 = !{!2, !2, i64 0}          ; int
!11 = !{!3, !3, i64 0}          ; float
!12 = !{!1, !1, i64 0}          ; char
!13 = !{!4, !2, i64 0}          ; pair.first
!14 = !{!4, !2, i64 4}          ; pair.second
!15 = !{!5, !2, i64 8}          ; outer.pair.second
!16 = !{!7, !7, i64 0}          ; float, of another language
!17 = !{!8, !8, i64 0}          ; int, written out again
!18 = !{!2, !2, i64 0, i64 1}   ; immutable
!19 = !{!9, !9, i64 0}
!20 = !{!3, !3, i64 0, i64 4}   ; not immutable
!21 = !{!4, !2, i64 2}          ; inside a field

!30 = distinct !{!30}
!31 = distinct !{!31, !30}
!32 = !{!31}
!33 = distinct !{!33, !"callee"}
!34 = distinct !{!34, !33, !"callee: %to"}
!35 = !{!34}
!36 = distinct !{!36, !"LVerDomain"}
!37 = distinct !{!37, !36}
!38 = !{!37}
!39 = !{!31, !37}
!40 = !{}
"#;

fn conflicts(body: &str) -> bool {
    let body = body
        .replace(';', "\n")
        .replace("declare", "call void @llvm.experimental.noalias.scope.decl");
    let text = format!(
        "define void @f(ptr %p, ptr %q, ptr noalias readonly %shared, i1 %c) {{
           entry: {body}
           ret void
         }}{MODULE}"
    );
    let module = parse(&text).unwrap_or_else(|error| panic!("{error}"));
    let f = module.function("f").unwrap();
    let load = f.value_named("x").unwrap();
    let mut rest = f.instructions(f.block_of(load).unwrap()).iter().skip_while(|&&v| v != load);
    may_conflict(f, load, *rest.nth(1).unwrap())
}

#[rstest]
#[case(10, 11, false)]
#[case(10, 12, true)]
#[case(10, 14, true)]
#[case(13, 14, false)]
#[case(15, 14, true)]
#[case(15, 13, false)]
#[case(15, 11, false)]
#[case(10, 16, true)]
#[case(17, 14, true)]
#[case(18, 10, false)]
#[case(10, 18, true)]
#[case(19, 10, true)]
#[case(20, 11, true)]
#[case(21, 14, true)]
#[case(40, 10, true)]
#[case(99, 10, true)]
fn types_follow_their_paths(#[case] load: u32, #[case] store: u32, #[case] expected: bool) {
    let body = format!("%x = load i32, ptr %p, !tbaa !{load}; store i32 0, ptr %q, !tbaa !{store}");
    assert_eq!(conflicts(&body), expected);
}

#[rstest]
#[case::undeclared("", 32, false)]
#[case::inlined("declare(metadata !35);", 35, false)]
#[case::inlined_by_llvm_11("", 35, true)]
#[case::declared_twice("declare(metadata !35); declare(metadata !35);", 35, true)]
#[case::versioned("", 38, true)]
#[case::versioned_and_more("", 39, false)]
fn scopes_count_where_their_life_is_known(
    #[case] before: &str,
    #[case] list: u32,
    #[case] expected: bool,
) {
    let load = format!("%x = load i32, ptr %p, !alias.scope !{list}");
    assert_eq!(
        conflicts(&format!("{before} {load}; store i32 0, ptr %q, !noalias !{list}")),
        expected
    );
}

#[rstest]
#[case::declared_late(
    "%x = load i32, ptr %p, !alias.scope !35; store i32 0, ptr %q, !noalias !35; declare(metadata !35)",
    true
)]
#[case::punned("%x = load i32, ptr %p, !tbaa !10; store float 0.0, ptr %p, !tbaa !11", true)]
#[case::volatile(
    "%x = load i32, ptr %p, !tbaa !10; store volatile float 0.0, ptr %q, !tbaa !11",
    true
)]
#[case::invariant("%x = load i32, ptr %p, !invariant.load !40; call void @unknown()", false)]
#[case::constant("%x = load i32, ptr @table; store i32 0, ptr %q", false)]
#[case::variable("%x = load i32, ptr @variable; store i32 0, ptr %q", true)]
#[case::shared("%x = load i32, ptr %shared; call void @keep(ptr %shared)", false)]
#[case::errno("%x = load i32, ptr %p, !tbaa !10; call double @exp(double 1.0)", true)]
#[case::errno_as_bytes("%x = load i8, ptr %p, !tbaa !12; call double @exp(double 1.0)", true)]
#[case::errno_untyped("%x = load float, ptr %p; call double @exp(double 1.0)", true)]
#[case::field("%x = load i32, ptr %p, !tbaa !14; call double @exp(double 1.0)", false)]
#[case::not_errno("%x = load float, ptr %p, !tbaa !11; call double @exp(double 1.0)", false)]
fn other_facts(#[case] body: &str, #[case] expected: bool) {
    assert_eq!(conflicts(body), expected);
}

/// `%v` is a fresh allocation or else `other`, by way of an integer as in `vec![0; n]`.
#[rstest]
#[case::dangling("8", "", "%p", false)]
#[case::device("65536", "", "%p", true)]
#[case::argument("%number", "", "%p", true)]
#[case::loaded("8", "%r = load ptr, ptr %p;", "%r", false)]
#[case::loaded_first("8", "%r = load ptr, ptr %p; store ptr %v, ptr %q;", "%r", false)]
#[case::stored_first("8", "store ptr %v, ptr %q; %r = load ptr, ptr %p;", "%r", true)]
#[case::kept("8", "call void @keep(ptr %v); %r = load ptr, ptr %p;", "%r", true)]
#[case::computed("8", "%k = xor i64 %bits, 1; %r = inttoptr i64 %k to ptr;", "%r", true)]
#[case::stored_last_round(
    "8",
    "br label %l; l: %r = load ptr, ptr %p; store ptr %v, ptr %q; br i1 %c, label %l, label %e; e:",
    "%r",
    true
)]
fn a_fresh_allocation_is_apart_until_it_is_captured(
    #[case] other: &str,
    #[case] between: &str,
    #[case] address: &str,
    #[case] expected: bool,
) {
    let body = format!(
        "%number = ptrtoint ptr %q to i64; br i1 %c, label %some, label %join;
         some: %new = call ptr @malloc(i64 8); %own = ptrtoint ptr %new to i64; br label %join;
         join: %bits = phi i64 [ {other}, %entry ], [ %own, %some ]; %v = inttoptr i64 %bits to ptr;
         {between} %x = load i32, ptr {address}; store i32 0, ptr %v"
    );
    assert_eq!(conflicts(&body), expected);
}

#[rstest]
#[case("declare float @tanhf(float) nounwind willreturn writeonly", "", true)]
#[case("declare float @tanhf(float)", "", true)]
#[case("declare float @tanhf(float)", "nobuiltin", false)]
#[case("declare float @tanhf(float)", "strictfp", false)]
#[case("define float @tanhf(float) { unreachable }", "", false)]
#[case("declare float @lgammaf(float) nounwind willreturn memory(write)", "", false)]
fn libm_is_known_by_name(#[case] callee: &str, #[case] site: &str, #[case] expected: bool) {
    let name = callee.split(['@', '(']).nth(1).unwrap();
    let text = format!(
        "{callee}\ndefine float @f() {{\n%y = call float @{name}(float 1.0) {site}\nret float %y\n}}"
    );
    let module = parse(&text).unwrap();
    let f = module.function("f").unwrap();
    let effects = f.op(f.value_named("y").unwrap()).effects();
    assert_eq!(effects == Effects::WRITES_ERRNO | Effects::TRAPS, expected, "{effects:?}");
}
