//! The number of points of a set, with its parameters as further dimensions.

use super::algebra::{Polynomial, Rational};
use super::meter::{Meter, PER_OPERATION};
use super::parts::{Part, parts};
use super::read::Reader;
use super::summand::{Stop, Tools};
use super::write;
use crate::{Error, ErrorKind, PATCHED, Result, Set, Val};

/// The operations of the first turn of each method: about 5 ms, which nearly all sets stay below.
const FIRST_TURN: u64 = 10_000;

/// The number of points of a bounded set.
///
/// A set with many dimensions and large coefficients can be hard to count and still have few points.
/// So the symbolic method and `walk` take turns, each four times as long as its last, and the time is
/// within a constant factor of the better one's.
pub(crate) fn number(set: &Set, walk: impl Fn() -> Result<Val>) -> Result<Val> {
    let (ctx, parts) = (set.ctx(), parts(set.clone())?);
    let ends_turn =
        |error: &Error| error.kind() == ErrorKind::Budget && ctx.budget_left() != Some(0);
    // A budget that runs out can crash an unpatched ISL, so there the first turn has no end.
    let mut turn = if PATCHED { FIRST_TURN } else { u64::MAX };
    loop {
        match count(&parts, Meter::with_limit(&ctx, turn.saturating_mul(PER_OPERATION)), set) {
            Err(error) if error.kind() == ErrorKind::TooLarge => return walk(),
            Err(error) if ends_turn(&error) => {}
            result => return result,
        }
        match ctx.with_budget(turn, &walk) {
            Err(error) if ends_turn(&error) => turn = turn.saturating_mul(4),
            result => return result,
        }
    }
}

fn count(parts: &[Part], meter: Meter, set: &Set) -> Result<Val> {
    let (mut reader, mut tools) = (Reader::new(&set.space()?, 0)?, Tools::new(meter, 0));
    let mut total = Rational::ZERO;
    for part in parts {
        match reader.summand(part, Polynomial::one(), &mut tools)?.sum(&mut tools) {
            Ok(sum) => {
                let values = sum.pieces.iter().filter_map(|piece| piece.1.as_constant());
                total = values.fold(total, |total, value| &total + &value);
            }
            // The set is bounded, so this part has no integer point.
            Err(Stop::Unbounded) => {}
            Err(Stop::Failed(error)) => return Err(error),
        }
    }
    write::rational(&set.ctx(), &total)
}
