use isl_safe::{Set, assert_same};

use super::{Bench, Sketch};
use crate::function::FunctionInfo;
use crate::ir::cfg::LoopForest;
use crate::ir::{BinaryOp, Flags, Function, Value};
use crate::presburger::LinExpr;
use crate::scev::{Constraints, GuessKey, Outcome, Reading, Verdict};

/// A loop with `i = {0,+,1}` in 8 bits. Returns `i` and `min(i, 10) + 1`.
fn counting(flags: Flags) -> (Function, Value, Value) {
    let mut s = Sketch::new();
    let (i, zero, one, ten) = (s.phi(), s.int(0), s.int(1), s.int(10));
    let least = s.binary(BinaryOp::SMin, Flags::NONE, i, ten);
    let capped = s.binary(BinaryOp::Add, Flags::NSW, least, one);
    let next = s.binary(BinaryOp::Add, flags, i, one);
    (s.finish(&[zero], &[next]), i, capped)
}

#[test]
fn a_result_that_used_a_domains_facts_is_not_used_on_another() -> Outcome<()> {
    let (f, _, capped) = counting(Flags::NSW);
    let forest = LoopForest::new(&f);
    let info = FunctionInfo::new(&f, &forest);
    let mut bench = Bench::new(&info);
    let (mut attempt, body) = bench.begin(100);
    let mut ev = bench.state.evaluator(&mut attempt);
    let i = LinExpr::from(ev.domains.vars_mut().counter(0));
    let early = ev.domains.restrict(body, &Constraints::of(-&i + 5));
    let late = ev.domains.restrict(body, &Constraints::of(i.clone() - 50));
    assert_eq!(ev.number(capped, true, early)?, i + 1);
    assert_eq!(ev.number(capped, true, late)?, LinExpr::number(11));
    let anywhere = ev.number(capped, true, body)?;
    assert_same!(ev.domains.isl().function(&anywhere, 1)?, "{ [i] -> [(min(i, 10) + 1)] }");
    Ok(())
}

#[test]
fn only_the_refuted_guess_outlives_a_dropped_attempt() -> Outcome<()> {
    let (f, i, _) = counting(Flags::NONE);
    let forest = LoopForest::new(&f);
    let info = FunctionInfo::new(&f, &forest);
    let mut bench = Bench::new(&info);
    let (mut attempt, body) = bench.begin(200);
    let mut ev = bench.state.evaluator(&mut attempt);
    let hopeful = ev.number(i, true, body)?;
    assert_same!(ev.domains.isl().function(&hopeful, 1)?, "{ [i] -> [(i)] }");
    let guess = GuessKey::NoWrap(i, Reading::Signed);
    assert!(matches!(ev.verify()?, Verdict::Refuted(refuted) if refuted == guess));
    drop(ev);

    let (mut attempt, body) = bench.begin(200);
    let mut ev = bench.state.evaluator(&mut attempt);
    let wrapped = ev.number(i, true, body)?;
    let values =
        ev.domains.isl().function(&wrapped, 1)?.intersect_domain(ev.domains.points(body)?)?;
    assert_same!(values, "{ [i] -> [(i)] : 0 <= i < 128; [i] -> [(i - 256)] : 128 <= i < 200 }");
    assert!(matches!(ev.verify()?, Verdict::Proved(_)));
    Ok(())
}

#[test]
fn the_context_narrows_only_with_a_commit() -> Outcome<()> {
    let (f, ..) = counting(Flags::NSW);
    let forest = LoopForest::new(&f);
    let info = FunctionInfo::new(&f, &forest);
    let mut bench = Bench::new(&info);
    for (commit, expected) in
        [(false, "[n] -> { : -128 <= n < 128 }"), (true, "[n] -> { : 0 <= n < 128 }")]
    {
        let (mut attempt, _) = bench.begin(1);
        let mut ev = bench.state.evaluator(&mut attempt);
        let n = ev.parameter(f.arguments()[0]).expr;
        let negative: Set = ev.domains.isl().of_parameters(&n.complement())?.nonneg_set()?;
        ev.domains.rule_out(negative.clone())?;
        drop(ev);
        if commit {
            bench.state.commit(attempt);
        }
        assert_same!(
            bench.state.context().set(bench.state.symbols(), negative.space()?)?,
            expected
        );
    }
    Ok(())
}
