//! Timing `card` against barvinok's.

mod groups;
mod heat;
mod samples;
mod side;
mod worker;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use self::groups::Group;
use self::heat::{Agreement, NAMES};
use self::side::Side;
pub use self::worker::serve;

#[derive(clap::Args)]
pub struct Options {
    /// Files with a name and a set or map on each line [default: kernels.txt, and random sets]
    files: Vec<PathBuf>,
    /// A Python interpreter that has the package islpy-barvinok
    #[arg(long)]
    python: PathBuf,
    /// The number of random sets [default: 100 without files, else 0]
    #[arg(long)]
    random: Option<usize>,
    /// Run only the set of this name, and print it
    #[arg(long)]
    only: Option<String>,
    /// How many turns each side has, of three counts each; the best time is taken
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// The seconds that one count may take
    #[arg(long, default_value_t = 10)]
    timeout: u64,
}

/// The outcome of a group.
#[derive(Default)]
struct Score {
    /// barvinok's time over ours, with the name of each set on which the two agree.
    ratios: Vec<(f64, String)>,
    /// The sets on which each side crashed, timed out or gave an error.
    failed: [Vec<String>; 2],
    /// Those whose counts differ, or could not be compared.
    unconfirmed: Vec<String>,
}

pub fn run(options: &Options) -> Result<()> {
    let mut groups: Vec<_> = options.files.iter().map(|f| Group::read(f)).collect::<Result<_>>()?;
    if options.files.is_empty() {
        groups.push(Group::kernels()?);
    }
    groups
        .push(Group::random(options.random.unwrap_or(100 * usize::from(options.files.is_empty()))));
    if let Some(only) = &options.only {
        groups.iter_mut().for_each(|group| group.sets.retain(|(name, _)| name == only));
    }
    groups.retain(|group| !group.sets.is_empty());
    ensure!(!groups.is_empty(), "there is no set to count");

    let (mut ours, mut peer) =
        (Command::new(std::env::current_exe()?), Command::new(&options.python));
    ours.arg("worker");
    peer.args(["-c", include_str!("../../peer.py")]);
    let timeout = Duration::from_secs(options.timeout);
    let mut sides = [Side::start(ours, timeout)?, Side::start(peer, timeout)?];

    let scores: Vec<Score> = groups.iter().map(|group| race(&mut sides, group, options)).collect();
    println!("The ratio is barvinok's time over ours.");
    groups.iter().zip(&scores).for_each(|(group, score)| summarize(group, score));
    let bad: usize = scores.iter().map(|s| s.failed[0].len() + s.unconfirmed.len()).sum();
    ensure!(bad == 0, "isl-safe failed, or did not agree with barvinok, on {bad} of the sets");
    Ok(())
}

fn race(sides: &mut [Side; 2], group: &Group, options: &Options) -> Score {
    println!("{}\n{:<20}{:>12}{:>12}{:>9}   agree at", group.name, "", NAMES[0], NAMES[1], "ratio");
    let mut score = Score::default();
    for (name, text) in &group.sets {
        let times = heat::time(sides, text, options.rounds);
        let [ours, theirs] = times.each_ref().map(|time| match time {
            Ok(seconds) => format!("{:.3} ms", 1e3 * seconds),
            Err(_) => "-".into(),
        });
        print!("{name:<20}{ours:>12}{theirs:>12}");
        let mut show = options.only.is_some();
        if let [Ok(ours), Ok(theirs)] = times {
            match heat::compare(sides, text) {
                Ok(Agreement { values, nonzero, huge }) => {
                    let ratio = theirs / ours;
                    print!(
                        "{ratio:>9.2}   {values} values, {nonzero} not zero, {huge} of those huge"
                    );
                    score.ratios.push((ratio, name.clone()));
                }
                Err(error) => {
                    print!("   NO AGREEMENT: {error:#}");
                    score.unconfirmed.push(name.clone());
                    show = true;
                }
            }
        }
        for (side, time) in times.iter().enumerate() {
            if let Err(error) = time {
                print!("   {} FAILED: {error:#}", NAMES[side]);
                score.failed[side].push(name.clone());
                show = true;
            }
        }
        println!();
        if show {
            println!("    {text}");
        }
    }
    println!();
    score
}

fn summarize(group: &Group, Score { ratios, failed, unconfirmed }: &Score) {
    print!("{}: {} of {} agree", group.name, ratios.len(), group.sets.len());
    if let Some((worst, name)) = ratios.iter().min_by(|a, b| a.0.total_cmp(&b.0)) {
        let mean = ratios.iter().map(|ratio| ratio.0.ln()).sum::<f64>() / ratios.len() as f64;
        print!("; geometric mean {:.2}, worst {worst:.2} ({name})", mean.exp());
    }
    println!();
    let left_out = [
        ("isl-safe failed", &failed[0]),
        ("barvinok failed", &failed[1]),
        ("no agreement", unconfirmed),
    ];
    for (reason, names) in left_out.iter().filter(|(_, names)| !names.is_empty()) {
        println!("    not in the mean, {reason}: {}", names.join(", "));
    }
}
