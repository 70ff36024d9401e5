//! The tables under `examples/`, and the doctests that they become.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use toml::Table;

use crate::model::Method;

/// The examples that no method has taken yet, by `Type::method`.
pub struct Examples(BTreeMap<String, String>);

impl Examples {
    pub fn new(files: &[Table]) -> Result<Examples> {
        let mut examples = BTreeMap::new();
        for file in files {
            for (owner, name, code) in super::entries(file)? {
                let earlier = examples.insert(format!("{owner}::{name}"), code.into());
                ensure!(earlier.is_none(), "{owner}::{name} has two examples");
            }
        }
        Ok(Examples(examples))
    }

    /// The lines of the doctest of `method`, or none.
    ///
    /// It has no `main` and no crate attribute, so that rustdoc compiles all of them as one binary.
    pub fn take(&mut self, method: &Method) -> Result<Vec<String>> {
        let Method { owner, name, .. } = method;
        let Some(code) = self.0.remove(&format!("{}::{name}", owner.name)) else {
            return Ok(Vec::new());
        };
        let calls = [format!(".{name}("), format!("{}::{name}(", owner.name)];
        ensure!(calls.iter().any(|call| code.contains(call)), "its example does not call it");
        ensure!(code.contains("assert"), "its example asserts nothing");

        let mut lines = vec!["# use isl_safe::*;".to_owned()];
        if code.contains("&ctx") || code.contains("ctx.") {
            lines.push("let ctx = Context::for_thread();".into());
        }
        lines.extend(code.lines().map(statement));
        lines.push("# Ok::<(), Error>(())".into());
        Ok(lines)
    }

    /// A complaint for each example that is left.
    pub fn unused(&self) -> impl Iterator<Item = String> {
        self.0.keys().map(|path| format!("{path} has an example, but is not a generated method"))
    }
}

/// Spells out `name: Type = text` as a statement that parses the text. Other lines are Rust.
fn statement(line: &str) -> String {
    let is_name = |text: &str| text.chars().all(|c| c.is_alphanumeric() || c == '_');
    let declaration = line.split_once(" = ").filter(|(left, _)| {
        left.split_once(": ").is_some_and(|(name, ty)| is_name(name) && is_name(ty))
    });
    match declaration {
        Some((left, text)) => format!("let {left} = {text:?}.parse()?;"),
        None => line.into(),
    }
}
