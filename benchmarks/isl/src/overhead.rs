//! What isl-safe adds to the same calls through isl-sys, on the same objects.

use anyhow::{Result, ensure};
use cpu_time::ProcessTime;
use isl_safe::{Context, Set};
use isl_sys::*;

use crate::cases::small_sets;
use crate::compare::median;
use crate::worker::Operands;

/// The calls of [`Operands::operate`]. Returns whether `a` lies within `b`.
fn ten_raw(operands: &Operands) -> bool {
    let (a, b) = (operands.a.as_raw(), operands.b.as_raw());
    // SAFETY: the operands are alive. A call takes only copies, or results that nothing else uses.
    unsafe {
        let both = isl_set_intersect(isl_set_copy(a), isl_set_copy(b));
        let rest = isl_set_subtract(isl_set_copy(a), isl_set_copy(b));
        isl_set_is_subset(both, a);
        let within = isl_set_is_empty(rest);
        let whole = isl_set_coalesce(isl_set_union(isl_set_copy(both), rest));
        let image = isl_set_apply(whole, isl_map_copy(operands.map.as_raw()));
        let simple = isl_set_gist(image, isl_set_copy(operands.context.as_raw()));
        let shadow = isl_set_project_out(simple, isl_dim_out, 1, 1);
        let first = isl_set_lexmin(both);
        isl_set_free(shadow);
        isl_set_free(first);
        within == isl_bool_true
    }
}

/// Returns whether the intersection is plainly empty.
fn one_raw(a: &Set, b: &Set) -> bool {
    // SAFETY: the operands are alive, and the call takes copies.
    unsafe {
        let both = isl_set_intersect(isl_set_copy(a.as_raw()), isl_set_copy(b.as_raw()));
        let empty = isl_set_plain_is_empty(both);
        isl_set_free(both);
        empty == isl_bool_true
    }
}

/// The median, over many short turns, of the time of `safe` over that of `raw`.
fn ratio(repeats: u32, safe: impl Fn() -> Result<bool>, raw: impl Fn() -> bool) -> Result<f64> {
    ensure!(safe()? == raw(), "the two sides compute different things");
    let mut ratios = Vec::new();
    for turn in 0..1001 {
        let mut seconds = [0.0; 2];
        for side in [turn % 2, 1 - turn % 2] {
            let start = ProcessTime::now();
            for _ in 0..repeats {
                std::hint::black_box(if side == 0 { safe()? } else { raw() });
            }
            seconds[side] = start.elapsed().as_secs_f64();
        }
        ratios.push(seconds[0] / seconds[1]);
    }
    Ok(median(ratios.into_iter()))
}

pub fn time() -> Result<()> {
    ensure!(!cfg!(debug_assertions), "run this with --release");
    let operands = Operands::parse(&Context::new(), &small_sets(4))?;
    let Operands { a, b, .. } = &operands;
    let ten = ratio(10, || Ok(operands.operate()?.0[1]), || ten_raw(&operands))?;
    let intersect = || Ok(a.clone().intersect(b.clone())?.plain_is_empty()?);
    let one = ratio(1000, intersect, || one_raw(a, b))?;
    println!("CPU time that isl-safe adds to isl-sys");
    println!("ten set operations {:>+6.1}%", 100.0 * (ten - 1.0));
    println!("one intersection   {:>+6.1}%", 100.0 * (one - 1.0));
    Ok(())
}
