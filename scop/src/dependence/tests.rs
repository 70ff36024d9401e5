//! The dependences that small polyhedra give are held against those of ISL alone, on random nests.

use std::fmt::Write;

use isl_safe::{Context, Map, Set};
use proptest::prelude::*;

use super::{Dependence, Dependences};
use crate::Options;
use crate::presburger::tests::seeded;

/// The coefficients of `n` and of the two outermost counters, and a constant.
type Sum = ([i64; 3], i64);

#[derive(Clone, Debug)]
enum Node {
    /// Stores the running total at `a[row][column]`, or else adds that element to it.
    Access { writes: bool, row: Sum, column: Sum, in_other_array: bool },
    /// Counts from 0 while it is below its bound, and tests at the top or at the bottom.
    Loop { bound: Sum, rotated: bool, body: Vec<Node> },
    /// Runs if a sum is positive, or else if the total is.
    If { positive: Option<Sum>, body: Vec<Node> },
}

fn sum(of_n: impl Strategy<Value = i64> + Clone) -> impl Strategy<Value = Sum> + Clone {
    let counter = prop_oneof![10 => Just(0_i64), 10 => Just(1), 2 => Just(-1), 1 => Just(2)];
    (of_n, counter.clone(), counter, 0..=2_i64).prop_map(|(n, i, j, c)| ([n, i, j], c))
}

fn nest() -> impl Strategy<Value = Node> {
    let body = |inner: BoxedStrategy<Node>| proptest::collection::vec(inner, 1..=3);
    let access = (any::<bool>(), sum(Just(0)), sum(Just(0)), proptest::bool::weighted(0.15))
        .prop_map(|(writes, row, column, in_other_array)| Node::Access {
            writes,
            row,
            column,
            in_other_array,
        })
        .boxed();
    let guarded = (proptest::option::weighted(0.7, sum(-1..=1_i64)), body(access.clone()));
    let statement = prop_oneof![4 => access, 1 => guarded.prop_map(|(positive, body)| Node::If { positive, body })].boxed();
    let around =
        |inner| {
            (sum(0..=1_i64), any::<bool>(), body(inner))
                .prop_map(|(bound, rotated, body)| Node::Loop { bound, rotated, body })
        };
    around(prop_oneof![around(statement.clone()), statement].boxed())
}

/// Writes a function in LLVM's text. Values and blocks are numbered together.
#[derive(Default)]
struct Writer {
    text: String,
    names: usize,
    block: String,
    total: String,
    counters: Vec<String>,
}

