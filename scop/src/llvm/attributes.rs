//! Attributes of functions, calls, arguments and results.

use std::ops::BitOrAssign;

use smallvec::SmallVec;

use super::error::Result;
use super::lexer::{Cursor, Token};
use super::qualifiers::allows_copies;
use super::source::Restriction;
use crate::ir::Effects;

/// What a function is known not to do. Attributes only ever add to it, so a call's are joined
/// with its callee's.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Promises(u16);

const READ: u16 = 1;
const WRITE: u16 = 2;
// Multiplying `READ` and `WRITE` by these picks the memory that they are about.
const ARGUMENTS: u16 = 1;
const HIDDEN: u16 = 4;
const OTHER: u16 = 16;
const ERRNO: u16 = 1 << 14;
const ALL: u16 = ARGUMENTS | HIDDEN | OTHER | ERRNO;
const NO_UNWIND: u16 = 1 << 6;
const WILL_RETURN: u16 = 1 << 7;
const NO_SYNC: u16 = 1 << 8;
const SPECULATABLE: u16 = 1 << 9;
// These take promises away.
const CONVERGENT: u16 = 1 << 10;
const NO_DUPLICATE: u16 = 1 << 11;
const UNKNOWN_ATTRIBUTE: u16 = 1 << 12;
const NO_BUILTIN: u16 = 1 << 13;

impl BitOrAssign for Promises {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Promises {
    /// Why a call with these attributes must not be copied.
    pub fn restriction(self) -> Option<Restriction> {
        if self.0 & (CONVERGENT | NO_DUPLICATE) != 0 {
            Some(Restriction::NoCopy)
        } else {
            (self.0 & UNKNOWN_ATTRIBUTE != 0).then_some(Restriction::Unknown)
        }
    }

    /// These, with what C promises of a function of `<math.h>`. That holds unless the name is not
    /// the library's, or the program looks at the floating-point environment.
    pub fn of_math_function(self) -> Self {
        let known = NO_UNWIND | WILL_RETURN | NO_SYNC | (READ * ALL) | (WRITE * (ALL & !ERRNO));
        if self.0 & NO_BUILTIN == 0 { Self(self.0 | known) } else { self }
    }

