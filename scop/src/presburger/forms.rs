//! The rows that some of ISL's objects were made from. They spare reading such an object back, and
//! give its text several times as fast as ISL does.

use std::fmt;
use std::rc::Rc;

use isl_safe::{PwAff, Set};
use rustc_hash::FxHashMap;

use super::FIRST_COUNTER;
use super::small::{Polyhedron, Row, columns_in, print_number};

/// A union of polyhedra in a space.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Form {
    pub pieces: Rc<[Polyhedron]>,
    /// The positions of its parameters among the region's, as bits.
    pub parameters: u32,
    /// How many counters it has; `None` for a set of parameters.
    pub dims: Option<usize>,
}

/// Objects are known by their addresses. The table holds each, so that no other gets its address, and
/// ISL copies it before any change.
#[derive(Default)]
pub(crate) struct Forms {
    /// Of the region's parameters.
    pub(super) names: Vec<Box<str>>,
    sets: FxHashMap<usize, (Set, Form)>,
    functions: FxHashMap<usize, (PwAff, Form, Row)>,
}

impl fmt::Debug for Forms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Forms").finish_non_exhaustive()
    }
}

impl Forms {
    pub(super) fn add_set(&mut self, set: &Set, form: Form) {
        self.sets.insert(set.as_raw().addr(), (set.clone(), form));
    }

    pub(super) fn add_function(&mut self, function: &PwAff, domain: Form, value: Row) {
        self.functions.insert(function.as_raw().addr(), (function.clone(), domain, value));
    }

    pub(super) fn of_set(&self, set: &Set) -> Option<&Form> {
        self.sets.get(&set.as_raw().addr()).map(|known| &known.1)
    }
}

#[cfg_attr(not(any(test, feature = "serde")), expect(dead_code, reason = "only reports print"))]
impl Forms {
    /// What ISL would print for `set`, were its tuple called `name`.
    pub fn set_text(&self, set: &Set, name: &str) -> Option<String> {
        self.text(self.of_set(set)?, name, None)
    }

    /// What it would print for `function + offset`.
    pub fn function_text(&self, function: &PwAff, offset: i32) -> Option<String> {
        let (_, domain, value) = self.functions.get(&function.as_raw().addr())?;
        self.text(domain, "", Some(value.plus(offset)))
    }

    /// `[n] -> { name[i0] -> [(value)] : 0 <= i0 < n }`, if the form is one piece without equalities.
    fn text(&self, form: &Form, name: &str, value: Option<Row>) -> Option<String> {
        /// Enough for most domains.
        const BYTES: usize = 128;
        let [points] = &form.pieces[..] else { return None };
        let mut text = points.is_printable().then(|| String::with_capacity(BYTES))?;
        let column_name = |text: &mut String, column: usize| match column.checked_sub(FIRST_COUNTER)
        {
            Some(depth) => {
                text.push('i');
                print_number(depth as i128, text);
            }
            None => text.push_str(&self.names[column]),
        };
        let tuple = |text: &mut String, columns: &mut dyn Iterator<Item = usize>| {
            text.push('[');
            for (at, column) in columns.enumerate() {
                text.push_str(if at > 0 { ", " } else { "" });
                column_name(text, column);
            }
            text.push(']');
        };
        if form.parameters != 0 {
            tuple(&mut text, &mut columns_in(form.parameters));
            text.push_str(" -> ");
        }
        text.extend(["{ ", name]);
        if let Some(dims) = form.dims {
            tuple(&mut text, &mut (FIRST_COUNTER..FIRST_COUNTER + dims));
        }
        if let Some(value) = value {
            text.push_str(if form.dims.is_some() { " -> [(" } else { "[(" });
            value.print(&mut text, &column_name);
            text.push_str(")]");
        }
        if !points.is_universe() || (form.dims.is_none() && value.is_none()) {
            text.push_str(" : ");
            points.print(&mut text, &column_name);
        }
        Some(text + " }")
    }
}
