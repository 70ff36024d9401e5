//! Addresses, loads and stores, and reductions.

use super::writer::{Operand, Role, Ty, Writer};
use super::{ARGUMENTS, Dialect, Generator, Theme};
use crate::dice::Dice;

pub(super) const ARRAYS: [&str; 2] = ["a", "b"];

/// How an array's elements are addressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    /// `a[i]`
    Flat,
    /// `a[i][j]`, with rows of 8.
    Fixed,
    /// `a[i * m + j]`
    Product,
    /// `(a + i * m)[j]`, as for C99's arrays.
    Rows,
    /// `a[(i * m + j) * p + k]`
    Cube,
    /// `a[(i + 1) * m + (j + 1) + ~m]`
    OneBased,
    /// `(char *)a + (i << 5) + (j << 2)`
    Bytes,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    shape: Shape,
    /// The depth of the loop whose counter goes in each subscript, the last subscript first.
    depths: [usize; 3],
    /// Whether subscripts are combined before they are widened.
    narrow: bool,
}

impl Layout {
    pub fn new(dice: &mut Dice) -> Self {
        use Shape::*;
        let shapes =
            [(4, Flat), (5, Fixed), (3, Product), (2, Rows), (1, Cube), (1, OneBased), (1, Bytes)];
        let depths = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 1, 0], [0, 1, 2], [1, 2, 0]];
        Self { shape: dice.weighted(&shapes), depths: dice.pick(&depths), narrow: dice.chance(30) }
    }
}

/// The variable that the function returns, and the operation that usually updates it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Accumulator {
    pub variable: usize,
    pub ty: Ty,
    op: &'static str,
}

const INTEGER_OPS: [&str; 11] =
    ["add", "add nsw", "xor", "mul", "and", "or", "smax", "umin", "select", "sub", "add nuw"];
const FLOAT_OPS: [&str; 4] = ["fadd reassoc nsz", "fadd", "fmul reassoc nsz", "fsub reassoc nsz"];

impl Accumulator {
    pub fn new(dice: &mut Dice, out: &mut Writer) -> Self {
        let (start, op) = match dice.chance(12) {
            true => (Operand::new(Ty::Float, "0.0"), dice.pick(&FLOAT_OPS)),
            false => (Operand::int(32, 5), dice.pick(&INTEGER_OPS)),
        };
        Self { ty: start.ty, variable: out.variable("sum", Role::Hidden, start), op }
    }
}

