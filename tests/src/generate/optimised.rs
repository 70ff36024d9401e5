//! Nests as an optimiser leaves them, full of things that hold only where they stand: alignments,
//! attributes of calls, freezes, atomic accesses, and several spellings of one name.
//!
//! ```text
//! n = freeze(maybe poison) % 4 + 2
//! for j < m:
//!     s = b[j], 0, or the sum so far
//!     for i < n, or len(b):
//!         s = s op a[i][j] op a[i + 1][j]
//!         perhaps store to a[i][j], leave, store s to b[j]
//!     perhaps store s to b[j]
//! ```

use super::Program;
use crate::dice::Dice;

const DECLARATIONS: &str = "
@g = global [16 x [16 x i32]] zeroinitializer
declare i64 @len(ptr) speculatable memory(none) nounwind willreturn
declare i64 @strict.len(ptr noundef) speculatable memory(none) nounwind willreturn
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @once(i32) noduplicate memory(none) nounwind willreturn
!0 = !{i32 0, i32 4}
";

pub(super) fn program(dice: &mut Dice) -> Program {
    let [a, b] = [0, 1].map(|_| if dice.chance(70) { "noalias " } else { "" });
    let mut kernel = Kernel { is_float: dice.chance(30), dice, text: String::new() };
    let ty = kernel.ty();
    kernel.line(format!("define i64 @nest(i64 %m, ptr {a}%a, ptr {b}%b, ptr noalias %c) {{"));
    kernel.entry();
    kernel.outer_head();
    kernel.inner();
    kernel.line("latch:");
    if kernel.dice.chance(40) {
        kernel.store("%s", "%q");
    }
    kernel.line("  %j.next = add nsw i64 %j, 1\n  br label %outer\nexit:");
    kernel.line(format!("  store {ty} %total, ptr %c, align 4\n  ret i64 %n\n}}{DECLARATIONS}"));
    Program { text: kernel.text, presburger: false }
}

struct Kernel<'a> {
    dice: &'a mut Dice,
    is_float: bool,
    text: String,
}

impl Kernel<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    fn ty(&self) -> &'static str {
        if self.is_float { "float" } else { "i32" }
    }

    fn zero(&self) -> &'static str {
        if self.is_float { "0.0" } else { "0" }
    }

    /// Half of the words in memory break the `!range`, and load as poison.
    fn entry(&mut self) {
        let range = self.dice.pick(&["", ", !range !0"]);
        self.line(format!("entry:\n  %x = load i32, ptr %c, align 4{range}"));
        self.line("  %frozen = freeze i32 %x\n  %low = and i32 %frozen, 3");
        self.line("  %wide = zext i32 %low to i64\n  %n = add i64 %wide, 2\n  br label %outer");
    }

    fn outer_head(&mut self) {
        let (ty, zero) = (self.ty(), self.zero());
        let total = self.dice.pick(&[zero, zero, "%s"]);
        self.line("outer:\n  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]");
        self.line(format!("  %total = phi {ty} [ {zero}, %entry ], [ {total}, %latch ]"));
        self.line("  %more = icmp slt i64 %j, %m\n  br i1 %more, label %before, label %exit");
        self.line(format!("before:\n  %q = getelementptr inbounds {ty}, ptr %b, i64 %j"));
        self.load("%hoisted", "%q");
        let bound = self.dice.weighted(&[
            (6, "add i64 %n, 0"),
            (2, "call i64 @len(ptr noundef dereferenceable(8) %b)"),
            (1, "call i64 @strict.len(ptr %b)"),
        ]);
        let first = if total == "%s" { "%total" } else { self.dice.pick(&["%hoisted", zero]) };
        self.line(format!("  %bound = {bound}\n  br label %inner\ninner:"));
        self.line("  %i = phi i64 [ 0, %before ], [ %i.next, %body ]");
        self.line(format!("  %s = phi {ty} [ {first}, %before ], [ %s.2, %body ]"));
    }

    /// The loop tests in the middle, so that the store of the sum may never run.
    fn inner(&mut self) {
        let ty = self.ty();
        self.line("  %i.next = add nsw i64 %i, 1\n  %j.1 = add nsw i64 %j, 1");
        if self.dice.chance(30) {
            let (value, at) = (self.dice.pick(&["%s", "%hoisted"]), self.address("%to", "%j.1"));
            self.store(value, at);
        }
        let end = self.dice.pick(&["%bound", "%bound", "%j"]);
        self.line(format!("  %stays = icmp slt i64 %i, {end}"));
        self.line("  br i1 %stays, label %body, label %latch\nbody:");
        if !self.is_float && self.dice.chance(25) {
            let callee = self.dice.pick(&["pure", "once"]);
            self.line(format!("  %called = call i32 @{callee}(i32 noundef %hoisted)"));
            self.line("  store i32 %called, ptr %c, align 4");
        }
        let mut operation = self.operation();
        for (old, new, term, at) in [("%s", "%s.1", "%v", "%at"), ("%s.1", "%s.2", "%w", "%at.1")] {
            let at = self.address(at, "%j");
            self.load(term, at);
            self.line(match self.is_float {
                true => format!(
                    "  {new} = call reassoc float @llvm.{operation}.f32(float {old}, float {term})"
                ),
                false => format!("  {new} = {operation} {ty} {old}, {term}"),
            });
            operation = if self.dice.chance(35) { self.operation() } else { operation };
        }
        if self.dice.chance(40) {
            self.store("%s.2", "%q");
        }
        self.line("  br label %inner");
    }

    fn operation(&mut self) -> &'static str {
        match self.is_float {
            true => self.dice.pick(&["minnum", "minimum", "minimumnum", "maximum"]),
            false => self.dice.pick(&["add", "add nsw", "xor", "sub"]),
        }
    }

    fn address(&mut self, name: &'static str, column: &str) -> &'static str {
        let (ty, base) = (self.ty(), self.dice.pick(&["%a", "@g", "@\"\\67\"", "%\"\\61\""]));
        let row = self.dice.pick(&["%i", "%i.next"]);
        self.line(format!(
            "  {name} = getelementptr inbounds [16 x {ty}], ptr {base}, i64 {row}, i64 {column}"
        ));
        name
    }

    fn atomic(&mut self) -> [&'static str; 2] {
        if self.dice.chance(15) { ["atomic ", " unordered"] } else { ["", ""] }
    }

    fn load(&mut self, name: &str, at: &str) {
        let (ty, [atomic, ordering]) = (self.ty(), self.atomic());
        self.line(format!("  {name} = load {atomic}{ty}, ptr {at}{ordering}, align 4"));
    }

    /// A store of the sum may claim an alignment that only some `b[j]` have.
    fn store(&mut self, value: &str, at: &str) {
        let (ty, [atomic, ordering]) = (self.ty(), self.atomic());
        let align = if at == "%q" && self.dice.chance(25) { 8 } else { 4 };
        self.line(format!("  store {atomic}{ty} {value}, ptr {at}{ordering}, align {align}"));
    }
}
