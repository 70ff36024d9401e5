//! The cost model of interchange: a price for each access's stride along each loop.

use isl_safe::{Aff, DimType, PwAff, Result, Set};
use rustc_hash::FxHashMap;

use crate::ir::Block;
use crate::program::access::{Location, MemoryAccess};
use crate::program::region::Region;
use crate::program::tree::{Axes, LoopTree};
use crate::program::{Program, Refusal, Site};

/// What a size that is not constant counts as.
const LONG_ROW: f64 = 1024.0;
/// The bytes that come from memory together.
const CACHE_LINE: f64 = 64.0;
/// How many times more often a loop advances than the one around it.
const TRIPS: f64 = 64.0;

pub(super) struct Strides {
    /// By a subregion's head: for each loop, the price of its accesses' strides.
    pub costs: FxHashMap<Block, FxHashMap<Block, f64>>,
    /// The loops that step over the blocks of an inner one. Their order was chosen with care.
    pub tiles: Vec<Block>,
    /// The first access in an inner loop that has no price.
    pub unknown: Option<Site>,
}

impl Strides {
    pub fn new(program: &Program, axes: &Axes) -> Result<Self, Refusal> {
        let (original, region) = (&program.original, &program.original.region);
        let mut slopes = FxHashMap::default();
        let mut tiles = Vec::new();
        for (&header, axis) in &axes.0 {
            let statement = region.statement(header);
            let Some(slope) = slope(axis, statement.domain())? else { continue };
            let own = slope[slope.len() - 1];
            let outer = statement.loops().iter().zip(&slope);
            let steps =
                |header| region.scop.find_loop(header).map_or(&[][..], crate::Loop::inductions);
            let skips = |header| steps(header).iter().any(|i| i.constant_step().unsigned_abs() > 1);
            tiles.extend(outer.filter(|(l, s)| s.abs() > own && skips(**l)).map(|found| *found.0));
            slopes.insert(header, slope);
        }
        let mut costs = FxHashMap::<_, FxHashMap<_, _>>::default();
        let mut unknown = None;
        // A load that is repeated at its uses is priced once, where it stood.
        let scalars = program.accesses().filter(|(_, access)| access.is_scalar());
        for access in original.accesses.iter().chain(scalars.map(|(_, access)| &access.origin)) {
            let (statement, head) =
                (region.statement(access.block), original.subregions.head(access.block));
            let (Some(head), Some(mut bytes)) = (head, bytes_per_counter(region, access)?) else {
                let in_memory = matches!(access.location, Location::Array(_) | Location::Memory);
                if in_memory && statement.loops().len() > 1 {
                    unknown.get_or_insert(access.site());
                }
                continue;
            };
            // An outer loop that advances now leaves the inner axes in place, not the counters.
            for (depth, header) in statement.loops().iter().enumerate().rev() {
                if let Some(slope) = slopes.get(header) {
                    let per_unit = bytes[depth] / slope[depth];
                    (0..depth).for_each(|outer| bytes[outer] -= per_unit * slope[outer]);
                }
                *costs.entry(head).or_default().entry(*header).or_default() += price(bytes[depth]);
            }
        }
        Ok(Self { costs, tiles, unknown })
    }

    /// The price of each stride, weighted by how often its loop advances.
    pub fn cost(&self, tree: &LoopTree) -> f64 {
        let paths = tree.paths();
        let of = |(leaf, prices): (&Block, &FxHashMap<Block, f64>)| {
            let weighted = |(header, depth)| prices.get(header).unwrap_or(&0.0) * TRIPS.powi(depth);
            paths[leaf].loops.iter().zip(0..).map(weighted).sum::<f64>()
        };
        self.costs.iter().map(of).sum()
    }
}

/// What one step of so many bytes costs: the words of a cache line that it uses up, and its bits, so
/// that longer steps still cost more. It is a whole number, so equal sums compare equal.
fn price(bytes: f64) -> f64 {
    let bytes = bytes.abs();
    (bytes.min(CACHE_LINE) / 4.0).floor() + bytes.max(0.5).log2().ceil() + 1.0
}

/// How far an access moves when each counter rises by one.
fn bytes_per_counter(region: &Region, access: &MemoryAccess) -> Result<Option<Vec<f64>>> {
    let (Location::Array(array), true) = (access.location, access.exact) else { return Ok(None) };
    let (array, statement) = (&region.scop.arrays()[array], region.statement(access.block));
    let first = access.relation.clone().lexmin_pw_multi_aff()?;
    let mut bytes = vec![0.0; statement.loops().len()];
    let mut size = array.element_bytes() as f64;
    match array.strides() {
        [] => {}
        [_, unit] if unit.is_cst()? => {}
        // Only the run knows which is the shortest.
        _ => return Ok(None),
    }
    let in_table = access.relation.dim(DimType::Out)? - array.inner_sizes().len() - 1;
    for dimension in (0..=in_table + array.inner_sizes().len()).rev() {
        let Some(slope) = slope(&first.at(dimension)?, statement.domain())? else {
            return Ok(None);
        };
        bytes.iter_mut().zip(slope).for_each(|(sum, slope)| *sum += slope * size);
        // The next row behind a pointer is as far away as that of an array with long rows.
        size *= match dimension.checked_sub(in_table + 1).map(|at| &array.inner_sizes()[at]) {
            Some(row) if row.is_cst()? => row.clone().max_val()?.d()?.max(1.0),
            _ => LONG_ROW,
        };
    }
    Ok(Some(bytes))
}

/// The coefficient of each counter in the piece that involves the most. A floor counts as the
/// quotient that it rounds.
fn slope(function: &PwAff, domain: &Set) -> Result<Option<Vec<f64>>> {
    fn of(piece: &Aff, counter: usize) -> Result<f64> {
        let mut slope = piece.coefficient_val(DimType::In, counter)?.d()?;
        for at in 0..piece.dim(DimType::Div)? {
            let factor = piece.coefficient_val(DimType::Div, at)?.d()?;
            if factor != 0.0 {
                slope += factor * of(&piece.get_div(at)?, counter)?;
            }
        }
        Ok(slope)
    }
    let mut slopes = Vec::new();
    for (part, piece) in function.pieces()? {
        if !part.is_disjoint(domain)? {
            let slope = (0..piece.dim(DimType::In)?).map(|counter| of(&piece, counter));
            slopes.push(slope.collect::<Result<Vec<_>>>()?);
        }
    }
    Ok(slopes.into_iter().max_by_key(|slope| slope.iter().filter(|&&s| s != 0.0).count()))
}
