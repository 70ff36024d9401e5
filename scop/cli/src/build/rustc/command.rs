//! What a command line of rustc asks for.

use std::path::{Path, PathBuf};

use super::toolchain::Toolchain;
use crate::build::{process, response};

/// The flags that take a value, by their long names where they have two.
#[rustfmt::skip]
const WITH_VALUE: &[&str] = &[
    "--allow", "--cap-lints", "--cfg", "--check-cfg", "--codegen", "--color", "--crate-name",
    "--crate-type", "--deny", "--diagnostic-width", "--edition", "--emit", "--error-format",
    "--explain", "--extern", "--forbid", "--force-warn", "--json", "--out-dir", "--print",
    "--remap-path-prefix", "--remap-path-scope", "--sysroot", "--target", "--warn", "-A", "-D", "-F",
    "-L", "-W", "-Z", "-l", "-o",
];

/// The options of `-C` and `-Z` that instrument the code, or tie it to a profile.
const OBSTACLES: &[&str] = &["instrument-coverage", "profile-generate", "profile-use", "sanitizer"];

/// A flag with its value, or without a name an input.
struct Item {
    name: String,
    value: String,
    /// As it was written.
    words: Vec<String>,
}

impl Item {
    /// The key and the value of an option of `-C` or `-Z`.
    fn option(&self) -> Option<(String, &str)> {
        let (key, value) = self.value.split_once('=').unwrap_or((&self.value, ""));
        match self.name.as_str() {
            "--codegen" | "-Z" => Some((key.replace('_', "-"), value)),
            "-O" => Some(("opt-level".to_owned(), "3")),
            _ => None,
        }
    }
}

pub struct CommandLine {
    /// rustup's `+TOOLCHAIN`.
    pub toolchain: Option<String>,
    items: Vec<Item>,
}

impl CommandLine {
    /// `None` if an `@FILE`, which has an argument on each line, cannot be read.
    pub fn new(arguments: &[String]) -> Option<Self> {
        let mut words = Vec::new();
        for argument in arguments {
            match argument.strip_prefix('@') {
                Some(path) => {
                    words.extend(response::read(path.as_ref())?.lines().map(String::from))
                }
                None => words.push(argument.clone()),
            }
        }
        let mut words = words.into_iter().peekable();
        let (toolchain, mut items) = (words.next_if(|word| word.starts_with('+')), Vec::new());
        while let Some(word) = words.next() {
            let (name, joined) = match word.split_at_checked(2) {
                Some(("--", _)) => word.split_once('=').unwrap_or((&word, "")),
                Some(("-C", rest)) => ("--codegen", rest),
                Some(parts) if word.starts_with('-') => parts,
                _ => ("", word.as_str()),
            };
            let is_apart = WITH_VALUE.contains(&name) && joined.is_empty() && !word.ends_with('=');
            let next = is_apart.then(|| words.next()).flatten();
            let (name, value) = (name.to_owned(), next.as_deref().unwrap_or(joined).to_owned());
            items.push(Item { name, value, words: [word].into_iter().chain(next).collect() });
        }
        Some(Self { toolchain, items })
    }

    fn values(&self, name: &str) -> impl DoubleEndedIterator<Item = &str> {
        self.items.iter().filter(move |item| item.name == name).map(|item| item.value.as_str())
    }

    fn value(&self, name: &str) -> Option<&str> {
        self.values(name).next_back()
    }

    fn option(&self, wanted: &str) -> Option<&str> {
        let mut options = self.items.iter().rev().filter_map(Item::option);
        options.find(|(key, _)| key == wanted).map(|(_, value)| value)
    }

    /// Each kind of output, with its path if it has one.
    fn emitted(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        let kinds = self.values("--emit").flat_map(|list| list.split(','));
        let kinds = kinds.chain(self.value("--emit").is_none().then_some("link"));
        kinds.map(|kind| {
            kind.split_once('=').map_or((kind, None), |(kind, path)| (kind, Some(path)))
        })
    }

    /// What messages call the compilation.
    pub fn name(&self) -> &str {
        self.value("--crate-name").or(self.value("")).unwrap_or_default()
    }

