//! One pass over a function's text for `!dbg`, `!llvm.loop` and the records of variables.

use rustc_hash::FxHashMap;

use super::node::Nodes;
use crate::ir::Function;
use crate::llvm::lexer::{Cursor, Token};
use crate::llvm::metadata::node_id;
use crate::llvm::name::Name;
use crate::llvm::outline::Definition;

#[derive(Default)]
pub(super) struct Attachments<'a> {
    /// The `!dbg` of each instruction, by the line on which that starts.
    pub locations: FxHashMap<u32, u32>,
    /// The same for `!llvm.loop`.
    pub loop_ids: FxHashMap<u32, u32>,
    /// In the order of the text.
    pub records: Vec<Record<'a>>,
}

/// A `#dbg_value` or `#dbg_declare`, or the call that LLVM had for it before version 19.
pub(super) struct Record<'a> {
    /// The `!DILocalVariable`.
    pub variable: u32,
    /// The part of the variable that it is about, if not all.
    pub fragment: Option<Bits>,
    /// The local that is that part as it stands; `None` for a constant or a computation.
    pub local: Option<Name<'a>>,
    /// Whether the local is the variable's address instead.
    pub is_address: bool,
}

/// Some bits of an object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Bits {
    pub offset: u64,
    pub size: u64,
}

impl<'a> Attachments<'a> {
    pub fn read(text: &'a str, at: &Definition<'a>, f: &Function, nodes: Nodes<'a>) -> Self {
        // An `invoke` or a `switch` has its attachments on a later line than its first.
        let values = f.values().filter(|&value| f.block_of(value).is_some());
        let mut starts: Vec<_> = (values.map(|value| f.value_location(value)))
            .chain(f.blocks().map(|block| f.terminator_location(block)))
            .filter_map(|location| location.line())
            .collect();
        starts.sort_unstable();
        let start_of = |line| starts[..starts.partition_point(|&own| own <= line)].last().copied();

        let mut found = Self::default();
        let cursor = &mut Cursor::new(&text[..at.end.0], at.body.0, at.body.1);
        while cursor.token != Token::End {
            let table = match cursor.take() {
                "!dbg" => &mut found.locations,
                "!llvm.loop" => &mut found.loop_ids,
                word => {
                    let kind = word.strip_prefix("#dbg_").or(word.strip_prefix("@llvm.dbg."));
                    found.records.extend(kind.and_then(|kind| record(cursor, kind, nodes)));
                    continue;
                }
            };
            table.extend(start_of(cursor.line).zip(node_id(cursor)));
        }
        found
    }
}

/// Reads `(i64 %n, !12, !DIExpression(), ...`, in which each operand may follow `metadata`.
fn record<'a>(cursor: &mut Cursor<'a>, kind: &str, nodes: Nodes<'a>) -> Option<Record<'a>> {
    (matches!(kind, "value" | "declare" | "assign") && cursor.eat(Token::OpenParen))
        .then_some(())?;
    let mut local = None;
    while cursor.token != Token::Comma {
        // An optimiser says with these that it has lost track, not that the variable has changed.
        (!matches!(cursor.text, "poison" | "undef")).then_some(())?;
        local = (cursor.token == Token::Local).then(|| cursor.name());
        cursor.skip().ok()?;
    }
    // Before LLVM 6, an offset comes next.
    while node_id(cursor).is_none() {
        cursor.skip().ok()?;
    }
    let variable = node_id(cursor)?;
    cursor.advance();
    cursor.eat(Token::Comma);
    cursor.eat_word("metadata");
    let (fragment, computes) = match node_id(cursor) {
        Some(id) => expression(nodes.contents(id)?)?,
        None => expression(cursor.clone())?,
    };
    let local = local.filter(|_| !computes);
    Some(Record { variable, fragment, local, is_address: kind == "declare" })
}

/// The fragment of a `!DIExpression`, and whether it has any other operation.
fn expression(mut cursor: Cursor<'_>) -> Option<(Option<Bits>, bool)> {
    (cursor.take() == "!DIExpression" && cursor.eat(Token::OpenParen)).then_some(())?;
    let mut computes = false;
    while cursor.token != Token::CloseParen {
        if cursor.eat_word("DW_OP_LLVM_fragment") {
            let mut number = || cursor.comma().and_then(|()| cursor.number()).ok();
            return Some((Some(Bits { offset: number()?, size: number()? }), computes));
        }
        computes = true;
        cursor.skip().ok()?;
    }
    Some((None, computes))
}
