use rstest::rstest;

use super::{describe, last, module};
use crate::ir::{Effects, Op, Type};

#[rstest]
#[case("add nuw nsw i32 %a, -1", "Add nsw nuw(%a, -1)")]
#[case("ashr exact i32 %a, u0x1F", "AShr exact(%a, 31)")]
#[case("or disjoint i32 %a, 4294967295", "Or disjoint(%a, -1)")]
#[case("xor i1 %c, true", "Xor(%c, -1)")]
#[case("add i128 0, -170141183460469231731687303715884105728", &format!("Add(0, {})", i128::MIN))]
#[case("icmp samesign ult i32 %a, %b", "Ult samesign(%a, %b)")]
#[case("icmp eq ptr %p, null", "Eq(%p, 0)")]
#[case("zext nneg i32 %a to i64", "ZExt nneg(%a)")]
#[case("trunc nuw i64 %i to i8", "Trunc nuw(%i)")]
#[case("ptrtoint ptr %p to i64", "Reinterpret(%p)")]
#[case("ptrtoaddr ptr %p to i64", "Reinterpret(%p)")]
#[case("ptrtoint ptr %p to i32", "Trunc(%p)")]
#[case("inttoptr i32 %a to ptr", "ZExt(%a)")]
#[case("bitcast i8* %p to [4 x i32]*", "Reinterpret(%p)")]
#[case("bitcast double %x to i64", "Opaque(%x)")]
#[case("select nnan nsz i1 %c, double %x, double %x, !prof !0", "Select(%c, %x, %x)")]
#[case("select i1 %c, i32 poison, i32 %a", "Select(%c, Undefined(), %a)")]
#[case("freeze i32 %a", "Freeze(%a)")]
#[case("fadd fast double %x, 1.0e+00", "FAdd reassoc(%x, OpaqueConst())")]
#[case("fmul nnan double %x, 0x7FF0000000000000", "FMul(%x, OpaqueConst())")]
#[case("load i24, ptr %p, align 4", "Access3(%p)")]
#[case("load <4 x ptr>, ptr %p", "Access32(%p)")]
#[case("load <vscale x 4 x i32>, ptr %p", "Access0(%p)")]
#[case("load volatile i8, ptr %p", "Access1 ordered(%p)")]
#[case("load atomic i32, ptr %p syncscope(\"agent\") acquire, align 4", "Access4 ordered(%p)")]
#[case("load atomic ptr, ptr %p unordered, align 8", "Access8(%p)")]
#[case("getelementptr i32, ptr %p", "Reinterpret(%p)")]
#[case("getelementptr nusw nuw i32, ptr %p, i32 %a", "Offset*4 nsw nuw(%p, %a)")]
#[case(
    "getelementptr inbounds [5 x [3 x double]], ptr %p, i64 0, i64 %i, i64 2",
    "Offset*8 nsw(Offset*24 nsw(Offset*120 nsw(%p, 0), %i), 2)"
)]
#[case("getelementptr %pair, ptr %p, i64 %i, i32 1", "Offset*1(Offset*16(%p, %i), 8)")]
#[case("getelementptr <vscale x 4 x i32>, ptr %p, i64 1", "Opaque(%p, 1)")]
#[case("getelementptr i32, ptr %p, <2 x i32> %v", "Opaque(%p, %v)")]
#[case("fcmp nnan ugt double %x, 1.0", "FloatLess(OpaqueConst(), %x)")]
#[case(
    "load i32, ptr getelementptr inbounds nuw (i8, ptr @table, i64 12)",
    "Access4(Offset*1 nsw nuw(@table, 12))"
)]
#[case("sub i64 %i, ptrtoint (ptr @table to i64)", "Sub(%i, Reinterpret(@table))")]
fn an_instruction_is_lowered(#[case] instruction: &str, #[case] expected: &str) {
    let rest = "%pair = type { i8, double }\n@table = global [4 x i32] zeroinitializer\n!0 = !{}";
    let (f, value) = last(&format!("%r = {instruction}"), rest);
    assert_eq!((f.value_name(value), &*describe(&f, value)), ("r", expected));
}

#[rstest]
#[case("fcmp oeq double %x, %x", Type::Int(1), Effects::NONE)]
#[case("fdiv double %x, %x", Type::Float(64), Effects::NONE)]
#[case("fptosi double %x to i32", Type::Int(32), Effects::NONE)]
#[case("add <2 x i32> %v, splat (i32 1)", Type::Other, Effects::NONE)]
#[case("icmp slt <2 x i32> %v, <i32 0, i32 1>", Type::Other, Effects::NONE)]
#[case("sdiv <2 x i32> %v, %v", Type::Other, Effects::TRAPS)]
#[case("mul i256 %w, 3", Type::Other, Effects::NONE)]
#[case("urem i256 %w, %w", Type::Other, Effects::TRAPS)]
#[case("icmp ult i256 %w, 7", Type::Int(1), Effects::NONE)]
#[case("atomicrmw add ptr %p, i32 1 seq_cst, align 4", Type::Other, Effects::UNKNOWN)]
#[case("frobnicate wildly i32 %a, [ ptr %p ]", Type::Other, Effects::UNKNOWN)]
fn the_rest_is_opaque(#[case] instruction: &str, #[case] ty: Type, #[case] effects: Effects) {
    let (f, value) = last(&format!("%r = {instruction}"), "");
    assert!(matches!(f.op(value), Op::Opaque(..)));
    assert_eq!((f.ty(value), f.op(value).effects()), (ty, effects));
}

