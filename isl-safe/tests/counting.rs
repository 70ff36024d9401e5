//! `card`, `sum` and `apply` on known cases. `benchmarks/count` holds them against enumeration.

use isl_safe::ErrorKind::{ContextMismatch, Invalid};
use isl_safe::*;
use rstest::rstest;

use crate::{kind, of};

#[allow(dead_code, reason = "its main")]
#[path = "../examples/tiled_product.rs"]
mod example;

/// The two have the same polynomial wherever either has one.
#[track_caller]
fn assert_equal(found: &PwQPolynomial, expected: &str) {
    let expected: PwQPolynomial = of(expected);
    assert!(found.clone().sub(expected.clone()).unwrap().is_zero().unwrap(), "found {found}");
    assert_eq!(found.n_piece().unwrap(), expected.n_piece().unwrap(), "found {found}");
}

fn at(count: &PwQPolynomial, point: &str) -> Val {
    count.clone().eval(of::<Set>(point).sample_point().unwrap()).unwrap()
}

#[rstest]
#[case::triangle("[n] -> { [i, j] : 0 <= j <= i < n }", "[n] -> { 1/2 * n * (n + 1) : n > 0 }")]
#[case::nothing("[n] -> { [i] : 2i = 1 }", "[n] -> { 0 }")]
#[case::no_dimension("[n] -> { [] : n > 3 }", "[n] -> { 1 : n > 3 }")]
#[case::parameters_alone("[n] -> { : n > 3 }", "[n] -> { 1 : n > 3 }")]
#[case::overlap("[n] -> { [i, j] : 0 <= j <= i < n or 0 <= i <= j < n }", "[n] -> { n^2 : n > 0 }")]
#[case::a_cross_loses_its_corners(
    "[n, m] -> { [y, x] : (0 < y <= n and 0 <= x <= m + 1 and m > 0)
        or (0 <= y <= n + 1 and 0 < x <= m and n > 0) }",
    "[n, m] -> { n * m + 2n + 2m : n > 0 and m > 0 }"
)]
#[case::tiles_change_nothing(
    "[n] -> { [t, i] : t >= 0 and 0 <= i < n and 32t <= i < 32t + 32 }",
    "[n] -> { n : n > 0 }"
)]
#[case::stride(
    "[n] -> { [i] : 0 <= i < n and i mod 4 = 1 }",
    "[n] -> { floor((n + 2)/4) : n > 1 }"
)]
#[case::two_residues(
    "[n] -> { [i] : 0 <= i < n and i mod 4 < 2 }",
    "[n] -> { floor((n + 3)/4) + floor((n + 2)/4) : n > 0 }"
)]
#[case::lattice(
    "[n] -> { [i, j] : 2i = n and 0 <= j < i }",
    "[n] -> { 1/2 * n : n > 0 and n mod 2 = 0 }"
)]
#[case::projection(
    "[n] -> { [x] : exists i, j : 0 <= i, j < n and x = 4i + 6j }",
    "[n] -> { 5n - 6 : n >= 2; 1 : n = 1 }"
)]
#[case::chambers(
    "[n, w] -> { [i, j] : 0 <= i, j < n and -w <= i - j <= w }",
    "[n, w] -> { n + (2n - 1) * w - w^2 : 0 <= w < n; n^2 : 0 < n <= w }"
)]
#[case::a_floor_that_the_domain_fixes(
    "[n] -> { [i] : 0 <= 8i < n <= 8 }",
    "[n] -> { 1 : 0 < n <= 8 }"
)]
// Four facets meet at the apex.
#[case::pyramid(
    "[n] -> { [x, y, z] : z >= 0 and z - n <= x + y <= n - z and z - n <= x - y <= n - z }",
    "[n] -> { 1/3 * (n + 1) * (2n^2 + 4n + 3) : n >= 0 }"
)]
// The three inequalities leave only `x = y = z`.
#[case::hidden_equalities(
    "[n] -> { [x, y, z] : x <= y <= z <= x and 0 <= x + y + z < 3n }",
    "[n] -> { n : n > 0 }"
)]
fn a_count_is_as_a_person_would_write_it(#[case] set: &str, #[case] expected: &str) {
    assert_equal(&of::<Set>(set).card().unwrap(), expected);
}