    pub fn effects(self) -> Effects {
        let has = |bits: u16| self.0 & bits == bits;
        // Hidden memory is the state of allocators, devices and the like.
        let ordered = !has(NO_UNWIND | WILL_RETURN | ((READ | WRITE) * HIDDEN))
            || !(has(NO_SYNC) || has(WRITE * (ALL & !ERRNO)))
            || has(CONVERGENT);
        [
            (!has(READ * ARGUMENTS), Effects::READS_ARGUMENTS),
            (!has(WRITE * ARGUMENTS), Effects::WRITES_ARGUMENTS),
            (!has(READ * (OTHER | ERRNO)), Effects::READS),
            (!has(WRITE * OTHER), Effects::WRITES),
            (!has(WRITE * ERRNO), Effects::WRITES_ERRNO),
            (ordered, Effects::ORDERED),
            (!has(SPECULATABLE), Effects::TRAPS),
        ]
        .into_iter()
        .filter(|&(possible, _)| possible)
        .fold(Effects::NONE, |all, (_, effect)| all | effect)
    }
}

/// The attributes that follow a list of arguments.
#[derive(Clone, Debug, Default)]
pub(super) struct FunctionAttributes {
    pub promises: Promises,
    pub groups: SmallVec<[u32; 2]>,
}

impl FunctionAttributes {
    /// Reads one attribute, or a part of one that does not matter. False if none is next.
    pub fn read_one(&mut self, cursor: &mut Cursor) -> Result<bool> {
        match cursor.token {
            Token::AttributeGroup => self.groups.extend(cursor.take()[1..].parse()),
            Token::String | Token::Equals => cursor.advance(),
            Token::Word if cursor.text == "memory" => self.promises.0 |= memory(cursor)?,
            Token::Word => {
                self.promises.0 |= match cursor.text {
                    "readnone" => (READ | WRITE) * ALL,
                    "readonly" => WRITE * ALL,
                    "writeonly" => READ * ALL,
                    "argmemonly" => (READ | WRITE) * (HIDDEN | OTHER | ERRNO),
                    "inaccessiblememonly" => (READ | WRITE) * (ARGUMENTS | OTHER | ERRNO),
                    "inaccessiblemem_or_argmemonly" => (READ | WRITE) * (OTHER | ERRNO),
                    "nounwind" => NO_UNWIND,
                    "willreturn" => WILL_RETURN,
                    "nosync" => NO_SYNC,
                    "speculatable" => SPECULATABLE,
                    "convergent" => CONVERGENT,
                    "noduplicate" | "returns_twice" => NO_DUPLICATE,
                    "nobuiltin" | "strictfp" => NO_BUILTIN,
                    word if allows_copies(word) => 0,
                    _ => UNKNOWN_ATTRIBUTE,
                };
                cursor.skip_with_arguments()?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// Reads `memory(read, argmem: readwrite)`, and returns what it rules out.
fn memory(cursor: &mut Cursor) -> Result<u16> {
    cursor.advance();
    cursor.expect(Token::OpenParen, "`(`")?;
    let (mut default, mut arguments, mut hidden, mut errno, mut extra) = (0, None, None, None, 0);
    loop {
        let place = (cursor.token == Token::Label).then(|| cursor.take());
        let access = match cursor.text {
            "none" => 0,
            "read" => READ,
            "write" => WRITE,
            "readwrite" => READ | WRITE,
            _ => return Err(cursor.expected("`none`, `read`, `write` or `readwrite`")),
        };
        cursor.advance();
        match place {
            None => default = access,
            Some("argmem:") => arguments = Some(access),
            Some("inaccessiblemem:") => hidden = Some(access),
            Some("errnomem:") => errno = Some(access),
            Some(target) if target.starts_with("target_mem") => extra |= access * HIDDEN,
            // A plain load may see whatever a later LLVM splits off.
            Some(_) => extra |= access * OTHER,
        }
        if !cursor.eat(Token::Comma) {
            break;
        }
    }
    cursor.expect(Token::CloseParen, "`)`")?;
    let allowed = (arguments.unwrap_or(default) * ARGUMENTS)
        | (hidden.unwrap_or(default) * HIDDEN)
        | (errno.unwrap_or(default) * ERRNO)
        | (default * OTHER)
        | extra;
    Ok(((READ | WRITE) * ALL) & !allowed)
}

/// The attributes of an argument or a result.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ValueAttributes {
    /// The first and the last value that it can have.
    pub range: Option<(i128, i128)>,
    pub unaliased: bool,
    /// Whether nothing is written through it.
    pub read_only: bool,
    pub well_defined: bool,
    /// How many bytes can be read through it.
    pub dereferenceable: Option<u64>,
    /// Whether a call copies what it points to.
    pub copied: bool,
}

impl ValueAttributes {
    /// Reads attributes, and words such as linkages among them, up to where `ends` holds.
    pub fn read(cursor: &mut Cursor, ends: impl Fn(&Cursor) -> bool) -> Result<Self> {
        let mut found = Self::default();
        while matches!(cursor.token, Token::Word | Token::String | Token::Equals) && !ends(cursor) {
            match cursor.text {
                "range" => found.range = bounds(&mut inside(cursor)),
                "dereferenceable" => found.dereferenceable = inside(cursor).text.parse().ok(),
                "noundef" => found.well_defined = true,
                "noalias" => found.unaliased = true,
                "readonly" => found.read_only = true,
                "byval" | "inalloca" | "preallocated" => found.copied = true,
                "align" => cursor.advance(),
                _ => {}
            }
            cursor.skip_with_arguments()?;
        }
        Ok(found)
    }
}

/// A cursor behind the `word(` that `cursor` is at.
fn inside<'a>(cursor: &Cursor<'a>) -> Cursor<'a> {
    let mut inside = cursor.clone();
    inside.advance();
    inside.advance();
    inside
}

/// Reads `i32 0, 10` or `i32 0, i32 10`, whose end is excluded, as a first and a last value.
pub(super) fn bounds(cursor: &mut Cursor) -> Option<(i128, i128)> {
    let ty = cursor.take();
    let first = cursor.integer()?;
    cursor.eat(Token::Comma);
    cursor.eat_word(ty);
    let end = cursor.integer()?;
    (first != end).then_some((first, end.wrapping_sub(1)))
}
