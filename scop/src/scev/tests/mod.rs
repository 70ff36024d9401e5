//! The evaluator on a loop of one block, without the model's walk.

mod attempts;
mod machine;
mod recurrences;

use isl_safe::Context;

use super::{
    Attempt, Constraints, DomainId, Evaluator, LoopEntry, Policy, RegionState, SurvivingFreezes,
};
use crate::function::FunctionInfo;
use crate::ir::cfg::Edge;
use crate::ir::{BinaryOp, Block, Builder, Flags, Function, Target, Type, Value};
use crate::presburger::LinExpr;

/// `void f(int8_t n, int8_t m)` with an endless loop, whose body is being built.
struct Sketch {
    b: Builder,
    /// `n` and `m`, which are the first two values, as a [`Point`](crate::presburger::tests::Point)
    /// has.
    arguments: [Value; 2],
    entry: Block,
    header: Block,
}

impl Sketch {
    fn new() -> Self {
        let mut b = Builder::new("f");
        let arguments = ["n", "m"].map(|name| b.argument(name, Type::Int(8)));
        let [entry, header] = ["entry", "header"].map(|name| b.block(name));
        Self { b, arguments, entry, header }
    }

    fn phi(&mut self) -> Value {
        self.b.param(self.header, "x", Type::Int(8))
    }

    fn int(&mut self, number: i8) -> Value {
        self.b.int(8, number.into())
    }

    fn binary(&mut self, op: BinaryOp, flags: Flags, a: Value, b: Value) -> Value {
        self.b.binary(self.header, op, flags, a, b)
    }

    /// Closes the loop, with each phi's first and next value.
    fn finish(mut self, first: &[Value], next: &[Value]) -> Function {
        self.b.jump(self.entry, Target::new(self.header, first));
        self.b.jump(self.header, Target::new(self.header, next));
        self.b.finish().unwrap()
    }
}

/// The region of a sketched function.
struct Bench<'a> {
    state: RegionState<'a>,
    header: Block,
}

impl<'a> Bench<'a> {
    fn new(info: &'a FunctionInfo<'a>) -> Self {
        let header = info.forest.loops()[0].header();
        Self { state: RegionState::new(&Context::new(), info, header).unwrap(), header }
    }

    /// An attempt in which the loop's body runs `trips` times, and the body's domain.
    fn begin(&mut self, trips: i64) -> (Attempt, DomainId) {
        let surviving_freezes = SurvivingFreezes::None;
        let policy = Policy { assume_wraps_from: None, checks_pass: false, surviving_freezes };
        let (header, nest) = (self.header, self.state.nest(&[self.header], false));
        let mut attempt = self.state.begin(policy, nest);
        let mut ev: Evaluator<'_> = self.state.evaluator(&mut attempt);
        let entry = ev.domains.entry().unwrap();
        let (any_iteration, counter) = ev.domains.iterate(entry, header);
        let up_to = |last: i64| Constraints::of(-&LinExpr::from(counter) + last);
        let body = ev.domains.restrict(any_iteration, &up_to(trips - 1));
        let back = ev.domains.restrict(any_iteration, &up_to(trips - 2));
        ev.control.enter_loop(header, LoopEntry { entry, any_iteration });
        ev.control.set_block(header, body);
        ev.control.set_edge(Edge::new(header, 0), back);
        drop(ev);
        (attempt, body)
    }
}
