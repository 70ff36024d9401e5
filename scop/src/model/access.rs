//! What each instruction reads and writes, as relations from instances to array elements.

use isl_safe::{DimType, Map};
use rustc_hash::{FxHashMap, FxHashSet};

use super::delinearize::{Delinearizer, Footprint, InvalidContext, Layout};
use super::polish::Polisher;
use super::{Access, AccessKind, Array, Statement};
use crate::function::alias::underlying_object;
use crate::ir::{Block, Effects, Function, Op, Type, Value};
use crate::presburger::{Int, LinExpr, Names};
use crate::scev::{Evaluator, Outcome, modelled};

/// An address that comes through more merges than this has no known base.
const MAX_MERGES: usize = 64;

/// How many bytes an instruction touches.
#[derive(Clone, Copy)]
enum Extent {
    Bytes(u32),
    Length(Value),
    Unknown,
}

/// One way in which an instruction touches memory. Without an address, it may touch any.
pub(super) struct MemoryAccess {
    /// The position of its statement.
    pub statement: usize,
    instruction: Value,
    index: Option<usize>,
    kind: AccessKind,
    address: Option<Value>,
    extent: Extent,
}

/// The model of a region's accesses.
pub(super) struct Accesses {
    pub arrays: Vec<Array>,
    /// One for each that was listed.
    pub accesses: Vec<Access>,
    pub invalid: InvalidContext,
}

/// One attempt at the accesses of the region that starts at `entry`.
pub(super) struct Builder<'e, 'r> {
    pub ev: Evaluator<'e>,
    pub entry: Block,
    pub statements: &'r [Statement],
    pub polisher: &'r mut Polisher,
    pub for_rewriting: bool,
}

impl Builder<'_, '_> {
    /// Groups the `listed` accesses into arrays by their bases. Without `with_subscripts`, each may
    /// touch the whole of its array.
    pub fn model(mut self, listed: &[MemoryAccess], with_subscripts: bool) -> Outcome<Accesses> {
        let mut invalid = InvalidContext::default();
        let mut accesses = Vec::new();
        let mut groups: Vec<(Value, Vec<usize>)> = Vec::new();
        let mut positions = FxHashMap::default();
        for (position, access) in listed.iter().enumerate() {
            let MemoryAccess { instruction, index, kind, .. } = *access;
            accesses.push(Access { instruction, index, kind, target: None, exact: false });
            if let Some(base) = access.address.and_then(|address| self.base_of(address)) {
                let group = *positions.entry(base).or_insert(groups.len());
                groups.extend((group == groups.len()).then(|| (base, Vec::new())));
                groups[group].1.push(position);
            }
        }
        let (mut arrays, mut names) = (Vec::new(), Names::default());
        for (base, members) in groups {
            let mut footprints = Vec::new();
            for access in members.iter().map(|&member| &listed[member]) {
                let footprint = if with_subscripts {
                    modelled(self.footprint(access, base))?.ok()
                } else {
                    None
                };
                footprints.push(footprint.flatten());
            }
            let Layout { element_bytes, sizes, subscripts } =
                Delinearizer { domains: &mut self.ev.domains, for_rewriting: self.for_rewriting }
                    .layout(footprints, &mut invalid)?;
            let name = names.prefixed("MemRef_", self.ev.f.value_name(base));
            for (&member, subscripts) in members.iter().zip(subscripts) {
                let statement = &self.statements[listed[member].statement];
                let (tuple, dims) = (statement.name.clone(), statement.loops.len());
                accesses[member].exact = subscripts.is_some();
                let relation = self.relation(dims, sizes.len() + 1, subscripts)?;
                let relation = relation.set_tuple_name(DimType::In, &tuple)?;
                accesses[member].target =
                    Some((arrays.len(), relation.set_tuple_name(DimType::Out, &name)?));
            }
            let mut inner_sizes = Vec::new();
            for size in &sizes {
                inner_sizes.push(self.ev.domains.isl().of_parameters(size)?);
                self.polisher.note_parameters(inner_sizes[inner_sizes.len() - 1].space()?)?;
            }
            arrays.push(Array { name, base, element_bytes, inner_sizes });
        }
        Ok(Accesses { arrays, accesses, invalid })
    }

    /// `{ [counters] -> [s0, .., sk + e] : 0 <= e < extent }`, or to every element.
    fn relation(
        &mut self,
        dims: usize,
        rank: usize,
        subscripts: Option<(Vec<LinExpr>, LinExpr)>,
    ) -> Outcome<Map> {
        let mut relation = Map::from_domain(self.ev.domains.universe(dims)?)?;
        let Some((subscripts, extent)) = subscripts else {
            return Ok(relation.add_dims(DimType::Out, rank)?.drop_unused_params()?);
        };
        for (position, subscript) in subscripts.iter().enumerate() {
            let first = self.ev.domains.isl().function(subscript, dims)?;
            let part = if position + 1 < rank || extent == LinExpr::number(1) {
                Map::from_pw_aff(first)?
            } else {
                let element = LinExpr::from(self.ev.domains.vars_mut().counter(0));
                let element = self.ev.domains.isl().function(&element, 1)?;
                let end = self.ev.domains.isl().function(&(subscript + &extent), dims)?;
                first.le_map(element.clone())?.intersect(end.gt_map(element)?)?
            };
            relation = if position == 0 { part } else { relation.flat_range_product(part)? };
        }
        if relation.n_basic_map()? > 1 {
            relation = relation.coalesce()?;
        }
        let relation = relation.drop_unused_params()?;
        self.polisher.note_parameters(relation.space()?)?;
        Ok(relation)
    }

