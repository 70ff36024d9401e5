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
//! Names lose their sigil and quotes and keep their escapes, though `@"\61"` and `@a` are one
//! global. An unnamed value or block is named by its number. Each `load` and `store` is exactly one
//! operation. An instruction that the reader does not know is opaque, with every effect.

mod aliasing;
mod attributes;
#[cfg(feature = "serde")]
pub(crate) mod debug;
mod error;
mod lanewise;
mod layout;
mod lexer;
mod libm;
mod lower;
mod metadata;
mod name;
mod outline;
mod qualifiers;
pub(crate) mod source;
#[cfg(test)]
mod tests;
mod types;
mod write;

use crate::ir::Function;
#[cfg(feature = "serde")]
pub use debug::DebugInfo;
pub use error::{ErrorKind, ParseError};
use outline::{Definition, Failure, Outline, Scan};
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
    unread: Vec<UnreadFunction>,
    scan: Scan,
}

/// A function that [`Module::from_text_lenient`] left out.
#[derive(Clone, Debug)]
pub struct UnreadFunction {
    name: String,
    error: ParseError,
    /// Where its `define` or `declare` stands.
    offset: usize,
}

impl UnreadFunction {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The first mistake in it.
    pub fn error(&self) -> &ParseError {
        &self.error
    }
}

/// Reads a module.
///
/// # Errors
///
/// The place where the text is not LLVM IR, is not well formed, or passes a limit.
pub fn parse(text: &str) -> Result<Module, ParseError> {
    Ok(Module { text: text.to_owned(), ..read(text)?.whole()? })
}

impl Module {
    /// Like [`parse`], without a copy of the text.
    ///
    /// # Errors
    ///
    /// As for [`parse`].
    pub fn from_text(text: String) -> Result<Self, ParseError> {
        Self::from_text_lenient(text)?.whole()
    }

    /// Like [`from_text`](Self::from_text), but a function that cannot be read costs only itself.
    /// It is listed in [`unread`](Self::unread), and a rewrite leaves its text as it is.
    ///
    /// ```
    /// let text = "define void @good() {\n ret void\n}\ndefine void @bad() {\n ret i8 %ghost\n}";
    /// let module = scop::llvm::Module::from_text_lenient(text.to_owned())?;
    /// assert!(module.function("good").is_some());
    /// assert_eq!((module.unread()[0].name(), module.unread()[0].error().line()), ("bad", 5));
    /// # Ok::<(), scop::llvm::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A mistake outside the functions, or one that leaves it unclear where a function ends.
    pub fn from_text_lenient(text: String) -> Result<Self, ParseError> {
        let module = read(&text)?;
        Ok(Self { text, ..module })
    }

    /// The functions that could not be read, in the order of the text.
    pub fn unread(&self) -> &[UnreadFunction] {
        &self.unread
    }

    fn whole(self) -> Result<Self, ParseError> {
        match self.unread.first() {
            Some(first) => Err(first.error.clone()),
            None => Ok(self),
        }
    }

    /// The text that it was read from.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Every defined function that was read, in the order of the text.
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

/// A module that lacks its text. The quick scan is right if every function can be read after it.
fn read(text: &str) -> Result<Module, ParseError> {
    let quick = match read_after(Scan::Margin, text) {
        Ok(module) if module.unread.is_empty() => return Ok(module),
        other => other,
    };
    // A bracket that is missing in one body derails the careful scan, but not the quick one.
    read_after(Scan::Brackets, text).or_else(|fault| quick.map_err(|_| fault.locate(text)))
}

fn read_after(scan: Scan, text: &str) -> Result<Module, error::Fault> {
    let (mut outline, definitions) = Outline::read(text, scan)?;
    let mut failures = std::mem::take(&mut outline.failures);
    let mut functions = Vec::with_capacity(definitions.len());
    for definition @ Definition { name, start, .. } in definitions {
        match lower::function(&mut outline, definition, None) {
            Ok(function) => functions.push(function),
            Err(fault) => failures.push(Failure { name, start, fault }),
        }
    }
    failures.sort_by_key(|failure| failure.start);
    let unread = failures.into_iter().map(|Failure { name, start, fault }| UnreadFunction {
        name: name.with_text(str::to_owned),
        error: fault.locate_after(text, start),
        offset: start.0,
    });
    Ok(Module { text: String::new(), functions, unread: unread.collect(), scan })
}
