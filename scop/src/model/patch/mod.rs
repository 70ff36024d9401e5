//! Polly's patch "Use ISL to Determine Loop Trip Count", piece by piece.
//!
//! The patch takes the iterations at which a loop's condition fails, maps them to all later
//! iterations, simplifies that set, and subtracts it from the domain. [`Method::Patch`] builds its
//! domains from these functions.
//!
//! The result is right for a guarded loop that exits at its latch. Without a guard, the simplified
//! set can swallow iteration 0. When the exit comes earlier, the blocks after it get one iteration
//! too many. [`Method::Exact`] has neither fault.
//!
//! ```
//! use isl_safe::{Context, PwAff, Set, assert_same};
//! use scop::ir::Predicate;
//! use scop::patch;
//!
//! // do lo += 4; while (lo <= hi), with a branch that leaves when `lo > hi`.
//! let ctx = Context::new();
//! let lo = PwAff::parse(&ctx, "[lo] -> { [i] -> [(lo + 4i + 4)] }")?;
//! let hi = PwAff::parse(&ctx, "[hi] -> { [i] -> [(hi)] }")?;
//! let stays = patch::loop_condition_set(Predicate::Sgt, lo, hi, true)?;
//! let all = Set::parse(&ctx, "{ [i] : i >= 0 }")?;
//! let domain = patch::add_loop_trip_count_to_domain(all, 0, stays)?;
//! assert_same!(domain, "[lo, hi] -> { [i] : 0 <= 4i <= hi - lo }");
//! # Ok::<(), isl_safe::Error>(())
//! ```
//!
//! [`Method::Patch`]: crate::Method::Patch
//! [`Method::Exact`]: crate::Method::Exact

pub(super) mod domains;

use isl_safe::{DimType, Map, MultiAff, PwAff, Result, Set, Space};
use rustc_hash::FxHashSet;

use super::Rejection;
use crate::ir::cfg::{Edge, LoopForest};
use crate::ir::{Block, Effects, Function, Op, Predicate, Terminator, Value};
use crate::rejection::{Cause, Reason};

/// Whether ISL may count the loop at `header`, as part of the region made of the blocks `region`.
///
/// It may if the loop has one back edge and one exiting block, that block ends in a conditional
/// branch, and the condition is a constant or compares something with a value that no loop of the
/// region changes. So `i < A[i]` is refused.
///
/// # Errors
///
/// The first of those requirements that the loop does not meet.
pub fn can_use_isl_trip_count(
    function: &Function,
    forest: &LoopForest,
    region: &[Block],
    header: Block,
) -> std::result::Result<(), Rejection> {
    let nest = outermost_in(forest, region, header).unwrap_or(header);
    let found = exit_test(function, forest, nest, header);
    found.map(drop).map_err(|cause| Rejection::new(function, header, cause))
}

/// The one exit of a loop that ISL may count, and its condition.
fn exit_test(
    f: &Function,
    forest: &LoopForest,
    nest: Block,
    header: Block,
) -> std::result::Result<(Edge, Value), Cause> {
    if forest.headed_by(header).is_none_or(|found| found.back_edges().len() != 1) {
        return Err(Reason::SeveralBackEdges.at_loop(header));
    }
    let exits = forest.exits(f, header);
    let exit =
        exits.first().filter(|first| exits.iter().all(|exit| exit.source() == first.source()));
    let exit = *exit.ok_or(Reason::SeveralExits.at_loop(header))?;
    let Terminator::Branch(condition, _) = *f.terminator(exit.source()) else {
        return Err(Reason::UnsupportedExit.at_branch(exit.source()));
    };
    match *f.op(condition) {
        Op::Const(_) => Ok((exit, condition)),
        Op::Compare(_, _, a, b) if [a, b].iter().any(|&x| is_invariant(f, forest, nest, x)) => {
            Ok((exit, condition))
        }
        Op::Compare(_, _, _, b) => Err(Reason::VariantBound.at(b)),
        _ => Err(Reason::UnsupportedExit.at_branch(exit.source())),
    }
}

