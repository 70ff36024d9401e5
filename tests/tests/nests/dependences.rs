//! Dependences, schedules and parallel loops.

mod aliasing;

use isl_safe::{Context, Map, assert_same};
use rstest::rstest;
use scop::Options;
use scop::depend::{Cell, Dependence, Dependences, Kind, MAX_ACCESSES, Parallelism, Refusal};

use super::dependences;
use scop_tests::sketch::{SHAPES, Shape, module, text};

fn on_arrays(found: &Dependences) -> impl Iterator<Item = &Dependence> {
    found.all().iter().filter(|dependence| matches!(dependence.cell(), Cell::Array(_)))
}

fn summary(dependence: &Dependence) -> String {
    let distances: Vec<_> = dependence.distances().iter().map(ToString::to_string).collect();
    format!("{} ({})", dependence.kind(), distances.join(", "))
}

fn word(parallelism: Parallelism) -> &'static str {
    match parallelism {
        Parallelism::Parallel => "parallel",
        Parallelism::Reductions => "reductions",
        Parallelism::Carries(_) => "carries",
        _ => "uncounted",
    }
}

#[rstest]
#[case::independent("get v %a %i %j; put %v %a %i %j", "", "parallel parallel")]
#[case::above("get v %a %up %j; put %v %a %i %j", "flow (1, 0)", "carries parallel")]
#[case::left("get v %a %i %left; put %v %a %i %j", "flow (0, 1)", "parallel carries")]
#[case::skewed("get v %a %up %right; put %v %a %i %j", "flow (1, -1)", "carries parallel")]
#[case::ahead("get v %a %i %right; put %v %a %i %j", "anti (0, 1)", "parallel carries")]
#[case::overwritten("put 0 %a 0 %j", "output (1, 0)", "carries parallel")]
#[case::one_element("put 0 %a 0 0", "output (0+, *)", "carries carries")]
#[case::transposed(
    "get v %a %j %i; put %v %a %i %j",
    "flow (+, -); anti (+, -)",
    "carries parallel"
)]
fn distances_and_carriers(#[case] body: &str, #[case] expected: &str, #[case] loops: &str) {
    for shape in SHAPES {
        let sketch = format!(
            "for i 1 %n; for j 1 %m; %up = sub nsw i64 %i, 1; %left = sub nsw i64 %j, 1;
             %right = add nsw i64 %j, 1; {body}; next; next"
        );
        let module = module(&sketch, shape);
        let (_, found) = dependences(module.function("f").unwrap(), "i");
        assert_eq!(Vec::from_iter(found.all().iter().map(summary)).join("; "), expected);
        assert!(found.all().iter().all(Dependence::is_exact));
        let verdicts = found.loops().iter().map(|found| word(found.parallelism()));
        assert_eq!(Vec::from_iter(verdicts).join(" "), loops);
    }
}

#[test]
fn a_read_depends_on_the_last_write_alone() {
    let sketch = "for i 0 %n; put 1 %a 0 0; next; for k 0 %m; get v %a 0 0; put %v %b %k 0; next";
    let module = module(sketch, Shape::Plain);
    let (_, found) = dependences(module.function("f").unwrap(), "i");
    let flow = on_arrays(&found).find(|dependence| dependence.kind() == Kind::Flow).unwrap();
    let expected = "[n, m] -> { Stmt_i_body[n - 1] -> Stmt_k_body[k] : n > 0 and 0 <= k < m }";
    assert_same!(flow.relation(), expected);
}

#[test]
fn a_loop_that_may_never_end_has_dependences() {
    let module = scop::llvm::parse(include_str!("endless.ll")).unwrap();
    let (_, found) = dependences(module.function("nest").unwrap(), "head2");
    assert_eq!(found.reductions()[0].loops().len(), 3);
    let verdicts = found.loops()[1..].iter().map(|found| word(found.parallelism()));
    assert_eq!(Vec::from_iter(verdicts), ["reductions"; 2]);
}

