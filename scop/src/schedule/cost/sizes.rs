//! How often each loop is taken to run, where only the run knows.

use isl_safe::{DimType, Result, Set};
use rustc_hash::FxHashMap;

use super::Profile;
use crate::ir::Block;
use crate::program::access::Location;
use crate::schedule::affine::Affine;

/// The trips of a loop that no subscript follows, such as the time loop of a stencil.
const REPEATS: f64 = 100.0;
/// The trips of a loop that only adds to another's subscript, as `d` does in `in[y + d]`.
const WINDOW: f64 = 8.0;

/// The trips of each loop, by its header.
pub(crate) type Sizes = FxHashMap<Block, f64>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// The most trips for any parameters.
    pub most: f64,
    /// Whether no parameter has a say.
    pub is_constant: bool,
    /// The most subscripts that move, in an array whose subscript it leads. 0 if it leads none.
    pub rank: usize,
    pub is_window: bool,
}

impl Extent {
    /// Its trips if each array has so many elements.
    pub fn trips(&self, elements: f64) -> f64 {
        self.most.min(match self.rank {
            _ if self.is_constant => self.most,
            0 if self.is_window && self.most > 4.0 * REPEATS => WINDOW,
            0 => REPEATS,
            rank => elements.powf(1.0 / rank as f64).round(),
        })
    }
}

/// What is known of each loop around the statements. `hull` is a convex set around the context.
pub(super) fn extents(profiles: &[Profile], hull: &Set) -> Result<FxHashMap<Block, Extent>> {
    let mut found = FxHashMap::<Block, Extent>::default();
    for profile in profiles {
        let (domain, depth) = (profile.domain.clone().remove_divs()?, profile.depth());
        let within = domain.clone().intersect_params(hull.clone())?;
        for (at, &header) in profile.loops.iter().enumerate() {
            let last = within.max_val(&Affine::counter(depth, at).on(within.space()?)?)?;
            let most = if last.is_int()? { last.d()? + 1.0 } else { f64::MAX };
            let own = domain.clone().remove_dims(DimType::Set, at + 1, depth - at - 1)?;
            let own = own.remove_dims(DimType::Set, 0, at)?;
            let own = own.clone().gist_params(own.params()?)?;
            let is_constant = last.is_int()?
                && !own.involves_dims(DimType::Param, 0, own.dim(DimType::Param)?)?;
            let extent = Extent { most, is_constant, rank: 0, is_window: false };
            let extent = found.entry(header).or_insert(extent);
            (extent.most, extent.is_constant) =
                (extent.most.max(most), extent.is_constant && is_constant);
        }
        let arrays =
            profile.references.iter().filter(|own| !matches!(own.location, Location::Variable(..)));
        for reference in arrays {
            let subscripts = reference.rows.iter().chain([&reference.within]).map(|own| &own.0);
            let moving: Vec<_> =
                subscripts.filter(|own| own.iter().any(|&slope| slope != 0.0)).collect();
            for slopes in &moving {
                let headers = profile.loops.iter().zip(slopes.iter()).filter(|own| *own.1 != 0.0);
                for (position, (header, _)) in headers.enumerate() {
                    found.entry(*header).and_modify(|extent| match position {
                        0 => extent.rank = extent.rank.max(moving.len()),
                        _ => extent.is_window = true,
                    });
                }
            }
        }
    }
    Ok(found)
}
