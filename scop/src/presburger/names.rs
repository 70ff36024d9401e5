//! Names from the input as identifiers that ISL prints and parses back.

use rustc_hash::FxHashMap;

/// The words that ISL's parser takes for something else, in any case.
const RESERVED: [&str; 18] = [
    "and", "ceil", "ceild", "exists", "false", "floor", "floord", "implies", "infinity", "infty",
    "max", "min", "mod", "nan", "not", "or", "rat", "true",
];

/// Hands out identifiers, each once.
#[derive(Debug, Default)]
pub(crate) struct Names {
    /// Each name given, and the last suffix tried after it.
    taken: FxHashMap<String, u32>,
}

impl Names {
    /// A parameter's name. It is none that ISL gives to a dimension, such as `i0`.
    pub fn parameter(&mut self, hint: &str) -> String {
        let numbered = hint.strip_prefix(['i', 'o', 'e', 'c']).is_some_and(|digits| {
            !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
        });
        let reserved = RESERVED.iter().any(|word| word.eq_ignore_ascii_case(hint));
        let free = hint.starts_with(|c: char| c.is_ascii_alphabetic()) && !numbered && !reserved;
        self.prefixed(if free { "" } else { "p_" }, hint)
    }

    pub fn prefixed(&mut self, prefix: &str, hint: &str) -> String {
        let mut name = String::with_capacity(prefix.len() + hint.len());
        name.push_str(prefix);
        hint.chars().for_each(|c| name.push(if c.is_ascii_alphanumeric() { c } else { '_' }));
        let stem = name.len();
        while self.taken.contains_key(&name) {
            name.truncate(stem);
            let suffix = self.taken.entry(name.clone()).or_default();
            *suffix += 1;
            name = format!("{name}_{suffix}");
        }
        self.taken.insert(name.clone(), 0);
        name
    }
}

#[cfg(test)]
mod tests {
    use super::Names;

    #[test]
    fn names_are_distinct_identifiers() {
        let mut names = Names::default();
        let given = ["a.b", "a_b", "a_b_1", "Mod", "0", "n::Int64", "i0", "", "n"];
        let expected = ["a_b", "a_b_1", "a_b_1_1", "p_Mod", "p_0", "n__Int64", "p_i0", "p_", "n"];
        assert_eq!(given.map(|hint| names.parameter(hint)), expected);
    }
}
