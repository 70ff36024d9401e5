//! Writes isl-safe's generated files: headers, then a model, then Rust.
//!
//! With `--check` it changes nothing, and fails if a file is not what it would write.

mod docs;
mod emit;
mod files;
mod headers;
mod model;
mod overrides;
mod plan;
mod reference;
mod sweep;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{env, fs};

use anyhow::{Result, bail, ensure};
use regex_lite::Regex;

use crate::headers::Signature;
use crate::model::{Method, Type};
use crate::overrides::Overrides;
use crate::plan::Planner;
use crate::reference::Reference;

fn main() -> Result<()> {
    let check = match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => false,
        [flag] if flag == "--check" => true,
        _ => bail!("usage: isl-safe-codegen [--check]"),
    };
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let library = package.join("..");
    let overrides = Overrides::parse(&fs::read_to_string(package.join("overrides.toml"))?)?;
    let config = library.join("../vendor/config");
    let functions = headers::read(isl_src::source_dir(), &config)?;

    let lists = functions.keys().filter_map(|name| {
        let base = name.strip_prefix("isl_")?.strip_suffix("_free")?;
        base.ends_with("_list").then_some(base)
    });
    let bases = overrides.types.keys().map(String::as_str).chain(lists);
    let to_type = |base: &str| Type { base: base.into(), name: overrides.type_name(base) };
    let planner = Planner { overrides: &overrides, types: bases.map(to_type).collect() };
    let mut written = BTreeSet::new();
    aliases(&library.join("src"), &mut written)?;
    let mut methods = plan_all(&planner, &functions, &written)?;
    Reference::read(&package.join("reference"), &planner.types)?.explain(&mut methods)?;

    let generated = files::library(&overrides, &functions, &planner.types, &methods);
    update(&library.join("src/generated"), &generated, check)?;
    update(&library.join("sweep/src/generated"), &sweep::table(&methods), check)
}

/// Accounts for every function: it is skipped with a reason, written by hand, or generated.
fn plan_all(
    planner: &Planner,
    functions: &BTreeMap<String, Signature>,
    written: &BTreeSet<String>,
) -> Result<Vec<Method>> {
    let life_cycle: BTreeSet<String> = (planner.types.iter())
        .flat_map(|ty| files::LIFE_CYCLE.map(|function| format!("isl_{}_{function}", ty.base)))
        .collect();
    let (mut methods, mut problems, mut skipped) = (Vec::new(), Vec::new(), 0);
    for (name, signature) in functions {
        if written.contains(name) || life_cycle.contains(name) {
            continue;
        }
        if planner.overrides.skipped.one(name)?.is_some() {
            skipped += 1;
            continue;
        }
        match planner.method(name, signature) {
            Ok(method) => methods.push(method),
            Err(error) => problems.push(format!("{name}: {error}")),
        }
    }
    problems.extend(planner.overrides.unused());
    ensure!(problems.is_empty(), "\n{}", problems.join("\n"));
    let all = functions.len();
    println!("{} of {all} functions are reachable", all - skipped);
    Ok(methods)
}

/// Finds the C functions that the hand-written files under `folder` claim by an alias.
fn aliases(folder: &Path, found: &mut BTreeSet<String>) -> Result<()> {
    let alias = Regex::new(r#"doc\(alias = "(isl_\w+)"\)"#)?;
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_file() {
            let text = fs::read_to_string(&path)?;
            found.extend(alias.captures_iter(&text).map(|found| found[1].to_owned()));
        } else if !path.ends_with("generated") {
            aliases(&path, found)?;
        }
    }
    Ok(())
}

/// Makes `folder` hold exactly `files`, touching only those that differ.
fn update(folder: &Path, files: &BTreeMap<String, String>, check: bool) -> Result<()> {
    let stale = |path: &Path| format!("{} is stale: run isl-safe-codegen", path.display());
    fs::create_dir_all(folder)?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !files.contains_key(&*entry.file_name().to_string_lossy()) {
            ensure!(!check, stale(&entry.path()));
            fs::remove_file(entry.path())?;
        }
    }
    for (name, text) in files {
        let path = folder.join(name);
        if fs::read_to_string(&path).ok().as_ref() != Some(text) {
            ensure!(!check, stale(&path));
            fs::write(&path, text)?;
        }
    }
    Ok(())
}
