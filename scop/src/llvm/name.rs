//! What identifies a value, block, type or global.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::error::quote;

/// A name as it is written. Two are equal if they decode alike: `@"\61"` is `@a`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Name<'a> {
    Number(u32),
    Text(&'a str),
    /// Text with a backslash, which is rare.
    Escaped(&'a str),
}

impl<'a> Name<'a> {
    /// The name that is written so, without a sigil.
    pub fn new(written: &'a str) -> Self {
        match written.as_bytes() {
            [b'"', inside @ .., b'"'] => match &written[1..written.len() - 1] {
                text if inside.contains(&b'\\') => Self::Escaped(text),
                text => Self::Text(text),
            },
            digits @ [b'0'..=b'9', ..] if digits.len() < 10 => {
                let append = |number: u32, digit: &u8| {
                    digit.is_ascii_digit().then(|| number * 10 + u32::from(digit - b'0'))
                };
                digits.iter().try_fold(0, append).map_or(Self::Text(written), Self::Number)
            }
            [b'0'..=b'9', ..] => written.parse().map_or(Self::Text(written), Self::Number),
            _ => Self::Text(written),
        }
    }

    /// The bytes that it stands for, unless it is a number.
    #[inline]
    pub fn decoded(self) -> Option<Cow<'a, [u8]>> {
        match self {
            Self::Number(_) => None,
            Self::Text(text) => Some(text.as_bytes().into()),
            Self::Escaped(text) => Some(unescape(text)),
        }
    }

    /// Calls `take` with its text as it is written.
    pub fn with_text<T>(self, take: impl FnOnce(&str) -> T) -> T {
        match self {
            Self::Number(number) => take(itoa::Buffer::new().format(number)),
            Self::Text(text) | Self::Escaped(text) => take(text),
        }
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_text(|text| f.write_str(&quote(&format!("%{text}"))))
    }
}

impl PartialEq for Name<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            _ => self.decoded() == other.decoded(),
        }
    }
}

impl Eq for Name<'_> {}

impl Hash for Name<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match *self {
            Self::Number(number) => state.write_u32(number),
            Self::Text(text) => state.write(text.as_bytes()),
            Self::Escaped(text) => state.write(&unescape(text)),
        }
    }
}

/// The bytes of a name or a string: `\61` is `a`, `\\` is one backslash, and any other backslash
/// stands for itself.
pub(super) fn unescape(text: &str) -> Cow<'_, [u8]> {
    if !text.contains('\\') {
        return text.as_bytes().into();
    }
    let hex = |digit: u8| char::from(digit).to_digit(16).map(|value| value as u8);
    let (mut rest, mut bytes) = (text.as_bytes(), Vec::with_capacity(text.len()));
    loop {
        let (byte, length) = match *rest {
            [] => return bytes.into(),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if let Some((high, low)) = hex(high).zip(hex(low)) => {
                (high << 4 | low, 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
