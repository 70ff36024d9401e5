//! Claims and run-time tests cover real runs, and a budget ends every request.

use isl_safe::Context;
use rstest::rstest;
use scop::depend::{Dependences, Expr, ExprOp, Nest, Order, Parallelism, Plan};
use scop::ir::Function;
use scop::llvm::Goal;
use scop::{Options, Panics, Reason, Wrapping};

use super::{header, outcome, rewrite};
use scop_tests::sketch::{Shape, module};

/// The value of an expression, none of whose parts may overflow its width.
fn value(f: &Function, expr: &Expr, bits: u32, inputs: &[(&str, i128)]) -> i128 {
    let part = |part| value(f, part, bits, inputs);
    let result = match expr {
        Expr::Const(number) => *number,
        Expr::Input { value, .. } => inputs.iter().find(|i| i.0 == f.value_name(*value)).unwrap().1,
        Expr::Select(parts) => part(&parts[if part(&parts[0]) != 0 { 1 } else { 2 }]),
        Expr::Binary(op, parts) => match (op, part(&parts[0]), part(&parts[1])) {
            (ExprOp::Add, a, b) => a + b,
            (ExprOp::Sub, a, b) => a - b,
            (ExprOp::Mul, a, b) => a * b,
            (ExprOp::Min, a, b) => a.min(b),
            (ExprOp::Max, a, b) => a.max(b),
            (ExprOp::Eq, a, b) => (a == b).into(),
            (ExprOp::Lt, a, b) => (a < b).into(),
            (ExprOp::Le, a, b) => (a <= b).into(),
            (ExprOp::And, a, b) => (a != 0 && b != 0).into(),
            (ExprOp::Or, a, b) => (a != 0 || b != 0).into(),
            other => panic!("{other:?}"),
        },
        other => panic!("{other:?}"),
    };
    assert!(bits == 128 || i64::try_from(result).is_ok(), "{expr:?} is {result}");
    result
}

fn passes(f: &Function, plan: &Plan, inputs: &[(&str, i128)]) -> bool {
    plan.tests().iter().all(|test| value(f, test.condition(), test.bits(), inputs) != 0)
}

/// `p[(i * m + j) * w + k] = q[...]`, against the layout.
fn cube(flags: &str) -> String {
    format!(
        "%w = load i64, ptr %b; for k 0 %w; for j 0 %m; for i 0 %n; %1 = mul{flags} i64 %i, %m;
         %2 = add{flags} i64 %1, %j; %3 = mul{flags} i64 %2, %w; %4 = add{flags} i64 %3, %k;
         %from = getelementptr inbounds i32, ptr %q, i64 %4; %v = load i32, ptr %from;
         %to = getelementptr inbounds i32, ptr %p, i64 %4; store i32 %v, ptr %to; next; next; next"
    )
}

const IN_MEMORY: [[i128; 3]; 4] =
    [[1 << 40, 2, 2], [2, 1 << 40, 2], [2, 2, 1 << 40], [1 << 14, 1 << 14, 1 << 14]];

#[rstest]
fn the_new_loops_take_every_shape_that_fits_in_memory(#[values("", " nsw")] flags: &str) {
    let module = module(&cube(flags), Shape::Rotated);
    let f = module.function("f").unwrap();
    let nest = Nest::new(&Context::new(), f, header(f, "k"), &Options::default()).unwrap();
    let plan = nest.plan(nest.best_order().unwrap().order()).unwrap();
    let chosen = |[n, m, w]: [i128; 3], q| {
        passes(f, &plan, &[("n", n), ("m", m), ("w", w), ("p", 1 << 46), ("q", q)])
    };
    assert!(IN_MEMORY.into_iter().all(|sizes| chosen(sizes, 1 << 45)));
    assert!(!chosen([2, 2, 2], (1 << 46) + 28) && chosen([2, 2, 2], (1 << 46) + 32));
    assert!(!chosen([1 << 59, 1 << 59, 1 << 59], 0));
    let words: Vec<_> = plan.tests().iter().map(|test| test.describe(f)).collect();
    assert_eq!(words.last().unwrap(), "%q and %p do not overlap");
    assert!(words.iter().any(|test| test.contains("%w * (%m * 4) <= (2^60 - 1)")), "{words:?}");
}

