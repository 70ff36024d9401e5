//! Metadata nodes as fields and elements. What is malformed reads as missing.

use smallvec::SmallVec;

use crate::llvm::lexer::{Cursor, Token};
use crate::llvm::metadata::{Metadata, node_id};
use crate::llvm::name::unescape;

/// No chain of scopes, inlined calls or types is followed further, so one that is a circle ends.
pub(super) const MAX_LINKS: usize = 128;

/// A module's numbered nodes.
#[derive(Clone, Copy)]
pub(super) struct Nodes<'a> {
    metadata: &'a Metadata<'a>,
}

/// A specialised node, such as `!DILocation(line: 3, scope: !7)`.
pub(super) struct Node<'a> {
    /// Such as `!DILocation`.
    pub kind: &'a str,
    /// Each field's name, and the first token of its value.
    fields: SmallVec<[(&'a str, &'a str); 12]>,
}

impl<'a> Nodes<'a> {
    pub fn new(metadata: &'a Metadata<'a>) -> Self {
        Self { metadata }
    }

    /// A cursor at what the node is defined as, past any `distinct`.
    pub fn contents(self, id: u32) -> Option<Cursor<'a>> {
        let mut cursor = self.metadata.contents(id)?;
        cursor.eat_word("distinct");
        Some(cursor)
    }

    pub fn get(self, id: u32) -> Option<Node<'a>> {
        let mut cursor = self.contents(id)?;
        let mut node = Node { kind: cursor.take(), fields: SmallVec::new() };
        cursor.eat(Token::OpenParen).then_some(())?;
        while cursor.token != Token::CloseParen {
            if cursor.token == Token::Label {
                let name = cursor.take().trim_end_matches(':');
                node.fields.push((name, cursor.text));
            }
            cursor.skip().ok()?;
        }
        Some(node)
    }

    /// The numbered nodes in a tuple such as `!{!1, null, !2}`.
    pub fn elements(self, id: u32) -> Vec<u32> {
        let mut elements = Vec::new();
        let Some(mut cursor) = self.tuple(id) else { return elements };
        loop {
            elements.extend(node_id(&cursor));
            if cursor.skip().is_err() {
                return elements;
            }
        }
    }

    /// The name that a tuple such as `!{!"llvm.loop.unroll.disable"}` starts with.
    pub fn tag(self, id: u32) -> Option<&'a str> {
        let mut cursor = self.tuple(id)?;
        (cursor.take() == "!" && cursor.token == Token::String)
            .then(|| cursor.text.trim_matches('"'))
    }

    fn tuple(self, id: u32) -> Option<Cursor<'a>> {
        let mut cursor = self.contents(id)?;
        (cursor.take() == "!" && cursor.eat(Token::OpenBrace)).then_some(cursor)
    }
}

impl<'a> Node<'a> {
    pub fn word(&self, field: &str) -> Option<&'a str> {
        self.fields.iter().find(|own| own.0 == field).map(|own| own.1)
    }

    pub fn number<T: std::str::FromStr>(&self, field: &str) -> Option<T> {
        self.word(field)?.parse().ok()
    }

    /// The node that a field refers to.
    pub fn link(&self, field: &str) -> Option<u32> {
        self.word(field)?.strip_prefix('!')?.parse().ok()
    }

    /// A string that is not empty, with its escapes decoded.
    pub fn text(&self, field: &str) -> Option<String> {
        let written = self.word(field)?.strip_prefix('"')?.strip_suffix('"')?;
        (!written.is_empty()).then(|| String::from_utf8_lossy(&unescape(written)).into_owned())
    }
}
