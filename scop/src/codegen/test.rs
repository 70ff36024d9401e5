//! The conditions that are checked at run time, and how they read.

use crate::ir::{Function, Value};
use crate::program::{Expr, ExprOp};

/// A condition that is checked at run time.
#[derive(Clone, Debug)]
pub struct Test {
    pub(super) purpose: Purpose,
    pub(super) condition: Expr,
    pub(super) bits: u32,
}

/// What a test shows.
#[derive(Clone, Copy, Debug)]
pub(super) enum Purpose {
    NoOverflow,
    Context,
    Valid,
    Ends,
    /// That it ends, and `accesses_valid`.
    InBounds,
    /// That the arrays at these bases do not overlap.
    Apart([Value; 2]),
    /// That the temporaries stay within their limit.
    Temporaries,
}

impl Test {
    /// It is 0 where the old nest must run.
    pub fn condition(&self) -> &Expr {
        &self.condition
    }

    /// The width, 64 or 128, of the signed integers that every part of it fits.
    pub fn bits(&self) -> u32 {
        self.bits
    }

    /// It in words, such as `%a and %b do not overlap`, or
    /// `no subscript leaves its row and the nest ends: %n <= 1024`.
    pub fn describe(&self, f: &Function) -> String {
        let claim = match self.purpose {
            Purpose::NoOverflow => "the new bounds and tests cannot overflow",
            Purpose::Context => "the parameters have their declared ranges",
            Purpose::Valid => "nothing wraps and no check fails",
            Purpose::Ends => "the nest ends",
            Purpose::InBounds => "no subscript leaves its row and the nest ends",
            Purpose::Temporaries => "the temporary arrays are within their limit",
            Purpose::Apart(bases) => {
                let [a, b] = bases.map(|base| f.value_label(base));
                return format!("{a} and {b} do not overlap");
            }
        };
        format!("{claim}: {}", formula(f, &self.condition, 0))
    }
}

/// An expression in infix form, in parentheses if it binds less tightly than `least`.
fn formula(f: &Function, expr: &Expr, least: u8) -> String {
    let (op, [a, b]) = match expr {
        Expr::Const(number) => return constant(*number),
        Expr::Input { value, .. } => return f.value_label(*value),
        Expr::Counter(depth) => return format!("c{depth}"),
        Expr::Select(parts) => {
            let [condition, yes, no] = parts.each_ref().map(|part| formula(f, part, 0));
            return format!("({condition} ? {yes} : {no})");
        }
        Expr::Binary(op, parts) => (op, &**parts),
    };
    let call = |name| format!("{name}({}, {})", formula(f, a, 0), formula(f, b, 0));
    // How tightly it binds, and how tightly its left and right operand must.
    let (sign, own, left, right) = match op {
        ExprOp::Min => return call("min"),
        ExprOp::Max => return call("max"),
        ExprOp::FloorDiv => return call("floordiv"),
        ExprOp::Sub if *a == Expr::Const(0) => return format!("-{}", formula(f, b, 6)),
        ExprOp::Or => ("or", 1, if is_and(a) { 3 } else { 1 }, if is_and(b) { 3 } else { 1 }),
        ExprOp::And => ("and", 2, 2, 2),
        ExprOp::Eq => ("=", 3, 4, 4),
        ExprOp::Lt => ("<", 3, 4, 4),
        ExprOp::Le => ("<=", 3, 4, 4),
        ExprOp::Add => ("+", 4, 4, 4),
        ExprOp::Sub => ("-", 4, 4, 5),
        ExprOp::Mul => ("*", 5, 5, 6),
        ExprOp::Div => ("/", 5, 5, 6),
        ExprOp::Rem => ("rem", 5, 5, 6),
    };
    let text = format!("{} {sign} {}", formula(f, a, left), formula(f, b, right));
    if own < least { format!("({text})") } else { text }
}

fn is_and(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(ExprOp::And, _))
}

/// A number, as `2^60` or `(2^60 - 1)` if it is a large one of those.
fn constant(number: i128) -> String {
    let (size, sign) = (number.unsigned_abs(), if number < 0 { "-" } else { "" });
    match size {
        ..0x10000 => number.to_string(),
        _ if size.is_power_of_two() => format!("{sign}2^{}", size.ilog2()),
        _ if (size + 1).is_power_of_two() => format!("{sign}(2^{} - 1)", size.ilog2() + 1),
        _ => number.to_string(),
    }
}
