//! What the rewriter does to LLVM's text: flags, names, metadata, and what it must leave alone.

use isl_safe::Context;
use rstest::rstest;
use scop::Options;
use scop::depend::{Nest, Order, Refusal};
use scop::llvm::{Goal, Rewriter};

use super::{outcome, rewrite};
use scop_tests::sketch::{Shape, module, text};

const COLUMNS: &str = "for j 0 8; for i 0 8; put %d %a %i %j; next; next";

/// The new text of a nest that is reordered and needs no test, so that none of the old one stays.
fn reordered(text: &str) -> String {
    let module = scop::llvm::parse(text).unwrap();
    let (new, _) = rewrite(&module, Goal::ShortestStrides);
    assert_eq!(outcome(&module, &new), "i j");
    assert!(!new.text().contains("fallback"), "{}", new.text());
    new.text().to_owned()
}

fn sum(ty: &str, update: &str) -> String {
    let sketch = format!(
        "%first = load {ty}, ptr %b; for j 0 4 x {ty} %first; for i 0 4 y {ty} %x;
         %at = getelementptr inbounds [16 x {ty}], ptr %a, i64 %i, i64 %j; %v = load {ty}, ptr %at;
         {update}; next %z; next %y.out; ret {ty} %x.out"
    );
    text(&sketch, Shape::Rotated)
}

#[rstest]
#[case("i32", "%z = add nuw nsw i32 %y, %v", "= add i32")]
#[case("i32", "%z = or disjoint i32 %y, %v", "= or i32")]
#[case(
    "i32",
    "%c = icmp samesign ult i32 %y, %v; %z = select i1 %c, i32 %y, i32 %v",
    "= icmp ult i32"
)]
#[case(
    "i32",
    "%z = call noundef range(i32 0, -1) i32 @llvm.umin.i32(i32 %y, i32 %v)",
    "= call i32"
)]
#[case("float", "%z = fadd fast float %y, %v", "= fadd reassoc nsz arcp contract afn float")]
#[case(
    "float",
    "%w = fadd reassoc float %y, %v; %c = trunc i64 %i to i1; %z = select nnan i1 %c, float %w, float %y",
    "= select i1"
)]
fn a_reduction_in_a_new_order_promises_nothing(
    #[case] ty: &str,
    #[case] update: &str,
    #[case] copy: &str,
) {
    let new = reordered(&sum(ty, update));
    assert!(new.contains(copy), "{new}");
}

#[test]
fn flags_stay_where_the_values_are_the_same() {
    let text = sum("i32", "%w = mul nsw i32 %v, 3; %z = add nsw i32 %y, %w");
    assert!(reordered(&text).contains("= mul nsw i32"));
    let kept = rewrite(&scop::llvm::parse(&text).unwrap(), Goal::KeepOrder).0;
    assert!(kept.text().contains("= add nsw i32"));
    let each_column =
        "for j 0 8; for i 0 8; get v %a %i %j; get s %b 0 %j; %t = add nsw i32 %s, %v;
                       put %t %b 0 %j; next; next";
    assert!(
        reordered(&scop_tests::sketch::text(each_column, Shape::Plain)).contains("= add nsw i32")
    );
}

#[test]
fn the_rest_of_the_module_stays_byte_for_byte() {
    let before = "\u{feff}; caf\u{e9}\r\n\r\n";
    let after = "\r\n\r\ndefine  void @g( )\t{ ; odd\r\n ret   void }\r\n!0 = !{}";
    let function = text(COLUMNS, Shape::Plain).trim_end().replace('\n', "\r\n");
    let new = reordered(&format!("{before}{function}{after}"));
    assert!(
        new.starts_with(&format!("{before}define i32 @f(")) && new.ends_with(&format!("}}{after}"))
    );
    assert_eq!(new.matches('\n').count(), new.matches("\r\n").count());
}

