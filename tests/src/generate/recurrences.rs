//! Variables other than the counter that a loop carries from one iteration to the next.

use super::Generator;
use super::writer::{Operand, Role, Ty};
use crate::dice::Stream;

/// A variable that each latch changes, with the choices that say how.
#[derive(Clone, Copy, Debug)]
pub(super) struct Companion {
    variable: usize,
    change: Stream,
}

impl Generator<'_> {
    /// A new variable, a flag for the first iteration, or a variable that runs on from outside.
    pub(super) fn companion(&mut self) -> Companion {
        let outer = self.out.variables.iter().rposition(|v| v.role == Role::Scalar);
        let variable = match (self.dice.weighted(&[(6, 0), (2, 1), (3, 2)]), outer) {
            (1, _) => self.out.variable("first", Role::Scalar, Operand::int(1, 1)),
            (2, Some(outer)) => {
                self.presburger = false;
                outer
            }
            _ => {
                let start = self.constant_or_expression(self.width, 40);
                self.out.variable("other", Role::Scalar, start)
            }
        };
        Companion { variable, change: self.dice.fork() }
    }

    pub(super) fn carry(&mut self, Companion { variable, change }: Companion) {
        let old = self.out.get(variable);
        let new = self.replay(change, |g| match old.width() {
            1 if g.dice.chance(25) => g.binary("xor", &old, &Operand::int(1, 1)),
            1 => Operand::int(1, 0),
            _ => g.successor(&old),
        });
        self.out.set(variable, new);
    }

    /// The next value of an integer.
    fn successor(&mut self, old: &Operand) -> Operand {
        let (width, int) = (old.width(), |number| Operand::int(old.width(), number));
        let step = int(self.dice.pick(&[1, 1, -1, 2, -3]));
        let (next, limit) = (self.arithmetic("add", old, &step), int(self.dice.between(2, 5)));
        let limit = if self.dice.chance(25) { self.argument(width) } else { limit };
        let kind = self.dice.weighted(&[(8, 0), (2, 1), (2, 2), (3, 3), (2, 4), (1, 5), (5, 6)]);
        // The others have a closed form for some starts or conditions only.
        self.presburger &= kind <= 2;
        match kind {
            0 => next,
            1 => self.counter(width),
            2 => {
                let wide = self.convert(old, (2 * width).min(128));
                let next = self.arithmetic("add", &wide, &Operand::int(wide.width(), 1));
                self.convert(&next, width)
            }
            3 => match self.dice.pick(&["urem", "srem", "and"]) {
                "and" => self.binary("and", &next, &int(3)),
                op => self.binary(op, &next, &limit),
            },
            4 => {
                let predicate = self.dice.pick(&["eq", "sge", "ugt"]);
                let tested = self.dice.pick(&[&next, old]);
                let full = self.compare(predicate, tested, &limit);
                self.select(&full, &int(0), &next)
            }
            5 if self.dice.chance(50) => self.binary("xor", old, &int(1)),
            5 => self.arithmetic("sub", &int(1), old),
            _ => self.irregular_successor(old, &next),
        }
    }

    fn irregular_successor(&mut self, old: &Operand, next: &Operand) -> Operand {
        let width = old.width();
        match self.dice.below(6) {
            5 => self.load(old.ty),
            0 => {
                let (op, step) = (self.dice.pick(&["add", "sub"]), self.argument(width));
                self.arithmetic(op, old, &step)
            }
            1 => {
                let condition = self.condition();
                self.select(&condition, next, old)
            }
            2 => {
                let name = self.dice.pick(&["smin", "umin", "smax", "usub.sat", "sadd.sat"]);
                let other = self.constant_or_expression(width, 40);
                let changed = if name.ends_with("sat") { old } else { next };
                self.intrinsic(old.ty, &format!("{name}.{}", old.ty), &[changed, &other])
            }
            3 => self.out.value(old.ty, format!("freeze {next}")),
            _ => self.expression(width),
        }
    }

    /// The address in the function's cursor, which then moves on: `*p++`.
    pub(super) fn advance_cursor(&mut self, cursor: usize, ty: &str) -> Operand {
        let (at, flags) = (self.out.get(cursor), self.inbounds());
        let step = self.dice.pick(&[1, 1, 2, -1]);
        let next = self.out.value(Ty::Ptr, format!("getelementptr{flags} {ty}, {at}, i64 {step}"));
        self.out.set(cursor, next);
        at
    }
}
