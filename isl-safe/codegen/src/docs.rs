//! The documentation of a generated method: what it computes and consumes, and when it fails.

use crate::model::{Explanation, Kind, Method, Returns};

/// The doc comment and alias of `method`, indented for an `impl` block.
pub fn method(method: &Method) -> String {
    let mut call = format!("Calls `{}`. {}", method.c_name, consumes(method));
    if method.walk.is_some() {
        call = format!(
            "Does what `{}` does, collecting the items before the first call. Consumes nothing.",
            method.c_name
        );
    }
    let mut lines = vec![format!("{call} {}", fails(method))];
    let outputs: Vec<_> = (method.outputs().map(|out| format!("`{}`", out.name))).collect();
    if !outputs.is_empty() {
        let first = (!method.has_only_outputs()).then(|| "the result".to_owned());
        let parts: Vec<_> = first.into_iter().chain(outputs).collect();
        lines.push(format!("Returns {}.", list(&parts, "and")));
    }
    let optional =
        matches!(method.result, Returns::MaybeObject(_) | Returns::Index | Returns::Name);
    if optional || method.may_find_nothing() {
        lines.push("Returns `None` if there is none.".into());
    }
    lines.extend(method.notes.iter().cloned());
    comment(&method.explanation, &lines) + &format!("    #[doc(alias = \"{}\")]\n", method.c_name)
}

/// The doc comment of `form`, the collecting form of a walk.
pub fn walk(form: &Method) -> String {
    let call = format!("Collects what `{}` visits. Consumes nothing.", form.c_name);
    comment(&form.explanation, &[format!("{call} {}", fails(form))])
}

/// What the method computes, then the paragraphs of `contract`, then the example.
fn comment(explanation: &Explanation, contract: &[String]) -> String {
    let Explanation { paragraphs, example } = explanation;
    let mut text = [paragraphs, contract].concat().join("\n\n");
    if !example.is_empty() {
        text += &format!("\n\n```\n{}\n```", example.join("\n"));
    }
    text.lines().map(|line| format!("    /// {line}").trim_end().to_owned() + "\n").collect()
}

fn consumes(method: &Method) -> String {
    let params = method.params.iter();
    let taken = params.filter(|param| matches!(param.kind, Kind::Take(_)));
    let names: Vec<_> = taken.map(|param| format!("`{}`", param.name)).collect();
    match names.is_empty() {
        true => "Consumes nothing.".into(),
        false => format!("Consumes {}.", list(&names, "and")),
    }
}

fn fails(method: &Method) -> String {
    format!("Fails if {}.", list(&causes(method), "or"))
}

fn causes(method: &Method) -> Vec<String> {
    let mut causes = Vec::new();
    let objects = method.params.iter().filter(|param| param.kind.is_object());
    if objects.count() > 1 {
        causes.push("the objects belong to different contexts".into());
    }
    causes.extend(method.checks.iter().map(|check| check.failure.clone()));
    for param in &method.params {
        match param.kind {
            Kind::Text => causes.push(format!("`{}` holds a NUL", param.name)),
            Kind::Callback(_) => causes.push(format!("`{}` fails", param.name)),
            _ => {}
        }
    }
    causes.push("ISL reports an error".into());
    causes
}

fn list(items: &[String], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [first, second] => format!("{first} {conjunction} {second}"),
        [rest @ .., last] => format!("{}, {conjunction} {last}", rest.join(", ")),
    }
}
