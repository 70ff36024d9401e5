use isl_safe::{Context, Map, Result, Set, assert_same};
use proptest::prelude::*;

use crate::presburger::tests::seeded;
use crate::scev::Machine;

fn run(ctx: &Context, start: &str, step: &str, going: &str) -> Result<Option<Set>> {
    let (start, step, going) =
        (Set::parse(ctx, start)?, Map::parse(ctx, step)?, Set::parse(ctx, going)?);
    Machine { start, step, going, patient: true }.run()
}

#[test]
fn a_step_that_changes_once_gives_two_lines() -> Result<()> {
    let step = "[n] -> { [i, x] -> [i + 1, x + 1] : x < n; [i, x] -> [i + 1, x + 3] : x >= n }";
    let states = run(&Context::new(), "[n] -> { [0, 0] : n >= 0 }", step, "{ [i, x] }")?.unwrap();
    assert_same!(states, "[n] -> { [i, i] : 0 <= i <= n; [i, 3i - 2n] : 0 <= n < i }");
    Ok(())
}

#[test]
fn doubling_is_followed_only_while_it_ends() -> Result<()> {
    let (ctx, step) = (Context::new(), "{ [i, x] -> [i + 1, 2x] }");
    let states = run(&ctx, "{ [0, 1] }", step, "{ [i, x] : x < 8 }")?.unwrap();
    assert_same!(states, "{ [0, 1]; [1, 2]; [2, 4]; [3, 8] }");
    assert!(run(&ctx, "{ [0, 1] }", step, "{ [i, x] }")?.is_none());
    Ok(())
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_counter_that_is_reset_has_the_states_of_its_run(first in -5..12, by in 1..4, limit in 1..10, again in -3..1) {
        let ctx = Context::new();
        let step = format!("{{ [i, x] -> [i + 1, x + {by}] : x < {limit}; [i, x] -> [i + 1, {again}] : x >= {limit} }}");
        let states = run(&ctx, &format!("{{ [0, {first}] }}"), &step, "{ [i, x] }")?.unwrap();
        let values = std::iter::successors(Some(first), |&x| Some(if x < limit { x + by } else { again }));
        let expected: Vec<_> = (0..40).zip(values).map(|(i, x)| format!("[{i}, {x}]")).collect();
        let expected = Set::parse(&ctx, &format!("{{ {} }}", expected.join("; ")))?;
        let first_states = states.intersect(Set::parse(&ctx, "{ [i, x] : i < 40 }")?)?;
        prop_assert!(first_states.is_equal(&expected)?);
    }
}
