//! Fills an entry's placeholders in for one method, and checks the names that it mentions.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;

use super::vocabulary::Vocabulary;
use crate::model::{Kind, Method, Returns};

/// `$1`, `{noun}`, `@gist` or `@Set::gist`. The braces of a set are followed by a space.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\d|\{\w+\}|@(\w+::)?\w+").expect("the pattern is valid"));

/// The first sentence, and the others if there are any, as a paragraph each.
pub fn render(template: &str, method: &Method, vocabulary: &Vocabulary) -> Result<Vec<String>> {
    let visible = method.params.iter().filter(|param| param.kind != Kind::User);
    let params: Vec<&str> = visible.map(|param| param.name.as_str()).collect();
    check_names(template, &params, vocabulary)?;

    let (mut text, mut done) = (String::new(), 0);
    for found in PLACEHOLDER.find_iter(template) {
        text += &template[done..found.start()];
        done = found.end();
        let in_code = text.matches('`').count() % 2 == 1;
        let placeholder = found.as_str();
        let filling = match placeholder.split_at(1) {
            ("$", index) => params.get(index.parse::<usize>()?).map(|name| {
                // "The space `ls`", but not "the space `space`".
                text.truncate(text.trim_end_matches(&format!("the {name} ")).len());
                if in_code { name.to_string() } else { format!("`{name}`") }
            }),
            ("@", path) if path.contains("::") => Some(format!("[`{path}`]")),
            ("@", name) => Some(format!("[`{name}`](Self::{name})")),
            (_, "result}") => match &method.result {
                Returns::Object(ty) => Some(format!("[`{}`]", ty.name)),
                _ => None,
            },
            (_, name) => vocabulary.word(name.trim_end_matches('}'), method).map(Into::into),
        };
        text += &filling.with_context(|| format!("it has nothing for {placeholder}"))?;
    }
    text += &template[done..];

    let text = text.trim_end();
    ensure!(text.ends_with('.'), "its sentence does not end in a full stop");
    Ok(match text.split_once(". ") {
        Some((first, rest)) => vec![format!("{first}."), rest.into()],
        None => vec![text.into()],
    })
}

/// Refuses a lower-case name in backticks that is neither a parameter, nor notation, nor a
/// one-letter variable that a formula of the same entry introduces.
fn check_names(template: &str, params: &[&str], vocabulary: &Vocabulary) -> Result<()> {
    let literal = PLACEHOLDER.replace_all(template, "0");
    let spans = || literal.split('`').skip(1).step_by(2);
    let variables: Vec<&str> = spans().filter(|span| span.len() > 1).flat_map(names).collect();
    for name in spans().flat_map(names) {
        let is_variable = name.len() == 1 && variables.contains(&name);
        ensure!(
            is_variable || params.contains(&name) || vocabulary.is_notation(name),
            "it has no parameter `{name}`"
        );
    }
    Ok(())
}

fn names(code: &str) -> impl Iterator<Item = &str> {
    let words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| word.starts_with(char::is_lowercase))
}
