//! What each instruction reads and writes, as relations from instances to array elements.

use isl_safe::{DimType, Map, PwAff};
use rustc_hash::FxHashMap;

use super::apart::Rows;
use super::delinearize::{Delinearizer, Footprint, InvalidContext, Layout, Subscripts, relation};
use super::polish::Polisher;
use super::routes::{ArrayKey, Route};
use super::tables::{LoadedBases, Routing};
use super::{Access, AccessKind, Array, Statement};
use crate::ir::{Block, Effects, Function, Op, Type, Value};
use crate::presburger::{LinExpr, Names};
use crate::scev::{Evaluator, Lookup, Outcome, modelled};

/// How many bytes an instruction touches.
#[derive(Clone, Copy)]
enum Extent {
    Bytes(u32),
    Length(Value),
    Unknown,
    /// C's `errno` and nothing else, at an address that is not known.
    Errno,
}

/// One way in which an instruction touches memory. Without an address, it may touch any.
pub(super) struct MemoryAccess {
    /// The position of its statement.
    pub statement: usize,
    pub instruction: Value,
    index: Option<usize>,
    pub kind: AccessKind,
    pub address: Option<Value>,
    extent: Extent,
}

/// The model of a region's accesses.
pub(super) struct Accesses {
    pub arrays: Vec<Array>,
    /// One for each that was listed.
    pub accesses: Vec<Access>,
    pub invalid: InvalidContext,
    pub rows: Rows,
}

/// An access by one of its routes, or the load of a row's address as that access sees it.
#[derive(Clone, Copy)]
struct Item<'r> {
    statement: &'r Statement,
    route: &'r Route,
    extent: Extent,
    /// Whether it is a fill, a copy or a call.
    fill: bool,
    writes: bool,
    /// Whether it loads the address of a row.
    is_table: bool,
    /// The position of the item that loads its row's address.
    table: Option<usize>,
}

/// What an item touches: `{ Stmt[counters] -> MemRef[subscripts] }`.
#[derive(Clone)]
struct Target {
    array: usize,
    relation: Map,
    exact: bool,
    /// The same by the array's strides, if it has any.
    strided: Option<(Map, bool)>,
}

/// One attempt at the accesses of a region.
pub(super) struct Builder<'e, 'r> {
    pub ev: Evaluator<'e>,
    pub statements: &'r [Statement],
    pub polisher: &'r mut Polisher,
    pub for_rewriting: bool,
    /// Whether rows behind pointers are arrays.
    pub with_rows: bool,
}

