//! Splits straight code into statements that share no loaded value, like Polly's
//! `-polly-stmt-granularity=scalar-indep`. `a[i] = x[i]; b[i] = b[i - 1] + 1;` becomes two, so that
//! the first can have a parallel loop of its own.

use rustc_hash::FxHashMap;

use super::access::MemoryAccess;
use super::original::Original;
use super::rematerialize::Rematerializable;
use super::{Cell, Refusal, Step};
use crate::ir::Value;

/// Code with more independent parts stays whole: it is an unrolled loop, and the time of ISL's
/// scheduler grows faster than the square of the number of statements.
const MAX_PARTS: usize = 16;

/// A step, and what it touches.
pub(super) struct Action<'a> {
    pub step: &'a Step,
    pub accesses: Vec<MemoryAccess>,
}

/// The steps of each part, in an order of the parts that does what the whole does. A part has its own
/// copy of each step that only computes with counters and invariants.
pub(super) fn independent_parts<'a>(
    original: &Original,
    available: &Rematerializable,
    actions: &'a [Action<'a>],
) -> Result<Vec<Vec<&'a Action<'a>>>, Refusal> {
    let (mut definitions, mut operands) =
        (FxHashMap::<Value, usize>::default(), Vec::<Vec<usize>>::new());
    let mut parts = Parts(Vec::new());
    let mut lines = FxHashMap::default();
    for (at, action) in actions.iter().enumerate() {
        let (defined, used) = action.step.def_use(original.region.f);
        let used: Vec<_> =
            used.iter().filter_map(|value| definitions.get(value).copied()).collect();
        let is_shared = action.accesses.is_empty()
            && defined.is_some_and(|value| available.contains(value))
            && used.iter().all(|&operand| parts.0[operand].is_none());
        parts.0.push((!is_shared).then_some(at));
        used.iter().for_each(|&operand| parts.join(operand, at));
        // A front end may have turned one of its instructions into several.
        if let Step::Copy(value) = *action.step
            && let Some(line) = original.region.f.value_location(value).line()
        {
            lines.insert(line, at).into_iter().for_each(|earlier| parts.join(earlier, at));
        }
        definitions.extend(defined.map(|value| (value, at)));
        operands.push(used);
    }
    while let Some((earlier, later)) = reversed_conflict(original, actions, &parts)? {
        parts.join(earlier, later);
    }

    let ends: Vec<_> = (0..actions.len()).filter(|&at| parts.0[at] == Some(at)).collect();
    if ends.len() > MAX_PARTS {
        return Ok(vec![actions.iter().collect()]);
    }
    let steps_of = |end: usize| {
        let mut wanted: Vec<_> = parts.0.iter().map(|&part| part == Some(end)).collect();
        for at in (0..=end).rev() {
            if wanted[at] {
                operands[at].iter().for_each(|&operand| wanted[operand] = true);
            }
        }
        actions.iter().zip(wanted).filter_map(|(action, own)| own.then_some(action)).collect()
    };
    let matters = |part: &Vec<&Action>| part.iter().any(|action| original.is_output(action.step));
    Ok(ends.into_iter().map(steps_of).filter(matters).collect())
}

/// For each step, the last step of its part; `None` for one that the parts share. The parts run in the
/// order of those last steps.
struct Parts(Vec<Option<usize>>);

impl Parts {
    fn join(&mut self, a: usize, b: usize) {
        let Some((a, b)) = self.0[a].zip(self.0[b]) else { return };
        self.0.iter_mut().flatten().filter(|end| **end == a.min(b)).for_each(|end| *end = a.max(b));
    }
}

/// Two steps of one instance that may touch one place, and that the parts would run the other way round.
fn reversed_conflict(
    original: &Original,
    actions: &[Action],
    parts: &Parts,
) -> Result<Option<(usize, usize)>, Refusal> {
    let all = || {
        let steps = actions.iter().enumerate();
        steps.flat_map(|(at, action)| action.accesses.iter().map(move |access| (at, access)))
    };
    for (earlier, a) in all() {
        for (later, b) in all().filter(|&(at, _)| earlier < at && parts.0[at] < parts.0[earlier]) {
            let meets = match original.conflict(a, b) {
                Some(Cell::Array(_)) => {
                    let both =
                        a.relation.clone().intersect(b.seen_from(&original.region, a.block)?)?;
                    !both.intersect_params(original.assumed.clone())?.is_empty()?
                }
                other => other.is_some(),
            };
            if meets {
                return Ok(Some((earlier, later)));
            }
        }
    }
    Ok(None)
}
