//! LLVM's textual IR, from typed pointers to LLVM 22, read without linking LLVM.
//!
//! ```
//! let module = scop::llvm::parse(
//!     "define i32 @next(i32 %n) {
//!        %sum = add nsw i32 %n, 1
//!        ret i32 %sum
//!      }",
//! )?;
//! let names: Vec<_> = module.functions().map(|function| function.name()).collect();
//! assert_eq!(names, ["next"]);
//! # Ok::<(), scop::llvm::ParseError>(())
//! ```
//!
//! Names lose their sigil and quotes and keep their escapes; an unnamed value or block is named by
//! its number. Each `load` and `store` is exactly one operation. An instruction that the reader
//! does not know is opaque, with every effect.

mod attributes;
mod error;
mod layout;
mod lexer;
mod lower;
mod metadata;
mod outline;
pub(crate) mod source;
#[cfg(test)]
mod tests;
mod types;
mod write;

use crate::ir::Function;
pub use error::{ErrorKind, ParseError};
use outline::{Outline, Scan};
pub use write::{Goal, NestReport, Outcome, Rewriter, Rewritten, interchange};

/// The longest text that is read: 2 GiB.
pub const MAX_TEXT_BYTES: usize = 1 << 31;

/// How deeply types and constant expressions may nest.
pub const MAX_NESTING: u32 = 256;

/// The widest integer type that is read, which is LLVM's own limit. Arithmetic is modelled up to
/// [`MAX_INT_BITS`](crate::ir::MAX_INT_BITS).
pub const MAX_WRITTEN_INT_BITS: u32 = 1 << 23;

/// The functions that a text defines, and the text.
#[derive(Clone, Debug)]
pub struct Module {
    text: String,
    functions: Vec<Function>,
    scan: Scan,
}

/// Reads a module.
///
/// # Errors
///
/// The place where the text is not LLVM IR, is not well formed, or passes a limit.
pub fn parse(text: &str) -> Result<Module, ParseError> {
    let (functions, scan) = read(text)?;
    Ok(Module { text: text.to_owned(), functions, scan })
}

impl Module {
    /// Like [`parse`], without a copy of the text.
    ///
    /// # Errors
    ///
    /// As for [`parse`].
    pub fn from_text(text: String) -> Result<Self, ParseError> {
        let (functions, scan) = read(&text)?;
        Ok(Self { text, functions, scan })
    }

    /// The text that it was read from.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Every defined function, in the order of the text.
    pub fn functions(
        &self,
    ) -> impl ExactSizeIterator<Item = &Function> + DoubleEndedIterator + Clone {
        self.functions.iter()
    }

    /// The defined function with this name.
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions().find(|function| function.name() == name)
    }
}

fn read(text: &str) -> Result<(Vec<Function>, Scan), ParseError> {
    let read = |scan| {
        let (mut outline, definitions) = Outline::read(text, scan)?;
        let mut functions = Vec::with_capacity(definitions.len());
        for definition in definitions {
            functions.push(lower::function(&mut outline, definition, None)?);
        }
        Ok((functions, scan))
    };
    read(Scan::Margin)
        .or_else(|_| read(Scan::Brackets))
        .map_err(|fault: error::Fault| fault.locate(text))
}
