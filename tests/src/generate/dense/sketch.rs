//! A dense kernel on `i32`, for the interpreter.

use super::{Element, End, Index, Part, Term, Update, kernel};
use crate::dice::Dice;
use crate::generate::Program;
use crate::sketch::{self, SHAPES};

pub fn program(dice: &mut Dice) -> Program {
    let (shape, mut writer) = (dice.pick(&SHAPES), Writer::default());
    kernel(dice).iter().for_each(|part| writer.part(part));
    Program { text: sketch::text(&writer.lines.join(";"), shape), presburger: false }
}

#[derive(Default)]
struct Writer {
    lines: Vec<String>,
    counters: Vec<String>,
}

impl Writer {
    fn part(&mut self, part: &Part) {
        match part {
            Part::Loop(start, end, body) => {
                self.open(*start, *end, "");
                body.iter().for_each(|part| self.part(part));
                self.close("");
            }
            Part::Store(target, update, term) => {
                let (term, old) =
                    (self.term(term), (*update != Update::Set).then(|| self.load(*target)));
                let old = old.unwrap_or_default();
                if *update == Update::StoreIfLess {
                    let is_less = self.value(format!("icmp slt i32 {term}, {old}"));
                    self.lines.push(format!("if {is_less}"));
                    self.store(&term, *target);
                    return self.lines.push("fi".to_owned());
                }
                let new = self.update(*update, &old, term);
                self.store(&new, *target);
            }
            Part::Sum { from, start, end, update, term, to } => {
                let first = from.map_or("0".to_owned(), |own| self.load(own));
                let sum = format!("s{}", self.lines.len());
                self.open(*start, *end, &format!("{sum} i32 {first}"));
                let term = self.term(term);
                let next = self.update(*update, &format!("%{sum}"), term);
                self.close(&next);
                self.store(&format!("%{sum}.out"), *to);
            }
        }
    }

    fn open(&mut self, start: Index, end: End, carried: &str) {
        let end = match end {
            End::Rows => "%n".to_owned(),
            End::Columns => "%m".to_owned(),
            End::Index(index) => self.index(index),
        };
        let (start, counter) = (self.index(start), format!("i{}", self.lines.len()));
        self.lines.push(format!("for {counter} {start} {end} {carried}"));
        self.counters.push(format!("%{counter}"));
    }

    fn close(&mut self, next: &str) {
        self.lines.push(format!("next {next}"));
        self.counters.pop();
    }

    fn update(&mut self, update: Update, old: &str, term: String) -> String {
        match update {
            Update::Set => term,
            Update::Add => self.value(format!("add i32 {old}, {term}")),
            Update::Horner => {
                let scaled = self.value(format!("mul i32 {old}, 3"));
                self.value(format!("add i32 {scaled}, {term}"))
            }
            Update::Min | Update::StoreIfLess => {
                let is_less = self.value(format!("icmp slt i32 {term}, {old}"));
                self.value(format!("select i1 {is_less}, i32 {term}, i32 {old}"))
            }
        }
    }

    fn term(&mut self, term: &Term) -> String {
        let mut value = self.load(term[0]);
        for (at, &element) in term.iter().enumerate().skip(1) {
            let other = self.load(element);
            value =
                self.value(format!("{} i32 {value}, {other}", if at == 1 { "mul" } else { "add" }));
        }
        value
    }

    fn load(&mut self, element: Element) -> String {
        let (element, name) = (self.element(element), format!("v{}", self.lines.len()));
        self.lines.push(format!("get {name} {element}"));
        format!("%{name}")
    }

    fn store(&mut self, value: &str, element: Element) {
        let element = self.element(element);
        self.lines.push(format!("put {value} {element}"));
    }

    fn element(&mut self, Element(array, [row, column]): Element) -> String {
        format!("{} {} {}", ["%a", "%b", "%p", "%q"][array], self.index(row), self.index(column))
    }

    fn index(&mut self, Index(counter, offset): Index) -> String {
        match counter.map(|at| self.counters[at].clone()) {
            None => offset.to_string(),
            Some(counter) if offset == 0 => counter,
            Some(counter) => self.value(format!("add nsw i64 {counter}, {offset}")),
        }
    }

    fn value(&mut self, operation: String) -> String {
        let name = format!("%w{}", self.lines.len());
        self.lines.push(format!("{name} = {operation}"));
        name
    }
}
