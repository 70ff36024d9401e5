//! Seeded choices that can be simplified one at a time.

use rustc_hash::FxHashSet;

/// Scrambles two numbers into one, with the finaliser of SplitMix64.
pub fn mix(a: u64, b: u64) -> u64 {
    let mut x = a.wrapping_add(b.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// A tree of streams of choices. The first alternative of every choice is the simplest.
///
/// Each choice has an id that depends only on its place in the tree. Forcing one to its first
/// alternative leaves the other streams as they were, which is all that a shrinker needs.
#[derive(Clone, Debug, Default)]
pub struct Dice {
    stream: Stream,
    forced: FxHashSet<u64>,
    taken: Vec<u64>,
}

/// A position in one stream of [`Dice`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Stream {
    key: u64,
    position: u64,
}

impl Dice {
    /// The choices of one seed.
    pub fn new(seed: u64) -> Self {
        Self::forcing(seed, FxHashSet::default())
    }

    /// The same, but the choices with these ids take their first alternative.
    pub fn forcing(seed: u64, forced: FxHashSet<u64>) -> Self {
        Self { stream: Stream { key: mix(seed, 0), position: 0 }, forced, taken: Vec::new() }
    }

    /// The ids of the choices so far that did not take their first alternative.
    pub fn taken(&self) -> &[u64] {
        &self.taken
    }

    /// A new stream below the current one.
    pub fn fork(&mut self) -> Stream {
        Stream { key: self.next_id(), position: 0 }
    }

    /// Goes on with another stream, and returns the one that it leaves.
    pub fn switch(&mut self, stream: Stream) -> Stream {
        std::mem::replace(&mut self.stream, stream)
    }

    /// A number from 0 up to but excluding `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        self.roll(|noise| (noise % limit as u64) as usize)
    }

    /// A number from `low` to `high`, both included.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        low + self.below((high - low + 1) as usize) as i128
    }

    /// True so many times in a hundred.
    pub fn chance(&mut self, percent: u32) -> bool {
        self.roll(|noise| usize::from(noise % 100 < percent.into())) == 1
    }

    /// One of the items.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// One of the items, as often as its weight says.
    pub fn weighted<T: Clone>(&mut self, items: &[(u32, T)]) -> T {
        let total: u32 = items.iter().map(|item| item.0).sum();
        let position = self.roll(|noise| {
            let mut sum = 0;
            let passed = items.iter().take_while(|item| {
                sum += item.0;
                u64::from(sum) <= noise % u64::from(total)
            });
            passed.count()
        });
        items[position].1.clone()
    }

    fn roll(&mut self, outcome: impl FnOnce(u64) -> usize) -> usize {
        let id = self.next_id();
        let outcome = if self.forced.contains(&id) { 0 } else { outcome(mix(id, 0)) };
        if outcome != 0 {
            self.taken.push(id);
        }
        outcome
    }

    fn next_id(&mut self) -> u64 {
        self.stream.position += 1;
        mix(self.stream.key, self.stream.position)
    }
}

/// Forces as many choices of `seed` as it can while `fails` stays true, and returns their ids.
pub fn shrink(seed: u64, mut fails: impl FnMut(&mut Dice) -> bool) -> FxHashSet<u64> {
    let mut best = Dice::new(seed);
    fails(&mut best);
    for _pass in 0..2 {
        for id in best.taken.clone() {
            if best.taken.contains(&id) {
                let forced = best.forced.iter().copied().chain([id]).collect();
                let mut simpler = Dice::forcing(seed, forced);
                if fails(&mut simpler) && simpler.taken.len() <= best.taken.len() {
                    best = simpler;
                }
            }
        }
    }
    best.forced
}