#[test]
fn a_write_that_may_not_happen_hides_no_earlier_one() {
    let sketch = "for i 0 %n; get c %b %i 0; %big = icmp sgt i32 %c, 4; if %big; put 1 %a 0 0; fi;
                  next; get v %a 0 0; ret i32 %v";
    let module = module(sketch, Shape::Plain);
    let (_, found) = dependences(module.function("f").unwrap(), "i");
    let flow = on_arrays(&found).find(|dependence| dependence.kind() == Kind::Flow).unwrap();
    assert_same!(flow.relation(), "[n] -> { Stmt_if3_yes[i] -> Stmt_i_after[] : 0 <= i < n }");
    assert!(!flow.is_exact());
}

#[test]
fn a_scalar_flows_from_its_definition_to_its_uses() {
    let sketch = "for i 0 %n; get v %b %i 0; for j 0 8; put %v %a %i %j; next; next";
    let module = module(sketch, Shape::Plain);
    let f = module.function("f").unwrap();
    let (_, found) = dependences(f, "i");
    let [flow] = found.all() else { panic!("{:?}", found.all()) };
    assert_eq!(flow.cell(), Cell::Scalar(f.value_named("v").unwrap()));
    let expected = "[n] -> { Stmt_i_body[i] -> Stmt_j_body[i, j] : 0 <= i < n and 0 <= j < 8 }";
    assert_same!(flow.relation(), expected);
    assert!(flow.is_exact());
}

#[rstest]
#[case::both_unaliased("%a", "%b", "parallel")]
#[case::one_unaliased("%a", "%q", "parallel")]
#[case::plain_arguments("%p", "%q", "carries")]
#[case::argument_and_global("%p", "@g", "carries")]
#[case::two_globals("@h", "@g", "parallel")]
#[case::argument_and_stack("%p", "%local", "parallel")]
#[case::unaliased_and_loaded("%a", "%loaded", "parallel")]
#[case::argument_and_loaded("%p", "%loaded", "carries")]
fn bases_overlap_unless_the_ir_says_not(
    #[case] to: &str,
    #[case] from: &str,
    #[case] verdict: &str,
) {
    let sketch = format!(
        "%local = alloca [64 x i32]; %loaded = load ptr, ptr %q;
         for i 0 %n; get v {from} %i 0; put %v {to} %i 0; next"
    );
    let globals = "@g = external global [64 x i32]\n@h = external global [64 x i32]\n";
    let module = scop::llvm::parse(&(text(&sketch, Shape::Plain) + globals)).unwrap();
    let (_, found) = dependences(module.function("f").unwrap(), "i");
    assert_eq!(word(found.loops()[0].parallelism()), verdict);
    assert_eq!(found.loops()[0].parallelism_if_apart(), Parallelism::Parallel);
}

#[rstest]
#[case::unknown("call void @g()", "", "carries")]
#[case::pure("call void @g()", "memory(none) nounwind willreturn nosync", "parallel")]
#[case::reads_all("call void @g()", "memory(read) nounwind willreturn nosync", "carries")]
#[case::may_not_return("call void @g()", "memory(none) nounwind nosync", "carries")]
#[case::volatile("store volatile i32 0, ptr %b", "", "carries")]
#[case::own_row(
    "%row = getelementptr inbounds [16 x i32], ptr %b, i64 %i;
                 call void @llvm.memset.p0.i64(ptr %row, i8 0, i64 64, i1 false)",
    "",
    "parallel"
)]
#[case::into_next_row(
    "%row = getelementptr inbounds [16 x i32], ptr %b, i64 %i;
                 call void @llvm.memset.p0.i64(ptr %row, i8 0, i64 68, i1 false)",
    "",
    "carries"
)]
#[case::subscript_from_data(
    "get v %p %i 0; %k = sext i32 %v to i64; put %v %b %k 0",
    "",
    "carries"
)]
fn effects_count(#[case] body: &str, #[case] attributes: &str, #[case] verdict: &str) {
    let text = text(&format!("for i 0 %n; put 1 %a %i 0; {body}; next"), Shape::Plain);
    let module = scop::llvm::parse(&format!("{text}declare void @g() {attributes}\n")).unwrap();
    let (_, found) = dependences(module.function("f").unwrap(), "i");
    assert_eq!(word(found.loops()[0].parallelism()), verdict);
}