/// Whether `value` is computed, without reading memory, from values outside the loop at `nest`.
fn is_invariant(f: &Function, forest: &LoopForest, nest: Block, value: Value) -> bool {
    let (mut work, mut seen) = (vec![value], FxHashSet::default());
    while let Some(value) = work.pop() {
        if f.block_of(value).is_some_and(|block| forest.contains(nest, block)) && seen.insert(value)
        {
            let op = f.op(value);
            if matches!(op, Op::Param(_)) || !Effects::TRAPS.contains(op.effects()) {
                return false;
            }
            work.extend(op.operands());
        }
    }
    true
}

/// The outermost loop that is or surrounds the one at `header` and lies wholly in `region`.
fn outermost_in(forest: &LoopForest, region: &[Block], header: Block) -> Option<Block> {
    let region: FxHashSet<_> = region.iter().collect();
    let first = forest.headed_by(header).map(|_| header);
    std::iter::successors(first, |&inner| forest.headed_by(inner)?.parent())
        .take_while(|&around| forest.blocks(around).iter().all(|block| region.contains(block)))
        .last()
}

/// How many of a region's loops surround the loop at `header`: the position of its counter. Loops
/// around the region do not count. `None` if the loop does not lie in the region.
pub fn relative_loop_depth(forest: &LoopForest, region: &[Block], header: Block) -> Option<usize> {
    let outermost = forest.headed_by(outermost_in(forest, region, header)?)?;
    Some(forest.headed_by(header)?.depth() - outermost.depth())
}

/// `{ x : lhs(x) predicate rhs(x) }`. The functions are unbounded integers, so the signed and the
/// unsigned form of a predicate give the same set.
///
/// # Errors
///
/// If the functions have different domains.
pub fn condition_set(predicate: Predicate, lhs: PwAff, rhs: PwAff) -> Result<Set> {
    match predicate {
        Predicate::Eq => lhs.eq_set(rhs),
        Predicate::Ne => lhs.ne_set(rhs),
        Predicate::Slt | Predicate::Ult => lhs.lt_set(rhs),
        Predicate::Sle | Predicate::Ule => lhs.le_set(rhs),
        Predicate::Sgt | Predicate::Ugt => lhs.gt_set(rhs),
        Predicate::Sge | Predicate::Uge => lhs.ge_set(rhs),
    }
}

/// The iterations at which an exiting branch stays in its loop: the [`condition_set`], of the
/// inverse predicate if the branch's first successor leaves.
///
/// # Errors
///
/// If the functions have different domains.
pub fn loop_condition_set(
    predicate: Predicate,
    lhs: PwAff,
    rhs: PwAff,
    first_successor_leaves: bool,
) -> Result<Set> {
    condition_set(if first_successor_leaves { predicate.inverse() } else { predicate }, lhs, rhs)
}

/// `{ [.., i, ..] -> [.., i + 1, ..] }` on a set space, where `i` is the counter at `depth`.
///
/// # Errors
///
/// If the space has no such counter.
pub fn translation_map(space: Space, depth: usize) -> Result<Map> {
    let same = MultiAff::identity(space.map_from_set()?)?;
    let next = same.aff(depth)?.add_constant_si(1)?;
    Map::from_multi_aff(same.set_aff(depth, next)?)
}

/// `{ [.., i, ..] -> [.., j, ..] : j > i }` on a set space, where `i` is the counter at `depth`:
/// from an iteration to all later ones of the same loop.
///
/// # Errors
///
/// If the space has no such counter.
pub fn forward_map(space: Space, depth: usize) -> Result<Map> {
    let others = (0..space.dim(DimType::Set)?).filter(|&other| other != depth);
    let mut onward = Map::lex_le(space.clone())?;
    for other in others {
        onward = onward.equate(DimType::In, other, DimType::Out, other)?;
    }
    onward.apply_range(translation_map(space, depth)?)
}

/// `domain - gist(forward(domain - stays), forward(domain))`: the domain without the iterations, of
/// the loop at `depth`, that follow one outside `stays`.
///
/// # Errors
///
/// If the sets have different spaces, or no such counter.
pub fn add_loop_trip_count_to_domain(domain: Set, depth: usize, stays: Set) -> Result<Set> {
    let forward = forward_map(domain.space()?, depth)?;
    let after_exit = domain.clone().subtract(stays)?.apply(forward.clone())?;
    let after_exit = after_exit.gist(domain.clone().apply(forward)?)?;
    domain.subtract(after_exit)
}
