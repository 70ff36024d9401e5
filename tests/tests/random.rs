//! A quick run of the random checker, and proof that it can fail.

use isl_safe::Context;
use rstest::rstest;
use scop::Options;
use scop_tests::check::{self, Bodies, Tally};
use scop_tests::trial::Trial;

#[rstest]
fn random_programs_keep_every_promise(#[values(0, 100)] first: u64) {
    let mut tally = Tally::default();
    // A small budget keeps the few hard programs quick.
    let quick = |seed| Trial { budget: 8000, ..Trial::new(seed) };
    for trial in (first..first + 100).map(quick) {
        if let Err(failure) = trial.check(&trial.program(), &mut tally) {
            panic!("{failure}\nshrink it with: scop-check {trial} --count 1");
        }
    }
    let group = "loops, default options, Presburger";
    let [exact, costly] = ["exact", "budget"].map(|kind| tally.get(&format!("{group}: {kind}")));
    assert!(exact > costly && 10 * (exact + costly) > 9 * tally.get(group), "{tally}");
    assert!(tally.get("instances") > 10_000, "{tally}");
}

const NEST: &str = "
define void @f(i32 %n, ptr %a) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %other = phi i32 [ 0, %entry ], [ %more.other, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %skip = icmp eq i32 %i, 1
  br i1 %skip, label %latch, label %work
work:
  %at = getelementptr inbounds i32, ptr %a, i32 %other
  store i32 0, ptr %at
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  %more.other = add nsw i32 %other, 2
  br label %head
done:
  ret void
}";

/// The model of one function is held against the runs of a slightly different one.
#[rstest]
#[case("icmp slt", "icmp sle", "domain-missing")]
#[case("%next = add nsw i32 %i, 1", "%next = add nsw i32 %i, 2", "domain-extra")]
#[case("%other, 2", "%other, 3", "induction")]
#[case("inbounds i32", "inbounds i64", "access-missing")]
fn a_wrong_model_is_caught(#[case] old: &str, #[case] new: &str, #[case] kind: &str) {
    // Both texts name every constant, so that their values have the same ids.
    let parse = |text: &str| {
        let constants = "entry:\n  %x = add i32 0, 1\n  %y = add i32 2, 3\n";
        scop::llvm::parse(&text.replace("entry:\n", constants)).unwrap()
    };
    let (modelled, executed) = (parse(NEST), parse(&NEST.replace(old, new)));
    let analysis =
        scop::analyze(&Context::new(), modelled.functions().next().unwrap(), &Options::default())
            .unwrap();
    let verdict = |f| {
        let runs = check::runs(f, 0, 4, &mut Tally::default());
        check::analysis(f, &Bodies::new(f), &analysis, &[], &runs, &mut Tally::default())
    };
    verdict(modelled.functions().next().unwrap()).unwrap();
    assert_eq!(verdict(executed.functions().next().unwrap()).unwrap_err().kind, kind);
}

#[test]
fn shrinking_keeps_the_property_and_little_else() {
    let has_switch = |program: &scop_tests::generate::Program| program.text.contains("switch");
    let long =
        |trial: &Trial| has_switch(&trial.program()) && trial.program().text.lines().count() > 80;
    let trial = (0..).map(Trial::new).find(long).unwrap();
    let shrunk = trial.shrink(has_switch);
    assert!(has_switch(&shrunk) && shrunk.text.lines().count() < 60, "{}", shrunk.text);
}
