//! Seeing through `extractvalue`, to the arithmetic that reports overflow or to what was inserted.

use rustc_hash::FxHashMap;

use super::{Lowered, Lowering};
use crate::ir::{BinaryOp, Flags, Op, Value};
use crate::llvm::error::Result;
use crate::llvm::types::Shape;

/// How far a chain of `insertvalue` is followed, which keeps reading linear.
const LONGEST_CHAIN: usize = 64;

#[derive(Clone, Copy)]
pub(super) enum Aggregate {
    /// The two operations whose results are its fields, and their operands.
    Overflow([BinaryOp; 2], Value, Value),
    /// `base` with one field replaced: by `element`, or only in part.
    Inserted { base: Value, field: u32, element: Option<Value> },
    /// Not an aggregate, but a field of one.
    Extracted { base: Value, field: u32 },
}

#[derive(Default)]
pub(super) struct Aggregates {
    /// What the instruction being read is.
    pub latest: Option<Aggregate>,
    known: FxHashMap<Value, Aggregate>,
    extractions: Vec<(Value, Value, u32)>,
}

impl Aggregates {
    /// Says which value the instruction being read has become.
    pub fn name_latest(&mut self, value: Value) {
        match self.latest.take() {
            Some(Aggregate::Extracted { base, field }) => {
                self.extractions.push((value, base, field));
            }
            Some(aggregate) => _ = self.known.insert(value, aggregate),
            None => {}
        }
    }
}

impl Lowering<'_, '_> {
    /// Reads a list of fields. Returns the first, and whether it is the only one.
    fn fields(&mut self) -> Result<(u32, bool)> {
        self.cursor.comma()?;
        let (first, mut alone) = (self.cursor.number()?, true);
        while self.cursor.eat_list_comma() {
            self.cursor.number::<u32>()?;
            alone = false;
        }
        Ok((first, alone))
    }

    pub(super) fn extract_value(&mut self) -> Result<Lowered> {
        let base = self.typed()?;
        let (field, alone) = self.fields()?;
        let types = &self.outline.types;
        let ty = match types.shape(base.ty).filter(|_| alone) {
            Some(Shape::Struct { fields, .. }) => fields.get(field as usize).copied(),
            Some(&Shape::Array(_, element)) => Some(element),
            _ => None,
        };
        self.aggregates.latest = ty.map(|_| Aggregate::Extracted { base: base.value, field });
        Ok(Lowered::pure(ty.map(|ty| types.resolve(ty)), &[base.value]))
    }

    pub(super) fn insert_value(&mut self) -> Result<Lowered> {
        let base = self.typed()?;
        self.cursor.comma()?;
        let element = self.typed()?.value;
        let (field, alone) = self.fields()?;
        let whole = alone.then_some(element);
        self.aggregates.latest =
            Some(Aggregate::Inserted { base: base.value, field, element: whole });
        Ok(Lowered::pure(base.ty, &[base.value, element]))
    }

    /// This waits for the function's end, since an aggregate may be written after its uses.
    pub(super) fn resolve_extractions(&mut self) {
        for (value, base, field) in std::mem::take(&mut self.aggregates.extractions) {
            if let Some(op) = self.field_of(base, field, value) {
                self.builder.set_op(value, op);
            }
        }
    }

    fn field_of(&self, mut aggregate: Value, wanted: u32, result: Value) -> Option<Op> {
        for _ in 0..LONGEST_CHAIN {
            match *self.aggregates.known.get(&aggregate)? {
                Aggregate::Overflow(ops, a, b) => {
                    return Some(Op::Binary(*ops.get(wanted as usize)?, Flags::NONE, a, b));
                }
                Aggregate::Inserted { field, element, .. } if field == wanted => {
                    return Some(self.copy(element?, self.builder.ty(result)));
                }
                Aggregate::Inserted { base, .. } => aggregate = base,
                Aggregate::Extracted { .. } => break,
            }
        }
        None
    }
}
