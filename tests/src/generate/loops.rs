//! Loops: how they count, and where they test.

use super::recurrences::Companion;
use super::writer::{Label, Operand, Role, Ty};
use super::{ARGUMENTS, Dialect, Generator, Theme, WIDTHS};
use crate::dice::Stream;

/// Where a loop tests whether to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Header,
    /// At the latch, behind a guard that makes the same test.
    Rotated,
    /// At the latch, without a guard.
    Unguarded,
    Middle,
    /// Behind a guard, until the counter has been equal to the bound: Julia's ranges.
    UntilLast,
    /// Behind a guard, with a step that is 0 in the last iteration: Rust's `..=`.
    Inclusive,
}

/// How a loop counts.
#[derive(Clone, Debug)]
struct Plan {
    form: Form,
    counter: usize,
    /// The instruction that advances the counter, with its flags, and its second operand.
    advance: (String, Operand),
    predicate: &'static str,
    bound: Operand,
    companions: Vec<Companion>,
    /// The choices of the test, which a guard and each latch repeat.
    test: Stream,
}

/// A loop that is still open.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    plan: Plan,
    header: Label,
    pub latch: Label,
    pub exit: Label,
}

impl Frame {
    pub fn counter(&self) -> usize {
        self.plan.counter
    }
}

impl Generator<'_> {
    /// A loop, if the program may have another.
    pub(super) fn repeat_or(&mut self, otherwise: fn(&mut Self)) {
        if self.loops_left > 0 { self.repeat() } else { otherwise(self) }
    }

    fn repeat(&mut self) {
        self.loops_left -= 1;
        let outside = self.out.variables.len();
        let mut plan = self.scoped(Self::plan);
        let chances = if self.theme == Theme::Values { [60, 20] } else { [self.spice, 0] };
        for chance in chances {
            plan.companions.extend(self.maybe(chance, Self::companion));
        }
        let [header, body, latch, exit] =
            ["head", "body", "latch", "exit"].map(|n| self.out.label(n));
        let frame = Frame { plan, header, latch, exit };
        let (form, counter) = (frame.plan.form, frame.plan.counter);
        if self.misbehave(4) {
            let usual = self.out.label("usual");
            self.scoped(|g| g.decide(latch, usual));
            self.out.start(usual);
        }
        if matches!(form, Form::Rotated | Form::UntilLast | Form::Inclusive) {
            let entered = if self.dice.chance(40) { self.out.label("pre") } else { header };
            self.test(&frame.plan, frame.plan.predicate, entered, exit);
            if entered != header {
                self.out.start(entered);
            }
        }
        self.out.jump(header);
        self.out.start_header(header);
        self.frames.push(frame.clone());
        if form == Form::Middle {
            self.scoped(Self::statement);
        }
        if matches!(form, Form::Header | Form::Middle) {
            self.test(&frame.plan, frame.plan.predicate, body, exit);
            self.out.start(body);
        }
        self.scoped(Self::loop_body);
        self.frames.pop();
        if self.out.is_target(latch) || self.dice.chance(25) {
            self.out.jump(latch);
            self.out.start(latch);
        }
        self.close(&frame);
        let closed =
            if self.dice.chance(30) { vec![self.accumulator.variable, counter] } else { vec![] };
        self.out.start_exit(exit, &closed);
        let escapes = self.dice.chance(if self.theme != Theme::Kernel { 45 } else { self.spice });
        for variable in &mut self.out.variables[outside..] {
            let usable = escapes && variable.role != Role::Hidden;
            variable.role = if usable { Role::Scalar } else { Role::Hidden };
        }
    }

    /// Advances a loop's counter, and takes a back edge if it goes on.
    pub(super) fn close(&mut self, Frame { plan, header, exit, .. }: &Frame) {
        let (now, (op, step)) = (self.out.get(plan.counter), &plan.advance);
        plan.companions.iter().for_each(|&companion| self.carry(companion));
        if plan.form == Form::Inclusive {
            let more = self.compare(&plan.predicate.replace('e', "t"), &now, &plan.bound);
            let step = self.out.value(now.ty, format!("zext {more} to {}", now.ty));
            let next = self.binary(op, &now, &step);
            let within = self.compare(plan.predicate, &next, &plan.bound);
            let again = self.combine(true, &more, &within);
            self.out.set(plan.counter, next);
            return self.out.branch(&again, *header, *exit);
        }
        let next = match now.ty {
            Ty::Ptr => self.out.value(Ty::Ptr, format!("{op}, {now}, {step}")),
            _ => self.binary(op, &now, step),
        };
        self.out.set(plan.counter, next);
        let unit_step = step.text == "1" && plan.predicate.ends_with("lt");
        match plan.form {
            Form::Header | Form::Middle => self.out.jump(*header),
            Form::UntilLast => self.branch_if("ne", [&now, &plan.bound], *header, *exit),
            Form::Rotated if unit_step && self.dice.chance(50) => {
                self.test(plan, "ne", *header, *exit)
            }
            _ => self.test(plan, plan.predicate, *header, *exit),
        }
    }

    fn test(&mut self, plan: &Plan, predicate: &str, yes: Label, no: Label) {
        self.replay(plan.test, |g| {
            let mut tested = g.out.get(plan.counter);
            let mut bound = plan.bound.clone();
            if tested.ty != Ty::Ptr {
                tested = g.convert(&tested, bound.width());
                if g.misbehave(8) || g.dice.chance(g.spice / 3) {
                    bound = g.expression(bound.width());
                }
            }
            if g.exotic() {
                let first = g.compare(predicate, &tested, &bound);
                g.decide_further(&first, yes, no);
            } else {
                g.branch_if(predicate, [&tested, &bound], yes, no);
            }
        });
    }

    fn plan(&mut self) -> Plan {
        let odd = self.spice.min(12);
        let forms =
            [(30, Form::Header), (40, Form::Rotated), (odd, Form::Unguarded), (odd, Form::Middle)];
        let mut form = self.dice.weighted(&forms);
        let width = if self.exotic() { self.dice.weighted(&WIDTHS) } else { self.width };
        let unsigned = self.dice.chance(if self.dialect == Dialect::Signed { 8 } else { 50 });
        let [mut low, mut high] = self.scoped(|g| g.ends(width));
        let down = self.dice.chance(if self.theme != Theme::Kernel { 20 } else { 8 });
        let stride = if self.dice.chance(2 * self.spice) { self.dice.between(2, 4) } else { 1 };
        let mut step = Operand::int(width, if down { -stride } else { stride });
        let flags = self.flags();
        let mut op = format!("add{}", if down { flags.trim_start_matches(" nuw") } else { flags });
        let mut inclusive = self.dice.chance(20);
        if down {
            std::mem::swap(&mut low, &mut high);
        }
        let (mut start, mut bound, mut role) = (low, high, Role::Counter);
        match if self.dice.chance(2 * self.spice) { self.dice.between(1, 6) } else { 0 } {
            1 => {
                let base = self.base();
                (start, bound) =
                    (self.element(&base, "i32", &start), self.element(&base, "i32", &bound));
                op = format!("getelementptr{} i32", self.inbounds());
                (step, role) =
                    (Operand::int(64, if down { -stride } else { stride }), Role::Hidden);
            }
            2 if !down => (form, inclusive) = (Form::Inclusive, true),
            3 => {
                bound = self.scoped(|g| g.last_element(&start, stride, down, &bound));
                (form, inclusive) = (self.dice.pick(&[Form::UntilLast, form]), true);
            }
            4 if !down => {
                step = self.argument(width);
                let (positive, end) = (self.out.label("positive"), self.end);
                self.branch_if("sgt", [&step, &Operand::int(width, 0)], positive, end);
                self.out.start(positive);
                // A parametric stride is only countable between invariant ends.
                self.presburger = false;
            }
            5 => {
                let other = self.dice.weighted(&WIDTHS);
                bound = self.expression(other);
            }
            6 if stride == 1 => (form, inclusive) = (Form::UntilLast, true),
            _ => {}
        }
        if role == Role::Counter && self.misbehave(12) {
            op = self.dice.pick(&["add", "add nsw", "mul", "shl", "sub", "ashr"]).to_owned();
            step = self.constant_or_expression(width, 60);
        }
        let order = [["slt", "sle"], ["sgt", "sge"], ["ult", "ule"], ["ugt", "uge"]];
        let row = usize::from(down) + if unsigned || start.ty == Ty::Ptr { 2 } else { 0 };
        let exact_end = !inclusive && self.exotic();
        let predicate = if exact_end { "ne" } else { order[row][usize::from(inclusive)] };
        let counter = self.out.variable(["i", "j", "k", "l"][self.frames.len()], role, start);
        let test = self.dice.fork();
        Plan { form, counter, advance: (op, step), predicate, bound, companions: Vec::new(), test }
    }

    /// The low and the high end of a range.
    fn ends(&mut self, width: u32) -> [Operand; 2] {
        if self.theme != Theme::Kernel {
            let low = self.maybe(45, |g| g.constant_or_expression(width, 70));
            let fixed = self.dice.chance(10);
            let high = if fixed { self.constant(width) } else { self.expression(width) };
            return [low.unwrap_or(Operand::int(width, 0)), high];
        }
        let size = self.out.get(self.frames.len() % ARGUMENTS.len());
        let (size, int) = (self.convert(&size, width), |number| Operand::int(width, number));
        match self.dice.weighted(&[(10, 0), (4, 1), (2, 2), (2, 3), (2, 4), (1, 5)]) {
            0 => [int(0), size],
            1 => [int(1), self.arithmetic("add", &size, &int(-1))],
            2 => [int(0), int(4)],
            3 if !self.frames.is_empty() => [self.counter(width), size],
            4 => [int(0), self.counter(width)],
            _ => [int(0), self.expression(width)],
        }
    }

    /// The last element of `start:±stride:stop`, or one before `start` if there is none.
    fn last_element(
        &mut self,
        start: &Operand,
        stride: i128,
        down: bool,
        stop: &Operand,
    ) -> Operand {
        let int = |number| Operand::int(start.width(), number);
        let before = self.binary("add", start, &int(if down { 1 } else { -1 }));
        let last = self.out.variable("last", Role::Hidden, before);
        let [filled, known] = ["filled", "known"].map(|name| self.out.label(name));
        let [low, high] = if down { [stop, start] } else { [start, stop] };
        self.branch_if("sle", [low, high], filled, known);
        self.out.start(filled);
        let (span, op) = (self.binary("sub", high, low), self.dice.pick(&["urem", "srem"]));
        let rest = self.binary(op, &span, &int(stride));
        let reached = self.binary(if down { "add" } else { "sub" }, stop, &rest);
        self.out.set(last, reached);
        self.out.jump(known);
        self.out.start(known);
        self.out.get(last)
    }
}
