//! The conditions that are checked at run time, and how they read.

use std::collections::BTreeSet;

use super::Scan;
use super::stages::Stage;
use crate::ir::{Function, Value};
use crate::program::{Expr, ExprOp};

/// A condition that is checked at run time.
#[derive(Clone, Debug)]
pub struct Test {
    pub(super) purpose: Purpose,
    pub(super) condition: Expr,
    pub(super) bits: u32,
    pub(super) scan: Option<Scan>,
    /// What is computed once it has passed.
    pub(super) next: Stage,
}

/// What a test shows.
#[derive(Clone, Copy, Debug)]
pub(super) enum Purpose {
    NoOverflow,
    /// That the old code runs this load or division.
    Reached(Value),
    Context,
    Valid,
    Ends,
    /// That it ends, and `accesses_valid`.
    InBounds,
    /// The same, and that the arrays beside a call have too many elements to be `errno`.
    NotErrno,
    /// That the arrays at these bases do not overlap.
    Apart([Value; 2]),
    /// That the sizes are those for which the new loops were chosen.
    Large,
    /// That the temporaries stay within their limit.
    Temporaries,
    /// That the assumed checks pass, and that rows behind pointers overlap none of the other arrays.
    EachRow,
    /// That no written row overlaps another row.
    RowsApart,
}

impl Test {
    /// It is 0 where the old nest must run. For a [`scan`](Self::scan) it is always 0.
    pub fn condition(&self) -> &Expr {
        &self.condition
    }

    /// The width, 64 or 128, of the signed integers that every part of it fits.
    pub fn bits(&self) -> u32 {
        self.bits
    }

    /// The loop that decides in place of the condition. `None` unless the plan was made under
    /// [`Overlap::Assume`](crate::Overlap::Assume).
    pub fn scan(&self) -> Option<&Scan> {
        self.scan.as_ref()
    }

    /// More of [the plan's prologue](super::Plan::prologue), to copy once this test has passed: until
    /// then it could trap. Empty unless the plan was made under [`Overlap::Assume`](crate::Overlap::Assume).
    pub fn prologue(&self) -> &[Value] {
        &self.next.prologue
    }

    /// More of [the plan's inputs](super::Plan::inputs), to freeze after that.
    pub fn inputs(&self) -> &[Value] {
        &self.next.inputs
    }

    /// It in words, such as `%a and %b do not overlap`, or
    /// `no subscript leaves its row and the nest ends: %n <= 1024`.
    pub fn describe(&self, f: &Function) -> String {
        let claim = match self.purpose {
            Purpose::NoOverflow => "the new bounds and tests cannot overflow",
            Purpose::Reached(value) => &format!("the nest computes {}", f.value_label(value)),
            Purpose::Context => "the parameters have their declared ranges",
            Purpose::Valid => "nothing wraps and no check fails",
            Purpose::Ends => "the nest ends",
            Purpose::InBounds => "no subscript leaves its row and the nest ends",
            Purpose::NotErrno => "no array is errno, no subscript leaves its row and the nest ends",
            Purpose::Large => "there is enough work to gain from",
            Purpose::Temporaries => "the temporary arrays are within their limit",
            Purpose::EachRow => {
                return format!(
                    "each row in {} is long enough, and overlaps no other array",
                    self.tables(f)
                );
            }
            Purpose::RowsApart => {
                return format!("no written row in {} overlaps another row", self.tables(f));
            }
            Purpose::Apart(bases) => {
                let [a, b] = bases.map(|base| f.value_label(base));
                return format!("{a} and {b} do not overlap");
            }
        };
        format!("{claim}: {}", formula(f, &self.condition, 0))
    }

    /// The tables that it scans, as in `%a, %b`.
    fn tables(&self, f: &Function) -> String {
        let probes = self.scan.iter().flat_map(Scan::probes);
        let tables: BTreeSet<_> = probes.map(|probe| probe.table).collect();
        Vec::from_iter(tables.into_iter().map(|table| f.value_label(table))).join(", ")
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