impl Builder<'_, '_> {
    /// Groups the `listed` accesses into arrays by their bases. Without `with_subscripts`, each may
    /// touch the whole of its array.
    pub fn model(mut self, listed: &[MemoryAccess], with_subscripts: bool) -> Outcome<Accesses> {
        let (f, statements) = (self.ev.f, self.statements);
        let loaded = match (self.with_rows, self.for_rewriting) {
            (false, _) => LoadedBases::None,
            (true, true) => LoadedBases::Rows,
            (true, false) => LoadedBases::RowsAndCells,
        };
        let routing = Routing::new(&mut self.ev, statements, listed, loaded)?;
        let (mut items, mut own_items) = (Vec::new(), Vec::new());
        for (access, routes) in listed.iter().zip(&routing.routes) {
            let (statement, fill) = (&statements[access.statement], access.index.is_none());
            let (extent, writes) = (access.extent, access.kind == AccessKind::Write);
            let item = |route| Item {
                statement,
                route,
                extent,
                fill,
                writes,
                is_table: false,
                table: None,
            };
            own_items
                .push(Vec::from_iter(routes.iter().map(|own| item(own).add_to(&mut items, f))));
        }
        // A table's first item comes before any of its rows'.
        let mut groups: Vec<(ArrayKey, Vec<usize>)> = Vec::new();
        let mut positions = FxHashMap::default();
        for (position, item) in items.iter().enumerate() {
            let group = *positions.entry(item.route.key).or_insert(groups.len());
            groups.extend((group == groups.len()).then(|| (item.route.key, Vec::new())));
            groups[group].1.push(position);
        }

        let (mut arrays, mut names) = (Vec::<Array>::new(), Names::default());
        let (mut invalid, mut targets) = (InvalidContext::default(), vec![None; items.len()]);
        let mut flats = vec![None; items.len()];
        for (key, members) in groups {
            let mut footprints = Vec::new();
            for item in members.iter().map(|&member| &items[member]) {
                let footprint =
                    if with_subscripts { modelled(self.footprint(item))?.ok() } else { None };
                footprints.push(footprint.flatten());
            }
            // The subscripts of rows behind pointers, and of their table, are those of rows.
            let with_strides = key.levels == 0 && members.iter().all(|&at| !items[at].is_table);
            let (Layout { element_bytes, sizes, strides, subscripts }, flat) =
                Delinearizer { domains: &mut self.ev.domains, for_rewriting: self.for_rewriting }
                    .layout(footprints, with_strides, &mut invalid)?;
            let name = [f.value_name(key.base), &"_rows".repeat(key.levels)].concat();
            let name = names.prefixed("MemRef_", &name);
            for ((&member, subscripts), flat) in members.iter().zip(subscripts).zip(flat) {
                let item = &items[member];
                let table = item.table.and_then(|table| targets[table].as_ref());
                let mut target = |rank, subscripts: Option<Subscripts>| {
                    let exact = subscripts.as_ref().is_some_and(|own| own.choices.is_empty());
                    let dims = item.statement.loops.len();
                    let relation = relation(&mut self.ev.domains, dims, rank, subscripts)?;
                    self.polisher.note_parameters(relation.space()?)?;
                    let own = Target { array: arrays.len(), relation, exact, strided: None };
                    self.on_route(item, table, own, &name)
                };
                flats[member] = flat.map(|own| target(1, Some(own))).transpose()?;
                targets[member] = Some(if strides.is_empty() {
                    target(sizes.len() + 1, subscripts)?
                } else {
                    let Target { relation, exact, .. } = target(strides.len(), subscripts)?;
                    Target { strided: Some((relation, exact)), ..target(1, None)? }
                });
            }
            let (inner_sizes, strides) = (self.functions(&sizes)?, self.functions(&strides)?);
            let row = items[members[0]].route.table.as_ref();
            let (base, table) =
                (row.map_or(key.base, |row| row.0), row.map(|row| positions[&row.1.key]));
            let swapped_in_memory = table.is_none() && !self.ev.invariance.is_invariant(base);
            arrays.push(Array {
                name,
                base,
                element_bytes,
                inner_sizes,
                strides,
                table,
                swapped_in_memory,
            });
        }

        let mut accesses = Vec::new();
        for (&MemoryAccess { instruction, index, kind, extent, .. }, own) in
            listed.iter().zip(own_items)
        {
            let access = |target: Option<Target>, flat: Option<Target>, alternatives| Access {
                instruction,
                index,
                kind,
                exact: target.as_ref().is_some_and(|target| target.exact),
                strided: target.as_ref().and_then(|target| target.strided.clone()),
                flat: flat.map(|flat| flat.relation),
                target: target.map(|target| (target.array, target.relation)),
                alternatives,
                only_errno: matches!(extent, Extent::Errno),
            };
            let mut each: Vec<_> = own
                .iter()
                .map(|&at| access(targets[at].take(), flats[at].take(), Vec::new()))
                .collect();
            accesses.push(if each.len() == 1 { each.remove(0) } else { access(None, None, each) });
        }
        let base = |key| arrays[positions[&key]].base;
        let assumed_apart = routing.assumed_apart.iter().map(|pair| pair.map(base)).collect();
        let bases = routing.rows().map(|(load, key)| (load, base(key))).collect();
        Ok(Accesses { arrays, accesses, invalid, rows: Rows { assumed_apart, bases } })
    }

