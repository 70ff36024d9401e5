//! A map from local names. Most names are small numbers, which need no hashing.

use rustc_hash::FxHashMap;

use crate::llvm::name::Name;

/// Gives each name a position, in the order in which they are first met.
pub(super) struct Table<'a> {
    /// By number: one more than the position, or 0.
    numbered: Vec<u32>,
    others: FxHashMap<Name<'a>, u32>,
    names: Vec<Name<'a>>,
}

impl<'a> Table<'a> {
    /// A table that is quick for the numbers below `numbers`.
    pub fn new(numbers: usize, capacity: usize) -> Self {
        let names = Vec::with_capacity(capacity);
        Self { numbered: vec![0; numbers], others: FxHashMap::default(), names }
    }

    pub fn name(&self, position: usize) -> Name<'a> {
        self.names[position]
    }

    pub fn contains(&self, name: Name<'a>) -> bool {
        match name {
            Name::Number(number) if let Some(&entry) = self.numbered.get(number as usize) => {
                entry != 0
            }
            _ => self.others.contains_key(&name),
        }
    }

    #[inline]
    pub fn position(&mut self, name: Name<'a>) -> usize {
        let entry = match name {
            Name::Number(number) if let Some(entry) = self.numbered.get_mut(number as usize) => {
                entry
            }
            _ => {
                if self.others.is_empty() {
                    self.others.reserve(self.names.capacity() - self.names.len());
                }
                self.others.entry(name).or_default()
            }
        };
        if *entry == 0 {
            self.names.push(name);
            *entry = self.names.len() as u32;
        }
        *entry as usize - 1
    }
}
