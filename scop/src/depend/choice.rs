//! Choosing the legal order with the shortest strides.

use isl_safe::{Aff, DimType, LocalSpace, MultiAff, PwAff, Result, Set, Val};
use rustc_hash::{FxHashMap, FxHashSet};

use super::legality::Arrangement;
use super::nest::{Nest, Order};
use super::region::Region;
use super::touch::{Place, Touch};
use super::tree::{Axes, Tree};
use super::{Dependence, Refusal, Site};
use crate::ir::{Block, Value};

/// What a size that is not constant counts as.
const LONG_ROW: f64 = 1024.0;
/// The bytes that come from memory together.
const CACHE_LINE: f64 = 64.0;
/// How many times more often a loop advances than the one around it.
const TRIPS: f64 = 64.0;
/// How many of the innermost loops are permuted.
const MAX_LOOPS: usize = 5;
/// The most pieces in the start of a loop that its axis follows.
const MAX_PIECES: usize = 4;

/// The result of [`Nest::best_order`].
#[derive(Clone, Debug)]
pub struct Choice {
    order: Order,
    obstacle: Option<Dependence>,
    unknown_stride: Option<Site>,
}

impl Choice {
    /// The order, which is the original one unless another is legal and better.
    pub fn order(&self) -> &Order {
        &self.order
    }

    /// A dependence that forbids an order with still shorter strides.
    pub fn obstacle(&self) -> Option<&Dependence> {
        self.obstacle.as_ref()
    }

    /// An access in an inner loop whose stride is not known, and which had no say in the order.
    pub fn unknown_stride(&self) -> Option<Site> {
        self.unknown_stride
    }
}

/// Orders each loop by its induction rather than its counter, where that starts at a function of
/// the outer counters. Otherwise swapping `for j, for i from j` would walk along diagonals.
pub(super) fn axes(region: &Region) -> Result<Axes> {
    let (mut axes, subscripts) = (Axes::default(), in_addresses(region));
    for found in region.scop.loops().iter().filter(|found| found.depth() > 0) {
        let Some(header) = region.scop.statement(found.header()) else { continue };
        let candidates = found.inductions().iter().filter_map(|induction| {
            let value = header.values().iter().find(|value| value.0 == induction.value())?;
            let step = induction.constant_step();
            (induction.step().is_empty() && step != 0).then_some((step, value))
        });
        let rank = |&(step, value): &(i128, &(Value, _))| {
            (!subscripts.contains(&value.0), step.unsigned_abs())
        };
        let Some((step, (_, value))) = candidates.min_by_key(rank) else {
            continue;
        };
        let (space, depth) = (header.domain().space()?, found.depth());
        let local = LocalSpace::from_space(space.clone())?;
        let first = MultiAff::identity_on_domain_space(space)?
            .set_at(depth, Aff::zero_on_domain(local.clone())?)?;
        let start = value.clone().pullback_multi_aff(first)?.coalesce()?;
        let mut moves = false;
        for (_, piece) in start.pieces()? {
            moves |= piece.involves_dims(DimType::In, 0, depth)?;
        }
        let entered = header.domain().clone().intersect_params(region.scop.context().clone())?;
        if moves && start.n_piece()? <= MAX_PIECES && entered.is_subset(&start.clone().domain()?)? {
            let scale =
                |function: PwAff, by| function.scale_val(Val::from_i128(&entered.ctx(), by)?);
            let counter = PwAff::var_on_domain(local, DimType::Set, depth)?;
            let axis = scale(counter, step)?.add(start)?;
            axes.0.insert(found.header(), scale(axis, step.signum())?);
        }
    }
    Ok(axes)
}

/// The values that the region computes its addresses from, up to block parameters.
fn in_addresses(region: &Region) -> FxHashSet<Value> {
    let accesses = region.looped().flat_map(|(_, statement)| statement.accesses());
    let mut work: Vec<_> =
        accesses.filter_map(|access| region.f.op(access.instruction()).operands().next()).collect();
    let mut found = FxHashSet::default();
    while let Some(value) = work.pop() {
        if region.looped_home(value).is_some() && found.insert(value) {
            work.extend(region.f.op(value).operands());
        }
    }
    found
}

