//! What the reference says beyond a signature: the tables under `reference/`.
//!
//! `reference/README.md` describes their format.

mod examples;
mod sentences;
mod template;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use toml::Table;

use self::examples::Examples;
use self::sentences::Sentences;
use self::vocabulary::Vocabulary;
use crate::model::{Explanation, Method, Type};

/// All the tables.
pub struct Reference {
    vocabulary: Vocabulary,
    sentences: Sentences,
    examples: Examples,
}

impl Reference {
    /// Reads the tables under `folder`, which speak of `types`.
    pub fn read(folder: &Path, types: &[Type]) -> Result<Reference> {
        let vocabulary = table(&folder.join("vocabulary.toml"))?;
        let sentences = tables(&folder.join("sentences"))?;
        Reference::new(&vocabulary, &sentences, &tables(&folder.join("examples"))?, types)
    }

    fn new(
        vocabulary: &Table,
        sentences: &[Table],
        examples: &[Table],
        types: &[Type],
    ) -> Result<Reference> {
        let vocabulary = Vocabulary::new(vocabulary, types)?;
        let sentences = Sentences::new(sentences, &vocabulary)?;
        Ok(Reference { vocabulary, sentences, examples: Examples::new(examples)? })
    }

    /// Explains each of `methods` and its collecting form. Fails, with all that is wrong, unless
    /// every method has a sentence and everything in the tables has a method.
    pub fn explain(mut self, methods: &mut [Method]) -> Result<()> {
        let mut problems = Vec::new();
        for method in methods {
            let mut explain = |form: &Method| {
                self.explanation(form).unwrap_or_else(|error| {
                    problems.push(format!("{}::{}: {error}", form.owner.name, form.name));
                    Explanation::default()
                })
            };
            method.explanation = explain(method);
            if let Some(form) = method.collecting_form() {
                method.walk_explanation = explain(&form);
            }
        }
        problems.extend(self.sentences.unused());
        problems.extend(self.examples.unused());
        ensure!(problems.is_empty(), "\n{}", problems.join("\n"));
        Ok(())
    }

    fn explanation(&mut self, method: &Method) -> Result<Explanation> {
        let example = self.examples.take(method)?;
        let template = self.sentences.find(method, &self.vocabulary)?;
        let paragraphs = template::render(template, method, &self.vocabulary)?;
        Ok(Explanation { paragraphs, example })
    }
}

fn table(path: &Path) -> Result<Table> {
    let read = || -> Result<Table> { Ok(fs::read_to_string(path)?.parse()?) };
    read().with_context(|| path.display().to_string())
}

fn tables(folder: &Path) -> Result<Vec<Table>> {
    fs::read_dir(folder)?.map(|entry| table(&entry?.path())).collect()
}

/// The section, key and text of each entry of `file`.
fn entries(file: &Table) -> Result<Vec<(&str, &str, &str)>> {
    let mut found = Vec::new();
    for (section, entries) in file {
        for (key, text) in entries.as_table().with_context(|| format!("{section} is no section"))? {
            let text = text.as_str().with_context(|| format!("[{section}] {key} is no string"))?;
            found.push((section.as_str(), key.as_str(), text));
        }
    }
    Ok(found)
}
