//! Writes the table of calls for the sweep in `isl-safe/sweep`.

use std::collections::BTreeMap;

use crate::files::NOTICE;
use crate::model::{Kind, Method};

/// The contents of the sweep's `src/generated`, by file name.
pub fn table(methods: &[Method]) -> BTreeMap<String, String> {
    let mut files: BTreeMap<String, String> = BTreeMap::new();
    for method in methods {
        *files.entry(method.owner.base.clone()).or_default() += &entry(method);
    }
    let modules: String = files.keys().map(|base| format!("mod {base};\n")).collect();
    let tables: String = files.keys().map(|base| format!("    {base}::CALLS,\n")).collect();
    let root =
        format!("{NOTICE}\n{modules}\npub const CALLS: &[&[crate::Call]] = &[\n{tables}];\n");
    let file = |(base, entries)| {
        let head = "use isl_safe::*;\n\npub const CALLS: &[crate::Call] = &[";
        (format!("{base}.rs"), format!("{NOTICE}\n{head}\n{entries}];\n"))
    };
    files.into_iter().map(file).chain([("mod.rs".into(), root)]).collect()
}

fn entry(method: &Method) -> String {
    let Method { c_name, owner, name, .. } = method;
    let (mut draws, mut arguments, mut objects) = (String::new(), Vec::new(), Vec::new());
    for (index, param) in method.params.iter().enumerate() {
        let (draw, borrow) = match &param.kind {
            Kind::OutObject(_) | Kind::OutFlag | Kind::User => continue,
            Kind::Callback(callback) => {
                arguments.push(closure(&callback.params));
                continue;
            }
            Kind::Text if name == "parse" => (format!("text::<{}>()", owner.name), "&"),
            Kind::Text => ("draw::<String>()?".into(), "&"),
            Kind::Context | Kind::Keep(_) => ("draw()?".into(), "&"),
            _ => ("draw()?".into(), ""),
        };
        if let Kind::Take(ty) | Kind::Keep(ty) = &param.kind {
            objects.push(ty.name.as_str());
        }
        draws += &format!("let a{index} = t.{draw}; ");
        arguments.push(format!("{borrow}a{index}"));
    }
    let call = format!("{}::{name}({})", owner.name, arguments.join(", "));
    format!("    (\"{c_name}\", &{objects:?}, |t| {{ {draws}t.run(|| {call}) }}),\n")
}

fn closure(params: &[Kind]) -> String {
    let (mut names, mut offers) = (Vec::new(), String::new());
    for (index, kind) in params.iter().enumerate().filter(|(_, kind)| **kind != Kind::User) {
        names.push(format!("c{index}"));
        let copy = if matches!(kind, Kind::Keep(_)) { ".clone()" } else { "" };
        offers += &format!("t.offer(c{index}{copy}); ");
    }
    format!("|{}| {{ {offers}t.answer() }}", names.join(", "))
}
