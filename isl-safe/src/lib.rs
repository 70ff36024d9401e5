#![doc = include_str!("../README.md")]

mod access;
mod arrays;
#[cfg(feature = "num-bigint")]
mod bigint;
mod budget;
mod call;
mod callback;
mod cancel;
mod context;
mod count;
mod enums;
mod equality;
mod error;
mod expr;
mod graph;
mod guard;
mod handle;
mod hooks;
mod id;
mod items;
mod key;
pub mod limits;
mod marks;
mod names;
mod operators;
mod parallel;
mod points;
mod portable;
mod printing;
mod relay;
mod same;
mod text;
mod tiling;
mod unions;
mod val;
mod view;
mod widen;

// The names and signatures are ISL's, and one template serves every function.
#[allow(
    unused_unsafe,
    clippy::redundant_closure,
    clippy::should_implement_trait,
    clippy::too_many_arguments,
    clippy::wrong_self_convention
)]
#[rustfmt::skip]
mod generated;

pub use access::{AccessInfo, Dependence, Flow, Restriction};
pub use cancel::CancelHandle;
pub use context::{Context, version};
pub use enums::{
    AstExprType, AstLoopType, AstNodeType, AstOp, BoundAlgorithm, DimType, Fold, Format,
    ScheduleAlgorithm, ScheduleNodeType, SeparationBounds, YamlStyle,
};
pub use error::{Error, ErrorKind, Result};
pub use expr::{AffCond, AffExpr, AffTuple, Subscripts};
pub use generated::*;
pub use hooks::HookedBuild;
pub use isl_sys::PATCHED;
pub use items::Items;
pub use key::Key;
pub use names::{Alignable, NamedDims, align_two};
pub use portable::{Portable, ToPortable};
pub use printing::AstPrintOptions;
pub use relay::ErrorRelay;
#[doc(hidden)]
pub use same::difference;
pub use unions::UnionPart;
pub use view::{AstExprView, AstNodeView, ScheduleNodeView};

/// What the generated files, and others that touch many types, import.
mod internal {
    pub(crate) use std::cmp::Ordering;
    pub(crate) use std::ffi::{c_int, c_void};
    pub(crate) use std::ptr::{NonNull, null_mut};

    pub(crate) use isl_sys as sys;

    pub(crate) use crate::call::Call;
    pub(crate) use crate::callback::Closure;
    pub(crate) use crate::enums::*;
    pub(crate) use crate::generated::*;
    pub(crate) use crate::handle::{Counted, Handle, copy_again, counted, handle};
    pub(crate) use crate::items::{Items, gather, keep, list};
    pub(crate) use crate::text::{display, from_str, opaque, printed, show};
    pub(crate) use crate::{Context, Error, ErrorKind, Result};
}
