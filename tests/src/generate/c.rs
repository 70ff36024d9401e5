//! Random nests in C whose control flow can be written in Presburger arithmetic.

use crate::dice::Dice;

const ARGUMENTS: [&str; 3] = ["n", "m", "p"];
const PRELUDE: &str = "\
#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))
#define ABS(x) ((x) < 0 ? -(x) : (x))
void abort(void);
void tick(long);
";

/// A C file with one function for each seed.
pub fn c_file(seeds: impl IntoIterator<Item = u64>) -> String {
    seeds.into_iter().fold(PRELUDE.to_owned(), |file, seed| file + "\n" + &function(seed))
}

struct Nest {
    dice: Dice,
    ty: &'static str,
    /// The counters of the open loops, and the other integers in scope.
    counters: Vec<String>,
    scalars: Vec<String>,
    loops_left: usize,
    names: usize,
    text: String,
}

fn function(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let ty = dice.weighted(&[(10, "int"), (6, "long"), (2, "unsigned"), (2, "unsigned long")]);
    let loops_left = dice.weighted(&[(3, 1), (5, 2), (2, 3)]);
    let scalars = ARGUMENTS.map(str::to_owned).into();
    let text = format!("void nest{seed}({ty} n, {ty} m, {ty} p, int *a, int b[][16]) {{\n");
    let mut nest = Nest { dice, ty, counters: Vec::new(), scalars, loops_left, names: 0, text };
    nest.repeat();
    if nest.loops_left > 0 {
        nest.repeat();
    }
    nest.text + "}\n"
}

impl Nest {
    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "  ".repeat(self.counters.len() + 1));
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn variable(&mut self) -> String {
        let counter = !self.counters.is_empty() && self.dice.chance(45);
        self.dice.pick(if counter { &self.counters } else { &self.scalars })
    }

    fn expression(&mut self) -> String {
        let (x, y, c) = (self.variable(), self.variable(), self.dice.between(2, 4));
        let signed = !self.ty.starts_with("unsigned");
        let forms = [
            (36, x.clone()),
            (8, format!("({x} + {})", c - 1)),
            (5, format!("({x} - {})", c - 1)),
            (5, format!("({x} + {y})")),
            (if signed { 4 } else { 0 }, format!("({x} - {y})")),
            (4, format!("({c} * {x})")),
            (4, format!("({x} / {c})")),
            (2, format!("({x} % {c})")),
            (2, format!("({x} >> {})", c / 2)),
            (2, format!("({x} & {})", self.dice.pick(&["1", "3", "~1", "~3"]))),
            (3, format!("MIN({x}, {y})")),
            (3, format!("MAX({x}, {y})")),
            (1, format!("ABS({x})")),
            (1, format!("({x} > {c} ? {y} : {c})")),
            (1, format!("({}){x}", self.dice.pick(&["short", "unsigned char"]))),
            (1, "(n * m)".to_owned()),
        ];
        self.dice.weighted(&forms)
    }

    fn comparison(&mut self) -> String {
        let counter = self.counters.last().cloned().unwrap_or_else(|| self.variable());
        if self.dice.chance(20) {
            return format!(
                "{counter} % {} == {}",
                self.dice.between(2, 4),
                self.dice.between(0, 1)
            );
        }
        let operator = self.dice.pick(&["==", ">", "<", ">=", "<=", "!="]);
        format!("{counter} {operator} {}", self.expression())
    }

    fn condition(&mut self) -> String {
        let first = self.comparison();
        match self.dice.weighted(&[(8, ""), (1, "&&"), (1, "||")]) {
            "" => first,
            operator => format!("{first} {operator} {}", self.comparison()),
        }
    }

    fn repeat(&mut self) {
        self.loops_left -= 1;
        let (i, ty) = (self.fresh("i"), self.ty);
        let low = if self.dice.chance(35) {
            self.expression()
        } else {
            self.dice.between(0, 1).to_string()
        };
        let (high, step) =
            (self.expression(), self.dice.weighted(&[(7, 1), (2, 2), (1, 3), (1, 4)]));
        let down = !ty.starts_with("unsigned") && self.dice.chance(20);
        let equal = if self.dice.chance(25) { "=" } else { "" };
        let (start, mut test, advance) = match down {
            true => (high, format!("{i} >{equal} {low}"), format!("{i} -= {step}")),
            false => (low, format!("{i} <{equal} {high}"), format!("{i} += {step}")),
        };
        if self.dice.chance(10) {
            let (operator, order) =
                (self.dice.pick(&["&&", "&&", "||"]), if down { '>' } else { '<' });
            test = format!("{test} {operator} {i} {order} {}", self.expression());
        }
        self.line(&format!("{ty} {i} = {start};"));
        let form = self.dice.weighted(&[(16, "for"), (2, "do"), (2, "middle")]);
        self.line(&match form {
            "for" => format!("for (; {test}; {advance}) {{"),
            "do" => "do {".to_owned(),
            _ => format!("for (;; {advance}) {{"),
        });
        let scalars = self.scalars.len();
        self.counters.push(i.clone());
        if form == "middle" {
            self.work();
            self.line(&format!("if (!({test})) break;"));
        }
        self.body();
        self.counters.pop();
        self.scalars.truncate(scalars);
        self.line(&if form == "do" {
            format!("}} while ({advance}, {test});")
        } else {
            "}".to_owned()
        });
        if self.dice.chance(40) {
            self.scalars.push(i);
        }
    }

    fn body(&mut self) {
        if self.dice.chance(35) {
            self.statement();
        }
        if self.loops_left > 0 && !self.dice.chance(15) {
            let guard = if self.dice.chance(12) {
                format!("if ({}) ", self.condition())
            } else {
                String::new()
            };
            let scalars = self.scalars.len();
            self.line(&format!("{guard}{{"));
            self.repeat();
            if self.loops_left > 0 && self.dice.chance(50) {
                self.repeat();
            }
            self.line("}");
            self.scalars.truncate(scalars);
        } else {
            self.work();
        }
        if self.dice.chance(20) {
            self.statement();
        }
    }

    fn statement(&mut self) {
        let (condition, value) = (self.condition(), self.expression());
        match self.dice.weighted(&[(6, 0), (3, 1), (1, 2), (2, 3), (1, 4)]) {
            0 => {
                let exit = self
                    .dice
                    .pick(&["break", "continue", "break", "continue", "return", "abort()"]);
                self.line(&format!("if ({condition}) {exit};"));
            }
            1 => {
                self.line(&format!("if ({condition})"));
                self.work();
            }
            2 => {
                self.line(&format!("switch ({value}) {{ case 0: a[1]++; case 2: a[2]++; break; case 3: continue; }}"));
            }
            3 => {
                let (x, other) = (self.fresh("x"), self.variable());
                self.line(&format!("{} {x} = {other};", self.ty));
                self.line(&format!("if ({condition}) {{ {x} = {value}; a[0]++; }}"));
                self.scalars.push(x);
            }
            _ => self.line(&format!("if (a[{value}] > 3) b[0][0]++;")),
        }
    }

    fn work(&mut self) {
        let (first, last) =
            (self.counters[0].clone(), self.counters[self.counters.len() - 1].clone());
        let forms = [
            (4, format!("a[{last}] += {first} + 1;")),
            (4, format!("b[{first}][{last}] += a[{last} + 1];")),
            (2, format!("a[{first} * m + {last}] += 1;")),
            (1, format!("tick({last});")),
        ];
        let line = self.dice.weighted(&forms);
        self.line(&line);
    }
}
