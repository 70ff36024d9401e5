//! A dense kernel in C, on any type of element.

use super::{Element, End, Index, Part, Term, Update, kernel};
use crate::dice::Dice;

/// The type of the elements and the body of the function of a seed. It has the `int`s `n` and `m`, and the
/// square arrays `a`, `b`, `p` and `q`, whose sides are 8 longer than either.
pub fn c_kernel(seed: u64) -> (&'static str, String) {
    let dice = &mut Dice::new(seed);
    let ty = dice.weighted(&[
        (4, "double"),
        (4, "float"),
        (2, "unsigned"),
        (1, "uint8_t"),
        (1, "uint64_t"),
    ]);
    (ty, kernel(dice).iter().map(|own| part(own, ty, 0)).collect())
}

fn part(own: &Part, ty: &str, depth: usize) -> String {
    let indent = "  ".repeat(depth + 1);
    let header = |start: &Index, end: &End| {
        let end = match *end {
            End::Rows => "n".to_owned(),
            End::Columns => "m".to_owned(),
            End::Index(own) => index(own),
        };
        format!("for (int i{depth} = {}; i{depth} < {end}; i{depth}++)", index(*start))
    };
    match own {
        Part::Loop(start, end, body) => {
            let body: String = body.iter().map(|own| part(own, ty, depth + 1)).collect();
            format!("{indent}{} {{\n{body}{indent}}}\n", header(start, end))
        }
        Part::Store(target, how, term) => {
            format!("{indent}{}\n", update(&element(*target), *how, term, ty))
        }
        Part::Sum { from, start, end, update: how, term, to } => {
            let (first, step) = (from.map_or("0".to_owned(), element), update("s", *how, term, ty));
            format!(
                "{indent}{{ {ty} s = {first}; {} {step} {} = s; }}\n",
                header(start, end),
                element(*to)
            )
        }
    }
}

fn update(x: &str, how: Update, term: &Term, ty: &str) -> String {
    let sign = |at| ["", " * ", " + "][usize::min(at, 2)];
    let t: String =
        term.iter().enumerate().map(|(at, &own)| format!("{}{}", sign(at), element(own))).collect();
    match how {
        Update::Set => format!("{x} = {t};"),
        Update::Add => format!("{x} += {t};"),
        Update::Horner if ty.starts_with('u') => format!("{x} = 3 * {x} + {t};"),
        Update::Horner => format!("{x} = {x} / 2 + ({t});"),
        Update::Min => format!("{{ {ty} t = {t}; {x} = t < {x} ? t : {x}; }}"),
        Update::StoreIfLess => format!("{{ {ty} t = {t}; if (t < {x}) {x} = t; }}"),
    }
}

fn element(Element(array, [row, column]): Element) -> String {
    format!("{}[{}][{}]", ["a", "b", "p", "q"][array], index(row), index(column))
}

fn index(Index(counter, offset): Index) -> String {
    match (counter, offset) {
        (None, _) => offset.to_string(),
        (Some(at), 0) => format!("i{at}"),
        (Some(at), _) => format!("i{at} + {offset}"),
    }
}
