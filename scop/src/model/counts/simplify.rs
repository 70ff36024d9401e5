//! A count as a person would write it, given where it is asked for.

use isl_safe::{ErrorKind, PwQPolynomial, QPolynomial, Result, Set};

use crate::presburger::MAX_COMPARED_PIECES;

/// A function that equals `count` on `context`, with fewer pieces and constraints. For an unsigned
/// `n`, `{ n : 0 < n < 2^64; 2^64 : n >= 2^64 }` becomes `{ n }`.
///
/// It takes at most half of the budget that is left, and gives `count` itself if that is too little.
pub(super) fn within(count: PwQPolynomial, context: &Set) -> Result<PwQPolynomial> {
    let ctx = count.ctx();
    let share = ctx.budget_left().map_or(u64::MAX, |left| left / 2);
    match ctx.with_budget(share, || simplified(&count, context)) {
        Err(error) if error.kind() == ErrorKind::Budget => Ok(count),
        result => result,
    }
}

fn simplified(count: &PwQPolynomial, context: &Set) -> Result<PwQPolynomial> {
    let mut pieces = Vec::new();
    for (set, value) in count.pieces()? {
        let set = reachable(set, context)?;
        pieces.extend((!set.plain_is_empty()?).then_some((set, value)));
    }
    if (1..=MAX_COMPARED_PIECES).contains(&pieces.len()) {
        // The rest is a piece too, whose value is 0.
        let rest = reachable(count.clone().domain()?.complement()?, context)?;
        if !rest.plain_is_empty()? {
            pieces.push((rest, QPolynomial::zero_on_domain(count.domain_space()?)?));
        }
        merge(&mut pieces, context)?;
        if let [(_, value)] = &pieces[..] {
            return PwQPolynomial::from_qpolynomial(value.clone().gist(context.clone())?)?
                .drop_unused_params();
        }
    }
    let mut all = PwQPolynomial::zero(count.space()?)?;
    for (set, value) in pieces {
        all = all.add_disjoint(PwQPolynomial::new(set.coalesce()?, value)?)?;
    }
    all.gist(context.clone())?.coalesce()?.drop_unused_params()
}

/// The disjuncts of `set` that meet `context`.
fn reachable(set: Set, context: &Set) -> Result<Set> {
    let mut kept = Set::empty(set.space()?)?;
    for part in set.basic_sets()?.map(Set::from) {
        if !part.clone().intersect(context.clone())?.is_empty()? {
            kept = kept.union(part)?;
        }
    }
    Ok(kept)
}

/// Gives each piece to another whose polynomial has the same values on it, as `n` has for the piece
/// `{ 1 : n = 1 }`.
fn merge(pieces: &mut Vec<(Set, QPolynomial)>, context: &Set) -> Result<()> {
    for small in (0..pieces.len()).rev() {
        let (set, value) = pieces[small].clone();
        let reached = set.clone().intersect(context.clone())?;
        for large in (0..pieces.len()).filter(|&large| large != small) {
            if agree(&pieces[large].1, &value, &reached)? {
                pieces[large].0 = pieces[large].0.clone().union(set)?;
                pieces.remove(small);
                break;
            }
        }
    }
    Ok(())
}

/// Whether the equalities of each disjunct of `set` make two polynomials the same.
fn agree(a: &QPolynomial, b: &QPolynomial, set: &Set) -> Result<bool> {
    if a.is_infty()? || b.is_infty()? {
        return Ok(a.is_infty()? && b.is_infty()?);
    }
    let difference = a.clone().sub(b.clone())?;
    for part in set.basic_sets()? {
        if !part.is_empty()? && !difference.clone().gist(part.into())?.is_zero()? {
            return Ok(false);
        }
    }
    Ok(true)
}
