//! Changes to LLVM's text that often leave it valid, which changes to bytes seldom do.

use arbitrary::{Result, Unstructured};

const NUMBERS: &str = "0 1 -1 2 -2 3 4 7 8 31 32 63 64 127 -128 255 256 65535 2147483647 \
    -2147483648 4294967295 9223372036854775807 -9223372036854775808 \
    170141183460469231731687303715884105727 -170141183460469231731687303715884105728";

const WIDTHS: &str = "i1 i2 i3 i8 i16 i32 i33 i63 i64 i65 i127 i128 i129";

/// Words that can stand in for each other.
const FAMILIES: [&str; 7] = [
    "add sub mul sdiv udiv srem urem shl lshr ashr and or xor",
    "eq ne slt sle sgt sge ult ule ugt uge",
    "zext sext",
    "nsw nuw exact disjoint nneg samesign inbounds ",
    "@llvm.smin @llvm.smax @llvm.umin @llvm.umax @llvm.usub.sat @llvm.sadd.sat @llvm.scmp",
    "true false undef poison",
    WIDTHS,
];

/// A mutator for libFuzzer. Returns the new size.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let noise: Vec<u8> = (1..=32_u64)
        .map(|n| {
            let mixed = (u64::from(seed) << 8 | n).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 56) as u8
        })
        .collect();
    let changed = str::from_utf8(&data[..size])
        .ok()
        .filter(|_| !seed.is_multiple_of(4))
        .and_then(|text| change(text, &mut Unstructured::new(&noise)).ok())
        .filter(|text| text.len() <= max_size);
    match changed {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn one_of<'a>(words: &'a str, choices: &mut Unstructured) -> Result<&'a str> {
    choices.choose(&words.split(' ').collect::<Vec<_>>()).copied()
}

fn change(text: &str, choices: &mut Unstructured) -> Result<String> {
    let family = |word: &str| {
        let stands_for =
            |known: &str| word == known || (known.starts_with('@') && word.starts_with(known));
        FAMILIES.into_iter().find(|family| family.split(' ').any(stands_for))
    };
    let is_operand = |word: &str| word.starts_with('%') || word.parse::<i128>().is_ok();
    let words: Vec<&str> = (text.split([' ', ',', '(', ')', '[', ']', '\n']))
        .filter(|word| !word.is_empty() && (is_operand(word) || family(word).is_some()))
        .collect();
    let word = *choices.choose(&words)?;
    let start = word.as_ptr().addr() - text.as_ptr().addr();
    let (before, after) = (&text[..start], &text[start + word.len()..]);
    let new = match family(word) {
        Some(WIDTHS) => return Ok(text.replace(word, one_of(WIDTHS, choices)?)),
        Some(family) => one_of(family, choices)?,
        // A new instruction takes over the name, and uses the old one's result.
        None if after.starts_with(" = ") && !after.starts_with(" = phi") => {
            let (line, rest) = after.split_once('\n').unwrap_or((after, ""));
            let ty = line.split([' ', ',']).rfind(|ty| family(ty) == Some(WIDTHS)).unwrap_or("i64");
            let (op, other) = (one_of(FAMILIES[0], choices)?, one_of(NUMBERS, choices)?);
            let old = format!("%t{}", text.len());
            return Ok(format!("{before}{old}{line}\n{word} = {op} {ty} {old}, {other}\n{rest}"));
        }
        None if choices.arbitrary()? => one_of(NUMBERS, choices)?,
        None => choices.choose(&words.iter().filter(|w| is_operand(w)).collect::<Vec<_>>())?,
    };
    Ok(format!("{before}{new}{after}"))
}
