//! Random loop nests in LLVM's text: small and mostly plain, with a few exotic features each.

mod c;
mod conditions;
mod costly;
mod dense;
mod facts;
mod indirect;
mod loops;
mod memory;
mod optimised;
mod pipeline;
mod ragged;
mod recurrences;
mod reductions;
mod shapes;
mod statements;
mod steps;
mod strides;
mod values;
mod writer;

pub use self::c::c_file;
pub use self::dense::c_kernel;
use self::loops::Frame;
use self::memory::{Accumulator, Layout};
use self::writer::{Label, Operand, Role, Ty, Writer};
use crate::dice::{Dice, Stream};

/// A module with one function.
#[derive(Clone, Debug)]
pub struct Program {
    /// The module.
    pub text: String,
    /// Whether it was built only from parts that keep control flow in Presburger arithmetic.
    pub presburger: bool,
}

/// What a program is mostly about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Theme {
    /// Bounds, exits and branches.
    Control,
    /// Nearly perfect nests over arrays, which have dependences and can often be interchanged.
    Kernel,
    /// One or two loops at narrow widths, whose branches depend on what they compute and carry.
    Values,
    /// Nests with hoisted and promoted values, alignments, attributes, freezes and atomic accesses.
    Optimised,
    /// Nests whose dependences are dear. No seed chooses these by itself.
    Costly,
    /// Several nests in a row that pass arrays and scalars. No seed chooses these by itself either.
    Pipeline,
    /// Counted loops around loops that data ends or bounds. No seed chooses these by itself.
    Ragged,
    /// Narrow sums, flags, float sums and rows on the stack, and what nearly is one of them.
    Reductions,
    /// Bounds and bases that are loaded in the nest, rows behind pointers, and swapped buffers. No seed
    /// chooses these by itself.
    Indirect,
    /// Strides of either sign, windows, clamps, and subscripts from data. No seed chooses these by
    /// itself.
    Shapes,
    /// Types, alias scopes, fresh allocations and `errno`. No seed chooses these by itself.
    Facts,
    /// Products, factorisations and stencils, and what nearly is one. No seed chooses these by itself.
    Dense,
}

impl Theme {
    /// The theme of a seed.
    pub fn of(seed: u64) -> Self {
        use Theme::*;
        [Kernel, Control, Values, Control, Values, Kernel, Control, Values, Control, Optimised]
            [(seed % 10) as usize]
    }
}

/// Which promises arithmetic makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dialect {
    /// None, as in Julia.
    Wrapping,
    /// `nsw` everywhere, as in C.
    Signed,
    /// Any, true or not.
    Mixed,
}

const WIDTHS: [(u32, u32); 7] = [(24, 32), (22, 64), (20, 8), (12, 4), (12, 6), (5, 16), (5, 128)];
const ARGUMENTS: [&str; 3] = ["n", "m", "p"];

struct Generator<'a> {
    dice: &'a mut Dice,
    out: Writer,
    theme: Theme,
    dialect: Dialect,
    width: u32,
    /// How many choices in a hundred are exotic.
    spice: u32,
    /// Whether control flow may leave Presburger arithmetic, and whether it did.
    hostile: bool,
    presburger: bool,
    /// Whether subscripts are checked, as in Rust.
    checked: bool,
    loops_left: usize,
    frames: Vec<Frame>,
    layouts: Vec<Layout>,
    accumulator: Accumulator,
    /// A pointer that accesses move along.
    cursor: Option<usize>,
    end: Label,
}

