//! The samples that are written in ISL's notation, and damage to them.
//!
//! The first two of each type fit those of the others: the set space is `A[i, j]`.

use fastrand::Rng;
use isl_safe::*;

pub trait Texts {
    const TEXTS: &[&str];
}

macro_rules! texts {
    ($($($name:ident)+: $texts:expr;)+) => {$($(
        impl Texts for $name {
            const TEXTS: &[&str] = &$texts;
        }
    )+)+};
}

const SPARE: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ";",
    ":",
    "->",
    "0",
    "-",
    "*",
    "/",
    "^",
    "=",
    "<",
    "?",
    "\"",
    "@",
    "\n",
    "i",
    "z",
    "max",
    "floor",
    "exists",
    "not",
    "and",
    "or",
    "mod",
    "rat:",
    "NaN",
    "infty",
    "<<",
    "//",
    "\\",
    "é",
    "true",
    "99999999999999999999",
    "child",
    "filter",
    "- ",
    "1 2\n",
];

/// One of `texts`, with up to three of its words dropped, doubled or replaced, or cut short.
pub fn damaged(texts: &[&str], dice: &mut Rng) -> String {
    let text = texts[dice.usize(..texts.len())];
    let mut words = Vec::new();
    for piece in text.split_inclusive(|c: char| !c.is_alphanumeric()) {
        let (word, mark) =
            piece.split_at(piece.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
        words.extend([word, mark].into_iter().filter(|word| !word.is_empty()));
    }
    for _ in 0..dice.usize(..4) {
        let Some(at) = dice.choice(0..words.len()) else { break };
        match dice.u8(..8) {
            0 => words.truncate(at),
            1 | 2 => drop(words.remove(at)),
            3 => words.insert(at, words[dice.usize(..words.len())]),
            4 | 5 => words.insert(at, SPARE[dice.usize(..SPARE.len())]),
            _ => words[at] = SPARE[dice.usize(..SPARE.len())],
        }
    }
    words.concat()
}

texts! {
    Val: ["2", "3", "0", "-1", "7/2", "infty", "-infty", "NaN", "2^70", "-2147483648"];
    Id: ["n", "A", "m", "i"];
    Space: [
        "[n] -> { A[i, j] }", "[n] -> { A[i, j] -> A[k, l] }", "[n] -> { : }", "[n] -> { A[i, j] -> [k] }",
        "{ [] }", "{ [i] -> [] }", "[m, n] -> { B[i] }", "[n] -> { [A[i, j] -> A[k, l]] }",
        "[n] -> { [A[i, j] -> B[k]] -> [A[a, b] -> B[c]] }", "{ : }", "{ [i, j] -> [k, l, m] }", "{ [[A[i, j] -> B[k]] -> [[] -> [l]]] }", "{ [] -> [[[i] -> []] -> [j]] }",
    ];
    BasicSet: [
        "[n] -> { A[i, j] : 0 <= j <= i < n }", "[n] -> { A[i, j] : 0 <= i, j < 4 and (i + j) mod 2 = 0 and n = 3 }",
        "[n] -> { : n > 2 }", "[n] -> { A[i, j] : false }", "{ A[i, j] }", "{ [] }", "[m] -> { B[i] : 0 < i < m }",
        "{ rat: A[i, j] : 0 <= 2i <= 1 and j = i }", "{ [i, j, k] : exists a : i < 3a < j + k }",
        "[n] -> { [A[i, j] -> A[k, l]] : k = i + 1 and l < n }", "{ A[i, j] : 0 <= i < 3 and j = 2^40 i }",
    ];
    Set: [
        "[n] -> { A[i, j] : 0 <= j <= i < n }", "[n] -> { A[i, j] : 0 <= i, j < 4 and n = 3 and (i mod 2 = 0 or j > 2) }",
        "[n] -> { : n > 2 or n < 0 }", "[n] -> { A[i, j] : false }", "{ A[i, j] }", "{ [] }", "[m] -> { B[i] : 0 < i < m }",
        "{ rat: A[i, j] : 0 <= 2i <= 1 and j = i }", "{ [i, j, k] : exists a : i < 3a < j + k }", "{ : }",
        "[n] -> { [A[i, j] -> A[k, l]] : k = i + 1 and l < n }", "{ A[0:2, j = 5]; A[i, i > 0 ? 1 : -i] : not (i != 4) }",
        "{ [i] : 0 <= i < 3 }", "1 4\n1 1 -1 0\n",
    ];
    BasicMap: [
        "[n] -> { A[i, j] -> A[i + 1, j] : 0 <= j <= i < n }", "[n] -> { A[i, j] -> A[k, l] : 0 <= k <= i < 4 and l = j // 2 }",
        "[n] -> { A[i, j] -> [k] : 0 <= k < i }", "[n] -> { A[i, j] -> A[k, l] : false }", "{ [] -> [] }", "{ [i] -> [] }",
        "[m] -> { B[i] -> A[i, m] }", "{ rat: A[i, j] -> A[k, l] : 2k = i }", "{ [i] -> [j, k] : exists a : i < 3a < j + k }",
        "[n] -> { [A[i, j] -> B[k]] -> [A[j, i] -> B[n]] }",
    ];
    Map: [
        "[n] -> { A[i, j] -> A[i + 1, j] : 0 <= j <= i < n }",
        "[n] -> { A[i, j] -> A[k, l] : 0 <= k <= i < 4 and l = j // 2; A[0, 0] -> A[n, 9] }",
        "[n] -> { A[i, j] -> [k] : 0 <= k < i }", "[n] -> { A[i, j] -> A[k, l] : false }", "{ [] -> [] }", "{ [i] -> [] }",
        "[m] -> { B[i] -> A[i, m] }", "{ rat: A[i, j] -> A[k, l] : 2k = i }", "{ [i] -> [j, k] : exists a : i < 3a < j + k }",
        "[n] -> { [A[i, j] -> B[k]] -> [A[j, i] -> B[n]] }", "{ A[i, j] -> A[k, l] : i, j << k, l }", "{ [A[i, j] -> A[k, l]] -> A[k, j] }", "{ A[i, j] -> [A[j, i] -> A[0, k]] }", "{ [] -> [[[i] -> []] -> [j]] }",
    ];
    UnionSet: [
        "[n] -> { A[i, j] : 0 <= j <= i < n }", "[n] -> { A[i, j] : 0 <= i, j < 3 and n = 2; B[i] : 0 <= i < n = 2 }",
        "{ }", "[n] -> { : n > 0 }", "[m] -> { B[i] : i mod 3 = m; [] }", "[n] -> { [A[i, j] -> A[i, n]]; [i] }",
        "{ unroll[0]; separate[1] }", "{ isolate[[] -> [i, j]] : 0 < i < 3; [isolate[] -> atomic[x]] }",
    ];
    UnionMap: [
        "[n] -> { A[i, j] -> A[i + 1, j] : 0 <= j <= i < n }",
        "[n] -> { A[i, j] -> [i, j] : 0 <= i, j < n; B[i] -> [i, n] : 0 <= i < 4 }", "{ }",
        "[m] -> { B[i] -> A[i, m]; [] -> [] }", "{ [A[i, j] -> B[k]] -> [A[j, i] -> B[k]] }", "{ [] -> C[]; [i] -> C[] }",
        "{ A[i, j] -> [k] : k > i }", "{ [i, j] -> unroll[0]; [i, j] -> separation_class[[0] -> [0]] : i > 2 }",
    ];
    Aff: [
        "[n] -> { A[i, j] -> [i + 2j - n] }", "[n] -> { A[i, j] -> [floor((i + floor(j/3))/2)] }", "[n] -> { A[i, j] -> [2] }",
        "[n] -> { [n + 1] }", "{ A[i, j] -> [NaN] }", "{ A[i, j] -> [i/2] }", "[m] -> { B[i] -> [i mod 4 + m] }",
        "{ [] -> [0] }", "{ [A[i, j] -> B[k]] -> [k] }", "{ A[i, j] -> [0] }", "{ [i] -> [3 * (i // 2)] }",
    ];
    PwAff: [
        "[n] -> { A[i, j] -> [i + 2j - n] : 0 <= i, j < n }", "[n] -> { A[i, j] -> [max(i // 2, j)] }", "[n] -> { A[i, j] -> [2] }",
        "[n] -> { [n] : n > 0; [0] : n < 0 }", "{ A[i, j] -> [NaN] : i > 0; A[i, j] -> [1] : i < 0 }", "{ A[i, j] -> [i/2] }",
        "[m] -> { B[i] -> [i mod 4 + m] }", "{ A[i, j] -> [0] : false }", "{ [A[i, j] -> B[k]] -> [k] }", "{ A[i, j] -> [0] }",
    ];
    MultiAff: [
        "[n] -> { A[i, j] -> A[j, i + n] }", "[n] -> { A[i, j] -> A[i // 2, 3] }", "[n] -> { A[n, 1] }", "{ A[i, j] -> [] }",
        "{ A[i, j] -> [i/2] }", "[m] -> { B[i] -> A[i, NaN] }", "{ [A[i, j] -> B[k]] -> [A[j, i] -> B[k]] }", "{ [] }",
    ];
    PwMultiAff: [
        "[n] -> { A[i, j] -> A[j, i + n] : 0 <= i, j < n }", "[n] -> { A[i, j] -> A[i // 2, min(j, 3)] }",
        "[n] -> { A[n, 1] : n > 0 }", "{ A[i, j] -> [] : i > 0 }", "{ A[i, j] -> [i/2] }", "[m] -> { B[i] -> A[i, NaN] }",
        "{ [A[i, j] -> B[k]] -> [A[j, i] -> B[k]] }", "{ A[i, j] -> A[0, 0] : false }", "{ [] }",
    ];
    MultiPwAff: [
        "[n] -> { A[i, j] -> A[(j : j > 0), (i + n)] }", "[n] -> { A[i, j] -> A[(i // 2), (j : j < 3; 3 : j >= 3)] }",
        "[n] -> { A[(n : n > 0), (1)] }", "{ A[i, j] -> [] : i > 0 }", "{ A[i, j] -> [(i/2)] }", "[m] -> { B[i] -> A[(i), (NaN)] }",
        "{ [A[i, j] -> B[k]] -> [A[(j), (i)] -> B[(k)]] }", "[n] -> { [] : n > 0 }", "{ A[i, j] -> A[(0 : false), (0)] }",
    ];
    UnionPwAff: [
        "[n] -> { A[i, j] -> [i + n] : 0 <= i, j < n }", "[n] -> { A[i, j] -> [max(i // 2, j)]; B[i] -> [i] }", "{ }",
        "[m] -> { [m] }", "{ B[i] -> [NaN]; A[i, j] -> [i/2] }", "{ [A[i, j] -> B[k]] -> [k] }",
    ];
    UnionPwMultiAff: [
        "[n] -> { A[i, j] -> A[j, i + n] : 0 <= i, j < n }", "[n] -> { A[i, j] -> A[i // 2, j]; B[i] -> A[i, 0] }", "{ }",
        "[m] -> { [m] }", "{ B[i] -> [NaN]; A[i, j] -> [] }", "{ [A[i, j] -> B[k]] -> [A[j, i] -> B[k]] }",
        "{ A[i, j] -> B[i] : i > 0; A[i, j] -> C[] : i < 0 }",
    ];
    MultiUnionPwAff: [
        "[n] -> A[{ A[i, j] -> [i] }, { A[i, j] -> [j + n] }]",
        "[n] -> [{ A[i, j] -> [i // 2]; B[i] -> [i] }, { A[i, j] -> [j] : j > 0; B[i] -> [0] }]",
        "[{ A[i, j] -> [i]; B[i] -> [i] }]", "([] : { A[i, j] : i > 0 })", "[]", "[m] -> ([] : { : m > 0 })", "[{ }]",
        "[A[{ B[i] -> [NaN] }] -> B[{ B[i] -> [i/2] }]]",
    ];
    MultiVal: ["[n] -> { A[2, 3] }", "{ [4, 4] }", "{ [2] }", "{ [] }", "{ A[0, -1] }", "{ A[1/2, NaN] }", "{ [infty, 1] }", "{ [A[1, 2] -> B[3]] }"];
    MultiId: ["{ A[p, q] }", "{ A[n, m] }", "{ [p] }", "{ [] }", "{ A[p, p] }", "{ [A[p, q] -> B[r]] }"];
    PwQPolynomial UnionPwQPolynomial: [
        "[n] -> { A[i, j] -> i^2 + n * j : 0 <= j <= i < n }",
        "[n] -> { A[i, j] -> 1/2 * floor(i/2) * j : 0 <= i, j < 4; A[i, j] -> -(j + 1)^2 : i = 5 and 0 <= j < 3 }",
        "[n] -> { n^2 : n > 0 }", "{ A[i, j] -> 0 }", "{ A[i, j] -> infty }", "{ A[i, j] -> NaN : i > 0 }", "[m] -> { B[i] -> i + m }",
        "{ [A[i, j] -> B[k]] -> k * i : 0 <= k <= i }", "{ A[i, j] -> 3 : exists a : i < 3a < j < 9 and i > 0 }",
    ];
    PwQPolynomialFold: [
        "[n] -> { A[i, j] -> max(i^2, n * j) : 0 <= j <= i < n }", "[n] -> { A[i, j] -> max(floor(i/2)) : 0 <= i, j < 4 }",
        "[n] -> { min(n^2, 3) : n > 0 }", "{ A[i, j] -> min(i, j) }", "{ A[i, j] -> max(infty) }", "[m] -> { B[i] -> max(NaN) }",
        "{ A[i, j] -> max(i) : false }", "{ [A[i, j] -> B[k]] -> max(k * i) : 0 <= k <= i }",
    ];
    ScheduleConstraints: [
        r#"{ domain: "[n] -> { A[i, j] : 0 <= j <= i < n }", validity: "{ A[i, j] -> A[i + 1, j] }", proximity: "{ A[i, j] -> A[i, j + 1] }" }"#,
        "domain: { A[i, j] : 0 <= i, j < 4; B[i] : 0 <= i < 4 }\ncontext: [n] -> { : n > 0 }\ncoincidence: { A[i, 3] -> B[i] }\n\
         condition: { [A[i, j] -> t[]] -> [B[i] -> t[]] }\nconditional_validity: { [B[i] -> t[]] -> [A[i + 1, 0] -> t[]] }\n",
        r#"{ domain: "{ }" }"#,
        r#"{ domain: "{ B[i] : 0 <= i < 2 }", validity: "{ B[i] -> B[1 - i] }" }"#,
    ];
    Schedule: [
        r#"{ domain: "[n] -> { A[i, j] : 0 <= j <= i < n }", child: { schedule: "[n] -> A[{ A[i, j] -> [i] }, { A[i, j] -> [j] }]", permutable: 1, coincident: [ 1, 0 ] } }"#,
        "domain: \"[n] -> { A[i, j] : 0 <= i, j < 3; B[i] : 0 <= i < n }\"\nchild:\n  schedule: \"[{ A[i, j] -> [i]; B[i] -> [i] }]\"\n  \
         options: \"{ separate[0] }\"\n  child:\n    sequence:\n    - filter: \"{ A[i, j] }\"\n      child:\n        mark: \"m\"\n        \
         child:\n          schedule: \"[{ A[i, j] -> [j] }]\"\n    - filter: \"{ B[i] }\"\n",
        r#"{ domain: "{ }" }"#,
        r#"{ domain: "[n] -> { B[i] : 0 <= i < n; C[] }", child: { context: "[n] -> { [] : n > 0 }", child: { guard: "[n] -> { [] : n < 9 }", child: { set: [ { filter: "{ C[] }" }, { filter: "{ B[i] }" } ] } } } }"#,
        r#"{ domain: "{ B[i] : 0 <= i < 3 }", child: { schedule: "[{ B[i] -> [i] }]", child: { extension: "{ [i] -> C[i] }", child: { sequence: [ { filter: "{ C[i] }" }, { filter: "{ B[i] }" } ] } } } }"#,
        r#"{ domain: "{ B[i] : 0 <= i < 3 }", child: { contraction: "{ A[i, j] -> B[i] }", expansion: "{ B[i] -> A[i, j] : 0 <= j < 2 }", child: { schedule: "[{ A[i, j] -> [j] }]" } } }"#,
        r#"{ domain: "{ B[i]; C[]; D[] }", child: { sequence: [ { filter: "{ B[i]; C[] }", child: { sequence: [ { filter: "{ B[i] }" }, { filter: "{ C[] }" } ] } }, { filter: "{ D[] }" } ] } }"#,
    ];
    ValList: ["(2, 3)", "(1/2)", "()", "(NaN, 0, infty)"];
    IdList: ["(p, q)", "(n)", "()", "(p, p, A)"];
    AffList: ["([n] -> { A[i, j] -> [j] }, [n] -> { A[i, j] -> [n] })", "({ A[i, j] -> [i] })", "()", "({ [1] }, { B[i] -> [i] })"];
    PwAffList UnionPwAffList: ["([n] -> { A[i, j] -> [j] : i > 0 }, [n] -> { A[i, j] -> [n] })", "({ A[i, j] -> [i] })", "()", "({ [1] }, { B[i] -> [i] })"];
    PwMultiAffList: ["({ A[i, j] -> A[j, i] }, { B[i] -> [] })", "()"];
    SetList UnionSetList: ["({ A[i, j] : i < 2 }, { A[i, j] : i >= 2 })", "({ A[i, j] }, { B[i] })", "()", "([n] -> { : n > 0 })"];
    MapList: ["({ A[i, j] -> A[j, i] }, [n] -> { A[i, j] -> A[n, i] })", "({ A[i, j] -> [] }, { B[i] -> B[i] })", "()"];
    IdToId: ["{ n: m, A: B }", "{ }"];
    IdToPwAff: ["{ n: { A[i, j] -> [i] } }", "{ }"];
    MapToBasicSet: ["{ [n] -> { A[i, j] -> A[i + 1, j] : 0 <= j <= i < n }: { [i] : i > 0 } }", "{ }"];
    IdToAstExpr: ["{ n: { op: add, args: [ { id: m }, { val: 1 } ] }, i: { val: 2 } }", "{ }"];
    FixedBox: [r#"{ offset: "[n] -> { A[n, 0] }", size: "{ A[2, 3] }" }"#, r#"{ offset: "{ [i] -> [i] }", size: "{ [infty] }" }"#];
}
