//! A quick run of the random checker, and proof that it can fail.

use isl_safe::Context;
use rstest::rstest;
use scop::Options;
use scop_tests::check::{self, Bodies, Tally, Written};
use scop_tests::generate::Theme;
use scop_tests::mode::Mode;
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

#[rstest]
#[case(Theme::Optimised, Mode::Permute, 150)]
#[case(Theme::Optimised, Mode::Regenerate, 40)]
#[case(Theme::Facts, Mode::Permute, 60)]
#[case(Theme::Kernel, Mode::Interchange, 100)]
#[case(Theme::Kernel, Mode::Permute, 50)]
#[case(Theme::Optimised, Mode::Schedule, 60)]
#[case(Theme::Pipeline, Mode::Schedule, 60)]
#[case(Theme::Dense, Mode::Forced, 30)]
#[case(Theme::Optimised, Mode::Forced, 40)]
fn enough_nests_are_rewritten_and_all_rightly(
    #[case] theme: Theme,
    #[case] mode: Mode,
    #[case] count: u64,
) {
    let mut tally = Tally::default();
    for trial in (0..count).map(|seed| Trial { mode, budget: 8000, ..Trial::about(theme, seed) }) {
        if let Err(failure) = trial.check(&trial.program(), &mut tally) {
            panic!("{failure}\nshrink it with: scop-check {trial} --count 1");
        }
    }
    check::enough_rewritten(&tally).unwrap_or_else(|failure| panic!("{failure}\n{tally}"));
}

#[test]
fn counts_are_those_of_the_runs() {
    let mut tally = Tally::default();
    for theme in [Theme::Control, Theme::Kernel, Theme::Shapes, Theme::Indirect, Theme::Ragged] {
        for seed in 0..7 {
            let trial = Trial { mode: Mode::Count, budget: 20_000, ..Trial::about(theme, seed) };
            trial.check(&trial.program(), &mut tally).unwrap_or_else(|f| panic!("{trial}: {f}"));
        }
    }
    for what in ["instances", "footprints", "footprints of iterations"] {
        let compared = |accuracy| tally.get(&format!("{what} compared: {accuracy}"));
        assert!(compared("Exact") >= 20 && compared("AtMost") >= 10, "{tally}");
    }
}

#[test]
fn loops_around_black_boxes_keep_their_counts_and_verdicts() {
    let mut tally = Tally::default();
    for trial in (0..40).map(|seed| Trial { budget: 8000, ..Trial::about(Theme::Ragged, seed) }) {
        trial.check(&trial.program(), &mut tally).unwrap_or_else(|f| panic!("{trial}: {f}"));
    }
    let seen = ["counted loops around a black box", "parallel loops checked", "runs: cut off"];
    assert!(seen.iter().all(|name| tally.get(name) >= 10), "{tally}");
}

#[test]
fn assumptions_on_memory_are_both_kept_and_broken() {
    let mut tally = Tally::default();
    let trial =
        |seed| Trial { mode: Mode::Depend, budget: 20_000, ..Trial::about(Theme::Indirect, seed) };
    for trial in (0..80).map(trial) {
        trial.check(&trial.program(), &mut tally).unwrap_or_else(|f| panic!("{trial}: {f}"));
    }
    let broken = ["none", "arrays apart", "rows apart", "a check on data"];
    assert!(
        broken.iter().all(|kind| tally.get(&format!("assumptions broken: {kind}")) > 0),
        "{tally}"
    );
    let seen = ["arrays of rows", "accesses with alternatives", "parallel loops checked"];
    assert!(seen.iter().all(|name| tally.get(name) >= 10), "{tally}");
}