    /// Completes what an item touches from its base: with the element of its `table` in front, for
    /// the instances that take its route, and with the names of the tuples.
    fn on_route(
        &mut self,
        item: &Item<'_>,
        table: Option<&Target>,
        Target { array, mut relation, mut exact, strided }: Target,
        name: &str,
    ) -> Outcome<Target> {
        relation = relation.set_tuple_name(DimType::In, &item.statement.name)?;
        if let Some(table) = table {
            // An address that spans several of the table's elements is known by the first.
            let row = table.relation.clone();
            let row = if table.exact && !row.is_single_valued()? { row.lexmin()? } else { row };
            relation = row.flat_range_product(relation)?;
            exact &= table.exact;
        } else if !item.route.conditions.is_empty() {
            let dims = item.statement.loops.len();
            let mut taken = self.ev.domains.universe(dims)?;
            for condition in &item.route.conditions {
                taken = condition.apply(&mut self.ev.domains.isl(), taken, dims)?;
            }
            let taken = taken.set_tuple_name(&item.statement.name)?;
            relation = relation.intersect_domain(taken)?.drop_unused_params()?;
            self.polisher.note_parameters(relation.space()?)?;
            exact &= item.route.is_certain;
        }
        Ok(Target { array, relation: relation.set_tuple_name(DimType::Out, name)?, exact, strided })
    }

    /// Sizes or strides, as functions of the parameters.
    fn functions(&mut self, exprs: &[LinExpr]) -> Outcome<Vec<PwAff>> {
        let mut functions = Vec::new();
        for expr in exprs {
            let function = self.ev.domains.isl().of_parameters(expr)?;
            self.polisher.note_parameters(function.space()?)?;
            functions.push(function);
        }
        Ok(functions)
    }

    /// The bytes that an item covers, relative to its base or its row's.
    fn footprint(&mut self, item: &Item<'_>) -> Outcome<Option<Footprint>> {
        let mut at = self.ev.control[item.statement.block];
        for condition in &item.route.conditions {
            at = self.ev.domains.restrict(at, condition);
        }
        let extent = match item.extent {
            _ if self.ev.domains[at].is_known_empty() => return Ok(None),
            Extent::Bytes(bytes) => LinExpr::number(bytes),
            Extent::Length(length) => self.ev.number(length, false, at)?,
            Extent::Unknown | Extent::Errno => return Ok(None),
        };
        let (Item { fill, writes, .. }, mut lookup) = (*item, Lookup::new(at));
        let (parts, scales, modulo_bits, choices) = Default::default();
        let mut footprint =
            Footprint { at, parts, extent, scales, modulo_bits, fill, writes, choices };
        for &leg in &item.route.legs {
            self.ev.relative_to(leg[1], |ev| footprint.add_offset(ev, &mut lookup, leg))?;
        }
        // A run-time test reads each address that the relation of a table gives.
        if item.is_table && !lookup.choices.is_empty() {
            return Ok(None);
        }
        Ok(footprint.with_choices(&mut self.ev.domains, lookup))
    }
}

impl Item<'_> {
    /// Appends it after the items of its tables, and returns its position.
    fn add_to(mut self, items: &mut Vec<Self>, f: &Function) -> usize {
        if let Some((load, route)) = &self.route.table
            && let Op::Load { bytes, .. } = *f.op(*load)
        {
            let table = Item {
                route,
                extent: Extent::Bytes(bytes),
                fill: false,
                writes: false,
                is_table: true,
                ..self
            };
            self.table = Some(table.add_to(items, f));
        }
        items.push(self);
        items.len() - 1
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
                        if kind == Write && effects.contains(Effects::WRITES_ERRNO) {
                            add(None, kind, None, Extent::Errno);
                        }
                    }
                }
            }
            _ => {}
        }
    }
}