    /// The one invariant address that `address` is always an offset of, through phis and selects.
    /// For `p` in `for (p = a; ..; p++)` that is `a`.
    fn base_of(&self, address: Value) -> Option<Value> {
        let f = self.ev.f;
        let search = |through_invariants: bool| {
            let (mut work, mut seen, mut base) = (vec![address], FxHashSet::default(), None);
            while let Some(value) = work.pop().map(|value| underlying_object(f, value)) {
                let inside =
                    f.block_of(value).is_some_and(|block| self.ev.control.block(block).is_some());
                let open =
                    inside && (through_invariants || !self.ev.invariance.is_invariant(value));
                match *f.op(value) {
                    _ if !seen.insert(value) => {}
                    _ if seen.len() > MAX_MERGES => return None,
                    Op::Undefined => {}
                    Op::Select(_, yes, no) if open => work.extend([yes, no]),
                    Op::Param(_)
                        if open
                            && (f.block_of(value) != Some(self.entry)
                                || !self.ev.invariance.is_invariant(value)) =>
                    {
                        work.extend(f.incoming(value).map(|input| input.1));
                    }
                    _ if base.replace(value).is_some() => return None,
                    _ => {}
                }
            }
            base.filter(|&base| self.ev.invariance.is_invariant(base) && f.constant(base).is_none())
        };
        search(true).or_else(|| search(false))
    }

    /// The bytes that `access` covers, relative to `base`.
    fn footprint(&mut self, access: &MemoryAccess, base: Value) -> Outcome<Option<Footprint>> {
        let at = self.ev.control[self.statements[access.statement].block];
        let (Some(mut address), false) = (access.address, self.ev.domains[at].is_known_empty())
        else {
            return Ok(None);
        };
        let extent = match access.extent {
            Extent::Bytes(bytes) => LinExpr::number(bytes),
            Extent::Length(length) => self.ev.number(length, false, at)?,
            Extent::Unknown => return Ok(None),
        };
        let (mut here, origin) = (self.ev.low(address, at)?, self.ev.low(base, at)?);
        let bits = self.ev.f.ty(address).bits().filter(|_| !(here.unsigned && origin.unsigned));
        let (mut parts, mut scales) = (Vec::new(), Vec::new());
        while let Op::Offset { base, index, scale, .. } = *self.ev.f.op(address) {
            let before = self.ev.low(base, at)?;
            parts.push(&here.expr - &before.expr);
            scales.extend(
                self.ev.f.constant(index).is_none().then(|| Int::from(scale.unsigned_abs())),
            );
            (address, here) = (base, before);
        }
        parts.push(&here.expr - &origin.expr);
        let fill = access.index.is_none();
        Ok(Some(Footprint { at, parts, extent, scales, modulo_bits: bits, fill }))
    }
}

/// The accesses of `statements`, in their order.
pub(super) fn list(f: &Function, statements: &[Statement]) -> Vec<MemoryAccess> {
    let mut listed = Vec::new();
    for (position, statement) in statements.iter().enumerate() {
        list_block(f, position, statement.block, &mut listed);
    }
    listed
}

fn list_block(f: &Function, statement: usize, block: Block, listed: &mut Vec<MemoryAccess>) {
    use AccessKind::{Read, Write};
    let mut indices = 0..;
    for &instruction in f.instructions(block) {
        let mut add = |index, kind, address, extent| {
            listed.push(MemoryAccess { statement, instruction, index, kind, address, extent });
        };
        let sized = |bytes| if bytes == 0 { Extent::Unknown } else { Extent::Bytes(bytes) };
        match *f.op(instruction) {
            Op::Load { address, bytes, .. } => {
                add(indices.next(), Read, Some(address), sized(bytes))
            }
            Op::Store { address, bytes, .. } => {
                add(indices.next(), Write, Some(address), sized(bytes))
            }
            Op::MemSet { address, length, .. } => {
                add(None, Write, Some(address), Extent::Length(length))
            }
            Op::MemCopy { to, from, length } => {
                add(None, Read, Some(from), Extent::Length(length));
                add(None, Write, Some(to), Extent::Length(length));
            }
            Op::Opaque(effects, ref operands) => {
                // An aggregate or a vector may hold addresses.
                let hidden = operands.iter().any(|&operand| f.ty(operand) == Type::Other);
                for (kind, anywhere, arguments) in [
                    (Read, Effects::READS, Effects::READS_ARGUMENTS),
                    (Write, Effects::WRITES, Effects::WRITES_ARGUMENTS),
                ] {
                    if effects.contains(anywhere) || (hidden && effects.contains(arguments)) {
                        add(None, kind, None, Extent::Unknown);
                    } else if effects.contains(arguments) {
                        for &operand in
                            operands.iter().filter(|&&x| matches!(f.ty(x), Type::Ptr(_)))
                        {
                            add(None, kind, Some(operand), Extent::Unknown);
                        }
                    }
                }
            }
            _ => {}
        }
    }
}
