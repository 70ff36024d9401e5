//! A short notation for nests, which becomes LLVM IR in either shape of loop.
//!
//! Parts are separated by `;`. One that is not listed here is an instruction.
//!
//! | Part | Meaning |
//! | --- | --- |
//! | `for i 0 %n` | A loop with the header `i.head`, whose `i64` counter `%i` runs from 0 while below `%n`. |
//! | `for i 0 %n x i32 7` | It also carries `%x`, from 7. After the loop that is `%x.out`. |
//! | `next`, `next %y` | The end of the loop, with the next `%x`. |
//! | `if %c`, `else`, `fi` | A branch. |
//! | `fi r i32 %y %z` | Its end, where `%r` is `%y` or `%z`. |
//! | `check %c` | Panics unless `%c` holds. |
//! | `get v %a %i %j` | Loads `%v` from an array with rows of 16 `i32`. |
//! | `put %v %a %i %j` | Stores there. |
//! | `name:` | Starts a block, after a terminator. |

use scop::llvm::Module;

/// Where a loop tests its counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// In its header.
    Plain,
    /// In a guard, and at the bottom.
    Rotated,
}

/// Both, for a test to go through.
pub const SHAPES: [Shape; 2] = [Shape::Plain, Shape::Rotated];

const SIGNATURE: &str = "(i64 %n, i64 %m, i32 %d, ptr noalias %a, ptr noalias %b, ptr %p, ptr %q)";

/// A module whose one function does `sketch`, and returns 0 unless that ends in a `ret`.
pub fn module(sketch: &str, shape: Shape) -> Module {
    let text = text(sketch, shape);
    scop::llvm::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// That module's text.
pub fn text(sketch: &str, shape: Shape) -> String {
    let mut writer =
        Writer { shape, text: String::new(), block: "entry".to_owned(), open: Vec::new() };
    for (number, part) in sketch.split(';').map(str::trim).enumerate() {
        writer.part(part, number);
    }
    let last = writer.text.lines().last().unwrap_or_default();
    let ty = last.strip_prefix("  ret ").and_then(|rest| rest.split(' ').next());
    let end = if ty.is_some() { "" } else { "  ret i32 0\n" };
    format!("define {} @f{SIGNATURE} {{\nentry:\n{}{end}}}\n", ty.unwrap_or("i32"), writer.text)
}

struct Writer<'a> {
    shape: Shape,
    text: String,
    block: String,
    /// The words that opened each loop or branch, and the block before the loop or the branch's name.
    open: Vec<(Vec<&'a str>, String)>,
}

impl<'a> Writer<'a> {
    fn part(&mut self, part: &'a str, number: usize) {
        let words: Vec<_> = part.split_whitespace().collect();
        match words[..] {
            ["for", ..] => self.open_loop(words),
            ["next", ref next @ ..] => self.close_loop(next.first().copied()),
            ["if", condition] => {
                let name = format!("if{number}");
                self.line(format!("br i1 {condition}, label %{name}.yes, label %{name}.no"));
                self.start(format!("{name}.yes"));
                self.open.push((words, name));
            }
            ["check", condition] => {
                self.line(format!("br i1 {condition}, label %ok{number}, label %panic{number}"));
                self.start(format!("panic{number}"));
                self.line("call void @panic()".to_owned());
                self.line("unreachable".to_owned());
                self.start(format!("ok{number}"));
            }
            ["else"] => self.otherwise(),
            ["fi", ref merged @ ..] => {
                if self.open.last().unwrap().0[0] == "if" {
                    self.otherwise();
                }
                let (name, no) = (self.open.pop().unwrap().1, self.block.clone());
                self.jump(format!("{name}.end"));
                if let [value, ty, y, z] = merged {
                    self.line(format!("%{value} = phi {ty} [ {y}, %{name}.done ], [ {z}, %{no} ]"));
                }
            }
            [verb @ ("get" | "put"), value, array, row, column] => {
                let subscripts = format!("ptr {array}, i64 {row}, i64 {column}");
                self.line(format!("%at{number} = getelementptr inbounds [16 x i32], {subscripts}"));
                self.line(match verb {
                    "get" => format!("%{value} = load i32, ptr %at{number}"),
                    _ => format!("store i32 {value}, ptr %at{number}"),
                });
            }
            [label] if label.ends_with(':') => self.start(label.trim_end_matches(':').to_owned()),
            _ => self.line(part.to_owned()),
        }
    }

    fn otherwise(&mut self) {
        let name = self.open.pop().unwrap().1;
        self.jump(format!("{name}.done"));
        self.line(format!("br label %{name}.end"));
        self.start(format!("{name}.no"));
        self.open.push((vec!["else"], name));
    }

    fn open_loop(&mut self, words: Vec<&'a str>) {
        let (i, start, end, guard) = (words[1], words[2], words[3], self.block.clone());
        if self.shape == Shape::Rotated {
            self.line(format!("%{i}.any = icmp slt i64 {start}, {end}"));
            self.line(format!("br i1 %{i}.any, label %{i}.before, label %{i}.after"));
            self.start(format!("{i}.before"));
        }
        let from = self.block.clone();
        self.jump(format!("{i}.head"));
        self.line(format!("%{i} = phi i64 [ {start}, %{from} ], [ %{i}.next, %{i}.latch ]"));
        if let [x, ty, first] = words[4..] {
            self.line(format!("%{x} = phi {ty} [ {first}, %{from} ], [ <{x}>, %{i}.latch ]"));
        }
        if self.shape == Shape::Plain {
            self.line(format!("%{i}.more = icmp slt i64 %{i}, {end}"));
            self.line(format!("br i1 %{i}.more, label %{i}.body, label %{i}.after"));
            self.start(format!("{i}.body"));
        }
        self.open.push((words, guard));
    }

    fn close_loop(&mut self, next: Option<&str>) {
        let (words, guard) = self.open.pop().unwrap();
        let (i, end) = (words[1], words[3]);
        self.jump(format!("{i}.latch"));
        self.line(format!("%{i}.next = add nsw i64 %{i}, 1"));
        if self.shape == Shape::Rotated {
            self.line(format!("%{i}.more = icmp slt i64 %{i}.next, {end}"));
            self.line(format!("br i1 %{i}.more, label %{i}.head, label %{i}.after"));
        } else {
            self.line(format!("br label %{i}.head"));
        }
        self.start(format!("{i}.after"));
        if let (&[x, ty, first], Some(next)) = (&words[4..], next) {
            self.text = self.text.replace(&format!("<{x}>"), next);
            self.line(match self.shape {
                Shape::Plain => format!("%{x}.out = phi {ty} [ %{x}, %{i}.head ]"),
                Shape::Rotated => {
                    format!("%{x}.out = phi {ty} [ {first}, %{guard} ], [ {next}, %{i}.latch ]")
                }
            });
        }
    }

    fn jump(&mut self, to: String) {
        self.line(format!("br label %{to}"));
        self.start(to);
    }

    fn start(&mut self, label: String) {
        self.text.extend([&label, ":\n"]);
        self.block = label;
    }

    fn line(&mut self, instruction: String) {
        self.text.extend(["  ", &instruction, "\n"]);
    }
}
