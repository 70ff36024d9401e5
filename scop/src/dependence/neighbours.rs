//! A quick test of which accesses to one array can touch one element at all.

use isl_safe::{DimType, Map, Result, Set};

use crate::presburger::shared_constraints;

/// A superset of the elements that an access touches, which is quick to find and to compare: the
/// constraints on them alone. It tells the fields of a struct apart.
fn footprint(relation: &Map) -> Result<Set> {
    let mut loose = relation.clone().remove_divs()?;
    for side in [DimType::Param, DimType::In] {
        let count = loose.dim(side)?;
        loose = loose.drop_constraints_involving_dims(side, 0, count)?;
        loose = loose.project_out(side, 0, count)?;
    }
    shared_constraints(loose.range()?)
}

/// Which of some accesses may touch one element, as far as their [`footprint`]s tell.
pub(super) struct Neighbours {
    /// For each access, which of the distinct footprints it has.
    pub classes: Vec<usize>,
    /// Whether footprint `i` meets footprint `j < i`.
    meet: Vec<Vec<bool>>,
}

impl Neighbours {
    pub fn new<'m>(relations: impl IntoIterator<Item = &'m Map>) -> Result<Self> {
        let (mut distinct, mut classes, mut meet) = (Vec::<Set>::new(), Vec::new(), Vec::new());
        for relation in relations {
            if relation.dim(DimType::Out)? == 0 {
                classes.push(0);
                continue;
            }
            let (own, mut at) = (footprint(relation)?, 0);
            while at < distinct.len() && !distinct[at].plain_is_equal(&own)? {
                at += 1;
            }
            if at == distinct.len() {
                let meets = distinct.iter().map(|other| Ok(!other.is_disjoint(&own)?));
                meet.push(meets.collect::<Result<_>>()?);
                distinct.push(own);
            }
            classes.push(at);
        }
        Ok(Self { classes, meet })
    }

    pub fn may_meet(&self, a: usize, b: usize) -> bool {
        let (a, b) = (self.classes[a], self.classes[b]);
        a == b || self.meet[a.max(b)][a.min(b)]
    }
}
