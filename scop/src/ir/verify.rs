//! Checks that a function is well formed.

use super::{
    BinaryOp, Block, CastOp, Function, Location, MAX_INT_BITS, Op, Terminator, Type, Value,
    sign_extend,
};

/// A way in which a function is not well formed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidKind {
    /// The function has no entry.
    #[error("has no blocks")]
    NoBlocks,
    /// The entry has parameters, or an edge leads to it.
    #[error("is the entry, so it can have neither predecessors nor parameters")]
    EntryHasEdges,
    /// A block was never ended.
    #[error("has no terminator")]
    NoTerminator,
    /// A reserved value was never defined.
    #[error("is used but never defined")]
    NeverDefined,
    /// A value was defined twice, or a block ended twice.
    #[error("defines a value or a terminator twice")]
    DefinedTwice,
    /// A constant was given as an instruction, or the reverse.
    #[error("has a constant in place of an instruction, or the reverse")]
    Misplaced,
    /// A block or value comes from another builder.
    #[error("refers to a block or value of another function")]
    Foreign,
    /// Types do not fit an operation or an edge, or a width is not between 1 and 128.
    #[error("has types that do not fit")]
    TypeMismatch,
    /// An edge has more or fewer arguments than its block has parameters.
    #[error("has an edge without exactly one value for each parameter of its target")]
    EdgeArguments,
    /// A switch repeats a case, or lacks an edge for one.
    #[error("has a switch whose cases repeat or do not match its edges")]
    SwitchCases,
    /// A value is used where its definition need not have run. Cycles of values are of this kind.
    #[error("is used before its definition")]
    UseBeforeDefinition,
    /// The function's names take more than 4 GiB.
    #[error("is too large")]
    TooLarge,
}

/// Why [`Builder::finish`](super::Builder::finish) refused a function.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{subject} {kind}")]
pub struct InvalidIr {
    kind: InvalidKind,
    subject: String,
    location: Location,
}

impl InvalidIr {
    /// What is wrong.
    pub fn kind(&self) -> InvalidKind {
        self.kind
    }

    /// Where it is wrong.
    pub fn location(&self) -> Location {
        self.location
    }

    pub(super) fn new(kind: InvalidKind, subject: String, location: Location) -> Self {
        Self { kind, subject, location }
    }

    pub(super) fn at_value(kind: InvalidKind, f: &Function, value: Value) -> Self {
        let subject = match f.value_name(value) {
            "" => "an instruction".to_owned(),
            _ => f.value_label(value),
        };
        Self::new(kind, subject, f.value_location(value))
    }

    pub(super) fn at_block(kind: InvalidKind, f: &Function, block: Block) -> Self {
        Self::new(kind, format!("block {}", f.block_name(block)), f.terminator_location(block))
    }
}

/// Checks ids, types and edges.
pub(super) fn shapes(f: &Function) -> Result<(), InvalidIr> {
    if f.blocks.is_empty() {
        let subject = format!("function {}", f.name);
        return Err(InvalidIr::new(InvalidKind::NoBlocks, subject, Location::default()));
    }
    if !f.params(f.entry()).is_empty() {
        return Err(InvalidIr::at_block(InvalidKind::EntryHasEdges, f, f.entry()));
    }
    for value in f.values() {
        if f.op(value).with_operands(|all| all.iter().any(|one| one.index() >= f.values.len())) {
            return Err(InvalidIr::at_value(InvalidKind::Foreign, f, value));
        }
        if !well_typed(f, value) {
            return Err(InvalidIr::at_value(InvalidKind::TypeMismatch, f, value));
        }
    }
    for block in f.blocks() {
        if f.successors(block).any(|successor| successor == f.entry()) {
            let error = InvalidIr::at_block(InvalidKind::EntryHasEdges, f, f.entry());
            return Err(InvalidIr { location: f.terminator_location(block), ..error });
        }
        terminator(f, f.terminator(block)).map_err(|kind| InvalidIr::at_block(kind, f, block))?;
    }
    Ok(())
}

