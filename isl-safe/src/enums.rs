//! ISL's enumerations and named constants.

use std::ffi::c_int;

use isl_sys as sys;

/// An enum whose discriminants are ISL's.
pub(crate) trait Choice: Sized {
    fn from_c(value: c_int) -> Option<Self>;
}

macro_rules! choices {
    ($(
        $(#[$meta:meta])*
        enum $name:ident { $($(#[$doc:meta])* $variant:ident = $value:ident,)* }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$doc])* $variant = sys::$value as isize,)*
        }

        impl Choice for $name {
            #[inline]
            fn from_c(value: c_int) -> Option<$name> {
                [$($name::$variant),*].into_iter().find(|&choice| choice as c_int == value)
            }
        }
    )*};
}

choices! {
    /// A kind of dimension.
    #[doc(alias = "isl_dim_type")]
    enum DimType {
        /// The constant term, as a column of a constraint matrix.
        Cst = isl_dim_cst,
        /// The parameters.
        Param = isl_dim_param,
        /// The input tuple of a map, or the domain of a function.
        In = isl_dim_in,
        /// The output tuple of a map or function, or the tuple of a set.
        Out = isl_dim_out,
        /// The local variables.
        Div = isl_dim_div,
    }

    /// How a fold combines its polynomials.
    #[doc(alias = "isl_fold")]
    enum Fold {
        /// The least.
        Min = isl_fold_min,
        /// The greatest.
        Max = isl_fold_max,
    }

    /// The operator of an [`AstExpr`](crate::AstExpr).
    #[doc(alias = "isl_ast_expr_op_type")]
    enum AstOp {
        /// `a && b`, where both may be evaluated.
        And = isl_ast_expr_op_and,
        /// `a && b`, where `b` is evaluated only if `a` holds.
        AndThen = isl_ast_expr_op_and_then,
        /// `a || b`, where both may be evaluated.
        Or = isl_ast_expr_op_or,
        /// `a || b`, where `b` is evaluated only if `a` does not hold.
        OrElse = isl_ast_expr_op_or_else,
        /// The greatest of two or more.
        Max = isl_ast_expr_op_max,
        /// The least of two or more.
        Min = isl_ast_expr_op_min,
        /// `-a`.
        Minus = isl_ast_expr_op_minus,
        /// `a + b`.
        Add = isl_ast_expr_op_add,
        /// `a - b`.
        Sub = isl_ast_expr_op_sub,
        /// `a * b`.
        Mul = isl_ast_expr_op_mul,
        /// `a / b`, which leaves no remainder.
        Div = isl_ast_expr_op_div,
        /// `a / b`, rounded down.
        FdivQ = isl_ast_expr_op_fdiv_q,
        /// `a / b`, rounded down, where `a` is not negative.
        PdivQ = isl_ast_expr_op_pdiv_q,
        /// `a % b`, where `a` is not negative.
        PdivR = isl_ast_expr_op_pdiv_r,
        /// `a % b`, of which it only matters whether it is zero.
        ZdivR = isl_ast_expr_op_zdiv_r,
        /// `a ? b : c`, where only the chosen one is evaluated.
        Cond = isl_ast_expr_op_cond,
        /// `a ? b : c`, where both may be evaluated.
        Select = isl_ast_expr_op_select,
        /// `a == b`.
        Eq = isl_ast_expr_op_eq,
        /// `a <= b`.
        Le = isl_ast_expr_op_le,
        /// `a < b`.
        Lt = isl_ast_expr_op_lt,
        /// `a >= b`.
        Ge = isl_ast_expr_op_ge,
        /// `a > b`.
        Gt = isl_ast_expr_op_gt,
        /// `a(b, ...)`.
        Call = isl_ast_expr_op_call,
        /// `a[b]...`.
        Access = isl_ast_expr_op_access,
        /// `a.b`.
        Member = isl_ast_expr_op_member,
        /// `&a`.
        AddressOf = isl_ast_expr_op_address_of,
    }

    /// The kind of an [`AstExpr`](crate::AstExpr).
    #[doc(alias = "isl_ast_expr_type")]
    enum AstExprType {
        /// An operator with arguments.
        Op = isl_ast_expr_op,
        /// A name.
        Id = isl_ast_expr_id,
        /// An integer.
        Int = isl_ast_expr_int,
    }

    /// The kind of an [`AstNode`](crate::AstNode).
    #[doc(alias = "isl_ast_node_type")]
    enum AstNodeType {
        /// A loop.
        For = isl_ast_node_for,
        /// A conditional.
        If = isl_ast_node_if,
        /// A sequence.
        Block = isl_ast_node_block,
        /// What a mark of the schedule tree became.
        Mark = isl_ast_node_mark,
        /// A statement instance.
        User = isl_ast_node_user,
    }

    /// How loops are generated for a member of a band.
    #[doc(alias = "isl_ast_loop_type")]
    enum AstLoopType {
        /// As ISL sees fit.
        Default = isl_ast_loop_default,
        /// One loop for each statement, with guards inside.
        Atomic = isl_ast_loop_atomic,
        /// No loop, but a copy of the body for each iteration.
        Unroll = isl_ast_loop_unroll,
        /// One loop for each stretch in which the same statements run.
        Separate = isl_ast_loop_separate,
    }

    /// The kind of a [`ScheduleNode`](crate::ScheduleNode).
    #[doc(alias = "isl_schedule_node_type")]
    enum ScheduleNodeType {
        /// Orders instances by a tuple of affine functions.
        Band = isl_schedule_node_band,
        /// States what holds for the parameters and outer bands.
        Context = isl_schedule_node_context,
        /// The root, with all statement instances.
        Domain = isl_schedule_node_domain,
        /// Replaces each instance by a group of them.
        Expansion = isl_schedule_node_expansion,
        /// Adds instances.
        Extension = isl_schedule_node_extension,
        /// Selects instances.
        Filter = isl_schedule_node_filter,
        /// Imposes no further order.
        Leaf = isl_schedule_node_leaf,
        /// States a condition that generated code has to check.
        Guard = isl_schedule_node_guard,
        /// Labels a subtree.
        Mark = isl_schedule_node_mark,
        /// Runs its children in order.
        Sequence = isl_schedule_node_sequence,
        /// Runs its children in any order.
        Set = isl_schedule_node_set,
    }

    /// The notation that a [`Printer`](crate::Printer) writes. Most types support only some.
    enum Format {
        /// ISL's own.
        Isl = ISL_FORMAT_ISL,
        /// PolyLib's matrices.
        PolyLib = ISL_FORMAT_POLYLIB,
        /// The rows of PolyLib's matrices alone.
        PolyLibConstraints = ISL_FORMAT_POLYLIB_CONSTRAINTS,
        /// The Omega calculator's.
        Omega = ISL_FORMAT_OMEGA,
        /// C.
        C = ISL_FORMAT_C,
        /// LaTeX.
        Latex = ISL_FORMAT_LATEX,
        /// PolyLib's matrices, with the number of each kind of dimension.
        ExtPolyLib = ISL_FORMAT_EXT_POLYLIB,
    }

    /// How a [`Printer`](crate::Printer) lays out schedules and other YAML.
    enum YamlStyle {
        /// On indented lines.
        Block = ISL_YAML_STYLE_BLOCK,
        /// On one line, with brackets.
        Flow = ISL_YAML_STYLE_FLOW,
    }

    /// How a polynomial is bounded.
    enum BoundAlgorithm {
        /// By Bernstein expansion.
        Bernstein = ISL_BOUND_BERNSTEIN,
        /// By propagating ranges.
        Range = ISL_BOUND_RANGE,
    }

    /// Which scheduler runs.
    enum ScheduleAlgorithm {
        /// ISL's variant of Pluto's.
        Isl = ISL_SCHEDULE_ALGORITHM_ISL,
        /// Feautrier's.
        Feautrier = ISL_SCHEDULE_ALGORITHM_FEAUTRIER,
    }

    /// Which bounds AST generation separates loops on.
    enum SeparationBounds {
        /// Only those that are written in the domains.
        Explicit = ISL_AST_BUILD_SEPARATION_BOUNDS_EXPLICIT,
        /// Also those that projection yields.
        Implicit = ISL_AST_BUILD_SEPARATION_BOUNDS_IMPLICIT,
    }
}

impl DimType {
    /// The tuple of a set: another name for [`Out`](Self::Out), which also works in patterns.
    #[allow(non_upper_case_globals)]
    pub const Set: DimType = DimType::Out;
}
