//! What the text outside the function bodies means for rewriting them.

use memchr::memmem;
use rustc_hash::FxHashSet;

use crate::llvm::lexer::{Cursor, Token};

#[derive(Debug)]
pub(super) struct Surroundings {
    /// The functions whose blocks have their address taken.
    addressed: FxHashSet<String>,
    /// Whether a directive lists the uses of a global, which new code would add to.
    lists_uses: bool,
    /// Whether some call may depend on the control flow around it.
    pub restricts_calls: bool,
    /// The address space of the stack.
    pub stack_space: u32,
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
            named.then(|| cursor.name().with_text(str::to_owned))
        });
        let stack_space = after("target datalayout").find_map(|mut cursor| {
            let mut parts = cursor.eat(Token::Equals).then(|| cursor.text.split(['"', '-']))?;
            parts.find_map(|part| part.strip_prefix('A')?.parse().ok())
        });
        let has = |word| after(word).next().is_some();
        Self {
            addressed: addressed.collect(),
            lists_uses: has("\nuselistorder"),
            restricts_calls: has(" convergent") || has(" noduplicate"),
            stack_space: stack_space.unwrap_or(0),
        }
    }

    /// Whether text outside a function's body can refer to its blocks or to the order of its uses.
    pub fn pins(&self, function: &str) -> bool {
        self.lists_uses || self.addressed.contains(function)
    }
}
