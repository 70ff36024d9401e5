//! Accumulators that are reductions or nearly so: narrow sums, flags, floats and sums of rows.
//!
//! ```text
//! x = first
//! for j < m:
//!     y = x, or a row's own start
//!     for i < n: y = step(step(y, a[i][j]), ...)     or the same on b[0][0], b[0][j] or b[0][a[i][j]]
//!     x = y, or step(x, y)
//! ```
//!
//! The parts of a step are chosen one by one, so that most wrong combinations come about by themselves:
//! a sum that is cut in two ways, a flag that is set and cleared, a partial result that is looked at.

use super::Program;
use crate::dice::Dice;
use crate::sketch::{SHAPES, text};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Narrow,
    Flag,
    Float,
}

pub(super) fn program(dice: &mut Dice) -> Program {
    let family = dice.weighted(&[(4, Family::Narrow), (5, Family::Flag), (2, Family::Float)]);
    let ty = dice.pick(match family {
        Family::Narrow => &["i8", "i32", "i16", "i32"][..],
        Family::Flag => &["i1", "i8", "i32"],
        Family::Float => &["float"],
    });
    let habits = [(); 3].map(|()| dice.below(120));
    let mut nest = Nest { dice, family, ty, habits, row: "%i", parts: Vec::new(), names: 0 };
    match nest.dice.chance(14) {
        true => nest.through_the_stack(),
        false => nest.loops(),
    }
    let shape = nest.dice.pick(&SHAPES);
    Program { text: text(&nest.parts.join(";"), shape), presburger: false }
}

struct Nest<'a> {
    dice: &'a mut Dice,
    family: Family,
    ty: &'static str,
    /// The choices that most steps share: the operator, the cut, and the constant.
    habits: [usize; 3],
    /// The row of `a` that a load reads here.
    row: &'static str,
    parts: Vec<String>,
    names: usize,
}

