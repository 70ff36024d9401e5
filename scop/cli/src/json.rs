//! Indented JSON, with the same bytes as `serde_json::to_writer_pretty`. That writes each level of an
//! indentation by itself, and a report is eight levels deep.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// Writes `value` and a line break.
pub fn write(out: &mut impl Write, value: &impl Serialize) -> anyhow::Result<()> {
    let indented = Indented { separator: b",\n".to_vec(), has_value: false };
    value.serialize(&mut Serializer::with_formatter(&mut *out, indented))?;
    Ok(writeln!(out)?)
}

const INDENT: &[u8] = b"  ";

struct Indented {
    /// A comma, a line break and the present indentation.
    separator: Vec<u8>,
    /// Whether the innermost array or object has an entry yet.
    has_value: bool,
}

impl Indented {
    fn open<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.separator.extend_from_slice(INDENT);
        self.has_value = false;
        out.write_all(bracket)
    }

    fn close<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.separator.truncate(self.separator.len() - INDENT.len());
        if std::mem::replace(&mut self.has_value, true) {
            out.write_all(&self.separator[1..])?;
        }
        out.write_all(bracket)
    }

    fn entry<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.has_value = true;
        out.write_all(&self.separator[usize::from(first)..])
    }
}

impl Formatter for Indented {
    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"[")
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.entry(out, first)
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.entry(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}
