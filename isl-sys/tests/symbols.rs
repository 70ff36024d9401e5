//! The names in the compiled library. `readelf` comes with the linker.

use std::collections::BTreeSet;
use std::process::Command;

use isl_src::SYMBOL_PREFIX;

/// The name and visibility of each external symbol that the library defines, or else uses.
fn symbols(defined: bool) -> Vec<(String, String)> {
    let library = concat!(env!("OUT_DIR"), "/libislsys.a");
    let output = Command::new("readelf").args(["--syms", "--wide", library]).output().unwrap();
    assert!(output.status.success());
    let external = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, _, _, _, "GLOBAL", visibility, section, name] if (section != "UND") == defined => {
            Some((name.to_owned(), visibility.to_owned()))
        }
        _ => None,
    };
    String::from_utf8(output.stdout).unwrap().lines().filter_map(external).collect()
}

#[test]
fn every_symbol_is_prefixed_and_hidden() {
    let mut symbols = symbols(true);
    assert!(symbols.iter().any(|(name, _)| name == "islsys_isl_set_union"));
    // Names with two underscores are the compiler's own.
    symbols.retain(|(name, _)| !name.starts_with("__"));
    symbols.retain(|(name, visibility)| !name.starts_with(SYMBOL_PREFIX) || visibility != "HIDDEN");
    assert_eq!(symbols, [], "a new name belongs in isl-src's symbols.txt");
}

#[test]
fn whatever_is_declared_or_used_is_defined() {
    let defined: BTreeSet<_> = symbols(true).into_iter().map(|(name, _)| name).collect();
    let declarations = include_str!("../src/generated/bindings.rs");
    let missing: Vec<_> = (declarations.split("symbol!(\"").skip(1))
        .filter_map(|rest| rest.split('"').next())
        .filter(|name| !defined.contains(&format!("{SYMBOL_PREFIX}{name}")))
        .collect();
    assert_eq!(missing, [""; 0]);

    let mut used = symbols(false);
    used.retain(|(name, _)| name.starts_with("isl") && !defined.contains(name));
    assert_eq!(used, []);
}
