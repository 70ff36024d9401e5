//! Finding the parts of one instruction's text.

use crate::ir::Block;
use crate::llvm::lexer::{Cursor, Token};
use crate::llvm::source::{FunctionSource, InstructionSource, Local, Span};

/// The flags and attributes that make a result poison for some operands.
const PROMISES: [&str; 9] =
    ["nsw", "nuw", "disjoint", "samesign", "nnan", "ninf", "range", "nofpclass", "noundef"];

/// What `fast` allows, less `nnan` and `ninf`.
const FAST_WITHOUT_POISON: &str = "reassoc nsz arcp contract afn";

/// The attachments that stay true of a copy in another place and order.
const KEPT_METADATA: [&str; 2] = ["!dbg", "!tbaa"];

const SCOPES: [&str; 2] = ["!alias.scope", "!noalias"];

/// Text to put in place of a span.
pub(super) type Edit = (Span, String);

/// A token, and how many brackets are open around it.
struct Word<'a> {
    token: Token,
    text: &'a str,
    span: Span,
    depth: usize,
}

fn words<'a>(source: &FunctionSource<'a>, span: Span) -> Vec<Word<'a>> {
    use Token::{CloseAngle, CloseBrace, CloseParen, CloseSquare};
    use Token::{OpenAngle, OpenBrace, OpenParen, OpenSquare};
    let mut cursor = Cursor::new(&source.text[..span.end], span.start, 0);
    let (mut found, mut depth) = (Vec::new(), 0_usize);
    while cursor.token != Token::End {
        let token = cursor.token;
        if matches!(token, CloseParen | CloseSquare | CloseBrace | CloseAngle) {
            depth = depth.saturating_sub(1);
        }
        found.push(Word { token, text: cursor.text, span: cursor.span(), depth });
        depth += usize::from(matches!(token, OpenParen | OpenSquare | OpenBrace | OpenAngle));
        cursor.advance();
    }
    found
}

/// The text of `span` with edits that lie within it and do not overlap.
pub(super) fn edited(source: &FunctionSource, span: Span, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| edit.0.start);
    let (mut text, mut copied) = (String::new(), span.start);
    for (span, new) in edits {
        text.extend([&source.text[copied..span.start], &new]);
        copied = span.end;
    }
    text + &source.text[copied..span.end]
}

/// An instruction without its `%name =`.
pub(super) fn operation(source: &FunctionSource, line: &InstructionSource) -> Span {
    let mut cursor = Cursor::new(&source.text[..line.span.end], line.span.start, 0);
    if line.named {
        cursor.advance();
        cursor.advance();
    }
    cursor.start()..line.span.end
}

/// The name of each piece of metadata that is attached to an operation, and its text from the comma.
fn attachments<'a>(source: &FunctionSource<'a>, span: Span) -> Vec<(&'a str, Span)> {
    let words = words(source, span.clone());
    let starts = |pair: &&[Word]| {
        pair[0].depth == 0 && pair[0].token == Token::Comma && pair[1].token == Token::Metadata
    };
    let commas = words.windows(2).filter(starts);
    let ends = commas.clone().skip(1).map(|pair| pair[0].span.start).chain([span.end]);
    commas.zip(ends).map(|(pair, end)| (pair[1].text, pair[0].span.start..end)).collect()
}

/// An operation without its attached metadata, and the attachments that a copy keeps.
pub(super) fn without_metadata(source: &FunctionSource, span: Span) -> (Span, String) {
    let all = attachments(source, span.clone());
    let end = all.first().map_or(span.end, |first| first.1.start);
    let kept = all.into_iter().filter(|found| KEPT_METADATA.contains(&found.0));
    (span.start..end, kept.map(|found| &source.text[found.1]).collect())
}

/// The edits that take an operation out of all alias scopes.
pub(super) fn without_scopes(source: &FunctionSource, span: Span) -> Vec<Edit> {
    let scopes = attachments(source, span).into_iter().filter(|found| SCOPES.contains(&found.0));
    scopes.map(|found| (found.1, String::new())).collect()
}

/// The edits that take every promise out of an operation.
pub(super) fn without_promises(source: &FunctionSource, span: Span) -> Vec<Edit> {
    let words = words(source, span);
    let mut edits = Vec::new();
    for (at, word) in words.iter().enumerate().skip(1).filter(|(_, w)| w.token == Token::Word) {
        if word.text == "fast" {
            edits.push((word.span.clone(), FAST_WITHOUT_POISON.to_owned()));
        } else if PROMISES.contains(&word.text) {
            let rest = &words[at + 1..];
            let close = |next: &&Word| next.token == Token::CloseParen && next.depth == word.depth;
            let argued = rest.first().is_some_and(|next| next.token == Token::OpenParen);
            let last = rest.iter().find(close).filter(|_| argued).unwrap_or(word);
            edits.push((words[at - 1].span.end..last.span.end, String::new()));
        }
    }
    edits
}

/// The value and the block in each of a phi's entries.
pub(super) fn entries(source: &FunctionSource, phi: Span) -> Vec<(Span, Block)> {
    let words = words(source, phi.clone());
    let entry = |(span, local): (Span, Local)| {
        let Local::Block(block) = local else { return None };
        let at = words.binary_search_by_key(&span.start, |word| word.span.start).ok()?;
        let open = words[..at].iter().rposition(|word| word.depth < words[at].depth)?;
        Some((words[open + 1].span.start..words.get(at.checked_sub(2)?)?.span.end, block))
    };
    source.locals(phi).into_iter().filter_map(entry).collect()
}

/// A load's or store's `, align 4`, or nothing.
pub(super) fn alignment(source: &FunctionSource, span: Span) -> String {
    let words = words(source, span);
    let pair = words.windows(2).find(|pair| pair[0].depth == 0 && pair[0].text == "align");
    pair.map_or_else(String::new, |pair| format!(", align {}", pair[1].text))
}

/// Whether an instruction calls an intrinsic whose name starts with `family`.
pub(super) fn calls(source: &FunctionSource, span: Span, family: &str) -> bool {
    source.text[span.clone()].contains(family)
        && words(source, span).iter().any(|word| {
            word.token == Token::Global && word.text[1..].trim_matches('"').starts_with(family)
        })
}
