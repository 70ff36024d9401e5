//! The text of sets, each printed once.

use std::collections::hash_map::Entry;

use isl_safe::{Result, Set};
use rustc_hash::FxHashMap;

/// By the address of each set that has been printed: the set, which keeps that address taken, and
/// its text.
#[derive(Default)]
pub(super) struct Printed(FxHashMap<usize, (Set, String)>);

impl Printed {
    pub fn text(&mut self, set: &Set) -> Result<&str> {
        Ok(match self.0.entry(set.as_raw().addr()) {
            Entry::Occupied(known) => &known.into_mut().1,
            Entry::Vacant(new) => &new.insert((set.clone(), set.to_str()?)).1,
        })
    }

    /// The text of a set with one tuple, were that called `name`: `{ S[0]; S[i0] : i0 > 3 }` for
    /// `{ [0]; [i0] : i0 > 3 }`.
    pub fn named(&mut self, set: &Set, name: &str) -> Result<String> {
        let text = self.text(set)?;
        let (mut named, mut done) = (String::with_capacity(text.len() + name.len()), 0);
        for (at, _) in text.match_indices('[').filter(|&(at, _)| at > 0) {
            named.extend([&text[done..at], name]);
            done = at;
        }
        Ok(named + &text[done..])
    }
}
