//! Source files, and which of them are the user's own.

use super::node::Node;

/// A file whose path has one of these belongs to a library.
const LIBRARY_PARTS: [&str; 16] = [
    // Rust's standard library with its sources installed, and what cargo has fetched.
    "/lib/rustlib/",
    "/registry/src/",
    "/git/checkouts/",
    // The headers of C and C++.
    "/usr/include/",
    "/usr/local/include/",
    "/usr/lib/gcc",
    "/include/c++/",
    "/lib/clang/",
    "/opt/homebrew/",
    "/Microsoft Visual Studio/",
    "/Windows Kits/",
    "/vcpkg_installed/",
    "/.conan2/",
    // Julia's.
    "/share/julia/",
    "/julia/stdlib/",
    "/.julia/packages/",
];

/// So does one whose path starts with one of these, as which rustc writes its own sources.
const LIBRARY_ROOTS: [&str; 2] = ["/rustc/", "/rust/deps/"];

/// A `!DIFile`.
#[derive(Debug)]
pub(crate) struct File {
    /// From the directory that the compiler ran in, if it lies under that.
    pub name: String,
    /// With that directory, and with `/` for each separator.
    pub path: String,
    pub is_library: bool,
}

impl File {
    /// `unit` is the main file of the compilation. If that lies in a library itself, as when a
    /// package of the registry is analysed, the files in its folder count as the user's own.
    ///
    /// Julia names the files of `Base` without a folder, and at times the user's too. That one is
    /// known as the file of the function that Julia `compiled`.
    pub(super) fn new(
        node: &Node<'_>,
        unit: Option<&Node<'_>>,
        compiled: bool,
        libraries: &[String],
    ) -> Option<Self> {
        let (name, path) = name_and_path(node)?;
        let in_library = |path: &str| {
            LIBRARY_ROOTS.iter().any(|root| path.starts_with(root))
                || LIBRARY_PARTS.iter().any(|part| path.contains(part))
        };
        let is_own = || {
            let (_, main) = name_and_path(unit?)?;
            // For rustc it is `src/lib.rs/@/` and the name of the codegen unit.
            let (folder, _) = main.split("/@/").next()?.rsplit_once('/')?;
            Some(in_library(&main) && path.strip_prefix(folder)?.starts_with('/'))
        };
        let is_julia_base = name.ends_with(".jl") && !is_absolute(&path) && !compiled;
        let is_library = is_julia_base
            || (in_library(&path) && is_own() != Some(true))
            || libraries.iter().any(|part| path.contains(part));
        Some(Self { name, path, is_library })
    }
}

fn name_and_path(node: &Node<'_>) -> Option<(String, String)> {
    let (name, directory) = (node.text("filename")?, node.text("directory").unwrap_or_default());
    let directory = directory.trim_end_matches(['/', '\\']);
    let within = name.strip_prefix(directory).and_then(|rest| rest.strip_prefix(['/', '\\']));
    let name = within.filter(|_| !directory.is_empty()).unwrap_or(&name).trim_start_matches("./");
    let path = match is_absolute(name) || directory.is_empty() {
        true => name.to_owned(),
        false => format!("{directory}/{name}"),
    };
    Some((name.to_owned(), path.replace('\\', "/")))
}

/// On the machine that the compiler ran on, which need not be of this one's kind.
fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..])
}