impl Writer {
    fn function(nest: &Node) -> String {
        let mut writer = Self { block: "%entry".into(), total: "0".into(), ..Self::default() };
        writer.node(nest);
        let Self { text, total, .. } = writer;
        format!("define i64 @f(i64 %n, ptr %a, ptr %b) {{\nentry:\n{text}ret i64 {total}\n}}")
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn value(&mut self, operation: String) -> String {
        let name = self.name();
        self.line(format!("{name} = {operation}"));
        name
    }

    /// Ends the block with `branch`, and returns its name.
    fn go_on(&mut self, branch: String, next: &str) -> String {
        self.line(format!("br {branch}\n{}:", &next[1..]));
        std::mem::replace(&mut self.block, next.to_owned())
    }

    fn sum(&mut self, (coefficients, constant): &Sum) -> String {
        let operands = [vec!["%n".to_owned()], self.counters.clone()].concat();
        operands.iter().zip(coefficients).fold(constant.to_string(), |sum, (operand, times)| {
            let term = self.value(format!("mul nsw i64 {operand}, {times}"));
            self.value(format!("add nsw i64 {sum}, {term}"))
        })
    }

    fn node(&mut self, node: &Node) {
        let before = self.total.clone();
        match node {
            Node::Access { writes, row, column, in_other_array } => {
                let (row, column) = (self.sum(row), self.sum(column));
                let base = if *in_other_array { "%b" } else { "%a" };
                let at = self.value(format!(
                    "getelementptr inbounds [64 x i64], ptr {base}, i64 {row}, i64 {column}"
                ));
                if *writes {
                    return self.line(format!("store i64 {before}, ptr {at}"));
                }
                let loaded = self.value(format!("load i64, ptr {at}"));
                self.total = self.value(format!("add i64 {before}, {loaded}"));
            }
            Node::If { positive, body } => {
                let tested = positive.as_ref().map_or(before.clone(), |sum| self.sum(sum));
                let (holds, yes, end) =
                    (self.value(format!("icmp sgt i64 {tested}, 0")), self.name(), self.name());
                let from = self.go_on(format!("i1 {holds}, label {yes}, label {end}"), &yes);
                body.iter().for_each(|inner| self.node(inner));
                let (last, after) = (self.go_on(format!("label {end}"), &end), self.total.clone());
                self.total = self.value(format!("phi i64 [{before}, {from}], [{after}, {last}]"));
            }
            Node::Loop { bound, rotated, body } => {
                let bound = self.sum(bound);
                let [head, first, latch, end, next, after] = [(); 6].map(|()| self.name());
                let from = self.go_on(format!("label {head}"), &head);
                let counter = self.value(format!("phi i64 [0, {from}], [{next}, {latch}]"));
                let total = self.value(format!("phi i64 [{before}, {from}], [{after}, {latch}]"));
                if !rotated {
                    let stays = self.value(format!("icmp slt i64 {counter}, {bound}"));
                    self.go_on(format!("i1 {stays}, label {first}, label {end}"), &first);
                }
                self.total = total.clone();
                self.counters.push(counter.clone());
                body.iter().for_each(|inner| self.node(inner));
                self.counters.pop();
                self.go_on(format!("label {latch}"), &latch);
                self.line(format!(
                    "{next} = add nsw i64 {counter}, 1\n{after} = add i64 {}, 1",
                    self.total
                ));
                let stays = self.value(format!("icmp slt i64 {next}, {bound}"));
                let branch = match rotated {
                    true => format!("i1 {stays}, label {head}, label {end}"),
                    false => format!("label {head}"),
                };
                self.go_on(branch, &end);
                self.total = if *rotated { after } else { total };
            }
        }
    }
}

/// Asserts that both have the same pairs for the `known` parameters, and that the first's distances
/// bound those.
fn assert_same(found: &Dependence, expected: &Dependence, known: &Set) {
    let summary = |own: &Dependence| {
        (own.kind, own.cell, own.source, own.sink, own.exact, own.pairs.carriers.clone())
    };
    assert_eq!(summary(found), summary(expected));
    let [a, b]: [Map; 2] = [found, expected]
        .map(|own| own.relation().clone().intersect_params(known.clone()).unwrap());
    assert!(a.is_equal(&b).unwrap(), "{a} is not {b}");
    let depth = found.distances().len();
    let measured = super::pairs::Pairs::measured(found.relation().clone(), depth).unwrap();
    assert_eq!(found.distances(), measured.distances);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn both_ways_find_the_same_dependences(nest in nest()) {
        let (ctx, options) = (Context::new(), Options::default().with_values(true));
        let module = crate::llvm::parse(&Writer::function(&nest))?;
        let f = module.function("f").unwrap();
        for scop in crate::analyze(&ctx, f, &options)?.scops() {
            let known = [scop.valid()].into_iter().chain(scop.accesses_valid()).cloned();
            let known = known.into_iter().try_fold(scop.context().clone(), Set::intersect)?;
            // With its usual budget ISL might give up, where the other way need not.
            let options = options.clone().with_budget(100 * options.budget());
            let [found, expected] = [true, false].map(|way| Dependences::by(f, scop, &options, way).unwrap());
            prop_assert_eq!(found.all().len(), expected.all().len());
            for (found, expected) in found.all().iter().zip(expected.all()) {
                assert_same(found, expected, &known);
            }
        }
    }
}
