//! The interpreter against LLVM's definition of poison and undefined behaviour.

use rstest::rstest;
use scop_tests::run::{Input, Undefined, run, signed};

/// What a body leaves in `%r`. `%p` is poison, and `%a` points to an object.
fn result(body: &str) -> Result<Option<i128>, Undefined> {
    let body = body.replace("; ", "\n");
    let text =
        format!("define i8 @f(ptr %a) {{\nentry:\n%p = add nsw i8 127, 1\n{body}\nret i8 %r\n}}");
    let module = scop::llvm::parse(&text).unwrap();
    let trace = run(module.functions().next().unwrap(), &Input::of(&[1 << 50]), 10)?;
    Ok(trace.returned.unwrap().bits.map(|bits| signed(bits, 8)))
}

#[rstest]
#[case("%r = add i8 127, 1", Some(-128))]
#[case("%r = add nuw i8 127, 1", Some(-128))]
#[case("%r = add nuw i8 -1, 1", None)]
#[case("%r = sub nsw i8 -128, 1", None)]
#[case("%r = mul nsw i8 -16, 8", Some(-128))]
#[case("%r = mul i8 %p, 0", None)]
#[case("%r = shl nsw i8 64, 1", None)]
#[case("%r = shl nuw i8 64, 1", Some(-128))]
#[case("%r = lshr i8 1, 8", None)]
#[case("%r = ashr i8 -7, 1", Some(-4))]
#[case("%r = ashr exact i8 -7, 1", None)]
#[case("%r = sdiv i8 -7, 2", Some(-3))]
#[case("%r = srem i8 -7, 2", Some(-1))]
#[case("%r = udiv i8 -7, 2", Some(124))]
#[case("%r = or disjoint i8 3, 1", None)]
#[case("%r = zext nneg i4 -1 to i8", None)]
#[case("%r = trunc nuw i16 200 to i8", Some(-56))]
#[case("%r = trunc nsw i16 200 to i8", None)]
#[case("%c = icmp samesign ult i8 1, -1; %r = zext i1 %c to i8", None)]
#[case("%r = call i8 @llvm.ssub.sat.i8(i8 0, i8 -128)", Some(127))]
#[case("%r = call i8 @llvm.uadd.sat.i8(i8 -2, i8 5)", Some(-1))]
#[case("%r = call i8 @llvm.abs.i8(i8 -128, i1 false)", Some(-128))]
#[case("%r = call i8 @llvm.abs.i8(i8 -128, i1 true)", None)]
#[case("%r = call i8 @llvm.ucmp.i8.i8(i8 1, i8 -1)", Some(-1))]
#[case("%r = select i1 true, i8 4, i8 %p", Some(4))]
#[case("%r = select i1 false, i8 4, i8 %p", None)]
#[case(
    "br i1 true, label %x, label %y; x:; br label %y; y:; %r = phi i8 [ 4, %x ], [ %p, %entry ]",
    Some(4)
)]
#[case("%f = freeze i8 %p; %r = sub i8 %f, %f", Some(0))]
#[case(
    "store i16 770, ptr %a; %b = getelementptr i8, ptr %a, i64 1; %r = load i8, ptr %b",
    Some(3)
)]
#[case("store i8 %p, ptr %a; %r = load i8, ptr %a", None)]
fn values(#[case] body: &str, #[case] expected: Option<i128>) {
    assert_eq!(result(body), Ok(expected));
}

#[rstest]
#[case("%r = udiv i8 1, 0", Undefined::Division)]
#[case("%r = srem i8 -128, -1", Undefined::Division)]
#[case("%r = udiv i8 1, %p", Undefined::Division)]
#[case("%r = add i8 %p, 0; switch i8 %r, label %x []; x:", Undefined::Branch)]
#[case("%b = getelementptr i8, ptr %a, i8 %p; %r = load i8, ptr %b", Undefined::Address)]
#[case("%r = add i8 0, 0; call void @llvm.assume(i1 false)", Undefined::Assumption)]
fn undefined_behaviour(#[case] body: &str, #[case] expected: Undefined) {
    assert_eq!(result(body), Err(expected));
}
