//! Header phis as functions of their loop's counter, and the proof of those that were guessed.

use super::domain::At;
use super::recurrence::{AddRec, Guess, Shape, shape};
use super::value::Term;
use super::{DomainId, Evaluator, GuessKey, LoopEntry, Outcome, Reading, modelled};
use crate::ir::{Block, Type, Value};
use crate::presburger::{Int, LinExpr, Var, power, reduce};
use crate::rejection::Reason;

impl Evaluator<'_> {
    /// A phi of `header`, inside its loop.
    pub(super) fn header_phi(
        &mut self,
        v: Value,
        header: Block,
        reading: Reading,
        at: At<'_>,
    ) -> Outcome<Term> {
        if let Some(stand_in) = self.memo.stand_in(v) {
            return Ok(stand_in.clone());
        }
        let unknown = Reason::NonAffineRecurrence.at(v);
        let (entered, counter) = self.counter_of(v, header)?;
        let shape = self.guesses.shape(v).cloned().unwrap_or_else(|| {
            let found = shape(self.info, self.invariance, header, v);
            self.guesses.set_shape(v, found.clone());
            found
        });
        match shape {
            Shape::AddRec(rec) => {
                if !matches!(reading, Reading::Low(_)) {
                    let low = self.low(v, at)?;
                    let promised =
                        if reading == Reading::Signed { rec.signed } else { rec.unsigned };
                    if low.is(reading) || !promised {
                        return Ok(low);
                    }
                }
                self.add_rec(v, &rec, counter, reading, at)
            }
            Shape::WrapAround(next) => {
                let home = self.control.block(header).unwrap_or(entered.any_iteration);
                let term = modelled(self.wrap_around(v, next, home, counter, reading, at))?;
                if term.as_ref().is_err_and(|cause| *cause == unknown) {
                    // Phis that take each other's values are left to the solver.
                    let shape = Shape::Guessed { guesses: Vec::new(), through_inner_loop: false };
                    self.guesses.set_shape(v, shape);
                    self.obligations.recurrences.push((v, header));
                }
                Ok(term?)
            }
            Shape::Guessed { guesses, through_inner_loop } => {
                let at = at.rely();
                if through_inner_loop && self.control.count(header).is_some() {
                    let derived = modelled(self.derived(v, header, counter, reading, at))?;
                    if derived.is_ok() || guesses.is_empty() {
                        return Ok(derived?);
                    }
                }
                if !self.obligations.recurrences.contains(&(v, header)) {
                    self.obligations.recurrences.push((v, header));
                }
                let term = self.guessed(v, header, *guesses.last().ok_or(unknown)?, at)?;
                Ok(Term { expr: self.one_piece(term.expr, at)?, ..term })
            }
        }
    }

    /// The entry and the counter of the loop at `header`, on behalf of its phi `v`.
    pub(super) fn counter_of(&mut self, v: Value, header: Block) -> Outcome<(LoopEntry, Var)> {
        let entered = self.control.loop_entry(header).ok_or(Reason::NonAffineRecurrence.at(v))?;
        let depth = self.domains[entered.entry].dims;
        Ok((entered, self.domains.vars_mut().counter(depth)))
    }

    /// `start + step * counter`.
    fn add_rec(
        &mut self,
        v: Value,
        rec: &AddRec,
        counter: Var,
        reading: Reading,
        at: At<'_>,
    ) -> Outcome<Term> {
        let start = self.merge(v, reading, at)?;
        let (mut signed, mut unsigned) =
            (rec.signed && start.signed, rec.unsigned && start.unsigned);
        let mut step = LinExpr::number(rec.constant);
        for &(value, factor, in_unsigned_sum) in &rec.terms {
            let how = match reading {
                Reading::Low(low) if low > self.bits(value) => Reading::Signed,
                Reading::Unsigned => in_unsigned_sum,
                _ => reading,
            };
            let term = self.term(value, how, at)?;
            (signed, unsigned) = (signed && term.signed, unsigned && term.is(in_unsigned_sum));
            step = step.plus(&term.expr, &factor.into());
        }
        self.domains.vars_mut().note_progression(&start.expr, &step);
        if let (Type::Ptr(bits), true) = (self.f.ty(v), unsigned) {
            self.keep_small(&step, bits, at)?;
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
        at: At<'_>,
    ) -> Outcome<Term> {
        let unknown = Reason::NonAffineRecurrence.at(v);
        if self.memo.wrap_arounds.contains(&v) {
            return Err(unknown.into());
        }
        self.memo.wrap_arounds.push(v);
        let next = self.term(next, reading, at.elsewhere(home));
        self.memo.wrap_arounds.pop();
        let (next, start) = (next?, self.merge(v, reading, at)?);
        let (depth, before) = (self.domains.vars()[counter].level - 1, LinExpr::from(counter) - 1);
        let later = self.domains.isl().substitute(&next.expr, depth, &before)?.ok_or(unknown)?;
        let smooth = self.domains.vars().splits(&[&later]).is_empty();
        let zero = LinExpr::default();
        let first =
            if smooth { self.domains.isl().substitute(&later, depth, &zero)? } else { None };
        let expr = if first.as_ref() == Some(&start.expr) {
            later
        } else {
            &start.expr + &self.domains.on(&at).when(&before, &(&later - &start.expr))
        };
        Ok(Term::new(expr, start.signed && next.signed, start.unsigned && next.unsigned))
    }

    /// The value that a guess gives a phi.
    fn guessed(&mut self, v: Value, header: Block, guess: Guess, at: DomainId) -> Outcome<Term> {
        let (_, counter) = self.counter_of(v, header)?;
        let step = match guess {
            Guess::Step { step, signed: Some(signed) } => {
                let start = self.merge(v, Reading::exact(signed), at)?.expr;
                return Ok(Term::exact(start.plus(&counter.into(), &step.into()), signed));
            }
            Guess::Step { step, .. } | Guess::Cycle { step, .. } => step,
            Guess::Stride { .. } | Guess::Chunks { .. } => {
                return self.strided(v, header, guess, at);
            }
            Guess::Solved { exact } => {
                let (expr, reading) = self.solved(v, header)?;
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
        let cycle = self.domains.on(&at).modulo(&straight, &period);
        let small = period <= power(self.bits(v) - 1);
        if self.domains.on(&at).is_known_nonneg(&start.expr)
            && self.domains.on(&at).is_known_nonneg(&(start.expr.complement() + period))
        {
            return Ok(Term::new(cycle, small, small));
        }
        let expr = &start.expr
            + &self.domains.on(&at).when(&(LinExpr::from(counter) - 1), &(&cycle - &start.expr));
        Ok(Term::new(expr, small && start.signed, small && start.unsigned))
    }

    /// The values that a phi gets on the back edges that may be taken, and where.
    fn back_inputs(&mut self, v: Value, header: Block) -> Outcome<Vec<(Value, DomainId)>> {
        let mut inputs = Vec::new();
        for (edge, value) in self.f.incoming(v) {
            if self.info.forest.contains(header, edge.source()) {
                let at = self.edge_domain(edge, Some(header))?;
                let at = at.ok_or(Reason::NonAffineRecurrence.at(v))?;
                inputs.extend((!self.domains[at].is_known_empty()).then_some((value, at)));
            }
        }
        Ok(inputs)
    }

    /// What one iteration adds to a phi, found by evaluating the finished loop with an unknown in
    /// its place. This sees through inner loops: `k` in `for (i..) for (j = 0; j < 4; j++) k++` has
    /// the step 4. An exact reading holds by induction.
    fn derive_step(
        &mut self,
        v: Value,
        header: Block,
        counter: Var,
        reading: Reading,
    ) -> Outcome<LinExpr> {
        let unknown = Reason::NonAffineRecurrence.at(v);
        let level = self.domains.vars()[counter].level;
        let symbol = LinExpr::from(self.domains.vars_mut().unknown(v.0, level));
        let term =
            Term::new(symbol.clone(), reading == Reading::Signed, reading == Reading::Unsigned);
        let inputs = self.back_inputs(v, header)?;
        let next: Outcome<Vec<Term>> = self.supposing(v, term, |this| {
            inputs.iter().map(|&(value, at)| this.term(value, reading, at)).collect()
        });
        let steps: Vec<LinExpr> = next?.iter().map(|next| &next.expr - &symbol).collect();
        let step = steps.first().cloned().unwrap_or_default();
        let fixed =
            self.domains.vars().level(&step) < level && steps.iter().all(|other| *other == step);
        if fixed { Ok(step) } else { Err(unknown.into()) }
    }

    /// `start + step * counter`, with the step that `derive_step` finds.
    fn derived(
        &mut self,
        v: Value,
        header: Block,
        counter: Var,
        reading: Reading,
        at: DomainId,
    ) -> Outcome<Term> {
        let exact = !matches!(reading, Reading::Low(_));
        let step = match modelled(self.derive_step(v, header, counter, reading))? {
            Err(_) if exact => return self.low(v, at),
            step => step?,
        };
        let expr = &self.merge(v, reading, at)?.expr + &self.multiply(v, &step, &counter.into())?;
        Ok(Term::new(expr, reading == Reading::Signed, reading == Reading::Unsigned))
    }

    /// Checks the closed forms that the attempt has used, and finds new ones for the phis that had
    /// none. Returns one that makes another attempt necessary.
    pub(super) fn verify_recurrences(&mut self) -> Outcome<Option<GuessKey>> {
        let (mut refuted, mut done) = (None, 0);
        while let Some(&(v, header)) = self.obligations.recurrences.get(done) {
            done += 1;
            let Some(Shape::Guessed { mut guesses, mut through_inner_loop }) =
                self.guesses.shape(v).cloned()
            else {
                continue;
            };
            let own = Some(GuessKey::ClosedForm(v));
            if let Some(guess) = guesses.pop() {
                if modelled(self.guess_holds(v, header, guess))? == Ok(true) {
                    continue;
                }
                refuted = refuted.or(own);
                if let Ok(stride) = modelled(self.stride(v, header, guess))?
                    && let counter = self.counter_of(v, header)?.1.into()
                    && let Ok(steps) = self.multiply(v, &stride, &counter)
                {
                    self.doubt_stride(v, &steps, Some(header));
                }
                if guess == (Guess::Solved { exact: false }) {
                    self.guesses.note_refuted_solution();
                }
            } else if through_inner_loop && let Some(step) = self.constant_step(v, header)? {
                guesses.push(Guess::Step { step, signed: None });
                (through_inner_loop, refuted) = (false, refuted.or(own));
            }
            // The step through an inner loop may yet be found, once the other guesses are right.
            let spent = guesses.is_empty() && (refuted.is_none() || !through_inner_loop);
            self.guesses.set_shape(v, Shape::Guessed { guesses, through_inner_loop });
            if spent && self.guesses.want_solution(v, header) {
                refuted = refuted.or(own);
            }
        }
        self.obligations.recurrences.clear();
        Ok(refuted)
    }

    /// What one iteration of the finished loop adds to a phi, if that is a number.
    fn constant_step(&mut self, v: Value, header: Block) -> Outcome<Option<i128>> {
        let (_, counter) = self.counter_of(v, header)?;
        let step = modelled(self.derive_step(v, header, counter, Reading::Low(self.bits(v))))?;
        Ok(step.ok().and_then(|step| i128::try_from(step.as_constant()?).ok()))
    }

    /// The step of the induction: on each back edge that is taken in iteration `i`, the phi gets
    /// the guess's value for `i + 1`. All but a solved guess are right for `i = 0` by construction.
    fn guess_holds(&mut self, v: Value, header: Block, guess: Guess) -> Outcome<bool> {
        let (entered, counter) = self.counter_of(v, header)?;
        let now = self.guessed(v, header, guess, entered.any_iteration)?;
        let reading = match guess {
            Guess::Solved { exact: true }
            | Guess::Step { signed: Some(_), .. }
            | Guess::Chunks { signed: Some(_), .. }
            | Guess::Stride { signed: Some(_), .. } => Reading::exact(now.signed),
            _ => Reading::Low(self.bits(v)),
        };
        let depth = self.domains.vars()[counter].level - 1;
        if matches!(guess, Guess::Solved { .. }) {
            let start = self.merge(v, reading, entered.entry)?.expr;
            match self.domains.isl().substitute(&now.expr, depth, &LinExpr::default())? {
                Some(first) if self.vanishes(&first - &start, reading, entered.entry)? => {}
                _ => return Ok(false),
            }
        }
        let following = LinExpr::from(counter) + 1;
        for (value, at) in self.back_inputs(v, header)? {
            let agrees = match modelled(self.term(value, reading, at))? {
                Ok(next) => {
                    let forms = match guess {
                        Guess::Stride { .. } | Guess::Chunks { .. } => {
                            self.strided_next(v, header, guess, at)?
                        }
                        _ => Vec::from_iter(
                            self.domains.isl().substitute(&now.expr, depth, &following)?,
                        ),
                    };
                    let mut agrees = false;
                    for expected in forms {
                        agrees = agrees || self.vanishes(&next.expr - &expected, reading, at)?;
                    }
                    agrees
                }
                Err(_) => self.domains.is_empty(at)?,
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
        Ok((self.domains.proves(at, &error)? && self.domains.proves(at, &-&error)?)
            || self.domains.is_empty(at)?)
    }
}
