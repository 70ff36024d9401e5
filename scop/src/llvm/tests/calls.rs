use rstest::rstest;

use super::{describe, last};
use crate::ir::Effects;
use crate::llvm::parse;

const TAME: &str = "nounwind willreturn nosync";

#[rstest]
#[case("i32 @llvm.smax.i32(i32 %a, i32 0)", "SMax(%a, 0)")]
#[case("i32 @llvm.usub.sat.i32(i32 %a, i32 %b)", "USubSat(%a, %b)")]
#[case("i8 @llvm.scmp.i8.i32(i32 %a, i32 %b)", "SCmp(%a, %b)")]
#[case("i32 @llvm.abs.i32(i32 %a, i1 true)", "Abs nsw(%a)")]
#[case("i32 @llvm.abs.i32(i32 %a, i1 false)", "Abs(%a)")]
#[case("i1 @llvm.expect.i1(i1 %c, i1 false)", "Reinterpret(%c)")]
#[case("void @llvm.assume(i1 %c) [ \"align\"(ptr %p, i64 8) ]", "Assume(%c)")]
#[case("reassoc double @llvm.maxnum.f64(double %x, double %x)", "FMax reassoc(%x, %x)")]
#[case("double @llvm.fmuladd.f64(double %x, double %x, double %x)", "FAdd(FMul(%x, %x), %x)")]
#[case("void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 %i, i1 false)", "MemSet(%p, 0, %i)")]
#[case(
    "void @llvm.memmove.p0i8.p0i8.i32(i8* %p, i8* %p, i32 %a, i32 1, i1 0)",
    "MemCopy(%p, %p, %a)"
)]
#[case("void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %i, i1 true)", "Opaque(%p, 0, %i, -1)")]
#[case("<2 x i32> @llvm.smax.v2i32(<2 x i32> %v, <2 x i32> %v)", "Opaque(%v, %v)")]
#[case("i32 (ptr, ...) %p(ptr nonnull align 8 %p, i32 signext 8)", "Opaque(%p, 8, %p)")]
fn a_call_is_lowered(#[case] call: &str, #[case] expected: &str) {
    let (f, value) = last(&format!("tail call {call}"), "");
    assert_eq!(describe(&f, value), expected);
}

#[rstest]
#[case("", Effects::UNKNOWN)]
#[case("nounwind willreturn speculatable memory(none)", Effects::NONE)]
#[case("nounwind willreturn readnone", Effects::TRAPS)]
#[case("nounwind readnone", Effects::TRAPS | Effects::ORDERED)]
#[case("willreturn memory(none)", Effects::TRAPS | Effects::ORDERED)]
#[case("nounwind willreturn speculatable readnone convergent", Effects::ORDERED)]
#[case("nounwind willreturn argmemonly readonly", Effects::TRAPS | Effects::READS_ARGUMENTS)]
#[case(&format!("{TAME} memory(argmem: write)"), Effects::TRAPS | Effects::WRITES_ARGUMENTS)]
#[case(&format!("{TAME} memory(errnomem: write)"), Effects::TRAPS | Effects::WRITES_ERRNO)]
#[case("nounwind willreturn memory(errnomem: write)", Effects::TRAPS | Effects::WRITES_ERRNO)]
#[case(&format!("{TAME} memory(errnomem: read)"), Effects::TRAPS | Effects::READS)]
#[case(&format!("{TAME} memory(inaccessiblemem: readwrite)"), Effects::TRAPS | Effects::ORDERED)]
#[case(
    &format!("{TAME} memory(read, argmem: readwrite, inaccessiblemem: none)"),
    Effects::TRAPS | Effects::READS | Effects::WRITES_ARGUMENTS
)]
#[case(
    "nounwind willreturn memory(argmem: write)",
    Effects::TRAPS | Effects::WRITES_ARGUMENTS | Effects::ORDERED
)]
fn attributes_give_effects_wherever_they_stand(#[case] written: &str, #[case] effects: Effects) {
    let group = format!("attributes #3 = {{ \"a\"=\"readnone\" {written} alignstack=8 }}");
    for (site, declared) in [(written, ""), ("", written), ("#3", ""), ("", "#3")] {
        let rest = format!("declare void @g(ptr readnone) {declared}\n{group}");
        let (f, value) = last(&format!("call void @g(ptr readonly %p) {site}"), &rest);
        assert_eq!(f.op(value).effects(), effects, "`{site}` and `{declared}`");
    }
}

#[rstest]
#[case("void @llvm.lifetime.start.p0(ptr %p)", Effects::NONE)]
#[case(
    "void @llvm.dbg.value(metadata i32 %a, metadata !1, metadata !DIExpression())",
    Effects::NONE
)]
#[case("i32 @llvm.ctpop.i32(i32 %a)", Effects::NONE)]
#[case("void @llvm.trap()", Effects::UNKNOWN)]
#[case("void @pure(ptr byval(i32) %p)", Effects::READS_ARGUMENTS)]
#[case("void @pure(ptr %p) [ \"deopt\"() ]", Effects::UNKNOWN)]
#[case("void @gather(<2 x ptr> zeroinitializer)", Effects::READS | Effects::TRAPS)]
#[case("void @scatter(<2 x ptr> zeroinitializer)", Effects::UNKNOWN)]
#[case("i32 asm \"mov $1, $0\", \"=r,r\"(i32 %a) #0", Effects::NONE)]
#[case("void asm sideeffect \"nop\", \"\"() #0", Effects::UNKNOWN)]
fn effects_are_honest(#[case] call: &str, #[case] effects: Effects) {
    let rest = "declare void @pure(ptr) #0
        declare void @gather(<2 x ptr>) nounwind willreturn memory(argmem: read)
        declare void @scatter(<2 x ptr>) nounwind willreturn memory(argmem: write)
        attributes #0 = { nounwind willreturn speculatable memory(none) }";
    let (f, value) = last(&format!("call {call}"), rest);
    assert_eq!(f.op(value).effects(), effects);
}

#[test]
fn arguments_and_results_keep_their_promises() {
    let module = parse(
        "define void @f(ptr noalias align 8 %own, ptr %shared, i64 range(i64 0, 64) %n) {
           %fresh = call ptr @malloc(i64 %n)
           %found = call ptr @find(ptr noalias %shared)
           ret void
         }
         declare noalias ptr @malloc(i64)",
    )
    .unwrap();
    let f = module.function("f").unwrap();
    let unaliased =
        ["own", "shared", "fresh", "found"].map(|n| f.is_unaliased(f.value_named(n).unwrap()));
    assert_eq!(unaliased, [true, false, true, false]);
    assert_eq!(f.range(f.arguments()[2]), Some((0, 63)));
}

#[test]
fn dereferenceable_bytes_are_read_unless_the_address_may_be_null() {
    let module = parse(
        "define void @f(ptr dereferenceable(24) %whole, ptr dereferenceable_or_null(8) %maybe) {
           %field = load ptr, ptr %whole, !dereferenceable !0
           %optional = load ptr, ptr %whole, !dereferenceable_or_null !0
           ret void
         }
         !0 = !{i64 32}",
    )
    .unwrap();
    let f = module.function("f").unwrap();
    let bytes = |name| f.dereferenceable_bytes(f.value_named(name).unwrap());
    assert_eq!(["whole", "maybe", "field", "optional"].map(bytes), [24, 0, 32, 0]);
}
