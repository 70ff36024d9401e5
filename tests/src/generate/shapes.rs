//! Nests over arrays of many shapes: strides of either sign, windows, clamps, periods and subscripts
//! from data, under bounds checks that may be frozen, hoisted and unswitched.
//!
//! ```text
//! for i < n: for j < m: perhaps for k < 2 or p:
//!     a[x(i) * s + y(j) * t + z(k) * u] += b[x(i) * w + y(j)]
//! ```
//!
//! The strides are small multiples of arguments, so runs have them zero, negative and too short.

use super::Program;
use crate::dice::Dice;

const DECLARATIONS: &str = "
declare void @panic() noreturn
declare i64 @llvm.umin.i64(i64, i64)
declare i64 @llvm.smax.i64(i64, i64)
declare i64 @llvm.usub.sat.i64(i64, i64)
";

/// The counters, outermost first, and their bounds.
const LOOPS: [(&str, &str); 3] = [("%i", "%n"), ("%j", "%m"), ("%k", "%depth")];

/// The stride of each loop's subscript in one array.
type Strides = [&'static str; 3];

const SHAPES: [(u32, Strides); 10] = [
    (4, ["%s", "%t", "0"]),
    (2, ["%s", "%t", "%u"]),
    (1, ["%s", "%t", "1"]),
    (2, ["%s", "1", "0"]),
    (1, ["0", "%s", "1"]),
    (1, ["%s", "0", "0"]),
    (4, ["%m", "1", "0"]),
    (2, ["1", "%n", "0"]),
    (1, ["%narrower", "1", "0"]),
    (1, ["8", "1", "0"]),
];

pub(super) fn program(dice: &mut Dice) -> Program {
    let mut nest = Nest {
        loops: dice.weighted(&[(3, 2), (1, 3)]),
        flags: dice.pick(&["", "", " nsw", " nuw nsw"]),
        checked: dice.chance(40),
        odd: dice.pick(&[0, 20, 45]),
        strides: [0, 1].map(|_| dice.weighted(&SHAPES)),
        starts: [0, 1].map(|_| dice.weighted(&[(4, "0"), (1, "%r")])),
        dice,
        text: String::new(),
        names: 0,
    };
    nest.entry();
    nest.repeat(0, "entry", &mut None);
    if nest.dice.chance(20) {
        nest.across_rows();
    }
    nest.line("  ret void\nunswitched:\n  %short = icmp ult i64 %n, %len");
    nest.line("  br i1 %short, label %fail, label %also\nalso:\n  br label %fail");
    nest.line(format!("fail:\n  call void @panic()\n  unreachable\n}}{DECLARATIONS}"));
    Program { text: nest.text, presburger: false }
}

struct Nest<'a> {
    dice: &'a mut Dice,
    text: String,
    names: usize,
    loops: usize,
    flags: &'static str,
    checked: bool,
    /// How many subscripts in a hundred are more than a counter.
    odd: u32,
    strides: [Strides; 2],
    /// The index of each array's first element.
    starts: [&'static str; 2],
}

impl Nest<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn value(&mut self, instruction: String) -> String {
        let name = format!("%{}", self.name());
        self.line(format!("  {name} = {instruction}"));
        name
    }

    fn arithmetic(&mut self, op: &str, a: &str, b: &str) -> String {
        self.value(format!("{op}{} i64 {a}, {b}", self.flags))
    }

    fn intrinsic(&mut self, name: &str, a: &str, b: &str) -> String {
        self.value(format!("call i64 @llvm.{name}.i64(i64 {a}, i64 {b})"))
    }

    fn entry(&mut self) {
        let defined = self.dice.pick(&["noundef ", "noundef ", ""]);
        let integers = ["n", "m", "p", "q", "r", "l"].map(|name| format!("i64 {defined}%{name}"));
        let [a, b] = [0, 1].map(|_| self.dice.pick(&["noalias ", ""]));
        let arguments = format!("{}, ptr {a}%a, ptr {b}%b, ptr noalias %ids", integers.join(", "));
        self.line(format!("define void @nest({arguments}) {{\nentry:"));
        let scales =
            self.dice.pick(&[[1, 1, 1], [1, 9, 90], [12, 1, -99], [-1, -7, 1], [8, -1, 1]]);
        for ((stride, argument), scale) in [("s", "p"), ("t", "q"), ("u", "r")].iter().zip(scales) {
            self.line(format!("  %{stride} = mul i64 %{argument}, {scale}"));
        }
        let depth = self.dice.pick(&["2", "%r"]);
        self.line(format!("  %depth = add i64 {depth}, 0\n  %len = shl i64 %l, 4"));
        self.line("  %wider = add i64 %m, %q\n  %narrower = sub i64 %wider, %p");
    }

    /// The loop at `depth`, entered from the block `from`. The address that the innermost loop
    /// updates may be `hoisted` out of it.
    fn repeat(&mut self, depth: usize, from: &str, hoisted: &mut Option<String>) {
        let (counter, bound) = LOOPS[depth];
        let [head, body, latch, exit] =
            ["head", "body", "latch", "exit"].map(|l| format!("{l}{depth}"));
        let less = self.dice.pick(&["slt", "ult"]);
        self.line(format!("  br label %{head}\n{head}:"));
        self.line(format!("  {counter} = phi i64 [ 0, %{from} ], [ {counter}.next, %{latch} ]"));
        let more = self.value(format!("icmp {less} i64 {counter}, {bound}"));
        self.line(format!("  br i1 {more}, label %{body}, label %{exit}\n{body}:"));
        if depth + 1 == self.loops {
            self.body(hoisted.take());
        } else {
            if depth + 2 == self.loops && self.dice.chance(25) {
                *hoisted = Some(self.address(0, depth + 1));
            }
            let before = self.name();
            self.line(format!("  br label %{before}\n{before}:"));
            self.repeat(depth + 1, &before, hoisted);
        }
        self.line(format!("  br label %{latch}\n{latch}:"));
        self.line(format!("  {counter}.next = add nuw nsw i64 {counter}, 1"));
        self.line(format!("  br label %{head}\n{exit}:"));
    }

    /// After the nest, `for f < n * m: a[f] = 3 * a[f + shift]`.
    fn across_rows(&mut self) {
        let all = self.arithmetic("mul", "%n", "%m");
        self.line("  br label %flat\nflat:\n  %f = phi i64 [ 0, %exit0 ], [ %f.next, %each ]");
        let more = self.value(format!("icmp slt i64 %f, {all}"));
        self.line(format!("  br i1 {more}, label %each, label %done\neach:"));
        let shift = self.dice.pick(&["0", "0", "1", "-1", "%r"]);
        let index = self.arithmetic("add", "%f", shift);
        let inbounds = self.dice.pick(&["", " inbounds"]);
        let [from, to] = [&index[..], "%f"]
            .map(|at| self.value(format!("getelementptr{inbounds} i32, ptr %a, i64 {at}")));
        let old = self.value(format!("load i32, ptr {from}, align 1"));
        let new = self.value(format!("mul i32 {old}, 3"));
        self.line(format!("  store i32 {new}, ptr {to}, align 1"));
        self.line("  %f.next = add nuw nsw i64 %f, 1\n  br label %flat\ndone:");
    }

    fn body(&mut self, hoisted: Option<String>) {
        let to = hoisted.unwrap_or_else(|| self.address(0, self.loops));
        let mut sum = self.value(format!("load i32, ptr {to}, align 1"));
        for _ in 0..self.dice.between(0, 2) {
            let array = usize::from(self.dice.chance(70));
            let from = self.address(array, self.loops);
            let term = self.value(format!("load i32, ptr {from}, align 1"));
            sum = self.value(format!("sub i32 {term}, {sum}"));
        }
        let (tripled, counter) =
            (self.value(format!("mul i32 {sum}, 3")), self.value("trunc i64 %i to i32".into()));
        let new = self.value(format!("add i32 {tripled}, {counter}"));
        self.line(format!("  store i32 {new}, ptr {to}, align 1"));
    }

    /// An element of an array, within so many loops.
    fn address(&mut self, array: usize, loops: usize) -> String {
        let mut index = self.starts[array].to_owned();
        for (depth, stride) in self.strides[array].into_iter().enumerate().take(loops) {
            if stride != "0" {
                let subscript = self.subscript(depth, loops);
                let part = self.arithmetic("mul", &subscript, stride);
                index = self.arithmetic("add", &index, &part);
            }
        }
        if self.checked {
            index = self.check(index);
        }
        let flags = if self.flags.is_empty() { "" } else { " inbounds" };
        self.value(format!("getelementptr{flags} i32, ptr %{}, i64 {index}", ["a", "b"][array]))
    }

    /// Panics unless `index` is below the length, and returns it or a freeze of it.
    fn check(&mut self, mut index: String) -> String {
        if self.dice.chance(25) {
            index = self.value(format!("freeze i64 {index}"));
        }
        let mut inside = self.value(format!("icmp ult i64 {index}, %len"));
        if self.dice.chance(25) {
            inside = self.value(format!("freeze i1 {inside}"));
        }
        let (next, otherwise) = (self.name(), self.dice.pick(&["fail", "unswitched"]));
        self.line(format!("  br i1 {inside}, label %{next}, label %{otherwise}\n{next}:"));
        index
    }

    /// The counter at `depth`, or something near it.
    fn subscript(&mut self, depth: usize, loops: usize) -> String {
        let (counter, bound) = LOOPS[depth];
        if !self.dice.chance(self.odd) {
            return counter.to_owned();
        }
        let (next, last) =
            (self.arithmetic("add", counter, "1"), self.value(format!("add i64 {bound}, -1")));
        let step = if loops == 3 { self.dice.pick(&["%k", "1"]) } else { "1" };
        let moved = self.arithmetic("add", counter, step);
        match self.dice.below(11) {
            0 | 1 => moved,
            2 => self.arithmetic("sub", &last, counter),
            3 => self.intrinsic("umin", &moved, &last),
            4 => self.intrinsic("usub.sat", counter, step),
            5 => {
                let back = self.value(format!("sub i64 {counter}, {step}"));
                self.intrinsic("smax", &back, "0")
            }
            6 => {
                let wraps = self.value(format!("icmp eq i64 {next}, {bound}"));
                self.value(format!("select i1 {wraps}, i64 0, i64 {next}"))
            }
            7 | 8 => {
                let shift = self.dice.pick(&["1", "-1", "-2", &last, bound, "%q"]).to_owned();
                let (sum, op) = (
                    self.value(format!("add i64 {moved}, {shift}")),
                    self.dice.pick(&["urem", "urem", "srem", "udiv"]),
                );
                self.value(format!("{op} i64 {sum}, {bound}"))
            }
            _ => self.data(counter, bound, &last),
        }
    }

    /// `ids[counter]`, perhaps brought below `bound`.
    fn data(&mut self, counter: &str, bound: &str, last: &str) -> String {
        let at = self.value(format!("getelementptr inbounds i32, ptr %ids, i64 {counter}"));
        let ty = self.dice.pick(&["i32", "i32", "i8"]);
        let (loaded, shift) =
            (self.value(format!("load {ty}, ptr {at}, align 1")), self.dice.pick(&[0, 0, 3]));
        let shifted = self.value(format!("sub {ty} {loaded}, {shift}"));
        let extend = self.dice.pick(&["sext", "zext"]);
        let wide = self.value(format!("{extend} {ty} {shifted} to i64"));
        match self.dice.below(5) {
            0 => self.value(format!("and i64 {wide}, 3")),
            1 => self.value(format!("urem i64 {wide}, {bound}")),
            2 => self.intrinsic("umin", &wide, last),
            _ => wide,
        }
    }
}