#[test]
fn numbers_do_not_leave_gaps() {
    let text = "define i64 @f(ptr %0, i64) {
          %3 = add i64 %1, 0
          br label %4
        4:
          %5 = phi i64 [ 0, %2 ], [ %13, %12 ]
          br label %6
        6:
          %7 = phi i64 [ 0, %4 ], [ %10, %6 ]
          getelementptr inbounds [16 x i64], ptr %0, i64 %7, i64 %5
          %9 = add i64 %3, %7
          store i64 %9, ptr %8
          %10 = add nsw i64 %7, 1
          %11 = icmp slt i64 %10, 4
          br i1 %11, label %6, label %12
        12:
          %13 = add nsw i64 %5, 1
          %14 = icmp slt i64 %13, 4
          br i1 %14, label %4, label %15
          add i64 %13, %3
          ret i64 %16
        }";
    let module = scop::llvm::parse(text).unwrap();
    let new = rewrite(&module, Goal::ShortestStrides).0;
    assert_eq!(outcome(&module, &new), "6 4");
    let new = scop::llvm::parse(new.text()).unwrap();
    let f = new.function("f").unwrap();
    let names = f.values().map(|v| f.value_name(v)).chain(f.blocks().map(|b| f.block_name(b)));
    let mut numbers: Vec<u32> = names.filter_map(|name| name.parse().ok()).collect();
    numbers.sort_unstable();
    assert_eq!(numbers, [0, 1, 2]);
}

#[test]
fn names_from_the_input_cannot_clash_with_new_ones() {
    let sketch = "%scop.t1 = add i32 %d, 1; %\"scop_.t1 \\22x\" = add i32 %scop.t1, 1;
                  for j 0 8; for i 0 8; put %d %a %i %j; next; next; ret i32 %\"scop_.t1 \\22x\"";
    let once = reordered(&text(sketch, Shape::Plain));
    rewrite(&scop::llvm::parse(&once).unwrap(), Goal::KeepOrder);
}

#[test]
fn a_copy_keeps_only_the_metadata_that_stays_true() {
    let sketch = "for j 0 8; for i 0 8; %at = getelementptr inbounds [16 x i32], ptr %a, i64 %i, i64 %j;
                  store i32 1, ptr %at, align 4, !dbg !1, !llvm.access.group !2, !tbaa !3, !noalias !4;
                  next; next";
    let new = reordered(&text(sketch, Shape::Plain));
    assert!(new.contains(", align 4, !dbg !1, !tbaa !3\n"), "{new}");
}

#[rstest]
#[case("#dbg_value(i64 VALUE, !1, !DIExpression(), !2)")]
#[case(
    "call void @llvm.dbg.value(metadata i64 VALUE, metadata !1, metadata !DIExpression()), !dbg !2"
)]
fn debug_records_lose_the_values_that_are_gone(#[case] record: &str) {
    let [inside, after, outside] = ["%i", "%j", "%n"].map(|value| record.replace("VALUE", value));
    let sketch =
        format!("for j 0 8; for i 0 8; {inside}; put %d %a %i %j; next; next; {after}; {outside}");
    let new = reordered(&text(&sketch, Shape::Plain));
    assert_eq!(new.matches(&record.replace("VALUE", "poison")).count(), 2, "{new}");
    assert!(new.contains(&outside));
}

#[test]
fn markers_that_the_new_loops_lack_go_everywhere() {
    let sketch = "%t = alloca i32; for j 0 8; call void @llvm.lifetime.start.p0(ptr %t);
                  call void @llvm.experimental.noalias.scope.decl(metadata !1);
                  for i 0 8; put %d %a %i %j; next; next;
                  store i32 0, ptr %b, !alias.scope !1, !tbaa !2, !noalias !1;
                  call void @llvm.lifetime.end.p0(ptr %t)";
    let new = reordered(&text(sketch, Shape::Plain));
    assert!(!new.contains("lifetime") && new.contains("store i32 0, ptr %b, !tbaa !2\n"), "{new}");
}

#[test]
fn variables_lie_in_the_address_space_of_the_stack() {
    let new =
        reordered(&format!("target datalayout = \"e-A5\"\n{}", sum("i32", "%z = add i32 %y, %v")));
    assert!(new.contains("alloca i32, addrspace(5)") && new.contains("load i32, ptr addrspace(5)"));
}

