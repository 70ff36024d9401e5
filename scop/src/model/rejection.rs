//! A loop that has no exact model, as callers see it.

use std::fmt;

use super::Scop;
use crate::ir::{Block, Function, Location};
use crate::rejection::{Cause, Culprit, Reason};

/// A loop that is in no region or is not exact, and why.
#[derive(Clone, Debug)]
pub struct Rejection {
    header: Block,
    tag: u64,
    cause: Cause,
    location: Location,
    pub(crate) message: String,
    pub(crate) outline: Option<Box<Scop>>,
}

/// A cause in words, with the name of what it blames.
pub(super) fn describe(f: &Function, cause: Cause) -> String {
    let subject = match cause.culprit {
        Culprit::Value(value) => f.value_label(value),
        Culprit::Terminator(block) => format!("the branch of {}", f.block_name(block)),
        Culprit::Loop(block) => format!("the loop at {}", f.block_name(block)),
    };
    format!("{subject} {}", cause.reason.text())
}

impl Rejection {
    pub(crate) fn new(f: &Function, header: Block, cause: Cause) -> Self {
        let location = match cause.culprit {
            Culprit::Value(value) => f.value_location(value),
            Culprit::Terminator(block) => f.terminator_location(block),
            Culprit::Loop(block) => f.block_location(block),
        };
        let message = describe(f, cause);
        Self { header, tag: f.block_tag(header), cause, location, message, outline: None }
    }

    /// The loop's header. For an irreducible cycle, one of its entries.
    pub fn header(&self) -> Block {
        self.header
    }

    /// The front end's own id for the header.
    pub fn tag(&self) -> u64 {
        self.tag
    }

    /// The kind of reason.
    pub fn reason(&self) -> Reason {
        self.cause.reason
    }

    /// The instruction to blame.
    pub fn culprit(&self) -> Culprit {
        self.cause.culprit
    }

    /// Where that instruction stands.
    pub fn location(&self) -> Location {
        self.location
    }

    /// The reason in words, with the instruction's name.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Another model of the loop, which says more of it. It shares blocks with the listed regions.
    ///
    /// - If the loop is in no region: its whole nest, if that bounds its count. See
    ///   [`Loop::max_trip_count`](crate::Loop::max_trip_count). Where only the bounds of an inner
    ///   loop are data, the count is exact and there are accesses.
    /// - If it is in one: a region inside that, in which the data that bounds it are parameters.
    ///   That may hold later loops too. See [`Nesting`](crate::Nesting).
    pub fn outline(&self) -> Option<&Scop> {
        self.outline.as_deref()
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Rejection {}
