//! Debug locations as chains of inlined calls.

use std::cell::RefCell;
use std::iter::successors;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::files::File;
use super::node::{MAX_LINKS, Nodes};

/// One `!DILocation`: where an instruction stands, or a call that it was inlined at.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub file: Rc<File>,
    /// 0 if an optimiser has merged instructions of several lines.
    pub line: u32,
    /// 0 if the compiler gives none.
    pub column: u32,
    pub subprogram: Option<u32>,
}

impl PartialEq for Frame {
    /// Inlining copies nodes, so their numbers do not tell.
    fn eq(&self, other: &Self) -> bool {
        (self.line, self.column, &self.file.path) == (other.line, other.column, &other.file.path)
    }
}

/// The frame to show of a chain: the innermost in the user's code, or else the outermost.
pub(super) fn for_people(chain: &[Frame]) -> Option<&Frame> {
    let mut own = chain.iter().filter(|frame| !frame.file.is_library).peekable();
    match own.peek() {
        Some(_) => own.find(|frame| frame.line != 0),
        None => chain.last().filter(|frame| frame.line != 0),
    }
}

/// A scope's file, and the `!DISubprogram` around it.
pub(super) type Scope = (Rc<File>, Option<u32>);

/// A location's own frame, and its `inlinedAt`.
type Link = (Frame, Option<u32>);

/// A `!DIFile`, and whether it is seen from a function that Julia compiled.
type FileKey = (u32, bool);

/// Reads each location and scope once.
pub(super) struct Frames<'a> {
    nodes: Nodes<'a>,
    libraries: &'a [String],
    links: RefCell<FxHashMap<u32, Option<Link>>>,
    scopes: RefCell<FxHashMap<u32, Option<Scope>>>,
    files: RefCell<FxHashMap<FileKey, Option<Rc<File>>>>,
}

impl<'a> Frames<'a> {
    pub fn new(nodes: Nodes<'a>, libraries: &'a [String]) -> Self {
        let (links, scopes, files) = Default::default();
        Self { nodes, libraries, links, scopes, files }
    }

    /// The frames of a location, innermost first. Any other node has none.
    pub fn chain(&self, id: u32) -> Vec<Frame> {
        let link = |id| self.links.borrow_mut().entry(id).or_insert_with(|| self.link(id)).clone();
        successors(link(id), |own| link(own.1?)).take(MAX_LINKS).map(|own| own.0).collect()
    }

    pub fn scope(&self, id: u32) -> Option<Scope> {
        self.scopes.borrow_mut().entry(id).or_insert_with(|| self.read_scope(id)).clone()
    }

    fn link(&self, id: u32) -> Option<Link> {
        let node = self.nodes.get(id).filter(|node| node.kind == "!DILocation")?;
        let (file, subprogram) = self.scope(node.link("scope")?)?;
        let [line, column] = ["line", "column"].map(|field| node.number(field).unwrap_or(0));
        Some((Frame { file, line, column, subprogram }, node.link("inlinedAt")))
    }

    fn read_scope(&self, id: u32) -> Option<Scope> {
        let get = |id| Some((id, self.nodes.get(id)?));
        let around = || successors(get(id), |own| get(own.1.link("scope")?)).take(MAX_LINKS);
        let file = around().find_map(|own| own.1.link("file"))?;
        let subprogram = around().find(|own| own.1.kind == "!DISubprogram");
        let symbol = subprogram.as_ref().and_then(|own| own.1.text("linkageName"));
        let compiled = symbol.is_some_and(|symbol| symbol.starts_with("julia_"));
        let read = || {
            let unit = subprogram.as_ref().and_then(|own| self.nodes.get(own.1.link("unit")?));
            let unit = unit.and_then(|unit| self.nodes.get(unit.link("file")?));
            File::new(&self.nodes.get(file)?, unit.as_ref(), compiled, self.libraries).map(Rc::new)
        };
        let file = self.files.borrow_mut().entry((file, compiled)).or_insert_with(read).clone()?;
        Some((file, subprogram.map(|own| own.0)))
    }
}
