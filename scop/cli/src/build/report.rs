//! Telling the user what became of the modules of one compilation.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::settings::Settings;

/// Another program's message is cut after this many lines. LLVM's verifier can print thousands.
const MAX_WARNING_LINES: usize = 12;

/// What became of some modules.
#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    pub account: String,
    pub modules: usize,
    pub nests: usize,
    pub rewritten: usize,
    pub warnings: Vec<String>,
}

impl Report {
    /// The report on code that is compiled as it was, since our step failed on it.
    pub fn of_failure(name: impl Display, error: &anyhow::Error) -> Self {
        let warnings = vec![format!("{name} is compiled without scop: {error:#}")];
        Self { warnings, ..Self::default() }
    }

    /// The report on a command that passes through by design.
    pub fn of_passing(reason: impl Display) -> Self {
        Self { account: format!("scop: left to the compiler: {reason}\n"), ..Self::default() }
    }

    pub fn add(&mut self, other: Self) {
        self.account += &other.account;
        self.modules += other.modules;
        self.nests += other.nests;
        self.rewritten += other.rewritten;
        self.warnings.extend(other.warnings);
    }

    /// Prints the warnings, and does what `--account` and `--tally` ask. None of it fails a build.
    pub fn publish(mut self, settings: &Settings) {
        if let Some(path) = settings.tally.as_ref().filter(|_| self.modules > 0)
            && let Err(error) = self.add_to_tally(path)
        {
            self.warnings.push(format!("cannot count in {}: {error:#}", path.display()));
        }
        let mut text = if settings.account { self.account } else { String::new() };
        for warning in &self.warnings {
            let lines = Vec::from_iter(warning.lines().take(MAX_WARNING_LINES));
            text += &format!("warning: scop: {}\n", lines.join("\n  "));
        }
        // One write, so that the jobs of a parallel build do not mix their lines.
        _ = io::stderr().write_all(text.as_bytes());
    }

    fn add_to_tally(&self, path: &Path) -> Result<()> {
        let line = |[rewritten, nests, modules]: [usize; 3]| {
            format!("{rewritten} of {nests} nests rewritten in {modules} modules\n")
        };
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        file.lock().context("cannot lock it")?;
        let mut old = String::new();
        file.rewind()?;
        file.read_to_string(&mut old)?;
        let numbers = Vec::from_iter(old.split(' ').filter_map(|word| word.parse().ok()));
        let [rewritten, nests, modules] = match numbers.try_into() {
            Ok(numbers) if line(numbers) == old => numbers,
            _ if old.is_empty() => [0; 3],
            _ => bail!("the file holds something other than a tally"),
        };
        file.set_len(0)?;
        let new = line([rewritten + self.rewritten, nests + self.nests, modules + self.modules]);
        Ok(file.write_all(new.as_bytes())?)
    }
}
