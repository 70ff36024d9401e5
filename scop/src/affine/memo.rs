//! Remembers evaluations, and keeps the stack shallow on long chains of values.

use rustc_hash::FxHashMap;

use super::value::Term;
use super::{Condition, DomainId, Evaluator, Outcome, Reading, Stop, known};
use crate::ir::Value;
use crate::model::{Cause, Reason};

/// How many evaluations may be in progress on the stack.
const MAX_DEPTH: usize = 40;

/// A value to evaluate on a domain: as a number, or without a reading as a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Request {
    value: Value,
    reading: Option<Reading>,
    at: DomainId,
}

#[derive(Clone, Debug)]
enum Answer {
    Number(Result<Term, Cause>),
    Condition(Condition),
}

/// The domain under which results stand that hold everywhere.
const ANYWHERE: DomainId = DomainId(usize::MAX);

#[derive(Debug, Default)]
pub(super) struct Memo {
    answers: FxHashMap<Request, Answer>,
    trail: Vec<Request>,
    depth: usize,
    /// Grows whenever a domain is consulted. A result that left it alone holds everywhere.
    pub place_uses: u64,
}

impl Memo {
    pub fn len(&self) -> usize {
        self.trail.len()
    }

    pub fn truncate(&mut self, len: usize) {
        for request in self.trail.drain(len..) {
            self.answers.remove(&request);
        }
    }

    fn get(&mut self, request: Request, general: bool) -> Option<Answer> {
        let everywhere = self.answers.get(&Request { at: ANYWHERE, ..request }).filter(|_| general);
        self.place_uses += u64::from(everywhere.is_none() && self.answers.contains_key(&request));
        everywhere.or_else(|| self.answers.get(&request)).cloned()
    }

    fn insert(&mut self, request: Request, answer: Answer) {
        self.trail.push(request);
        self.answers.insert(request, answer);
    }
}

impl Evaluator<'_> {
    /// A number on a domain that its definition dominates.
    pub fn term(&mut self, value: Value, reading: Reading, at: DomainId) -> Outcome<Term> {
        match self.answer(Request { value, reading: Some(reading), at })? {
            Answer::Number(term) => Ok(term?),
            Answer::Condition(_) => Err(Reason::OpaqueValue.at(value).into()),
        }
    }

    /// A condition on a domain that its definition dominates.
    pub fn condition(&mut self, value: Value, at: DomainId) -> Outcome<Condition> {
        match self.answer(Request { value, reading: None, at })? {
            Answer::Condition(cond) => Ok(cond),
            Answer::Number(_) => Ok(Condition::unknown(Reason::OpaqueValue.at(value))),
        }
    }

    /// Runs `work` with nothing remembered, and forgets what it evaluated.
    pub(super) fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let saved = std::mem::take(&mut self.memo);
        let result = work(self);
        self.memo = saved;
        self.memo.place_uses += 1;
        result
    }

    fn answer(&mut self, request: Request) -> Outcome<Answer> {
        let general = !self.has_left(request.value, request.at);
        for at in self.arms.outwards(request.at) {
            if let Some(answer) = self.memo.get(Request { at, ..request }, general) {
                return Ok(answer);
            }
        }
        match self.memo.depth {
            0 => self.drive(request),
            MAX_DEPTH.. => Err(Stop::Deep(request)),
            _ => self.compute(request),
        }
    }

    /// Evaluates the deepest requests first, from a stack on the heap.
    fn drive(&mut self, mut request: Request) -> Outcome<Answer> {
        let mut waiting = Vec::new();
        loop {
            match self.compute(request) {
                Err(Stop::Deep(first)) if first == request || waiting.contains(&first) => {
                    let cause = Reason::NonAffineRecurrence.at(first.value);
                    let answer = match first.reading {
                        Some(_) => Answer::Number(Err(cause)),
                        None => Answer::Condition(Condition::unknown(cause)),
                    };
                    self.memo.insert(first, answer);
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

    fn compute(&mut self, request: Request) -> Outcome<Answer> {
        let Request { value, reading, at } = request;
        let uses = self.memo.place_uses;
        self.memo.depth += 1;
        let answer = match reading {
            Some(reading) => known(self.compute_term(value, reading, at)).map(Answer::Number),
            None => self.compute_condition(value, at).map(Answer::Condition),
        };
        self.memo.depth -= 1;
        let answer = answer?;
        // A value of a loop means one thing inside it and another after it.
        let everywhere =
            uses == self.memo.place_uses && reading.is_some() && !self.has_left(value, at);
        self.memo.insert(
            Request { at: if everywhere { ANYWHERE } else { at }, ..request },
            answer.clone(),
        );
        Ok(answer)
    }
}
