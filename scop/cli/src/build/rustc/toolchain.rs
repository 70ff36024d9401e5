//! Asking rustc about itself, and finding the tools of its version of LLVM.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::build::process;

/// Names the one folder in which to look for LLVM's tools.
const FOLDER_VARIABLE: &str = "SCOP_LLVM_BIN";

/// Names a folder in which lld keeps the machine code of each module from one link to the next.
pub const CACHE_VARIABLE: &str = "SCOP_THINLTO_CACHE";

/// An installation of rustc.
pub struct Toolchain {
    pub host: String,
    /// The major version.
    llvm: u32,
    /// Where rustup puts lld and the component `llvm-tools`.
    bin: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub struct Tools {
    pub dis: PathBuf,
    pub opt: PathBuf,
    pub llc: PathBuf,
    pub ar: PathBuf,
}

impl Toolchain {
    /// `choice` is rustup's `+TOOLCHAIN`.
    pub fn of(rustc: &Path, choice: Option<&str>) -> Result<Self> {
        let ask = |question| process::output(Command::new(rustc).args(choice).arg(question));
        let version = ask("-vV")?;
        let field = |name| version.lines().find_map(|line| line.strip_prefix(name));
        let host = field("host: ").context("rustc names no host")?.to_owned();
        let llvm = field("LLVM version: ").and_then(major).context("rustc names no LLVM")?;
        let sysroot = ask("--print=sysroot")?;
        let bin = Path::new(sysroot.trim_end()).join("lib/rustlib").join(&host).join("bin");
        Ok(Self { host, llvm, bin })
    }

    pub fn llvm_tools(&self) -> Result<Tools> {
        let [dis, opt, llc, ar] = ["llvm-dis", "opt", "llc", "llvm-ar"].map(|name| self.tool(name));
        Ok(Tools { dis: dis?, opt: opt?, llc: llc?, ar: ar? })
    }

    /// The flags that have gcc or clang link with an lld that reads rustc's bitcode.
    pub fn lld_flags(&self) -> Result<Vec<String>> {
        let mut folder = self.bin.join("gcc-ld");
        if !folder.is_dir() {
            // A distribution's rustc has no lld of its own. `ld.lld-22` is a link into the folder
            // that has it under the name for which gcc looks.
            folder = self.tool("ld.lld")?.canonicalize()?;
            folder.pop();
        }
        let mut flags = vec![format!("-B{}", folder.display()), "-fuse-ld=lld".to_owned()];
        if let Ok(cache) = env::var(CACHE_VARIABLE) {
            flags.extend(["-Xlinker".to_owned(), format!("--thinlto-cache-dir={cache}")]);
        }
        Ok(flags)
    }

    /// The same for a rustc that runs its own linker. There are none if there is no such lld.
    pub fn link_args(&self) -> impl Iterator<Item = String> {
        self.lld_flags().into_iter().flatten().map(|flag| format!("-Clink-arg={flag}"))
    }

    /// An older tool cannot read rustc's bitcode, and lld cannot read a newer one's.
    fn tool(&self, name: &str) -> Result<PathBuf> {
        let llvm = self.llvm;
        let within = |folder: &Path| which::which(folder.join(name)).ok();
        if let Some(folder) = env::var_os(FOLDER_VARIABLE) {
            let found = within(folder.as_ref()).filter(|tool| version(tool) == Some(llvm));
            let folder = folder.display();
            return found.with_context(|| {
                format!("{FOLDER_VARIABLE} is {folder}, which has no {name} of LLVM {llvm}")
            });
        }
        let found = within(&self.bin)
            .or_else(|| which::which(format!("{name}-{llvm}")).ok())
            .or_else(|| which::which_all(name).ok()?.find(|tool| version(tool) == Some(llvm)));
        match found {
            Some(tool) => Ok(tool),
            None if name == "ld.lld" => {
                bail!("rustc needs the lld of LLVM {llvm}\nhelp: install the package lld-{llvm}")
            }
            None => bail!(
                "there is no {name} of rustc's LLVM {llvm}\nhelp: run `rustup component add \
                 llvm-tools`, install the package llvm-{llvm}, or set {FOLDER_VARIABLE} to their folder"
            ),
        }
    }
}

/// The major version in a text such as `Debian LLVM version 22.1.8`.
fn major(text: &str) -> Option<u32> {
    text.split_whitespace().find_map(|word| word.split_once('.')?.0.parse().ok())
}

fn version(tool: &Path) -> Option<u32> {
    major(&process::output(Command::new(tool).arg("--version")).ok()?)
}
