//! Types and operations.

use std::ops::BitOr;

use smallvec::SmallVec;

use super::Value;

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// An integer of 1 to 128 bits, without a sign of its own. Conditions are `Int(1)`.
    Int(u32),
    /// An address of so many bits.
    Ptr(u32),
    /// A floating-point number of so many bits.
    Float(u32),
    /// The type of an instruction without a result.
    Void,
    /// Anything else: vectors, aggregates, wider integers.
    Other,
}

impl Type {
    /// The width of an integer or an address.
    pub fn bits(self) -> Option<u32> {
        match self {
            Self::Int(bits) | Self::Ptr(bits) => Some(bits),
            _ => None,
        }
    }
}

/// Promises about an operation. One that is broken makes the result *poison*: harmless until it
/// decides a branch or an address. Without flags, arithmetic wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u8);

impl Flags {
    /// No promise.
    pub const NONE: Self = Self(0);
    /// No signed overflow. On [`Op::Offset`]: the signed offset does not overflow, and adding it
    /// does not wrap the unsigned address. On [`Op::Abs`]: the operand is not the least integer.
    pub const NSW: Self = Self(1);
    /// No unsigned overflow.
    pub const NUW: Self = Self(2);
    /// A division or right shift leaves no remainder.
    pub const EXACT: Self = Self(4);
    /// The operands of an `Or` share no set bit.
    pub const DISJOINT: Self = Self(8);
    /// The operand of a `ZExt` is not negative.
    pub const NNEG: Self = Self(16);
    /// The operands of a comparison have the same sign.
    pub const SAMESIGN: Self = Self(32);
    /// A floating-point operation may be reassociated. This one never makes poison.
    pub const REASSOC: Self = Self(64);

    /// Whether every flag of `other` is set.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What an opaque instruction may do besides computing its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Effects(u8);

impl Effects {
    /// Nothing: the result is a function of the operands alone.
    pub const NONE: Self = Self(0);
    /// Reads memory through its pointer operands.
    pub const READS_ARGUMENTS: Self = Self(1);
    /// Writes memory through its pointer operands.
    pub const WRITES_ARGUMENTS: Self = Self(2);
    /// Reads any memory.
    pub const READS: Self = Self(4 | 1);
    /// Writes through its pointer operands, and may set C's `errno`, as `exp` does. For the sake of
    /// `errno` alone, such calls need not keep their order among themselves.
    pub const WRITES_ERRNO: Self = Self(64 | 2);
    /// Writes any memory.
    pub const WRITES: Self = Self(64 | 8 | 2);
    /// Must keep its order among such instructions: it may do I/O, synchronise, unwind, not
    /// return, or give a different result each time.
    pub const ORDERED: Self = Self(16);
    /// May trap for some operands, so it must not run where it did not before.
    pub const TRAPS: Self = Self(32);
    /// All of the above.
    pub const UNKNOWN: Self = Self(127);

