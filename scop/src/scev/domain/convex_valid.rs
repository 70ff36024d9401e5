//! One conjunction that avoids many invalid sets.
//!
//! The exact complement of `k` conjunctions has a disjunct for each way to fail one constraint of
//! each. To fail one chosen constraint is enough: `n > 0 and len < n` is avoided by `len >= n`.

use isl_safe::{BasicSet, DimType, Result, Set};

/// A choice should leave room for all parameters to be this large. `n <= 0` also avoids the set
/// above, but only by skipping the loop.
const ROOMY: i32 = 8;

/// The part of `context` that fails one constraint of each of `invalid`, without the context's own
/// constraints. A part that it already avoids adds none.
pub(super) fn avoiding(invalid: Vec<BasicSet>, context: BasicSet) -> Result<Set> {
    let (mut valid, mut roomy) = (context.clone(), context.clone());
    for at in 0..context.dim(DimType::Param)? {
        let large: BasicSet =
            Set::from(roomy.clone()).lower_bound_si(DimType::Param, at, ROOMY)?.simple_hull()?;
        if !large.is_empty()? {
            roomy = large;
        }
    }
    for part in invalid {
        let part = part.remove_divs()?.align_params(context.space()?)?;
        if valid.is_disjoint(&part)? {
            continue;
        }
        let ways = ways_out(part.gist(valid.clone())?)?;
        let mut chosen = first_within(&ways, &roomy)?;
        if chosen.is_none() {
            chosen = first_within(&ways, &valid)?;
        }
        let Some(way) = chosen else { return Set::empty(context.space()?) };
        if !roomy.is_disjoint(&way)? {
            roomy = roomy.intersect(way.clone())?;
        }
        valid = valid.intersect(way)?;
    }
    Ok(valid.gist(context)?.into())
}

/// The half-spaces outside the constraints of `part`. Those that relate the most parameters are
/// first, as the likeliest to be checks rather than guards.
fn ways_out(part: BasicSet) -> Result<Vec<BasicSet>> {
    let mut ways = Vec::new();
    for constraint in part.constraints()? {
        let outside = Set::from(BasicSet::from_constraint(constraint)?.params()?).complement()?;
        let parameters = outside.clone().drop_unused_params()?.dim(DimType::Param)?;
        ways.extend(outside.basic_sets()?.map(|way| (parameters, way)));
    }
    ways.sort_by_key(|way| std::cmp::Reverse(way.0));
    Ok(ways.into_iter().map(|way| way.1).collect())
}

fn first_within(ways: &[BasicSet], set: &BasicSet) -> Result<Option<BasicSet>> {
    for way in ways {
        if !set.is_disjoint(way)? {
            return Ok(Some(way.clone()));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use isl_safe::{BasicSet, Context, assert_same};
    use rstest::rstest;

    #[rstest]
    #[case::checks_and_not_guards(&["n > 0 and a < n", "n > 0 and a >= n and b < 2n"], "a >= n and b >= 2n")]
    #[case::already_avoided(&["a < n", "a < n - 1 and b > 3"], "a >= n")]
    #[case::an_equality(&["n = 0 and a > 0"], "n > 0")]
    #[case::only_small_values_are_left(&["n > 2"], "n <= 2")]
    #[case::nothing_is_left(&["n > 2", "n < 5"], "false")]
    fn one_constraint_of_each_part_fails(#[case] invalid: &[&str], #[case] valid: &str) {
        let ctx = Context::new();
        let text = |constraints: &str| format!("[n, a, b] -> {{ : {constraints} }}");
        let set = |constraints: &&str| BasicSet::parse(&ctx, &text(constraints)).unwrap();
        let found = super::avoiding(invalid.iter().map(set).collect(), set(&"n >= 0")).unwrap();
        assert_same!(found, text(valid).as_str());
    }
}
