//! Showing by interval arithmetic that a plan's bounds fit 64 bits and its tests 128.
//!
//! Where the parameters' types do not show it, first tests limit the parameters. A product is
//! limited as a whole: `n * m * p <= 2^60` admits every array that fits in memory, whereas the
//! `2^20` for each factor that would imply it does not.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::hint::Hint;
use super::plan::Node;
use super::scan::{Probe, Scan};
use super::stages::{Stage, Stages};
use super::temporary::Temporary;
use super::test::{Purpose, Test};
use crate::ParameterSource;
use crate::ir::cfg::Edge;
use crate::ir::{Type, Value};
use crate::limits::MEMORY_BITS;
use crate::program::expr::{Range, Ranges, type_range};
use crate::program::original::Original;
use crate::program::{Body, Expr, ExprOp, Step};

/// The bits that parameters may have, in the order in which they are tried, and whether products
/// are limited too. 127 is no limit, and 60 leaves room for a sum of eight.
const ATTEMPTS: [(u32, bool); 9] = [
    (127, false),
    (60, false),
    (MEMORY_BITS, false),
    (60, true),
    (MEMORY_BITS, true),
    (40, true),
    (31, true),
    (24, true),
    (16, true),
];
/// The least limit on an address: real ones are that large.
const ADDRESS_BITS: u32 = 57;

/// All that a plan computes.
pub(super) struct Arithmetic<'a> {
    pub original: &'a Original<'a>,
    pub root: &'a Node,
    pub bodies: &'a [Body],
    /// Their subscripts need no check: each part of one is less than the size, which a test limits.
    pub temporaries: &'a [Temporary],
    pub exits: &'a [(Edge, Expr)],
    pub conditions: &'a [(Purpose, Expr)],
    /// They come after the conditions.
    pub scans: &'a [(Purpose, Scan)],
    pub stages: &'a Stages,
}

/// What the first tests allow.
#[derive(Clone)]
struct Limits {
    /// The bits in each parameter's magnitude.
    parameters: FxHashMap<Value, u32>,
    /// The products that are limited, each after those inside it, and the bits of each.
    products: Vec<Expr>,
    product_bits: u32,
}

