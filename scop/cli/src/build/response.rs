//! Response files: `@FILE` in place of arguments.

use std::fs;
use std::path::Path;

/// Files that name each other more deeply than this are taken to do so in a circle.
const MAX_DEPTH: usize = 16;

/// The arguments with each `@FILE` expanded as by gcc and clang, or `None` if one cannot be read.
pub fn expand(arguments: &[String]) -> Option<Vec<String>> {
    expand_within(arguments, MAX_DEPTH)
}

fn expand_within(arguments: &[String], depth: usize) -> Option<Vec<String>> {
    let mut all = Vec::new();
    for argument in arguments {
        match argument.strip_prefix('@').map(Path::new) {
            // A name such as `@rpath/liba.so` is no file, and stays.
            Some(path) if path.exists() => {
                all.extend(expand_within(&split(&read(path)?), depth.checked_sub(1)?)?);
            }
            _ => all.push(argument.clone()),
        }
    }
    Some(all)
}

/// The text of a regular file. What we read from a pipe would be lost to the compiler.
pub fn read(path: &Path) -> Option<String> {
    path.is_file().then(|| fs::read_to_string(path).ok()).flatten()
}

/// Unlike in a shell, a backslash escapes within either kind of quote, and `#` starts no comment.
fn split(text: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    let mut characters = text.trim_start_matches('\u{feff}').chars();
    while let Some(c) = characters.next() {
        match (c, quote) {
            ('\\', _) => word.extend(characters.next()),
            ('"' | '\'', None) => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            (_, None) if c.is_ascii_whitespace() => words.push(std::mem::take(&mut word)),
            _ => word.push(c),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}