#[test]
fn an_unbounded_set_counts_as_infinity_where_it_has_points() -> Result<()> {
    let set: Set = of("[n] -> { [i, j] : 0 <= i < n and j >= 0 and (j < n or n mod 3 = 0) }");
    let count = set.card()?;
    assert!(at(&count, "[n] -> { : n = 6 }").is_infty()?);
    assert_eq!(at(&count, "[n] -> { : n = 7 }").to_i64()?, 49);
    assert!(at(&count, "[n] -> { : n = -3 }").is_zero()?);

    // A ray that no single variable shows, and a strip without integer points.
    let wedge: BasicSet = of("{ [x, y] : 2x <= 3y and 4y <= 5x }");
    assert!(at(&wedge.card()?, "{ : }").is_infty()?);
    let strip: Set = of("{ [x, y, z] : z >= 0 and 3x >= y + 1 and 3x + y <= 2 and y >= 0 }");
    assert!(strip.card()?.is_zero()?);
    Ok(())
}

#[test]
fn coefficients_and_counts_have_any_size() -> Result<()> {
    // By Pick's theorem, with legs of `a * n` and `b * n` and coprime `a` and `b`.
    let (a, b) = ("(2^89 - 1)", "(3^40)");
    let value = |text: String| of::<Set>(&format!("{{ [{text}] }}")).dim_max_val(0);
    let [a, b] = [value(a.into())?, value(b.into())?];
    let triangle: Set = of(&format!("[m] -> {{ [x, y] : x, y >= 0 and {b}x + {a}y <= m }}"));
    let count = triangle.card()?;
    for n in ["1", "7", "10^30"] {
        let n = value(n.into())?;
        let m = value(format!("{a} * {b} * {n}"))?;
        let twice = value(format!("{m} * {n} + ({a} + {b} + 1) * {n} + 2"))?;
        assert_eq!(at(&count, &format!("[m] -> {{ : m = {m} }}")).mul_ui(2)?, twice);
    }
    Ok(())
}

#[test]
fn change_for_a_dollar() -> Result<()> {
    let coins = "a + 5b + 10c + 25d + 50e = n and a, b, c, d, e >= 0";
    let count = of::<Set>(&format!("[n] -> {{ [a, b, c, d, e] : {coins} }}")).card()?;
    assert_eq!(at(&count, "[n] -> { : n = 100 }").to_i64()?, 292);
    Ok(())
}

#[rstest]
// The count has floors of two floors.
#[case(
    "5i + 3j >= -2 and 7i + 8j <= 2n + 1
        and 2i + 5j + floor((n + 1)/6) + (floor((2n - 1)/3) mod 2) >= -2"
)]
// Coalescing makes existential variables of ISL's floors again.
#[case(
    "exists e, f : 0 <= e <= n - i and 0 <= f <= 2 and -2 <= i <= -2 + n and j = 3e + 4f and j >= -i"
)]
// More disjuncts overlap than inclusion and exclusion takes.
#[case(
    "0 <= i, j < n and (i mod 3 = 0 or j mod 3 = 0 or i >= 2j + 1 or 3j >= 2i + 5 or i + j <= 4
        or (i + j) mod 4 = 2 or i + 2j >= n + 4 or 3i + j <= n or 5 <= i <= 7 or 5 <= j <= 7)"
)]
fn a_count_agrees_with_the_points(#[case] constraints: &str) -> Result<()> {
    let set: Set = of(&format!("[n] -> {{ [i, j] : {constraints} }}"));
    let count = set.clone().card()?;
    for n in -3..14 {
        let point = format!("[n] -> {{ : n = {n} }}");
        let fixed = set.clone().intersect_params(of(&point))?;
        assert_eq!(at(&count, &point).to_u64()?, fixed.points()?.count() as u64, "at {n}");
        assert_eq!(at(&count, &point), fixed.count_val()?, "at {n}");
    }
    Ok(())
}

