//! Our side of the race. It answers the same requests as `peer.py`, one a line.
//!
//! | Request | Answer |
//! | --- | --- |
//! | `card TEXT` | The CPU time in seconds of counting this set or map, once it is parsed |
//! | `pieces` | The domains of the last count's pieces, with tabs between them |
//! | `value 3 -1` | Its value at these parameters and then inputs |
//!
//! An answer follows `ok`, and a message follows `error`. The first line is `ok ready`.

use anyhow::{Context as _, Result};
use count_benchmarks::point;
use cpu_time::ThreadTime;
use isl_safe::{Context, Map, PwQPolynomial, Set, Val};

pub fn serve() -> Result<()> {
    let (ctx, mut count) = (Context::new(), None);
    println!("ok ready");
    for line in std::io::stdin().lines() {
        match answer(&ctx, &mut count, &line?) {
            Ok(answer) => println!("ok {answer}"),
            Err(error) => println!("error {}", error.to_string().replace('\n', " ")),
        }
    }
    Ok(())
}

fn answer(ctx: &Context, last: &mut Option<PwQPolynomial>, line: &str) -> Result<String> {
    let (request, argument) = line.split_once(' ').unwrap_or((line, ""));
    if request == "card" {
        // islpy passes a second reference to the set, so we do too.
        let (seconds, count) = match Set::parse(ctx, argument) {
            Ok(set) => timed(|| set.clone().card()),
            Err(_) => Map::parse(ctx, argument).map(|map| timed(|| map.clone().card()))?,
        };
        *last = Some(count?);
        return Ok(seconds.to_string());
    }
    let count = last.clone().context("nothing has been counted")?;
    if request == "pieces" {
        let domains = count.pieces()?.map(|(domain, _)| domain.to_string());
        return Ok(domains.collect::<Vec<_>>().join("\t"));
    }
    let values = argument.split_whitespace().map(|text| Val::parse(ctx, text));
    let point = point(&count.domain_space()?, values)?;
    Ok(count.eval(point)?.to_string())
}

/// On a busy machine a clock would favour the faster side, which is less often interrupted.
fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = ThreadTime::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}
