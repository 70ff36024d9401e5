//! `overrides.toml`: all that the headers do not say. The file explains its own sections.

use std::cell::Cell;
use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use regex_lite::Regex;
use toml::{Table, Value};

/// A section whose keys are patterns for function names.
pub struct Rules {
    section: &'static str,
    rules: Vec<Rule>,
}

struct Rule {
    pattern: Regex,
    values: Vec<String>,
    used: Cell<bool>,
}

impl Rules {
    fn new(file: &Table, section: &'static str) -> Result<Rules> {
        let mut rules = Vec::new();
        for (pattern, value) in table(file, section)? {
            let values = match value {
                Value::Array(values) => values.iter().map(string).collect::<Result<_>>()?,
                value => vec![string(value)?],
            };
            rules.push(Rule {
                pattern: Regex::new(&format!("^isl_(?:{pattern})$"))?,
                values,
                used: Cell::new(false),
            });
        }
        Ok(Rules { section, rules })
    }

    /// The values of every rule that matches `function`.
    pub fn all(&self, function: &str) -> Vec<&str> {
        let rules = self.rules.iter();
        rules
            .filter(|rule| rule.pattern.is_match(function))
            .inspect(|rule| rule.used.set(true))
            .flat_map(|rule| rule.values.iter().map(String::as_str))
            .collect()
    }

    /// The value for `function`, in a section where it can have only one.
    pub fn one(&self, function: &str) -> Result<Option<&str>> {
        match self.all(function)[..] {
            [] => Ok(None),
            [value] => Ok(Some(value)),
            _ => bail!("[{}] has several rules for {function}", self.section),
        }
    }
}

/// The whole file.
pub struct Overrides {
    pub types: BTreeMap<String, String>,
    pub words: BTreeMap<String, String>,
    pub enums: BTreeMap<String, String>,
    pub guards: BTreeMap<String, String>,
    pub skipped: Rules,
    pub names: Rules,
    pub owners: Rules,
    pub params: Rules,
    pub checks: Rules,
    pub results: Rules,
    pub present: Rules,
    pub walks: Rules,
    pub notes: Rules,
}

impl Overrides {
    pub fn parse(text: &str) -> Result<Overrides> {
        let file: Table = text.parse()?;
        let strings = |section| -> Result<BTreeMap<String, String>> {
            let entries = table(&file, section)?.iter();
            entries.map(|(key, value)| Ok((key.clone(), string(value)?))).collect()
        };
        Ok(Overrides {
            types: strings("types")?,
            words: strings("words")?,
            enums: strings("enums")?,
            guards: strings("guards")?,
            skipped: Rules::new(&file, "skipped")?,
            names: Rules::new(&file, "names")?,
            owners: Rules::new(&file, "owners")?,
            params: Rules::new(&file, "params")?,
            checks: Rules::new(&file, "checks")?,
            results: Rules::new(&file, "results")?,
            present: Rules::new(&file, "present")?,
            walks: Rules::new(&file, "walks")?,
            notes: Rules::new(&file, "notes")?,
        })
    }

    /// A complaint for each rule that no function has matched.
    pub fn unused(&self) -> Vec<String> {
        let sections = [
            &self.skipped,
            &self.names,
            &self.owners,
            &self.params,
            &self.checks,
            &self.results,
            &self.present,
            &self.walks,
            &self.notes,
        ];
        let mut unused = Vec::new();
        for Rules { section, rules } in sections {
            for rule in rules.iter().filter(|rule| !rule.used.get()) {
                unused.push(format!("[{section}] {} matches nothing", rule.pattern));
            }
        }
        unused
    }

    /// The Rust name of the C type `isl_<base>`.
    pub fn type_name(&self, base: &str) -> String {
        let word = |word: &str| match self.words.get(word) {
            Some(spelled) => spelled.clone(),
            None => word[..1].to_uppercase() + &word[1..],
        };
        base.split('_').map(word).collect()
    }
}

fn table<'a>(file: &'a Table, section: &str) -> Result<&'a Table> {
    let table = file.get(section).and_then(Value::as_table);
    table.with_context(|| format!("no section [{section}]"))
}

fn string(value: &Value) -> Result<String> {
    let text = value.as_str().context("expected a string")?;
    Ok(text.to_owned())
}
