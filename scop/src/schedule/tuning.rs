//! What the optimiser may do, and for which processor.

use super::Target;

/// The settings of [`optimize`](crate::optimize::optimize).
///
/// ```
/// use scop::schedule::{Target, Tuning};
///
/// let avx2 = Target::default().with_vector_bytes(32);
/// let tuning = Tuning::default().with_target(avx2).with_threads(true);
/// assert!(tuning.threads() && !tuning.reassociation());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tuning {
    target: Target,
    threads: bool,
    reassociation: bool,
    tile: Option<u32>,
    thresholds: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        let target = Target::default();
        Self { target, threads: false, reassociation: false, tile: None, thresholds: true }
    }
}

impl Tuning {
    /// Sets the processor.
    pub fn with_target(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// Whether loops may get [`Hint::Threads`](crate::codegen::Hint::Threads). Off by default.
    pub fn with_threads(self, threads: bool) -> Self {
        Self { threads, ..self }
    }

    /// Whether floating-point sums and products may change their order, and so their last bits, as if
    /// the IR had `reassoc`. Off by default.
    pub fn with_reassociation(self, reassociation: bool) -> Self {
        Self { reassociation, ..self }
    }

    /// With a size, from 2 to 4,096, every band that can be tiled is, by that size. Register tiles get
    /// up to so many rows and vectors. By default the cost model decides.
    pub fn with_tile(self, size: Option<u32>) -> Self {
        Self { tile: size.map(|size| size.clamp(2, 4096)), ..self }
    }

    /// Without thresholds, a nest gets its best new code however little that gains, and that code and
    /// its threads run at any size. This is for testing the new code. On by default.
    pub fn with_thresholds(self, thresholds: bool) -> Self {
        Self { thresholds, ..self }
    }

    /// The processor.
    pub fn target(&self) -> Target {
        self.target
    }

    /// Whether loops may go to several threads.
    pub fn threads(&self) -> bool {
        self.threads
    }

    /// Whether floating-point sums may change their order.
    pub fn reassociation(&self) -> bool {
        self.reassociation
    }

    /// The size of all tiles, if one was set.
    pub fn tile(&self) -> Option<u32> {
        self.tile
    }

    /// Whether small gains and small sizes are left to the old code.
    pub fn thresholds(&self) -> bool {
        self.thresholds
    }
}
