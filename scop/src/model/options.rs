//! What a caller can choose.

use crate::scev::SurvivingFreezes;

/// How domains are built.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Propagates conditions along edges, for any reducible control flow.
    #[default]
    Exact,
    /// Builds the sets of Polly's trip-count patch: see [`patch`](crate::patch). Where one differs
    /// from what runs, `valid` is narrowed or the statement is not exact.
    Patch,
}

/// What to do with arithmetic that can wrap for some parameters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrapping {
    /// Models the wrap, and assumes it away only if that exhausts the budget.
    #[default]
    Model,
    /// Takes the parameters for which a value of 32 bits or more wraps out of `valid`. The domains
    /// are simpler.
    Assume,
}

/// What to do with a check in a loop that panics or aborts if it fails, such as a bounds check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Panics {
    /// Models the exit, and assumes it away only if the nest would be rejected for it.
    #[default]
    Model,
    /// Takes the parameters for which it may fail out of `valid`, and treats its nest as with
    /// [`Wrapping::Assume`]. The domains are those that the loops would have without it.
    /// [`Method::Patch`] ignores this.
    Assume,
}

/// What to do with a load in a loop that gives the same value each time unless a store of the loop
/// overlaps it, such as the bound in `i < *len`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overlap {
    /// Takes it as data that may change, unless the IR rules the overlap out.
    #[default]
    Model,
    /// Takes it as a parameter or a base, and rows behind pointers as [one array](crate::Array::table).
    /// Where checks are assumed not to panic, so are those on data, such as on a row's length.
    /// The region's promise then also rests on its [`assumed_apart`](crate::Scop::assumed_apart) and
    /// [`assumed_checks`](crate::Scop::assumed_checks).
    Assume,
}

/// Which of two regions is listed, where a loop and one inside it each have a trip count but no
/// region holds both, as in a sparse matrix. The other is a [rejection's
/// outline](crate::Rejection::outline).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Nesting {
    /// That of the inner loop, whose bounds are its parameters.
    #[default]
    Inner,
    /// That of the whole nest, in which the inner loop is a black box.
    Outer,
}

/// The settings of an analysis.
///
/// ```
/// use scop::{Method, Options};
///
/// let options = Options::default().with_method(Method::Patch).with_accesses(false);
/// assert_eq!(options.method(), Method::Patch);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub(crate) method: Method,
    pub(crate) allow_non_scev_backedge_taken_count: bool,
    pub(crate) wrapping: Wrapping,
    pub(crate) panics: Panics,
    pub(crate) overlap: Overlap,
    /// Whether the caller has chosen that.
    pub(crate) chose_overlap: bool,
    pub(crate) nesting: Nesting,
    pub(crate) budget: u64,
    pub(crate) accesses: bool,
    pub(crate) values: bool,
    /// Whether new code is to be made from the model. An inner loop that no valid run enters is
    /// then simply one that never runs.
    pub(crate) for_rewriting: bool,
    pub(crate) surviving_freezes: SurvivingFreezes,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::default(),
            allow_non_scev_backedge_taken_count: true,
            wrapping: Wrapping::default(),
            panics: Panics::default(),
            overlap: Overlap::default(),
            chose_overlap: false,
            nesting: Nesting::default(),
            budget: Self::DEFAULT_BUDGET,
            accesses: true,
            values: false,
            for_rewriting: false,
            surviving_freezes: SurvivingFreezes::None,
        }
    }
}

impl Options {
    /// The budget unless another is set.
    pub const DEFAULT_BUDGET: u64 = 400_000;

    /// Chooses how domains are built.
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Whether ISL may count a loop that has no closed-form count. On by default.
    pub fn with_allow_non_scev_backedge_taken_count(self, allow: bool) -> Self {
        Self { allow_non_scev_backedge_taken_count: allow, ..self }
    }

    /// Chooses what to do with arithmetic that can wrap.
    pub fn with_wrapping(self, wrapping: Wrapping) -> Self {
        Self { wrapping, ..self }
    }

    /// Chooses what to do with checks that panic.
    pub fn with_panics(self, panics: Panics) -> Self {
        Self { panics, ..self }
    }

    /// Chooses what to do with loads that are invariant unless arrays overlap. Without a choice
    /// that is [`Overlap::Model`], except in `llvm::interchange` and `llvm::Rewriter::interchange`.
    ///
    /// Plans that are made under [`Overlap::Assume`] may have [stages](crate::codegen::Test::prologue)
    /// and [scans](crate::codegen::Test::scan), which their front end has to build.
    pub fn with_overlap(self, overlap: Overlap) -> Self {
        Self { overlap, chose_overlap: true, ..self }
    }

    /// Chooses which of two regions that share blocks is listed.
    pub fn with_nesting(self, nesting: Nesting) -> Self {
        Self { nesting, ..self }
    }

    /// Sets how many ISL operations one attempt at one nest may take.
    pub fn with_budget(self, budget: u64) -> Self {
        Self { budget, ..self }
    }

    /// Whether to model memory accesses. On by default.
    pub fn with_accesses(self, accesses: bool) -> Self {
        Self { accesses, ..self }
    }

    /// Whether to fill in [`Statement::values`](crate::Statement::values). Off by default.
    pub fn with_values(self, values: bool) -> Self {
        Self { values, ..self }
    }

    /// How domains are built.
    pub fn method(&self) -> Method {
        self.method
    }

    /// Whether ISL may count a loop that has no closed-form count.
    pub fn allow_non_scev_backedge_taken_count(&self) -> bool {
        self.allow_non_scev_backedge_taken_count
    }

    /// What is done with arithmetic that can wrap.
    pub fn wrapping(&self) -> Wrapping {
        self.wrapping
    }

    /// What is done with checks that panic.
    pub fn panics(&self) -> Panics {
        self.panics
    }

    /// What is done with loads that are invariant unless arrays overlap.
    pub fn overlap(&self) -> Overlap {
        self.overlap
    }

    /// Which of two regions that share blocks is listed.
    pub fn nesting(&self) -> Nesting {
        self.nesting
    }

    /// How many ISL operations one attempt at one nest may take.
    pub fn budget(&self) -> u64 {
        self.budget
    }
}
