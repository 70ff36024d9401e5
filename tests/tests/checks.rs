//! `scop::checks` on nests whose checks only just hold, or only just fail.

use scop::Options;
use scop_tests::check::{self, Tally};
use scop_tests::dice::Dice;

/// How many functions are tried, and how many runs of each.
const SEEDS: u64 = 80;
const RUNS: usize = 48;

/// A nest over `i < n` and `j`, behind a guard on `len`, with two checks. All is 8 bits wide, so that
/// runs meet the wraps. The store may change the length that a check loads again.
fn nest(dice: &mut Dice) -> String {
    // The length that is needed, the bound of `j`, and an index `scale * i ± j` that then fits.
    let (need, other, bound, scale, op) = dice.pick(&[
        ("add", "0", "%i", "1", "sub"),
        ("add", "0", "%n", "0", "add"),
        ("add", "%m", "%m", "1", "add"),
        ("add", "%n", "%i", "1", "add"),
        ("mul", "2", "2", "2", "add"),
        ("mul", "%m", "%m", "%m", "add"),
    ]);
    let flag = dice.pick(&["", "nuw"]);
    let mut index = |name: &str| {
        let (more, limit) = (dice.pick(&[0, 0, 0, 1, -1]), dice.pick(&["len", "len", "now"]));
        format!(
            "%{name}.row = mul {flag} i8 %i, {scale}
             %{name}.sum = {op} {flag} i8 %{name}.row, %j
             %{name}.at = add i8 %{name}.sum, {more}
             %{name} = icmp ult i8 %{name}.at, %{limit}"
        )
    };
    let (first, second) = (index("first"), index("second"));
    let (slack, stop) = (dice.pick(&[0, 0, 0, 1, -1]), dice.pick(&["false", "%is.odd"]));
    format!(
        "declare void @fail() noreturn
         define void @f(ptr %a, ptr %p, i8 %n, i8 %m, i8 %len) {{
         entry:
           store i8 %len, ptr %p
           %need = {need} {flag} i8 %n, {other}
           %least = add i8 %need, {slack}
           %fits = icmp ule i8 %least, %len
           br i1 %fits, label %outer, label %done
         outer:
           %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
           %more = icmp ult i8 %i, %n
           br i1 %more, label %inner, label %done
         inner:
           %j = phi i8 [ 0, %outer ], [ %j.next, %body ]
           %within = icmp ult i8 %j, {bound}
           br i1 %within, label %one, label %latch
         one:
           %now = load i8, ptr %p
           {first}
           br i1 %first, label %two, label %panic
         two:
           {second}
           br i1 %second, label %body, label %panic
         body:
           %old = load i8, ptr %a
           %is.odd = trunc i8 %old to i1
           store i8 %j, ptr %a
           %j.next = add nuw i8 %j, 1
           br i1 {stop}, label %latch, label %inner
         latch:
           %i.next = add nuw i8 %i, 1
           br label %outer
         panic:
           call void @fail()
           unreachable
         done:
           ret void
         }}"
    )
}

#[test]
fn no_run_fails_a_check_that_was_proved() {
    let (options, mut tally) = (Options::default().with_budget(30_000), Tally::default());
    for seed in 0..SEEDS {
        let text = nest(&mut Dice::new(seed));
        let module = scop::llvm::parse(&text).unwrap();
        let f = module.function("f").unwrap();
        let runs = check::runs(f, seed, RUNS, &mut tally);
        check::panics(f, &options, &runs, &mut tally).unwrap_or_else(|why| panic!("{why}\n{text}"));
    }
    let seen = ["checks: proved", "checks: failed in a run"];
    assert!(seen.iter().all(|name| tally.get(name) >= SEEDS / 4), "{tally}");
}
