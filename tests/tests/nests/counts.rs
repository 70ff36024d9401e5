//! Numbers of instances and footprints of nests whose counts are known.

use isl_safe::{Context, DimType, Point, PwQPolynomial, Val};
use rstest::rstest;
use scop::Accuracy::{self, AtLeast, AtMost, Exact};
use scop::ir::Function;
use scop::{Array, Count, Options, Overlap, Scop, Uncounted};
use scop_tests::sketch::{SHAPES, Shape, module};

use super::header;

fn region(f: &Function) -> Scop {
    let options = Options::default().with_overlap(Overlap::Assume);
    scop::analyze(&Context::new(), f, &options).unwrap().scops()[0].clone()
}

fn array<'a>(scop: &'a Scop, name: &str) -> &'a Array {
    scop.arrays().iter().find(|own| own.name() == format!("MemRef_{name}")).unwrap()
}

/// A function's value for `n`, `m` and the counters.
fn value(function: &PwQPolynomial, n: i64, m: i64, counters: &[i64]) -> String {
    let space = function.domain_space().unwrap();
    let mut point = Point::zero(space.clone()).unwrap();
    let named = [("n", n), ("m", m)].into_iter().filter_map(|(name, number)| {
        Some((DimType::Param, space.find_dim_by_name(DimType::Param, name).unwrap()?, number))
    });
    let counters = counters.iter().enumerate().map(|(at, &number)| (DimType::Set, at, number));
    for (kind, position, number) in named.chain(counters) {
        let number = Val::from_i64(&space.ctx(), number).unwrap();
        point = point.set_coordinate_val(kind, position, number).unwrap();
    }
    function.clone().eval(point).unwrap().to_string()
}

/// Holds a count of a whole visit against `expected`, for each `n` and `m` that `scop` is valid for.
#[track_caller]
fn assert_counts(scop: &Scop, count: impl Fn(scop::Counts) -> Count, expected: (Accuracy, &str)) {
    let symbolic = count(scop.counts());
    let function = PwQPolynomial::parse(&scop.valid().ctx(), expected.1).unwrap();
    assert_eq!(symbolic.accuracy(), expected.0, "{}", symbolic.function());
    let mut compared = 0;
    for (n, m) in [(-1, 3), (0, 0), (1, 1), (2, 9), (7, 3), (7, 7), (15, 40), (1 << 20, 1 << 21)] {
        let Ok(point) = scop.at(&[("n", n.into()), ("m", m.into())]) else { continue };
        if point.parameters().is_subset(scop.accesses_valid().unwrap()).unwrap() {
            let wanted = value(&function, n, m, &[]);
            assert_eq!(value(symbolic.function(), n, m, &[]), wanted, "{}", symbolic.function());
            let fixed = count(scop.counts().at(&point).unwrap());
            assert_eq!(fixed.number().unwrap().to_string(), wanted, "at {n}, {m}");
            compared += 1;
        }
    }
    assert!(compared >= 4);
}

/// Loads `%v`, an integer of so many bits, from element `index` of `base`.
fn load(v: &str, bits: u32, base: &str, index: &str) -> String {
    format!(
        "%{v}.at = getelementptr inbounds i{bits}, ptr {base}, i64 {index}; %{v} = load i{bits}, ptr %{v}.at"
    )
}

const TRIANGLE: &str = "for i 0 %n; for j 0 %i; put %d %a %i %j; next; next";

#[rstest]
#[case::a_triangle(TRIANGLE, "j.latch", Exact, "[n] -> { 1/2 * n * (n - 1) : n > 0 }")]
#[case::every_third(
    "for i 0 %n; %r = urem i64 %i, 3; %c = icmp eq i64 %r, 0; if %c; put %d %a 0 0; fi; next",
    "if3.yes",
    Exact,
    "[n] -> { floor((n + 2)/3) : n > 0 }"
)]
#[case::under_data(
    "for i 0 %n; get v %a %i 0; %c = icmp eq i32 %v, 0; if %c; put %d %b 0 0; fi; next",
    "if3.yes",
    AtMost,
    "[n] -> { n : n > 0 }"
)]
fn instances_are_counted(
    #[case] sketch: &str,
    #[case] block: &str,
    #[case] accuracy: Accuracy,
    #[case] expected: &str,
) {
    for shape in SHAPES {
        let module = module(sketch, shape);
        let f = module.function("f").unwrap();
        let scop = region(f);
        let statement = scop.statement(f.block_named(block).unwrap()).unwrap();
        assert_counts(&scop, |counts| counts.instances(statement).unwrap(), (accuracy, expected));
    }
}

/// `a[i * n + j * m]` for `i < 3` and `j < 4`.
fn strided(access: &str) -> String {
    format!(
        "for i 0 3; for j 0 4; %x = mul nsw i64 %i, %n; %y = mul nsw i64 %j, %m; %k = add nsw i64 %x, %y;
         %at = getelementptr inbounds i32, ptr %a, i64 %k; {access}; next; next"
    )
}

