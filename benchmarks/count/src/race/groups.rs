//! The sets and maps to race on.

use std::path::Path;

use anyhow::{Context, Result};
use count_benchmarks::Case;

pub struct Group {
    pub name: String,
    /// Each with its name.
    pub sets: Vec<(String, String)>,
}

impl Group {
    pub fn kernels() -> Result<Group> {
        Group::parse("kernels".into(), include_str!("../../kernels.txt"))
    }

    /// The first `count` seeds that nested summation cannot handle.
    pub fn random(count: usize) -> Group {
        let cases = (0..).map(|seed| (seed, Case::new(seed))).filter(|(_, case)| case.is_coupled());
        let sets = cases.take(count).map(|(seed, case)| (format!("seed_{seed}"), case.text()));
        Group { name: "random".into(), sets: sets.collect() }
    }

    pub fn read(path: &Path) -> Result<Group> {
        let name = path.display().to_string();
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
        Group::parse(name, &text)
    }

    fn parse(name: String, text: &str) -> Result<Group> {
        let lines = (1..).zip(text.lines().map(str::trim));
        let sets = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).map(
            |(number, line)| {
                let (set, text) = (line.split_once(char::is_whitespace))
                    .with_context(|| format!("{name}:{number}: expected a name and a set"))?;
                Ok((set.into(), text.into()))
            },
        );
        Ok(Group { sets: sets.collect::<Result<_>>()?, name })
    }
}