#[test]
fn count_val_does_not_visit_the_points() -> Result<()> {
    let ctx = Context::for_thread();
    let count = |text| ctx.with_budget(5_000, || of::<Set>(text).count_val()?.to_u128());
    assert_eq!(count("{ [0:31, 0:63, 0:8191, 0:8191] }")?, 1 << 37);
    // Parameters count as dimensions: this is the binomial coefficient (10^9 + 2 over 3).
    let chain = count("[n] -> { [i, j] : 0 <= i <= j <= n < 10^9 }")?;
    assert_eq!(chain, 1_000_000_000 * 1_000_000_001 * 1_000_000_002 / 6);
    assert_eq!(count("{ rat: [i] : 0 <= 2i <= 5 }")?, 3);
    Ok(())
}

#[test]
#[cfg(feature = "vendored")]
fn count_val_still_visits_a_few_points_of_a_hard_set() -> Result<()> {
    // Each weight is over a third of the limit, so a point has two items at most: 1 + 9 + 45.
    let weights = [1009, 1013, 1019, 1021, 1031, 1033, 1039, 1049, 1051];
    let names = Vec::from_iter(weights.map(|weight| format!("x{weight}"))).join(", ");
    let load = Vec::from_iter(weights.map(|weight| format!("{weight}x{weight}"))).join(" + ");
    let set: Set = of(&format!("{{ [{names}] : {names} >= 0 and {load} <= 3000 }}"));
    assert_eq!(set.ctx().with_budget(200_000, || set.count_val())?.to_i64()?, 55);
    Ok(())
}

#[test]
fn a_map_counts_each_image() -> Result<()> {
    let map: BasicMap = of("[n] -> { S[i] -> A[j, k] : 0 <= j <= k < i < n }");
    assert_equal(&map.card()?, "[n] -> { S[i] -> 1/2 * i * (i + 1) : 0 < i < n }");

    // The domain is kept whole, although it is a wrapped map.
    let nested: Map = of("{ [[a] -> [b]] -> [c] : a <= c < b }");
    assert_equal(&nested.card()?, "{ [[a] -> [b]] -> b - a : a < b }");

    let from_parameters = Map::from_aff(of("[n] -> { [n + 1] }"))?;
    assert_equal(&from_parameters.card()?, "[n] -> { 1 }");
    Ok(())
}

#[test]
fn names_and_their_data_are_kept() -> Result<()> {
    let ctx = Context::new();
    let id = Id::with_data(&ctx, "n.addr : {", 7_u8)?;
    let set = Set::parse(&ctx, "[n] -> { [i] : 0 <= 3i < n }")?;
    let count = set.set_dim_id(DimType::Param, 0, id.clone())?.card()?;
    assert_eq!(count.space()?.dim_id(DimType::Param, 0)?, Some(id));
    Ok(())
}

#[test]
fn unions_add_up_their_spaces() -> Result<()> {
    let same = |found: UnionPwQPolynomial, expected: &str| {
        assert_equal(&found.pw_qpolynomials().unwrap().next().unwrap(), expected);
        assert_eq!(found.n_pw_qpolynomial().unwrap(), 1);
    };
    let sets: UnionSet = of("[n] -> { S[i] : 0 <= i < n; T[i, j] : 0 <= i, j < n }");
    same(sets.clone().card()?, "[n] -> { n + n^2 : n > 0 }");
    let work: UnionPwQPolynomial = of("[m] -> { S[i] -> m; U[i] -> 5 }");
    same(sets.apply_union_pw_qpolynomial(work.clone())?, "[m, n] -> { m * n : n > 0 }");
    let calls: UnionMap = of("{ F[x] -> S[0:x]; F[x] -> U[0:x]; F[x] -> V[0:x]; G[] -> V[0] }");
    same(calls.apply(work)?, "[m] -> { F[x] -> (m + 5) * (x + 1) : x >= 0 }");
    let parts: UnionPwQPolynomial = of("{ S[i] -> i : 0 <= i < 4; T[i] -> 1 : 0 <= i < 4 }");
    same(parts.sum()?, "{ 10 }");
    assert_eq!(of::<UnionSet>("[n] -> { }").card()?.n_pw_qpolynomial()?, 0);
    Ok(())
}