    /// Whether every effect of `other` is possible.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// An operation on two integers of one type. The result has that type unless stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BinaryOp {
    /// Sum.
    Add,
    /// Difference.
    Sub,
    /// Product.
    Mul,
    /// Signed quotient, rounded toward zero. Undefined for a zero divisor and on overflow.
    SDiv,
    /// Unsigned quotient. Undefined for a zero divisor.
    UDiv,
    /// Remainder of `SDiv`.
    SRem,
    /// Remainder of `UDiv`.
    URem,
    /// Left shift. Every shift is poison when its amount is the width or more.
    Shl,
    /// Right shift that fills with zeros.
    LShr,
    /// Right shift that fills with the sign.
    AShr,
    /// Bitwise and.
    And,
    /// Bitwise or.
    Or,
    /// Bitwise exclusive or.
    Xor,
    /// Signed minimum.
    SMin,
    /// Signed maximum.
    SMax,
    /// Unsigned minimum.
    UMin,
    /// Unsigned maximum.
    UMax,
    /// Signed sum, clamped to the type.
    SAddSat,
    /// Unsigned sum, clamped to the type.
    UAddSat,
    /// Signed difference, clamped to the type.
    SSubSat,
    /// Unsigned difference, clamped to the type.
    USubSat,
    /// Whether the signed sum overflows, as an `Int(1)`.
    SAddOverflows,
    /// Whether the unsigned sum overflows, as an `Int(1)`.
    UAddOverflows,
    /// Whether the signed difference overflows, as an `Int(1)`.
    SSubOverflows,
    /// Whether the unsigned difference overflows, as an `Int(1)`.
    USubOverflows,
    /// Whether the signed product overflows, as an `Int(1)`.
    SMulOverflows,
    /// Whether the unsigned product overflows, as an `Int(1)`.
    UMulOverflows,
    /// -1, 0 or 1 by signed order, in any type of two bits or more.
    SCmp,
    /// -1, 0 or 1 by unsigned order, in any type of two bits or more.
    UCmp,
}

impl BinaryOp {
    pub(crate) fn reports_overflow(self) -> bool {
        use BinaryOp::*;
        matches!(
            self,
            SAddOverflows
                | UAddOverflows
                | SSubOverflows
                | USubOverflows
                | SMulOverflows
                | UMulOverflows
        )
    }
}

/// A floating-point operation that can form a reduction. All others are opaque.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FloatOp {
    /// Sum.
    Add,
    /// Difference.
    Sub,
    /// Product.
    Mul,
    /// Minimum. Beside a quiet NaN it is the other operand, as with `llvm.minnum`.
    Min,
    /// Maximum, likewise.
    Max,
    /// Minimum that is NaN if either operand is: `llvm.minimum`.
    Minimum,
    /// Maximum, likewise.
    Maximum,
    /// Minimum that passes over a signalling NaN too: `llvm.minimumnum`.
    MinimumNum,
    /// Maximum, likewise.
    MaximumNum,
}

/// A conversion between integers and addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CastOp {
    /// Keeps the low bits, in a narrower type.
    Trunc,
    /// Widens with zeros.
    ZExt,
    /// Widens with the sign.
    SExt,
    /// Keeps every bit, in a type of the same width: between addresses and integers, or a copy.
    Reinterpret,
}

/// A comparison of two integers or addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    /// Equal.
    Eq,
    /// Not equal.
    Ne,
    /// Signed less.
    Slt,
    /// Signed less or equal.
    Sle,
    /// Signed greater.
    Sgt,
    /// Signed greater or equal.
    Sge,
    /// Unsigned less.
    Ult,
    /// Unsigned less or equal.
    Ule,
    /// Unsigned greater.
    Ugt,
    /// Unsigned greater or equal.
    Uge,
}

impl Predicate {
    /// The predicate that holds exactly where this one fails.
    pub fn inverse(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Slt => Self::Sge,
            Self::Sle => Self::Sgt,
            Self::Sgt => Self::Sle,
            Self::Sge => Self::Slt,
            Self::Ult => Self::Uge,
            Self::Ule => Self::Ugt,
            Self::Ugt => Self::Ule,
            Self::Uge => Self::Ult,
        }
    }

    /// Whether it orders its operands as signed numbers.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge)
    }
}

