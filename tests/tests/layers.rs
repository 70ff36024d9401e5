//! No module of `scop` uses one that comes after it in the order of stages.
//!
//! Every path that starts with `crate`, `self` or `super` counts, in a `use` or anywhere else. A
//! name from the crate's root or from a facade counts as the module that it is re-exported from.
//! Comments and tests may name anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::Result;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use rstest::rstest;

/// Each may use those before it.
const ORDER: [&str; 15] = [
    "ids",
    "limits",
    "rejection",
    "ir",
    "function",
    "presburger",
    "scev",
    "model",
    "program",
    "dependence",
    "schedule",
    "codegen",
    "optimize",
    "llvm",
    "report",
];
/// But these may not, for all that.
const FORBIDDEN: [(&str, &str); 4] = [
    ("presburger", "ids"),
    ("presburger", "rejection"),
    ("presburger", "ir"),
    ("presburger", "function"),
];
/// The files that only re-export, from anywhere, and the path of each.
const FACADES: [(&str, &[&str]); 3] =
    [("lib.rs", &[]), ("cfg.rs", &["cfg"]), ("depend.rs", &["depend"])];

/// A path from the crate's root.
type Segments = Vec<String>;

/// A path that some code names, and what it calls the item: the last segment, unless it is renamed.
struct Mention {
    path: Segments,
    name: String,
}

fn tokens(text: &str) -> Vec<TokenTree> {
    text.parse::<TokenStream>().expect("the file is Rust").into_iter().collect()
}

fn is(token: Option<&TokenTree>, text: &str) -> bool {
    token.is_some_and(|token| !matches!(token, TokenTree::Literal(_)) && token.to_string() == text)
}

/// Reads the path or the tree of paths at the start of `tokens`. Returns how many tokens it has.
fn read_tree(tokens: &[TokenTree], mut path: Segments, found: &mut Vec<Mention>) -> usize {
    let mut at = 0;
    loop {
        match tokens.get(at) {
            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
                let inside: Vec<_> = group.stream().into_iter().collect();
                for item in
                    inside.split(|token| is(Some(token), ",")).filter(|item| !item.is_empty())
                {
                    read_tree(item, path.clone(), found);
                }
                return at + 1;
            }
            Some(TokenTree::Ident(word)) => match word.to_string().as_str() {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                word => path.push(word.to_owned()),
            },
            _ => break,
        }
        at += 1;
        if !is(tokens.get(at), ":") || !is(tokens.get(at + 1), ":") {
            break;
        }
        at += 2;
    }
    let renamed = tokens.get(at + 1).filter(|_| is(tokens.get(at), "as")).map(ToString::to_string);
    found.push(Mention { name: renamed.or(path.last().cloned()).unwrap_or_default(), path });
    at
}

/// Adds the paths in the code of `module`, outside its tests.
fn scan(tokens: &[TokenTree], module: &[String], found: &mut Vec<Mention>) {
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let before = |distance: usize| tokens.get(at.checked_sub(distance)?);
        let is_relative = ["crate", "super", "self"].iter().any(|word| is(Some(token), word));
        if is_relative && (is(tokens.get(at + 1), ":") || is(before(1), "use")) {
            at += read_tree(&tokens[at..], module.to_vec(), found);
            continue;
        }
        if let TokenTree::Group(group) = token {
            let inner = before(1).filter(|_| is(before(2), "mod")).map(ToString::to_string);
            if inner.as_deref() != Some("tests") {
                let module: Segments = module.iter().cloned().chain(inner).collect();
                scan(&group.stream().into_iter().collect::<Vec<_>>(), &module, found);
            }
        }
        at += 1;
    }
}

/// The text of each file, by its path under `src`.
struct Crate(BTreeMap<String, String>);

