//! Finding the parts of one instruction's text.

use crate::ir::Block;
use crate::llvm::lexer::{Cursor, Token};
use crate::llvm::name::{Name, unescape};
use crate::llvm::qualifiers::{FAST_WITHOUT_POISON, KEPT_METADATA, Keep, keep};
use crate::llvm::source::{FunctionSource, InstructionSource, Local, Span};
use crate::program::Refusal;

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

fn is_among(kind: &str, kinds: [&str; 2]) -> bool {
    kinds.iter().any(|known| unescape(kind) == known.as_bytes())
}

/// An operation without its attached metadata, and the attachments that a copy keeps.
pub(super) fn without_metadata(source: &FunctionSource, span: Span) -> (Span, String) {
    let all = attachments(source, span.clone());
    let end = all.first().map_or(span.end, |first| first.1.start);
    let kept = all.into_iter().filter(|found| is_among(found.0, KEPT_METADATA));
    (span.start..end, kept.map(|found| &source.text[found.1]).collect())
}

/// The edits that take an operation out of all alias scopes.
pub(super) fn without_scopes(source: &FunctionSource, span: Span) -> Vec<Edit> {
    let scopes = attachments(source, span).into_iter().filter(|found| is_among(found.0, SCOPES));
    scopes.map(|found| (found.1, String::new())).collect()
}

/// The edits that leave an operation only the flags and attributes that are true of a copy.
pub(super) fn without_promises(
    source: &FunctionSource,
    span: Span,
    same_operands: bool,
) -> Result<Vec<Edit>, Refusal> {
    let mut edits = Vec::new();
    for run in source.qualifiers(span) {
        let words = words(source, run.clone());
        // On a copy that the call makes of an argument, `align` is part of the convention.
        let by_value = words.iter().any(|word| matches!(word.text, "byval" | "byref" | "sret"));
        let mut cursor = Cursor::new(&source.text[..run.end], run.start, 0);
        while cursor.token != Token::End {
            let (start, word, token) = (cursor.start(), cursor.text, cursor.token);
            cursor.eat_word("align");
            cursor.skip_with_arguments().map_err(|_| UNKNOWN)?;
            // What is no word is part of `"key"="value"`, which means nothing to LLVM itself.
            let kept = match if token == Token::Word { keep(word) } else { Some(Keep::Always) } {
                Some(Keep::Always) => true,
                Some(Keep::WithSameOperands) => same_operands || (by_value && word == "align"),
                Some(Keep::Never) => false,
                None => return Err(UNKNOWN),
            };
            if word == "fast" && !kept {
                edits.push((start..cursor.previous_end, FAST_WITHOUT_POISON.to_owned()));
            } else if !kept {
                let space = usize::from(source.text[cursor.previous_end..].starts_with(' '));
                edits.push((start..cursor.previous_end + space, String::new()));
            }
        }
    }
    Ok(edits)
}

/// A floating-point operation or call with the flag `reassoc`.
pub(super) fn with_reassoc(operation: &str) -> String {
    let mut cursor = Cursor::new(operation, 0, 0);
    _ = cursor.eat_word("tail") || cursor.eat_word("notail");
    let (opcode, rest) = operation.split_at(cursor.span().end);
    format!("{opcode} reassoc{rest}")
}

pub(super) const UNKNOWN: Refusal =
    Refusal::Text("an instruction or attribute that is not known to be safe to copy");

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

/// The alignment that a load or store states.
pub(super) fn alignment(source: &FunctionSource, span: Span) -> Option<u64> {
    let words = words(source, span);
    let pair = words.windows(2).find(|pair| pair[0].depth == 0 && pair[0].text == "align");
    pair?[1].text.parse().ok()
}

/// Whether an instruction calls an intrinsic whose name starts with `family`.
pub(super) fn calls(source: &FunctionSource, span: Span, family: &str) -> bool {
    let text = &source.text[span.clone()];
    let is_member = |name: Name| name.decoded().is_some_and(|n| n.starts_with(family.as_bytes()));
    (text.contains(family) || text.contains('\\'))
        && (words(source, span).iter())
            .any(|word| word.token == Token::Global && is_member(Name::new(&word.text[1..])))
}
