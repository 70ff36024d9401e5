//! Arithmetic as text, with no more parentheses than it needs.

use std::fmt;

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Choice,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Atom,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Formula {
    /// Text, and the loosest operator in it that has no parentheses around it.
    Text(String, Level),
    /// Terms, each with whether it is subtracted.
    Sum(Vec<(Formula, bool)>),
}

impl Formula {
    pub fn atom(text: impl ToString) -> Self {
        let text = text.to_string();
        match text.strip_prefix('-') {
            Some(size) => Self::atom(size).negated(),
            None => Self::Text(text, Level::Atom),
        }
    }

    pub fn call(name: &str, arguments: &[Self]) -> Self {
        let arguments: Vec<_> = arguments.iter().map(Self::to_string).collect();
        Self::atom(format!("{name}({})", arguments.join(", ")))
    }

    pub fn plus(self, other: Self) -> Self {
        let mut terms = [self.terms(), other.terms()].concat();
        // Addresses differ in bytes, so `v.end() - v` would mislead a reader of C++.
        let size = |(at, (term, minus)): (usize, &(Self, bool))| {
            let vector = term.to_string().strip_suffix(".end()")?.to_owned();
            let start = terms.iter().position(|own| *own == (Self::atom(&vector), !minus))?;
            Some((at, start, Self::atom(format!("{vector}.size_bytes()"))))
        };
        if let Some((end, start, size)) = terms.iter().enumerate().find_map(size) {
            terms[end].0 = size;
            terms.remove(start);
        }
        Self::Sum(terms)
    }

    pub fn negated(self) -> Self {
        Self::Sum(self.terms().into_iter().map(|(term, minus)| (term, !minus)).collect())
    }

    /// `-4 * i` is the negation of `4 * i`, so that a sum can subtract it.
    pub fn times(self, other: Self) -> Self {
        match &self.terms()[..] {
            [(factor, true)] => factor.clone().times(other).negated(),
            terms => Self::Sum(terms.to_vec()).infix("*", Level::Product, other),
        }
    }

    /// For an operator that groups from the left.
    pub fn infix(self, operator: &str, level: Level, right: Self) -> Self {
        let (left, right) = (self.bound(|own| own >= level), right.bound(|own| own > level));
        Self::Text(format!("{left} {operator} {right}"), level)
    }

    pub fn choice(test: &Self, yes: &Self, no: &Self) -> Self {
        let [test, yes] = [test, yes].map(|own| own.bound(|level| level > Level::Choice));
        Self::Text(format!("{test} ? {yes} : {no}"), Level::Choice)
    }

    fn terms(self) -> Vec<(Self, bool)> {
        match self {
            Self::Sum(terms) => terms,
            text => vec![(text, false)],
        }
    }

    fn level(&self) -> Level {
        match self {
            Self::Text(_, level) => *level,
            Self::Sum(terms) if let [(term, false)] = &terms[..] => term.level(),
            Self::Sum(_) => Level::Sum,
        }
    }

    fn bound(&self, is_tight: impl Fn(Level) -> bool) -> String {
        if is_tight(self.level()) { self.to_string() } else { format!("({self})") }
    }
}

impl fmt::Display for Formula {
    /// A sum starts with a term that is added, if it has one: `n - i`, and not `-i + n`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut terms = match self {
            Self::Text(text, _) => return f.write_str(text),
            Self::Sum(terms) => terms.clone(),
        };
        let first = terms.iter().position(|term| !term.1).unwrap_or(0);
        terms[..=first].rotate_right(1);
        terms.iter().enumerate().try_for_each(|(at, (term, minus))| {
            let sign = [["", "-"], [" + ", " - "]][at.min(1)][usize::from(*minus)];
            write!(f, "{sign}{}", term.bound(|level| level > Level::Sum))
        })
    }
}
