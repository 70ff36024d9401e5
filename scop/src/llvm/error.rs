//! Why a text was refused, and where.

use std::ops::Range;

use crate::ir::InvalidIr;

/// The kind of a [`ParseError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Something stands outside every function that no module holds: the text may be in another
    /// language.
    NotIr,
    /// The grammar is broken.
    Syntax,
    /// The grammar holds, but names, types, edges or dominance do not.
    Invalid,
    /// The text passes one of the reader's limits.
    Limit,
}

/// Why [`parse`](super::parse) refused a text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct ParseError {
    kind: ErrorKind,
    message: String,
    line: usize,
    column: usize,
    excerpt: String,
    mark: Range<usize>,
}

impl ParseError {
    /// What kind of mistake it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The cause, in words.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The line's text, cut down to the mistake's surroundings if it is long, and the bytes of
    /// that which are to blame.
    pub fn excerpt(&self) -> (&str, Range<usize>) {
        (&self.excerpt, self.mark.clone())
    }
}

/// An error whose line and column are not worked out yet. It is boxed to keep results small.
#[derive(Debug)]
pub(super) struct Fault(Box<(ErrorKind, String, Place)>);

#[derive(Debug)]
enum Place {
    Bytes(Range<usize>),
    Line(usize),
}

pub(super) type Result<T> = std::result::Result<T, Fault>;

/// How many bytes of a line an excerpt keeps on each side of a mistake's start.
const MARGIN: usize = 100;

impl Fault {
    #[cold]
    pub fn new(kind: ErrorKind, span: Range<usize>, message: impl Into<String>) -> Self {
        Self(Box::new((kind, message.into(), Place::Bytes(span))))
    }

    #[cold]
    pub fn invalid(span: Range<usize>, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, span, message)
    }

    /// The verifier's complaint about the function that starts on `line`.
    pub fn unverified(error: &InvalidIr, line: u32) -> Self {
        let line = error.location().line().unwrap_or(line);
        Self(Box::new((
            ErrorKind::Invalid,
            printable(&error.to_string()),
            Place::Line(line as usize),
        )))
    }

    pub fn locate(self, text: &str) -> ParseError {
        self.locate_after(text, (0, 1))
    }

    /// The same for a fault that lies after an offset whose line is known, which is quick.
    pub fn locate_after(self, text: &str, (offset, line): (usize, u32)) -> ParseError {
        let (kind, message, place) = *self.0;
        let first = text[..offset].rfind(['\r', '\n']).map_or(0, |end| end + 1);
        let lines = || line_starts(text, first).zip(line as usize..);
        let span = match place {
            Place::Bytes(span) => span,
            Place::Line(line) => {
                let found = lines().find(|found| found.1 >= line);
                let rest = &text[found.map_or(text.len(), |found| found.0)..];
                text.len() - rest.trim_start_matches([' ', '\t']).len()..text.len()
            }
        };
        let start = text.floor_char_boundary(span.start);
        let before = lines().take_while(|&(line_start, _)| line_start <= start);
        let (line_start, line) = before.last().unwrap_or((start, line as usize));
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
        let from = text.floor_char_boundary(start.saturating_sub(MARGIN)).max(line_start);
        let to = text.floor_char_boundary(start + MARGIN).min(line_end);
        ParseError {
            kind,
            message,
            line,
            column: text[line_start..start].chars().count() + 1,
            excerpt: text[from..to].to_owned(),
            mark: start - from..text.floor_char_boundary(span.end).clamp(start, to) - from,
        }
    }
}

/// Where each line starts, from the one that does at `first`.
fn line_starts(text: &str, first: usize) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let later = (first..bytes.len()).filter(|&at| super::lexer::ends_line(bytes, at));
    std::iter::once(first.max(super::lexer::first_offset(text))).chain(later.map(|at| at + 1))
}

/// The start of a piece of input, short enough for a message.
pub(super) fn quote(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(80)];
    let cut = if shown.len() < text.len() { "..." } else { "" };
    format!("`{}{cut}`", printable(shown))
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
