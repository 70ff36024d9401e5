//! Index set splitting, for an innermost loop in which one iteration keeps the rest from being independent.
//!
//! In Floyd and Warshall's `d[i][j] = min(d[i][j], d[i][k] + d[k][j])`, every `j` reads what `j = k`
//! writes. The iterations before that one are independent, and so are those after it.

use isl_safe::{DimType, Map, Set};

use super::loops::{Loops, Result, Scope};
use crate::dependence::conflict::conflicts;
use crate::schedule::arrangement::Loop;

impl Loops<'_> {
    /// The domains before that iteration, in it, and after it; `None` if there is no such iteration.
    pub(super) fn split(
        &self,
        own: &Loop,
        statements: &[usize],
        scope: &Scope,
    ) -> Result<Option<[Vec<Set>; 3]>> {
        let mut times = vec![None; scope.domains.len()];
        for &statement in statements {
            let (Some(member), domain) = (own.member(statement), &scope.domains[statement]) else {
                return Ok(None);
            };
            let time = Map::from_aff(member.function.on(domain.space()?)?)?;
            times[statement] = Some(time.intersect_domain(domain.clone())?);
        }
        let space = scope.known.space()?.set_from_params()?.add_dims(DimType::Set, 1)?;
        let mut writers = Set::empty(space.clone())?;
        for conflict in conflicts(self.program).iter().filter(|own| own.source.1.origin.writes) {
            let [Some(from), Some(to)] =
                [conflict.source.0, conflict.sink.0].map(|own| &times[own.id().index()])
            else {
                continue;
            };
            let pairs =
                conflict.within_private_scope(self.program, conflict.pairs(self.program)?)?;
            let pairs = pairs.apply_domain(from.clone())?.apply_range(to.clone())?;
            let others = pairs.subtract(Map::identity(space.clone().map_from_set()?)?)?;
            writers = writers.union(others.domain()?)?;
        }
        let pivot = writers.intersect_params(scope.known.clone())?.coalesce()?;
        if pivot.is_empty()? || !pivot.is_singleton()? {
            return Ok(None);
        }
        // Where no other iteration exists, it does no harm to split all the same.
        let pivot = Set::from(pivot.affine_hull()?);
        if !pivot.is_singleton()? {
            return Ok(None);
        }
        let before = pivot.clone().apply(Map::lex_gt(space)?)?;
        let after = before.clone().union(pivot.clone())?.complement()?;
        let mut parts = [(); 3].map(|()| scope.domains.clone());
        for (part, range) in parts.iter_mut().zip([before, pivot, after]) {
            for (domain, time) in part.iter_mut().zip(&times) {
                if let Some(time) = time {
                    *domain = time.clone().intersect_range(range.clone())?.domain()?.coalesce()?;
                }
            }
        }
        Ok(Some(parts))
    }
}
