//! Running every case on several builds in turn.

use anyhow::{Result, ensure};

use crate::cases::{self, Case, MAIN, WIDE};
use crate::variant::{Answer, Variant, Worker, inputs};

/// Runs one case on each worker, starting with the one at `first`, and insists that they agree.
fn run_all(workers: &mut [Worker], index: usize, case: &Case, first: usize) -> Result<Vec<Answer>> {
    let count = workers.len();
    let turns = (0..count).map(|turn| workers[(first + turn) % count].run(index));
    let mut answers = turns.collect::<Result<Vec<_>>>()?;
    answers.rotate_right(first % count);

    let ours = &answers[0];
    for (theirs, Worker { variant, .. }) in answers.iter().zip(workers) {
        let name = &case.name;
        ensure!(theirs.result_hash == ours.result_hash, "{variant:?} has another result: {name}");
        if let Some((theirs, ours)) = theirs.operations.zip(ours.operations) {
            ensure!(theirs == ours, "{variant:?} counts {theirs} operations, not {ours}: {name}");
        }
    }
    Ok(answers)
}

pub fn check(release: bool) -> Result<()> {
    let cases = cases::load(&inputs())?;
    let mut workers =
        [Variant::Default.start(release, true)?, Variant::Untuned.start(release, true)?];
    let (mut operations, mut ran_out) = (0, 0);
    for (index, case) in cases.iter().enumerate() {
        let counted = run_all(&mut workers, index, case, 0)?[0].operations.unwrap_or(0);
        operations += counted;
        ran_out += usize::from(counted == case.budget);
    }
    let count = cases.len();
    println!("{count} cases agree, over {operations} operations; {ran_out} spend their budget");
    Ok(())
}

pub fn time(others: &[Variant], rounds: u16) -> Result<()> {
    let cases = cases::load(&inputs())?;
    let variants = [Variant::Default].into_iter().chain(others.iter().copied());
    let mut workers =
        variants.map(|variant| variant.start(true, false)).collect::<Result<Vec<_>>>()?;

    println!("CPU time of the default build, and how many times as long the others take");
    print!("{:<10}", "");
    workers.iter().for_each(|worker| print!("{:>10}", format!("{:?}", worker.variant)));
    println!();

    let mut products = vec![1.0; others.len()];
    for workload in MAIN.into_iter().chain([WIDE]) {
        // The seconds of each round and worker. Turns are short, so that all see the same noise.
        let mut seconds = vec![vec![0.0; workers.len()]; rounds.into()];
        for (round, totals) in seconds.iter_mut().enumerate() {
            for (index, case) in cases.iter().enumerate().filter(|(_, c)| c.workload == workload) {
                let answers = run_all(&mut workers, index, case, round + index)?;
                totals.iter_mut().zip(answers).for_each(|(total, a)| *total += a.seconds);
            }
        }
        print!("{workload:<10}{:>7.0} ms", 1e3 * median(seconds.iter().map(|round| round[0])));
        for (other, product) in products.iter_mut().enumerate() {
            let ratio = median(seconds.iter().map(|round| round[1 + other] / round[0]));
            print!("{ratio:>10.2}");
            *product *= if workload == WIDE { 1.0 } else { ratio };
        }
        println!();
    }
    print!("{:<20}", "mean of the first 4");
    products.iter().for_each(|product| print!("{:>10.2}", product.powf(1.0 / MAIN.len() as f64)));
    println!();
    Ok(())
}

/// There is at least one value.
pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
