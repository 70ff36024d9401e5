//! Tokens, and a cursor over them that can also leap over what is not needed.

use std::ops::Range;
use std::sync::LazyLock;

use logos::{Lexer, Logos};
use memchr::memmem::Finder;

use super::error::{ErrorKind, Fault, Result, quote};
use super::name::Name;

/// Keywords, types and numbers are all plain words, so new ones need no change here.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t]+")]
pub(super) enum Token {
    #[regex(r"[-+a-zA-Z$._0-9]+")]
    Word,
    #[regex(r"[-+a-zA-Z$._0-9]+:")]
    Label,
    #[regex(r"%[-a-zA-Z$._0-9]+")]
    #[token("%\"", close_string)]
    Local,
    #[regex(r"@[-a-zA-Z$._0-9]+")]
    #[token("@\"", close_string)]
    Global,
    #[token("\"", close_string)]
    String,
    #[regex(r"![-a-zA-Z$._0-9\\]*")]
    Metadata,
    #[regex(r"#[0-9]+")]
    AttributeGroup,
    #[regex(r"#dbg_[a-z_]+")]
    DebugRecord,
    #[regex(r"\^[0-9]+")]
    Summary,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenSquare,
    #[token("]")]
    CloseSquare,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    OpenAngle,
    #[token(">")]
    CloseAngle,
    // These three take the spaces after them, which saves a pass through the lexer.
    #[regex(", *")]
    Comma,
    #[regex("= *")]
    Equals,
    #[regex(r"(\r\n|\n|\r) *")]
    Newline,
    #[token("*")]
    Star,
    #[token(":")]
    Colon,
    #[token("|")]
    Bar,
    #[token(";", |lexer| lexer.bump(line_length(lexer.remainder().as_bytes())))]
    Comment,
    #[token("/*", |lexer| lexer.remainder().find("*/").map(|end| lexer.bump(end + 2)))]
    BlockComment,
    Stray,
    End,
}

fn close_string(lexer: &mut Lexer<Token>) -> Option<()> {
    string_length(lexer.remainder().as_bytes()).map(|length| lexer.bump(length))
}

/// The bytes up to and with the closing quote, if that is on the same line.
fn string_length(bytes: &[u8]) -> Option<usize> {
    memchr::memchr3(b'"', b'\n', b'\r', bytes).filter(|&end| bytes[end] == b'"').map(|end| end + 1)
}

fn line_length(bytes: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())
}

pub(super) fn ends_line(bytes: &[u8], at: usize) -> bool {
    bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
}

fn count_lines(bytes: &[u8]) -> u32 {
    (0..bytes.len()).filter(|&at| ends_line(bytes, at)).count() as u32
}

/// Where the text starts, after any byte-order mark.
pub(super) fn first_offset(text: &str) -> usize {
    text.len() - text.trim_start_matches('\u{feff}').len()
}

/// The bytes that matter to [`Cursor::leap`].
static STRUCTURAL: [bool; 256] = {
    let (mut table, bytes, mut index) = ([false; 256], b"()[]{}<>\";/\r\n", 0);
    while index < bytes.len() {
        table[bytes[index] as usize] = true;
        index += 1;
    }
    table
};

/// A position in the text, and the token there.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    lexer: Lexer<'a, Token>,
    pub token: Token,
    /// The token's text.
    pub text: &'a str,
    /// Where the token before it ends.
    pub previous_end: usize,
    pub line: u32,
    /// Whether it is the first token of its line.
    pub starts_line: bool,
}

impl<'a> Cursor<'a> {
    /// A cursor at the first token from `offset`, which is on `line`.
    pub fn new(source: &'a str, offset: usize, line: u32) -> Self {
        let mut lexer = Token::lexer(source);
        lexer.bump(offset);
        let mut cursor =
            Self { lexer, token: Token::End, text: "", previous_end: 0, line, starts_line: true };
        cursor.advance();
        cursor
    }

    pub fn span(&self) -> Range<usize> {
        self.lexer.span()
    }

    pub fn start(&self) -> usize {
        self.span().start
    }

    /// Moves to the next token.
    pub fn advance(&mut self) {
        self.previous_end = self.span().end;
        self.starts_line = false;
        self.token = loop {
            // This saves a pass through the lexer for most tokens.
            if self.lexer.remainder().starts_with(' ') {
                self.lexer.bump(1);
            }
            match self.lexer.next() {
                Some(Ok(Token::Newline)) => {
                    self.line += 1;
                    self.starts_line = true;
                }
                Some(Ok(Token::Comment)) => {}
                Some(Ok(Token::BlockComment)) => {
                    self.line += count_lines(self.lexer.slice().as_bytes());
                }
                Some(Ok(token)) => break token,
                Some(Err(())) => break Token::Stray,
                None => break Token::End,
            }
        };
        self.text = self.lexer.slice();
    }

