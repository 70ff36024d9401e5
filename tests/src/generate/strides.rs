//! Nests around a stride that is a parameter: tiles, chunks and the rows of a flat array.

use super::Generator;
use super::writer::{Operand, Role};

impl Generator<'_> {
    pub(super) fn strided_nest(&mut self) {
        // A jitter or a missing guard can take each of them out of Presburger arithmetic.
        self.presburger = false;
        let [total, stride, rows] = [0, 1, 2].map(|argument| self.out.get(argument));
        let (sign, zero) = (self.dice.pick(&["s", "s", "u"]), Operand::int(self.width, 0));
        let kind = self.dice.below(8);
        if !self.dice.chance(if kind == 3 { 85 } else { 30 }) {
            let (positive, end) = (self.out.label("positive"), self.end);
            self.branch_if(&format!("{sign}gt"), [&stride, &zero], positive, end);
            self.out.start(positive);
        }
        let below = format!("{sign}{}", self.dice.pick(&["lt", "lt", "lt", "le"]));
        match kind {
            0 => {
                let start = if self.dice.chance(25) { &rows } else { &zero };
                self.counting(start, &below, &total, |g, first| {
                    let next = g.arithmetic("add", first, &stride);
                    let end = g.lesser(sign, &next, &total);
                    g.counting(first, &format!("{sign}lt"), &end, Self::successor_of);
                    next
                });
            }
            1 => {
                let more = if self.dice.chance(50) { "ne".into() } else { format!("{sign}gt") };
                self.counting(&total, &more, &zero, |g, left| {
                    let size = g.lesser(sign, left, &stride);
                    g.counting(&zero, &below, &size, Self::successor_of);
                    g.arithmetic("sub", left, &size)
                });
            }
            3 => self.step_range(&rows, &stride, &total),
            4 => self.chunks(sign, &total, &stride),
            5 => self.indexed_chunks(&total, &stride, &rows),
            7 => self.checked_rows(&total, &stride, &rows),
            6 => self.shifted_rows(&below, &stride, &rows),
            _ => self.counting(&zero, &format!("{sign}lt"), &rows, |g, row| {
                let columns = g.jitter(&stride);
                g.counting(&zero, &below, &columns, |g, column| {
                    let [major, minor] =
                        g.dice.pick(&[[row, column], [row, column], [column, row]]);
                    let (first, op) =
                        (g.arithmetic("mul", major, &stride), g.dice.pick(&["add", "add", "sub"]));
                    let index = g.arithmetic(op, &first, minor);
                    let (index, inside) = (g.jitter(&index), g.out.label("inside"));
                    let outside = if g.dice.chance(50) { g.end } else { g.out.label("join") };
                    let predicate = g.dice.pick(&[&below, &below, "eq", "sge"]);
                    g.branch_if(predicate, [&index, &total], inside, outside);
                    g.out.start(inside);
                    if outside != g.end && g.dice.chance(60) {
                        let next = g.out.label("next");
                        g.out.jump(next);
                        g.out.start(outside);
                        g.panic();
                        g.out.start(next);
                    } else if outside != g.end {
                        g.out.jump(outside);
                        g.out.start(outside);
                    }
                    g.successor_of(column)
                });
                g.successor_of(row)
            }),
        }
    }

    /// `for (x = start; x predicate bound; x = body(x))`, tested at the top or rotated.
    pub(super) fn counting(
        &mut self,
        start: &Operand,
        predicate: &str,
        bound: &Operand,
        body: impl FnOnce(&mut Self, &Operand) -> Operand,
    ) {
        let counter = self.out.variable("x", Role::Hidden, start.clone());
        let [header, inside, exit] = ["head", "body", "exit"].map(|name| self.out.label(name));
        let rotated = self.dice.chance(60);
        if rotated {
            self.branch_if(predicate, [start, bound], header, exit);
        } else {
            self.out.jump(header);
        }
        self.out.start_header(header);
        let now = self.out.get(counter);
        if !rotated {
            self.branch_if(predicate, [&now, bound], inside, exit);
            self.out.start(inside);
        }
        let next = body(self, &now);
        self.out.set(counter, next.clone());
        if rotated {
            self.branch_if(predicate, [&next, bound], header, exit);
        } else {
            self.out.jump(header);
        }
        self.out.start_exit(exit, &[]);
    }

    pub(super) fn successor_of(&mut self, counter: &Operand) -> Operand {
        self.arithmetic("add", counter, &Operand::int(self.width, 1))
    }

    /// Usually `value`, and sometimes a neighbour.
    pub(super) fn jitter(&mut self, value: &Operand) -> Operand {
        match self.dice.pick(&[0, 0, 0, 0, 1, -1, -2]) {
            0 => value.clone(),
            by => self.arithmetic("add", value, &Operand::int(self.width, by)),
        }
    }

    /// A minimum: as an intrinsic, or as a select with either choice for a tie.
    pub(super) fn lesser(&mut self, sign: &str, a: &Operand, b: &Operand) -> Operand {
        let b = self.jitter(b);
        match self.dice.pick(&["min", "lt", "le"]) {
            "min" => self.intrinsic(a.ty, &format!("{sign}min.{}", a.ty), &[a, &b]),
            order => {
                let first = self.compare(&format!("{sign}{order}"), a, &b);
                self.select(&first, a, &b)
            }
        }
    }
}
