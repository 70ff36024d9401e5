//! What a command line of clang asks for.

use std::path::{Path, PathBuf};

/// The flags whose value is the next argument, besides those that start with `-X`.
#[rustfmt::skip]
const WITH_VALUE: &[&str] = &[
    "--config", "--include", "--language", "--output", "--param", "--serialize-diagnostics",
    "--sysroot", "-B", "-D", "-F", "-I", "-L", "-MF", "-MJ", "-MQ", "-MT", "-T", "-U", "-arch",
    "-cxx-isystem", "-dumpdir", "-e", "-framework", "-idirafter", "-iframework", "-imacros",
    "-include", "-include-pch", "-install_name", "-iprefix", "-iquote", "-isysroot", "-isystem",
    "-ivfsoverlay", "-iwithprefix", "-iwithprefixbefore", "-l", "-mllvm", "-o", "-resource-dir",
    "-rpath", "-serialize-diagnostics", "-target", "-u", "-working-directory", "-x", "-z",
];

/// The flags with which clang generates no code.
#[rustfmt::skip]
const WITHOUT_CODE: &[&str] = &[
    "-###", "--analyze", "--help", "--precompile", "--preprocess", "--version", "-E", "-M", "-MM",
    "-cc1", "-cc1as", "-dumpmachine", "-dumpversion", "-emit-ast", "-fsyntax-only",
];

/// How those flags start under which a module cannot go through LLVM twice.
#[rustfmt::skip]
const OBSTACLES: &[&str] = &[
    // It would be instrumented twice, or no longer match its profile.
    "--coverage", "-coverage", "-fauto-profile", "-fcoverage-mapping", "-fcs-profile-generate",
    "-finstrument-function", "-fmemory-profile", "-fpass-plugin", "-fprofile-",
    "-fpseudo-probe-for-profiling", "-fsanitize=", "-fsanitize-coverage", "-ftest-coverage",
    "-fxray-instrument",
    // An output would hold our flags, or the old IR.
    "--save-temps", "-fembed-bitcode", "-ffat-lto-objects", "-frecord-command-line",
    "-frecord-gcc-switches", "-grecord-command-line", "-grecord-gcc-switches", "-save-temps",
    // One source is several modules, or the command line has another syntax.
    "--driver-mode=cl", "--offload", "-fopenmp-targets", "-fsycl",
];

/// How those flags start that write dependencies, the command or its diagnostics to a file. The first
/// run has done that.
const RECORDS: &[&str] =
    &["--serialize-diagnostics", "--write-", "-M", "-Wp,-M", "-serialize-diagnostics"];

const SOURCE_LANGUAGES: &[&str] = &["c", "c++", "cpp-output", "c++-cpp-output"];
const SOURCE_EXTENSIONS: &[&str] = &["C", "CPP", "c", "c++", "cc", "cp", "cpp", "cxx", "i", "ii"];
const HEADER_EXTENSIONS: &[&str] = &["H", "h", "hh", "hpp", "hxx"];

enum Item {
    Flag {
        text: String,
        value: Option<String>,
    },
    /// `language` is that of the last `-x`.
    Input {
        path: String,
        language: String,
    },
}

impl Item {
    /// The path of an input or of the output.
    fn file(&self) -> Option<&str> {
        match self {
            Self::Input { path, .. } => Some(path),
            Self::Flag { text, value } => {
                let joined = text.strip_prefix("-o").or(text.strip_prefix("--output"))?;
                Some(value.as_deref().unwrap_or(joined.trim_start_matches('=')))
            }
        }
    }

    fn is_input_in(&self, languages: impl Fn(&str) -> bool, extensions: &[&str]) -> bool {
        let Self::Input { path, language } = self else { return false };
        let extension = Path::new(path).extension().and_then(|own| own.to_str());
        match language.as_str() {
            "none" => extension.is_some_and(|own| extensions.contains(&own)),
            language => languages(language),
        }
    }

    fn is_source(&self) -> bool {
        self.is_input_in(|language| SOURCE_LANGUAGES.contains(&language), SOURCE_EXTENSIONS)
    }

    fn is_header(&self) -> bool {
        self.is_input_in(|language| language.ends_with("-header"), HEADER_EXTENSIONS)
    }
}

/// New IR for one of [`CommandLine::sources`].
pub struct Replacement {
    pub position: usize,
    pub file: PathBuf,
}

pub struct CommandLine {
    items: Vec<Item>,
}

