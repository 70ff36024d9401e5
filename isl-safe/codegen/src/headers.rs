//! Reads ISL's public functions, with their ownership annotations, through libclang.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clang::diagnostic::Severity;
use clang::{Clang, Entity, EntityKind, Index, Unsaved};

/// Headers that are C++, templates to be included by other headers, or in need of GMP.
const NOT_READ: [&str; 7] = [
    "cpp.h",
    "cpp-checked.h",
    "cpp-checked-conversion.h",
    "typed_cpp.h",
    "hmap.h",
    "maybe_templ.h",
    "val_gmp.h",
];

/// What an `__isl_*` annotation says about a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ownership {
    Take,
    Keep,
    Give,
    Unstated,
}

/// A C function, or the type of a callback.
#[derive(Clone, Debug)]
pub struct Signature {
    pub result: String,
    pub params: Vec<Param>,
}

/// A parameter as declared.
#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    /// The C type, without `struct` or `enum`.
    pub spelling: String,
    pub ownership: Ownership,
    pub callback: Option<Signature>,
}

/// Every function in the public headers under `source`, by name.
pub fn read(source: &Path, config: &Path) -> Result<BTreeMap<String, Signature>> {
    let include = source.join("include");
    let mut text = String::new();
    let mut headers: Vec<PathBuf> =
        fs::read_dir(include.join("isl"))?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    headers.sort();
    for header in headers {
        let name = header.file_name().unwrap_or_default().to_string_lossy();
        if name.ends_with(".h") && !NOT_READ.contains(&&*name) {
            text += &format!("#include <isl/{name}>\n");
        }
    }

    let mut arguments = vec![format!("-I{}", include.display()), format!("-I{}", config.display())];
    for word in ["take", "keep", "give"] {
        arguments.push(format!("-D__isl_{word}=__attribute__((annotate(\"{word}\")))"));
    }
    let clang = Clang::new().map_err(|message| anyhow!("cannot load libclang: {message}"))?;
    let index = Index::new(&clang, false, false);
    let unit = index
        .parser("all.c")
        .unsaved(&[Unsaved::new("all.c", text)])
        .arguments(&arguments)
        .parse()?;
    for diagnostic in unit.get_diagnostics() {
        if diagnostic.get_severity() >= Severity::Error {
            bail!("{diagnostic}");
        }
    }

    let mut functions = BTreeMap::new();
    for entity in unit.get_entity().get_children() {
        let name = entity.get_name().unwrap_or_default();
        if entity.get_kind() == EntityKind::FunctionDecl && name.starts_with("isl_") {
            let result = entity.get_result_type().context("no result type")?;
            let params = entity.get_arguments().unwrap_or_default();
            functions.insert(name, signature(result, &params)?);
        }
    }
    Ok(functions)
}

fn signature(result: clang::Type, params: &[Entity]) -> Result<Signature> {
    Ok(Signature {
        result: spelling(result),
        params: params.iter().map(param).collect::<Result<_>>()?,
    })
}

fn param(entity: &Entity) -> Result<Param> {
    let ty = entity.get_type().context("a parameter has no type")?;
    let children = |kind| {
        let all = entity.get_children().into_iter();
        all.filter(move |child| child.get_kind() == kind)
    };
    let annotation = children(EntityKind::AnnotateAttr).find_map(|attribute| attribute.get_name());
    let callback = ty
        .get_pointee_type()
        .and_then(|function| function.get_result_type())
        .map(|result| signature(result, &children(EntityKind::ParmDecl).collect::<Vec<_>>()));
    Ok(Param {
        name: entity.get_name().unwrap_or_default(),
        spelling: spelling(ty),
        ownership: match annotation.as_deref() {
            Some("take") => Ownership::Take,
            Some("keep") => Ownership::Keep,
            Some("give") => Ownership::Give,
            _ => Ownership::Unstated,
        },
        callback: callback.transpose()?,
    })
}

fn spelling(ty: clang::Type) -> String {
    let name = ty.get_display_name();
    let name = name.replace("struct ", "").replace("enum ", "");
    name.replace("const isl_", "isl_")
}
