//! The ways in which a trial calls the library.

use std::fmt;

use clap::ValueEnum;

use scop::{Method, Nesting, Options, Overlap, Panics, Wrapping};

use crate::dice::{Dice, mix};
use crate::generate::Theme;

/// A way to call the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Mode {
    /// `analyze` with the default options.
    Exact,
    /// With `Wrapping::Assume`.
    Assume,
    /// With `Method::Patch`.
    Patch,
    /// With both.
    PatchAssume,
    /// `analyze_loop` and `is_entry_guarded_by` on each loop.
    Loop,
    /// With a budget that often runs out.
    Starved,
    /// `analyze`, and the dependences of each region.
    Depend,
    /// `analyze`, and the numbers of instances and the footprints of each region.
    Count,
    /// `interchange` into the best order.
    Interchange,
    /// `interchange` that keeps the order.
    Regenerate,
    /// A random permutation of each nest, if that is legal.
    Permute,
    /// A random schedule of each program, if that is legal, and otherwise its witness.
    Schedule,
    /// `optimize`, whose thresholds leave most small runs to the old code.
    Optimize,
    /// `optimize` with tiles of 2 or 3 and no thresholds.
    Forced,
}

impl Mode {
    /// The mode of a seed. Kernels go mostly to dependences and rewrites, and the rest to the model.
    pub fn of(seed: u64, theme: Theme) -> Self {
        use Mode::*;
        let weights: &[_] = match theme {
            Theme::Optimised => {
                &[(10, Depend), (40, Interchange), (40, Permute), (10, Regenerate), (40, Schedule)]
            }
            Theme::Costly => {
                &[(50, Depend), (25, Interchange), (20, Permute), (5, Regenerate), (20, Schedule)]
            }
            Theme::Reductions => &[(65, Depend), (10, Interchange), (15, Permute), (10, Schedule)],
            Theme::Dense => &[(1, Forced)],
            Theme::Pipeline => &[(1, Schedule)],
            Theme::Shapes => &[
                (40, Depend),
                (10, Assume),
                (5, Exact),
                (10, Interchange),
                (20, Permute),
                (5, Regenerate),
                (10, Schedule),
            ],
            Theme::Ragged => {
                &[(60, Depend), (10, Assume), (5, Patch), (5, Loop), (5, Starved), (15, Schedule)]
            }
            Theme::Indirect | Theme::Facts => &[
                (45, Depend),
                (8, Exact),
                (3, Patch),
                (3, Loop),
                (3, Starved),
                (10, Interchange),
                (12, Permute),
                (3, Regenerate),
                (13, Schedule),
            ],
            Theme::Kernel => &[
                (25, Exact),
                (25, Depend),
                (20, Interchange),
                (27, Permute),
                (3, Regenerate),
                (30, Schedule),
            ],
            _ => &[
                (50, Exact),
                (14, Assume),
                (11, Patch),
                (3, PatchAssume),
                (11, Loop),
                (5, Starved),
                (3, Depend),
                (3, Regenerate),
                (3, Schedule),
            ],
        };
        Dice::new(mix(seed, 1)).weighted(weights)
    }

    pub(crate) fn options(self, seed: u64, budget: u64) -> Options {
        let values = mix(seed, 2).is_multiple_of(3);
        let options = Options::default().with_budget(budget).with_values(values);
        let panics = if mix(seed, 4).is_multiple_of(4) { Panics::Assume } else { Panics::Model };
        let options = options.with_panics(panics);
        let nesting = if mix(seed, 11).is_multiple_of(2) { Nesting::Inner } else { Nesting::Outer };
        let options = options.with_nesting(nesting);
        let overlap =
            if mix(seed, 12).is_multiple_of(4) { Overlap::Model } else { Overlap::Assume };
        let options = options.with_overlap(overlap);
        match self {
            Self::Assume => options.with_wrapping(Wrapping::Assume),
            Self::Patch => options.with_method(Method::Patch),
            Self::PatchAssume => options.with_method(Method::Patch).with_wrapping(Wrapping::Assume),
            Self::Starved => options.with_budget(50 << (mix(seed, 3) % 9)),
            _ => options,
        }
    }

    /// Whether it writes a new module.
    pub(crate) fn rewrites(self) -> bool {
        matches!(
            self,
            Self::Interchange
                | Self::Regenerate
                | Self::Permute
                | Self::Schedule
                | Self::Optimize
                | Self::Forced
        )
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.write_str(value.get_name()))
    }
}
