//! Arguments for a run: small, nearly overflowing, and overlapping.

use std::fmt;

use scop::ir::{Function, Type, Value};

use super::{Datum, OBJECT_SPACING, errno, signed, truncate};
use crate::dice::{Dice, mix};

/// What one run starts from.
#[derive(Clone, Debug)]
pub struct Input {
    /// One for each argument.
    pub arguments: Vec<Datum>,
    /// Decides memory's contents, what calls return and what `freeze` makes of poison.
    pub seed: u64,
    /// Whether the integers are small and not negative.
    pub ordinary: bool,
    text: String,
}

impl Input {
    /// The input of run `number`. Runs take turns at counts, small numbers of either sign, and
    /// numbers around a power of two, where arithmetic wraps within a few iterations.
    pub fn choose(f: &Function, seed: u64, number: u64) -> Self {
        let seed = mix(seed, number);
        let mut dice = Dice::new(seed);
        let (power, overlap) = (dice.below(8), dice.chance(40));
        let high = if dice.chance(15) { 0xfff0 << 48 } else { 0 };
        let mut input =
            Self { arguments: Vec::new(), seed, ordinary: number % 4 < 2, text: String::new() };
        for (&argument, position) in f.arguments().iter().zip(1..) {
            let (datum, text) = match f.ty(argument) {
                Type::Int(width) => {
                    let edge = [3, 7, 8, 32].get(power).filter(|&&edge| edge < width);
                    let edge = 1_u128 << edge.copied().unwrap_or(width - 1);
                    let bits = match number % 4 {
                        0 => dice.between(2, 5) as u128,
                        1 => dice.between(0, 9) as u128,
                        3 if dice.chance(65) => edge.wrapping_add_signed(dice.between(-6, 4)),
                        _ => dice.between(-6, 9) as u128,
                    };
                    let bits = into_range(f, argument, truncate(bits, width), width);
                    (Datum::number(Some(bits)), signed(bits, width).to_string())
                }
                Type::Ptr(width) => {
                    let shared = overlap && !f.is_unaliased(argument);
                    let shift = if shared { 4 * dice.pick(&[0, 1, 2, 4, 6, 16, 18]) } else { 0 };
                    let slot = if shared { 15 } else { position % 15 };
                    let object = match width {
                        64.. => high + (slot + 1) * OBJECT_SPACING,
                        _ => (slot + 1) << width.saturating_sub(5),
                    };
                    let address = object + shift;
                    (
                        Datum { bits: Some(address.into()), object, origin: None },
                        format!("{address:#x}"),
                    )
                }
                _ => (Datum::number(Some(dice.below(8) as u128)), "any".to_owned()),
            };
            input.arguments.push(datum);
            input.text += &format!("{}={text} ", f.value_name(argument));
        }
        if let Some(argument) = errno::aim(f, &mut input) {
            input.text += &format!("but {}=&errno", f.value_name(argument));
        }
        input
    }

    /// Whether two arguments point into one object, or one to `errno`.
    pub fn overlaps(&self) -> bool {
        let objects =
            || self.arguments.iter().map(|datum| datum.object).filter(|&object| object != 0);
        objects().enumerate().any(|(at, object)| {
            object == errno::address() || objects().take(at).any(|earlier| earlier == object)
        })
    }

    /// These integers and addresses, in an input that is otherwise fixed.
    pub fn of(arguments: &[i128]) -> Self {
        let datum = |&number: &i128| Datum {
            bits: Some(number as u128),
            object: number as u64,
            origin: None,
        };
        let text = format!("{arguments:?}");
        Self { arguments: arguments.iter().map(datum).collect(), seed: 0, ordinary: true, text }
    }
}

/// Moves a number that breaks its argument's declared range near one end of that range.
fn into_range(f: &Function, argument: Value, bits: u128, width: u32) -> u128 {
    let Some((first, last)) = f.range(argument) else { return bits };
    let span = truncate(last.wrapping_sub(first) as u128, width);
    if truncate(bits.wrapping_sub(first as u128), width) <= span {
        return bits;
    }
    let inward = (bits % 7).min(span) as i128;
    let moved = if bits & 8 == 0 { first.wrapping_add(inward) } else { last.wrapping_sub(inward) };
    truncate(moved as u128, width)
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text.trim_end())
    }
}
