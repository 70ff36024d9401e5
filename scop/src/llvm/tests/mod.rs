mod aliasing;
mod calls;
mod mistakes;
mod names;
mod spaces;
mod structure;
mod values;

use super::{Module, parse};
use crate::ir::{Flags, Function, Op, Value};

/// The rarer parts of the grammar, in a module that `llvm-as` accepts.
const GRAMMAR: &str = include_str!("grammar.ll");

/// A module whose function `f` has some arguments and one block of `body`, followed by `rest`.
fn module(body: &str, rest: &str) -> Module {
    let text = format!(
        "define void @f(i32 %a, i32 %b, i64 %i, i1 %c, ptr %p, double %x, <2 x i32> %v, i256 %w) {{
         {body}
         ret void
         }}
         {rest}"
    );
    parse(&text).unwrap_or_else(|error| panic!("{error}"))
}

/// The last instruction of `body`.
fn last(body: &str, rest: &str) -> (Function, Value) {
    let function = module(body, rest).function("f").unwrap().clone();
    let value = *function.instructions(function.entry()).last().unwrap();
    (function, value)
}

/// An operation in words, with its unnamed operands spelled out.
fn describe(f: &Function, value: Value) -> String {
    let (head, flags) = match *f.op(value) {
        Op::Const(number) => return number.to_string(),
        Op::Binary(op, flags, ..) => (format!("{op:?}"), flags),
        Op::Compare(op, flags, ..) => (format!("{op:?}"), flags),
        Op::Cast(op, flags, _) => (format!("{op:?}"), flags),
        Op::Float(op, flags, ..) => (format!("F{op:?}"), flags),
        Op::Abs(flags, _) => ("Abs".to_owned(), flags),
        Op::Offset { scale, flags, .. } => (format!("Offset*{scale}"), flags),
        Op::Load { bytes, ordered, .. } | Op::Store { bytes, ordered, .. } => {
            (format!("Access{bytes}{}", if ordered { " ordered" } else { "" }), Flags::NONE)
        }
        ref op => (format!("{op:?}").split(['(', ' ']).next().unwrap().to_owned(), Flags::NONE),
    };
    let all = [
        (Flags::NSW, " nsw"),
        (Flags::NUW, " nuw"),
        (Flags::EXACT, " exact"),
        (Flags::DISJOINT, " disjoint"),
        (Flags::NNEG, " nneg"),
        (Flags::SAMESIGN, " samesign"),
        (Flags::REASSOC, " reassoc"),
    ];
    let flags: String = all.iter().filter(|flag| flags.contains(flag.0)).map(|f| f.1).collect();
    let operand = |operand| match f.value_name(operand) {
        "" => describe(f, operand),
        _ => f.value_label(operand),
    };
    format!("{head}{flags}({})", f.op(value).operands().map(operand).collect::<Vec<_>>().join(", "))
}
