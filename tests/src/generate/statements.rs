//! What stands in a loop's body.

use super::writer::{Label, Operand, Role, Ty};
use super::{Generator, Theme};

/// A weight, and what writes that kind of statement.
type Kind<G> = (u32, fn(&mut G));

impl Generator<'_> {
    pub(super) fn loop_body(&mut self) {
        let nested = self.loops_left > 0 && self.frames.len() < 3 && !self.dice.chance(15);
        let (around, main): (u32, fn(&mut Self)) = match (self.theme, nested) {
            (Theme::Control, true) => (25, Self::inner_loop),
            (Theme::Control, false) => (35, Self::work),
            (Theme::Values, true) => (20, Self::inner_loop),
            (Theme::Values, false) => (25, Self::probe),
            (_, true) => (self.spice + 3, Self::inner_loop),
            (_, false) => (20, Self::work),
        };
        self.maybe(around, Self::statement);
        self.scoped(main);
        self.maybe(around, Self::statement);
    }

    /// Shows a value of the latest variable in a domain.
    fn probe(&mut self) {
        self.maybe(40, Self::remember);
        let [then, join] = ["then", "join"].map(|name| self.out.label(name));
        let latest = self.out.variables.iter().rfind(|v| v.role != Role::Hidden);
        let latest = latest.map_or(Operand::int(1, 0), |v| v.value.clone());
        let other = self.constant_or_expression(latest.width().max(2), 30);
        let other = self.convert(&other, latest.width());
        let predicate = self.dice.pick(&["slt", "eq", "ult", "sle"]);
        self.branch_if(predicate, [&latest, &other], then, join);
        self.out.start(then);
        self.scoped(Self::work);
        self.out.jump(join);
        self.out.start(join);
    }

    /// Names a value or a condition, so that several blocks can use it.
    pub(super) fn remember(&mut self) {
        let value = match self.dice.weighted(&[(2, 0), (1, 1), (3, 2)]) {
            0 => self.constant_or_expression(self.width, 70),
            1 => self.condition(),
            _ => self.scoped(|g| g.exotic_expression(g.width)),
        };
        self.out.variable("x", Role::Scalar, value);
    }

    fn inner_loop(&mut self) {
        if self.dice.chance(12) {
            self.choice(|g| g.repeat_or(Self::work));
        } else {
            self.repeat_or(Self::work);
        }
    }

    /// Something without control flow.
    fn work(&mut self) {
        let rare = self.spice / 3;
        let kinds: [Kind<Self>; 5] = [
            (20, Self::store),
            (if self.theme == Theme::Kernel { 10 } else { 3 }, Self::reduce),
            (if self.theme == Theme::Kernel { 5 } else { 1 }, Self::update),
            (rare, Self::external_call),
            (rare, Self::bulk),
        ];
        self.dice.weighted(&kinds)(self);
    }

    pub(super) fn statement(&mut self) {
        if self.misbehave(15) {
            return self.assign();
        }
        let kinds: [Kind<Self>; 10] = [
            (if self.theme == Theme::Kernel { 40 } else { 2 }, Self::work),
            (8, |g| g.choice(Self::small_statement)),
            (12, Self::leave),
            (3, Self::switch),
            (4, Self::chosen_value),
            (2, Self::partly_defined_value),
            (1, Self::value_from_dead_path),
            (2, Self::assume),
            (3, Self::remember),
            (1, |g| g.repeat_or(Self::work)),
        ];
        self.dice.weighted(&kinds)(self);
    }

    fn small_statement(&mut self) {
        if self.dice.chance(25) { self.statement() } else { self.work() }
    }

    /// `if`, with or without `else`.
    fn choice(&mut self, arm: fn(&mut Self)) {
        let [then, join] = ["then", "join"].map(|name| self.out.label(name));
        let otherwise = self.dice.chance(30).then(|| self.out.label("else"));
        self.scoped(|g| g.decide(then, otherwise.unwrap_or(join)));
        for label in [then].into_iter().chain(otherwise) {
            self.out.start(label);
            self.scoped(arm);
            self.out.jump(join);
        }
        self.out.start(join);
    }

    /// `break`, `continue`, a back edge of its own, `return` or a panic, under a condition.
    fn leave(&mut self) {
        let [away, stay] = ["away", "stay"].map(|name| self.out.label(name));
        let outward =
            self.dice.weighted(&[(4, 0), (1, 1)]).min(self.frames.len().saturating_sub(1));
        let frame = self.frames.iter().rev().nth(outward).cloned();
        let kind = self.dice.weighted(&[(4, 0), (3, 1), (2, 2), (2, 3), (2, 4)]);
        let target: Option<Label> = match (kind, &frame) {
            (0, Some(frame)) => Some(frame.exit),
            (1, Some(frame)) => Some(frame.latch),
            (2, Some(_)) | (3, _) => None,
            _ => Some(self.end),
        };
        self.scoped(|g| g.decide(target.unwrap_or(away), stay));
        self.out.start(away);
        match frame {
            Some(frame) if kind == 2 => self.close(&frame),
            _ if kind == 3 => self.panic(),
            _ => {}
        }
        self.out.start(stay);
    }

    pub(super) fn panic(&mut self) {
        let panic = self.callee("void @panic", "noreturn", &[]);
        self.out.effect(panic);
        self.out.terminate("unreachable".to_owned());
    }

    fn switch(&mut self) {
        let mut value = self.expression(self.width);
        if self.dice.chance(40) {
            let op = self.dice.pick(&["srem", "urem"]);
            value = self.binary(op, &value, &Operand::int(self.width, 3));
        }
        let [first, second, join] = ["case", "case", "join"].map(|name| self.out.label(name));
        let mut targets = vec![first, join, second];
        targets.extend(self.frames.last().into_iter().flat_map(|frame| [frame.latch, frame.exit]));
        let low = self.dice.pick(&[0, 1, -2]);
        let cases: Vec<_> = [0, 1, 3][..=self.dice.below(3)]
            .iter()
            .map(|case| (low + case, self.dice.pick(&targets)))
            .collect();
        self.out.switch(&value, &cases, self.dice.pick(&[join, second]));
        for (case, next) in [(first, self.dice.pick(&[join, second])), (second, join)] {
            self.out.start(case);
            self.scoped(Self::work);
            self.out.jump(next);
        }
        self.out.start(join);
    }

    /// A variable that is `otherwise` unless `condition` holds.
    fn define_if(
        &mut self,
        condition: &Operand,
        otherwise: Operand,
        then: fn(&mut Self) -> Operand,
    ) {
        let variable = self.out.variable("x", Role::Hidden, otherwise);
        let [set, join] = ["set", "join"].map(|name| self.out.label(name));
        self.out.branch(condition, set, join);
        self.out.start(set);
        let value = self.scoped(then);
        self.out.set(variable, value);
        self.out.jump(join);
        self.out.start(join);
        self.out.variables[variable].role = Role::Scalar;
    }

    fn chosen_value(&mut self) {
        let (condition, otherwise) =
            (self.condition(), self.constant_or_expression(self.width, 60));
        self.define_if(&condition, otherwise, |g| g.expression(g.width));
    }

    /// A value that is undefined on one edge, and used only when the other was taken.
    fn partly_defined_value(&mut self) {
        let (condition, variable) = (self.condition(), self.out.variables.len());
        let undefined = Operand::new(Ty::Int(self.width), self.dice.pick(&["undef", "poison"]));
        self.define_if(&condition, undefined, |g| g.expression(g.width));
        let [defined, join] = ["defined", "join"].map(|name| self.out.label(name));
        self.out.branch(&condition, defined, join);
        self.out.start(defined);
        self.scoped(|g| g.repeat_or(Self::leave));
        self.out.jump(join);
        self.out.start(join);
        self.out.variables[variable].role = Role::Hidden;
    }

    /// A value that would come from a call if a number could be both above 3 and below 2.
    fn value_from_dead_path(&mut self) {
        let (value, usual) = (self.variable(self.width), self.expression(self.width));
        let above = self.compare("sgt", &value, &Operand::int(self.width, 3));
        let below = self.compare("slt", &value, &Operand::int(self.width, 2));
        let never = self.combine(true, &above, &below);
        self.define_if(&never, usual, |g| g.call(Ty::Int(g.width), "next", "", &[]));
    }

    fn assume(&mut self) {
        let (value, zero) = (self.variable(self.width), Operand::int(self.width, 0));
        let likely = self.compare("sge", &value, &zero);
        let condition = self.maybe(40, Self::condition).unwrap_or(likely);
        let call = self.callee("void @llvm.assume", "", &[&condition]);
        self.out.effect(call);
    }

    /// Changes a counter or a scalar in the middle of an iteration.
    fn assign(&mut self) {
        let variables = self.out.variables.iter().enumerate();
        let open = variables.filter(|(_, v)| matches!(v.role, Role::Counter | Role::Scalar));
        let open: Vec<_> = open.filter(|(_, v)| v.value.width() > 1).map(|(at, _)| at).collect();
        if open.is_empty() {
            let value = self.expression(self.width);
            self.out.variable("x", Role::Scalar, value);
            return;
        }
        let variable = self.dice.pick(&open);
        let old = self.out.get(variable);
        let mut new = self.constant_or_expression(old.width(), 50);
        if !self.dice.chance(30) {
            new = self.arithmetic("add", &old, &new);
        }
        if let Some(condition) = self.maybe(50, Self::condition) {
            new = self.select(&condition, &new, &old);
        }
        self.out.set(variable, new);
    }

    fn external_call(&mut self) {
        let (name, attributes) = self.dice.pick(&[
            ("tick", ""),
            ("log", "memory(inaccessiblemem: readwrite) nounwind willreturn"),
            ("poke", "memory(argmem: readwrite) nounwind willreturn"),
        ]);
        let operand = if name == "poke" { self.address("i32") } else { self.counter(32) };
        let call = self.callee(&format!("void @{name}"), attributes, &[&operand]);
        self.out.effect(call);
    }
}
