//! Writing instructions, and a plan's expressions as instructions.

use std::fmt::{Arguments, Write};

use rustc_hash::FxHashMap;

use super::names::Names;
use crate::codegen::{Expr, ExprOp};
use crate::ir::Value;

/// The width of counters and of every expression but the tests.
pub(super) const COUNTER_BITS: u32 = 64;

/// Text that grows by whole instructions. Operands are passed with their `%`.
pub(super) struct Emitter<'a> {
    pub names: &'a Names<'a>,
    pub text: String,
    /// The label of the block that is being written.
    pub block: String,
    /// Each input as a frozen integer, and its width.
    pub inputs: FxHashMap<Value, (String, u32)>,
}

impl<'a> Emitter<'a> {
    pub fn new(names: &'a Names<'a>) -> Self {
        Self { names, text: String::new(), block: String::new(), inputs: FxHashMap::default() }
    }

    pub fn start(&mut self, label: &str) {
        self.text.extend(["\n", label, ":\n"]);
        label.clone_into(&mut self.block);
    }

    pub fn line(&mut self, instruction: Arguments) {
        _ = writeln!(self.text, "  {instruction}");
    }

    /// Writes an instruction with a result, and returns that.
    pub fn value(&mut self, operation: Arguments) -> String {
        let name = format!("%{}", self.names.fresh("t"));
        self.line(format_args!("{name} = {operation}"));
        name
    }

    /// Appends metadata to the last instruction.
    pub fn attach(&mut self, metadata: &str) {
        self.text.insert_str(self.text.len() - 1, metadata);
    }

    /// The one of two `i64` that comes first in an order such as `slt`.
    pub fn extreme(&mut self, order: &str, a: &str, b: &str) -> String {
        let first = self.value(format_args!("icmp {order} i{COUNTER_BITS} {a}, {b}"));
        self.select(&first, a, b, COUNTER_BITS)
    }

    pub fn jump(&mut self, to: &str) {
        self.line(format_args!("br label %{to}"));
    }

    pub fn branch(&mut self, condition: &str, yes: &str, no: &str) {
        self.line(format_args!("br i1 {condition}, label %{yes}, label %{no}"));
    }

    /// Cuts or extends an integer.
    pub fn resize(&mut self, operand: &str, from: u32, to: u32, signed: bool) -> String {
        let cast = match from.cmp(&to) {
            std::cmp::Ordering::Equal => return operand.to_owned(),
            std::cmp::Ordering::Greater => "trunc",
            std::cmp::Ordering::Less if signed => "sext",
            std::cmp::Ordering::Less => "zext",
        };
        self.value(format_args!("{cast} i{from} {operand} to i{to}"))
    }

    /// An expression as an integer of a width that it is known to fit.
    pub fn integer(&mut self, expr: &Expr, bits: u32, counters: &[String]) -> String {
        let (op, [a, b]) = match expr {
            Expr::Const(number) => return number.to_string(),
            Expr::Counter(depth) => return counters[*depth].clone(),
            Expr::Input { value, signed } => {
                let (input, from) = self.inputs[value].clone();
                return self.resize(&input, from, bits, *signed);
            }
            Expr::Select(parts) => {
                let condition = self.condition(&parts[0], bits, counters);
                let [yes, no] = [1, 2].map(|at| self.integer(&parts[at], bits, counters));
                return self.select(&condition, &yes, &no, bits);
            }
            Expr::Binary(ExprOp::Eq | ExprOp::Lt | ExprOp::Le | ExprOp::And | ExprOp::Or, _) => {
                let condition = self.condition(expr, bits, counters);
                return self.resize(&condition, 1, bits, false);
            }
            Expr::Binary(op, parts) => {
                (op, [0, 1].map(|at| self.integer(&parts[at], bits, counters)))
            }
        };
        let opcode = match op {
            ExprOp::Add => "add nsw",
            ExprOp::Sub => "sub nsw",
            ExprOp::Mul => "mul nsw",
            ExprOp::Div => "sdiv",
            ExprOp::Rem => "srem",
            ExprOp::FloorDiv
                if let Ok(divisor) = b.parse::<u64>()
                    && divisor.is_power_of_two() =>
            {
                return self.value(format_args!("ashr i{bits} {a}, {}", divisor.ilog2()));
            }
            ExprOp::FloorDiv => {
                let quotient = self.value(format_args!("sdiv i{bits} {a}, {b}"));
                let remainder = self.value(format_args!("srem i{bits} {a}, {b}"));
                let borrow = self.value(format_args!("ashr i{bits} {remainder}, {}", bits - 1));
                return self.value(format_args!("add nsw i{bits} {quotient}, {borrow}"));
            }
            _ => {
                let order = if *op == ExprOp::Min { "slt" } else { "sgt" };
                let first = self.value(format_args!("icmp {order} i{bits} {a}, {b}"));
                return self.select(&first, &a, &b, bits);
            }
        };
        self.value(format_args!("{opcode} i{bits} {a}, {b}"))
    }

    /// Whether an expression is not 0, as an `i1`.
    pub fn condition(&mut self, expr: &Expr, bits: u32, counters: &[String]) -> String {
        let (predicate, [a, b]) = match expr {
            Expr::Const(number) => return (*number != 0).to_string(),
            Expr::Binary(op @ (ExprOp::And | ExprOp::Or), parts) => {
                let [a, b] = [0, 1].map(|at| self.condition(&parts[at], bits, counters));
                let opcode = if *op == ExprOp::And { "and" } else { "or" };
                return self.value(format_args!("{opcode} i1 {a}, {b}"));
            }
            Expr::Binary(ExprOp::Eq, parts) => ("eq", parts.each_ref()),
            Expr::Binary(ExprOp::Lt, parts) => ("slt", parts.each_ref()),
            Expr::Binary(ExprOp::Le, parts) => ("sle", parts.each_ref()),
            _ => ("ne", [expr, &Expr::Const(0)]),
        };
        let [a, b] = [a, b].map(|part| self.integer(part, bits, counters));
        self.value(format_args!("icmp {predicate} i{bits} {a}, {b}"))
    }

    pub fn select(&mut self, condition: &str, yes: &str, no: &str, bits: u32) -> String {
        self.value(format_args!("select i1 {condition}, i{bits} {yes}, i{bits} {no}"))
    }
}