#[rstest]
#[case::cubes("[n] -> { [i] -> i^3 : 0 < i <= n }", "[n] -> { 1/4 * n^2 * (n + 1)^2 : n > 0 }")]
#[case::floors(
    "[n] -> { [i] -> floor(i/3) : 0 <= i < 3n }",
    "[n] -> { 3/2 * n * (n - 1) : n > 0 }"
)]
#[case::range("{ [[i] -> [j]] -> i * j : 0 <= j < i }", "{ [i] -> 1/2 * i^2 * (i - 1) : i > 0 }")]
#[case::cancelling("[n] -> { [i] -> i : -n <= i <= n }", "[n] -> { 0 }")]
#[case::pieces(
    "[n] -> { [i] -> i : 0 <= i <= n; [i] -> -i : -n <= i < 0 }",
    "[n] -> { n^2 + n : n > 0 }"
)]
#[case::over_vertices(
    "[n] -> { [x, y] -> x^2 + y^2 : -n <= x + y <= n and -n <= x - y <= n }",
    "[n] -> { 2/3 * n * (n + 1) * (n^2 + n + 1) : n >= 0 }"
)]
fn sums(#[case] terms: &str, #[case] expected: &str) {
    assert_equal(&of::<PwQPolynomial>(terms).sum().unwrap(), expected);
}

#[rstest]
#[case::triangle(
    "[n] -> { [s, t] -> [i, j] : 0 <= j <= i < n and s = i // 32 and t = j // 32 }",
    "[n] -> { 1/2 * n * (n + 1) : n > 0 }"
)]
#[case::lines(
    "[n, m] -> { [s, t] -> [i, l] : 0 <= i < n and 0 <= 8l < m and s = i // 6 and t = l // 8 }",
    "[n, m] -> { n * floor((m + 7)/8) : n > 0 and m > 0 }"
)]
fn full_and_partial_tiles_add_up_to_the_whole(#[case] tiles: &str, #[case] expected: &str) {
    assert_equal(&of::<Map>(tiles).card().unwrap().sum().unwrap(), expected);
}

#[test]
fn each_floor_of_a_weight_is_summed_by_itself() -> Result<()> {
    let primes = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29];
    let terms = primes.map(|prime| format!("floor(i/{prime})")).join(" + ");
    let terms: PwQPolynomial = of(&format!("[n] -> {{ [i] -> {terms} : 0 <= i < n }}"));
    let sum = terms.ctx().with_budget(50_000, || terms.sum())?;
    let expected: i64 = (0..1000).flat_map(|i| primes.map(|prime| i / prime)).sum();
    assert_eq!(at(&sum, "[n] -> { : n = 1000 }").to_i64()?, expected);
    Ok(())
}

#[test]
fn sums_that_are_not_finite() -> Result<()> {
    let sum = |text| of::<PwQPolynomial>(text).sum();
    assert!(at(&sum("{ [i] -> -1/2 : i > 0 }")?, "{ : }").is_neginfty()?);
    assert!(at(&sum("{ [i] -> 1 : i > 0; [i] -> -1 : i < 0 }")?, "{ : }").is_nan()?);
    assert_eq!(kind(sum("{ [i] -> i : i > 0 }")), Invalid);

    let partly = sum("[n] -> { [i] -> i : 0 <= i < n and i < 5; [i] -> infty : 5 <= i < n }")?;
    assert_eq!(at(&partly, "[n] -> { : n = 5 }").to_i64()?, 10);
    assert!(at(&partly, "[n] -> { : n = 6 }").is_infty()?);
    Ok(())
}

