//! The dependences that each loop of an AST carries, against those seen in running it.

use std::collections::{BTreeSet, HashMap};

use isl_safe::*;
use rstest::rstest;

use crate::interpreter::{Instance, Step, trace};
use crate::{kind, of};

type Pairs = BTreeSet<(Instance, Instance)>;

fn build() -> AstBuild {
    AstBuild::new(&Context::for_thread())
}

/// The loops in preorder.
fn loops(ast: &AstNode) -> Result<Vec<AstNode>> {
    let mut found: Vec<_> =
        (ast.type_()? == AstNodeType::For).then(|| ast.clone()).into_iter().collect();
    for child in ast.children()? {
        found.extend(loops(&child)?);
    }
    Ok(found)
}

/// A letter for each loop: `P` if it is parallel, and `s` if it is sequential.
fn verdicts(ast: &AstNode, dependences: &UnionMap) -> Result<String> {
    let letter = |node: &AstNode| Ok(if node.for_is_parallel(dependences)? { 'P' } else { 's' });
    loops(ast)?.iter().map(letter).collect()
}

fn pairs(relation: UnionMap, n: i64) -> Result<Pairs> {
    let mut pairs = Pairs::new();
    for map in relation.intersect_params(of(&format!("[n] -> {{ : n = {n} }}")))?.maps()? {
        let name = |kind| map.tuple_name(kind).map(Option::unwrap);
        for point in map.clone().wrap()?.points()? {
            let coordinates = point.multi_val()?.list()?.into_iter().map(|it| it.to_i64());
            let mut from = coordinates.collect::<Result<Vec<_>>>()?;
            let to = from.split_off(map.dim(DimType::In)?);
            pairs.insert(((name(DimType::In)?, from), (name(DimType::Out)?, to)));
        }
    }
    Ok(pairs)
}

/// Holds what each loop carries against a run of `ast`, for some values of `n`.
fn check(ast: &AstNode, dependences: &UnionMap) -> Result<()> {
    for n in [1, 4, 9] {
        let steps = trace(ast, &[("n", n)])?;
        let runs_of = |instance| steps.iter().filter(move |step: &&Step| step.instance == instance);
        let mut seen: HashMap<_, Pairs> = HashMap::new();
        for (from, to) in pairs(dependences.clone(), n)? {
            for (a, b) in
                runs_of(from.clone()).flat_map(|a| runs_of(to.clone()).map(move |b| (a, b)))
            {
                let parting = a.loops.iter().zip(&b.loops).find(|(a, b)| a != b);
                if let Some((a, _)) = parting.filter(|(a, b)| a.0 == b.0) {
                    seen.entry(a.0.clone()).or_default().insert((from.clone(), to.clone()));
                }
            }
        }
        for node in loops(ast)? {
            let expected = seen.remove(&node.annotation()?).unwrap_or_default();
            assert_eq!(pairs(node.for_carried(dependences)?, n)?, expected, "{}", node.to_c_str()?);
        }
    }
    Ok(())
}

fn on_square(dependences: &str) -> Result<(UnionSet, UnionMap)> {
    let square: UnionSet = of("[n] -> { S[i, j] : 0 <= i, j < n }");
    let dependences = of::<UnionMap>(dependences).intersect_domain(square.clone())?;
    Ok((square.clone(), dependences.intersect_range(square)?))
}

const DOWN: &str = "{ S[i, j] -> S[i + 1, j] }";
const BOTH: &str = "{ S[i, j] -> S[i + 1, j]; S[i, j] -> S[i, j + 1] }";

