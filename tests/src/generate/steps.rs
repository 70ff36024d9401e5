//! Loops whose step is known only at run time, and may be 0, negative, or miss the limit: Julia's
//! `a:s:b`, and Rust's `chunks`.

use super::Generator;
use super::writer::{Operand, Role, Ty};

impl Generator<'_> {
    /// A counter that goes from `first` by `step` until it equals a last value.
    pub(super) fn step_range(&mut self, first: &Operand, step: &Operand, limit: &Operand) {
        let zero = Operand::int(self.width, 0);
        let last = match self.dice.below(4) {
            0 => limit.clone(),
            1 => {
                let span = self.arithmetic("mul", limit, step);
                self.arithmetic("add", first, &span)
            }
            _ => {
                let (moves, end) = (self.out.label("moves"), self.end);
                self.branch_if("ne", [step, &zero], moves, end);
                self.out.start(moves);
                let span = self.arithmetic("sub", limit, first);
                let over = self.binary("srem", &span, step);
                self.arithmetic("sub", limit, &over)
            }
        };
        if self.dice.chance(30) {
            self.counting(&zero, "slt", &Operand::int(self.width, 2), |g, round| {
                g.steps_to(first, step, &last);
                g.successor_of(round)
            });
        } else {
            self.steps_to(first, step, &last);
        }
    }

    fn steps_to(&mut self, first: &Operand, step: &Operand, last: &Operand) {
        let op = self.dice.pick(&["add", "add", "add", "sub"]);
        let (body, base) = (self.dice.below(4), self.base());
        let [done, end] = [self.out.label("done"), self.end];
        let until_next = self.dice.chance(40);
        let iteration = |g: &mut Self, now: &Operand| {
            if body == 0 {
                let (inside, bound) = (g.out.label("inside"), Operand::int(g.width, 7));
                let predicate = g.dice.pick(&["slt", "ult", "ne"]);
                g.branch_if(predicate, [now, &bound], inside, end);
                g.out.start(inside);
            }
            g.increment(&base, now);
            g.arithmetic(op, now, step)
        };
        if until_next {
            self.counting(first, "ne", last, iteration);
            return;
        }
        let counter = self.out.variable("x", Role::Hidden, first.clone());
        let header = self.out.label("head");
        self.out.jump(header);
        self.out.start_header(header);
        let now = self.out.get(counter);
        let next = iteration(self, &now);
        self.out.set(counter, next);
        self.branch_if("eq", [&now, last], done, header);
        self.out.start_exit(done, &[]);
    }

    /// Chunks of `size` with a short last one, and a pointer that moves on by each.
    pub(super) fn chunks(&mut self, sign: &str, total: &Operand, size: &Operand) {
        let (zero, base) = (Operand::int(self.width, 0), self.base());
        let cursor = self.out.variable("chunk", Role::Hidden, base);
        let (below, kind) = (format!("{sign}lt"), self.dice.below(5));
        let more = if self.dice.chance(50) { "ne".into() } else { format!("{sign}gt") };
        let (start, predicate, bound) =
            if kind < 2 { (total, &more, &zero) } else { (&zero, &below, total) };
        let skip = self.maybe(35, |g| g.skip(size));
        self.counting(start, predicate, bound, |g, now| {
            let now = &match &skip {
                Some((variable, later)) => {
                    let (count, chunk) = (g.out.get(*variable), g.out.get(cursor));
                    let moved = g.element(&chunk, "i32", &count);
                    g.out.set(cursor, moved);
                    g.out.set(*variable, later.clone());
                    if g.dice.chance(70) {
                        let (some, end) = (g.out.label("some"), g.end);
                        let left =
                            if kind < 2 { now.clone() } else { g.arithmetic("sub", total, now) };
                        g.branch_if(&below, [&count, &left], some, end);
                        g.out.start(some);
                    }
                    g.arithmetic(if kind < 2 { "sub" } else { "add" }, now, &count)
                }
                None => now.clone(),
            };
            let (length, next) = match kind {
                0 => {
                    let length = g.lesser(sign, now, size);
                    (length.clone(), g.arithmetic("sub", now, &length))
                }
                1 => {
                    let next = g.intrinsic(now.ty, &format!("usub.sat.{}", now.ty), &[now, size]);
                    (g.arithmetic("sub", now, &next), next)
                }
                2 => {
                    let left = g.arithmetic("sub", total, now);
                    let length = g.lesser(sign, &left, size);
                    (length.clone(), g.arithmetic("add", now, &length))
                }
                3 => {
                    let length =
                        if g.dice.chance(50) { size.clone() } else { Operand::int(g.width, 1) };
                    (length.clone(), g.arithmetic("add", now, &length))
                }
                _ => {
                    let whole = g.arithmetic("add", now, size);
                    let next = g.lesser(sign, &whole, total);
                    (g.arithmetic("sub", &next, now), next)
                }
            };
            let chunk = g.out.get(cursor);
            g.row(&chunk, &length);
            let advance = g.jitter(&length);
            let moved = g.element(&chunk, "i32", &advance);
            g.out.set(cursor, moved);
            next
        });
    }

    /// A variable for the elements to pass over before each chunk, and its value after the first.
    fn skip(&mut self, size: &Operand) -> (usize, Operand) {
        let (zero, other) = (Operand::int(self.width, 0), self.out.get(2));
        let [first, later] =
            self.dice.pick(&[[size, &zero], [&zero, &other], [&other, &zero], [&other, size]]);
        (self.out.variable("skip", Role::Hidden, first.clone()), later.clone())
    }

    /// So many `rows` of `min(size, total - size * i)` elements, as `zip` makes of `chunks`.
    pub(super) fn indexed_chunks(&mut self, total: &Operand, size: &Operand, rows: &Operand) {
        let (zero, base) = (Operand::int(self.width, 0), self.base());
        let rows = if self.dice.chance(50) { rows.clone() } else { Operand::int(self.width, 2) };
        self.counting(&zero, "ult", &rows, |g, row| {
            let first = g.arithmetic("mul", row, size);
            let left = g.arithmetic("sub", total, &first);
            let mut length = g.lesser("u", &left, size);
            if g.dice.chance(40) {
                let other = g.jitter(total);
                let left = g.arithmetic("sub", &other, &first);
                length = g.lesser("u", &length, &left);
            }
            let next = g.out.label("next");
            if g.dice.chance(40) {
                let some = g.out.label("some");
                g.branch_if("ne", [&first, total], some, next);
                g.out.start(some);
            }
            let chunk = g.element(&base, "i32", &first);
            g.row(&chunk, &length);
            g.out.jump(next);
            g.out.start(next);
            g.successor_of(row)
        });
    }

    /// Rows of `1 << k` elements, which start at `i << k`.
    pub(super) fn shifted_rows(&mut self, below: &str, k: &Operand, rows: &Operand) {
        let (zero, base) = (Operand::int(self.width, 0), self.base());
        let length = self.arithmetic("shl", &Operand::int(self.width, 1), k);
        self.counting(&zero, below, rows, |g, row| {
            let first = g.arithmetic("shl", row, k);
            let start = g.element(&base, "i32", &first);
            g.row(&start, &length);
            g.successor_of(row)
        });
    }

    /// Rows of two arrays with a pitch each, and a vectoriser's check that they do not overlap.
    pub(super) fn checked_rows(&mut self, pitch: &Operand, other: &Operand, rows: &Operand) {
        let length = Operand::int(self.width, self.dice.between(1, 3));
        self.counting(&Operand::int(self.width, 0), "slt", rows, |g, row| {
            let [a, b] = [("%a", pitch), ("%b", other)].map(|(base, pitch)| {
                let [row, pitch] = [row, pitch].map(|x| g.cast("sext", x, 64));
                let first = g.arithmetic("mul", &row, &pitch);
                let start = g.element(&Operand::new(Ty::Ptr, base), "i32", &first);
                [start.clone(), g.element(&start, "i32", &length)]
            });
            let [first, second] = [(&a, &b), (&b, &a)].map(|(x, y)| g.compare("ult", &x[0], &y[1]));
            let conflict = g.combine(true, &first, &second);
            let [next, apart] = ["next", "apart"].map(|name| g.out.label(name));
            g.out.branch(&conflict, next, apart);
            g.out.start(apart);
            g.row(&a[0], &length);
            g.out.jump(next);
            g.out.start(next);
            g.successor_of(row)
        });
    }

    /// A loop over `length` elements from `start`.
    fn row(&mut self, start: &Operand, length: &Operand) {
        let predicate = self.dice.pick(&["ult", "slt", "ne"]);
        self.counting(&Operand::int(self.width, 0), predicate, length, |g, column| {
            g.increment(start, column);
            g.successor_of(column)
        });
    }

    /// `base[index] += 1`.
    fn increment(&mut self, base: &Operand, index: &Operand) {
        let address = self.element(base, "i32", index);
        let old = self.out.value(Ty::Int(32), format!("load i32, {address}"));
        let new = self.binary("add", &old, &Operand::int(32, 1));
        self.out.effect(format!("store {new}, {address}"));
    }
}
