//! What the text outside the function bodies means for rewriting them.

use memchr::memmem;
use rustc_hash::FxHashSet;

use crate::llvm::lexer::{Cursor, Token};
use crate::llvm::name::unescape;

#[derive(Debug)]
pub(super) struct Surroundings {
    /// The functions whose blocks have their address taken.
    addressed: FxHashSet<Vec<u8>>,
    /// Whether a directive lists the uses of a global, which new code would add to.
    lists_uses: bool,
}

impl Surroundings {
    /// A word in a comment or a string counts too, which only costs a rewrite.
    pub fn new(text: &str) -> Self {
        let after = |word: &'static str| {
            memmem::find_iter(text.as_bytes(), word)
                .map(move |at| Cursor::new(text, at + word.len(), 0))
        };
        let addressed = after("blockaddress").filter_map(|mut cursor| {
            let named = cursor.eat(Token::OpenParen) && cursor.token == Token::Global;
            named.then(|| cursor.name().with_text(|name| unescape(name).into_owned()))
        });
        Self {
            addressed: addressed.collect(),
            lists_uses: after("\nuselistorder").next().is_some(),
        }
    }

    /// Whether text outside a function's body can refer to its blocks or to the order of its uses.
    pub fn pins(&self, function: &str) -> bool {
        self.lists_uses || self.addressed.contains(&*unescape(function))
    }
}
