//! The first seeds of `count-benchmarks check`.

use count_benchmarks::{Case, Tally, check};

const CASES: u64 = 80;

#[test]
fn counts_agree_with_enumeration() {
    let mut tally = Tally::default();
    for case in (0..CASES).map(Case::new) {
        let report = check(&case, 300_000);
        if let Some(failure) = &report.failure {
            panic!("{failure}");
        }
        tally.add(&case, &report);
    }
    println!("{tally}");
    assert!(tally.exhausted.len() as u64 <= CASES / 10, "too many ran out of budget");
    assert_eq!(tally.fixed_exhausted, [], "count_val ran out of budget");
}