#[rstest]
fn and_so_do_the_access_relations(#[values("", " nsw")] flags: &str) {
    let module = module(&cube(flags), Shape::Rotated);
    let analysis =
        scop::analyze(&Context::new(), module.function("f").unwrap(), &Options::default());
    let analysis = analysis.unwrap();
    let scop = &analysis.scops()[0];
    let holds = |[n, m, w]: [i128; 3]| {
        let point = scop.at(&[("n", n), ("m", m), ("w", w)]).unwrap();
        point.parameters().is_subset(scop.accesses_valid().unwrap()).unwrap()
    };
    assert_eq!(scop.arrays().last().unwrap().inner_sizes().len(), 2);
    assert!(IN_MEMORY.into_iter().all(holds) && !holds([1 << 40; 3]));
}

/// `n + i` wraps if `n` is within 3 of the greatest number. The branch on `n` is no part of the inner
/// loop's region, since data ends the loop between them.
#[rstest]
#[case(i64::MAX - 3, true)]
#[case(i64::MAX - 4, false)]
fn a_loop_that_no_valid_run_enters_is_rejected(#[case] below: i64, #[case] rejected: bool) {
    let sketch = format!(
        "%huge = icmp sgt i64 %n, {below}; if %huge; for j 0 %m; %x = load volatile i1, ptr %b; check %x;
         for i 0 4; %k = add i64 %n, %i; %positive = icmp sgt i64 %k, 0; if %positive; put %d %a 0 %i;
         else; fi; next; next; else; fi"
    );
    let module = module(&sketch, Shape::Plain);
    let (f, options) =
        (module.function("f").unwrap(), Options::default().with_wrapping(Wrapping::Assume));
    let (ctx, inner) = (Context::new(), header(f, "i"));
    let analysis = scop::analyze(&ctx, f, &options).unwrap();
    let reason = analysis.rejected().iter().find(|r| r.header() == inner).map(|r| r.reason());
    assert_eq!(reason, rejected.then_some(Reason::NeverValid));
    assert_eq!(analysis.find_loop(inner).is_none(), rejected);
    let refusal = Nest::new(&ctx, f, inner, &options).err().map(|refusal| refusal.code());
    assert_eq!(refusal, rejected.then_some("never-valid"));
}

/// The inner loop runs only for `n > 8`, where the check before it fails.
#[test]
fn nor_is_an_inner_one_though_the_nest_can_be_rewritten() {
    let sketch =
        "for j 0 4; %fits = icmp slt i64 %n, 9; %c = icmp slt i64 %j, 2; %ok = or i1 %fits, %c;
                  %k = add nsw i64 %n, %j; %in = icmp slt i64 %k, 12; check %in; put %d %a 0 %j;
                  if %fits; else; for i 0 4; put %d %b %i %j; next; fi; next";
    let module = module(sketch, Shape::Plain);
    let (f, options) =
        (module.function("f").unwrap(), Options::default().with_panics(Panics::Assume));
    let analysis = scop::analyze(&Context::new(), f, &options).unwrap();
    let [rejection] = analysis.rejected() else { panic!("{:?}", analysis.rejected()) };
    assert_eq!((rejection.header(), rejection.reason().code()), (header(f, "i"), "never-valid"));
    let (scop, inner) = analysis.find_loop(header(f, "i")).unwrap();
    assert!(!inner.is_exact() && inner.trip_count().is_none() && scop.loops()[0].is_exact());
    let found = Dependences::new(f, scop, &options).unwrap();
    let verdicts: Vec<_> = found.loops().iter().map(|found| found.parallelism()).collect();
    assert_eq!(verdicts[1], Parallelism::NeverValid);
    assert_eq!(outcome(&module, &rewrite(&module, Goal::KeepOrder).0), "");
}

/// `j` stays within a row of 16 only if `m <= 16`, and the second nest runs only if it is not.
#[test]
fn accesses_that_would_hold_for_no_run_of_a_loop_are_not_claimed() {
    let sketch = "for j 0 %m; put %d %a 1 %j; next; %long = icmp sgt i64 %m, 16; if %long;
                  for i 0 4; put %d %b 0 %i; next; else; fi";
    let module = module(sketch, Shape::Plain);
    let (f, ctx) = (module.function("f").unwrap(), Context::new());
    let analysis = scop::analyze(&ctx, f, &Options::default()).unwrap();
    let (scop, _) = analysis.find_loop(header(f, "i")).unwrap();
    let point = scop.at(&[("m", 17)]).unwrap();
    assert!(point.parameters().is_subset(scop.accesses_valid().unwrap()).unwrap());
}

#[test]
fn strides_that_are_unknown_are_not_called_short() {
    let sketch = "for j 0 8; for i 0 8; %k = mul i64 %i, %i; put %d %a %k %j; next; next";
    let module = module(sketch, Shape::Plain);
    assert_eq!(outcome(&module, &rewrite(&module, Goal::ShortestStrides).0), "unknown");
}