impl CommandLine {
    /// Takes arguments whose response files are expanded.
    pub fn new(arguments: Vec<String>) -> Self {
        let (mut items, mut language) = (Vec::new(), "none".to_owned());
        let mut arguments = arguments.into_iter();
        while let Some(text) = arguments.next() {
            if text == "-" || !text.starts_with('-') {
                items.push(Item::Input { path: text, language: language.clone() });
                continue;
            }
            let has_value =
                WITH_VALUE.contains(&&*text) || text.starts_with("-X") && !text.contains('=');
            let value = has_value.then(|| arguments.next()).flatten();
            if let Some(joined) = text.strip_prefix("-x").or(text.strip_prefix("--language")) {
                language = value.as_deref().unwrap_or(joined.trim_start_matches('=')).to_owned();
            }
            items.push(Item::Flag { text, value });
        }
        Self { items }
    }

    fn flags(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.items.iter().filter_map(|item| match item {
            Item::Flag { text, .. } => Some(text.as_str()),
            Item::Input { .. } => None,
        })
    }

    fn has_any(&self, wanted: &[&str]) -> bool {
        self.flags().any(|flag| wanted.contains(&flag))
    }

    /// The files of C and C++, each with its position.
    pub fn sources(&self) -> impl Iterator<Item = (usize, &str)> {
        self.items.iter().enumerate().filter_map(|(position, item)| match item {
            Item::Input { path, .. } if item.is_source() => Some((position, path.as_str())),
            _ => None,
        })
    }

    /// What messages call the compilation.
    pub fn name(&self) -> String {
        Vec::from_iter(self.sources().map(|(_, path)| path)).join(", ")
    }

    /// Whether it compiles a source for speed: at `-O2` or above, and not for size.
    pub fn optimizes(&self) -> bool {
        let level = self.flags().rev().find_map(|flag| flag.strip_prefix("-O"));
        let is_high = |level: &str| level == "fast" || level.parse().is_ok_and(|n: u8| n >= 2);
        level.is_some_and(is_high) && !self.has_any(WITHOUT_CODE) && self.sources().count() > 0
    }

    /// What keeps the command from being run a second time, on IR.
    pub fn obstacle(&self) -> Option<&str> {
        let has_stream = self.items.iter().filter_map(Item::file).any(|path| {
            matches!(path, "-" | "/dev/stdin" | "/dev/stdout") || path.starts_with("/dev/fd/")
        });
        let is_obstacle =
            |flag: &&str| *flag == "--" || OBSTACLES.iter().any(|start| flag.starts_with(start));
        let is_universal = self.flags().filter(|&flag| flag == "-arch").count() > 1;
        (self.flags().find(is_obstacle))
            .or(has_stream.then_some("a stream in place of a file"))
            .or(is_universal.then_some("several -arch"))
    }

    pub fn is_thin_lto(&self) -> bool {
        let is_choice =
            |flag: &&str| matches!(*flag, "-flto" | "-fno-lto") || flag.starts_with("-flto=");
        self.flags().rev().find(is_choice) == Some("-flto=thin")
    }

    fn links(&self) -> bool {
        let is_linked = |item: &Item| matches!(item, Item::Input { .. }) && !item.is_header();
        !self.has_any(&["-c", "-S", "--compile", "--assemble"])
            && !self.has_any(WITHOUT_CODE)
            && self.items.iter().any(is_linked)
    }

    /// Whether it links a program or a shared library, with no OpenMP runtime of its own choice.
    pub fn links_without_openmp(&self) -> bool {
        let is_openmp = |flag: &str| flag == "-fopenmp" || flag.starts_with("-fopenmp=");
        self.links() && !self.has_any(&["-r", "--"]) && !self.flags().any(is_openmp)
    }

    /// The arguments that make the same outputs from new IR, and warn of nothing. Other inputs stay
    /// only if they are linked.
    pub fn again_with(&self, replacements: &[Replacement]) -> Vec<String> {
        let (mut arguments, links) = (Vec::new(), self.links());
        for (position, item) in self.items.iter().enumerate() {
            match (item, replacements.iter().find(|own| own.position == position)) {
                (Item::Flag { text, .. }, _) if RECORDS.iter().any(|own| text.starts_with(own)) => {
                }
                (Item::Flag { text, value }, _) => {
                    arguments.extend([text].into_iter().chain(value).cloned())
                }
                (Item::Input { language, .. }, Some(Replacement { file, .. })) => {
                    let file = file.display().to_string();
                    arguments.extend(["-xir".to_owned(), file, format!("-x{language}")]);
                }
                (Item::Input { path, .. }, None) => arguments.extend(links.then(|| path.clone())),
            }
        }
        arguments.extend(["-w", "-Qunused-arguments"].map(String::from));
        arguments
    }
}
