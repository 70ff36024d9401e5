//! What a function's new code adds to its module: metadata, declarations and functions.

use super::surroundings::Surroundings;
use crate::program::Refusal;

/// Each function numbers its metadata in a range of its own, so the text is the same on any number
/// of threads.
const IDS_PER_FUNCTION: u32 = 1 << 12;

#[derive(Clone, Default)]
pub(super) struct Additions {
    ids: std::ops::Range<u32>,
    /// Lines to follow the function.
    pub definitions: String,
    /// Each function that is called, and its declaration.
    pub calls: Vec<(String, String)>,
    /// The bits of the widest vector in the function itself.
    pub vector_bits: u32,
}

impl Additions {
    /// For the function at this position.
    pub fn new(surroundings: &Surroundings, function: usize) -> Self {
        let first = u32::try_from(function).ok().and_then(|own| own.checked_mul(IDS_PER_FUNCTION));
        let first = first.map_or(u32::MAX, |own| own.saturating_add(surroundings.free_metadata()));
        Self { ids: first..first.saturating_add(IDS_PER_FUNCTION), ..Self::default() }
    }

    /// Defines a node, whose text may name the node itself. Returns that name, such as `!7`.
    pub fn metadata(&mut self, text: impl FnOnce(&str) -> String) -> Result<String, Refusal> {
        let name = format!("!{}", self.ids.next().ok_or(Refusal::Text("so much metadata"))?);
        self.definitions += &format!("{name} = {}\n", text(&name));
        Ok(name)
    }

    /// Notes that `@name` is called.
    pub fn call(&mut self, result: &str, name: &str, parameters: &str) {
        if self.calls.iter().all(|own| own.0 != name) {
            self.calls.push((name.to_owned(), format!("declare {result} @{name}({parameters})")));
        }
    }
}