impl Nest<'_> {
    fn loops(&mut self) {
        let ty = self.ty;
        let (in_memory, by_rows) =
            self.dice.weighted(&[(5, (false, false)), (2, (false, true)), (3, (true, false))]);
        let first = self.start();
        let of_row = if by_rows { self.start() } else { "%x".to_owned() };
        self.parts.push(format!("for j 0 %m x {ty} {first}; for i 0 %n y {ty} {of_row}"));
        let mut partial = "%y".to_owned();
        for _ in 0..self.dice.weighted(&[(3, 1), (2, 2)]) {
            let data = self.load();
            match in_memory {
                true => self.step_in_memory(&data),
                false => partial = self.sometimes(&partial, &data),
            }
        }
        if self.dice.chance(8) {
            let seen = self.dice.pick(&["%y", &partial]);
            self.parts.push(format!(
                "%seen = getelementptr inbounds [16 x i32], ptr %b, i64 %i, i64 %j; store {ty} {seen}, ptr %seen"
            ));
        }
        self.parts.push(format!("next {partial}"));
        let total = if by_rows { self.add_row() } else { "%y.out".to_owned() };
        self.parts.push(format!("next {total}; ret {ty} %x.out"));
    }

    /// Each `j` fills some of a row on the stack, and reads some of it.
    fn through_the_stack(&mut self) {
        (self.family, self.ty) = (Family::Narrow, "i32");
        let [filled, read] = [(); 2].map(|()| {
            self.dice.weighted(&[(8, "0 4"), (1, "1 4"), (1, "0 %n"), (1, "%j 4"), (1, "0 %j")])
        });
        self.parts.push(format!("%t = alloca [16 x i32]; for j 0 %m; for i {filled}"));
        let data = self.load();
        let condition = self.condition(&data);
        let fill = self.dice.weighted(&[
            (6, "put {} %t 0 %i"),
            (1, "get old %t 0 %i; %new = add i32 %old, {}; put %new %t 0 %i"),
            (1, "if %c; put {} %t 0 %i; fi"),
        ]);
        self.parts.push(fill.replace("{}", &data).replace("%c", &condition));
        let at = self.dice.pick(&["add i64 %k, 0", "sub i64 3, %k", "add i64 %k, 1"]);
        self.parts.push(format!(
            "next; for k {read}; %from = {at}; get u %t 0 %from; put %u %b %j %k; next; next"
        ));
        if self.dice.chance(15) {
            self.parts.push("get last %t 0 1; ret i32 %last".to_owned());
        }
    }

    fn start(&mut self) -> String {
        match (self.ty, self.dice.weighted(&[(4, "0"), (4, "1"), (2, "%d")])) {
            ("float", _) => "0.0".to_owned(),
            (ty, "%d") => self.resized("%d", "i32", ty, "zext"),
            (_, constant) => constant.to_owned(),
        }
    }

    fn add_row(&mut self) -> String {
        self.row = "0";
        let row = match self.family {
            Family::Float => "%y.out".to_owned(),
            _ => self.resized("%y.out", self.ty, "i32", "zext"),
        };
        match self.dice.chance(50) && self.family != Family::Float {
            true => {
                let op = self.habit(0, &["add", "xor", "or", "add nsw", "mul", "and"]);
                self.value(format!("{op} {} %x, %y.out", self.ty))
            }
            false => self.step("%x", &row),
        }
    }

    /// An element of `a`, which is below 8.
    fn load(&mut self) -> String {
        let (ty, plane) =
            (if self.family == Family::Float { "float" } else { "i32" }, self.dice.below(3));
        let at = self.value(format!(
            "getelementptr inbounds [64 x [16 x i32]], ptr %a, i64 {plane}, i64 {}, i64 %j",
            self.row
        ));
        self.value(format!("load {ty}, ptr {at}"))
    }

    /// A step, perhaps under a branch on data.
    fn sometimes(&mut self, partial: &str, data: &str) -> String {
        if self.family == Family::Float || !self.dice.chance(25) {
            return self.step(partial, data);
        }
        let condition = self.condition(data);
        self.parts.push(format!("if {condition}"));
        let other = self.load();
        let new = self.step(partial, &other);
        self.merge(self.ty, &new, partial)
    }

    fn step_in_memory(&mut self, data: &str) {
        let (ty, by_data) = (self.ty, self.family != Family::Float && self.dice.chance(30));
        let column = match by_data {
            true => self.resized(data, "i32", "i64", "zext"),
            false => self.dice.pick(&["0", "%j"]).to_owned(),
        };
        let unit = self.dice.weighted(&[(9, "i32"), (1, "i8")]);
        let at = self.value(format!("getelementptr inbounds {unit}, ptr %b, i64 {column}"));
        if self.family == Family::Flag && self.dice.chance(70) {
            let (condition, set) = (self.condition(data), self.habit(2, &["1", "0"]));
            self.parts.push(format!("if {condition}; store {ty} {set}, ptr {at}; fi"));
        } else {
            let old = self.value(format!("load {ty}, ptr {at}"));
            let new = self.step(&old, data);
            self.parts.push(format!("store {ty} {new}, ptr {at}"));
        }
    }

    fn step(&mut self, partial: &str, data: &str) -> String {
        match self.family {
            Family::Narrow => self.narrow(partial, data),
            Family::Flag => self.flag(partial, data),
            Family::Float => self.float(partial, data),
        }
    }

    fn narrow(&mut self, partial: &str, data: &str) -> String {
        let (ty, extend) = (self.ty, self.dice.pick(&["sext", "zext"]));
        let wide = self.dice.weighted(&[(6, "i32"), (1, "i64"), (1, "i16")]);
        let term = self.value(format!("mul i32 {data}, 9371"));
        let term = self.value(format!("add i32 {term}, 77"));
        let term = self.resized(&term, "i32", wide, "sext");
        let mut sum = self.resized(partial, ty, wide, extend);
        for _ in 0..self.dice.weighted(&[(4, 1), (1, 2)]) {
            let op = self.habit(0, &["add", "xor", "sub", "add nsw", "mul", "and", "udiv"]);
            let own = self.dice.chance(4).then(|| self.resized(partial, ty, wide, "zext"));
            let term = own.filter(|_| op != "udiv").unwrap_or(term.clone());
            let [a, b] =
                if op != "udiv" && self.dice.chance(15) { [term, sum] } else { [sum, term] };
            sum = self.value(format!("{op} {wide} {a}, {b}"));
        }
        sum = match self.habit(1, &["none", "255", "sext", "none", "zext", "ashr", "254", "lshr"]) {
            "none" => sum,
            extend @ ("sext" | "zext") => {
                let low = self.resized(&sum, wide, "i8", "zext");
                self.resized(&low, "i8", wide, extend)
            }
            shift @ ("ashr" | "lshr") => {
                let (high, back) = (
                    self.value(format!("shl {wide} {sum}, 9")),
                    self.dice.weighted(&[(6, 9), (1, 8)]),
                );
                self.value(format!("{shift} {wide} {high}, {back}"))
            }
            mask => self.value(format!("and {wide} {sum}, {mask}")),
        };
        let extend = self.habit(2, &["sext", "zext"]);
        self.resized(&sum, wide, ty, extend)
    }

    fn flag(&mut self, partial: &str, data: &str) -> String {
        let (ty, condition, set) = (self.ty, self.condition(data), self.habit(2, &["1", "0"]));
        let form = self.dice.pick(&["select", "branch", "logic", "choice", "short", "short-load"]);
        if let "select" | "branch" = form {
            let set = if ty != "i1" && set == "1" { self.habit(1, &["1", "5"]) } else { set };
            if form == "select" {
                return self.value(format!("select i1 {condition}, {ty} {set}, {ty} {partial}"));
            }
            self.parts.push(format!("if {condition}"));
            return self.merge(ty, set, partial);
        }
        let old = match self.dice.weighted(&[(5, "ne"), (4, "trunc"), (1, "eq")]) {
            "trunc" => self.resized(partial, ty, "i1", "zext"),
            test => self.value(format!("icmp {test} {ty} {partial}, 0")),
        };
        let new = match form {
            "logic" => {
                let op =
                    self.dice.weighted(&[(8, if set == "1" { "or" } else { "and" }), (1, "xor")]);
                self.value(format!("{op} i1 {old}, {condition}"))
            }
            "choice" => {
                let [yes, no] = if set == "1" { ["1", &condition] } else { [&condition, "0"] };
                let [yes, no] = if self.dice.chance(12) { [no, yes] } else { [yes, no] };
                self.value(format!("select i1 {old}, i1 {yes}, i1 {no}"))
            }
            _ => {
                let open = if set == "1" { self.value(format!("xor i1 {old}, 1")) } else { old };
                self.parts.push(format!("if {open}"));
                let data = if form == "short" { data.to_owned() } else { self.load() };
                if self.dice.chance(12) {
                    self.parts.push(format!("put {data} %b %j 15"));
                }
                let (condition, skipped) = (self.condition(&data), self.habit(2, &["1", "0"]));
                self.merge("i1", &condition, skipped)
            }
        };
        let extend = self.dice.weighted(&[(9, "zext"), (1, "sext")]);
        self.resized(&new, "i1", ty, extend)
    }

    fn float(&mut self, partial: &str, data: &str) -> String {
        let flags = self.dice.weighted(&[(3, ""), (1, "fast")]);
        let [a, b] = if self.dice.chance(25) { [data, partial] } else { [partial, data] };
        let instruction =
            match self.habit(0, &["fadd", "fsub", "fma", "maxnum", "minimum", "olt", "fmul"]) {
                "fma" => {
                    format!("call {flags} float @llvm.fma.f32(float {data}, float {b}, float {a})")
                }
                "olt" => {
                    let less = self.value(format!("fcmp {flags} olt float {data}, {partial}"));
                    format!("select i1 {less}, float {a}, float {b}")
                }
                call @ ("maxnum" | "minimum") => {
                    format!("call {flags} float @llvm.{call}.f32(float {a}, float {b})")
                }
                op => format!("{op} {flags} float {a}, {b}"),
            };
        self.value(instruction)
    }

    fn condition(&mut self, data: &str) -> String {
        let test = self.dice.pick(&["sgt i32 {}, 3", "eq i32 {}, 2", "ne i32 {}, 5"]);
        self.value(format!("icmp {}", test.replace("{}", data)))
    }

    /// Mostly the program's usual choice.
    fn habit(&mut self, which: usize, choices: &[&'static str]) -> &'static str {
        match self.dice.chance(15) {
            true => self.dice.pick(choices),
            false => choices[self.habits[which] % choices.len()],
        }
    }

    fn resized(&mut self, value: &str, from: &str, to: &str, extend: &str) -> String {
        let [old, new] = [from, to].map(|ty| ty[1..].parse::<u32>().unwrap_or(0));
        match old == new {
            true => value.to_owned(),
            false => self.value(format!(
                "{} {from} {value} to {to}",
                if old < new { extend } else { "trunc" }
            )),
        }
    }

    /// Ends a branch, with a phi.
    fn merge(&mut self, ty: &str, yes: &str, no: &str) -> String {
        self.names += 1;
        self.parts.push(format!("fi v{} {ty} {yes} {no}", self.names));
        format!("%v{}", self.names)
    }

    fn value(&mut self, instruction: String) -> String {
        self.names += 1;
        self.parts.push(format!("%v{} = {instruction}", self.names));
        format!("%v{}", self.names)
    }
}
