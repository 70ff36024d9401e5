//! The complement of an invalid context that is made of small polyhedra. It takes the same steps as
//! [the general way](Domains::valid_context), to which it leaves all else.

use isl_safe::Set;

use super::Domains;
use super::invalid_context::HUGE;
use crate::presburger::small::{Polyhedron, Quick, Undecided, merge, subtract};
use crate::scev::Outcome;

/// With more disjuncts than this, ISL often merges some that stay apart here.
const MAX_DISJUNCTS: usize = 5;

impl Domains<'_> {
    /// A set of parameters that meets none of `invalid` within the context. Without `with_guards`, a
    /// part that only huge parameters reach loses its other constraints.
    pub(super) fn small_valid_context(
        &mut self,
        invalid: &[&Set],
        with_guards: bool,
    ) -> Outcome<Option<Set>> {
        let mut parts = Vec::new();
        for set in invalid {
            let Some(pieces) = self.symbols.pieces(set)? else { return Ok(None) };
            // ISL solves an equality for another parameter, and would find other constraints huge.
            if !with_guards && pieces.iter().any(Polyhedron::has_equalities) {
                return Ok(None);
            }
            parts.extend_from_slice(&pieces);
        }
        let Ok(valid) = self.outside(parts, with_guards) else { return Ok(None) };
        Ok(Some(self.set_of(valid, None)?))
    }

    /// `valid`, within `first` or `second`. All are sets of parameters.
    pub fn within_either(&mut self, valid: Set, first: Set, second: Set) -> Outcome<Set> {
        let [all, a, b] = [&valid, &first, &second].map(|set| self.symbols.pieces(set));
        if let (Some(all), Some(a), Some(b)) = (all?, a?, b?)
            && [&all, &a, &b].iter().all(|own| own.len() <= MAX_DISJUNCTS)
            && let Ok(pieces) = intersection(&all, &[a, b].concat())
        {
            let order =
                valid.space()?.align_params(first.space()?)?.align_params(second.space()?)?;
            return Ok(self.set_of(pieces, None)?.align_params(order)?);
        }
        Ok(crate::presburger::tidy(valid.intersect(first.union(second)?)?)?)
    }

    fn outside(&self, mut invalid: Vec<Polyhedron>, with_guards: bool) -> Quick<Vec<Polyhedron>> {
        if !with_guards {
            invalid.iter_mut().try_for_each(|part| part.keep_far_constraint(HUGE))?;
        }
        let mut valid = vec![Polyhedron::default()];
        for mut part in self.simplified_in_context(merge(invalid)?)? {
            part.sort();
            valid = merge(subtract(valid, &part)?)?;
            if valid.len() > MAX_DISJUNCTS {
                return Err(Undecided);
            }
        }
        if valid.len() > 1 { self.simplified_in_context(valid) } else { Ok(valid) }
    }

    /// As [`gist_context`](Self::gist_context), for pieces that are merged and stay so.
    fn simplified_in_context(&self, pieces: Vec<Polyhedron>) -> Quick<Vec<Polyhedron>> {
        let (mut kept, mut changed) = (Vec::new(), false);
        for piece in pieces {
            let simple = self.new.context.gist_polyhedron(self.symbols, &piece)?;
            changed |= simple != piece;
            kept.push(simple);
        }
        if changed { merge(kept) } else { Ok(kept) }
    }
}

fn intersection(first: &[Polyhedron], second: &[Polyhedron]) -> Quick<Vec<Polyhedron>> {
    let both = |(a, b): (&Polyhedron, &Polyhedron)| {
        let mut both = a.clone();
        both.intersect(b).map(|()| both)
    };
    merge(
        first
            .iter()
            .flat_map(|a| second.iter().map(move |b| (a, b)))
            .map(both)
            .collect::<Quick<_>>()?,
    )
}