    /// The token's text, moving past it.
    pub fn take(&mut self) -> &'a str {
        let text = self.text;
        self.advance();
        text
    }

    /// The name in a token with a sigil.
    pub fn name(&self) -> Name<'a> {
        Name::new(self.text.get(1..).unwrap_or_default())
    }

    /// The text right after the token.
    pub fn rest(&self) -> &'a str {
        self.lexer.remainder()
    }

    pub fn eat(&mut self, token: Token) -> bool {
        let found = self.token == token;
        if found {
            self.advance();
        }
        found
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.text == word && self.eat(Token::Word)
    }

    pub fn expect(&mut self, token: Token, what: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(what)) }
    }

    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&quote(word))) }
    }

    pub fn comma(&mut self) -> Result<()> {
        self.expect(Token::Comma, "`,`")
    }

    /// Moves past a comma, unless attached metadata follows it.
    pub fn eat_list_comma(&mut self) -> bool {
        self.token == Token::Comma
            && !self.rest().trim_ascii_start().starts_with('!')
            && self.eat(Token::Comma)
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> Result<T> {
        let number = self.text.parse().map_err(|_| self.expected("a number in range"))?;
        self.advance();
        Ok(number)
    }

    /// Reads an integer literal, modulo 2 to the 128th.
    pub fn integer(&mut self) -> Option<i128> {
        let digits = |text: &str, radix: u32| {
            let append = |number: i128, digit: u8| {
                let digit = char::from(digit).to_digit(radix)?;
                Some(number.wrapping_mul(radix.into()).wrapping_add(digit.into()))
            };
            text.bytes().try_fold(0, append).filter(|_| !text.is_empty())
        };
        let number = match self.text.as_bytes() {
            b"true" => -1,
            b"false" => 0,
            [b'-', ..] => digits(&self.text[1..], 10)?.wrapping_neg(),
            [b'u', b'0', b'x', ..] => digits(&self.text[3..], 16)?,
            _ => digits(self.text, 10)?,
        };
        self.advance();
        Some(number)
    }

    /// The token, for a message. What cannot be seen is put in words.
    pub fn describe(&self) -> String {
        match self.token {
            Token::End => "the end of the text".to_owned(),
            Token::Stray if self.text.ends_with('"') => "a string without an end".to_owned(),
            Token::Stray if self.text == "\u{a0}" => "a no-break space".to_owned(),
            Token::Stray if self.text == "\u{1b}" => "a terminal's colour code".to_owned(),
            Token::Stray if self.text == "\0" => "a NUL byte".to_owned(),
            Token::Stray => format!("`{}`", self.text.escape_default()),
            _ => quote(self.text.trim_end()),
        }
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Fault {
        let message = format!("expected {what}, found {}", self.describe());
        Fault::new(ErrorKind::Syntax, self.span(), message)
    }

    pub fn at_open_bracket(&self) -> bool {
        use Token::{OpenAngle, OpenBrace, OpenParen, OpenSquare};
        matches!(self.token, OpenParen | OpenSquare | OpenBrace | OpenAngle)
    }

    /// Moves past a token, or from an opening bracket past the one that closes it.
    pub fn skip(&mut self) -> Result<()> {
        use Token::{CloseAngle, CloseBrace, CloseParen, CloseSquare, End, Stray};
        match self.token {
            CloseParen | CloseSquare | CloseBrace | CloseAngle | Stray | End => {
                return Err(self.expected("a word, a name or an opening bracket"));
            }
            _ if self.at_open_bracket() => return self.leap(true),
            _ => self.advance(),
        }
        Ok(())
    }

    /// Moves past a token and any parentheses that follow it on its line.
    pub fn skip_with_arguments(&mut self) -> Result<()> {
        self.skip()?;
        if self.token == Token::OpenParen && !self.starts_line {
            self.skip()?;
        }
        Ok(())
    }

    /// Moves to the first token after a line break that stands outside all brackets.
    pub fn skip_statement(&mut self) -> Result<()> {
        self.leap(false)
    }

    /// Stretches the token to the next closing brace that starts a line. False if there is none.
    pub fn skip_to_margin(&mut self) -> bool {
        static MARGIN: LazyLock<Finder> = LazyLock::new(|| Finder::new(b"\n}"));
        let bytes = self.rest().as_bytes();
        let Some(at) = MARGIN.find(bytes) else { return false };
        self.line += memchr::memchr_iter(b'\n', &bytes[..=at]).count() as u32;
        self.lexer.bump(at + 2);
        true
    }

    /// Skips bytes without making tokens of them. Metadata and initialisers, which are most of a
    /// large module, are skipped in this way.
    fn leap(&mut self, to_bracket: bool) -> Result<()> {
        let (bytes, start) = (self.rest().as_bytes(), self.span().end);
        let fault = |span, message| Err(Fault::new(ErrorKind::Syntax, span, message));
        let (mut depth, mut at) = (usize::from(self.at_open_bracket()), 0);
        let mut opened = self.span();
        loop {
            let Some(gap) = bytes[at..].iter().position(|&byte| STRUCTURAL[byte as usize]) else {
                if depth > 0 {
                    return fault(opened, "this bracket is never closed");
                }
                at = bytes.len();
                break;
            };
            at += gap + 1;
            let here = start + at - 1..start + at;
            match bytes[at - 1] {
                b'(' | b'[' | b'{' | b'<' => {
                    if depth == 0 {
                        opened = here;
                    }
                    depth += 1;
                }
                b'"' => match string_length(&bytes[at..]) {
                    Some(length) => at += length,
                    None => return fault(here, "this string does not end on its line"),
                },
                b';' => at += line_length(&bytes[at..]),
                b'/' if bytes.get(at) == Some(&b'*') => {
                    let Some(length) = memchr::memmem::find(&bytes[at + 1..], b"*/") else {
                        return fault(here, "this comment never ends");
                    };
                    self.line += count_lines(&bytes[at + 1..][..length]);
                    at += length + 3;
                }
                b'/' => {}
                b'\r' | b'\n' if depth == 0 => {
                    at -= 1;
                    break;
                }
                b'\r' | b'\n' => self.line += u32::from(ends_line(bytes, at - 1)),
                _ if depth == 0 => return fault(here, "this bracket closes nothing"),
                _ => {
                    depth -= 1;
                    if depth == 0 && to_bracket {
                        if !matches!(
                            (self.text, bytes[at - 1]),
                            ("(", b')') | ("[", b']') | ("{", b'}') | ("<", b'>')
                        ) {
                            return fault(here, "this bracket closes one of another kind");
                        }
                        break;
                    }
                }
            }
        }
        self.lexer.bump(at);
        self.advance();
        Ok(())
    }
}
