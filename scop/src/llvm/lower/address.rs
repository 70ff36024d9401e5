//! `getelementptr`, as a chain of byte offsets.

use smallvec::SmallVec;

use super::operand::Typed;
use super::{Lowered, Lowering};
use crate::ir::{Flags, Op, Type, Value};
use crate::llvm::error::{Fault, Result};
use crate::llvm::types::{Shape, Ty};

/// An index and the bytes that one step of it covers.
type Link = (Value, i64);

impl Lowering<'_, '_> {
    /// Reads `T, ptr base, index...`. Each index gives one link, so that the scales keep the
    /// array's shape. The flags hold for each link, since LLVM states them for each partial sum.
    pub(super) fn address(&mut self, flags: Flags, depth: u32) -> Result<Lowered> {
        let mut element = self.ty()?;
        if let Ty::Named(_) = element {
            return Err(Fault::invalid(self.type_span.clone(), "this type is never defined"));
        }
        self.expect_comma_after_type("getelementptr")?;
        let base = self.nested_typed(depth)?;
        let mut uses = SmallVec::<[Value; 4]>::from_elem(base.value, 1);
        let mut links =
            self.outline.types.number_bits(base.ty).map(|_| SmallVec::<[Link; 4]>::new());
        let mut vector = self.outline.types.is_vector(base.ty);
        while self.cursor.eat_list_comma() {
            self.cursor.eat_word("inrange");
            let start = self.cursor.start();
            let index = self.nested_typed(depth)?;
            vector |= self.outline.types.is_vector(index.ty);
            if !vector {
                let link = self.link(&mut element, index, uses.len() == 1).ok_or_else(|| {
                    let span = start..self.cursor.previous_end;
                    Fault::invalid(span, "this index selects no element or field")
                })?;
                match (&mut links, link) {
                    (Some(links), Some(link)) => links.push(link),
                    _ => links = None,
                }
            }
            uses.push(index.value);
        }
        let Some(links) = links.filter(|_| !vector) else {
            return Ok(Lowered::pure((!vector).then_some(base.ty), &uses));
        };
        let ty = self.lower(base.ty);
        let Some((&(index, scale), first_links)) = links.split_last() else {
            return Ok(Lowered::new(base.ty, self.copy(base.value, ty)));
        };
        let so_far = first_links.iter().fold(base.value, |base, &(index, scale)| {
            self.helper(ty, Op::Offset { base, index, scale, flags })
        });
        Ok(Lowered::new(base.ty, Op::Offset { base: so_far, index, scale, flags }))
    }

    /// Steps from `element` to the part that `index` selects. The outer `None` is for an index
    /// that does not fit, the inner for a size or an index that is not modelled.
    fn link(&mut self, element: &mut Ty, index: Typed, first: bool) -> Option<Option<Link>> {
        let Ty::Int(_) = index.ty else { return None };
        let types = &mut self.outline.types;
        if !first {
            if let Shape::Array(_, inner) | Shape::Vector(_, inner) = *types.shape(*element)? {
                *element = inner;
            } else {
                let (field, offset) = types.field(*element, index.literal?.try_into().ok()?)?;
                *element = field;
                let offset = offset.and_then(|offset| i64::try_from(offset).ok());
                return Some(offset.map(|offset| (self.number(Type::Int(64), offset.into()), 1)));
            }
        }
        let scale = types.size(*element).and_then(|size| i64::try_from(size.stride).ok());
        Some(scale.filter(|_| types.number_bits(index.ty).is_some()).map(|s| (index.value, s)))
    }
}
