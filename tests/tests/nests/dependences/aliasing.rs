//! What metadata and `errno` mean for verdicts, bounds and rewrites.

use isl_safe::Context;
use rstest::rstest;
use scop::Options;
use scop::depend::{Cell, Dependences, Parallelism};
use scop::llvm::{Goal, Module};
use scop_tests::sketch::{SHAPES, Shape, text};

use crate::nests::{dependences, header, outcome, rewrite};

const DECLARATIONS: &str = r#"
@errno = external global i32
declare ptr @__errno_location() nounwind willreturn memory(none)
declare i32 @exp.i32(i32) nounwind willreturn memory(errnomem: write)
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
!3 = !{!"root"}
!4 = !{!"int", !3, i64 0}
!5 = !{!"float", !3, i64 0}
!6 = !{!4, !4, i64 0}
!7 = !{!5, !5, i64 0}
"#;

/// `q[i][j] = p[i][j]`, with the metadata that stands for `LOAD` and `STORE`.
const COPY: &str = "%from = getelementptr inbounds [16 x i32], ptr %p, i64 %i, i64 %j;
    %to = getelementptr inbounds [16 x i32], ptr %q, i64 %i, i64 %j;
    %v = load i32, ptr %from LOAD; store i32 %v, ptr %to STORE";

fn module(sketch: &str, shape: Shape) -> Module {
    let sketch = (sketch
        .replace("DECLARE", "call void @llvm.experimental.noalias.scope.decl(metadata !2)"))
    .replace("EXP", "get v %p %i %j; %w = call i32 @exp.i32(i32 %v); put %w %p %i %j")
    .replace("SCOPED", &COPY.replace("LOAD", ", !alias.scope !2").replace("STORE", ", !noalias !2"))
    .replace("TYPED", &COPY.replace("LOAD", ", !tbaa !6").replace("STORE", ", !tbaa !7"));
    let text = text(&sketch, shape) + DECLARATIONS;
    scop::llvm::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// For each loop: `parallel`, `if-apart` or `carries`.
fn verdicts(found: &Dependences) -> String {
    let words =
        found.loops().iter().map(|own| match (own.parallelism(), own.parallelism_if_apart()) {
            (Parallelism::Parallel, _) => "parallel",
            (_, Parallelism::Parallel) => "if-apart",
            _ => "carries",
        });
    Vec::from_iter(words).join(" ")
}

#[rstest]
#[case::types("for i 0 %n; for j 0 8; TYPED; next; next", "parallel parallel")]
#[case::never_declared("for i 0 %n; for j 0 8; SCOPED; next; next", "parallel parallel")]
#[case::declared_before("DECLARE; for i 0 %n; for j 0 8; SCOPED; next; next", "parallel parallel")]
#[case::declared_per_row("for i 0 %n; DECLARE; for j 0 8; SCOPED; next; next", "if-apart parallel")]
#[case::declared_per_element(
    "for i 0 %n; for j 0 8; DECLARE; SCOPED; next; next",
    "if-apart if-apart"
)]
#[case::two_elements_are_not_errno("for i 0 %n; for j 0 %m; EXP; next; next", "parallel parallel")]
#[case::one_may_be(
    "for i 0 %n; for j 0 8; get u %q %i 0; EXP; put %u %a %i %j; next; next",
    "if-apart if-apart"
)]
#[case::errno_is_read(
    "%e = call ptr @__errno_location(); for i 0 %n; for j 0 8; EXP; %u = load i32, ptr %e;
     put %u %a %i %j; next; next",
    "carries carries"
)]
#[case::errno_is_read_per_row(
    "for i 0 %n; for j 0 8; EXP; next; %u = load i32, ptr @errno; put %u %a %i 0; next",
    "carries parallel"
)]
fn verdicts_follow_the_facts(#[case] sketch: &str, #[case] expected: &str) {
    for shape in SHAPES {
        let module = module(sketch, shape);
        let (_, found) = dependences(module.function("f").unwrap(), "i");
        assert_eq!(verdicts(&found), expected, "{shape:?}");
    }
}

#[test]
fn a_call_that_sets_errno_leaves_dependences_exact() {
    let sketch =
        "for i 0 %n; get v %a 0 %i; %w = call i32 @exp.i32(i32 %v); %k = add nsw i64 %i, 1;
        put %w %a 0 %k; next";
    let module = module(sketch, Shape::Plain);
    let (_, found) = dependences(module.function("f").unwrap(), "i");
    let [flow] = found.all() else { panic!("{:?}", found.all()) };
    assert!(flow.is_exact() && matches!(flow.cell(), Cell::Array(_)));
}

#[rstest]
#[case::other_type("", ", !tbaa !6", "store i32 0, ptr %q, !tbaa !7", true)]
#[case::same_type("", ", !tbaa !6", "store i32 0, ptr %q, !tbaa !6", false)]
#[case::invariant("", ", !invariant.load !{}", "call void @anything()", true)]
#[case::scope_around("DECLARE;", ", !alias.scope !2", "store i32 0, ptr %q, !noalias !2", true)]
#[case::maybe_errno("", "", "%w = call i32 @exp.i32(i32 %d)", false)]
fn a_loaded_bound_is_counted_if_nothing_can_change_it(
    #[case] before: &str,
    #[case] metadata: &str,
    #[case] body: &str,
    #[case] counted: bool,
) {
    let sketch = format!(
        "br label %start; start:; {before} br label %i; i:; %k = phi i32 [ 0, %start ], [ %next, %i ];
         {body}; %next = add nsw i32 %k, 1; %len = load i32, ptr %p{metadata};
         %more = icmp slt i32 %next, %len; br i1 %more, label %i, label %done; done:"
    );
    let module = module(&sketch, Shape::Plain);
    let f = module.function("f").unwrap();
    let analysis = scop::analyze(&Context::new(), f, &Options::default()).unwrap();
    let found = analysis.find_loop(header(f, "i"));
    assert_eq!(found.is_some_and(|(_, own)| own.trip_count().is_some()), counted);
}

#[rstest]
#[case::types("for j 0 8; for i 0 %n; TYPED; next; next", "i j", false)]
#[case::scope_around("DECLARE; for j 0 8; for i 0 %n; SCOPED; next; next", "i j", false)]
#[case::scope_per_column("for j 0 8; DECLARE; for i 0 %n; SCOPED; next; next", "i j", true)]
#[case::exp("for j 0 %m; for i 0 %n; EXP; next; next", "i j", false)]
#[case::errno_is_read(
    "for j 0 8; for i 0 %n; EXP; %u = load i32, ptr @errno; put %u %a %i %j; next; next",
    "blocked",
    false
)]
fn rewrites_test_only_what_is_not_known(
    #[case] sketch: &str,
    #[case] order: &str,
    #[case] tested: bool,
) {
    let module = module(sketch, Shape::Rotated);
    let (new, tally) = rewrite(&module, Goal::ShortestStrides);
    assert_eq!(outcome(&module, &new), order);
    assert_eq!(new.text().contains("ptrtoint"), tested, "{}", new.text());
    assert_eq!(tally.get("rewritten runs: in a new order") > 0, order != "blocked");
}
