//! Integer expressions.

use super::writer::{Operand, Role, Ty};
use super::{ARGUMENTS, Dialect, Generator, WIDTHS};

impl Generator<'_> {
    /// A small sum, or now and then something exotic.
    pub(super) fn expression(&mut self, width: u32) -> Operand {
        self.scoped(|g| {
            if g.misbehave(6) {
                return g.hostile_expression(width);
            }
            if g.dice.chance(g.spice * 3 / 2) { g.exotic_expression(width) } else { g.sum(width) }
        })
    }

    pub(super) fn sum(&mut self, width: u32) -> Operand {
        let a = self.variable(width);
        let (op, b) = match self.dice.weighted(&[(10, 0), (4, 1), (2, 2), (2, 3), (2, 4)]) {
            0 => return a,
            1 => ("add", Operand::int(width, self.dice.pick(&[1, -1, 2, 3, -2, 5]))),
            2 => ("add", self.variable(width)),
            3 => ("sub", self.variable(width)),
            _ => ("mul", Operand::int(width, self.dice.pick(&[2, 3, -1, -2]))),
        };
        self.arithmetic(op, &a, &b)
    }

    /// A variable in scope, the innermost ones most often.
    pub(super) fn variable(&mut self, width: u32) -> Operand {
        let weight = |role| match role {
            Role::Argument => 2,
            Role::Counter => 4,
            Role::Scalar => 6,
            Role::Hidden => 0,
        };
        let weighted: Vec<_> = self.out.variables.iter().map(|v| weight(v.role)).zip(0..).collect();
        let value = self.out.get(self.dice.weighted(&weighted));
        self.convert(&value, width)
    }

    pub(super) fn argument(&mut self, width: u32) -> Operand {
        let value = self.out.get(self.dice.below(ARGUMENTS.len()));
        self.convert(&value, width)
    }

    /// The innermost counter, or an argument outside all loops.
    pub(super) fn counter(&mut self, width: u32) -> Operand {
        let counter = self.out.variables.iter().rposition(|v| v.role == Role::Counter);
        let value = self.out.get(counter.unwrap_or(0));
        self.convert(&value, width)
    }

    pub(super) fn constant(&mut self, width: u32) -> Operand {
        let (small, extreme) = (self.dice.between(0, 7), self.exotic());
        let edge = self.dice.pick(&[0, i128::MAX >> (128 - width)]);
        Operand::int(width, if extreme { edge.wrapping_add(2 - small) } else { small })
    }

    pub(super) fn constant_or_expression(&mut self, width: u32, percent: u32) -> Operand {
        self.scoped(
            |g| if g.dice.chance(percent) { g.expression(width) } else { g.constant(width) },
        )
    }

    pub(super) fn exotic_expression(&mut self, width: u32) -> Operand {
        let a = if self.exotic() { self.expression(width) } else { self.sum(width) };
        let (ty, int) = (Ty::Int(width), |number| Operand::int(width, number));
        match self.dice.below(21) {
            0 | 1 => {
                let op = self.dice.pick(&["sdiv", "udiv", "srem", "urem"]);
                let divisor = self.dice.pick(&[2, 3, 4, 5, 3, 2, -2, -3, 1, -1]);
                let exact = self.promise(if op.ends_with("div") { " exact" } else { "" });
                self.binary(&format!("{op}{exact}"), &a, &int(divisor))
            }
            2 => {
                let amount = int(self.dice.pick(&[1, 2, 3, i128::from(width) - 1]));
                match self.dice.pick(&["ashr", "lshr", "shl"]) {
                    "shl" => self.arithmetic("shl", &a, &amount),
                    op => {
                        let exact = self.promise(" exact");
                        self.binary(&format!("{op}{exact}"), &a, &amount)
                    }
                }
            }
            3 => {
                let mask =
                    self.dice.pick(&[1, 3, 7, -2, -4, 6, 5, (i128::MAX >> (128 - width)) - 1]);
                self.binary("and", &a, &int(mask))
            }
            4 => {
                let (op, bits) = self.dice.pick(&[("xor", -1), ("xor", 1), ("or", 1), ("or", 6)]);
                let disjoint = self.promise(if op == "or" { " disjoint" } else { "" });
                self.binary(&format!("{op}{disjoint}"), &a, &int(bits))
            }
            5 => {
                let even = self.arithmetic("shl", &a, &int(1));
                self.binary("or disjoint", &even, &int(1))
            }
            6 | 7 => {
                let name = self.dice.pick(&["smin", "smax", "umin", "umax"]);
                let b = self.constant_or_expression(width, 70);
                self.intrinsic(ty, &format!("{name}.{ty}"), &[&a, &b])
            }
            8 => {
                let poison = Operand::int(1, self.dice.between(0, 1));
                self.intrinsic(ty, &format!("abs.{ty}"), &[&a, &poison])
            }
            9 => {
                let name = self.dice.pick(&["usub", "uadd", "ssub", "sadd"]);
                let b = self.constant_or_expression(width, 50);
                self.intrinsic(ty, &format!("{name}.sat.{ty}"), &[&a, &b])
            }
            10 if self.dice.chance(50) => self.with_overflow(&a).0,
            10 => {
                let (name, b) = (self.dice.pick(&["scmp", "ucmp"]), self.sum(width));
                let order = self.intrinsic(Ty::Int(8), &format!("{name}.i8.{ty}"), &[&a, &b]);
                self.cast("sext", &order, width)
            }
            11 => self.out.value(ty, format!("freeze {a}")),
            12 => {
                let other = self.dice.weighted(&WIDTHS);
                let (a, b) = (self.convert(&a, other), self.constant(other));
                let moved = if self.dice.chance(50) { self.arithmetic("add", &a, &b) } else { a };
                let extend = self.dice.pick(&["sext", "zext"]);
                self.cast(extend, &moved, width)
            }
            13 => {
                let (condition, b) = (self.condition(), self.constant_or_expression(width, 60));
                self.select(&condition, &a, &b)
            }
            14 => {
                let (condition, extend) = (self.condition(), self.dice.pick(&["zext", "sext"]));
                let bit = self.cast(extend, &condition, width);
                self.arithmetic("add", &a, &bit)
            }
            17 => {
                let amount = int(self.dice.pick(&[1, 2, i128::from(width) / 2]));
                let (raised, op) =
                    (self.arithmetic("shl", &a, &amount), self.dice.pick(&["ashr", "lshr"]));
                self.binary(op, &raised, &amount)
            }
            18 => {
                let op = self.dice.pick(&["mul", "sdiv", "urem", "shl", "lshr", "and", "xor"]);
                let (condition, first) = (self.condition(), self.dice.pick(&[1, -1, 0]));
                let either = self.select(&condition, &int(first), &int(2));
                self.binary(op, &a, &either)
            }
            19 => {
                let base = self.base();
                let end = self.element(&base, "i32", &a);
                let [end, base] = [end, base]
                    .map(|at| self.out.value(Ty::Int(64), format!("ptrtoint {at} to i64")));
                let bytes = self.binary("sub", &end, &base);
                let elements = self.binary("ashr exact", &bytes, &Operand::int(64, 2));
                self.convert(&elements, width)
            }
            20 => {
                let from = self.constant(width);
                self.arithmetic("sub", &from, &a)
            }
            15 => {
                let (a, b) = (self.argument(width), self.argument(width));
                match self.dice.weighted(&[(6, "mul"), (1, "sdiv"), (1, "udiv"), (1, "urem")]) {
                    "mul" => self.arithmetic("mul", &a, &b),
                    op => self.binary(op, &a, &b),
                }
            }
            _ => {
                let argument = self.argument(width);
                self.call(ty, "pure", "memory(none) nounwind willreturn", &[&argument])
            }
        }
    }

    fn hostile_expression(&mut self, width: u32) -> Operand {
        let (a, b) = (self.counter(width), self.variable(width));
        let small = match self.dice.below(7) {
            0 => return self.arithmetic("mul", &a, &b),
            1 => {
                let op =
                    self.dice.pick(&["and", "xor", "or", "or disjoint", "udiv", "shl", "lshr"]);
                return self.binary(op, &b, &a);
            }
            2 => self.call(Ty::Int(32), "next", "", &[]),
            3 => self.call(Ty::Int(32), "pure", "memory(none) nounwind willreturn", &[&a]),
            4 => {
                let base = self.base();
                self.out.value(Ty::Int(32), format!("load i32, {base}, align 1"))
            }
            _ => self.load(Ty::Int(32)),
        };
        let small = self.binary("and", &small, &Operand::int(32, 7));
        self.convert(&small, width)
    }

    /// The result of an overflow-reporting operation on `a`, and whether it overflowed.
    pub(super) fn with_overflow(&mut self, a: &Operand) -> (Operand, Operand) {
        let name = self.dice.pick(&["uadd", "sadd", "usub", "ssub", "umul", "smul"]);
        let b = self.constant_or_expression(a.width(), if name.ends_with("mul") { 0 } else { 50 });
        let (ty, pair) = (a.ty, format!("{{ {}, i1 }}", a.ty));
        let callee = format!("{pair} @llvm.{name}.with.overflow.{ty}");
        self.out.declare(format!("{callee}({ty}, {ty})"));
        let both = self.out.value(ty, format!("call {callee}({a}, {b})")).text;
        let result = self.out.value(ty, format!("extractvalue {pair} {both}, 0"));
        (result, self.out.value(Ty::Int(1), format!("extractvalue {pair} {both}, 1")))
    }

    /// The flags of a sum or product in this program's dialect.
    pub(super) fn flags(&mut self) -> &'static str {
        let any = self.dice.pick(&["", " nsw", " nuw", " nuw nsw"]);
        match self.dialect {
            Dialect::Wrapping => "",
            Dialect::Signed => " nsw",
            Dialect::Mixed => any,
        }
    }

    /// Now and then `flag`, which may well be broken.
    pub(super) fn promise(&mut self, flag: &'static str) -> &'static str {
        if self.dice.chance(if self.dialect == Dialect::Mixed { 40 } else { 5 }) {
            flag
        } else {
            ""
        }
    }

    pub(super) fn arithmetic(&mut self, op: &str, a: &Operand, b: &Operand) -> Operand {
        let flags = self.flags();
        self.binary(&format!("{op}{flags}"), a, b)
    }

    pub(super) fn binary(&mut self, op: &str, a: &Operand, b: &Operand) -> Operand {
        self.out.value(a.ty, format!("{op} {a}, {}", b.text))
    }

    pub(super) fn select(&mut self, condition: &Operand, yes: &Operand, no: &Operand) -> Operand {
        self.out.value(yes.ty, format!("select {condition}, {yes}, {no}"))
    }

    pub(super) fn convert(&mut self, value: &Operand, width: u32) -> Operand {
        let unsigned = self.dice.chance(if self.dialect == Dialect::Signed { 8 } else { 45 });
        self.cast(if unsigned { "zext" } else { "sext" }, value, width)
    }

    /// Truncates, or widens with `extend`.
    pub(super) fn cast(&mut self, extend: &str, value: &Operand, width: u32) -> Operand {
        let (op, flag) = match value.width() {
            from if from == width => return value.clone(),
            from if from > width => ("trunc", self.dice.pick(&[" nsw", " nuw"])),
            _ => (extend, if extend == "zext" { " nneg" } else { "" }),
        };
        let flag = self.promise(flag);
        self.out.value(Ty::Int(width), format!("{op}{flag} {value} to i{width}"))
    }

    pub(super) fn intrinsic(&mut self, ty: Ty, name: &str, operands: &[&Operand]) -> Operand {
        let call = self.callee(&format!("{ty} @llvm.{name}"), "", operands);
        self.out.value(ty, call)
    }

    /// Calls an external function, whose name gets its types appended.
    pub(super) fn call(
        &mut self,
        ty: Ty,
        name: &str,
        attributes: &str,
        operands: &[&Operand],
    ) -> Operand {
        let types: String = operands.iter().map(|operand| format!("_{}", operand.ty)).collect();
        let call = self.callee(&format!("{ty} @{name}_{ty}{types}"), attributes, operands);
        self.out.value(ty, call)
    }

    /// Declares a function, and gives the text of a call to it.
    pub(super) fn callee(&mut self, head: &str, attributes: &str, operands: &[&Operand]) -> String {
        let types: Vec<_> = operands.iter().map(|operand| operand.ty.to_string()).collect();
        let values: Vec<_> = operands.iter().map(ToString::to_string).collect();
        self.out.declare(format!("{head}({}) {attributes}", types.join(", ")).trim_end().into());
        format!("call {head}({})", values.join(", "))
    }
}
