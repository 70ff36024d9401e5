//! What debug information says of a function: where its loops and instructions stand in the user's
//! own code, and what its values are called there.
//!
//! The reader skips all of this. It is looked up in the text, for the functions that are reported on.

mod attachments;
mod files;
mod frames;
mod loops;
mod node;
mod transformed;
mod types;
mod variables;

use std::cell::OnceCell;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Module;
use super::metadata::Metadata;
use super::outline::{Definition, Outline};
use crate::ir::Function;
use crate::ir::cfg::LoopForest;
use attachments::Attachments;
pub(crate) use frames::Frame;
use frames::Frames;
pub(crate) use loops::LoopIdentity;
use node::Nodes;
pub(crate) use transformed::Pass;

/// A module's debug information, which the [report](crate::report) turns into positions and names.
/// Nothing is read until that asks. Threads can share it.
///
/// A position is the innermost one, along the chain of inlined calls, that lies in the user's own
/// code: not in the standard library of Rust, C++ or Julia, a package of cargo's or Julia's, or a
/// system header.
pub struct DebugInfo<'a> {
    module: &'a Module,
    libraries: Vec<String>,
    has_locations: OnceLock<bool>,
    index: OnceLock<Index<'a>>,
}

/// Where the module's nodes and functions stand in its text.
struct Index<'a> {
    metadata: Metadata<'a>,
    definitions: FxHashMap<String, Definition<'a>>,
}

impl<'a> DebugInfo<'a> {
    /// That of `module`, which need not have any.
    pub fn new(module: &'a Module) -> Self {
        let (has_locations, index) = Default::default();
        Self { module, libraries: Vec::new(), has_locations, index }
    }

    /// Also takes each file whose path contains `part` for a library's.
    #[must_use]
    pub fn with_library(mut self, part: &str) -> Self {
        self.libraries.push(part.replace('\\', "/"));
        self
    }

    /// Whether the module has a `!DILocation`, which each position and each variable needs.
    pub(crate) fn has_locations(&self) -> bool {
        let text = self.module.text().as_bytes();
        *self.has_locations.get_or_init(|| memchr::memmem::find(text, b"!DILocation").is_some())
    }

    /// What it says of `f`, which is nothing unless that is one of the module's functions.
    pub(crate) fn origins<'o>(&'o self, f: &'o Function) -> Origins<'o> {
        let text = self.module.text();
        let index = self.index.get_or_init(|| match Outline::read(text, self.module.scan) {
            Ok((outline, definitions)) => {
                let named = |own: Definition<'a>| (own.name.with_text(str::to_owned), own);
                let definitions = definitions.into_iter().map(named).collect();
                Index { metadata: outline.metadata, definitions }
            }
            Err(_) => Index { metadata: Metadata::new(text), definitions: FxHashMap::default() },
        });
        let nodes = Nodes::new(&index.metadata);
        let read = |definition| Attachments::read(text, definition, f, nodes);
        Origins {
            f,
            forest: LoopForest::new(f),
            nodes,
            frames: Frames::new(nodes, &self.libraries),
            attachments: index.definitions.get(f.name()).map(read).unwrap_or_default(),
            variables: OnceCell::new(),
            transformed: OnceCell::new(),
        }
    }
}

/// Where the parts of one function come from.
pub(crate) struct Origins<'a> {
    pub f: &'a Function,
    pub forest: LoopForest,
    nodes: Nodes<'a>,
    frames: Frames<'a>,
    attachments: Attachments<'a>,
    variables: OnceCell<variables::Variables>,
    transformed: OnceCell<FxHashMap<crate::ir::Block, Pass>>,
}

impl Origins<'_> {
    /// Where the instruction on this line of the IR stands in the source.
    pub fn at_line(&self, line: Option<u32>) -> Option<Frame> {
        frames::for_people(&self.chain_at(line)).cloned()
    }

    /// The frames of that instruction that are the user's own, innermost first; none if one of them
    /// has lost its line.
    pub fn own_frames(&self, line: Option<u32>) -> Vec<Frame> {
        let mut frames = self.chain_at(line);
        frames.retain(|frame| !frame.file.is_library);
        if frames.iter().any(|frame| frame.line == 0) { Vec::new() } else { frames }
    }

    /// The function that a frame lies in, by its symbol if debug information has that.
    pub fn function_of(&self, frame: &Frame) -> Option<String> {
        let subprogram = self.nodes.get(frame.subprogram?)?;
        subprogram.text("linkageName").or_else(|| subprogram.text("name"))
    }

    fn chain_at(&self, line: Option<u32>) -> Vec<Frame> {
        let location = line.and_then(|line| self.attachments.locations.get(&line));
        location.map_or_else(Vec::new, |&id| self.frames.chain(id))
    }
}
