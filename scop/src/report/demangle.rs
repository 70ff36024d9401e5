//! The names of Rust and C++ functions as their authors wrote them.

use std::borrow::Cow;
use std::fmt::{self, Write};

use cpp_demangle::{DemangleOptions, Symbol};

/// A name that would be longer stays mangled. Back references let a short symbol stand for gigabytes.
const MAX_BYTES: usize = 4096;

/// A Rust symbol (legacy or v0) without its hash, or a C++ symbol (Itanium) with its parameters.
///
/// ```
/// use scop::report::demangle;
///
/// assert_eq!(demangle("_ZN4grid4blur17h0d5e279556473489E").unwrap(), "grid::blur");
/// assert_eq!(demangle("_ZN4grid4blurEPfi").unwrap(), "grid::blur(float*, int)");
/// assert_eq!(demangle("blur"), None);
/// ```
pub fn demangle(symbol: &str) -> Option<String> {
    demangle_with(symbol, DemangleOptions::new())
}

/// The same without the parameters and the result of a C++ function.
pub fn demangle_path(symbol: &str) -> Option<String> {
    demangle_with(symbol, DemangleOptions::new().no_params().no_return_type())
}

/// `text` with each symbol in it as [`demangle_path`] gives it. LLVM makes the names of blocks and
/// values from those of the functions that it inlines.
///
/// ```
/// let text = scop::report::demangle_within("the branch of _ZN4grid4blurEPfi.exit");
/// assert_eq!(text, "the branch of grid::blur.exit");
/// ```
pub fn demangle_within(text: &str) -> Cow<'_, str> {
    if !text.contains("_Z") && !text.contains("_R") {
        return text.into();
    }
    let in_symbol = |c: char| c.is_ascii_alphanumeric() || "_$.".contains(c);
    let word = |word: &str| {
        // A legacy Rust symbol has pairs of dots of its own, and any other dot starts a suffix.
        let is_suffix = |&at: &usize| !word[..at].ends_with('.') && !word[at..].starts_with("..");
        let end = word.match_indices('.').map(|dot| dot.0).find(is_suffix).unwrap_or(word.len());
        demangle_path(&word[..end]).map(|path| path + &word[end..])
    };
    let pieces = text.split_inclusive(|c| !in_symbol(c)).map(|piece| {
        let own = piece.trim_end_matches(|c| !in_symbol(c));
        word(own).map_or(Cow::from(piece), |name| (name + &piece[own.len()..]).into())
    });
    pieces.collect::<String>().into()
}

fn demangle_with(symbol: &str, options: DemangleOptions) -> Option<String> {
    // `\01` tells LLVM to add no prefix, and Mach-O's prefix is an underscore.
    let symbol = symbol.strip_prefix("\\01").unwrap_or(symbol);
    let symbol = symbol.strip_prefix('_').filter(|rest| rest.starts_with('_')).unwrap_or(symbol);
    if !symbol.starts_with("_Z") && !symbol.starts_with("_R") {
        return None;
    }
    let mut name = Bounded(String::new());
    // Legacy Rust is also valid as C++, and a C++ variable as Rust, where it reads the same.
    match rustc_demangle::try_demangle(symbol) {
        Ok(rust) => write!(name, "{rust:#}").ok()?,
        Err(_) => Symbol::new(symbol).ok()?.structured_demangle(&mut name, &options).ok()?,
    }
    Some(name.0)
}

/// Text of at most [`MAX_BYTES`].
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        (self.0.len() + text.len() <= MAX_BYTES).then(|| self.0.push_str(text)).ok_or(fmt::Error)
    }
}
