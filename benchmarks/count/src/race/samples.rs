//! The values of parameters and inputs at which two counts are compared.

use std::collections::BTreeSet;

use count_benchmarks::Random;
use isl_safe::{BasicSet, Context, DimType, ErrorKind, Map, Result, Set, Val};

/// Values are drawn around each of these.
const SCALES: [i128; 7] = [1, 10, 100, 1_000, 10i128.pow(6), 10i128.pow(18), 10i128.pow(30)];
/// For the search of one point in one piece.
const BUDGET: u64 = 200_000;

/// Points for the count of the set or map `text`, each as numbers with spaces between them. Some
/// ignore the `domains` of the pieces, and the others lie in each of those.
pub fn samples(text: &str, domains: &BTreeSet<String>) -> Result<BTreeSet<String>> {
    let (ctx, mut random) = (Context::new(), Random::new(0));
    let width = match Set::parse(&ctx, text) {
        Ok(set) => set.dim(DimType::Param)?,
        Err(_) => {
            let map = Map::parse(&ctx, text)?;
            map.dim(DimType::Param)? + map.dim(DimType::In)?
        }
    };
    let mut points = BTreeSet::new();
    for _ in 0..60 {
        points.insert(line((0..width).map(|_| random.within(-3..=12))));
    }
    for scale in SCALES {
        for _ in 0..3 {
            points.insert(line((0..width).map(|_| around(scale, &mut random))));
            // Close together, as the walls between chambers tend to be.
            points.insert(line((0..width).map(|_| scale + i128::from(random.within(-2..=2)))));
        }
    }
    for domain in domains {
        let domain = Set::parse(&ctx, domain)?;
        let params = domain.dim(DimType::Param)?;
        let domain = if domain.is_params()? { domain.from_params()? } else { domain.flatten()? };
        for piece in domain.move_dims(DimType::Set, 0, DimType::Param, 0, params)?.basic_sets()? {
            for scale in [None].into_iter().chain(SCALES.map(Some)) {
                match ctx.with_budget(BUDGET, || inside(&ctx, &piece, scale, &mut random)) {
                    Err(error) if error.kind() == ErrorKind::Budget => {}
                    point => points.extend(point?),
                }
            }
        }
    }
    Ok(points)
}

/// A point of `piece`, with as many coordinates of about this size as it allows. Without a scale
/// it is ISL's own choice, which tends to be a corner.
fn inside(
    ctx: &Context,
    piece: &BasicSet,
    scale: Option<i128>,
    random: &mut Random,
) -> Result<Option<String>> {
    let (mut set, width) = (piece.clone().to_set()?, piece.dim(DimType::Set)?);
    if let Some(scale) = scale {
        let first = random.below(width.max(1));
        for pos in (0..width).map(|turn| (first + turn) % width) {
            let target = around(scale, random);
            let attempts: [(fn(_, _, _, _) -> _, _); 4] = [
                (Set::fix_val, target),
                (Set::lower_bound_val, target),
                (Set::lower_bound_val, target / 16),
                (Set::upper_bound_val, -target),
            ];
            for (restrict, value) in attempts {
                let smaller: Set =
                    restrict(set.clone(), DimType::Set, pos, Val::from_i128(ctx, value)?)?;
                if !smaller.is_empty()? {
                    set = smaller;
                    break;
                }
            }
        }
    }
    let point = set.sample_point()?;
    if point.is_void()? {
        return Ok(None);
    }
    let values = (0..width).map(|pos| point.coordinate_val(DimType::Set, pos));
    Ok(Some(line(values.collect::<Result<Vec<_>>>()?)))
}

/// Between a half and one and a half times `scale`, with random last digits.
fn around(scale: i128, random: &mut Random) -> i128 {
    let jitter = i128::from(random.within(0..=999)) % (scale / 10 + 2);
    scale * i128::from(random.within(500..=1_500)) / 1_000 + jitter
}

fn line<T: ToString>(values: impl IntoIterator<Item = T>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(" ")
}
