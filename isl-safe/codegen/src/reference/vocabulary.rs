//! `vocabulary.toml`: the families of types, and the words that placeholders stand for.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use toml::Table;

use crate::model::{Method, Type};

/// The names of some types.
pub type Scope = BTreeSet<String>;

pub struct Vocabulary {
    /// The C names of the types, less `isl_`.
    pub bases: Vec<String>,
    /// What each name of a type or family stands for.
    scopes: BTreeMap<String, Scope>,
    /// The words that a placeholder can stand for, by what chooses them.
    placeholders: BTreeMap<String, BTreeMap<String, String>>,
    /// The words of formulas that are not parameters.
    notation: BTreeSet<String>,
}

impl Vocabulary {
    pub fn new(file: &Table, types: &[Type]) -> Result<Vocabulary> {
        let mut vocabulary = Vocabulary {
            bases: types.iter().map(|ty| ty.base.clone()).collect(),
            scopes: BTreeMap::from([("Context".into(), Scope::from(["Context".into()]))]),
            placeholders: BTreeMap::new(),
            notation: BTreeSet::new(),
        };
        for Type { base, name } in types {
            let family = if base.ends_with("_list") { "lists" } else { "objects" };
            for scope in [family, name] {
                vocabulary.scopes.entry(scope.into()).or_default().insert(name.clone());
            }
        }
        for (section, key, text) in super::entries(file)? {
            match section {
                "families" => {
                    let scope = vocabulary.scope(text)?;
                    vocabulary.scopes.insert(key.into(), scope);
                }
                "notation" => vocabulary.notation.extend(text.split(' ').map(Into::into)),
                placeholder => {
                    let words = vocabulary.placeholders.entry(placeholder.into()).or_default();
                    words.extend(key.split(' ').map(|choice| (choice.into(), text.into())));
                }
            }
        }
        Ok(vocabulary)
    }

    /// The types that `names`, a list of types and families, stands for.
    pub fn scope(&self, names: &str) -> Result<Scope> {
        let mut scope = Scope::new();
        for name in names.split(' ') {
            let types = self.scopes.get(name);
            scope.extend(types.with_context(|| format!("no type or family {name}"))?.clone());
        }
        Ok(scope)
    }

    /// What `placeholder` stands for in `method`. The first of these that it has a word for
    /// decides: a word of the method's name, its type, `_`.
    pub fn word(&self, placeholder: &str, method: &Method) -> Option<&str> {
        let words = self.placeholders.get(placeholder)?;
        let mut choices = method.name.split('_').chain([method.owner.name.as_str(), "_"]);
        choices.find_map(|choice| words.get(choice)).map(String::as_str)
    }

    pub fn is_notation(&self, word: &str) -> bool {
        self.notation.contains(word)
    }
}
