//! Several nests in a row that pass each other arrays and scalars, as the layers of a network do.

use super::Program;
use crate::dice::Dice;
use crate::sketch::{self, SHAPES};

/// Two that alias nothing, and two that may overlap.
const ARRAYS: [(u32, &str); 4] = [(4, "%a"), (4, "%b"), (1, "%p"), (1, "%q")];

pub(super) fn program(dice: &mut Dice) -> Program {
    let shape = dice.pick(&SHAPES);
    let (parts, counters, values) = (Vec::new(), Vec::new(), vec!["%d".to_owned()]);
    let mut pipeline = Pipeline { dice, parts, counters, values, loops_left: 5 };
    for _ in 0..1 + pipeline.dice.below(3) {
        pipeline.stage();
    }
    let result = pipeline.value();
    pipeline.parts.push(format!("ret i32 {result}"));
    Program { text: sketch::text(&pipeline.parts.join(";"), shape), presburger: false }
}

struct Pipeline<'a> {
    dice: &'a mut Dice,
    /// The [`sketch`] so far.
    parts: Vec<String>,
    counters: Vec<String>,
    /// The `i32` values that dominate this point.
    values: Vec<String>,
    loops_left: usize,
}

impl Pipeline<'_> {
    /// A nest, perhaps under a condition or with some code in front.
    fn stage(&mut self) {
        if self.dice.chance(25) {
            self.statement();
        }
        if self.loops_left >= 2 && self.dice.chance(12) {
            return self.broadcast();
        }
        if !self.dice.chance(12) {
            return self.nest();
        }
        let (condition, bound) = (self.name("c"), self.dice.pick(&["3", "%m"]));
        self.parts.push(format!("%{condition} = icmp sgt i64 %n, {bound}"));
        self.branch(&condition, Self::nest);
    }

    fn nest(&mut self) {
        if self.loops_left == 0 {
            return self.statement();
        }
        self.loops_left -= 1;
        let (counter, carried, outside) = (self.name("i"), self.name("s"), self.values.len());
        let outer = self.counters.last().cloned().filter(|_| self.dice.chance(15));
        let start = outer.unwrap_or_else(|| self.dice.weighted(&[(5, "0"), (1, "1")]).to_owned());
        let end = self.dice.pick(&["%n", "%m", "%n", "4"]);
        let carries = self.dice.chance(30);
        let searches = !carries && !self.counters.is_empty() && self.dice.chance(15);
        let first = if carries { format!("{carried} i32 {}", self.value()) } else { String::new() };
        self.parts.push(format!("for {counter} {start} {end} {first}"));
        self.counters.push(format!("%{counter}"));
        if searches {
            let hit = self.test();
            self.parts
                .push(format!("br i1 %{hit}, label %{counter}.after, label %{hit}.on; {hit}.on:"));
        }
        for _ in 0..1 + self.dice.below(3) {
            match self.counters.len() < 3 && self.dice.chance(45 / self.counters.len() as u32) {
                true => self.nest(),
                false => self.statement(),
            }
        }
        let next = match carries {
            true => {
                let term = self.load();
                self.combine(&format!("%{carried}"), &term)
            }
            false => String::new(),
        };
        self.parts.push(format!("next {next}"));
        self.counters.pop();
        self.values.truncate(outside);
        self.values.extend(carries.then(|| format!("%{carried}.out")));
    }

    /// `for i { x = a[i][0]; a[i][0] = ...; for j b[i][j] = x; }`, where `x` becomes a temporary array
    /// as soon as the loops are distributed.
    fn broadcast(&mut self) {
        self.loops_left -= 2;
        let [i, j, x] = ["i", "j", "v"].map(|letter| self.name(letter));
        let (from, to) = self.dice.pick(&[("%a", "%b"), ("%b", "%a"), ("%p", "%q")]);
        let (end, value) = (self.dice.pick(&["%n", "%m", "4"]), self.value());
        self.parts.push(format!(
            "for {i} 0 {end}; get {x} {from} %{i} 0; put {value} {from} %{i} 0;
             for {j} 0 %m; put %{x} {to} %{i} %{j}; next; next"
        ));
    }

    /// A store. What it loads stays available to later code, which makes scalars that have to be expanded.
    fn statement(&mut self) {
        if !self.counters.is_empty() && self.dice.chance(8) {
            let condition = self.test();
            return self.branch(&condition, Self::statement);
        }
        let mut value = self.value();
        for _ in 0..self.dice.below(3) {
            let term = self.load();
            value = if self.dice.chance(40) { term } else { self.combine(&value, &term) };
        }
        let element = self.element();
        self.parts.push(format!("put {value} {element}"));
    }

    fn branch(&mut self, condition: &str, inside: fn(&mut Self)) {
        let outside = self.values.len();
        self.parts.push(format!("if %{condition}"));
        inside(self);
        let (yes, merged) = (self.value(), self.name("r"));
        self.values.truncate(outside);
        if self.dice.chance(50) {
            let no = self.value();
            self.parts.push(format!("fi {merged} i32 {yes} {no}"));
            self.values.push(format!("%{merged}"));
        } else {
            self.parts.push("fi".to_owned());
        }
    }

    /// The name of a condition on data.
    fn test(&mut self) -> String {
        let (value, name) = (self.load(), self.name("c"));
        self.parts.push(format!("%{name} = icmp ult i32 {value}, 3"));
        name
    }

    fn load(&mut self) -> String {
        let element = self.element();
        let name = self.name("v");
        self.parts.push(format!("get {name} {element}"));
        self.values.push(format!("%{name}"));
        format!("%{name}")
    }

    /// A sum or an exclusive or, which can be reductions, or `3a + b`, which cannot.
    fn combine(&mut self, a: &str, b: &str) -> String {
        let name = format!("%{}", self.name("w"));
        self.parts.push(match self.dice.below(3) {
            0 => format!("{name} = add i32 {a}, {b}"),
            1 => format!("{name} = xor i32 {a}, {b}"),
            _ => format!("{name}.3 = mul i32 {a}, 3; {name} = add i32 {name}.3, {b}"),
        });
        self.values.push(name.clone());
        name
    }

    /// An array and two subscripts: mostly the innermost counters, now and then with an offset.
    fn element(&mut self) -> String {
        let depth = self.counters.len();
        let mut subscripts =
            [depth.saturating_sub(2), depth.saturating_sub(1).max(1)].map(|usual| {
                let at = if self.dice.chance(15) { self.dice.below(depth + 1) } else { usual };
                let Some(counter) = self.counters.get(at).cloned() else {
                    return self.dice.below(4).to_string();
                };
                if !self.dice.chance(12) {
                    return counter;
                }
                let name = self.name("x");
                self.parts.push(format!("%{name} = add nsw i64 {counter}, 1"));
                format!("%{name}")
            });
        subscripts.rotate_left(usize::from(self.dice.chance(15)));
        format!("{} {}", self.dice.weighted(&ARRAYS), subscripts.join(" "))
    }

    /// One of the values at hand, and a late one more often.
    fn value(&mut self) -> String {
        let back = self.dice.below(self.values.len()).min(self.dice.below(self.values.len()));
        self.values[self.values.len() - 1 - back].clone()
    }

    fn name(&self, letter: &str) -> String {
        format!("{letter}{}", self.parts.len())
    }
}