#[test]
fn shapes_of_arrays_are_both_kept_and_broken() {
    let mut tally = Tally::default();
    for trial in (0..80).map(|seed| Trial { budget: 20_000, ..Trial::about(Theme::Shapes, seed) }) {
        trial.check(&trial.program(), &mut tally).unwrap_or_else(|f| panic!("{trial}: {f}"));
    }
    let broken = ["ordinary", "other"].map(|kind| format!("{kind} visits: outside accesses_valid"));
    let kept = ["parallel loops checked", "rewritten runs: in a new order"].map(String::from);
    assert!(broken.iter().chain(&kept).all(|name| tally.get(name) >= 10), "{tally}");
}

#[test]
fn reductions_give_the_same_in_another_order() {
    let mut tally = Tally::default();
    for trial in (0..150).map(|seed| Trial::about(Theme::Reductions, seed)) {
        trial.check(&trial.program(), &mut tally).unwrap_or_else(|f| panic!("{trial}: {f}"));
    }
    for verdict in ["parallel", "reductions", "reassociation", "speculation", "privatization"] {
        assert!(tally.get(&format!("loops run in another order: {verdict}")) > 0, "{tally}");
    }
}

#[test]
fn facts_about_aliasing_are_both_kept_and_broken() {
    let mut tally = Tally::default();
    let trial =
        |seed| Trial { mode: Mode::Depend, budget: 20_000, ..Trial::about(Theme::Facts, seed) };
    for trial in (0..80).map(trial) {
        trial.check(&trial.program(), &mut tally).unwrap_or_else(|f| panic!("{trial}: {f}"));
    }
    let seen = [
        "runs: void by aliasing",
        "dependent pairs: with overlapping arguments",
        "dependent pairs: through errno",
        "parallel loops checked",
    ];
    assert!(seen.iter().all(|name| tally.get(name) >= 10), "{tally}");
}

#[test]
fn refusing_every_nest_is_caught() {
    let mut tally = Tally::default();
    let starved =
        |seed| Trial { mode: Mode::Permute, budget: 1, ..Trial::about(Theme::Kernel, seed) };
    for trial in (0..50).map(starved) {
        trial.check(&trial.program(), &mut tally).unwrap();
    }
    assert_eq!(check::enough_rewritten(&tally).unwrap_err().kind, "rewrite-share");
}

#[test]
fn costly_programs_end_with_their_budget() {
    let mut tally = Tally::default();
    for trial in (0..16).map(|seed| Trial { budget: 8000, ..Trial::about(Theme::Costly, seed) }) {
        trial.check(&trial.program(), &mut tally).unwrap_or_else(|f| panic!("{trial}: {f}"));
    }
    assert!(tally.get("regions with dependences") > 0, "{tally}");
}

/// A function is passed off as the rewritten form of a slightly different one.
#[rstest]
#[case("%at, align 4", "%at, align 8", "rewrite-alignment")]
#[case("(ptr %a)", "(ptr dereferenceable(4) %a)", "rewrite-attribute")]
#[case("load i32, ptr %at,", "load atomic i32, ptr %at unordered,", "rewrite-atomic")]
#[case("%w = add i32 %v, 1", "%w = call i32 @once()", "rewrite-duplicate")]
fn a_promise_that_a_rewrite_adds_is_caught(
    #[case] old: &str,
    #[case] new: &str,
    #[case] kind: &str,
) {
    let before = "define void @f(ptr %a) {
          %at = getelementptr i32, ptr %a, i64 1
          %v = load i32, ptr %at, align 4
          %w = add i32 %v, 1
          call void @g(ptr %a)
          ret void
        }
        declare i32 @once() noduplicate";
    let texts = [before, &before.replace(old, new)];
    let modules = texts.map(|text| scop::llvm::parse(text).unwrap());
    let [old, new] = modules.each_ref().map(|m| Written::new(m.function("f").unwrap(), m.text()));
    let runs = check::runs(modules[0].function("f").unwrap(), 0, 4, &mut Tally::default());
    check::rewritten(&old, &old, &runs, &mut Tally::default()).unwrap();
    assert_eq!(check::rewritten(&old, &new, &runs, &mut Tally::default()).unwrap_err().kind, kind);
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
