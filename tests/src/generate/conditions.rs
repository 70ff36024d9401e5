//! Conditions, as values and as branches.

use super::writer::{Label, Operand, Role, Ty};
use super::{Dialect, Generator};

/// Each predicate beside its inverse.
const PREDICATES: [[&str; 2]; 5] =
    [["slt", "sge"], ["eq", "ne"], ["sle", "sgt"], ["ult", "uge"], ["ule", "ugt"]];

impl Generator<'_> {
    pub(super) fn condition(&mut self) -> Operand {
        self.scoped(|g| if g.exotic() { g.exotic_condition() } else { g.comparison() })
    }

    fn comparison(&mut self) -> Operand {
        let width = self.width;
        let a = if self.dice.chance(50) { self.expression(width) } else { self.counter(width) };
        let b = self.constant_or_expression(width, 60);
        let pairs = if self.dialect == Dialect::Signed { 3 } else { 5 };
        let predicate = PREDICATES[self.dice.below(pairs)][self.dice.below(2)];
        if self.misbehave(20) {
            let datum = self.load(a.ty);
            let datum = self.binary("and", &datum, &Operand::int(width, 7));
            return self.compare(predicate, &datum, &Operand::int(width, 3));
        }
        self.compare(predicate, &a, &b)
    }

    fn exotic_condition(&mut self) -> Operand {
        let counter = self.counter(self.width);
        match self.dice.below(6) {
            5 => {
                let (op, other) =
                    (self.dice.pick(&["or", "or", "and", "xor"]), self.sum(self.width));
                let mut merged = self.binary(op, &counter, &other);
                let tests =
                    [("eq", 0), ("ne", -1), ("slt", 0), ("sgt", -1), ("ult", 2), ("ugt", 3)];
                let (predicate, constant) = self.dice.pick(&tests);
                if self.dice.chance(25) {
                    merged = self.binary("and", &merged, &Operand::int(self.width, 1));
                }
                // Only some of these are the same as two tests.
                self.presburger = false;
                self.compare(predicate, &merged, &Operand::int(self.width, constant))
            }
            0 => {
                let (a, b, both) = (self.condition(), self.condition(), self.dice.chance(50));
                self.combine(both, &a, &b)
            }
            1 => {
                let a = self.condition();
                let b = self.maybe(50, Self::condition).unwrap_or(Operand::int(1, 1));
                self.binary("xor", &a, &b)
            }
            2 => self.with_overflow(&counter).1,
            3 => self.variable(1),
            _ => {
                let (op, by) = self.dice.pick(&[("and", 1), ("srem", 3), ("urem", 3), ("and", 3)]);
                let rest = self.binary(op, &counter, &Operand::int(self.width, by));
                let wanted = Operand::int(self.width, self.dice.between(0, 1));
                self.compare("eq", &rest, &wanted)
            }
        }
    }

    pub(super) fn compare(&mut self, predicate: &str, a: &Operand, b: &Operand) -> Operand {
        let flag = self.promise(if predicate.starts_with('u') { " samesign" } else { "" });
        self.out.value(Ty::Int(1), format!("icmp{flag} {predicate} {a}, {}", b.text))
    }

    /// `a && b` or `a || b`: as a select, which stops `b`'s poison, or bit by bit, which does not.
    pub(super) fn combine(&mut self, both: bool, a: &Operand, b: &Operand) -> Operand {
        match (self.dice.chance(50), both) {
            (true, true) => self.select(a, b, &Operand::int(1, 0)),
            (true, false) => self.select(a, &Operand::int(1, 1), b),
            (false, _) => self.binary(if both { "and" } else { "or" }, a, b),
        }
    }

    /// Branches on a comparison, or on its inverse with the edges swapped.
    pub(super) fn branch_if(
        &mut self,
        predicate: &str,
        [a, b]: [&Operand; 2],
        yes: Label,
        no: Label,
    ) {
        let pair = PREDICATES.iter().find(|pair| pair.contains(&predicate));
        let inverse = pair.into_iter().flatten().find(|&&other| other != predicate);
        let (predicate, yes, no) = match inverse {
            Some(inverse) if self.dice.chance(35) => (*inverse, no, yes),
            _ => (predicate, yes, no),
        };
        let condition = self.compare(predicate, a, b);
        self.out.branch(&condition, yes, no);
    }

    /// Branches on a random condition.
    pub(super) fn decide(&mut self, yes: Label, no: Label) {
        let first = self.condition();
        if self.exotic() {
            self.scoped(|g| g.decide_further(&first, yes, no));
        } else {
            self.out.branch(&first, yes, no);
        }
    }

    /// Branches on `first && …` or `first || …`: with a value, two branches, or an `i1` phi.
    pub(super) fn decide_further(&mut self, first: &Operand, yes: Label, no: Label) {
        let (both, form) = (!self.dice.chance(35), self.dice.below(3));
        if form == 0 {
            let second = self.condition();
            let whole = self.combine(both, first, &second);
            return self.out.branch(&whole, yes, no);
        }
        let phi = (form == 2).then(|| {
            let known = self.out.variable("holds", Role::Hidden, Operand::int(1, (!both).into()));
            (known, self.out.label("merge"))
        });
        let more = self.out.label("more");
        let settled = phi.map_or(if both { no } else { yes }, |(_, merge)| merge);
        let [on_true, on_false] = if both { [more, settled] } else { [settled, more] };
        self.out.branch(first, on_true, on_false);
        self.out.start(more);
        let mut last = self.condition();
        if let Some((known, merge)) = phi {
            self.out.set(known, last);
            self.out.jump(merge);
            self.out.start(merge);
            last = self.out.get(known);
        }
        self.out.branch(&last, yes, no);
    }
}
