//! Counted loops around loops that data ends or bounds: sparse rows, searches and orbits. Some of
//! those never end.

use super::Program;
use crate::dice::Dice;
use crate::sketch::{self, SHAPES};

/// Two that alias nothing, and two that may overlap.
const ARRAYS: [(u32, &str); 4] = [(4, "%a"), (4, "%b"), (1, "%p"), (1, "%q")];

pub(super) fn program(dice: &mut Dice) -> Program {
    let shape = dice.pick(&SHAPES);
    let mut ragged = Ragged { dice, parts: Vec::new(), counters: Vec::new(), loops_left: 5 };
    let mut result = ragged.counted(true);
    if ragged.dice.chance(25) {
        result = ragged.counted(false);
    }
    ragged.parts.push(format!("ret i32 {result}"));
    Program { text: sketch::text(&ragged.parts.join(";"), shape), presburger: false }
}

/// Each method that writes a loop returns an `i32` that comes out of it.
struct Ragged<'a> {
    dice: &'a mut Dice,
    /// The [`sketch`] so far.
    parts: Vec<String>,
    counters: Vec<String>,
    loops_left: usize,
}

impl Ragged<'_> {
    fn counted(&mut self, holds_loop: bool) -> String {
        let end = self.dice.pick(&["%n", "%m", "3"]);
        self.sum("0", end, holds_loop)
    }

    /// `for (k = start; k < end; k++) sum += ...`
    fn sum(&mut self, start: &str, end: &str, holds_loop: bool) -> String {
        let (counter, sum) = (self.name("i"), self.name("s"));
        let carries = self.dice.chance(if self.counters.is_empty() { 25 } else { 70 });
        let first = if carries { format!("{sum} i32 0") } else { String::new() };
        self.parts.push(format!("for {counter} {start} {end} {first}"));
        let term = self.body(&counter, holds_loop);
        if !carries {
            self.parts.push("next".to_owned());
            return "%d".to_owned();
        }
        self.parts.push(format!("%{sum}.next = add i32 %{sum}, {term}; next %{sum}.next"));
        format!("%{sum}.out")
    }

    /// `for (k = a[i][0]; k < a[i][1]; k++)`, or the same from 0.
    fn row(&mut self) -> String {
        let start = if self.dice.chance(60) { self.index(3) } else { "0".to_owned() };
        let (end, holds_loop) = (self.index(7), self.dice.chance(15));
        self.sum(&start, &end, holds_loop)
    }

    /// A loop whose counter bounds nothing. It looks for a small element, or follows `x / 2` or
    /// `3x + 1` down to 1, which 0 never reaches.
    fn open_ended(&mut self) -> String {
        let (start, k) = (self.load(), self.name("k"));
        self.parts.push(format!(
            "br label %{k}.before; {k}.before:; br label %{k}.head; {k}.head:;
             %{k} = phi i64 [ 0, %{k}.before ], [ %{k}.next, %{k}.latch ];
             %{k}.x = phi i32 [ {start}, %{k}.before ], [ %{k}.y, %{k}.latch ]"
        ));
        let holds_loop = self.dice.chance(15);
        let element = self.body(&k, holds_loop);
        self.parts
            .push(format!("br label %{k}.latch; {k}.latch:; %{k}.next = add nsw i64 %{k}, 1"));
        self.parts.push(match self.dice.below(3) {
            0 => format!("%{k}.y = and i32 {element}, 3; %{k}.ends = icmp ult i32 %{k}.y, 2"),
            1 => format!("%{k}.y = lshr i32 %{k}.x, 1; %{k}.ends = icmp eq i32 %{k}.y, 0"),
            _ => format!(
                "%{k}.odd = trunc i32 %{k}.x to i1; %{k}.half = lshr i32 %{k}.x, 1;
                 %{k}.3 = mul i32 %{k}.x, 3; %{k}.up = add i32 %{k}.3, 1;
                 %{k}.y = select i1 %{k}.odd, i32 %{k}.up, i32 %{k}.half;
                 %{k}.ends = icmp eq i32 %{k}.y, 1"
            ),
        });
        self.parts.push(format!(
            "br i1 %{k}.ends, label %{k}.after, label %{k}.head; {k}.after:;
             %{k}.steps = trunc i64 %{k} to i32"
        ));
        format!("%{k}.steps")
    }

    /// What the loop of `counter` does: a load or inner loops, and perhaps a store of the result.
    fn body(&mut self, counter: &str, holds_loop: bool) -> String {
        self.loops_left = self.loops_left.saturating_sub(1);
        self.counters.push(format!("%{counter}"));
        let mut value = if holds_loop { self.inner() } else { self.load() };
        if holds_loop && self.dice.chance(20) {
            value = self.inner();
        }
        if self.dice.chance(if holds_loop { 80 } else { 30 }) {
            let element = self.element();
            self.parts.push(format!("put {value} {element}"));
        }
        self.counters.pop();
        value
    }

    fn inner(&mut self) -> String {
        if self.loops_left == 0 || self.counters.len() == 3 {
            return self.load();
        }
        match self.dice.below(10) {
            0..4 => self.row(),
            4..8 => self.open_ended(),
            8 => self.counted(true),
            _ => {
                let (value, test) = (self.load(), self.name("c"));
                self.parts.push(format!("%{test} = trunc i32 {value} to i1; if %{test}"));
                let result = self.inner();
                self.parts.push(format!("fi {test}.r i32 {result} {value}"));
                format!("%{test}.r")
            }
        }
    }

    /// An `i64` from memory, of at most `mask`.
    fn index(&mut self, mask: u32) -> String {
        let value = self.load();
        self.parts.push(format!(
            "{value}.low = and i32 {value}, {mask}; {value}.wide = zext i32 {value}.low to i64"
        ));
        format!("{value}.wide")
    }

    fn load(&mut self) -> String {
        let (element, name) = (self.element(), self.name("v"));
        self.parts.push(format!("get {name} {element}"));
        format!("%{name}")
    }

    /// An array and two subscripts: mostly the outermost counter, and then the innermost.
    fn element(&mut self) -> String {
        let (outermost, innermost) = (&self.counters[0], &self.counters[self.counters.len() - 1]);
        let row = self.dice.weighted(&[(7, &**outermost), (1, innermost), (1, "0")]);
        let column = self.dice.weighted(&[(5, &**innermost), (1, "0"), (1, "1")]);
        format!("{} {row} {column}", self.dice.weighted(&ARRAYS))
    }

    fn name(&self, letter: &str) -> String {
        format!("{letter}{}", self.parts.len())
    }
}
