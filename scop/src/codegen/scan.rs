//! The tests that walk over the tables of rows behind pointers.

use isl_safe::{DimType, Map, MultiUnionPwAff, Schedule, UnionMap};

use super::ast::{self, Tree};
use super::plan::Node;
use super::test::Purpose;
use crate::ir::Value;
use crate::program::original::Original;
use crate::program::rows::Reading;
use crate::program::{Expr, ExprOp, Refusal};

/// A [`Test`](super::Test) that is a loop: over the addresses of some rows, or over their lengths.
///
/// Run the [`root`](Self::root), and fail at the first probe whose condition is 0: the later ones could
/// trap. In the end, fail if a written [`span`](Probe::span) overlaps any other span.
#[derive(Clone, Debug)]
pub struct Scan {
    pub(super) root: Node,
    pub(super) probes: Vec<Probe>,
}

impl Scan {
    /// Its loops, whose expressions fit 64 bits. Each [`Node::Run`] names a probe, and has the
    /// subscripts of one element of a table as its counters.
    pub fn root(&self) -> &Node {
        &self.root
    }

    /// What [`Node::Run`] refers to by position.
    pub fn probes(&self) -> &[Probe] {
        &self.probes
    }
}

/// One load of a [`Scan`]. In its expressions, the first [`Expr::Counter`]s are those of the
/// [`Node::Run`]. The next one is what it has loaded, frozen and as an integer.
#[derive(Clone, Debug)]
pub struct Probe {
    pub(super) like: Value,
    pub(super) signed: bool,
    pub(super) table: Value,
    pub(super) offset: Expr,
    pub(super) condition: Expr,
    pub(super) span: Option<([Expr; 2], bool)>,
}

impl Probe {
    /// An old load of the same type.
    pub fn like(&self) -> Value {
        self.like
    }

    /// Whether the loaded bits are read as a signed number.
    pub fn is_signed(&self) -> bool {
        self.signed
    }

    /// The address of the table, which is one of the inputs of the plan or of an earlier test.
    pub fn table(&self) -> Value {
        self.table
    }

    /// The bytes from there to what it loads. This fits 64 bits.
    pub fn offset(&self) -> &Expr {
        &self.offset
    }

    /// It is 0 where the old nest must run, and fits 128 bits.
    pub fn condition(&self) -> &Expr {
        &self.condition
    }

    /// The first address that is touched in a row, and that behind the last. Their parts fit 128 bits.
    /// Where the condition holds, they themselves fit 64 without a sign.
    pub fn span(&self) -> Option<&[Expr; 2]> {
        self.span.as_ref().map(|span| &span.0)
    }

    /// Whether its span is written.
    pub fn is_written(&self) -> bool {
        self.span.as_ref().is_some_and(|span| span.1)
    }
}

/// The scans that a program needs. Only a `new_order` relies on its rows being apart from each other.
pub(super) fn scans(original: &Original, new_order: bool) -> Result<Vec<(Purpose, Scan)>, Refusal> {
    let (readings, mut scans) = (&original.readings, Vec::new());
    if !readings.each.is_empty() {
        let times = readings.each.iter().map(|reading| reading.times.clone());
        scans.push((Purpose::EachRow, scan(original, &readings.each, vec![times.collect()])?));
    }
    if new_order && readings.apart.iter().any(|own| matches!(own.span, Some((_, true)))) {
        // Table by table and each from its start, as rows are most often allocated.
        let mut tables = Vec::new();
        for readings in readings.apart.chunk_by(|a, b| a.array == b.array) {
            let order = readings.iter().map(|own| own.times.clone().domain()?.identity());
            tables.push(order.collect::<Result<_, _>>()?);
        }
        scans.push((Purpose::RowsApart, scan(original, &readings.apart, tables)?));
    }
    Ok(scans)
}

/// `orders` has one map for each reading, in groups that run one after another.
fn scan(original: &Original, readings: &[Reading], orders: Vec<Vec<Map>>) -> Result<Scan, Refusal> {
    let names: Vec<_> = (0..readings.len()).map(|at| format!("Probe{at}")).collect();
    let mut tree =
        Tree::new(&original.translator, names.iter().map(String::as_str).zip(0..).collect());
    let (mut unused, mut nodes) = (names.iter(), Vec::new());
    for group in orders {
        let mut order = UnionMap::empty(original.assumed.space()?)?;
        for (own, name) in group.into_iter().zip(&mut unused) {
            order = order.add_map(own.set_tuple_name(DimType::In, name)?)?;
        }
        let schedule = Schedule::from_domain(order.clone().domain()?)?;
        let schedule = schedule.insert_partial_schedule(MultiUnionPwAff::from_union_map(order)?)?;
        let ast = ast::build(&schedule, &original.assumed, false, None)?;
        nodes.push(tree.node(&ast, &original.assumed)?);
    }
    let probes = readings.iter().map(|reading| probe(original, reading));
    Ok(Scan { root: Node::Sequence(nodes), probes: probes.collect::<Result<_, _>>()? })
}

fn probe(original: &Original, reading: &Reading) -> Result<Probe, Refusal> {
    let Reading { array, load, signed, condition, span, .. } = reading.clone();
    let table = &original.scop().arrays()[array];
    let mut element = Expr::Counter(0);
    for (size, depth) in table.inner_sizes().iter().zip(1..) {
        let size = original.translator.function(size)?;
        element = element.with(ExprOp::Mul, size).with(ExprOp::Add, Expr::Counter(depth));
    }
    let offset = element.with(ExprOp::Mul, Expr::Const(table.element_bytes().into()));
    Ok(Probe { like: load, signed, table: table.base(), offset, condition, span })
}
