//! Making one row of the copies of a loop.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::count::MAX_CHARACTERS;
use super::findings::Spot;
use super::{Findings, Loop, Table, Verdict};

impl Table {
    /// Merges the copies of each loop, within a function and among them.
    pub fn new(findings: impl IntoIterator<Item = Findings>) -> Self {
        let (mut loops, mut rows) = (Vec::<Loop>::new(), FxHashMap::default());
        let (mut checks, mut doubts) = (Vec::new(), Vec::new());
        for found in findings {
            for (key, own) in found.loops {
                match rows.entry(key) {
                    Entry::Occupied(row) => loops[*row.get() as usize].absorb(own),
                    Entry::Vacant(row) => {
                        row.insert(loops.len() as u32);
                        loops.push(own);
                    }
                }
            }
            checks.extend(found.checks.in_loops);
            doubts.extend(found.checks.doubts);
        }

        let doubted: FxHashSet<&[Spot]> =
            doubts.iter().flat_map(|calls| (1..=calls.len()).map(|end| &calls[..end])).collect();
        let mut listed = FxHashMap::default();
        for (key, calls, mut check) in checks {
            check.never_fails &= !doubted.contains(&calls[..]);
            let (row, is_placed) = (rows[&key] as usize, !calls.is_empty());
            let own = &mut loops[row].checks;
            match listed.entry((row, calls)) {
                Entry::Occupied(at) if is_placed => {
                    own[*at.get() as usize].never_fails &= check.never_fails
                }
                at => {
                    at.or_insert(own.len() as u32);
                    own.push(check);
                }
            }
        }

        for own in &mut loops {
            own.trip_count = own.merged_count();
            own.checks.sort_by(|a, b| (&a.position, a.line).cmp(&(&b.position, b.line)));
        }
        loops.sort_by(|a, b| a.position.cmp(&b.position));
        Self { loops, ..Self::default() }
    }
}

impl Loop {
    fn absorb(&mut self, other: Self) {
        self.depth = match [self.verdict, other.verdict].map(|own| own == Verdict::NeverValid) {
            [true, false] => other.depth,
            [false, true] => self.depth,
            _ => self.depth.min(other.depth),
        };
        if other.verdict > self.verdict {
            (self.verdict, self.obstacle) = (other.verdict, other.obstacle);
        }
        self.transformed = self.transformed.max(other.transformed);
        self.copies.extend(other.copies);
    }

    fn merged_count(&self) -> Option<String> {
        let mut counts = Vec::new();
        for copy in self.copies.iter().filter(|copy| copy.verdict != Verdict::NeverValid) {
            let count = copy.trip_count.as_deref()?;
            counts.extend((!counts.contains(&count)).then_some(count));
        }
        // Such a copy is never entered.
        if counts.len() > 1 {
            counts.retain(|&count| count != "0");
        }
        let all = counts.join(" or ");
        match counts.len() {
            0 => None,
            2.. if all.chars().count() > MAX_CHARACTERS => {
                Some(format!("one of {} counts", counts.len()))
            }
            _ => Some(all),
        }
    }
}
