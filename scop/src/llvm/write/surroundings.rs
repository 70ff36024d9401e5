//! What the text outside the function bodies means for rewriting them.

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::lexer::{Cursor, Token};
use crate::llvm::name::unescape;

#[derive(Debug)]
pub(super) struct Surroundings<'a> {
    /// The functions whose blocks have their address taken.
    addressed: FxHashSet<Vec<u8>>,
    /// Whether a directive lists the uses of a global, which new code would add to.
    lists_uses: bool,
    top_level: TopLevel<'a>,
}

/// What new metadata, attributes and functions must fit in with.
#[derive(Debug, Default)]
struct TopLevel<'a> {
    free_metadata: u32,
    /// The words and strings of each attribute group.
    groups: FxHashMap<u32, Vec<&'a str>>,
    /// The functions that are declared or defined.
    functions: FxHashSet<Vec<u8>>,
    thread_locals: FxHashSet<Vec<u8>>,
}

fn global_name(cursor: &Cursor) -> Vec<u8> {
    cursor.name().with_text(|name| unescape(name).into_owned())
}

/// A line's words and strings. `"key"="value"` is one.
fn attributes(text: &str) -> Vec<&str> {
    let (mut cursor, mut found) = (Cursor::new(text, 0, 0), Vec::new());
    while cursor.token != Token::End {
        let (start, token) = (cursor.start(), cursor.token);
        cursor.advance();
        if token == Token::String && cursor.eat(Token::Equals) {
            cursor.advance();
        }
        if matches!(token, Token::Word | Token::String | Token::AttributeGroup) {
            found.push(&text[start..cursor.previous_end]);
        }
    }
    found
}

impl<'a> Surroundings<'a> {
    /// A word in a comment or a string counts too, which only costs a rewrite.
    pub fn new(text: &'a str) -> Self {
        let after = |word: &'static str| {
            memmem::find_iter(text.as_bytes(), word)
                .map(move |at| Cursor::new(text, at + word.len(), 0))
        };
        let addressed = after("blockaddress").filter_map(|mut cursor| {
            let named = cursor.eat(Token::OpenParen) && cursor.token == Token::Global;
            named.then(|| global_name(&cursor))
        });
        Self {
            addressed: addressed.collect(),
            lists_uses: after("\nuselistorder").next().is_some(),
            top_level: TopLevel::new(text),
        }
    }

    /// Whether text outside a function's body can refer to its blocks or to the order of its uses.
    pub fn pins(&self, function: &str) -> bool {
        self.lists_uses || self.addressed.contains(&*unescape(function))
    }

    /// The least number above those of all metadata.
    pub fn free_metadata(&self) -> u32 {
        self.top_level.free_metadata
    }

    /// The same for attribute groups.
    pub fn free_group(&self) -> u32 {
        self.top_level.groups.keys().max().map_or(0, |last| last.saturating_add(1))
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.top_level.functions.contains(name.as_bytes())
    }

    /// Whether some code names a global that each thread has for itself.
    pub fn names_thread_local(&self, code: &str) -> bool {
        let mut cursor = Cursor::new(code, 0, 0);
        while cursor.token != Token::End {
            if cursor.token == Token::Global
                && self.top_level.thread_locals.contains(&global_name(&cursor))
            {
                return true;
            }
            cursor.advance();
        }
        false
    }

    /// The words and strings in a function's header, with those of its groups.
    pub fn attributes(&self, header: &'a str) -> Vec<&'a str> {
        let group = |word: &str| self.top_level.groups.get(&word.strip_prefix('#')?.parse().ok()?);
        attributes(header)
            .into_iter()
            .flat_map(|word| group(word).cloned().unwrap_or_else(|| vec![word]))
            .collect()
    }
}

impl<'a> TopLevel<'a> {
    fn new(text: &'a str) -> Self {
        let mut found = TopLevel::default();
        let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
        let lines = ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]));
        for line in lines.map(str::trim_ascii_start) {
            if !matches!(line.as_bytes(), [b'!' | b'@', ..] | [b'a', b't', ..] | [b'd', b'e', ..]) {
                continue;
            }
            let mut cursor = Cursor::new(line, 0, 0);
            let number = |cursor: &Cursor| cursor.text[1..].parse::<u32>().ok();
            match (cursor.token, cursor.text) {
                (Token::Metadata, _) if let Some(id) = number(&cursor) => {
                    found.free_metadata = found.free_metadata.max(id.saturating_add(1));
                }
                (Token::Global, _) if line.contains("thread_local") => {
                    found.thread_locals.insert(global_name(&cursor));
                }
                (_, "attributes") => {
                    cursor.advance();
                    let id =
                        (cursor.token == Token::AttributeGroup).then(|| number(&cursor)).flatten();
                    found.groups.extend(id.map(|id| (id, attributes(&line[cursor.span().end..]))));
                }
                (_, "declare" | "define") => {
                    while !matches!(cursor.token, Token::Global | Token::End) {
                        cursor.advance();
                    }
                    found
                        .functions
                        .extend((cursor.token == Token::Global).then(|| global_name(&cursor)));
                }
                _ => {}
            }
        }
        found
    }
}

/// The value of `"key"="value"` among some attributes. The last one counts.
pub(super) fn string_attribute<'a>(attributes: &[&'a str], key: &str) -> Option<&'a str> {
    let value = |own: &&'a str| {
        own.strip_prefix('"')?.strip_prefix(key)?.strip_prefix("\"=\"")?.strip_suffix('"')
    };
    attributes.iter().rev().find_map(value)
}