impl Crate {
    fn read(&mut self, folder: &Path, prefix: &str) -> Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = format!("{prefix}{}", entry.file_name().display());
            if entry.file_type()?.is_dir() {
                self.read(&entry.path(), &format!("{name}/"))?;
            } else if name.ends_with(".rs") {
                self.0.insert(name, fs::read_to_string(entry.path())?);
            }
        }
        Ok(())
    }

    /// What the facade at `path` re-exports; `None` if there is no such facade.
    fn exports(&self, path: &[String]) -> Option<Vec<Mention>> {
        let (file, _) = FACADES.iter().find(|(_, own)| *own == path)?;
        let (tokens, mut found) = (tokens(self.0.get(*file)?), Vec::new());
        for at in (0..tokens.len()).filter(|&at| is(tokens.get(at), "use")) {
            read_tree(&tokens[at + 1..], path.to_vec(), &mut found);
        }
        Some(found)
    }

    /// The stages that `path` leads to. A facade as a whole leads to all that it re-exports from.
    fn stages(&self, path: &[String]) -> BTreeSet<String> {
        let depth = usize::from(!path.is_empty() && self.exports(&path[..1]).is_some());
        let name = path.get(depth);
        if depth == 0 && name.is_some_and(|name| ORDER.contains(&name.as_str())) {
            return name.cloned().into_iter().collect();
        }
        let exports = self.exports(&path[..depth]).unwrap_or_default();
        let meant = exports.iter().filter(|export| name.is_none_or(|name| *name == export.name));
        let meant: Vec<_> = meant.collect();
        if meant.is_empty() {
            return BTreeSet::from([path.join("::")]);
        }
        // One of a single segment is another crate.
        let own = |export: &&&Mention| export.path.len() > 1;
        meant.iter().filter(own).flat_map(|export| self.stages(&export.path)).collect()
    }

    /// A line for each file and each stage that it uses but may not.
    fn violations(&self) -> Vec<String> {
        let rank = |stage: &str| ORDER.iter().position(|own| *own == stage);
        let mut lines = BTreeSet::new();
        for (file, text) in &self.0 {
            let tokens = tokens(text);
            let stem = file.trim_end_matches(".rs").trim_end_matches("/mod");
            let module: Segments = stem.split('/').map(str::to_owned).collect();
            if FACADES.iter().any(|(facade, _)| facade == file) {
                let has_code =
                    ["fn", "impl"].iter().any(|word| tokens.iter().any(|t| is(Some(t), word)));
                lines.extend(has_code.then(|| format!("{file} has code of its own")));
                continue;
            }
            let Some(own) = rank(&module[0]) else {
                lines.insert(format!("{file} is in no stage"));
                continue;
            };
            let mut found = Vec::new();
            if !module.iter().any(|segment| segment == "tests") {
                scan(&tokens, &module, &mut found);
            }
            let paths: BTreeSet<_> = found.into_iter().map(|mention| mention.path).collect();
            for stage in paths.iter().flat_map(|path| self.stages(path)) {
                if rank(&stage).is_none_or(|used| used > own)
                    || FORBIDDEN.contains(&(&module[0], &stage))
                {
                    lines.insert(format!("{file} uses {stage}"));
                }
            }
        }
        lines.into_iter().collect()
    }
}

#[test]
fn no_import_points_the_wrong_way() -> Result<()> {
    let mut scop = Crate(BTreeMap::new());
    scop.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../scop/src"), "")?;
    assert!(scop.0.contains_key("scev/mod.rs"), "the sources were not found");
    assert_eq!(scop.violations(), [""; 0]);
    Ok(())
}

#[rstest]
#[case::upwards("model/a.rs", "use crate::{ir::Block, scev::{self, Stop}};", "")]
#[case::downwards("scev/a.rs", "use crate::model::Scop;", "uses model")]
#[case::in_a_group("scev/a.rs", "use crate::{ir::Block, model::{A, B}};", "uses model")]
#[case::in_a_body("scev/a.rs", "fn f() { g(crate::llvm::parse::<T>) }", "uses llvm")]
#[case::in_a_macro("scev/a.rs", "macro_rules! m { () => { $crate::model::f() } }", "uses model")]
#[case::through_the_root("scev/a.rs", "use crate::Options;", "uses model")]
#[case::renamed_at_the_root("scev/a.rs", "use crate::Failure;", "uses model")]
#[case::allowed_through_the_root("llvm/a.rs", "use crate::{Options, isl_safe};", "")]
#[case::all_of_the_root("scev/a.rs", "use crate::*;", "uses model")]
#[case::through_super("scev/a/b.rs", "use super::super::super::model::A;", "uses model")]
#[case::super_of_a_folder("scev/mod.rs", "use super::Options;", "uses model")]
#[case::super_within("scev/a/b.rs", "use super::super::model::A;", "")]
#[case::in_an_inner_module("scev/mod.rs", "mod a { use super::super::Options; }", "uses model")]
#[case::through_a_facade("program/a.rs", "use crate::depend::Plan;", "uses codegen")]
#[case::allowed_through_a_facade("schedule/a.rs", "use crate::depend::Kind;", "")]
#[case::all_of_a_facade("schedule/a.rs", "use crate::depend;", "uses codegen")]
#[case::arithmetic_knows_no_ir("presburger/a.rs", "use crate::ir::Value;", "uses ir")]
#[case::comments("ir/a.rs", "/// [`crate::Options`]\nconst A: &str = \"crate::llvm\";", "")]
#[case::tests("ir/a.rs", "mod tests { use crate::llvm; }", "")]
#[case::unknown_stage("extra/a.rs", "", "is in no stage")]
#[case::code_in_a_facade("cfg.rs", "pub fn f() {}", "has code of its own")]
fn the_check_sees(#[case] file: &str, #[case] text: &str, #[case] expected: &str) {
    let files = [
        ("lib.rs", "pub use isl_safe; pub use model::{Error as Failure, Options};"),
        ("depend.rs", "pub use crate::codegen::Plan; pub use crate::program::Kind;"),
        (file, text),
    ];
    let sample = Crate(files.map(|(file, text)| (file.to_owned(), text.to_owned())).into());
    let expected = Vec::from_iter((!expected.is_empty()).then(|| format!("{file} {expected}")));
    assert_eq!(sample.violations(), expected);
}
