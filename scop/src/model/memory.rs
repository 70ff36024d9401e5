//! Arrays and accesses, as callers see them.

use isl_safe::{Map, PwAff};

use crate::ir::Value;

/// The memory behind one base address, seen as elements in rows.
///
/// Element `[a, b, c]` with inner sizes `m` and `p` starts `((a * m + b) * p + c) * element_bytes`
/// bytes from the base. The first subscript may be negative. A region has one array for each base,
/// and two arrays may overlap.
///
/// Under [`Overlap::Assume`](crate::Overlap::Assume) it may instead be rows behind pointers: see
/// [`table`](Self::table). One that has no rows may have [`strides`](Self::strides).
#[derive(Clone, Debug)]
pub struct Array {
    pub(crate) name: String,
    pub(crate) base: Value,
    pub(crate) element_bytes: u64,
    pub(crate) inner_sizes: Vec<PwAff>,
    pub(crate) strides: Vec<PwAff>,
    pub(crate) table: Option<usize>,
    pub(crate) swapped_in_memory: bool,
}

impl Array {
    /// The name of its tuple, such as `MemRef_a`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The address of element 0, which is constant during a visit. Under
    /// [`Overlap::Assume`](crate::Overlap::Assume) there are two exceptions: it is one of the loads of
    /// a row's address if there is a [`table`](Self::table), or the array is
    /// [swapped in memory](Self::is_swapped_in_memory).
    pub fn base(&self) -> Value {
        self.base
    }

    /// Whether the base is a load in a nest that swaps what it reads, as `std::swap` does with two
    /// vectors. Element 0 is then at what the load's address holds when that nest is entered.
    pub fn is_swapped_in_memory(&self) -> bool {
        self.swapped_in_memory
    }

    /// For rows behind pointers, the position in [`Scop::arrays`](crate::Scop::arrays) of the array
    /// that holds their addresses, which does not change while the region loads them.
    ///
    /// An element's subscripts are then those of its row's address in that table, followed by those
    /// within the row. With `double **a`, `a[i][j]` is `MemRef_a_rows[i, j]`, `j` elements from the
    /// address in `MemRef_a[i]`. The element size and the inner sizes are those of one row.
    pub fn table(&self) -> Option<usize> {
        self.table
    }

    /// The size of an element. An access that is wider touches several.
    pub fn element_bytes(&self) -> u64 {
        self.element_bytes
    }

    /// The sizes of all dimensions but the first, as functions of the parameters.
    pub fn inner_sizes(&self) -> &[PwAff] {
        &self.inner_sizes
    }

    /// For `a[i * s + j * t]`, where only the run knows which stride is the longer: `s` and `t`, in
    /// elements and of either sign. Most arrays have none.
    ///
    /// Such an array has no inner sizes, and each [`Access::relation`] is to all of it. The
    /// [`Access::strided_relation`] has a subscript for each stride. If one of those is given for a
    /// write, then within [`accesses_valid`](crate::Scop::accesses_valid) different subscripts are
    /// different elements.
    pub fn strides(&self) -> &[PwAff] {
        &self.strides
    }
}

/// Whether memory is read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessKind {
    /// It is read.
    Read,
    /// It is written.
    Write,
}

/// One way in which an instruction touches memory. A copy or a call can have several.
#[derive(Clone, Debug)]
pub struct Access {
    pub(crate) instruction: Value,
    pub(crate) index: Option<usize>,
    pub(crate) kind: AccessKind,
    pub(crate) target: Option<(usize, Map)>,
    pub(crate) exact: bool,
    pub(crate) strided: Option<(Map, bool)>,
    /// The relation to the array taken as one row, if the access fits none of its rows.
    pub(crate) flat: Option<Map>,
    pub(crate) alternatives: Vec<Access>,
    /// Whether it has no array because it stands for a call's write to C's `errno`.
    pub(crate) only_errno: bool,
}

impl Access {
    /// The instruction.
    pub fn instruction(&self) -> Value {
        self.instruction
    }

    /// Its position among its block's loads and stores; `None` for a fill, a copy or a call.
    pub fn index(&self) -> Option<usize> {
        self.index
    }

    /// Whether it reads or writes.
    pub fn kind(&self) -> AccessKind {
        self.kind
    }

    /// The position of its array in [`Scop::arrays`](crate::Scop::arrays). `None` if the base is
    /// not known: it may touch any memory.
    pub fn array(&self) -> Option<usize> {
        self.target.as_ref().map(|target| target.0)
    }

    /// From an instance to the elements that it may touch. It is not restricted to the domain, and
    /// says nothing outside it.
    pub fn relation(&self) -> Option<&Map> {
        self.target.as_ref().map(|target| &target.1)
    }

    /// Where an access without an [`array`](Self::array) chooses among several, as with buffers that
    /// are swapped in each round: one access for each choice, whose relation has only the instances
    /// that may make it. Otherwise there are none.
    pub fn alternatives(&self) -> &[Access] {
        &self.alternatives
    }

    /// Its alternatives if it has any, and otherwise itself.
    pub(crate) fn cases(&self) -> &[Access] {
        if self.alternatives.is_empty() { std::slice::from_ref(self) } else { &self.alternatives }
    }

    /// Whether an instance that runs touches all of those elements.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// If its array has [strides](Array::strides): from an instance to the subscripts that it may
    /// touch. Element `[a, b]` starts `(a * s + b * t) * element_bytes` bytes from the base.
    /// Without any constraint it stands for every element, even one that is no such sum.
    pub fn strided_relation(&self) -> Option<&Map> {
        self.strided.as_ref().map(|strided| &strided.0)
    }

    /// Whether it has such a relation, and an instance that runs touches all that it gives.
    pub fn is_strided_exact(&self) -> bool {
        self.strided.as_ref().is_some_and(|strided| strided.1)
    }
}