#[rstest]
#[case::block_address(COLUMNS, "@to = global ptr blockaddress(@f, %i.body)")]
#[case::convergent("for j 0 8; call void @g(); next", "declare void @g() convergent")]
fn a_nest_that_cannot_be_copied_is_left_alone(#[case] sketch: &str, #[case] rest: &str) {
    let module = scop::llvm::parse(&(text(sketch, Shape::Plain) + rest)).unwrap();
    let new = rewrite(&module, Goal::KeepOrder).0;
    assert_eq!((&*outcome(&module, &new), new.text()), ("text", module.text()));
}

#[test]
fn a_later_nest_can_use_the_results_of_an_earlier_one() {
    let sketch =
        "for j 0 4 x i32 0; for i 0 4 y i32 %x; get v %a %i %j; %z = xor i32 %y, %v; next %z;
                  next %y.out; %low = and i32 %x.out, 7; %end = zext i32 %low to i64;
                  for l 0 %end; for k 0 %j; put %x.out %b %k %l; next; next";
    let module = module(sketch, Shape::Plain);
    for goal in [Goal::ShortestStrides, Goal::KeepOrder] {
        let new = rewrite(&module, goal).0;
        let generated = |nest: &_| {
            matches!(scop::llvm::NestReport::outcome(nest), scop::llvm::Outcome::Generated { .. })
        };
        assert!(new.nests().len() == 2 && new.nests().iter().all(generated), "{:?}", new.nests());
    }
}

#[test]
fn a_bound_never_names_a_value_that_went_with_an_earlier_nest() {
    let text = "define void @f(ptr %a, ptr %b) {
        entry:
          br label %scan
        scan:
          %k = phi i64 [ 0, %entry ], [ %k.next, %scan ]
          %from = getelementptr inbounds i8, ptr %b, i64 %k
          %byte = load i8, ptr %from
          %wide = zext i8 %byte to i64
          %end = add nuw nsw i64 %wide, 1
          %k.next = add nsw i64 %k, 1
          %more = icmp slt i64 %k.next, 3
          br i1 %more, label %scan, label %between
        between:
          br label %fill
        fill:
          %i = phi i64 [ 0, %between ], [ %i.next, %fill ]
          %to = getelementptr inbounds i8, ptr %a, i64 %i
          store i8 1, ptr %to
          %i.next = add nsw i64 %i, 1
          %again = icmp slt i64 %i.next, %end
          br i1 %again, label %fill, label %done
        done:
          ret void
        }";
    let module = scop::llvm::parse(text).unwrap();
    assert_eq!(rewrite(&module, Goal::KeepOrder).0.nests().len(), 2);
}

#[test]
fn a_nest_that_is_too_deep_is_refused_once_and_its_core_is_tried() {
    let levels: String = (0..100).map(|level| format!("for k{level} 0 1; ")).collect();
    let module = module(&format!("{levels}{COLUMNS}{}", "; next".repeat(100)), Shape::Plain);
    let new =
        scop::llvm::interchange(&Context::new(), &module, &Options::default(), Goal::KeepOrder);
    let new = new.unwrap();
    assert_eq!((outcome(&module, &new).as_str(), new.nests().len()), ("not-modelled", 2));
    assert_ne!(new.text(), module.text());
}

#[test]
fn plans_that_share_a_block_change_nothing() {
    let module = module(COLUMNS, Shape::Plain);
    let (f, ctx) = (module.function("f").unwrap(), Context::new());
    let plans = ["i.head", "j.head"].map(|header| {
        let nest = Nest::new(&ctx, f, f.block_named(header).unwrap(), &Options::default());
        nest.unwrap().plan(&Order::original()).unwrap()
    });
    let rewriter = Rewriter::new(&module);
    assert!(matches!(rewriter.apply(f, plans), Err(Refusal::Text(_))));
    assert_eq!(rewriter.finish(), module.text());
}
