//! Which flags, attributes and metadata stay true of a copy of an instruction.
//!
//! These lists hold what is known to be safe as of LLVM 22. An unknown flag or attribute may change
//! how a call is made, so it can be neither kept nor dropped, and its nest is left alone. Unknown
//! metadata is dropped, which LLVM always allows.

use super::lexer::{Cursor, Token};
use super::source::Span;

/// The attachments that stay true of a copy in another place and order.
pub(super) const KEPT_METADATA: [&str; 2] = ["!dbg", "!tbaa"];

/// What `fast` allows, less `nnan` and `ninf`.
pub(super) const FAST_WITHOUT_POISON: &str = "reassoc nsz arcp contract afn";

/// When a copy keeps a flag, or an attribute of a call's result or argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keep {
    /// It is part of the calling convention, or a permission that promises nothing.
    Always,
    /// It promises something of the operands or the result. That holds for a copy which has the
    /// operands that the original had, but not under another guard or in a reordered reduction.
    WithSameOperands,
    /// It promises something of memory at the time of the original.
    Never,
}

/// `None` for a word that is not known.
pub(super) fn keep(word: &str) -> Option<Keep> {
    Some(match word {
        "reassoc" | "nsz" | "arcp" | "contract" | "afn" => Keep::Always,
        "zeroext" | "signext" | "noext" | "inreg" | "byval" | "byref" | "sret" | "nest"
        | "elementtype" | "swiftself" | "swiftasync" | "alignstack" | "immarg" | "addrspace" => {
            Keep::Always
        }
        "nsw" | "nuw" | "exact" | "disjoint" | "nneg" | "samesign" | "inbounds" | "nusw"
        | "inrange" | "nnan" | "ninf" | "fast" => Keep::WithSameOperands,
        "noundef" | "nonnull" | "align" | "range" | "nofpclass" | "noalias" | "returned"
        | "captures" | "nocapture" | "nofree" | "readnone" | "readonly" | "writeonly"
        | "allocalign" | "allocptr" => Keep::WithSameOperands,
        "dereferenceable"
        | "dereferenceable_or_null"
        | "writable"
        | "initializes"
        | "dead_on_return"
        | "dead_on_unwind" => Keep::Never,
        _ if is_calling_convention(word) => Keep::Always,
        _ => return None,
    })
}

/// Such as `fastcc`, `cc10`, either word of `cc 10`, `spir_func` or `aarch64_vector_pcs`.
fn is_calling_convention(word: &str) -> bool {
    let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let targets = ["aarch64_", "amdgpu_", "ptx_", "spir_"];
    stem.is_empty() || stem.ends_with("cc") || targets.iter().any(|start| word.starts_with(start))
}

/// Whether a word after a function's arguments is known to leave its calls free to be copied.
pub(super) fn allows_copies(word: &str) -> bool {
    let families = ["sanitize_", "nosanitize_", "ssp", "coro_", "$"];
    matches!(
        word,
        // Not attributes, but they stand among them.
        "unnamed_addr" | "local_unnamed_addr" | "addrspace" | "section" | "partition" | "comdat"
        | "align" | "gc"
        // What the function does.
        | "allockind" | "allocsize" | "mustprogress" | "nocallback" | "nocreateundeforpoison"
        | "nodivergencesource" | "nofree" | "norecurse" | "noreturn" | "null_pointer_is_valid"
        | "strictfp" | "vscale_range" | "presplitcoroutine"
        // How to optimise it.
        | "alwaysinline" | "builtin" | "cold" | "hot" | "inlinehint" | "minsize" | "nobuiltin"
        | "noinline" | "nomerge" | "noprofile" | "optdebug" | "optforfuzzing" | "optnone"
        | "optsize" | "skipprofile"
        // How to compile it.
        | "alignstack" | "disable_sanitizer_instrumentation" | "fn_ret_thunk_extern"
        | "hybrid_patchable" | "jumptable" | "naked" | "nocf_check" | "noimplicitfloat"
        | "nonlazybind" | "noredzone" | "safestack" | "shadowcallstack"
        | "speculative_load_hardening" | "uwtable"
    ) || word.starts_with(|c: char| c.is_ascii_digit())
        || families.iter().any(|start| word.starts_with(start))
}

/// Whether a function's signature makes some arguments or results undefined behaviour. A copy of a
/// call can drop its own attributes, but not these.
pub(super) fn demands_of_values(text: &str, signature: Span) -> bool {
    let mut cursor = Cursor::new(&text[..signature.end], signature.start, 0);
    let words = std::iter::from_fn(|| (cursor.token != Token::End).then(|| cursor.take()));
    words.into_iter().any(|word| word == "noundef" || keep(word) == Some(Keep::Never))
}
