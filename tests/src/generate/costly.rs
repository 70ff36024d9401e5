//! Nests that are cheap to model and dear to analyse: deep ones, long coefficients, remainders by
//! large primes, and many offsets that are parameters.

use super::Program;
use crate::dice::Dice;

const OFFSETS: usize = 12;
const PRIMES: [i128; 6] = [31, 613, 7919, 65_521, 104_729, 1_000_003];

pub(super) fn program(dice: &mut Dice) -> Program {
    let depth = dice.weighted(&[(8, 2), (4, 3), (2, 4), (1, 6), (1, 9), (1, 12)]);
    let offsets: String = (0..OFFSETS).map(|at| format!(", i64 %p{at}")).collect();
    let mut nest = Nest { text: String::new(), names: 0, depth, dice };
    nest.line(format!("define void @nest(i64 %n, ptr %a, ptr %b{offsets}) {{\nbody0:"));
    (1..=depth).for_each(|level| nest.open(level));
    for _ in 0..nest.dice.weighted(&[(4, 1), (1, 2), (1, 3)]) {
        nest.statement();
    }
    for level in (1..=depth).rev() {
        let step = nest.dice.weighted(&[(8, 1), (1, 3), (1, 37)]);
        nest.line(format!("  br label %latch{level}\nlatch{level}:"));
        nest.line(format!("  %next{level} = add nsw i64 %i{level}, {step}"));
        nest.line(format!("  br label %head{level}\nexit{level}:"));
    }
    nest.line("  ret void\n}".to_owned());
    Program { text: nest.text, presburger: false }
}

struct Nest<'a> {
    dice: &'a mut Dice,
    text: String,
    names: usize,
    depth: usize,
}

impl Nest<'_> {
    fn line(&mut self, line: String) {
        self.text.extend([&line, "\n"]);
    }

    fn value(&mut self, operation: String) -> String {
        self.names += 1;
        self.line(format!("  %t{} = {operation}", self.names));
        format!("%t{}", self.names)
    }

    fn open(&mut self, level: usize) {
        let outer = level - 1;
        let end = match self.dice.below(4) {
            0 => "%n".to_owned(),
            1 => self.dice.pick(&["3", "1000"]).to_owned(),
            _ if outer == 0 => "%n".to_owned(),
            _ => format!("%i{outer}"),
        };
        self.line(format!("  br label %head{level}\nhead{level}:"));
        self.line(format!(
            "  %i{level} = phi i64 [ 0, %body{outer} ], [ %next{level}, %latch{level} ]"
        ));
        let more = self.value(format!("icmp slt i64 %i{level}, {end}"));
        self.line(format!("  br i1 {more}, label %body{level}, label %exit{level}\nbody{level}:"));
    }

    fn statement(&mut self) {
        let mut sum = "1".to_owned();
        for _ in 0..self.dice.weighted(&[(6, 1), (2, 2), (1, 5), (1, OFFSETS)]) {
            let array = self.dice.pick(&["%a", "%b"]);
            let address = self.address(array);
            let term = self.value(format!("load i32, ptr {address}"));
            sum = self.value(format!("add i32 {sum}, {term}"));
        }
        let address = self.address("%a");
        self.line(format!("  store i32 {sum}, ptr {address}"));
    }

    fn address(&mut self, array: &str) -> String {
        let mut index = match self.dice.chance(35) {
            true => format!("%p{}", self.dice.below(OFFSETS)),
            false => self.dice.between(0, 2).to_string(),
        };
        let (radix, scrambled) = (self.dice.pick(&[1_i128, 3, 5, 16]), self.dice.chance(30));
        for level in 1..=self.depth {
            let factor = match scrambled {
                true => self.dice.pick(&PRIMES),
                false => radix.pow(level as u32 - 1),
            };
            let term = self.value(format!("mul nsw i64 %i{level}, {factor}"));
            index = self.value(format!("add nsw i64 {index}, {term}"));
        }
        if self.dice.chance(25) {
            let modulus = self.dice.pick(&PRIMES);
            index = self.value(format!("srem i64 {index}, {modulus}"));
        }
        self.value(format!("getelementptr inbounds i32, ptr {array}, i64 {index}"))
    }
}
