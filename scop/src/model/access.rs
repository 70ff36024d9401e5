//! What each instruction reads and writes, and the values of phis.

use isl_safe::{DimType, Map, PwAff, Set};
use rustc_hash::{FxHashMap, FxHashSet};

use super::delinearize::{Footprint, InvalidContext, Layout};
use super::region::Region;
use super::{Access, AccessKind, Array, Error};
use crate::affine::{DomainId, Int, LinExpr, Names, Outcome, Stop, known, tidy};
use crate::function::alias::underlying_object;
use crate::ir::{Effects, Function, Op, Type, Value};

/// The accesses are given up after this many wrong guesses.
const MAX_ATTEMPTS: usize = 12;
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
struct MemoryAccess {
    statement: usize,
    instruction: Value,
    index: Option<usize>,
    kind: AccessKind,
    address: Option<Value>,
    extent: Extent,
}

type Memory = (Vec<Array>, Vec<Access>);

impl Region<'_> {
    /// Runs `work` until its guesses hold. Returns its result and what it assumed away.
    fn verified<T>(
        &mut self,
        assume_from: Option<u32>,
        mut work: impl FnMut(&mut Self) -> Outcome<T>,
    ) -> Outcome<(T, Vec<Set>)> {
        let mark = self.ev.mark();
        self.ev.guesses.reset(assume_from);
        for _ in 0..MAX_ATTEMPTS {
            let result = work(self)?;
            if let Some(assumed) = self.verify()? {
                return Ok((result, assumed));
            }
            self.ev.rewind(mark, &[]);
        }
        Err(Stop::TooComplex)
    }

    /// Fills in each statement's values, unless that would need an assumption.
    pub fn add_values(&mut self) -> Result<(), Error> {
        let mark = self.ev.mark();
        match self.guarded(self.entry, |this| this.verified(None, Self::values))? {
            Ok((values, assumed)) if assumed.is_empty() => {
                for (statement, value, function) in values {
                    self.parts.statements[statement].values.push((value, function));
                }
            }
            _ => self.ev.rewind(mark, &[]),
        }
        Ok(())
    }

    fn values(&mut self) -> Outcome<Vec<(usize, Value, PwAff)>> {
        let f = self.ev.f;
        let mut values = Vec::new();
        for statement in 0..self.parts.statements.len() {
            let block = self.parts.statements[statement].block;
            let at = self.ev.blocks[&block];
            let looped = self.ev.domains[at].dims > 0;
            for &param in f
                .params(block)
                .iter()
                .filter(|&&param| looped && matches!(f.ty(param), Type::Int(_)))
            {
                if let Ok(term) = known(self.ev.low(param, at))?
                    && self.ev.isl.vars.is_affine(&term.expr)
                {
                    let function = self.ev.isl.function(&term.expr, self.ev.domains[at].dims)?;
                    let function = self.simplify_function(function)?;
                    let name =
                        isl_safe::Id::new(self.ev.isl.ctx, &self.parts.statements[statement].name)?;
                    values.push((statement, param, function.set_tuple_id(DimType::In, name)?));
                }
            }
        }
        Ok(values)
    }

    /// Fills in each statement's accesses. Returns the arrays, and where the relations hold. If that
    /// exhausts the budget, or they hold for no run that is `valid` and enters some loop, each access
    /// may touch the whole of its array.
    pub fn add_accesses(&mut self, valid: &Set) -> Result<Option<(Vec<Array>, Set)>, Error> {
        let mut touches = Vec::new();
        for (index, statement) in self.parts.statements.iter().enumerate() {
            list_touches(self.ev.f, index, statement.block, &mut touches);
        }
        let mark = self.ev.mark();
        for precise in [true, false] {
            let size = 16 + self.counts.len() as u64 + touches.len() as u64 / 8;
            let found = self.guarded_by(
                (self.options.budget / 16).saturating_mul(size),
                self.entry,
                |this| {
                    let ((memory, exceptions), assumed) =
                        this.verified(Some(32), |this| this.memory(&touches, precise))?;
                    Ok((memory, this.in_bounds(assumed, exceptions)?))
                },
            )?;
            if let Ok(((arrays, accesses), in_bounds)) = found
                && self.covers_loops(valid, &in_bounds)?
            {
                for (touch, access) in touches.iter().zip(accesses) {
                    self.parts.statements[touch.statement].accesses.push(access);
                }
                return Ok(Some((arrays, in_bounds)));
            }
            self.ev.rewind(mark, &[]);
        }
        Ok(None)
    }

    /// Whether each loop that a valid run enters is also entered by one that is `in_bounds`. A
    /// rewrite needs that only of the outermost.
    fn covers_loops(&mut self, valid: &Set, in_bounds: &Set) -> Result<bool, Error> {
        if in_bounds.plain_is_universe()? {
            return Ok(true);
        }
        let entered = self.parts.loops.iter().filter(|found| !found.never_valid);
        let headers: Vec<_> = entered.map(|found| found.header).collect();
        let mut lost = self.never_valid(&valid.clone().intersect(in_bounds.clone())?, &headers)?;
        if !lost.is_empty() {
            // A loop that no run at all enters is no loss.
            let empty = self.guarded(self.entry, |this| this.never_entered(valid, &lost))?;
            lost.retain(|header| !empty.as_ref().is_ok_and(|empty| empty.contains(header)));
        }
        let lost = self.parts.loops.iter_mut().filter(|found| lost.contains(&found.header));
        let lost: Vec<_> = lost.collect();
        let covers = lost.iter().all(|found| self.options.for_rewriting && found.depth > 0)
            && !in_bounds.plain_is_empty()?;
        lost.into_iter().for_each(|found| found.never_valid = covers);
        Ok(covers)
    }

    /// The parameter values for which the relations hold.
    fn in_bounds(&mut self, mut assumed: Vec<Set>, exceptions: InvalidContext) -> Outcome<Set> {
        let InvalidContext { always, too_large: [by_product, by_size] } = exceptions;
        assumed.extend(always);
        let valid = self.all_but(assumed)?;
        if by_product.is_empty() {
            return Ok(valid);
        }
        let small = self.all_but(by_size)?.union(self.all_but(by_product)?)?;
        tidy(valid.intersect(small)?)
    }

    fn memory(
        &mut self,
        touches: &[MemoryAccess],
        precise: bool,
    ) -> Outcome<(Memory, InvalidContext)> {
        let mut exceptions = InvalidContext::default();
        let mut accesses = Vec::new();
        let mut groups: Vec<(Value, Vec<usize>)> = Vec::new();
        let mut positions = FxHashMap::default();
        for (position, touch) in touches.iter().enumerate() {
            let MemoryAccess { instruction, index, kind, .. } = *touch;
            accesses.push(Access { instruction, index, kind, target: None, exact: false });
            if let Some(base) = touch.address.and_then(|address| self.base_of(address)) {
                let group = *positions.entry(base).or_insert(groups.len());
                groups.extend((group == groups.len()).then(|| (base, Vec::new())));
                groups[group].1.push(position);
            }
        }
        let (mut arrays, mut names) = (Vec::new(), Names::default());
        for (base, members) in groups {
            let mut footprints = Vec::new();
            for touch in members.iter().map(|&member| &touches[member]) {
                let footprint =
                    if precise { known(self.footprint(touch, base))?.ok() } else { None };
                footprints.push(footprint.flatten());
            }
            let Layout { element_bytes, sizes, subscripts } =
                self.layout(footprints, &mut exceptions)?;
            let name = names.prefixed("MemRef_", self.ev.f.value_name(base));
            for (&member, subscripts) in members.iter().zip(subscripts) {
                let statement = &self.parts.statements[touches[member].statement];
                let (tuple, dims) = (statement.name.clone(), statement.loops.len());
                accesses[member].exact = subscripts.is_some();
                let relation = self.relation(dims, sizes.len() + 1, subscripts)?;
                let relation = relation.set_tuple_name(DimType::In, &tuple)?;
                accesses[member].target =
                    Some((arrays.len(), relation.set_tuple_name(DimType::Out, &name)?));
            }
            let mut inner_sizes = Vec::new();
            for size in &sizes {
                inner_sizes.push(self.ev.isl.of_parameters(size)?);
                self.parts.note_parameters(inner_sizes[inner_sizes.len() - 1].space()?)?;
            }
            arrays.push(Array { name, base, element_bytes, inner_sizes });
        }
        Ok(((arrays, accesses), exceptions))
    }

    /// `{ [counters] -> [s0, .., sk + e] : 0 <= e < extent }`, or to every element.
    fn relation(
        &mut self,
        dims: usize,
        rank: usize,
        subscripts: Option<(Vec<LinExpr>, LinExpr)>,
    ) -> Outcome<Map> {
        let mut relation = Map::from_domain(self.ev.isl.universe(dims)?)?;
        let Some((subscripts, extent)) = subscripts else {
            return Ok(relation.add_dims(DimType::Out, rank)?.drop_unused_params()?);
        };
        for (position, subscript) in subscripts.iter().enumerate() {
            let first = self.ev.isl.function(subscript, dims)?;
            let part = if position + 1 < rank || extent == LinExpr::number(1) {
                Map::from_pw_aff(first)?
            } else {
                let element = LinExpr::from(self.ev.isl.vars.counter(0));
                let element = self.ev.isl.function(&element, 1)?;
                let end = self.ev.isl.function(&(subscript + &extent), dims)?;
                first.le_map(element.clone())?.intersect(end.gt_map(element)?)?
            };
            relation = if position == 0 { part } else { relation.flat_range_product(part)? };
        }
        if relation.n_basic_map()? > 1 {
            relation = relation.coalesce()?;
        }
        let relation = relation.drop_unused_params()?;
        self.parts.note_parameters(relation.space()?)?;
        Ok(relation)
    }

    /// The one address, fixed during a visit, that `address` is always an offset of.
    fn base_of(&self, address: Value) -> Option<Value> {
        let f = self.ev.f;
        let search = |through_fixed: bool| {
            let (mut work, mut seen, mut base) = (vec![address], FxHashSet::default(), None);
            while let Some(value) = work.pop().map(|value| underlying_object(f, value)) {
                let inside =
                    f.block_of(value).is_some_and(|block| self.ev.blocks.contains_key(&block));
                let open = inside && (through_fixed || !self.ev.is_invariant(value));
                match *f.op(value) {
                    _ if !seen.insert(value) => {}
                    _ if seen.len() > MAX_MERGES => return None,
                    Op::Undefined => {}
                    Op::Select(_, yes, no) if open => work.extend([yes, no]),
                    Op::Param(_)
                        if open
                            && (f.block_of(value) != Some(self.entry)
                                || !self.ev.is_invariant(value)) =>
                    {
                        work.extend(f.incoming(value).map(|input| input.1));
                    }
                    _ if base.replace(value).is_some() => return None,
                    _ => {}
                }
            }
            base.filter(|&base| self.ev.is_invariant(base) && f.constant(base).is_none())
        };
        search(true).or_else(|| search(false))
    }

    /// The bytes that `touch` covers, relative to `base`.
    fn footprint(&mut self, touch: &MemoryAccess, base: Value) -> Outcome<Option<Footprint>> {
        let at: DomainId = self.ev.blocks[&self.parts.statements[touch.statement].block];
        let (Some(mut address), false) = (touch.address, self.ev.domains[at].empty) else {
            return Ok(None);
        };
        let extent = match touch.extent {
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
        let fill = touch.index.is_none();
        Ok(Some(Footprint { at, parts, extent, scales, modulo_bits: bits, fill }))
    }
}

fn list_touches(
    f: &Function,
    statement: usize,
    block: crate::ir::Block,
    touches: &mut Vec<MemoryAccess>,
) {
    use AccessKind::{Read, Write};
    let mut indices = 0..;
    for &instruction in f.instructions(block) {
        let mut add = |index, kind, address, extent| {
            touches.push(MemoryAccess { statement, instruction, index, kind, address, extent });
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
