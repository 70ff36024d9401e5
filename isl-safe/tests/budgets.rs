//! Budgets and cancellation.

use std::thread;

use isl_safe::*;

use crate::{kind, of};

fn work() -> Result<Set> {
    "[n] -> { [i, j] : 0 <= 3j <= 2i < n }".parse::<Set>()?.lexmax()
}

/// Raises the budget one by one until `work` succeeds, which has to be with the right result.
#[track_caller]
fn starve(work: impl Fn() -> Result<Set>) {
    let ctx = Context::for_thread();
    for budget in 0.. {
        match ctx.with_budget(budget, &work) {
            Ok(result) => {
                assert!(budget > 0);
                return assert_same!(result, work().unwrap());
            }
            Err(error) => assert_eq!(error.kind(), ErrorKind::Budget),
        }
    }
}

#[test]
fn every_budget_gives_the_right_result_or_an_error() {
    let (a, b): (Set, Set) = (of("{ [i] : 0 <= i < 3 or i = 9 }"), of("{ [j] : j > 0 }"));
    starve(|| a.clone().product(b.clone()));
}

#[test]
#[cfg(feature = "vendored")]
fn a_budget_may_end_while_a_shared_object_is_copied() {
    let boxes: Set = of("{ [0:4, 0:4]; [2:7, 1:9] }");
    starve(|| Ok(boxes.clone().convex_hull()?.into()));
    let hidden: Set = of("{ [i] : exists e, f : i = 3e + 5f and 0 <= e <= f < 9; [-4] }");
    starve(|| Ok(hidden.clone().plain_unshifted_simple_hull()?.into()));
    let gaps: Set = of("{ [i, j] : exists e : 2e >= i and 3e <= j and 5e <= i + j + 7 }");
    let lower = gaps.preimage_multi_aff(of("{ [i, j] -> [2i, j] }")).unwrap();
    starve(|| lower.clone().compute_divs());
}

#[test]
#[cfg(feature = "vendored")]
fn a_budget_may_end_while_a_band_takes_its_options() -> Result<()> {
    let band = Schedule::from_domain(of("{ S[i] : 0 <= i < 9 }"))?
        .root()?
        .child(0)?
        .insert_partial_schedule(of("[{ S[i] -> [i] }]"))?;
    let options: UnionSet = of("{ [isolate[] -> unroll[0]] }");
    starve(|| {
        let band = band.clone().band_set_ast_build_options(options.clone())?;
        Set::from_union_set(band.band_ast_build_options()?)
    });
    Ok(())
}

#[test]
#[cfg(feature = "vendored")]
fn a_budget_may_end_while_a_hull_is_wrapped() {
    let set: Set = of("{ [-9:-8, y] : y >= 9; [0:1, 0:1]; [3:4, 3:5]; [7:9, 0:2] }");
    starve(|| Ok(set.clone().polyhedral_hull()?.into()));
}

#[test]
#[cfg(feature = "vendored")]
fn a_budget_may_end_between_two_remainders_of_an_expression() {
    let known: Set = of("[n, m] -> { : n >= 0 and m >= 0 }");
    let sum: PwAff = of("[n, m] -> { [(n mod 3) + (m mod 5)] }");
    starve(|| {
        AstBuild::from_context(known.clone())?.expr_from_pw_aff(sum.clone())?;
        Ok(known.clone())
    });
}

#[test]
fn a_failure_that_is_ignored_still_fails_the_budget() {
    let ctx = Context::for_thread();
    assert_eq!(kind(ctx.with_budget(20, || Ok::<_, Error>(work().ok()))), ErrorKind::Budget);
    assert!(work().is_ok());
}

#[test]
fn budgets_nest() {
    let ctx = Context::for_thread();
    let inner_only = ctx.with_budget(100_000, || {
        assert_eq!(kind(ctx.with_budget(20, work)), ErrorKind::Budget);
        assert_eq!(ctx.budget_left(), Some(100_000 - 20));
        work()
    });
    assert!(inner_only.is_ok());
    let outer = ctx.with_budget(20, || Ok::<_, Error>(ctx.with_budget(100_000, work).is_ok()));
    assert_eq!(kind(outer), ErrorKind::Budget);
    assert_eq!(ctx.budget_left(), None);
}

#[test]
fn traits_work_when_the_budget_is_spent() {
    let set: Set = of("{ [i] : 0 < i < 3 }");
    let seen = set.ctx().with_budget(0, || {
        Ok::<_, Error>((set == set.clone(), UnionSet::from(set.clone()).to_string()))
    });
    let (equal, text) = seen.unwrap();
    assert!(equal);
    assert_same!(set, text);
}

#[test]
#[cfg(feature = "vendored")]
fn a_budget_that_ends_inside_a_long_name_is_an_error() {
    let ctx = Context::new();
    let text = format!("{{ {}[] }}", "x".repeat(5000));
    for budget in 0..12 {
        assert_eq!(kind(ctx.with_budget(budget, || Set::parse(&ctx, &text))), ErrorKind::Budget);
    }
    assert_eq!(Set::parse(&ctx, &text).unwrap().tuple_name().unwrap().unwrap().len(), 5000);
}

#[test]
fn another_thread_stops_a_computation() {
    let (ctx, handle) = (Context::for_thread(), CancelHandle::new());
    let huge: Set = of("{ [i, j, k] : 0 <= i, j, k < 10^9 }");
    let (started, start) = std::sync::mpsc::sync_channel(1);
    let remote = handle.clone();
    let stopper = thread::spawn(move || start.recv().map(|()| remote.cancel()));
    let walk = || huge.foreach_point(|_| started.try_send(()).or(Ok(())));
    assert_eq!(kind(ctx.with_cancel(&handle, walk)), ErrorKind::Cancelled);
    stopper.join().unwrap().unwrap();
    assert_eq!(kind(ctx.with_cancel(&handle, work)), ErrorKind::Cancelled);
    assert!(work().is_ok());
}

#[test]
#[cfg(feature = "vendored")]
fn a_computation_with_no_closure_stops_too() {
    let (ctx, handle) = (Context::for_thread(), CancelHandle::new());
    // ISL walks the points of a rational set.
    let huge: Set = of("{ rat: [i, j, k] : 0 <= i, j, k <= 10^9 }");
    let remote = handle.clone();
    thread::spawn(move || {
        thread::sleep(std::time::Duration::from_millis(20));
        remote.cancel();
    });
    assert_eq!(kind(ctx.with_cancel(&handle, || huge.count_val())), ErrorKind::Cancelled);
}
