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
        let (kind, message, place) = *self.0;
        let span = match place {
            Place::Bytes(span) => span,
            Place::Line(line) => {
                let rest = &text[line_starts(text).nth(line - 1).unwrap_or(text.len())..];
                text.len() - rest.trim_start_matches([' ', '\t']).len()..text.len()
            }
        };
        let start = text.floor_char_boundary(span.start);
        let (index, line_start) = (line_starts(text).enumerate())
            .take_while(|&(_, line_start)| line_start <= start)
            .last()
            .unwrap_or((0, start));
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
        let from = text.floor_char_boundary(start.saturating_sub(MARGIN)).max(line_start);
        let to = text.floor_char_boundary(start + MARGIN).min(line_end);
        ParseError {
            kind,
            message,
            line: index + 1,
            column: text[line_start..start].chars().count() + 1,
            excerpt: text[from..to].to_owned(),
            mark: start - from..text.floor_char_boundary(span.end).clamp(start, to) - from,
        }
    }
}

fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let later = (0..bytes.len()).filter(|&at| super::lexer::ends_line(bytes, at));
    std::iter::once(super::lexer::first_offset(text)).chain(later.map(|at| at + 1))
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