#[test]
fn the_schedule_is_the_order_of_execution() {
    let sketch =
        "for i 0 %n; for j 0 %m; put 1 %a %i %j; next; for k 0 %m; put 2 %b %i %k; next; next";
    let module = module(sketch, Shape::Plain);
    let f = module.function("f").unwrap();
    let (scop, _) = dependences(f, "i");
    let times = scop::depend::schedule(&scop).unwrap().map().unwrap();
    let of = |block| {
        let domain = scop.statement(f.block_named(block).unwrap()).unwrap().domain().clone();
        Map::from_union_map(times.clone().intersect_domain_union_set(domain.into()).unwrap())
            .unwrap()
    };
    assert_same!(
        of("k.body").lex_lt_map(of("j.body")).unwrap(),
        "[n, m] -> { Stmt_k_body[i, k] -> Stmt_j_body[later, j] : 0 <= i < later < n and 0 <= k, j < m }"
    );
}

#[test]
fn too_many_accesses_are_refused() {
    let stores = "store i32 0, ptr %a;".repeat(MAX_ACCESSES + 1);
    let module = module(&format!("for i 0 %n; {stores} next"), Shape::Plain);
    let (f, options) = (module.function("f").unwrap(), Options::default());
    let analysis = scop::analyze(&Context::new(), f, &options).unwrap();
    assert!(matches!(Dependences::new(f, &analysis.scops()[0], &options), Err(Refusal::TooLarge)));
}

#[test]
fn a_small_budget_gives_a_refusal() {
    let module = module("for i 0 %n; put 0 %a 0 0; next", Shape::Plain);
    let f = module.function("f").unwrap();
    let (scop, _) = dependences(f, "i");
    let found = Dependences::new(f, &scop, &Options::default().with_budget(1));
    assert!(matches!(found, Err(Refusal::Budget)), "{found:?}");
}

/// `for i < (int) m: for 1 <= j <= m - 1: b[i * m + j + 1] = b[i * m]`. The last store of a row is the
/// first element of the next. The domain has a disjunct that is empty without its floor.
#[test]
fn a_store_that_leaves_its_row_meets_a_load_of_the_next() {
    let module = scop::llvm::parse(
        "define void @f(i64 %m, ptr %b) {
         entry:
           %rows = trunc i64 %m to i32
           %last = add i64 %m, -1
           br label %i.head
         i.head:
           %i = phi i64 [ 0, %entry ], [ %i.next, %inner ]
           %i.next = add i64 %i, 1
           %narrow = trunc i64 %i to i32
           %more = icmp slt i32 %narrow, %rows
           br i1 %more, label %inner, label %done
         inner:
           %j = phi i64 [ 1, %i.head ], [ %j.next, %body ]
           %stays = icmp ule i64 %j, %last
           br i1 %stays, label %body, label %i.head
         body:
           %j.next = add i64 %j, 1
           %row = mul i64 %i, %m
           %k = add i64 %row, %j.next
           %from = getelementptr i32, ptr %b, i64 %row
           %first = load i32, ptr %from
           %to = getelementptr i32, ptr %b, i64 %k
           store i32 %first, ptr %to
           br label %inner
         done:
           ret void
         }",
    );
    let (_, found) = dependences(module.unwrap().function("f").unwrap(), "i");
    assert!(on_arrays(&found).any(|dependence| dependence.kind() == Kind::Flow));
}
