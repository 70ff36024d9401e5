//! `Display`, `Debug` and `FromStr`, for the generated files to declare.

use std::fmt;

use crate::{Context, Mat, Printer, Result};

/// What `print` writes to a new printer.
pub(crate) fn printed(
    ctx: &Context,
    print: impl FnOnce(Printer) -> Result<Printer>,
) -> Result<String> {
    print(Printer::new(ctx)?)?.str()
}

/// Writes an object's text, whatever the state of the budget.
///
/// A `fmt::Error` would make `to_string` panic, so an object that ISL cannot print shows why.
pub(crate) fn show(
    f: &mut fmt::Formatter<'_>,
    ctx: &Context,
    text: &dyn Fn() -> Result<String>,
) -> fmt::Result {
    match ctx.unmetered(text) {
        Ok(text) => f.pad(&text),
        Err(error) => write!(f, "<{error}>"),
    }
}

macro_rules! display {
    ($name:ident, $text:expr) => {
        impl std::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let text: fn(&$name) -> Result<String> = $text;
                show(f, &self.ctx(), &|| text(self))
            }
        }

        impl std::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({self})", stringify!($name))
            }
        }
    };
}

/// `Debug` for a type that ISL has no notation for.
macro_rules! opaque {
    ($name:ident) => {
        impl std::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}

macro_rules! from_str {
    ($name:ident) => {
        /// Parses in [this thread's default context](Context::for_thread).
        impl std::str::FromStr for $name {
            type Err = Error;

            #[inline]
            fn from_str(text: &str) -> Result<$name> {
                $name::parse(&Context::for_thread(), text)
            }
        }
    };
}

pub(crate) use {display, from_str, opaque};

impl Mat {
    fn text(&self) -> Result<String> {
        let row = |row| {
            let entry = |col| self.element_val(row, col)?.to_str();
            let entries: Result<Vec<_>> = (0..self.cols()?).map(entry).collect();
            Ok(format!("[{}]", entries?.join(",")))
        };
        let rows: Result<Vec<_>> = (0..self.rows()?).map(row).collect();
        Ok(format!("[{}]", rows?.join(",")))
    }
}

display!(Mat, Mat::text);