#[test]
fn an_unknown_instruction_takes_its_type_from_a_use() {
    let (f, sum) = last("%r = frobnicate i32 %a, ptr %p, !tag !{}\n%s = add i16 %r, 1", "");
    let unknown = f.op(sum).operands().next().unwrap();
    assert_eq!((f.ty(unknown), &*describe(&f, unknown)), (Type::Int(16), "Opaque(%a, %p)"));
}

#[rstest]
#[case("", "{ i32, i64 }", 12)]
#[case("e-i64:64", "{ i32, i64 }", 16)]
#[case("e-i64:64", "<{ i8, i64 }>", 9)]
#[case("e-i64:64", "{ i8, i128 }", 24)]
#[case("e-i64:64-i128:128", "{ i8, i128 }", 32)]
#[case("e-p:32:32", "[3 x i8*]", 12)]
#[case("e-p:32:32-p1:16:16", "[3 x ptr addrspace(1)]", 6)]
#[case("e-f80:128", "x86_fp80", 16)]
#[case("e-f80:32-f64:32:64", "{ i8, x86_fp80, double }", 24)]
#[case("e-a:32", "{ i8 }", 4)]
#[case("", "<3 x float>", 16)]
#[case("", "<9 x i1>", 2)]
#[case("", "i17", 4)]
#[case("", "%node", 16)]
fn sizes_follow_the_data_layout(#[case] layout: &str, #[case] ty: &str, #[case] bytes: i64) {
    let rest = format!("target datalayout = \"{layout}\"\n%node = type {{ %node*, i8 }}");
    let (f, value) = last(&format!("%r = getelementptr {ty}, ptr %p, i64 1"), &rest);
    assert_eq!(describe(&f, value), format!("Offset*{bytes}(%p, 1)"));
}

#[rstest]
#[case::holds_itself("%t = type { %t }")]
#[case::too_large("%t = type [4294967296 x [4294967296 x i8]]")]
#[case::fat_pointers("%t = type i8\ntarget datalayout = \"p:128:128:128:64\"")]
fn an_address_without_a_known_scale_is_opaque(#[case] rest: &str) {
    let (f, value) = last("%r = getelementptr %t, ptr %p, i64 1", rest);
    assert_eq!(describe(&f, value), "Opaque(%p, 1)");
}

#[test]
fn an_alias_is_not_an_object_of_its_own() {
    let rest = "@real = global i32 0\n@other = internal alias i32, ptr @real";
    let (f, value) = last("%r = icmp eq ptr @real, @other", rest);
    let ops: Vec<_> = f.op(value).operands().map(|operand| f.op(operand).clone()).collect();
    assert_eq!(ops, [Op::Global, Op::OpaqueConst]);
}

#[test]
fn fields_are_found_through_insertions_and_overflow_reports() {
    let module = module(
        "br label %make
         use:
         %sum = extractvalue { i32, i1 } %both, 0
         %wraps = extractvalue { i32, i1 } %both, 1
         %first = extractvalue { i32, i64 } %full, 0
         %missing = extractvalue { i32, i64 } %half, 1
         ret void
         make:
         %both = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
         %half = insertvalue { i32, i64 } poison, i32 %b, 0
         %full = insertvalue { i32, i64 } %half, i64 %i, 1
         br label %use",
        "",
    );
    let f = module.function("f").unwrap();
    let found =
        ["sum", "wraps", "first", "missing"].map(|n| describe(f, f.value_named(n).unwrap()));
    assert_eq!(found, ["Add(%a, %b)", "UAddOverflows(%a, %b)", "Reinterpret(%b)", "Opaque(%half)"]);
}

#[rstest]
#[case("load i8, ptr %p, !range !0", Some((0, 1)))]
#[case("load i8, ptr %p, !range !1", Some((-3, -128)))]
#[case("call range(i32 1, 0) i32 @plain()", Some((1, -1)))]
#[case("call i32 @small()", Some((0, 9)))]
#[case("call i32 @plain(i32 range(i32 0, 4) %a)", None)]
fn ranges_are_kept(#[case] instruction: &str, #[case] range: Option<(i128, i128)>) {
    let rest = "declare range(i32 0, 10) i32 @small()
        !0 = !{i8 0, i8 2}
        !1 = !{i8 -3, i8 -1, i8 5, i8 -127}";
    let (f, value) = last(&format!("%r = {instruction}"), rest);
    assert_eq!(f.range(value), range);
}