#[rstest]
#[case::a_triangle(TRIANGLE.into(), Exact, "[n] -> { 1/2 * n * (n - 1) : n > 0 }")]
#[case::a_window_counts_each_element_once(
    format!("for i 0 %n; for j 0 %m; %k = add nsw i64 %i, %j; {}; next; next", load("v", 32, "%a", "%k")),
    Exact,
    "[n, m] -> { n + m - 1 : n > 0 and m > 0 }"
)]
#[case::a_wide_access_is_several_elements(
    format!("for i 0 %n; {}; {}; next", load("v", 16, "%a", "%i"), load("w", 64, "%a", "%i")),
    Exact,
    "[n] -> { 4n : n > 0 }"
)]
#[case::a_store_under_data_adds_nothing_to_its_load(
    "for i 0 %n; get v %a %i 0; %c = icmp slt i32 %v, 0; if %c; put 0 %a %i 0; fi; next".into(),
    Exact,
    "[n] -> { n : n > 0 }"
)]
#[case::a_store_under_data_elsewhere(
    "for i 0 %n; get v %a %i 0; %c = icmp slt i32 %v, 0; if %c; put 0 %a %i 1; fi; next".into(),
    AtMost,
    "[n] -> { 2n : n > 0 }"
)]
#[case::a_subscript_from_data(
    format!("for i 0 %n; {}; %k = and i64 %v, 15; {}; next", load("v", 64, "%b", "%i"), load("w", 32, "%a", "%k")),
    AtMost,
    "[n] -> { 16 : n > 0 }"
)]
#[case::a_call_may_touch_more(
    "for i 0 %n; put %d %a %i 0; call void @g(ptr %a); next".into(),
    AtLeast,
    "[n] -> { n : n > 0 }"
)]
#[case::errno_is_no_element(
    "for i 0 %n; put %d %a %i 0; call void @g() nounwind willreturn memory(errnomem: write); next".into(),
    Exact,
    "[n] -> { n : n > 0 }"
)]
#[case::strides_that_are_read_may_be_zero(strided("%v = load i32, ptr %at"), AtMost, "{ 12 }")]
fn footprints_are_counted(
    #[case] sketch: String,
    #[case] accuracy: Accuracy,
    #[case] expected: &str,
) {
    for shape in SHAPES {
        let module = module(&sketch, shape);
        let scop = region(module.function("f").unwrap());
        let count = |counts: scop::Counts| counts.footprint(array(&scop, "a")).unwrap();
        assert_counts(&scop, count, (accuracy, expected));
    }
}

#[test]
fn strides_that_are_written_keep_elements_apart_or_have_no_footprint() {
    let module = module(&strided("store i32 %d, ptr %at"), Shape::Rotated);
    let scop = region(module.function("f").unwrap());
    let at = |n, m| {
        let point = scop.at(&[("n", n), ("m", m)]).unwrap();
        scop.counts().at(&point).unwrap().footprint(array(&scop, "a"))
    };
    let apart = at(4, 1).unwrap();
    assert_eq!((apart.accuracy(), apart.number().unwrap().to_u64().unwrap()), (Exact, 12));
    assert!(matches!(at(3, 1), Err(Uncounted::OutsideAccessesValid)));
}

#[test]
fn rows_behind_pointers_may_be_one() {
    let sketch = format!(
        "for i 0 %n; for j 0 %m; %at = getelementptr inbounds ptr, ptr %a, i64 %i; %row = load ptr, ptr %at; {}; next; next",
        load("v", 32, "%row", "%j")
    );
    let module = module(&sketch, Shape::Rotated);
    let scop = region(module.function("f").unwrap());
    let count = |counts: scop::Counts| counts.footprint(array(&scop, "a_rows")).unwrap();
    assert_counts(&scop, count, (AtMost, "[n, m] -> { n * m : n > 0 and m > 0 }"));
}

#[test]
fn an_iteration_has_a_function_of_the_counters() {
    let module = module(&format!("{TRIANGLE}; put %d %b 0 0"), Shape::Rotated);
    let f = module.function("f").unwrap();
    let scop = region(f);
    let point = scop.at(&[("n", 9)]).unwrap();
    for counts in [scop.counts(), scop.counts().at(&point).unwrap()] {
        let of = |name, counter| {
            let found = scop.find_loop(header(f, counter)).unwrap();
            counts.iteration_footprint(array(&scop, name), found).unwrap()
        };
        let row = of("a", "i");
        assert_eq!([0, 1, 8].map(|i| value(row.function(), 9, 0, &[i])), ["0", "1", "8"]);
        // The loop's own bounds leave no pieces.
        assert!(row.function().isa_qpolynomial().unwrap() && row.number().is_none());
        assert_eq!(of("a", "j").number().unwrap().to_u64().unwrap(), 1);
        assert_eq!(of("b", "i").number().unwrap().to_u64().unwrap(), 0);
    }
}

#[test]
fn a_refusal_has_its_reason() {
    let sketch =
        format!("for i 0 %n; {}; {}; next", load("v", 64, "%b", "%i"), load("w", 32, "%a", "%v"));
    let [gather, triangle] = [&*sketch, TRIANGLE].map(|sketch| module(sketch, Shape::Rotated));
    let (f, other) = (gather.function("f").unwrap(), region(triangle.function("f").unwrap()));
    let scop = region(f);
    let any = scop.counts().footprint(array(&scop, "a"));
    assert!(
        matches!(any, Err(Uncounted::AnyElement(load)) if f.value_name(load) == "w"),
        "{any:?}"
    );
    let starved = scop.counts().with_budget(3).footprint(array(&scop, "b"));
    assert!(matches!(starved, Err(Uncounted::Budget)), "{starved:?}");
    assert!(matches!(other.counts().footprint(array(&scop, "b")), Err(Uncounted::Foreign)));
}