#[rstest]
#[case::rows("[i, j]", DOWN, "sP")]
#[case::interchanged("[j, i]", DOWN, "Ps")]
#[case::neither("[i, j]", BOTH, "ss")]
#[case::skewed("[i + j, j]", BOTH, "sP")]
#[case::backwards("[-i, j]", DOWN, "sP")]
#[case::tiled("[floor(i/4), floor(j/4), i, j]", DOWN, "sPsP")]
#[case::wavefront_of_tiles("[floor(i/4) + floor(j/4), floor(j/4), i, j]", BOTH, "sPss")]
#[case::strided("[3i + 1, 2j]", DOWN, "sP")]
#[case::by_residue("[i mod 2, i, j]", "{ S[i, j] -> S[i + 1, j] : i mod 2 = 0 }", "sPP")]
#[case::far_apart("[floor(i/4), i, j]", "{ S[i, j] -> S[i + 4, j] }", "sPP")]
#[case::eliminated("[0, i, 2i + n, j, i - j]", DOWN, "sP")]
#[case::for_some_sizes("[i, j]", "[n] -> { S[i, j] -> S[i, j + 1] : n = 4 }", "Ps")]
fn loops_of_a_square(
    #[case] time: &str,
    #[case] dependences: &str,
    #[case] expected: &str,
) -> Result<()> {
    let (square, dependences) = on_square(dependences)?;
    let order =
        of::<UnionMap>(&format!("[n] -> {{ S[i, j] -> {time} }}")).intersect_domain(square)?;
    let ast = build().record_loops().node_from_schedule_map(order)?;
    assert_eq!(verdicts(&ast, &dependences)?, expected, "{}", ast.to_c_str()?);
    check(&ast, &dependences)
}

/// `T` is a chain in the second half of the range of `S`.
const HALVES: &str = r#"domain: "[n] -> { S[i] : 0 <= i < 2n; T[i] : n <= i < 2n }""#;
const CHAIN: &str = "[n] -> { T[i] -> T[i + 1] : n <= i < 2n - 1 }";
const ALONG: &str = r#"schedule: "[{ S[i] -> [i]; T[i] -> [i] }]""#;

#[rstest]
#[case::atomic(format!(r#"{HALVES}, child: {{ {ALONG}, options: "{{ atomic[0] }}" }}"#), CHAIN, "s")]
#[case::split(format!(r#"{HALVES}, child: {{ {ALONG}, options: "{{ separate[0] }}" }}"#), CHAIN, "Ps")]
#[case::isolated(
    format!(r#"{HALVES}, child: {{ {ALONG}, options: "[n] -> {{ isolate[[] -> [i]] : i < n }}" }}"#),
    CHAIN,
    "Ps"
)]
#[case::unrolled(
    r#"domain: "[n] -> { S[i, j] : 0 <= i < 2 and 0 <= j < n }", child: {
        schedule: "[{ S[i, j] -> [i] }, { S[i, j] -> [j] }]", options: "{ unroll[0] }" }"#.into(),
    "[n] -> { S[1, j] -> S[1, j + 1] : 0 <= j < n - 1; S[0, j] -> S[1, 0] : 0 <= j < n }",
    "Ps"
)]
#[case::shifted(
    r#"domain: "[n] -> { S[i] : 0 <= i < n; T[i] : 0 <= i < n }", child: {
        schedule: "[{ S[i] -> [2i]; T[i] -> [2i + 1] }]" }"#.into(),
    "[n] -> { S[i] -> T[i] : 0 <= i < n }",
    "P"
)]
#[case::extension(
    r#"domain: "[n] -> { S[i] : 0 <= i < n }", child: { schedule: "[{ S[i] -> [i] }]", child: {
        extension: "{ [i] -> T[i] }", child: { sequence: [
            { filter: "{ T[i] }" }, { filter: "{ S[i] }" } ] } } }"#.into(),
    "[n] -> { S[i] -> T[i + 1] : 0 <= i < n - 1 }",
    "s"
)]
#[case::expansion(
    r#"domain: "[n] -> { G[i] : 0 <= i < n }", child: { schedule: "[{ G[i] -> [i] }]", child: {
        contraction: "{ S[i, j] -> G[i] }", expansion: "{ G[i] -> S[i, j] : 0 <= j < 3 }",
        child: { schedule: "[{ S[i, j] -> [j] }]" } } }"#.into(),
    "[n] -> { S[i, 2] -> S[i + 1, 0] : 0 <= i < n - 1 }",
    "sP"
)]
#[case::left_to_the_generator(
    r#"domain: "[n] -> { S[i, j] : 0 <= i, j < n }""#.into(),
    "[n] -> { S[i, j] -> S[i, j + 1] : 0 <= i < n and 0 <= j < n - 1 }",
    "Ps"
)]
fn loops_of_a_tree(
    #[case] tree: String,
    #[case] dependences: &str,
    #[case] expected: &str,
) -> Result<()> {
    let ast = build().record_loops().node_from_schedule(of(&format!("{{ {tree} }}")))?;
    assert_eq!(verdicts(&ast, &of(dependences))?, expected, "{}", ast.to_c_str()?);
    check(&ast, &of(dependences))
}

