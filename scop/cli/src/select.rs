//! Finding the functions and blocks that the command line names.

use anyhow::{Result, bail};
use scop::llvm::Module;
use scop::report::{demangle, demangle_path, demangle_within};

/// Whether `given` names `name`, as the report or the text writes it or with the IR's sigil and
/// quotes.
pub fn names(given: &str, name: &str) -> bool {
    is_spelling(given, name) || given == demangle_within(name)
}

fn is_spelling(given: &str, name: &str) -> bool {
    given == name || given.strip_prefix(['@', '%']).unwrap_or(given).trim_matches('"') == name
}

/// The functions of one module that `--function` selects: all, if it is not given.
pub struct Selection<'a> {
    /// Each name that was given, with the symbols that it selects.
    matches: Vec<(&'a str, Vec<&'a str>)>,
}

impl<'a> Selection<'a> {
    pub fn new(given: &'a [String], module: &'a Module) -> Self {
        let unread = module.unread().iter().map(|function| function.name());
        let symbols = module.functions().map(|function| function.name()).chain(unread);
        // The closest kind of match wins, so that `blur` in C is not also `image::blur`.
        let best = |given: &str| {
            let ranked = symbols.clone().filter_map(|symbol| Some((rank(given, symbol)?, symbol)));
            let ranked: Vec<_> = ranked.collect();
            let best = ranked.iter().map(|own| own.0).min();
            ranked.iter().filter(|own| Some(own.0) == best).map(|own| own.1).collect()
        };
        Self { matches: given.iter().map(|given| (given.as_str(), best(given))).collect() }
    }

    pub fn has(&self, symbol: &str) -> bool {
        self.matches.is_empty() || self.matches.iter().any(|own| own.1.contains(&symbol))
    }

    /// The names that select nothing.
    pub fn unmatched(&self) -> impl Iterator<Item = &'a str> {
        self.matches.iter().filter(|own| own.1.is_empty()).map(|own| own.0)
    }
}

/// Fails for the first of the names, since it selects nothing.
pub fn none_of<'a>(unmatched: impl IntoIterator<Item = &'a str>) -> Result<()> {
    match unmatched.into_iter().next() {
        Some(name) => bail!("no function `{name}` is defined"),
        None => Ok(()),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Symbol,
    WholePath,
    EndOfPath,
}

fn rank(given: &str, symbol: &str) -> Option<Match> {
    if is_spelling(given, symbol) {
        return Some(Match::Symbol);
    }
    let path = demangle_path(symbol)?;
    let squeezed = |text: &str| text.replace(' ', "");
    let plain = plain_paths(&path);
    let forms = [demangle(symbol)?, path].into_iter().chain(plain);
    let given = squeezed(given);
    let rank = |form: String| match squeezed(&form).strip_suffix(&given)? {
        "" => Some(Match::WholePath),
        start => start.ends_with("::").then_some(Match::EndOfPath),
    };
    forms.filter_map(rank).min()
}

/// A path without generic arguments. `<a::Grid<T> as b::Blur>::run` is both `a::Grid::run` and
/// `b::Blur::run`.
fn plain_paths(path: &str) -> Vec<String> {
    let kept_depth = usize::from(path.starts_with('<'));
    let (mut qualifier, mut rest, mut depth, mut previous) = (String::new(), String::new(), 0, ' ');
    for c in path.chars() {
        match c {
            '<' => depth += 1,
            '>' if previous != '-' && depth > 0 => depth -= 1,
            _ if depth == 0 => rest.push(c),
            _ if depth == kept_depth && rest.is_empty() => qualifier.push(c),
            _ => {}
        }
        previous = c;
    }
    let rest = rest.replace("::::", "::");
    qualifier.split(" as ").map(|own| format!("{own}{}", rest.trim_end_matches("::"))).collect()
}