impl Arithmetic<'_> {
    /// The values that it reads.
    pub fn values(&self) -> Vec<Value> {
        let mut values: Vec<_> = self.inputs().into_iter().map(|input| input.0).collect();
        values.dedup();
        values
    }

    /// The same, and whether as signed.
    fn inputs(&self) -> BTreeSet<(Value, bool)> {
        let mut inputs = BTreeSet::new();
        self.walk(&mut |part| {
            if let Expr::Input { value, signed } = *part {
                inputs.insert((value, signed));
            }
        });
        inputs
    }

    /// The tests, each with its stage, less those that always hold. A stage tests its limits, and then
    /// the guard of the next or else the conditions. `None` if no limits are enough.
    pub fn tests(&self) -> Option<Vec<(usize, Test)>> {
        let inputs = self.inputs();
        let parameters =
            self.original.scop().parameters().iter().filter_map(|p| match *p.source() {
                ParameterSource::Value { value, .. } => Some(value),
                _ => None,
            });
        let works = |limits: &Limits| self.tests_within(limits, &inputs).is_some();
        let mut attempts = ATTEMPTS.into_iter().map(|(bits, with_products)| Limits {
            parameters: parameters.clone().map(|value| (value, bits)).collect(),
            products: if with_products { self.products() } else { Vec::new() },
            product_bits: bits.max(MEMORY_BITS),
        });
        let mut limits = attempts.find(works)?;

        // A parameter keeps a low limit only if it is itself to blame, as n is in `i < n << 30`.
        for value in parameters {
            let own = limits.parameters[&value];
            let raised = ATTEMPTS.iter().filter(|a| a.1 && own < a.0 && a.0 <= MEMORY_BITS);
            let mut raised = raised.map(|&(bits, _)| {
                let mut raised = limits.clone();
                raised.parameters.insert(value, bits);
                raised
            });
            limits = raised.find(works).unwrap_or(limits);
        }
        for at in (0..limits.products.len()).rev() {
            let product = limits.products.remove(at);
            if !works(&limits) {
                limits.products.insert(at, product);
            }
        }
        self.tests_within(&limits, &inputs)
    }

    fn walk(&self, visit: &mut dyn FnMut(&Expr)) {
        (self.conditions.iter().chain(&self.stages.guards)).for_each(|own| own.1.walk(visit));
        self.exits.iter().for_each(|exit| exit.1.walk(visit));
        self.temporaries.iter().for_each(|temporary| temporary.elements().walk(visit));
        each_expr(self.root, &|body| formulas(&self.bodies[body]).collect(), &mut |expr| {
            expr.walk(visit)
        });
        for (_, scan) in self.scans {
            let of = |probe: usize| {
                wide_parts(&scan.probes[probe]).chain([&scan.probes[probe].offset]).collect()
            };
            each_expr(&scan.root, &of, &mut |expr| expr.walk(visit));
            scan.probes
                .iter()
                .for_each(|own| visit(&Expr::Input { value: own.table, signed: false }));
        }
    }

    /// The products without a counter, by their stages, each after those inside it.
    fn products(&self) -> Vec<Expr> {
        let mut products = Vec::new();
        self.walk(&mut |part| {
            if matches!(part, Expr::Binary(ExprOp::Mul, _)) {
                let (mut size, mut counts) = (0, false);
                part.walk(&mut |inner| {
                    size += 1;
                    counts |= matches!(inner, Expr::Counter(_));
                });
                if !counts && products.iter().all(|(_, known)| known != part) {
                    products.push((size, part.clone()));
                }
            }
        });
        products.sort_by_cached_key(|(size, product)| (self.stages.of(product), *size));
        products.into_iter().map(|product| product.1).collect()
    }

    fn tests_within(
        &self,
        limits: &Limits,
        inputs: &BTreeSet<(Value, bool)>,
    ) -> Option<Vec<(usize, Test)>> {
        let f = self.original.region.f;
        let whole = |value, signed| type_range(f.ty(value).bits()?, signed);
        let limited = |value, signed| {
            let (low, high) = whole(value, signed)?;
            let (least, greatest) = match (limits.parameters.get(&value), f.ty(value)) {
                (None, _) => return Some((low, high)),
                (Some(&bits), Type::Ptr(_)) => type_range(bits.max(ADDRESS_BITS) + 1, true)?,
                (Some(&bits), _) => type_range(bits + 1, true)?,
            };
            Some((low.max(least), high.min(greatest)))
        };
        let product_range = type_range(limits.product_bits + 1, true)?;
        let after = Ranges {
            input: &limited,
            products: (&limits.products, product_range),
            counters: &[],
            bits: 64,
        };
        fits(self.root, after, &|body, ranges| {
            formulas(&self.bodies[body]).try_for_each(|expr| expr.range(ranges).map(drop))
        })?;
        for (_, scan) in self.scans {
            fits(&scan.root, after, &|probe, ranges| {
                let probe = &scan.probes[probe];
                probe.offset.range(ranges)?;
                let counters = &[ranges.counters, &[whole(probe.like, probe.signed)?]].concat();
                let wide = Ranges { counters, bits: 128, ..ranges };
                wide_parts(probe).try_for_each(|expr| expr.range(wide).map(drop))
            })?;
        }
        self.exits.iter().try_for_each(|exit| exit.1.range(after).map(drop))?;
        self.temporaries.iter().try_for_each(|own| own.elements().range(after).map(drop))?;

        let mut tests = Vec::new();
        let mut add = |stage, purpose, condition: Option<Expr>, known: Ranges| {
            let Some(condition) = condition else { return Some(()) };
            let range = |bits| Some((bits, condition.range(Ranges { bits, ..known })?));
            let (bits, range) = range(64).or_else(|| range(128))?;
            let test = Test { purpose, condition, bits, scan: None, next: Stage::default() };
            tests.extend((range != (1, 1)).then_some((stage, test)));
            Some(())
        };
        let after_products =
            |count| Ranges { products: (&limits.products[..count], product_range), ..after };
        let stages = self.stages;
        let guards = stages.guards.iter().map(std::slice::from_ref);
        for (stage, conditions) in guards.chain([self.conditions]).enumerate() {
            let mut parts = Vec::new();
            for &(value, signed) in inputs.iter().filter(|own| stages.of_input(own.0) == stage) {
                let input = Expr::Input { value, signed };
                parts.extend(within(&input, whole(value, signed)?, limited(value, signed)?));
            }
            let all = parts.into_iter().reduce(|a, b| a.with(ExprOp::And, b));
            add(stage, Purpose::NoOverflow, all, Ranges { input: &whole, ..after_products(0) })?;
            let products = limits.products.iter().enumerate();
            for (at, product) in products.filter(|(_, product)| stages.of(product) == stage) {
                let known = after_products(at);
                let range = product.range(Ranges { bits: 128, ..known })?;
                add(stage, Purpose::NoOverflow, within(product, range, product_range), known)?;
            }
            for (purpose, condition) in conditions {
                add(stage, *purpose, Some(condition.clone()), after)?;
            }
        }
        for (purpose, scan) in self.scans.iter().cloned() {
            let (condition, scan, next) = (Expr::Const(0), Some(scan), Stage::default());
            tests.push((stages.guards.len(), Test { purpose, condition, bits: 64, scan, next }));
        }
        Some(tests)
    }
}

