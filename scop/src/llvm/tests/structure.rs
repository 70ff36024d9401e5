use rstest::rstest;

use super::{GRAMMAR, describe};
use crate::ir::{Function, Location, Op, Terminator};
use crate::llvm::parse;
use crate::llvm::source::Local;

fn block_names(f: &Function) -> Vec<&str> {
    f.blocks().map(|block| f.block_name(block)).collect()
}

/// The edges of a block, each with its arguments.
fn edges(f: &Function, block: &str) -> Vec<String> {
    let targets = f.terminator(f.block_named(block).unwrap()).targets().iter();
    let edge = |target: &crate::ir::Target| {
        let arguments: Vec<_> = target.arguments().iter().map(|&v| describe(f, v)).collect();
        format!("{}({})", f.block_name(target.block()), arguments.join(", "))
    };
    targets.map(edge).collect()
}

#[test]
fn every_function_and_access_of_the_grammar_sample_is_read() {
    let module = parse(GRAMMAR).unwrap();
    assert_eq!(module.functions().len(), GRAMMAR.matches("\ndefine ").count());
    let count = |wanted: fn(&Op) -> bool| {
        module.functions().flat_map(|f| f.values().filter(|&v| wanted(f.op(v)))).count()
    };
    assert_eq!(count(|op| matches!(op, Op::Load { .. })), GRAMMAR.matches("= load ").count());
    assert_eq!(count(|op| matches!(op, Op::Store { .. })), GRAMMAR.matches("  store ").count());
}

#[rstest]
#[case::crlf(GRAMMAR.replace('\n', "\r\n"))]
#[case::cr(GRAMMAR.replace('\n', "\r"))]
#[case::byte_order_mark(format!("\u{feff}{GRAMMAR}"))]
#[case::tabs(GRAMMAR.replace("  ", "\t").replace(", ", ",\t"))]
#[case::no_last_newline(GRAMMAR.trim_end().to_owned())]
#[case::trailing_comments(GRAMMAR.replace('\n', " ; } \" é\n"))]
fn the_way_a_file_is_saved_changes_nothing(#[case] text: String) {
    let dump = |text: &str| format!("{:?}", parse(text).unwrap().functions().collect::<Vec<_>>());
    assert!(dump(&text) == dump(GRAMMAR));
}

#[test]
fn unnamed_values_and_blocks_get_their_numbers() {
    let module = parse(
        "define i32 @0(i32, i32 %n, i32) {
           add i32 %0, %1
           br label %4
           %7 = add i32 %3, 1
           br label %8
           ret i32 %7
         }",
    )
    .unwrap();
    let f = module.function("0").unwrap();
    assert_eq!(block_names(f), ["2", "4", "8"]);
    assert_eq!(describe(f, f.value_named("3").unwrap()), "Add(%0, %1)");
}

#[test]
fn quotes_are_not_part_of_a_name_but_keep_it_apart_from_a_number() {
    let module = parse(
        r#"define void @"a b\22"(i32 %"n::Int64", i32 %0, i64 %"0") {
           "the entry":
             %"sum" = add i32 %"n::Int64", %0
             %wide = zext i32 %sum to i64
             %both = add i64 %wide, %"0"
             br label %"next"
           next:
             ret void
           }"#,
    )
    .unwrap();
    let f = module.function(r"a b\22").unwrap();
    assert_eq!(block_names(f), ["the entry", "next"]);
    assert_eq!(describe(f, f.value_named("sum").unwrap()), "Add(%n::Int64, %0)");
}

#[test]
fn phis_become_the_arguments_of_edges() {
    let module = parse(GRAMMAR).unwrap();
    let f = module.function("choose").unwrap();
    let shared = "join(7, Offset*1(@bytes, 2), OpaqueConst())";
    assert_eq!(edges(f, "pick"), [shared, "other()", shared, "other()"]);
    assert_eq!(edges(f, "other"), ["join(-1, 0, Undefined())"]);
    let terminator = f.terminator(f.block_named("pick").unwrap());
    assert!(matches!(terminator, Terminator::Switch(_, cases, _) if **cases == [1, -2, 3]));
}

#[test]
fn an_invoke_stays_the_last_instruction_of_its_block() {
    let module = parse(GRAMMAR).unwrap();
    let f = module.function("unwinds").unwrap();
    assert!(matches!(f.terminator(f.entry()), Terminator::Invoke(_)));
    assert_eq!(f.instructions(f.entry()).last(), f.value_named("got").as_ref());
    let windows = module.function("funclets").unwrap();
    assert_eq!(edges(windows, "dispatch"), ["handler()", "cleanup()"]);
    assert_eq!(edges(windows, "handler"), ["done()"]);
}

#[test]
fn locations_have_both_lines_and_inlined_code_that_of_its_call() {
    let module = parse(
        "define void @f(i32 %n) !dbg !0 {
         entry:
           %a = add i32 %n, 1
             #dbg_value(i32 %a, !9, !DIExpression(), !1)
           %b = add i32 %a, 1, !dbg !2
           ret void, !dbg !4
         }
         !1 = distinct !DILocation(line: 12, column: 3, scope: !0)
         !2 = !DILocation(line: 800, scope: !0, inlinedAt: !3)
         !3 = !DILocation(line: 700, scope: !0, inlinedAt: !1)
         !4 = !DILocation(line: 5, scope: !0, inlinedAt: !4)",
    )
    .unwrap();
    let f = module.function("f").unwrap();
    let lines = ["a", "b"].map(|name| f.value_location(f.value_named(name).unwrap()));
    assert_eq!(lines, [Location::new(3, 0), Location::new(5, 12)]);
    assert_eq!(f.block_location(f.entry()), Location::new(2, 12));
    assert_eq!(f.terminator_location(f.entry()), Location::new(6, 0));
}

#[test]
fn the_source_tells_values_from_types_of_the_same_name() {
    let module = parse(
        "%0 = type { i32, i32 }
         define void @f(%0* %0) {
           %2 = getelementptr %0, %0* %0, i64 0, i32 1 ; a comment
           ret void
         }",
    )
    .unwrap();
    let (f, source) =
        (module.function("f").unwrap(), module.sources().unwrap().function(0).unwrap());
    let span = source.blocks[0].instructions[0].span.clone();
    assert_eq!(&module.text()[span.clone()], "%2 = getelementptr %0, %0* %0, i64 0, i32 1");
    let locals: Vec<_> = source.locals(span).into_iter().map(|(_, local)| local).collect();
    assert_eq!(locals, [f.value_named("2").unwrap(), f.arguments()[0]].map(Local::Value));
    assert_eq!(source.type_text(f, f.arguments()[0]).unwrap(), "%0*");
}