/// How a value comes about. Every instruction is a value, with [`Type::Void`] if it has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Op {
    /// The function's argument at this position.
    Argument(u32),
    /// An integer or a fixed address, sign-extended from its width: true is -1.
    Const(i128),
    /// The address of a named object, apart from every other named object.
    Global,
    /// A constant that the analysis cannot look into, such as a float or a vector.
    OpaqueConst,
    /// Poison or an undefined value: no execution that is defined depends on it.
    Undefined,
    /// Its block's parameter at this position: a phi.
    Param(u32),
    /// Integer arithmetic on a left and a right operand.
    Binary(BinaryOp, Flags, Value, Value),
    /// A comparison of a left and a right operand.
    Compare(Predicate, Flags, Value, Value),
    /// A conversion to the value's type.
    Cast(CastOp, Flags, Value),
    /// A condition, the value if it holds, and the value if not. Only the chosen one can poison it.
    Select(Value, Value, Value),
    /// The absolute value of a signed integer.
    Abs(Flags, Value),
    /// Its operand, or any fixed value if that is poison.
    Freeze(Value),
    /// The address `base + index * scale`, in bytes, inside the object that `base` points into.
    Offset {
        /// An address.
        base: Value,
        /// An integer, sign-extended or truncated to the address's width.
        index: Value,
        /// The bytes that one step of the index covers.
        scale: i64,
        /// `NSW` and `NUW`.
        flags: Flags,
    },
    /// Floating-point arithmetic on a left and a right operand.
    Float(FloatOp, Flags, Value, Value),
    /// Whether the left float is less than the right. It may go either way if they are equal or
    /// one is NaN. With `REASSOC`, a minimum or maximum that it chooses may be taken in any order.
    FloatLess(Flags, Value, Value),
    /// The address of a new object on the stack.
    Alloca,
    /// Reads memory.
    Load {
        /// Where.
        address: Value,
        /// How much; 0 if that is not known.
        bytes: u32,
        /// Whether it is volatile, or atomic with an ordering.
        ordered: bool,
    },
    /// Writes memory.
    Store {
        /// Where.
        address: Value,
        /// What.
        value: Value,
        /// How much; 0 if that is not known.
        bytes: u32,
        /// Whether it is volatile, or atomic with an ordering.
        ordered: bool,
    },
    /// Fills memory with one byte.
    MemSet {
        /// Where.
        address: Value,
        /// The byte.
        value: Value,
        /// How many bytes, unsigned.
        length: Value,
    },
    /// Copies memory.
    MemCopy {
        /// Where it writes.
        to: Value,
        /// Where it reads.
        from: Value,
        /// How many bytes, unsigned.
        length: Value,
    },
    /// Execution is undefined unless this condition holds.
    Assume(Value),
    /// Any other instruction, with what it may do and the values that it uses.
    Opaque(Effects, Box<[Value]>),
}

impl Op {
    /// The values that it uses. A block parameter's come from the edges into its block.
    pub fn operands(&self) -> impl Iterator<Item = Value> + use<> {
        self.with_operands(SmallVec::<[Value; 4]>::from_slice).into_iter()
    }

    /// Calls `take` with its operands, which is faster than iterating over them.
    pub(super) fn with_operands<T>(&self, take: impl FnOnce(&[Value]) -> T) -> T {
        match *self {
            Self::Argument(_)
            | Self::Const(_)
            | Self::Global
            | Self::OpaqueConst
            | Self::Undefined
            | Self::Param(_)
            | Self::Alloca => take(&[]),
            Self::Cast(_, _, a)
            | Self::Abs(_, a)
            | Self::Freeze(a)
            | Self::Assume(a)
            | Self::Load { address: a, .. } => take(&[a]),
            Self::Binary(_, _, a, b)
            | Self::Compare(_, _, a, b)
            | Self::Float(_, _, a, b)
            | Self::FloatLess(_, a, b) => take(&[a, b]),
            Self::Offset { base, index, .. } => take(&[base, index]),
            Self::Store { address, value, .. } => take(&[address, value]),
            Self::Select(a, b, c) => take(&[a, b, c]),
            Self::MemSet { address, value, length } => take(&[address, value, length]),
            Self::MemCopy { to, from, length } => take(&[to, from, length]),
            Self::Opaque(_, ref operands) => take(operands),
        }
    }

    /// What it may do besides computing its result.
    pub fn effects(&self) -> Effects {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        let (reads, writes) = (Effects::READS_ARGUMENTS, Effects::WRITES_ARGUMENTS);
        match *self {
            Self::Load { ordered: true, .. } | Self::Store { ordered: true, .. } => {
                Effects::UNKNOWN
            }
            Self::Load { .. } => reads | Effects::TRAPS,
            Self::Store { .. } | Self::MemSet { .. } => writes | Effects::TRAPS,
            Self::MemCopy { .. } => reads | writes | Effects::TRAPS,
            Self::Binary(SDiv | UDiv | SRem | URem, ..) | Self::Assume(_) => Effects::TRAPS,
            Self::Alloca => Effects::ORDERED,
            Self::Opaque(effects, _) => effects,
            _ => Effects::NONE,
        }
    }

    /// Whether it stands in a block's list of instructions.
    pub(super) fn is_instruction(&self) -> bool {
        !self.is_constant() && !matches!(self, Self::Argument(_) | Self::Param(_))
    }

    pub(super) fn is_constant(&self) -> bool {
        matches!(self, Self::Const(_) | Self::Global | Self::OpaqueConst | Self::Undefined)
    }
}