/// The condition that an expression, which lies in `known`, lies in `wanted`. `None` if it must.
fn within(expr: &Expr, known: Range, wanted: Range) -> Option<Expr> {
    let above = (wanted.0 > known.0).then(|| Expr::Const(wanted.0).with(ExprOp::Le, expr.clone()));
    let below = (wanted.1 < known.1).then(|| expr.clone().with(ExprOp::Le, Expr::Const(wanted.1)));
    above.into_iter().chain(below).reduce(|a, b| a.with(ExprOp::And, b))
}

fn formulas(body: &Body) -> impl Iterator<Item = &Expr> {
    let steps = body.pieces.iter().flat_map(|piece| &piece.steps);
    steps.filter_map(|step| if let Step::Affine(_, expr) = step { Some(expr) } else { None })
}

fn wide_parts(probe: &Probe) -> impl Iterator<Item = &Expr> {
    probe.span().into_iter().flatten().chain([&probe.condition])
}

/// `bodies` gives the expressions of what a [`Node::Run`] names.
fn each_expr<'e>(
    node: &'e Node,
    bodies: &dyn Fn(usize) -> Vec<&'e Expr>,
    visit: &mut dyn FnMut(&Expr),
) {
    match node {
        Node::Sequence(nodes) => nodes.iter().for_each(|node| each_expr(node, bodies, visit)),
        Node::For { start, end, body, .. } => {
            [start, end].into_iter().for_each(&mut *visit);
            each_expr(body, bodies, visit);
        }
        Node::Hinted { hint: Hint::Threads { worth: condition, .. }, body } => {
            visit(condition);
            each_expr(body, bodies, visit);
        }
        Node::Parallel { body, .. } | Node::Mark { body, .. } | Node::Hinted { body, .. } => {
            each_expr(body, bodies, visit)
        }
        Node::If(condition, arms) => {
            visit(condition);
            arms.iter().for_each(|arm| each_expr(arm, bodies, visit));
        }
        Node::Run { body, counters } => {
            counters.iter().chain(bodies(*body)).for_each(visit);
        }
    }
}

/// `Some` if nothing that a node computes overflows. `run` says so of what a [`Node::Run`] names, for
/// the ranges of its counters.
fn fits(node: &Node, ranges: Ranges, run: &dyn Fn(usize, Ranges) -> Option<()>) -> Option<()> {
    match node {
        Node::Sequence(nodes) => nodes.iter().try_for_each(|node| fits(node, ranges, run)),
        Node::For { start, end, step, body } => {
            let (low, high) = (start.range(ranges)?.0, end.range(ranges)?.1 - 1);
            Expr::Const(high + i128::from(*step)).range(ranges)?;
            let counters = [ranges.counters, &[(low, high.max(low))]].concat();
            fits(body, Ranges { counters: &counters, ..ranges }, run)
        }
        Node::Hinted { hint: Hint::Threads { worth: condition, .. }, body } => {
            condition.range(ranges)?;
            fits(body, ranges, run)
        }
        Node::Parallel { body, .. } | Node::Mark { body, .. } | Node::Hinted { body, .. } => {
            fits(body, ranges, run)
        }
        Node::If(condition, arms) => {
            condition.range(ranges)?;
            arms.iter().try_for_each(|arm| fits(arm, ranges, run))
        }
        Node::Run { body, counters } => {
            let old: Vec<_> = counters.iter().map(|c| c.range(ranges)).collect::<Option<_>>()?;
            run(*body, Ranges { counters: &old, ..ranges })
        }
    }
}
