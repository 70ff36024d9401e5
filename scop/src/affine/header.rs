//! A header phis as functions of the loop's counter.

use rustc_hash::FxHashMap;

use super::linear::{Int, LinExpr, Var, power, reduce};
use super::recurrence::{AddRec, Guess, Shape, shape};
use super::value::Term;
use super::{DomainId, Evaluator, Outcome, Reading, known};
use crate::ir::{Block, Type, Value};
use crate::model::Reason;

#[derive(Debug, Default)]
pub(super) struct Recurrences {
    pub shapes: FxHashMap<Value, Shape>,
    /// The parameters whose guess is yet to be proved, or that lacked one, with their headers.
    uses: Vec<(Value, Block)>,
    /// The lagging parameters that are being evaluated.
    active: Vec<Value>,
    /// The parameters whose steps are being derived, and what stands for each.
    symbols: Vec<(Value, Term)>,
}

impl Recurrences {
    pub fn has_uses(&self) -> bool {
        !self.uses.is_empty()
    }

    pub fn forget_uses(&mut self) {
        self.uses.clear();
    }
}

impl Evaluator<'_> {
    /// Forgets which guesses about the recurrences of these blocks have failed.
    pub fn guess_again(&mut self, blocks: &[Block]) {
        for param in blocks.iter().flat_map(|&block| self.f.params(block)) {
            self.recurrences.shapes.remove(param);
            self.solutions.offered.remove(param);
        }
    }

    pub(super) fn header_param(
        &mut self,
        v: Value,
        header: Block,
        reading: Reading,
        at: DomainId,
    ) -> Outcome<Term> {
        if let Some((_, symbol)) = self.recurrences.symbols.iter().find(|bound| bound.0 == v) {
            return Ok(symbol.clone());
        }
        let unknown = Reason::NonAffineRecurrence.at(v);
        let state = self.loops.get(&header).ok_or(unknown)?.clone();
        let counter = self.isl.vars.counter(self.domains[state.entry].dims);
        if !self.recurrences.shapes.contains_key(&v) {
            let found = shape(self, header, v);
            self.recurrences.shapes.insert(v, found);
        }
        match self.recurrences.shapes[&v].clone() {
            Shape::AddRec(advance) => {
                if !matches!(reading, Reading::Low(_)) {
                    let low = self.low(v, at)?;
                    let promised =
                        if reading == Reading::Signed { advance.signed } else { advance.unsigned };
                    if low.is(reading) || !promised {
                        return Ok(low);
                    }
                }
                self.add_rec(v, &advance, counter, reading, at)
            }
            Shape::WrapAround(next) => {
                let home = self.blocks.get(&header).copied().unwrap_or(state.any_iteration);
                let term = known(self.wrap_around(v, next, home, counter, reading, at))?;
                if term.as_ref().is_err_and(|cause| *cause == unknown) {
                    self.recurrences.shapes.insert(v, Shape::Guessed(Vec::new(), false));
                    self.recurrences.uses.push((v, header));
                }
                Ok(term?)
            }
            Shape::Guessed(guesses, through_inner_loop) => {
                self.memo.place_uses += 1;
                if through_inner_loop && state.finished {
                    let derived = known(self.derived(v, header, counter, reading, at))?;
                    if derived.is_ok() || guesses.is_empty() {
                        return Ok(derived?);
                    }
                }
                if !self.recurrences.uses.contains(&(v, header)) {
                    self.recurrences.uses.push((v, header));
                }
                let term = self.guessed(v, header, *guesses.last().ok_or(unknown)?, counter, at)?;
                Ok(Term { expr: self.one_piece(term.expr, at)?, ..term })
            }
        }
    }

    fn add_rec(
        &mut self,
        v: Value,
        advance: &AddRec,
        counter: Var,
        reading: Reading,
        at: DomainId,
    ) -> Outcome<Term> {
        let start = self.merge(v, reading, at)?;
        let (mut signed, mut unsigned) =
            (advance.signed && start.signed, advance.unsigned && start.unsigned);
        let mut step = LinExpr::number(advance.constant);
        for &(value, factor, in_unsigned_sum) in &advance.terms {
            let how = match reading {
                Reading::Low(low) if low > self.bits(value) => Reading::Signed,
                Reading::Unsigned => in_unsigned_sum,
                _ => reading,
            };
            let term = self.term(value, how, at)?;
            (signed, unsigned) = (signed && term.signed, unsigned && term.is(in_unsigned_sum));
            step = step.plus(&term.expr, &factor.into());
        }
        if let (Type::Ptr(bits), true) = (self.f.ty(v), unsigned) {
            self.keep_small(&step, bits, at);
        }
        Ok(Term::new(&start.expr + &self.multiply(v, &step, &counter.into())?, signed, unsigned))
    }

    /// `start` in iteration 0, and afterwards `next` of the iteration before.
    fn wrap_around(
        &mut self,
        v: Value,
        next: Value,
        home: DomainId,
        counter: Var,
        reading: Reading,
        at: DomainId,
    ) -> Outcome<Term> {
        let unknown = Reason::NonAffineRecurrence.at(v);
        if self.recurrences.active.contains(&v) {
            return Err(unknown.into());
        }
        self.recurrences.active.push(v);
        let next = self.term(next, reading, home);
        self.recurrences.active.pop();
        let (next, start) = (next?, self.merge(v, reading, at)?);
        let (depth, before) = (self.isl.vars[counter].level - 1, LinExpr::from(counter) - 1);
        let later = self.isl.substitute(&next.expr, depth, &before)?.ok_or(unknown)?;
        let plain = self.isl.vars.is_plain(&later);
        let expr = if plain && later.replace(counter, &LinExpr::default()) == start.expr {
            later
        } else {
            &start.expr + &self.when(&before, &(&later - &start.expr), at)
        };
        Ok(Term::new(expr, start.signed && next.signed, start.unsigned && next.unsigned))
    }

    fn guessed(
        &mut self,
        v: Value,
        header: Block,
        guess: Guess,
        counter: Var,
        at: DomainId,
    ) -> Outcome<Term> {
        let step = match guess {
            Guess::Step { step, signed: Some(signed) } => {
                let start = self.merge(v, Reading::exact(signed), at)?.expr;
                return Ok(Term::exact(start.plus(&counter.into(), &step.into()), signed));
            }
            Guess::Step { step, .. } | Guess::Cycle { step, .. } => step,
            Guess::Stride { by, factor, signed } => {
                let reading = signed.map_or(Reading::Low(self.bits(v)), Reading::exact);
                let step =
                    &self.term(by, reading, self.loops[&header].entry)?.expr * &factor.into();
                let steps = self.multiply(v, &step, &counter.into())?;
                let expr = &self.merge(v, reading, at)?.expr + &steps;
                return Ok(Term::new(expr, signed == Some(true), signed == Some(false)));
            }
            Guess::Solved { exact } => {
                let (expr, reading) = self.solved(v, header, counter)?;
                let signed = reading == Reading::Signed;
                return Ok(Term::new(expr, exact && signed, exact && !signed));
            }
        };
        let start = self.merge(v, Reading::Low(self.bits(v)), at)?;
        let straight = start.expr.plus(&counter.into(), &step.into());
        let Guess::Cycle { period, .. } = guess else {
            return Ok(Term::new(straight, false, false));
        };
        let period = Int::from(period);
        let cycle = self.modulo(&straight, &period, at);
        let small = period <= power(self.bits(v) - 1);
        if self.is_known_nonneg(at, &start.expr)
            && self.is_known_nonneg(at, &(start.expr.complement() + period))
        {
            return Ok(Term::new(cycle, small, small));
        }
        let expr =
            &start.expr + &self.when(&(LinExpr::from(counter) - 1), &(&cycle - &start.expr), at);
        Ok(Term::new(expr, small && start.signed, small && start.unsigned))
    }

    /// The values that a parameter gets on the back edges that may be taken, and where.
    fn back_inputs(&mut self, v: Value, header: Block) -> Outcome<Vec<(Value, DomainId)>> {
        let mut inputs = Vec::new();
        for (edge, value) in self.f.incoming(v) {
            if self.forest.contains(header, edge.source()) {
                let at = self.edge_domain(edge, Some(header))?;
                let at = at.ok_or(Reason::NonAffineRecurrence.at(v))?;
                inputs.extend((!self.domains[at].empty).then_some((value, at)));
            }
        }
        Ok(inputs)
    }

    /// What one iteration adds to a parameter, found by evaluating the finished loop with a symbol
    /// in its place. This sees through inner loops. An exact reading holds by induction.
    fn derive_step(
        &mut self,
        v: Value,
        header: Block,
        counter: Var,
        reading: Reading,
    ) -> Outcome<LinExpr> {
        let unknown = Reason::NonAffineRecurrence.at(v);
        let level = self.isl.vars[counter].level;
        let symbol = LinExpr::from(self.isl.vars.symbol(v, level));
        let term =
            Term::new(symbol.clone(), reading == Reading::Signed, reading == Reading::Unsigned);
        let inputs = self.back_inputs(v, header)?;
        self.recurrences.symbols.push((v, term));
        let next: Outcome<Vec<Term>> = self.apart(|this| {
            inputs.iter().map(|&(value, at)| this.term(value, reading, at)).collect()
        });
        self.recurrences.symbols.pop();
        let steps: Vec<LinExpr> = next?.iter().map(|next| &next.expr - &symbol).collect();
        let step = steps.first().cloned().unwrap_or_default();
        let fixed = self.isl.vars.level(&step) < level && steps.iter().all(|other| *other == step);
        if fixed { Ok(step) } else { Err(unknown.into()) }
    }

    fn derived(
        &mut self,
        v: Value,
        header: Block,
        counter: Var,
        reading: Reading,
        at: DomainId,
    ) -> Outcome<Term> {
        let exact = !matches!(reading, Reading::Low(_));
        let step = match known(self.derive_step(v, header, counter, reading))? {
            Err(_) if exact => return self.low(v, at),
            step => step?,
        };
        let expr = &self.merge(v, reading, at)?.expr + &self.multiply(v, &step, &counter.into())?;
        Ok(Term::new(expr, reading == Reading::Signed, reading == Reading::Unsigned))
    }

    /// Checks that on every back edge that is taken, a parameter gets its guess at `i + 1`.
    pub(super) fn verify_recurrences(&mut self) -> Outcome<bool> {
        let mut right = true;
        let mut done = 0;
        while let Some(&(v, header)) = self.recurrences.uses.get(done) {
            done += 1;
            let Some(Shape::Guessed(mut guesses, mut through_inner_loop)) =
                self.recurrences.shapes.get(&v).cloned()
            else {
                continue;
            };
            let counter = self.isl.vars.counter(self.domains[self.loops[&header].entry].dims);
            if let Some(guess) = guesses.pop() {
                if known(self.guess_holds(v, header, guess, counter))? == Ok(true) {
                    continue;
                }
                right = false;
                self.solutions.refuted |= guess == Guess::Solved { exact: false };
            } else if through_inner_loop {
                let step = known(self.derive_step(v, header, counter, Reading::Low(self.bits(v))))?;
                let step = step.ok().and_then(|step| i128::try_from(step.as_constant()?).ok());
                guesses.extend(step.map(|step| Guess::Step { step, signed: None }));
                through_inner_loop = step.is_none();
                right &= step.is_none();
            }
            let spent = guesses.is_empty() && (right || !through_inner_loop);
            self.recurrences.shapes.insert(v, Shape::Guessed(guesses, through_inner_loop));
            if spent && self.want_solution(v, header) {
                right = false;
            }
        }
        self.recurrences.uses.clear();
        Ok(right)
    }

    fn guess_holds(
        &mut self,
        v: Value,
        header: Block,
        guess: Guess,
        counter: Var,
    ) -> Outcome<bool> {
        let state = self.loops[&header].clone();
        let now = self.guessed(v, header, guess, counter, state.any_iteration)?;
        let reading = match guess {
            Guess::Solved { exact: true }
            | Guess::Step { signed: Some(_), .. }
            | Guess::Stride { signed: Some(_), .. } => Reading::exact(now.signed),
            _ => Reading::Low(self.bits(v)),
        };
        let depth = self.isl.vars[counter].level - 1;
        if matches!(guess, Guess::Solved { .. }) {
            let start = self.merge(v, reading, state.entry)?.expr;
            match self.isl.substitute(&now.expr, depth, &LinExpr::default())? {
                Some(first) if self.vanishes(&first - &start, reading, state.entry)? => {}
                _ => return Ok(false),
            }
        }
        let Some(expected) =
            self.isl.substitute(&now.expr, depth, &(LinExpr::from(counter) + 1))?
        else {
            return Ok(false);
        };
        for (value, at) in self.back_inputs(v, header)? {
            let agrees = match known(self.term(value, reading, at))? {
                Ok(next) => self.vanishes(&next.expr - &expected, reading, at)?,
                Err(_) => self.is_empty(at)?,
            };
            if !agrees {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether `error` is 0 on a domain, in the bits that `reading` is about.
    fn vanishes(&mut self, mut error: LinExpr, reading: Reading, at: DomainId) -> Outcome<bool> {
        if let Reading::Low(bits) = reading {
            error = error.map(|number| reduce(number, bits, bits > 1));
        }
        Ok((self.proves(at, &error)? && self.proves(at, &-&error)?) || self.is_empty(at)?)
    }
}
