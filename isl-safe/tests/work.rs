//! A budget bounds the work, and not only the number of allocations and pivots.

use isl_safe::*;

use crate::kind;

/// The operations that `work` is charged.
fn cost<T>(ctx: &Context, work: impl FnOnce() -> Result<T>) -> u64 {
    const PLENTY: u64 = 1 << 31;
    PLENTY - ctx.with_budget(PLENTY, || work().map(|_| ctx.budget_left())).unwrap().unwrap()
}

/// `base^exponent + rest`, in decimal.
fn power(ctx: &Context, base: u32, exponent: u32, rest: i128) -> String {
    let set = Set::parse(ctx, &format!("{{ [{base}^{exponent} + {rest}] }}")).unwrap();
    set.dim_max_val(0).unwrap().to_string()
}

/// A pentagon, scaled by a number of about so many bits. Its constraints stay in lowest terms.
fn pentagon(ctx: &Context, bits: u32) -> BasicSet {
    let [a, b] = [power(ctx, 3, bits * 5 / 8, 2), power(ctx, 2, bits, 1)];
    let slanted = format!("{a} * x + {b} * y <= 9 * {a} and {b} * x - {a} * y <= 5 * {b}");
    BasicSet::parse(ctx, &format!("{{ [x, y] : x >= 0 and 0 <= y <= 7 and {slanted} }}")).unwrap()
}

/// Entries from a fixed generator. The numbers on the way to its Hermite form grow exponentially.
fn dense(ctx: &Context, size: usize) -> Result<Mat> {
    let mut state = 1_u32;
    (0..size * size).try_fold(Mat::new(ctx, size, size)?, |matrix, at| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        matrix.set_element_si(at / size, at % size, (state >> 20) as i32)
    })
}

#[test]
fn long_numbers_cost_more_for_the_same_steps() {
    let ctx = Context::new();
    let [short, long] = [8, 4096].map(|bits| {
        let set = pentagon(&ctx, bits);
        cost(&ctx, || set.remove_redundancies())
    });
    assert!(long > 100 * short, "{short} and {long}");
}

#[test]
fn steps_that_allocate_nothing_are_stopped() -> Result<()> {
    let ctx = Context::new();
    let matrix = dense(&ctx, 80)?;
    for work in [Mat::right_inverse, |matrix: Mat| Ok(matrix.left_hermite(false)?.0)] {
        assert_eq!(kind(ctx.with_budget(10_000, || work(matrix.clone()))), ErrorKind::Budget);
    }
    let squares = || (0..40).try_fold(Val::from_i128(&ctx, 3)?, |x, _| x.clone().mul(x));
    assert_eq!(kind(ctx.with_budget(10_000, squares)), ErrorKind::Budget);
    Ok(())
}

#[test]
fn and_they_can_be_cancelled() -> Result<()> {
    let (ctx, handle) = (Context::new(), CancelHandle::new());
    let (matrix, remote) = (dense(&ctx, 200)?, handle.clone());
    let work = || {
        std::thread::spawn(move || {
            std::thread::sleep(std::time::Duration::from_millis(50));
            remote.cancel();
        });
        matrix.right_inverse()
    };
    assert_eq!(kind(ctx.with_cancel(&handle, work)), ErrorKind::Cancelled);
    Ok(())
}

#[test]
fn any_budget_gives_the_right_result_or_an_error() -> Result<()> {
    let ctx = Context::new();
    let [a, b] = [power(&ctx, 5, 300, 1), power(&ctx, 7, 250, 4)];
    let plane = BasicSet::parse(&ctx, &format!("{{ [x, y] : {a} * x = {b} * y }}"))?;
    let set = pentagon(&ctx, 700);
    starve(&ctx, || set.clone().intersect(plane.clone())?.remove_redundancies()?.lexmax());
    Ok(())
}

/// Tries 300 budgets that are too small, and then one that is enough.
#[track_caller]
fn starve(ctx: &Context, work: impl Fn() -> Result<Set>) {
    let (needed, expected) = (cost(ctx, &work), work().unwrap());
    for budget in (0..needed).step_by(needed.div_ceil(300) as usize) {
        assert_eq!(kind(ctx.with_budget(budget, &work)), ErrorKind::Budget);
    }
    assert_same!(ctx.with_budget(needed, &work).unwrap(), expected);
}

#[test]
fn a_budget_may_end_in_the_lattice_of_two_strides() {
    let ctx = Context::new();
    let [p, q] = [power(&ctx, 3, 90, 2), power(&ctx, 2, 150, 1)];
    let strides = format!("3x + 5y + z = {p} * a and 7x + 2y - z = {q} * b");
    starve(&ctx, || Set::parse(&ctx, &format!("{{ [x, y, z] : exists a, b : {strides} }}")));
}

#[test]
fn a_budget_may_end_in_a_linear_program_that_is_borrowed() {
    let ctx = Context::new();
    let p = power(&ctx, 3, 700, 2);
    let rows = format!("(y = 0 and 0 <= x <= {p}) or (y = 1 and 3 <= x <= 2 * {p})");
    let text = format!("{{ [x, y] : {rows} }}");
    starve(&ctx, || Ok(Set::parse(&ctx, &text)?.polyhedral_hull()?.into()));
}

#[test]
fn a_used_context_counts_as_a_new_one_does() {
    let work =
        |ctx: &Context| Set::parse(ctx, "[n, m] -> { S[i, j] : 0 <= 3j <= 2i < n + m }")?.lexmax();
    let (new, used) = (Context::new(), Context::new());
    let _alive = (work(&used).unwrap(), dense(&used, 12).unwrap().right_inverse());
    assert_eq!(cost(&new, || work(&new)), cost(&used, || work(&used)));
}
