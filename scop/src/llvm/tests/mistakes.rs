use rstest::rstest;

use super::GRAMMAR;
use crate::llvm::ErrorKind::{Invalid, Limit, NotIr, Syntax};
use crate::llvm::{ErrorKind, MAX_NESTING, parse};

#[rstest]
#[case("%r = add i32 %n, %ghost", Invalid, (3, 18), "`%ghost` is used but never defined")]
#[case("%a = add i32 %b, 1\n%b = add i32 %n, 1", Invalid, (3, 1), "%b is used before")]
#[case("%a = add i32 %b, 1\n  %b = add i32 %a, 1", Invalid, (3, 1), "used before its definition")]
#[case("%a = add i32 %a, 1", Invalid, (3, 1), "used before its definition")]
#[case("%n = add i32 1, 1", Invalid, (3, 1), "`%n` is defined twice")]
#[case("%r = add i64 %n, 1", Invalid, (3, 14), "`%n` has another type")]
#[case("%r = zext i32 %n to i8", Invalid, (3, 1), "types that do not fit")]
#[case("%r = store i32 0, ptr null", Invalid, (3, 1), "cannot have a name")]
#[case("br label %nowhere", Invalid, (3, 10), "no block `%nowhere`")]
#[case("br label %entry", Invalid, (3, 1), "is the entry")]
#[case("br label %entry\nentry:", Invalid, (4, 1), "defined twice")]
#[case("br label %n\nn:", Invalid, (4, 1), "`%n` is both a block and a value")]
#[case("%entry = add i32 1, 1", Invalid, (2, 1), "both a block and a value")]
#[case("br label %n", Invalid, (3, 10), "both a block and a value")]
#[case("%r = add i32 1, 1\nnext:", Invalid, (4, 1), "no terminator")]
#[case("br label %l\nl:\n%i = phi i32 [0, %entry]\nbr label %l", Invalid, (5, 1), "lacks a value")]
#[case("br label %l\nl:\n%i = phi i32 [0, %entry], [1, %l]", Invalid, (5, 1), "more values")]
#[case("br label %l\nl:\n%i = phi i32 [0, %entry], [1, %entry]", Invalid, (5, 1), "different")]
#[case("br label %l\nl:\nfence acquire\n%i = phi i32 [0, %entry]", Invalid, (6, 1), "start of")]
#[case("switch i32 %n, label %l [i32 1, label %l i32 1, label %l]\nl:", Invalid, (3, 1), "repeat")]
#[case("%r = getelementptr {i8}, ptr null, i32 0, i32 1", Invalid, (3, 43), "no element or field")]
#[case("%r = getelementptr %t, ptr null, i32 0", Invalid, (3, 20), "never defined")]
#[case("%r = add i32 %n 1", Syntax, (3, 17), "expected `,`, found `1`")]
#[case("%r = add i32 %n, 1.5", Syntax, (3, 18), "a value of the type")]
#[case("%r = icmp less i32 %n, 1", Syntax, (3, 11), "a predicate")]
#[case("%r = load i32* %p", Syntax, (3, 16), "LLVM 3.7")]
#[case("%r = add\u{a0}i32 %n, 1", Syntax, (3, 9), "a no-break space")]
#[case("\u{1b}[32mfence acquire", Syntax, (3, 1), "colour code")]
#[case("%r = add i32 %n, 1\0", Syntax, (3, 19), "a NUL byte")]
#[case("%r = add i32 %n, \u{2212}1", Syntax, (3, 18), "`\\u{2212}`")]
#[case("%\"\u{1b}\" = zext i32 %n to i8", Invalid, (3, 1), "%\u{fffd} has types")]
#[case("call void @g(i32 %n", Syntax, (4, 1), "expected `,` or `)`")]
#[case("%\"r = add i32 1, 1", Syntax, (3, 1), "a string without an end")]
#[case("%r = add i32 %n, 1, !dbg !/* open", Syntax, (3, 27), "found `/*`")]
#[case("call void @g(i32 align) 1)", Syntax, (3, 23), "found `)`")]
#[case("%r = add i8388609 0, 0", Limit, (3, 10), "1 to 8388608 bits")]
#[case("%r = add i99999999999999999999 0, 0", Limit, (3, 10), "1 to 8388608 bits")]
fn a_mistake_in_a_body_has_its_place(
    #[case] body: &str,
    #[case] kind: ErrorKind,
    #[case] place: (usize, usize),
    #[case] cause: &str,
) {
    let text = format!("define void @f(i32 %n) {{\nentry:\n{body}\nret void\n}}\n");
    for text in [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text] {
        let error = parse(&text).unwrap_err();
        assert_eq!((error.kind(), (error.line(), error.column())), (kind, place), "{error}");
        assert!(error.message().contains(cause), "{error}");
    }
}

#[rstest]
#[case("#include <stdio.h>\n", NotIr, 1)]
#[case("// A comment.\nint main(void) {}", NotIr, 1)]
#[case("; A comment.\n\nfn main() {}", NotIr, 3)]
#[case("define void @f() {\n}", Invalid, 1)]
#[case("define void @f() {\n  ret void\n", Syntax, 3)]
#[case("define void @f() {\n  ret void\ndefine void @g() {\n  ret void\n}", Syntax, 3)]
#[case("define void @f(i1 4) {\n  ret void\n}", Syntax, 1)]
#[case("declare void @f()\ndeclare void @f()", Invalid, 2)]
#[case("\n@g = global [2 x i8] [i8 0,\n", Syntax, 2)]
#[case("target datalayout = \"p:0:8\"", Syntax, 1)]
fn a_mistake_outside_has_its_line(
    #[case] text: &str,
    #[case] kind: ErrorKind,
    #[case] line: usize,
) {
    let error = parse(text).unwrap_err();
    assert_eq!((error.kind(), error.line()), (kind, line), "{error}");
}

#[rstest]
#[case::types("%r = alloca ", "[1 x ", "i8", "]")]
#[case::constants("%r = load i8, ptr ", "getelementptr (i8, ptr ", "null", ", i64 1)")]
fn nesting_has_a_limit(
    #[case] start: &str,
    #[case] open: &str,
    #[case] core: &str,
    #[case] close: &str,
) {
    let nested = |depth: usize| {
        let (open, close) = (open.repeat(depth), close.repeat(depth));
        parse(&format!("define void @f() {{\n{start}{open}{core}{close}\nret void\n}}"))
    };
    assert!(nested(MAX_NESTING as usize - 1).is_ok());
    let error = nested(100_000).unwrap_err();
    assert_eq!((error.kind(), error.line()), (Limit, 2));
    assert!(error.excerpt().0.len() <= 200);
}

#[test]
fn a_text_that_is_cut_anywhere_is_read_or_refused_within_it() {
    for (end, _) in GRAMMAR.char_indices().step_by(7) {
        let text = &GRAMMAR[..end];
        match parse(text) {
            Ok(module) => assert_eq!(module.functions().len(), text.matches("\ndefine").count()),
            Err(error) => assert!(error.line() <= text.lines().count() + 1, "{error}"),
        }
    }
}
