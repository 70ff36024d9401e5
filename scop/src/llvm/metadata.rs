//! Numbered metadata, read only when an instruction refers to it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::attributes::bounds;
use super::lexer::{Cursor, Token};

#[derive(Clone, Copy)]
struct Node {
    offset: u32,
    source_line: Option<u32>,
}

pub(super) struct Metadata<'a> {
    text: &'a str,
    nodes: FxHashMap<u32, Node>,
}

/// The number in `!7`.
pub(super) fn node_id(cursor: &Cursor) -> Option<u32> {
    cursor.text.strip_prefix('!')?.parse().ok()
}

impl<'a> Metadata<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, nodes: FxHashMap::default() }
    }

    /// Notes where a node's contents start.
    pub fn define(&mut self, id: u32, offset: usize) {
        self.nodes.insert(id, Node { offset: offset as u32, source_line: None });
    }

    /// The line of a debug location, or 0. For inlined code it is the line of the outermost call,
    /// so that all of a function's lines are in one file.
    pub fn source_line(&mut self, id: u32) -> u32 {
        let (mut line, mut next) = (0, Some(id));
        let mut chain = SmallVec::<[u32; 8]>::new();
        while let Some((id, node)) = next.and_then(|id| Some((id, self.nodes.get_mut(&id)?))) {
            if let Some(known) = node.source_line {
                line = known;
                break;
            }
            // Marking it now ends a chain that runs in a circle.
            node.source_line = Some(0);
            chain.push(id);
            (line, next) = location(Cursor::new(self.text, node.offset as usize, 0));
        }
        for id in chain {
            self.nodes.entry(id).and_modify(|node| node.source_line = Some(line));
        }
        line
    }

    /// A cursor at a node's contents.
    pub fn contents(&self, id: u32) -> Option<Cursor<'a>> {
        Some(Cursor::new(self.text, self.nodes.get(&id)?.offset as usize, 0))
    }

    /// The number in `!{i64 32}`.
    pub fn number(&self, id: u32) -> Option<u64> {
        let mut cursor = self.contents(id)?;
        let opens = cursor.eat(Token::Metadata) && cursor.eat(Token::OpenBrace);
        (opens && cursor.eat_word("i64")).then(|| cursor.text.parse().ok())?
    }

    /// The first and the last value of a `!range`, with any gaps between its parts filled.
    pub fn range(&self, id: u32) -> Option<(i128, i128)> {
        /// A node is read again for each use, so a long one is not worth reading.
        const MOST_PARTS: usize = 16;
        let mut cursor = self.contents(id)?;
        cursor.eat_word("distinct");
        (cursor.eat(Token::Metadata) && cursor.eat(Token::OpenBrace)).then_some(())?;
        let (first, mut last) = bounds(&mut cursor)?;
        for _ in 0..MOST_PARTS {
            if !cursor.eat(Token::Comma) {
                break;
            }
            last = bounds(&mut cursor)?.1;
        }
        (cursor.token == Token::CloseBrace).then_some((first, last))
    }
}

/// The fields `line` and `inlinedAt` of a `!DILocation`.
fn location(mut cursor: Cursor) -> (u32, Option<u32>) {
    let (mut line, mut inlined_at) = (0, None);
    cursor.eat_word("distinct");
    if cursor.take() == "!DILocation" {
        while !matches!(cursor.token, Token::CloseParen | Token::End) && !cursor.starts_line {
            match cursor.take() {
                "line:" => line = cursor.text.parse().unwrap_or(0),
                "inlinedAt:" => inlined_at = node_id(&cursor),
                _ => {}
            }
        }
    }
    (line, inlined_at)
}
