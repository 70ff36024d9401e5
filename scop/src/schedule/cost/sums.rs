//! The floating-point sums and products of a statement, which reassociation lets LLVM vectorise.

use super::{Profile, is_same_element};
use crate::ir::{FloatOp, Function, Op, Value, Work};
use crate::program::{Place, Statement};

/// Each chain of additions, or of multiplications, from a load to a store of the same element.
pub(super) fn find(
    f: &Function,
    statement: &Statement,
    profile: &Profile,
) -> Vec<([Place; 2], Vec<Value>)> {
    let [piece] = statement.body().pieces() else { return Vec::new() };
    let is_updated = |value: &Value| profile.variation(*value).is_updated;
    let chain = |store: &crate::program::Step| {
        let (mut value, mut chain, mut adds) = (store.stored(f)?, Vec::new(), None);
        loop {
            if let Some(load) = piece.steps().iter().find(|own| own.loaded(f) == Some(value)) {
                let places = [load.place()?, store.place()?];
                let read = profile.read_at(places[0])?;
                let mut writes = profile.references.iter().filter(|own| own.place == places[1]);
                let is_sum = !chain.is_empty() && writes.all(|write| is_same_element(read, write));
                return is_sum.then_some((places, chain));
            }
            let operands = Vec::from_iter(f.op(value).operands());
            let mut partial = operands.iter().enumerate().filter(|own| is_updated(own.1));
            let (Some((at, &next)), None) = (partial.next(), partial.next()) else { return None };
            let own_adds = match (f.op(value), at) {
                (Op::Float(FloatOp::Add, ..), _) | (Op::Float(FloatOp::Sub, ..), 0) => true,
                (Op::Float(FloatOp::Mul, ..), _) if f.work(value) != Work::Fused => false,
                _ => return None,
            };
            if *adds.get_or_insert(own_adds) != own_adds {
                return None;
            }
            chain.push(std::mem::replace(&mut value, next));
        }
    };
    piece.steps().iter().filter_map(chain).collect()
}
