//! The text of a region's sets and functions. ISL prints only those that are not plain, and each set once.

use std::collections::hash_map::Entry;

use isl_safe::{PwAff, Result, Set};
use rustc_hash::FxHashMap;

use crate::presburger::Forms;

pub(super) struct Printer<'a> {
    forms: &'a Forms,
    /// By the address of each set that ISL has printed: the set, which keeps that address taken, and
    /// its text.
    printed: FxHashMap<usize, (Set, String)>,
}

impl<'a> Printer<'a> {
    pub fn new(scop: &'a crate::Scop) -> Self {
        Self { forms: &scop.forms, printed: FxHashMap::default() }
    }

    pub fn set(&mut self, set: &Set) -> Result<String> {
        self.named(set, "")
    }

    /// The text of a set with one tuple, were that called `name`: `{ S[0]; S[i0] : i0 > 3 }` for
    /// `{ [0]; [i0] : i0 > 3 }`.
    pub fn named(&mut self, set: &Set, name: &str) -> Result<String> {
        if let Some(text) = self.forms.set_text(set, name) {
            return Ok(text);
        }
        let text = match self.printed.entry(set.as_raw().addr()) {
            Entry::Occupied(known) => &known.into_mut().1,
            Entry::Vacant(new) => &new.insert((set.clone(), set.to_str()?)).1,
        };
        let (mut named, mut done) = (String::with_capacity(text.len() + name.len()), 0);
        for (at, _) in text.match_indices('[').filter(|&(at, _)| at > 0) {
            named.extend([&text[done..at], name]);
            done = at;
        }
        Ok(named + &text[done..])
    }

    pub fn function(&self, function: &PwAff) -> Result<String> {
        self.forms.function_text(function, 0).map_or_else(|| function.to_str(), Ok)
    }

    pub fn backedge_count(&self, found: &crate::Loop) -> Result<Option<String>> {
        match found.trip_count().and_then(|trips| self.forms.function_text(trips, -1)) {
            Some(text) => Ok(Some(text)),
            None => found.backedge_count()?.as_ref().map(PwAff::to_str).transpose(),
        }
    }
}
