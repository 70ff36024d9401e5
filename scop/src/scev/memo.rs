//! Remembers evaluations, and keeps the stack shallow on long chains of values.

use rustc_hash::FxHashMap;

use super::domain::{At, Validity, Where};
use super::value::Term;
use super::{Condition, DomainId, Evaluator, Outcome, Reading, Stop, modelled};
use crate::ir::Value;
use crate::rejection::{Cause, Reason};

/// How many evaluations may be in progress on the stack. Each takes several large frames.
const MAX_DEPTH: usize = 40;

/// A value to evaluate on a domain: as a number, or without a reading as a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Request {
    value: Value,
    reading: Option<Reading>,
    at: DomainId,
}

/// Names an answer. One without a domain holds everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key(Value, Option<Reading>, Option<DomainId>);

#[derive(Clone, Debug)]
pub(super) enum Answer {
    Number(Result<Term, Cause>),
    Condition(Condition),
}

pub(super) type Answers = FxHashMap<Key, Answer>;

/// What has been evaluated, and what is being evaluated.
pub(super) struct Memo<'e> {
    committed: Option<&'e Answers>,
    new: &'e mut Answers,
    depth: usize,
    /// The wrap-around phis on the stack.
    pub wrap_arounds: Vec<Value>,
    /// Terms that stand in for values in all of these answers.
    stand_ins: Vec<(Value, Term)>,
}

impl<'e> Memo<'e> {
    pub fn new(committed: Option<&'e Answers>, new: &'e mut Answers) -> Self {
        Self { committed, new, depth: 0, wrap_arounds: Vec::new(), stand_ins: Vec::new() }
    }

    pub fn stand_in(&self, phi: Value) -> Option<&Term> {
        self.stand_ins.iter().find(|(own, _)| *own == phi).map(|(_, term)| term)
    }

    fn get(&self, key: Key) -> Option<&Answer> {
        self.new.get(&key).or_else(|| self.committed?.get(&key))
    }
}

impl Evaluator<'_> {
    /// A number, on a domain that its definition dominates.
    pub fn term(&mut self, value: Value, reading: Reading, at: impl Where) -> Outcome<Term> {
        match self.answer(value, Some(reading), at.at())? {
            Answer::Number(term) => Ok(term?),
            Answer::Condition(_) => Err(Reason::OpaqueValue.at(value).into()),
        }
    }

    /// A condition, on a domain that its definition dominates.
    pub fn condition(&mut self, value: Value, at: impl Where) -> Outcome<Condition> {
        match self.answer(value, None, at.at())? {
            Answer::Condition(cond) => Ok(cond),
            Answer::Number(_) => Ok(Condition::unknown(Reason::OpaqueValue.at(value))),
        }
    }

    /// Runs `work` with `term` in place of `phi`. No answer from before is used, and none is kept.
    pub(super) fn supposing<T>(
        &mut self,
        phi: Value,
        term: Term,
        work: impl FnOnce(&mut Evaluator<'_>) -> T,
    ) -> T {
        let mut answers = Answers::default();
        let mut memo = Memo::new(None, &mut answers);
        memo.wrap_arounds = self.memo.wrap_arounds.clone();
        memo.stand_ins = self.memo.stand_ins.iter().cloned().chain([(phi, term)]).collect();
        work(&mut self.with_memo(memo))
    }

    /// Runs `work` with an unknown in place of the address `root`, which differences then cancel.
    /// That gives `8j` for `row + 8j - row`, wherever `row` was loaded from.
    pub fn relative_to<T>(&mut self, root: Value, work: impl FnOnce(&mut Evaluator<'_>) -> T) -> T {
        let home = self.f.block_of(root).and_then(|block| self.control.block(block));
        let Some(home) = home.filter(|_| !self.invariance.is_invariant(root)) else {
            return work(self);
        };
        let level = self.domains[home].dims;
        let unknown = self.domains.vars_mut().unknown(root.0, level);
        self.supposing(root, Term::exact(unknown.into(), false), work)
    }

    fn answer(&mut self, value: Value, reading: Option<Reading>, at: At<'_>) -> Outcome<Answer> {
        let value = self.invariance.leader(value).unwrap_or(value);
        let request = Request { value, reading, at: at.key() };
        let (answer, validity) = match (self.recall(request), self.memo.depth) {
            (Some(known), _) => known,
            (None, 0) => self.drive(request)?,
            (None, MAX_DEPTH..) => return Err(Stop::Deep(request)),
            (None, _) => self.compute(request)?,
        };
        at.inherit(validity);
        Ok(answer)
    }

    /// An answer that holds everywhere, on the domain, or on a select's domain that it is an arm
    /// of.
    fn recall(&self, Request { value, reading, at }: Request) -> Option<(Answer, Validity)> {
        let get = |domain| self.memo.get(Key(value, reading, domain));
        if reading.is_some()
            && let Some(answer) = get(None).filter(|_| !self.has_left(value, at))
        {
            return Some((answer.clone(), Validity::Everywhere));
        }
        let answer = self.domains.arms_outwards(at).find_map(|domain| get(Some(domain)))?;
        Some((answer.clone(), Validity::OnDomain))
    }

    /// Evaluates the deepest requests first, from a stack on the heap.
    fn drive(&mut self, mut request: Request) -> Outcome<(Answer, Validity)> {
        let mut waiting = Vec::new();
        loop {
            match self.compute(request) {
                // It depends on itself.
                Err(Stop::Deep(first)) if first == request || waiting.contains(&first) => {
                    let cause = Reason::NonAffineRecurrence.at(first.value);
                    let answer = match first.reading {
                        Some(_) => Answer::Number(Err(cause)),
                        None => Answer::Condition(Condition::unknown(cause)),
                    };
                    self.memo.new.insert(Key(first.value, first.reading, Some(first.at)), answer);
                }
                Err(Stop::Deep(first)) => waiting.push(std::mem::replace(&mut request, first)),
                Ok(answer) => match waiting.pop() {
                    Some(next) => request = next,
                    None => return Ok(answer),
                },
                Err(stop) => return Err(stop),
            }
        }
    }

    fn compute(&mut self, Request { value, reading, at }: Request) -> Outcome<(Answer, Validity)> {
        self.memo.depth += 1;
        let (answer, validity) = At::track(at, |at| match reading {
            Some(reading) => modelled(match self.memo.stand_in(value).cloned() {
                Some(stand_in) => self.fit(value, stand_in, reading, at),
                None => self.compute_term(value, reading, at),
            })
            .map(Answer::Number),
            None => self.compute_condition(value, at).map(Answer::Condition),
        });
        self.memo.depth -= 1;
        let answer = answer?;
        // A condition has sets over its domain's counters, and a value of a loop means one thing
        // inside it and another after it.
        let everywhere =
            validity == Validity::Everywhere && reading.is_some() && !self.has_left(value, at);
        self.memo.new.insert(Key(value, reading, (!everywhere).then_some(at)), answer.clone());
        Ok((answer, validity))
    }
}
