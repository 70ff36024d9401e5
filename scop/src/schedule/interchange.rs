//! Choosing the best legal order: strides propose, and the optimiser's cost model decides.

use std::cell::OnceCell;

use isl_safe::{Aff, DimType, LocalSpace, MultiAff, PwAff, Result, Val};

use super::cost::Model;
use super::permute::{Order, permuted};
use super::search::Search;
use super::strides::Strides;
use super::{Target, Tuning};
use crate::dependence::Dependence;
use crate::ir::{Block, Value};
use crate::program::loops::{affine_inductions, in_addresses};
use crate::program::region::Region;
use crate::program::tree::{Axes, LoopTree};
use crate::program::{Program, Refusal, Site};

/// How many of the innermost loops are permuted.
const MAX_LOOPS: usize = 5;
/// The most pieces in the start of a loop that its axis follows.
const MAX_PIECES: usize = 4;

/// The result of [`Nest::best_order`](crate::depend::Nest::best_order).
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
pub(crate) fn axes(region: &Region) -> Result<Axes> {
    let (mut axes, subscripts) = (Axes::default(), in_addresses(region));
    for found in region.scop.loops().iter().filter(|found| found.depth() > 0) {
        let header = region.statement(found.header());
        let candidates = affine_inductions(region, found.header());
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

/// Whether an order is legal. If not, and if its second argument asks for it, the witness.
type Check<'a> = dyn FnMut(&Order, bool) -> Result<Result<(), Option<Dependence>>, Refusal> + 'a;

/// Takes the innermost loops in turn, deepest first, and gives each the best legal permutation of
/// the loops around it that shortens the strides of the whole nest. For `speed`, it must not be slower
/// by the cost model.
pub(crate) fn best(
    program: &Program,
    axes: &Axes,
    speed: bool,
    check: &mut Check,
) -> Result<Choice, Refusal> {
    let strides = Strides::new(program, axes)?;
    let mut choice =
        Choice { order: Order::original(), obstacle: None, unknown_stride: strides.unknown };
    let mut tree = program.original.tree();
    // Orders differ little from one processor to the next, so one with AVX2 stands for all.
    let tuning = Tuning::default().with_target(Target::default().with_vector_bytes(32));
    let (model, search) = (OnceCell::new(), OnceCell::new());
    let is_slower = |new: &LoopTree, old: &LoopTree| {
        let model = match model.get_or_init(|| Model::new(program, axes, tuning.target())) {
            Err(Refusal::TooLarge) => return Ok(false),
            made => made.as_ref().map_err(Refusal::clone)?,
        };
        let search = search.get_or_init(|| Search::new(program, model, &tuning));
        Ok::<_, Refusal>(search.as_ref().map_err(Refusal::clone)?.is_slower(new, old)?)
    };
    let paths = tree.paths();
    let mut leaves: Vec<_> = strides.costs.keys().copied().collect();
    let rank = |leaf: Block| program.original.region.rank(leaf);
    leaves.sort_unstable_by_key(|leaf| (std::cmp::Reverse(paths[leaf].loops.len()), rank(*leaf)));
    leaves.dedup_by_key(|leaf| &paths[leaf].loops);
    for leaf in leaves {
        let loops = tree.paths().remove(&leaf).unwrap_or_default().loops;
        let fixed = loops.iter().rposition(|header| strides.tiles.contains(header));
        let first = fixed.map_or(0, |at| at + 1).max(loops.len().saturating_sub(MAX_LOOPS));
        let (loops, limit) = (&loops[first..], strides.cost(&tree));
        let mut better: Vec<_> = (permutations(loops).into_iter())
            .filter_map(|order| permuted(&tree, &order).map(|new| (strides.cost(&new), order, new)))
            .filter(|candidate| candidate.0 < limit)
            .collect();
        better.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, permutation, new) in better {
            let order = choice.order.clone().then(permutation);
            match check(&order, choice.obstacle.is_none())? {
                Ok(()) if speed && is_slower(&new, &tree)? => {}
                Ok(()) => {
                    (choice.order, tree) = (order, new);
                    break;
                }
                Err(witness) => choice.obstacle = choice.obstacle.take().or(witness),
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