/// Each of these took minutes while a budget counted only allocations and pivots.
#[rstest]
fn remainders_by_large_primes_end_with_the_budget(#[values(500, 20_000)] budget: u64) {
    let subscript = |name: &str, [a, b, modulus]: [u32; 3]| {
        format!(
            "%{name}.i = mul nsw i64 %i, {a}; %{name}.j = mul nsw i64 %j, {b};
             %{name}.sum = add nsw i64 %{name}.i, %{name}.j; %{name}.k = urem i64 %{name}.sum, {modulus};
             %{name} = getelementptr inbounds i32, ptr %a, i64 %{name}.k"
        )
    };
    let [from, to] =
        [subscript("from", [37, 617, 65_537]), subscript("to", [104_723, 7907, 999_983])];
    let sketch = format!(
        "for i 0 900; for j 0 900; {from}; {to}; %v = load i32, ptr %from; store i32 %v, ptr %to; next; next"
    );
    let module = module(&sketch, Shape::Rotated);
    let (f, ctx) = (module.function("f").unwrap(), Context::new());
    let analysis = scop::analyze(&ctx, f, &Options::default()).unwrap();
    match Dependences::new(f, &analysis.scops()[0], &Options::default().with_budget(budget)) {
        Ok(found) => assert!(matches!(found.loops()[0].parallelism(), Parallelism::Carries(_))),
        Err(refusal) => assert_eq!(refusal.code(), "budget"),
    }
}

#[test]
fn many_offsets_need_no_more_than_a_small_budget() {
    let offsets: String = (0..12)
        .map(|k| {
            format!("%at{k} = getelementptr i64, ptr %b, i64 {k}; %o{k} = load i64, ptr %at{k};")
        })
        .collect();
    let terms: String = (0..12)
        .map(|k| {
            format!(
                "%r{k} = add nsw i64 %i, %o{k}; get v{k} %q %r{k} %j; %s{} = add i32 %s{k}, %v{k};",
                k + 1
            )
        })
        .collect();
    let sketch = format!(
        "{offsets} %s0 = add i32 %d, 0; for j 0 8; for i 0 %n; {terms} put %s12 %p %i %j; next; next"
    );
    let module = module(&sketch, Shape::Rotated);
    let (f, options) = (module.function("f").unwrap(), Options::default().with_budget(100_000));
    let nest = Nest::new(&Context::new(), f, header(f, "j"), &options).unwrap();
    let plan = nest.plan(&Order::original().then(["i", "j"].map(|name| header(f, name)))).unwrap();
    // Rows have 64 bytes. The reads cover those from -3 up to 8 + 4, and the writes four.
    let names: Vec<_> = (0..12).map(|k| format!("o{k}")).collect();
    let chosen = |row: i128| {
        let offsets = names.iter().map(String::as_str).zip([5, -3, 0, 8, 1, 2, 3, 4, 6, 7, -1, -2]);
        let others = [("n", 4), ("q", 1 << 20), ("p", (1 << 20) + 64 * row)];
        passes(f, &plan, &offsets.chain(others).collect::<Vec<_>>())
    };
    assert_eq!([-7, -6, 11, 12].map(chosen), [true, false, false, true]);
}

fn below_the_last(k: usize) -> String {
    if k == 0 { "%n".to_owned() } else { format!("%k{}", k - 1) }
}

#[rstest]
#[case::a_box(|_| "%n".to_owned(), 1000, "1000000000000000000000000000000")]
#[case::a_huge_box(|_| "%n".to_owned(), 1_000_000_000_000, &format!("1{}", "0".repeat(120)))]
#[case::a_simplex(below_the_last, 1000, "263409560461970212832400")]
#[case::a_huge_simplex(
    below_the_last,
    1_000_000_000,
    "275573179839065495480597043099664702656451354442439285713962549603457499999900000000"
)]
fn a_deep_nest_is_counted(#[case] end: fn(usize) -> String, #[case] n: i128, #[case] count: &str) {
    let levels: String = (0..10).map(|k| format!("for k{k} 0 {}; ", end(k))).collect();
    let module = module(&format!("{levels}put %d %a 0 0{}", "; next".repeat(10)), Shape::Plain);
    let f = module.function("f").unwrap();
    let analysis = scop::analyze(&Context::new(), f, &Options::default()).unwrap();
    let body = analysis.statement(f.block_named("k9.body").unwrap()).unwrap();
    let point = analysis.scops()[0].at(&[("n", n)]).unwrap();
    assert_eq!(point.instances(body).unwrap().unwrap().to_string(), count);
}
