//! The tables under `sentences/`, and which of their entries speaks for a method.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use toml::Table;

use super::vocabulary::{Scope, Vocabulary};
use crate::model::Method;

/// The entries, by operation.
pub struct Sentences(BTreeMap<String, Vec<Entry>>);

struct Entry {
    section: String,
    scope: Scope,
    template: String,
    used: bool,
}

impl Sentences {
    pub fn new(files: &[Table], vocabulary: &Vocabulary) -> Result<Sentences> {
        let mut operations = BTreeMap::<_, Vec<_>>::new();
        for file in files {
            for (section, key, template) in super::entries(file)? {
                let scope = vocabulary.scope(section)?;
                for operation in key.split(' ').flat_map(alternatives) {
                    operations.entry(operation).or_default().push(Entry {
                        section: section.into(),
                        scope: scope.clone(),
                        template: template.into(),
                        used: false,
                    });
                }
            }
        }
        Ok(Sentences(operations))
    }

    /// The template for `method`. An entry under its own name comes before one with `*`, and then
    /// the section with the fewest types wins.
    pub fn find(&mut self, method: &Method, vocabulary: &Vocabulary) -> Result<&str> {
        let Method { name, owner, .. } = method;
        let stems = vocabulary.bases.iter().filter_map(|base| name.strip_suffix(base.as_str()));
        let mut operations = [name.clone()].into_iter().chain(stems.map(|stem| format!("{stem}*")));
        let applies = |entry: &Entry| entry.scope.contains(&owner.name);
        let known =
            operations.find(|name| self.0.get(name).is_some_and(|all| all.iter().any(applies)));
        let entries = known.and_then(|name| self.0.get_mut(&name)).into_iter().flatten();
        let mut entries: Vec<_> = entries.filter(|entry| applies(entry)).collect();
        entries.sort_by_key(|entry| entry.scope.len());

        let mut entries = entries.into_iter();
        match (entries.next(), entries.next()) {
            (None, _) => bail!("no sentence says what it computes"),
            (Some(first), Some(second)) if first.scope.len() == second.scope.len() => {
                bail!("[{}] and [{}] have an equal claim on it", first.section, second.section)
            }
            (Some(entry), _) => {
                entry.used = true;
                Ok(&entry.template)
            }
        }
    }

    /// A complaint for each entry that no method has taken its sentence from.
    pub fn unused(&self) -> impl Iterator<Item = String> {
        self.0.iter().flat_map(|(operation, entries)| {
            let unused = entries.iter().filter(|entry| !entry.used);
            unused.map(move |entry| format!("[{}] {operation}: no method uses it", entry.section))
        })
    }
}

/// Spells out `lex(min|max)` as `lexmin` and `lexmax`.
fn alternatives(pattern: &str) -> Vec<String> {
    let group =
        pattern.split_once('(').and_then(|(head, rest)| Some((head, rest.split_once(')')?)));
    let Some((head, (choices, tail))) = group else {
        return vec![pattern.into()];
    };
    choices.split('|').flat_map(|choice| alternatives(&format!("{head}{choice}{tail}"))).collect()
}