impl Generator<'_> {
    pub(super) fn base(&mut self) -> Operand {
        Operand::new(Ty::Ptr, format!("%{}", self.dice.pick(&ARRAYS)))
    }

    pub(super) fn inbounds(&mut self) -> &'static str {
        match self.dialect {
            Dialect::Wrapping => "",
            Dialect::Signed => " inbounds",
            Dialect::Mixed => self.dice.pick(&["", " inbounds", " inbounds nuw", " nusw", " nuw"]),
        }
    }

    pub(super) fn element(&mut self, base: &Operand, ty: &str, index: &Operand) -> Operand {
        let (index, flags) = (self.convert(index, 64), self.inbounds());
        self.out.value(Ty::Ptr, format!("getelementptr{flags} {ty}, {base}, {index}"))
    }

    /// The address of an element of type `ty`.
    pub(super) fn address(&mut self, ty: &str) -> Operand {
        self.scoped(|g| g.address_in_scope(ty))
    }

    fn address_in_scope(&mut self, ty: &str) -> Operand {
        let counters = self.frames.iter().map(|frame| self.out.get(frame.counter()));
        if let Some(walker) = counters.rev().find(|counter| counter.ty == Ty::Ptr)
            && !self.dice.chance(30)
        {
            return walker;
        }
        if let Some(cursor) = self.cursor.filter(|_| self.dice.chance(60)) {
            return self.advance_cursor(cursor, ty);
        }
        let array = self.dice.below(ARRAYS.len());
        let mut base = Operand::new(Ty::Ptr, format!("%{}", ARRAYS[array]));
        if let Some(condition) = self.maybe(self.spice / 4, Self::condition) {
            let other = self.base();
            base = self.select(&condition, &base, &other);
        }
        let odd = self.maybe(self.spice + 5, |g| Layout::new(g.dice));
        let Layout { shape, depths, narrow } = odd.unwrap_or(self.layouts[array]);
        let width = if narrow { self.width.max(8) } else { 64 };
        let last = self.subscript(depths[0], width);
        if shape == Shape::Flat {
            self.check_bounds(&last);
            return self.element(&base, ty, &last);
        }
        let (row, int) = (self.subscript(depths[1], width), |number| Operand::int(width, number));
        let size = self.size(depths[0], width);
        let index = match shape {
            Shape::Fixed => {
                let (row, last, flags) =
                    (self.convert(&row, 64), self.convert(&last, 64), self.inbounds());
                let text = format!("getelementptr{flags} [8 x {ty}], {base}, {row}, {last}");
                return self.out.value(Ty::Ptr, text);
            }
            Shape::Bytes => {
                let (row, last) =
                    (self.arithmetic("shl", &row, &int(5)), self.arithmetic("shl", &last, &int(2)));
                let bytes = self.arithmetic("add", &row, &last);
                return self.element(&base, "i8", &bytes);
            }
            Shape::Rows => {
                let start = self.arithmetic("mul", &row, &size);
                base = self.element(&base, ty, &start);
                last
            }
            Shape::Cube => {
                let (plane, rows) = (self.subscript(depths[2], width), self.size(depths[1], width));
                let row = self.linear(&plane, &rows, &row);
                self.linear(&row, &size, &last)
            }
            Shape::OneBased => {
                let [row, last] = [row, last].map(|x| self.arithmetic("add", &x, &int(1)));
                let (index, back) =
                    (self.linear(&row, &size, &last), self.binary("xor", &size, &int(-1)));
                self.arithmetic("add", &index, &back)
            }
            _ => self.linear(&row, &size, &last),
        };
        self.check_bounds(&index);
        self.element(&base, ty, &index)
    }

    /// In a program that checks its subscripts, panics unless `index` is below some length.
    fn check_bounds(&mut self, index: &Operand) {
        self.maybe(if self.checked { 85 } else { 0 }, |g| {
            g.presburger = false;
            let width = index.width();
            let [a, b] = [0, 1].map(|_| {
                let argument = g.out.get(g.dice.below(ARGUMENTS.len()));
                g.convert(&argument, width)
            });
            let constant = Operand::int(width, g.dice.pick(&[4, 7, 12, 30]));
            let length = match g.dice.below(4) {
                0 => constant,
                1 => g.binary("add", &a, &constant),
                2 => g.binary("mul", &a, &b),
                _ => a,
            };
            let [inside, outside] = ["inside", "outside"].map(|name| g.out.label(name));
            match g.dice.pick(&["ult", "ult", "ule", "slt", "ne", "eq", "uge"]) {
                fails @ ("eq" | "uge") => g.branch_if(fails, [index, &length], outside, inside),
                holds => g.branch_if(holds, [index, &length], inside, outside),
            }
            g.out.start(outside);
            g.panic();
            g.out.start(inside);
        });
    }

    fn linear(&mut self, row: &Operand, size: &Operand, column: &Operand) -> Operand {
        let start = self.arithmetic("mul", row, size);
        self.arithmetic("add", &start, column)
    }

    /// The argument that usually bounds the loop at this depth.
    fn size(&mut self, depth: usize, width: u32) -> Operand {
        let size = self.out.get(depth % self.frames.len().clamp(1, ARGUMENTS.len()));
        self.convert(&size, width)
    }

    /// Mostly the counter at this depth. A subscript cannot make control flow harder.
    fn subscript(&mut self, depth: usize, width: u32) -> Operand {
        let presburger = self.presburger;
        let subscript = self.scoped(|g| {
            let frame = g.frames.get(depth % g.frames.len().max(1));
            let counter = frame.map(|frame| g.out.get(frame.counter()));
            let counter = counter.filter(|counter| counter.ty != Ty::Ptr);
            let shifted = if g.theme == Theme::Kernel { 5 } else { 2 };
            match (g.dice.weighted(&[(20, 0), (shifted, 1), (2, 2), (g.spice / 3 + 1, 3)]), counter)
            {
                (0, Some(counter)) => counter,
                (1, Some(counter)) => {
                    let shift = Operand::int(counter.width(), g.dice.pick(&[1, -1, 1, -1, 2]));
                    g.arithmetic("add", &counter, &shift)
                }
                (2, _) => Operand::int(width, g.dice.between(0, 2)),
                _ => g.expression(g.width),
            }
        });
        self.presburger = presburger;
        self.convert(&subscript, width)
    }

    /// Mostly 32 bits, so that accesses of several sizes meet only now and then.
    fn element_width(&mut self) -> u32 {
        if self.dice.chance(self.spice / 2) { self.dice.pick(&[64, 8, 16]) } else { 32 }
    }

    pub(super) fn load(&mut self, ty: Ty) -> Operand {
        let stored = if ty == Ty::Float { ty } else { Ty::Int(self.element_width()) };
        let address = self.address(&stored.to_string());
        let value = self.out.value(stored, format!("load {stored}, {address}, align 1"));
        if let Ty::Int(width) = ty { self.cast("zext", &value, width) } else { value }
    }

    /// Stores something that shows in which order things ran.
    pub(super) fn store(&mut self) {
        let width = self.element_width();
        let mut value = self.variable(width);
        let reads = if self.theme == Theme::Kernel { [70, 20] } else { [15, 0] };
        for percent in reads {
            if let Some(read) = self.maybe(percent, |g| g.load(value.ty)) {
                let tripled = self.binary("mul", &read, &Operand::int(width, 3));
                value = self.binary("add", &tripled, &value);
            }
        }
        if self.dice.chance(self.spice) {
            // This must not run where it did not before.
            let divisor = self.variable(width);
            value = self.binary("udiv", &value, &divisor);
        }
        let address = self.address(&value.ty.to_string());
        self.out.effect(format!("store {value}, {address}, align 1"));
    }

    /// A step of a reduction in a register, or of something that only looks like one.
    pub(super) fn reduce(&mut self) {
        let Accumulator { variable, ty, .. } = self.accumulator;
        let old = self.out.get(variable);
        let mut new = self.accumulate(&old);
        match self.dice.weighted(&[(20, 0), (2, 1), (2, 2), (1, 3), (1, 4)]) {
            1 => {
                let address = self.address(&ty.to_string());
                self.out.effect(format!("store {new}, {address}, align 1"));
            }
            2 => {
                let condition = self.condition();
                new = self.select(&condition, &new, &old);
            }
            3 => {
                let (condition, unrelated) = (self.condition(), self.load(ty));
                new = self.select(&condition, &new, &unrelated);
            }
            4 if ty != Ty::Float => new = self.binary("add", &new, &old),
            _ => {}
        }
        self.out.set(variable, new);
    }

    /// A step of a reduction in memory.
    pub(super) fn update(&mut self) {
        let ty = self.accumulator.ty;
        let address = self.address(&ty.to_string());
        let old = self.out.value(ty, format!("load {ty}, {address}, align 1"));
        let new = self.accumulate(&old);
        self.out.effect(format!("store {new}, {address}, align 1"));
        if self.dice.chance(6) {
            self.out.set(self.accumulator.variable, old);
        }
    }

    fn accumulate(&mut self, old: &Operand) -> Operand {
        let ops: &[&str] = if old.ty == Ty::Float { &FLOAT_OPS } else { &INTEGER_OPS };
        let other = self.maybe(12, |g| g.dice.pick(ops));
        let mut term = self.load(old.ty);
        if old.ty != Ty::Float && self.dice.chance(50) {
            // Terms near both ends of the type make a reordered `nsw` sum overflow.
            let (shift, counter) = (Operand::int(32, self.dice.pick(&[1, 29])), self.counter(32));
            term = self.binary("shl", &term, &shift);
            term = self.binary("add", &term, &counter);
        }
        let [a, b] = if self.dice.chance(25) { [&term, old] } else { [old, &term] };
        match other.unwrap_or(self.accumulator.op) {
            name @ ("smax" | "umin") => self.intrinsic(old.ty, &format!("{name}.i32"), &[a, b]),
            "select" => {
                let greater = self.compare("sgt", a, b);
                self.select(&greater, a, b)
            }
            op => self.binary(op, a, b),
        }
    }

    /// A fill or a copy.
    pub(super) fn bulk(&mut self) {
        let (to, volatile) = (self.address("i32"), Operand::int(1, 0));
        let count = self.constant_or_expression(self.width, 50);
        let count = self.convert(&count, 64);
        let length = self.arithmetic("mul", &count, &Operand::int(64, 4));
        let (head, source) = match self.dice.chance(50) {
            true => ("void @llvm.memmove.p0.p0.i64", self.address("i32")),
            false => ("void @llvm.memset.p0.i64", self.counter(8)),
        };
        let call = self.callee(head, "", &[&to, &source, &length, &volatile]);
        self.out.effect(call);
    }
}