#[test]
fn apply_aligns_parameters_by_name() -> Result<()> {
    let map: Map = of("[n, a] -> { [i] -> R[j] : a <= j < a + n and i = 0 }");
    let sum = map.apply_pw_qpolynomial(of("[b, a] -> { R[j] -> b * (j - a) }"))?;
    assert_equal(&sum, "[b, a, n] -> { [i] -> 1/2 * b * n * (n - 1) : i = 0 and n > 0 }");
    let set: Set = of("[n] -> { [[i] -> [j]] : 0 <= i, j < n }");
    assert_equal(
        &set.apply_pw_qpolynomial(of("{ [[i] -> [j]] -> 2i + 1 }"))?,
        "[n] -> { n^3 : n > 0 }",
    );
    Ok(())
}

#[test]
fn what_has_no_sum_is_refused() {
    let map = || of::<Map>("{ [i] -> R[0:i] }");
    let error = map().apply(of("{ Q[j] -> j }")).unwrap_err();
    assert!(error.kind() == Invalid && error.message().contains("Q["), "{error}");
    let foreign = PwQPolynomial::parse(&Context::new(), "{ R[j] -> j }").unwrap();
    assert_eq!(kind(map().apply(foreign.clone())), ContextMismatch);
    assert_eq!(kind(UnionMap::from(map()).apply(foreign.into())), ContextMismatch);
    assert_eq!(kind(of::<Set>("{ rat: [i] : 0 <= i <= 1 }").card()), Invalid);
}

/// Its cones take far longer to decompose than any test runs.
const HARD: &str = "[n] -> { [a, b, c, d, e, f, g, h] : a, b, c, d, e, f, g, h >= 0 and
    982451653a + 715225739b + 573259391c + 433494437d + 314606869e + 275604541f + 179424673g
    + 122949823h <= n }";

#[test]
#[cfg(feature = "vendored")]
fn a_budget_stops_a_count_at_the_same_point_each_time() -> Result<()> {
    let ctx = Context::for_thread();
    assert_eq!(kind(ctx.with_budget(50_000, || of::<Set>(HARD).card())), ErrorKind::Budget);
    let bounded = of::<Set>(HARD).intersect_params(of("[n] -> { : n = 10^15 }"))?;
    assert_eq!(kind(ctx.with_budget(50_000, || bounded.count_val())), ErrorKind::Budget);

    let set: Set = of("[n, m] -> { [i, j] : i, j >= 0 and 3i + 5j <= n and (i < m or 2j < m) }");
    let run = |budget| {
        let set = Set::parse(&ctx, &set.to_string())?;
        ctx.with_budget(budget, || Ok::<_, Error>((set.card()?, ctx.budget_left())))
    };
    let (whole, left) = run(1 << 30)?;
    let cost = (1 << 30) - left.unwrap();
    assert!(run(cost)?.0.plain_is_equal(&whole)?);
    for budget in (0..cost).rev().step_by(cost as usize / 40) {
        assert_eq!(kind(run(budget)), ErrorKind::Budget);
    }
    Ok(())
}

#[test]
fn another_thread_cancels_a_count() {
    let (hard, handle) = (of::<Set>(HARD), CancelHandle::new());
    let remote = handle.clone();
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(20));
        remote.cancel();
    });
    assert_eq!(kind(hard.ctx().with_cancel(&handle, || hard.card())), ErrorKind::Cancelled);
}

#[test]
fn the_guide_has_the_costs_of_a_tiled_product() -> Result<()> {
    let costs = example::costs(&Context::for_thread())?;
    let first = |count: &UnionPwQPolynomial| count.pw_qpolynomials().unwrap().next().unwrap();
    assert_equal(&first(&costs.flops), "[n] -> { 2 * n^3 : n > 0 }");
    // Each of three arrays has `n * ceil(n / 8)` lines, and is loaded once for each row of tiles.
    let lines = "[n] -> { 3 * n * floor((n + 7)/8) * floor((n + 31)/32) : n > 0 }";
    assert_equal(&first(&costs.traffic), lines);
    let inner = of::<Set>("[n] -> { Tile[1, 0, 2] : n = 100 }").sample_point()?;
    assert_eq!(costs.footprint.eval(inner)?.to_u64()?, 3 * 32 * 4);
    Ok(())
}