#[test]
fn seeded_schedules_agree_with_their_runs() -> Result<()> {
    let mut state = 14u64;
    let mut draw = |below: u64| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        ((state >> 33) % below) as i64
    };
    let domain: UnionSet =
        of("[n] -> { S[i, j] : 0 <= j <= i < n; T[i, j] : 0 <= i < n and 0 <= j < 3 }");
    let dependences: UnionMap =
        of("{ S[i, j] -> S[i + 2, j]; S[i, j] -> T[i, j]; T[i, j] -> T[i, j + 1] }");
    let dependences =
        dependences.intersect_domain(domain.clone())?.intersect_range(domain.clone())?;
    for _ in 0..25 {
        let mut times = Vec::new();
        for statement in domain.sets()? {
            let [i, j] = &statement.exprs(["i", "j"])?;
            let outer = (draw(3) * i + (draw(3) - 1) * j + draw(2)) / (1 + draw(3));
            times.push(statement.maps_to((outer, (1 + draw(2)) * i + draw(2), j)).to_map());
        }
        let order = UnionMap::union_all(&domain.ctx(), times)?;
        check(&build().record_loops().node_from_schedule_map(order)?, &dependences)?;
    }
    Ok(())
}

#[test]
fn the_context_counts_and_the_rest_is_a_condition() -> Result<()> {
    let order: UnionMap = of("[n] -> { S[i] -> [i] : 0 <= i < n }");
    let tree: Schedule = of(
        r#"{ domain: "[n] -> { S[i] : 0 <= i < n }", child: { schedule: "[{ S[i] -> [i] }]" } }"#,
    );
    let far = of("{ S[i] -> S[i + 10] }");
    let small = AstBuild::from_context(of("[n] -> { : n <= 10 }"))?.record_loops();
    assert!(small.node_from_schedule_map(order.clone())?.for_is_parallel(&far)?);
    assert!(small.node_from_schedule(tree)?.for_is_parallel(&far)?);
    let any = build().record_loops().node_from_schedule_map(order)?;
    assert_same!(any.for_carried(&far)?.params()?, "[n] -> { : n > 10 }");
    Ok(())
}

#[test]
fn other_hooks_still_run_and_can_ask() -> Result<()> {
    let (square, dependences) = on_square(DOWN)?;
    let order = of::<UnionMap>("{ S[i, j] -> [i, j] }").intersect_domain(square)?;
    let mut inside_out = Vec::new();
    let ast = (build().record_loops())
        .set_create_leaf(|build| Ok(AstExpr::from(Id::new(&build.ctx(), "leaf")?).into()))
        .set_after_each_for(|node, _| {
            inside_out.push(node.for_is_parallel(&dependences)?);
            Ok(node)
        })
        .node_from_schedule_map(order)?;
    assert_eq!(inside_out, [true, false]);
    assert!(ast.to_c_str()?.contains("leaf;"));
    Ok(())
}

#[test]
fn only_a_recorded_loop_has_an_answer() -> Result<()> {
    let (order, none): (UnionMap, UnionMap) = (of("{ S[i = 0:9] -> [i] }"), of("{}"));
    let plain = build().node_from_schedule_map(order.clone())?;
    assert_eq!(kind(plain.for_is_parallel(&none)), ErrorKind::Invalid);
    let recorded = build().record_loops().node_from_schedule_map(order.clone())?;
    assert_eq!(kind(recorded.for_body()?.for_is_parallel(&none)), ErrorKind::Invalid);
    let twice = build().record_loops().set_before_each_for(|build| Id::new(&build.ctx(), "mine"));
    assert_eq!(kind(twice.node_from_schedule_map(order)), ErrorKind::Invalid);
    Ok(())
}
