//! Places in the source program, as plain data.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A place in the user's own code, outside the libraries that were inlined into it. It prints as
/// `file:line`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Position {
    /// The file, from the directory that the compiler ran in if it lies under that.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1, if the compiler gives one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// Whether it lies in a library after all, since none of the user's code is around it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub library: bool,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// What an optimiser has done to a loop, or to one inside it, that makes it hard to model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Transformed {
    /// It was unrolled by a count that leaves a remainder, or is that remainder.
    Unrolled,
    /// It was vectorised, or is the scalar remainder.
    Vectorized,
}

impl fmt::Display for Transformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unrolled => "unrolled",
            Self::Vectorized => "vectorised",
        })
    }
}
