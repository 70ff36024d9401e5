//! Telling our flags from cargo's on one command line.

use std::ffi::OsString;

/// The long flags that stay cargo's after its subcommand, though we have them too.
const CARGOS: &[&str] = &["jobs"];

/// The flag of `command` that `word` is, and how many words it takes up with its value.
fn flag<'a>(command: &'a clap::Command, word: &OsString) -> Option<(&'a clap::Arg, usize)> {
    let word = word.to_str()?;
    let (name, is_joined) = word.split_once('=').map_or((word, false), |(name, _)| (name, true));
    let is_named = |flag: &&clap::Arg| {
        flag.get_long().is_some_and(|long| name.strip_prefix("--") == Some(long))
            || flag.get_short().is_some_and(|short| name == format!("-{short}"))
    };
    let flag = command.get_arguments().find(is_named)?;
    let is_apart = flag.get_action().takes_values() && !is_joined && !flag.is_require_equals_set();
    Some((flag, 1 + usize::from(is_apart)))
}

/// The first word that is neither a flag nor the value of one of `command`'s, and those around it.
pub fn around_operand<'a>(
    command: &clap::Command,
    words: &'a [OsString],
) -> (&'a [OsString], Option<&'a OsString>, &'a [OsString]) {
    let mut position = 0;
    while let Some(word) = words.get(position) {
        if !word.as_encoded_bytes().starts_with(b"-") {
            return (&words[..position], Some(word), &words[position + 1..]);
        }
        position += flag(command, word).map_or(1, |(_, length)| length);
    }
    (words, None, &[])
}

/// The long flags of `command` with their values, and the other words. All after `--` is other.
pub fn partition(
    command: &clap::Command,
    mut words: &[OsString],
) -> (Vec<OsString>, Vec<OsString>) {
    let (mut ours, mut others) = (Vec::new(), Vec::new());
    while let Some(word) = words.first().filter(|&word| word != "--") {
        let is_ours = |(flag, _): &(&clap::Arg, usize)| {
            word.as_encoded_bytes().starts_with(b"--")
                && flag.get_long().is_some_and(|long| !CARGOS.contains(&long))
        };
        let (list, length) = match flag(command, word).filter(is_ours) {
            Some((_, length)) => (&mut ours, length.min(words.len())),
            None if word == "--help" || word == "-h" => (&mut ours, 1),
            None => (&mut others, 1),
        };
        list.extend_from_slice(&words[..length]);
        words = &words[length..];
    }
    others.extend_from_slice(words);
    (ours, others)
}