fn well_typed(f: &Function, value: Value) -> bool {
    let ty = f.ty(value);
    let int = |value| matches!(f.ty(value), Type::Int(_));
    let ptr = |value| matches!(f.ty(value), Type::Ptr(_));
    if ty.bits().is_some_and(|bits| !(1..=MAX_INT_BITS).contains(&bits)) {
        return false;
    }
    match *f.op(value) {
        Op::Const(_) => ty.bits().is_some(),
        Op::Global | Op::Alloca => ptr(value),
        Op::Binary(op, _, a, b) => {
            let result = match op {
                BinaryOp::SCmp | BinaryOp::UCmp => matches!(ty, Type::Int(2..)),
                _ if op.reports_overflow() => ty == Type::Int(1),
                _ => ty == f.ty(a),
            };
            result && int(a) && f.ty(a) == f.ty(b)
        }
        Op::Compare(_, _, a, b) => {
            ty == Type::Int(1) && f.ty(a).bits().is_some() && f.ty(a) == f.ty(b)
        }
        Op::Cast(op, _, a) => f.ty(a).bits().zip(ty.bits()).is_some_and(|(from, to)| match op {
            CastOp::Trunc => from > to,
            CastOp::ZExt | CastOp::SExt => from < to,
            CastOp::Reinterpret => from == to,
        }),
        Op::Select(c, a, b) => f.ty(c) == Type::Int(1) && f.ty(a) == ty && f.ty(b) == ty,
        Op::Abs(_, a) => int(a) && f.ty(a) == ty,
        Op::Freeze(a) => f.ty(a) == ty,
        Op::Offset { base, index, .. } => ptr(base) && int(index) && f.ty(base) == ty,
        Op::Float(_, _, a, b) => matches!(ty, Type::Float(_)) && f.ty(a) == ty && f.ty(b) == ty,
        Op::FloatLess(_, a, b) => {
            ty == Type::Int(1) && matches!(f.ty(a), Type::Float(_)) && f.ty(a) == f.ty(b)
        }
        Op::Load { address, .. } | Op::Store { address, .. } => ptr(address),
        Op::MemSet { address, length, .. } => ptr(address) && int(length),
        Op::MemCopy { to, from, length } => ptr(to) && ptr(from) && int(length),
        Op::Assume(condition) => f.ty(condition) == Type::Int(1),
        Op::Argument(_) | Op::OpaqueConst | Op::Undefined | Op::Param(_) | Op::Opaque(..) => true,
    }
}

fn terminator(f: &Function, terminator: &Terminator) -> Result<(), InvalidKind> {
    let require = |holds: bool, kind| if holds { Ok(()) } else { Err(kind) };
    let known = |values: &[Value]| values.iter().all(|value| value.index() < f.values.len());
    require(known(terminator.operands()), InvalidKind::Foreign)?;
    for target in terminator.targets() {
        let arguments = target.arguments();
        require(target.block().index() < f.blocks.len() && known(arguments), InvalidKind::Foreign)?;
        let params = f.params(target.block());
        require(params.len() == arguments.len(), InvalidKind::EdgeArguments)?;
        let typed = params.iter().zip(arguments).all(|(&a, &b)| f.ty(a) == f.ty(b));
        require(typed, InvalidKind::TypeMismatch)?;
    }
    match terminator {
        Terminator::Branch(c, _) => require(f.ty(*c) == Type::Int(1), InvalidKind::TypeMismatch),
        Terminator::Switch(value, cases, targets) => {
            let bits = f.ty(*value).bits().ok_or(InvalidKind::TypeMismatch)?;
            let mut distinct: Vec<_> = cases.iter().map(|&case| sign_extend(case, bits)).collect();
            distinct.sort_unstable();
            distinct.dedup();
            let fits = distinct.len() == cases.len() && targets.len() == cases.len() + 1;
            require(fits, InvalidKind::SwitchCases)
        }
        _ => Ok(()),
    }
}

/// Checks that each use in a reachable block comes after its definition on every path.
pub(super) fn dominance(f: &Function) -> Result<(), InvalidIr> {
    let mut seen = vec![false; f.values.len()];
    for &block in f.cfg().order() {
        let check = |seen: &[bool], used: Value, location| match f.block_of(used) {
            Some(home)
                if !seen[used.index()] || (home != block && !f.cfg().dominates(home, block)) =>
            {
                let error = InvalidIr::at_value(InvalidKind::UseBeforeDefinition, f, used);
                Err(InvalidIr { location, ..error })
            }
            _ => Ok(()),
        };
        for param in f.params(block) {
            seen[param.index()] = true;
        }
        for &value in f.instructions(block) {
            let location = f.value_location(value);
            f.op(value).with_operands(|all| {
                all.iter().try_for_each(|&used| check(&seen, used, location))
            })?;
            seen[value.index()] = true;
        }
        let terminator = f.terminator(block);
        for &used in terminator.operands() {
            check(&seen, used, f.terminator_location(block))?;
        }
        for target in terminator.targets() {
            for (&used, &param) in target.arguments().iter().zip(f.params(target.block())) {
                check(&seen, used, f.value_location(param))?;
            }
        }
    }
    Ok(())
}