/// Takes the innermost loops in turn, deepest first, and gives each the best legal permutation of
/// the loops around it that lowers the cost of the whole nest.
pub(super) fn best(nest: &Nest) -> Result<Choice, Refusal> {
    let strides = Strides::new(nest)?;
    let mut choice =
        Choice { order: Order::original(), obstacle: None, unknown_stride: strides.unknown };
    let mut tree = nest.tree.clone();
    let paths = tree.paths();
    let mut leaves: Vec<_> = strides.costs.keys().copied().collect();
    leaves.sort_unstable_by_key(|leaf| (std::cmp::Reverse(paths[leaf].loops.len()), *leaf));
    leaves.dedup_by_key(|leaf| &paths[leaf].loops);
    for leaf in leaves {
        let loops = tree.paths().remove(&leaf).unwrap_or_default().loops;
        let fixed = loops.iter().rposition(|header| strides.tiles.contains(header));
        let first = fixed.map_or(0, |at| at + 1).max(loops.len().saturating_sub(MAX_LOOPS));
        let (loops, limit) = (&loops[first..], strides.cost(&tree));
        let mut better: Vec<_> = (permutations(loops).into_iter())
            .filter_map(|order| tree.permuted(&order).map(|new| (strides.cost(&new), order, new)))
            .filter(|candidate| candidate.0 < limit)
            .collect();
        better.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, permutation, new) in better {
            let order = choice.order.clone().then(permutation);
            match Arrangement::new(nest, &order)? {
                Ok(_) => {
                    (choice.order, tree) = (order, new);
                    break;
                }
                Err(violation) if choice.obstacle.is_none() => {
                    choice.obstacle = Some(violation.witness(nest)?);
                }
                Err(_) => {}
            }
        }
    }
    Ok(choice)
}

/// Every order of `loops`, those that keep the outer ones in place first.
fn permutations(loops: &[Block]) -> Vec<Vec<Block>> {
    if loops.len() <= 1 {
        return vec![loops.to_vec()];
    }
    let starting_with = |at: usize| {
        let rest = [&loops[..at], &loops[at + 1..]].concat();
        permutations(&rest).into_iter().map(move |rest| [&[loops[at]], &rest[..]].concat())
    };
    (0..loops.len()).flat_map(starting_with).collect()
}

struct Strides {
    /// By the position of a unit's head: for each loop, the price of its accesses' strides.
    costs: FxHashMap<usize, FxHashMap<Block, f64>>,
    /// The loops that step over the blocks of an inner one. Their order was chosen with care.
    tiles: Vec<Block>,
    /// The first access in an inner loop that has no price.
    unknown: Option<Site>,
}

impl Strides {
    fn new(nest: &Nest) -> Result<Self, Refusal> {
        let region = &nest.region;
        let mut slopes = FxHashMap::default();
        let mut tiles = Vec::new();
        for (&header, axis) in &nest.axes.0 {
            let Some(statement) = region.scop.statement(header) else { continue };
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
        for touch in &nest.lowering(true)?.touches {
            let statement = region.statement(touch.statement);
            let head = nest.units.head(statement.block()).and_then(|head| region.position(head));
            let (Some(head), Some(mut bytes)) = (head, bytes_per_counter(nest, touch)?) else {
                let in_memory = matches!(touch.place, Place::Array(_) | Place::Memory);
                if in_memory && statement.loops().len() > 1 {
                    unknown.get_or_insert(touch.site(region));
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
    fn cost(&self, tree: &Tree) -> f64 {
        let paths = tree.paths();
        let of = |(leaf, prices): (&usize, &FxHashMap<Block, f64>)| {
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
fn bytes_per_counter(nest: &Nest, touch: &Touch) -> Result<Option<Vec<f64>>> {
    let (Place::Array(array), true) = (touch.place, touch.exact) else { return Ok(None) };
    let (array, statement) = (&nest.scop().arrays()[array], nest.region.statement(touch.statement));
    let first = touch.relation.clone().lexmin_pw_multi_aff()?;
    let mut bytes = vec![0.0; statement.loops().len()];
    let mut size = array.element_bytes() as f64;
    for dimension in (0..=array.inner_sizes().len()).rev() {
        let Some(slope) = slope(&first.at(dimension)?, statement.domain())? else {
            return Ok(None);
        };
        bytes.iter_mut().zip(slope).for_each(|(sum, slope)| *sum += slope * size);
        if let Some(outer) = dimension.checked_sub(1) {
            let row = &array.inner_sizes()[outer];
            size *= if row.is_cst()? { row.clone().max_val()?.d()?.max(1.0) } else { LONG_ROW };
        }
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