/// Generates a program with at most so many loops.
pub fn program(dice: &mut Dice, theme: Theme, most_loops: usize) -> Program {
    let width = match theme {
        Theme::Optimised => return optimised::program(dice),
        Theme::Costly => return costly::program(dice),
        Theme::Facts => return facts::program(dice),
        Theme::Indirect => return indirect::program(dice),
        Theme::Dense => return dense::program(dice),
        Theme::Pipeline => return pipeline::program(dice),
        Theme::Shapes => return shapes::program(dice),
        Theme::Reductions => return reductions::program(dice),
        Theme::Ragged => return ragged::program(dice),
        Theme::Control => dice.weighted(&WIDTHS),
        Theme::Values => dice.weighted(&[(5, 8), (3, 7), (3, 4), (1, 3), (4, 32), (1, 64)]),
        Theme::Kernel => dice.weighted(&[(50, 64), (42, 32), (8, 8)]),
    };
    let mut out = Writer::default();
    let mut arguments = Vec::new();
    for name in ARGUMENTS {
        out.variable(name, Role::Argument, Operand::new(Ty::Int(width), format!("%{name}")));
        let (ranged, (low, high)) =
            (dice.chance(8), dice.pick(&[(0, -8), (1, 7), (-3, 6), (2, 0)]));
        let range = if ranged { format!("range(i{width} {low}, {high}) ") } else { String::new() };
        arguments.push(format!("i{width} {range}%{name}"));
    }
    for name in memory::ARRAYS {
        arguments.push(format!("ptr {}%{name}", if dice.chance(45) { "noalias " } else { "" }));
    }
    out.start_entry();
    let accumulator = Accumulator::new(dice, &mut out);
    let cursor = (dice.chance(10))
        .then(|| out.variable("cursor", Role::Hidden, Operand::new(Ty::Ptr, "%a")));
    let loops: &[(u32, usize)] = match theme {
        Theme::Control => &[(10, 1), (8, 2), (1, 3)],
        Theme::Kernel => &[(12, 2), (4, 3), (1, 4)],
        _ => &[(3, 1), (1, 2)],
    };
    let mut generator = Generator {
        cursor,
        theme,
        width,
        dialect: dice.weighted(&[
            (3, Dialect::Wrapping),
            (5, Dialect::Signed),
            (2, Dialect::Mixed),
        ]),
        spice: dice.pick(if theme == Theme::Kernel { &[0, 4, 10] } else { &[6, 12, 22] }),
        hostile: dice.chance(25),
        presburger: true,
        loops_left: dice.weighted(loops).min(most_loops),
        frames: Vec::new(),
        layouts: memory::ARRAYS.iter().map(|_| Layout::new(dice)).collect(),
        accumulator,
        checked: dice.chance(if theme == Theme::Kernel { 20 } else { 6 }),
        end: out.label("end"),
        out,
        dice,
    };
    generator.function_body();
    let signature = format!("{} @nest({})", generator.accumulator.ty, arguments.join(", "));
    let text = generator.out.finish(&signature).expect("writing to a string cannot fail");
    Program { text, presburger: generator.presburger }
}

impl Generator<'_> {
    fn function_body(&mut self) {
        self.maybe(self.spice, Self::statement);
        self.maybe(if self.theme == Theme::Values { 40 } else { 0 }, Self::remember);
        let strided = if self.theme == Theme::Control && self.loops_left > 1 { 45 } else { 0 };
        match self.maybe(strided, Self::strided_nest) {
            Some(()) => self.loops_left -= 2,
            None => self.scoped(|g| g.repeat_or(Self::store)),
        }
        self.maybe(50, |g| g.repeat_or(Self::store));
        self.out.jump(self.end);
        self.out.start(self.end);
        let result = self.out.get(self.accumulator.variable);
        self.out.terminate(format!("ret {result}"));
    }

    /// Makes choices from a stream of their own, so that shrinking them changes nothing else.
    fn scoped<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        let stream = self.dice.fork();
        self.replay(stream, generate)
    }

    /// Makes the choices of `stream`: the same ones each time.
    fn replay<T>(&mut self, stream: Stream, generate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.dice.switch(stream);
        let result = generate(self);
        self.dice.switch(outer);
        result
    }

    fn maybe<T>(&mut self, percent: u32, generate: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.scoped(|g| g.dice.chance(percent).then(|| generate(g)))
    }

    fn exotic(&mut self) -> bool {
        self.dice.chance(self.spice)
    }

    /// Whether to do something here that can take control flow out of Presburger arithmetic.
    fn misbehave(&mut self, percent: u32) -> bool {
        let does = self.dice.chance(if self.hostile { percent } else { 0 });
        self.presburger &= !does;
        does
    }
}
