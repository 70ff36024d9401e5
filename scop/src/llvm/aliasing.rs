//! The metadata of `!tbaa`, `!alias.scope` and `!noalias`. Each node is read once, when an
//! instruction first refers to it. What is malformed or of an unknown form says nothing.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexer::{Cursor, Token};
use super::metadata::{Metadata, node_id};
use crate::ir::AliasScope;

/// A type with more ancestors than this says nothing, which also ends a cycle of types.
const MAX_TYPE_DEPTH: usize = 64;

/// Scopes are compared for each pair of accesses. An access with more than this belongs to none, and
/// is apart only from the first.
const MAX_SCOPES: usize = 256;

/// No type has this number.
const ERRNO_STEP: u32 = u32::MAX;

/// An operand of a tuple.
#[derive(Clone, Copy)]
enum Item<'a> {
    Node(u32),
    Text(&'a str),
    Number(i128),
}

/// What an access tag of struct-path TBAA says.
#[derive(Clone)]
pub(super) struct Tag {
    pub path: Arc<[u32]>,
    pub immutable: bool,
}

#[derive(Default)]
pub(super) struct Aliasing<'a> {
    /// The nodes of types and of domains, which many others refer to.
    shared: FxHashMap<u32, Option<Arc<[Item<'a>]>>>,
    /// A number for each type's name with an offset. LLVM merges equal nodes, so ids will not do.
    steps: FxHashMap<(&'a str, i128), u32>,
    tags: FxHashMap<u32, Option<Tag>>,
    scopes: FxHashMap<u32, Option<AliasScope>>,
    lists: FxHashMap<u32, Option<Arc<[AliasScope]>>>,
    short_lived: FxHashSet<AliasScope>,
    /// The one tag in `!llvm.errno.tbaa`.
    errno: Option<u32>,
}

impl<'a> Aliasing<'a> {
    /// Reads the list that `!llvm.errno.tbaa` names. Linked modules can have several tags there.
    pub fn define_errno(&mut self, list: Cursor<'a>) {
        if let Some(&[Item::Node(tag)]) = tuple(list).as_deref() {
            self.errno = Some(tag);
        }
    }

    /// The type of `errno`, by a call's own tag or else the module's. It lies below `int` as a field
    /// does, because `errno` is no field of any of the program's structs.
    pub fn errno_path(&mut self, metadata: &Metadata<'a>, own: Option<u32>) -> Option<Arc<[u32]>> {
        let path = self.tag(metadata, own.or(self.errno)?)?.path;
        let is_int = path.last() == self.steps.get(&("int", 0));
        Some(path.iter().copied().chain(is_int.then_some(ERRNO_STEP)).collect())
    }

    /// Reads `!{base type, access type, offset}`, with a fourth operand of 1 for constant memory.
    pub fn tag(&mut self, metadata: &Metadata<'a>, id: u32) -> Option<Tag> {
        if let Some(known) = self.tags.get(&id) {
            return known.clone();
        }
        let tag = match metadata.contents(id).and_then(tuple).as_deref() {
            Some(&[Item::Node(base), Item::Node(_), Item::Number(offset), ref rest @ ..]) => {
                let immutable = matches!(rest, [Item::Number(1)]);
                self.path(metadata, base, offset).map(|path| Tag { path, immutable })
            }
            _ => None,
        };
        self.tags.insert(id, tag.clone());
        tag
    }

    /// Pairs of a type and an offset form a tree, in which two accesses alias if one is above the
    /// other. The parent of a struct's is that of the field there, and of a scalar's its own parent.
    /// So `m->height` may have the path `root, char, int, (image, 4)`.
    fn path(
        &mut self,
        metadata: &Metadata<'a>,
        mut ty: u32,
        mut offset: i128,
    ) -> Option<Arc<[u32]>> {
        let mut path = Vec::new();
        while path.len() < MAX_TYPE_DEPTH {
            let node = self.shared(metadata, ty)?;
            let [Item::Text(name), ref fields @ ..] = node[..] else { return None };
            let unused = self.steps.len() as u32;
            path.push(*self.steps.entry((name, offset)).or_insert(unused));
            let field = |pair: &[Item]| match *pair {
                [Item::Node(field), Item::Number(start)] => {
                    Some((field, offset.checked_sub(start)?))
                }
                [Item::Node(parent)] => Some((parent, offset)),
                _ => None,
            };
            if fields.is_empty() {
                return (offset == 0).then(|| path.into_iter().rev().collect());
            }
            (ty, offset) = fields.chunks(2).filter_map(field).rfind(|&(_, within)| within >= 0)?;
        }
        None
    }

    /// Reads a list of scopes.
    pub fn list(&mut self, metadata: &Metadata<'a>, id: u32) -> Option<Arc<[AliasScope]>> {
        if let Some(known) = self.lists.get(&id) {
            return known.clone();
        }
        let items = metadata.contents(id).and_then(tuple).filter(|all| all.len() <= MAX_SCOPES);
        let scope = |item| if let Item::Node(id) = item { self.scope(metadata, id) } else { None };
        let list: Option<Arc<[_]>> = items.and_then(|items| items.into_iter().map(scope).collect());
        self.lists.insert(id, list.clone());
        list
    }

    /// Whether a scope is known to last for less than its function, declared or not.
    pub fn is_short_lived(&self, scope: AliasScope) -> bool {
        self.short_lived.contains(&scope)
    }

    /// Reads `!{itself or a name, domain}`, with an optional description.
    fn scope(&mut self, metadata: &Metadata<'a>, id: u32) -> Option<AliasScope> {
        if let Some(&known) = self.scopes.get(&id) {
            return known;
        }
        self.scopes.insert(id, None);
        let own = tuple(metadata.contents(id)?)?;
        let &Item::Node(domain) = own.get(1)? else { return None };
        let scope = AliasScope::new(domain, id);
        if own.iter().chain(&*self.shared(metadata, domain)?).any(names_short_life) {
            self.short_lived.insert(scope);
        }
        self.scopes.insert(id, Some(scope));
        Some(scope)
    }

    fn shared(&mut self, metadata: &Metadata<'a>, id: u32) -> Option<Arc<[Item<'a>]>> {
        let read = || metadata.contents(id).and_then(tuple).map(Arc::from);
        self.shared.entry(id).or_insert_with(read).clone()
    }
}

/// The numbers of the first nodes in a list, which are the ids of their scopes. A list is read again
/// for each function that uses it.
pub(super) fn members(metadata: &Metadata, list: u32) -> impl Iterator<Item = u32> {
    let mut cursor = metadata.contents(list).and_then(opened);
    let next = move || {
        let cursor = cursor.as_mut()?;
        let id = node_id(cursor)?;
        cursor.advance();
        cursor.eat(Token::Comma);
        Some(id)
    };
    std::iter::from_fn(next).take(MAX_SCOPES)
}

/// Some makers of scopes do not declare them, although they hold for one call or one run of an
/// inner loop only: the inliner before LLVM 12, loop versioning, and Julia's `@aliasscope`.
fn names_short_life(item: &Item) -> bool {
    let Item::Text(text) = item else { return false };
    matches!(*text, "LVerDomain" | "LVDomain" | "aliasscope")
        || text.contains(": %")
        || text.contains(": argument ")
}

/// Moves past the `!{` of a tuple.
fn opened(mut cursor: Cursor<'_>) -> Option<Cursor<'_>> {
    cursor.eat_word("distinct");
    (cursor.eat(Token::Metadata) && cursor.eat(Token::OpenBrace)).then_some(cursor)
}

/// The operands of `!{...}`, if all are nodes, strings or integers.
fn tuple(cursor: Cursor<'_>) -> Option<Vec<Item<'_>>> {
    let (mut cursor, mut items) = (opened(cursor)?, Vec::new());
    while cursor.token != Token::CloseBrace {
        let node = node_id(&cursor);
        items.push(match (cursor.token, cursor.take(), node) {
            (Token::Metadata, _, Some(id)) => Item::Node(id),
            (Token::Metadata, "!", _) if cursor.token == Token::String => {
                Item::Text(cursor.take().trim_matches('"'))
            }
            (Token::Word, ..) => Item::Number(cursor.integer()?),
            _ => return None,
        });
        cursor.eat(Token::Comma);
    }
    Some(items)
}
