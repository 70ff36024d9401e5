//! What a region assumes of memory under `Overlap::Assume`.

use crate::ir::{Block, Value};
use crate::scev::Evaluator;

/// What rows behind pointers assume.
#[derive(Default)]
pub(super) struct Rows {
    /// Pairs of arrays' bases.
    pub assumed_apart: Vec<[Value; 2]>,
    /// Each load of a row's address, and the base of an array that the row belongs to.
    pub bases: Vec<(Value, Value)>,
}

impl Rows {
    /// The loads that are invariant by assumption, and all pairs of bases that have to be apart.
    pub fn with_loads(self, ev: &Evaluator<'_>, entry: Block) -> (Vec<Value>, Vec<[Value; 2]>) {
        let Self { assumed_apart: mut pairs, bases } = self;
        let invariance = ev.invariance;
        let bases_of = |object| {
            let object = ev.base_of(object, entry).unwrap_or(object);
            let rows: Vec<_> =
                bases.iter().filter(|row| row.0 == object).map(|row| row.1).collect();
            if rows.is_empty() { vec![object] } else { rows }
        };
        let mut loads = Vec::new();
        for (load, written) in invariance.assumed() {
            loads.push(load);
            for read in invariance.object_read_by(load).into_iter().flat_map(bases_of) {
                pairs.extend(bases_of(written).into_iter().map(|written| [read, written]));
            }
        }
        loads.dedup();
        pairs.sort_unstable();
        pairs.dedup();
        (loads, pairs)
    }
}
