//! The reductions in registers that a region's verdicts allow for: more than rewrites do.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::Value;
use crate::program::region::Region;
use crate::program::{Proviso, Reduction, flag, web};

/// The reductions in registers, and their partial results with the proviso that each needs.
pub(super) fn in_registers(region: &Region) -> (Vec<Reduction>, FxHashMap<Value, Option<Proviso>>) {
    let (mut reductions, mut members) = (Vec::new(), FxHashMap::default());
    let mut add = |reduction: Reduction, own: &FxHashSet<Value>| {
        for &member in own {
            // An inner loop's part of an accumulator may need none.
            let proviso = members.entry(member).or_insert(reduction.proviso);
            *proviso = proviso.and(reduction.proviso);
        }
        reductions.push(reduction);
    };
    let webs = web::webs(region);
    for web in &webs {
        Reduction::in_registers(region, web).into_iter().for_each(|r| add(r, &web.members));
    }
    for web in web::webs_if_allowed(region) {
        let found = Reduction::in_registers_if_allowed(region, &web);
        found.into_iter().for_each(|r| add(r, &web.members));
    }
    for flag in flag::flags(region, &|root| webs.iter().any(|web| web.members.contains(&root))) {
        add(flag.reduction(region), &flag.members);
    }
    (reductions, members)
}
