//! Reading a module from a file, with messages that say what to do if it is not one.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anyhow::{Context, Result, anyhow, bail};
use scop::ir::Function;
use scop::llvm::{ErrorKind, MAX_TEXT_BYTES, Module, ParseError, UnreadFunction};

use crate::select::{self, Selection};
use crate::text::{BEFORE_VECTORISATION, Plain};

fn how_to_make_ir() -> String {
    let commands = format!("{BEFORE_VECTORISATION}\n  llvm-dis file.bc");
    format!("help: scop reads LLVM IR as text. To make a .ll file:\n{commands}")
}

/// A file's name in messages and reports.
pub fn name(path: &Path) -> String {
    if path == "-" { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// Reads the module in a file, or on standard input if `path` is `-`.
pub fn read(path: &Path) -> Result<Module> {
    let name = name(path);
    let bytes = bytes(path).with_context(|| name.clone())?;
    if bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(b"\xde\xc0\x17\x0b") {
        bail!("{name}: this is LLVM bitcode\n{}", how_to_make_ir());
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let mut lines = before.split(|&byte| byte == b'\n');
        let (line, column) = (lines.clone().count(), lines.next_back().map_or(0, <[u8]>::len) + 1);
        anyhow!("{name}:{line}:{column}: this is not UTF-8 text\n{}", how_to_make_ir())
    })?;
    Module::from_text_lenient(text).map_err(|error| explain(&name, &error))
}

/// Reads a small text file, or standard input if `path` is `-`, without any byte order mark.
pub fn text(path: &Path) -> Result<String> {
    let text =
        bytes(path).and_then(|bytes| String::from_utf8(bytes).context("this is not UTF-8 text"));
    Ok(text.with_context(|| name(path))?.trim_start_matches('\u{feff}').to_owned())
}

/// The functions that `--function` selects, and whether all of them could be read.
pub fn functions<'a>(
    path: &Path,
    module: &'a Module,
    given: &[String],
) -> Result<(Vec<&'a Function>, bool)> {
    let selection = Selection::new(given, module);
    let whole = report_unread(path, module, |name| selection.has(name));
    select::none_of(selection.unmatched().filter(|_| whole))?;
    Ok((module.functions().filter(|f| selection.has(f.name())).collect(), whole))
}

/// Prints the error of each `wanted` function that could not be read. Returns whether there is none.
pub fn report_unread(path: &Path, module: &Module, wanted: impl Fn(&str) -> bool) -> bool {
    let unread = module.unread().iter().filter(|function| wanted(function.name()));
    let complain = |function: &UnreadFunction| {
        let (error, function) = (explain(&name(path), function.error()), Plain(function.name()));
        crate::complain(&anyhow!("{error}\nnote: the function `{function}` is left out"));
    };
    unread.map(complain).count() == 0
}

fn bytes(path: &Path) -> Result<Vec<u8>> {
    let limit = MAX_TEXT_BYTES as u64;
    let (source, length): (Box<dyn Read>, u64) = if path == "-" {
        (Box::new(io::stdin().lock()), 0)
    } else {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        (Box::new(file), length)
    };
    let mut bytes = Vec::new();
    if length <= limit {
        bytes.try_reserve_exact(length as usize)?;
        if source.take(limit + 1).read_to_end(&mut bytes)? <= MAX_TEXT_BYTES {
            return Ok(bytes);
        }
    }
    bail!("the file is larger than {} GiB; split it, with llvm-extract for example", limit >> 30)
}

fn explain(name: &str, error: &ParseError) -> anyhow::Error {
    let (line, mark) = error.excerpt();
    let excerpt = marked(line, error.line(), mark);
    match error.kind() {
        ErrorKind::NotIr => anyhow!("{name}:{error}\n{excerpt}\n{}", how_to_make_ir()),
        _ => anyhow!("{name}:{error}\n{excerpt}"),
    }
}

/// A line of `text` with a mark under one byte. Both count from 1.
pub fn excerpt(text: &str, line: usize, column: usize) -> String {
    let own = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    let start = own.floor_char_boundary(column.saturating_sub(1));
    marked(own, line, start..own.ceil_char_boundary(start + 1))
}

fn marked(line: &str, number: usize, mark: Range<usize>) -> String {
    let snippet = Snippet::source(line).line_start(number).fold(false);
    let snippet = snippet.annotation(AnnotationKind::Primary.span(mark));
    Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)])
}
