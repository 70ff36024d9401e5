//! Whether a register tile may keep its residents in registers, and its panels from one tile to the next.

use isl_safe::{DimType, Map, Set};

use super::Obstacle;
use super::bounds::with_iterator;
use super::loops::{Loops, Result, Scope};
use crate::dependence::conflict::{Conflict, conflicts};
use crate::program::Statement;
use crate::schedule::arrangement::Jam;

impl Loops<'_> {
    /// Whether the `fast` instances of a tile touch what it writes only as their own residents, and
    /// whether nothing changes a panel's source between two tiles that use it.
    pub(super) fn keeps_dependences(
        &self,
        jam: &Jam,
        fast: &Set,
        statements: &[usize],
        scope: &Scope,
        inside: &Scope,
    ) -> Result<bool> {
        let (profile, row_tiles) = (&self.model.profiles[jam.statement], scope.path.len() - 1);
        // `{ S[i] -> [its tile of rows] }`.
        let tiles = |instances: &Set| {
            let (instances, at) = with_iterator(instances.clone(), row_tiles)?;
            Map::from_domain(instances)?.move_dims(DimType::Out, 0, DimType::Param, at, 1)
        };
        let mut cell = Map::from_domain(Set::universe(fast.space()?)?)?;
        for own in inside.path[scope.path.len() + jam.sums.len()..].iter().flatten() {
            let function = &own.member(jam.statement).ok_or(Obstacle::Jam(jam.key))?.function;
            cell = cell.flat_range_product(Map::from_aff(function.on(fast.space()?)?)?)?;
        }
        let same_cell = cell.clone().apply_range(cell.reverse()?)?;
        for conflict in conflicts(self.program) {
            let ((from, access), (to, write)) = (conflict.source, conflict.sink);
            let writer = to.id().index();
            if from.id().index() != jam.statement
                || !write.origin.writes
                || !statements.contains(&writer)
            {
                continue;
            }
            let pairs = self.sharing(&conflict)?;
            let resident = |place: Option<_>| jam.roles.resident_at(place?);
            let is_kept = if let Some(own) = resident(access.place) {
                let pairs = pairs.intersect_domain(fast.clone())?;
                match writer == jam.statement {
                    false => true,
                    true if resident(write.place) == Some(own) => {
                        pairs.intersect_range(fast.clone())?.is_subset(&same_cell)?
                    }
                    true => pairs.intersect_range(fast.clone())?.is_empty()?,
                }
            } else if access
                .place
                .and_then(|own| profile.read_at(own))
                .is_some_and(|own| own.moves >> jam.row_axis & 1 == 0)
                && !jam.roles.panels.is_empty()
            {
                let (readers, own) =
                    (pairs.reverse()?.apply_range(tiles(fast)?)?, tiles(&scope.domains[writer])?);
                let space = own.space()?.range()?;
                let since = readers.clone().apply_range(Map::lex_le(space.clone())?)?;
                since.intersect(readers.apply_range(Map::lex_ge(space)?)?)?.is_disjoint(&own)?
            } else {
                writer != jam.statement
                    || pairs
                        .intersect_domain(fast.clone())?
                        .intersect_range(fast.clone())?
                        .is_empty()?
            };
            if !is_kept {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The pairs of a conflict that touch one element of memory or of a variable's storage.
    fn sharing(&self, conflict: &Conflict) -> Result<Map> {
        let Some(variable) = conflict.variable() else { return Ok(conflict.pairs(self.program)?) };
        let element = |statement: &Statement| match self
            .temporaries
            .iter()
            .find(|own| own.variable() == variable)
        {
            Some(temporary) => temporary.element_of(statement),
            None => Map::from_domain(statement.domain().clone()),
        };
        Ok(element(conflict.source.0)?.apply_range(element(conflict.sink.0)?.reverse()?)?)
    }
}
