//! What is known of a region's parameters, cut down to those that a relation involves.
//!
//! A region of real C can have forty parameters, each with the bounds of its type, while one of its
//! relations involves two. ISL's tableaus have a column for each and a row for each bound.

use std::cell::RefCell;

use isl_safe::{DimType, Map, Result, Set, Space};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The parameters for which dependences hold.
pub(super) struct Known {
    all: Set,
    /// Its projections, by the positions of the parameters that they keep.
    projections: RefCell<FxHashMap<SmallVec<[usize; 8]>, Set>>,
}

impl Known {
    pub fn new(all: Set) -> Self {
        Self { all, projections: RefCell::default() }
    }

    pub fn set(&self) -> &Set {
        &self.all
    }

    /// The space of all the parameters.
    pub fn space(&self) -> Result<Space> {
        self.all.space()
    }

    /// A relation without the parameters that it does not involve, and what is known of the rest.
    pub fn narrow(&self, relation: Map) -> Result<(Map, Set)> {
        let mut relation = relation.align_params(self.space()?)?;
        let count = self.all.dim(DimType::Param)?;
        let mut kept = SmallVec::<[usize; 8]>::new();
        for at in 0..count {
            kept.extend(relation.involves_dims(DimType::Param, at, 1)?.then_some(at));
        }
        relation = relation.drop_unused_params()?;
        if let Some(known) = self.projections.borrow().get(&kept) {
            return Ok((relation, known.clone()));
        }
        let mut known = self.all.clone();
        let mut end = count;
        for start in kept.iter().rev().map(|at| at + 1).chain([0]) {
            known = known.project_out(DimType::Param, start, end - start)?;
            end = start.saturating_sub(1);
        }
        let known = known.coalesce()?;
        self.projections.borrow_mut().insert(kept, known.clone());
        Ok((relation, known))
    }

    /// Whether a relation has a pair for some of the parameters.
    pub fn admits(&self, relation: Map) -> Result<bool> {
        let (relation, known) = self.narrow(relation)?;
        has_pair(&relation, &known)
    }
}

/// Whether a relation has a pair for some `parameters`. Most have, so it stops at the first two
/// disjuncts that meet.
pub(super) fn has_pair(relation: &Map, parameters: &Set) -> Result<bool> {
    for part in relation.basic_maps()? {
        for context in parameters.basic_sets()? {
            if !part.clone().intersect_params(context)?.is_empty()? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
