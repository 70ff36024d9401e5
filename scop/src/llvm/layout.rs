//! The target's data layout: how wide pointers are and how scalars are aligned.

use std::collections::BTreeMap;

use crate::ir::MAX_INT_BITS;

/// The pointers of one address space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pointer {
    pub bits: u32,
    pub align: u64,
    index_bits: u32,
}

impl Pointer {
    /// Whether a pointer is just a number that offsets are added to, with no further bits.
    pub fn is_plain(self) -> bool {
        self.bits == self.index_bits && self.bits <= MAX_INT_BITS
    }
}

/// Alignments are the ABI's, in bytes, by width in bits.
#[derive(Debug)]
pub(super) struct DataLayout {
    /// Those of address space 0, and of any other that is not listed.
    default_pointer: Pointer,
    pointers: BTreeMap<u32, Pointer>,
    integers: BTreeMap<u64, u64>,
    floats: BTreeMap<u64, u64>,
    vectors: BTreeMap<u64, u64>,
    pub aggregate_align: u64,
    /// The address space of functions.
    pub program_space: u32,
    /// That of the stack.
    pub stack_space: u32,
    /// That of global variables, unless they say otherwise.
    global_space: u32,
    /// The address spaces that have names, as in `p2(global):32:32`.
    named_spaces: BTreeMap<Vec<u8>, u32>,
}

impl Default for DataLayout {
    fn default() -> Self {
        Self {
            default_pointer: Pointer { bits: 64, align: 8, index_bits: 64 },
            pointers: BTreeMap::new(),
            integers: [(8, 1), (16, 2), (32, 4), (64, 4)].into(),
            floats: BTreeMap::new(),
            vectors: BTreeMap::new(),
            aggregate_align: 1,
            program_space: 0,
            stack_space: 0,
            global_space: 0,
            named_spaces: BTreeMap::new(),
        }
    }
}

impl DataLayout {
    /// Reads the string of `target datalayout`. `None` if a part that matters here is malformed.
    pub fn parse(text: &str) -> Option<Self> {
        let mut layout = Self::default();
        for part in text.split('-') {
            let Some((kind @ ("p" | "i" | "f" | "v" | "a" | "P" | "A" | "G"), rest)) =
                part.split_at_checked(1)
            else {
                continue;
            };
            // Letters after `p` mark pointers that are not plain numbers.
            let fields = rest.trim_start_matches(['u', 'e']);
            let marked = fields.len() < rest.len();
            let (fields, name) = match fields.split_once('(').filter(|_| kind == "p") {
                Some((space, rest)) => {
                    let (name, sizes) = rest.split_once(')')?;
                    ([space, sizes].concat(), Some(name))
                }
                None => (fields.to_owned(), None),
            };
            let numbers = (fields.split(':'))
                .map(|field| if field.is_empty() { Some(0) } else { field.parse().ok() })
                .collect::<Option<Vec<u32>>>()?;
            layout.named_spaces.extend(name.map(|name| (name.into(), numbers[0])));
            let align = |at: usize| numbers.get(at).map(|&bits| u64::from(bits / 8).max(1));
            match kind {
                "p" => {
                    let bits = *numbers.get(1).filter(|&&bits| bits > 0)?;
                    let index_bits = if marked { 0 } else { *numbers.get(4).unwrap_or(&bits) };
                    let pointer = Pointer { bits, align: align(2)?, index_bits };
                    match numbers[0] {
                        0 => layout.default_pointer = pointer,
                        space => _ = layout.pointers.insert(space, pointer),
                    }
                }
                "i" => _ = layout.integers.insert(numbers[0].into(), align(1)?),
                "f" => _ = layout.floats.insert(numbers[0].into(), align(1)?),
                "v" => _ = layout.vectors.insert(numbers[0].into(), align(1)?),
                "a" => layout.aggregate_align = align(1)?,
                "A" => layout.stack_space = numbers[0],
                "G" => layout.global_space = numbers[0],
                _ => layout.program_space = numbers[0],
            }
        }
        Some(layout)
    }

    /// The number of the address space in `addrspace("name")`.
    pub fn named_space(&self, name: &[u8]) -> Option<u32> {
        match name {
            b"A" => Some(self.stack_space),
            b"G" => Some(self.global_space),
            b"P" => Some(self.program_space),
            _ => self.named_spaces.get(name).copied(),
        }
    }

    pub fn pointer(&self, space: u32) -> Pointer {
        match space {
            0 => self.default_pointer,
            _ => *self.pointers.get(&space).unwrap_or(&self.default_pointer),
        }
    }

    /// That of the next listed width, or else of the widest.
    pub fn integer_align(&self, bits: u64) -> u64 {
        let listed = self.integers.range(bits..).next().or_else(|| self.integers.last_key_value());
        listed.map_or(1, |(_, &align)| align)
    }

    pub fn float_align(&self, bits: u64) -> u64 {
        self.floats.get(&bits).copied().unwrap_or_else(|| natural_align(bits))
    }

    pub fn vector_align(&self, bits: u64) -> u64 {
        self.vectors.get(&bits).copied().unwrap_or_else(|| natural_align(bits))
    }
}

fn natural_align(bits: u64) -> u64 {
    bits.div_ceil(8).next_power_of_two()
}
