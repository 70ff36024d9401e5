//! Sparse memory whose untouched bytes follow from a seed.

use rustc_hash::FxHashMap;

use crate::dice::mix;

/// Bytes by address. `None` is poison.
#[derive(Clone, Debug)]
pub struct Memory {
    seed: u64,
    written: FxHashMap<u64, Option<u8>>,
}

impl Memory {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed, written: FxHashMap::default() }
    }

    /// One byte. Every aligned 32-bit word starts as a number below 8, so that loops and branches
    /// on data go both ways.
    pub fn byte(&self, address: u64) -> Option<u8> {
        let initial = || if address.is_multiple_of(4) { mix(self.seed, address) % 8 } else { 0 };
        self.written.get(&address).copied().unwrap_or_else(|| Some(initial() as u8))
    }

    /// The addresses that were written.
    pub fn written(&self) -> impl Iterator<Item = u64> {
        self.written.keys().copied()
    }

    pub(super) fn set_byte(&mut self, address: u64, byte: Option<u8>) {
        self.written.insert(address, byte);
    }

    /// A little-endian number, or the first 16 bytes of something longer.
    pub(super) fn load(&self, address: u64, bytes: u64) -> Option<u128> {
        (0..bytes.min(16))
            .try_fold(0, |bits, k| Some(bits | u128::from(self.byte(address + k)?) << (8 * k)))
    }

    pub(super) fn store(&mut self, address: u64, bytes: u64, bits: Option<u128>) {
        for k in 0..bytes {
            self.set_byte(address + k, bits.map(|bits| (bits >> (8 * (k % 16))) as u8));
        }
    }
}
