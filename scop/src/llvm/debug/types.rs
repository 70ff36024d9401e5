//! Finding the field of a variable that some bits are.

use std::iter::successors;

use super::attachments::Bits;
use super::node::{MAX_LINKS, Node, Nodes};

/// A variable or a part of one, as the source would write it.
#[derive(Clone)]
pub(super) struct Path {
    pub text: String,
    /// Its type's node.
    ty: Option<u32>,
    /// Whether it goes on into a library's container, whose names say nothing to its user:
    /// `v.buf.inner.ptr` is `v`.
    is_hidden: bool,
}

impl Path {
    pub fn new(text: String, ty: Option<u32>) -> Self {
        Self { text, ty, is_hidden: false }
    }
}

impl<'a> Nodes<'a> {
    /// The field, or the element, of `whole` that is `bits`.
    pub(super) fn part(self, whole: Path, bits: Bits) -> Option<Path> {
        self.descend(whole, ".", bits)
    }

    /// The same of what `pointer` points to: `m->w` in C, `self.w` in Rust, or `*len`.
    pub(super) fn behind(self, pointer: &Path, bits: Bits) -> Option<Path> {
        let ty = self.unqualified(pointer.ty?)?;
        // Only rustc names its pointer types.
        let (dot, star) = match ty.word("tag")? {
            "DW_TAG_pointer_type" if ty.word("name").is_none() => ("->", "*"),
            "DW_TAG_pointer_type" => (".", "*"),
            "DW_TAG_reference_type" | "DW_TAG_rvalue_reference_type" => (".", ""),
            _ => return None,
        };
        let target = ty.link("baseType")?;
        let (inner, name) = (self.unqualified(target)?, &pointer.text);
        let size = inner.number::<u64>("size").filter(|&size| size > 0)?;
        let (index, bits) = (bits.offset / size, Bits { offset: bits.offset % size, ..bits });
        let (text, dot) = match (index, inner.kind) {
            (0, "!DICompositeType") if !pointer.is_hidden => (name.clone(), dot),
            (0, _) if !pointer.is_hidden => (format!("{star}{name}"), "."),
            // A reference is to one object, so this is a field of whatever holds that.
            _ if dot == "." && !pointer.is_hidden => return None,
            _ => (format!("{name}[{index}]"), "."),
        };
        self.descend(Path::new(text, Some(target)), dot, bits)
    }

    fn descend(self, mut path: Path, mut dot: &str, mut bits: Bits) -> Option<Path> {
        for _ in 0..MAX_LINKS {
            let ty = self.unqualified(path.ty?)?;
            let elements = ty.link("elements").map_or_else(Vec::new, |id| self.elements(id));
            match ty.word("tag") {
                Some("DW_TAG_array_type") if elements.len() == 1 => {
                    path.ty = ty.link("baseType");
                    let size = self.size(path.ty?).filter(|&size| size > 0)?;
                    path.text += &format!("[{}]", bits.offset / size);
                    bits.offset %= size;
                }
                // clang leaves out the fields of a class that is never constructed here.
                Some("DW_TAG_class_type") if elements.is_empty() => {
                    ty.text("name")?.starts_with("vector<").then_some(())?;
                    let field = ["", ".end()"].get((bits.offset / bits.size.max(1)) as usize)?;
                    return Some(Path::new(path.text + field, None));
                }
                Some("DW_TAG_structure_type" | "DW_TAG_class_type") => {
                    let (member, offset) = self.member(&elements, bits)?;
                    (path.ty, bits.offset) = (member.link("baseType"), bits.offset - offset);
                    let Some(name) = member.text("name") else { continue };
                    let owner = ty.text("name").unwrap_or_default();
                    path.is_hidden |= is_private(&owner, &name);
                    let own = name.trim_start_matches("__");
                    let shown = if path.is_hidden { accessor(&name) } else { Some(own) };
                    let Some(shown) = shown else { continue };
                    path.text += &format!("{dot}{shown}");
                }
                _ => {
                    return (bits.offset == 0
                        && ty.number("size").unwrap_or(bits.size) == bits.size)
                        .then_some(path);
                }
            }
            dot = ".";
        }
        None
    }

    /// The field or base class that holds `bits`, and its offset.
    fn member(self, elements: &[u32], bits: Bits) -> Option<(Node<'a>, u64)> {
        elements.iter().filter_map(|&id| self.get(id)).find_map(|member| {
            let size: u64 = match member.word("tag")? {
                "DW_TAG_member" => member.number("size")?,
                // An empty base class has the size of a byte, which no wider field lies in.
                "DW_TAG_inheritance" => self.size(member.link("baseType")?)?,
                _ => return None,
            };
            let offset = member.number("offset").unwrap_or(0);
            (bits.offset.checked_sub(offset)?.checked_add(bits.size)? <= size)
                .then_some((member, offset))
        })
    }

    fn size(self, ty: u32) -> Option<u64> {
        self.unqualified(ty)?.number("size")
    }

    /// A type without its typedefs and qualifiers.
    fn unqualified(self, ty: u32) -> Option<Node<'a>> {
        const TRANSPARENT: [&str; 4] =
            ["DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_restrict_type"];
        let is_own =
            |node: &Node<'_>| node.word("tag").is_none_or(|tag| !TRANSPARENT.contains(&tag));
        let bases = successors(self.get(ty), |node| self.get(node.link("baseType")?));
        bases.take(MAX_LINKS).find(is_own)
    }
}

/// Whether a field is an internal of the standard library: of a slice, a `Vec` or a `std::vector`.
fn is_private(owner: &str, field: &str) -> bool {
    const RUST: [&str; 7] = ["&", "*", "Vec<", "Box<", "alloc::boxed::Box<", "NonNull<", "Unique<"];
    // Rust's tuples have `__0`.
    let is_reserved = field.strip_prefix("__").is_some_and(|rest| rest.parse::<u32>().is_err());
    RUST.iter().any(|start| owner.starts_with(start)) || field.starts_with("_M_") || is_reserved
}

/// How a user reads such a field, if it is more than the way to the data.
fn accessor(field: &str) -> Option<&'static str> {
    Some(match field {
        "len" | "length" => "len()",
        "cap" => "capacity()",
        "_M_finish" | "__end_" => "end()",
        "_M_string_length" | "_M_extent_value" | "_M_len" | "_M_size" | "__size_" => "size()",
        _ => return None,
    })
}