    /// Whether it makes a library or a program from a file.
    pub fn builds(&self) -> bool {
        let questions = ["--explain", "--help", "--print", "--version", "-V", "-h"];
        self.value("").is_some_and(|input| Path::new(input).is_file())
            && self.emitted().any(|(kind, _)| kind == "link")
            && questions.iter().all(|name| self.value(name).is_none())
    }

    /// Whether it compiles for speed.
    pub fn optimizes(&self) -> bool {
        matches!(self.option("opt-level"), Some("2" | "3"))
    }

    /// What keeps the crate from being left as bitcode for lld.
    pub fn obstacle(&self, toolchain: &Toolchain) -> Option<String> {
        let is_on = |key| {
            self.option(key).is_some_and(|value| !["n", "no", "off", "false"].contains(&value))
        };
        let is_code = |kind: &&str| !["link", "dep-info", "metadata"].contains(kind);
        if let Some(key) = OBSTACLES.iter().find(|key| is_on(key)) {
            Some((*key).to_owned())
        } else if let Some(kind) = self.emitted().map(|(kind, _)| kind).find(is_code) {
            Some(format!("--emit={kind}"))
        } else if self.option("split-debuginfo").is_some_and(|kind| kind != "off") {
            Some("split-debuginfo".to_owned())
        } else if !self.links_through_cc(toolchain) {
            Some("a link that is not by gcc or clang for Linux".to_owned())
        } else {
            None
        }
    }

    /// The linker that rustc would run.
    pub fn linker(&self) -> &str {
        self.option("linker").unwrap_or("cc")
    }

    /// Whether the linker is a compiler's driver for Linux, which can be told to use lld.
    pub fn links_through_cc(&self, toolchain: &Toolchain) -> bool {
        let mut parts = process::name(self.linker().as_ref()).split(['-', '.']);
        self.value("--target").unwrap_or(&toolchain.host).contains("-linux-")
            && !parts.any(|part| ["ld", "lld", "mold"].contains(&part))
            && self.option("linker-flavor").is_none_or(|flavor| flavor == "gcc")
    }

    /// Where the product goes that rustc would call `name`.
    pub fn path_of(&self, name: &str) -> PathBuf {
        let given = self.emitted().find_map(|(kind, path)| path.filter(|_| kind == "link"));
        let unnamed = self.emitted().filter(|(_, path)| path.is_none()).count();
        match (given, self.value("-o").map(Path::new)) {
            (Some(path), _) => path.into(),
            (None, Some(path)) if unnamed == 1 => path.into(),
            (None, Some(path)) => path.with_file_name(name),
            (None, None) => Path::new(self.value("--out-dir").unwrap_or_default()).join(name),
        }
    }

    /// The dependency file, under the name that it has when cargo runs rustc.
    pub fn dep_info(&self) -> Option<PathBuf> {
        self.emitted().find(|&own| own == ("dep-info", None))?;
        let (name, extra) = (self.value("--crate-name")?, self.option("extra-filename"));
        Some(
            Path::new(self.value("--out-dir")?)
                .join(format!("{name}{}.d", extra.unwrap_or_default())),
        )
    }

    /// The arguments, without the options of `-C` that have these keys.
    pub fn without(&self, keys: &[&str]) -> Vec<String> {
        let stays = |item: &&Item| item.option().is_none_or(|(key, _)| !keys.contains(&&*key));
        let words = self.items.iter().filter(stays).flat_map(|item| &item.words);
        self.toolchain.iter().chain(words).cloned().collect()
    }

    /// The arguments that stop LLVM after the first half of ThinLTO.
    pub fn for_thin_lto(&self) -> Vec<String> {
        // rustc's own LTO would vectorise the loops before we see them. lld's takes its place.
        let mut arguments = self.without(&["lto", "linker-plugin-lto", "embed-bitcode"]);
        arguments.push("-Clinker-plugin-lto".to_owned());
        if self.option("codegen-units").is_none() {
            // A call into another unit is not inlined in the first half, and a loop with one is lost.
            arguments.push("-Ccodegen-units=1".to_owned());
        }
        arguments
    }
}
