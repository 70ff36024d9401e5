//! A region with the tables that every later step looks things up in.

use isl_safe::{DimType, Map, Result, Set, Space};
use rustc_hash::FxHashMap;

use crate::ir::{Block, Function, Op, Value};
use crate::{Induction, Scop, Statement};

/// What uses a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum User {
    Instruction(Value),
    Terminator,
    /// A block parameter, on an edge out of the use's block.
    Param(Value),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Use {
    /// Where the value must be at hand.
    pub block: Block,
    pub user: User,
}

#[derive(Debug)]
pub(super) struct Region<'a> {
    pub f: &'a Function,
    pub scop: Scop,
    positions: FxHashMap<Block, usize>,
    /// The uses, anywhere in the function, of the values that the region defines.
    uses: FxHashMap<Value, Vec<Use>>,
}

impl<'a> Region<'a> {
    pub fn new(f: &'a Function, scop: Scop) -> Self {
        let positions: FxHashMap<_, _> = scop.blocks().zip(0..).collect();
        let mut uses = FxHashMap::<_, Vec<_>>::default();
        for &block in f.cfg().order() {
            let mut note = |value, user| {
                if f.block_of(value).is_some_and(|home| positions.contains_key(&home)) {
                    uses.entry(value).or_default().push(Use { block, user });
                }
            };
            for &instruction in f.instructions(block) {
                for operand in f.op(instruction).operands() {
                    note(operand, User::Instruction(instruction));
                }
            }
            for &operand in f.terminator(block).operands() {
                note(operand, User::Terminator);
            }
            for target in f.terminator(block).targets() {
                for (&argument, &param) in target.arguments().iter().zip(f.params(target.block())) {
                    note(argument, User::Param(param));
                }
            }
        }
        Self { f, scop, positions, uses }
    }

    /// The position of a block's statement.
    pub fn position(&self, block: Block) -> Option<usize> {
        self.positions.get(&block).copied()
    }

    pub fn statement(&self, position: usize) -> &Statement {
        &self.scop.statements()[position]
    }

    /// The region's loops around a block, outermost first.
    pub fn loops(&self, block: Block) -> &[Block] {
        self.position(block).map_or(&[], |position| self.statement(position).loops())
    }

    pub fn is_in_loop(&self, header: Block, block: Block) -> bool {
        self.loops(block).contains(&header)
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.loops(block).last() == Some(&block)
    }

    /// The block that defines a value, if that is in one of the region's loops.
    pub fn looped_home(&self, value: Value) -> Option<Block> {
        self.f.block_of(value).filter(|&block| !self.loops(block).is_empty())
    }

    /// The statements in loops, with their positions.
    pub fn looped(&self) -> impl Iterator<Item = (usize, &Statement)> {
        let all = self.scop.statements().iter().enumerate();
        all.filter(|(_, statement)| !statement.loops().is_empty())
    }

    pub fn uses(&self, value: Value) -> &[Use] {
        self.uses.get(&value).map_or(&[], Vec::as_slice)
    }

    /// The block in which a user stands. For a parameter that is the edge's end.
    pub fn user_block(&self, found: Use) -> Block {
        match found.user {
            User::Param(param) => self.f.block_of(param).unwrap_or(found.block),
            _ => found.block,
        }
    }

    /// A block's parameters and then its instructions.
    pub fn defined(&self, block: Block) -> impl Iterator<Item = Value> + use<'a> {
        self.f.params(block).iter().chain(self.f.instructions(block)).copied()
    }

    pub fn is_param(&self, value: Value) -> bool {
        matches!(self.f.op(value), Op::Param(_))
    }

    /// Whether both are one value or equal constants.
    pub fn is_same(&self, a: Value, b: Value) -> bool {
        let f = self.f;
        a == b || (f.constant(a).is_some() && f.constant(a) == f.constant(b) && f.ty(a) == f.ty(b))
    }

    pub fn induction(&self, param: Value) -> Option<&Induction> {
        let found = self.scop.find_loop(self.f.block_of(param)?)?;
        found.inductions().iter().find(|induction| induction.value() == param)
    }

    /// Whether a block parameter is a known function of the counters, or of them and a start.
    pub fn has_formula(&self, param: Value) -> bool {
        let position = self.f.block_of(param).and_then(|block| self.position(block));
        self.induction(param).is_some()
            || position.is_some_and(|at| self.statement(at).values().iter().any(|v| v.0 == param))
    }

    /// How many loops surround both statements.
    pub fn common(&self, a: usize, b: usize) -> usize {
        shared_prefix(self.statement(a).loops(), self.statement(b).loops())
    }

    /// `{ A[i] -> B[j] }`.
    pub fn pair_space(&self, a: usize, b: usize) -> Result<Space> {
        let everything = |at| Set::universe(self.statement(at).domain().space()?);
        Map::from_domain_and_range(everything(a)?, everything(b)?)?.space()
    }

    /// `{ A[i] -> B[j] : A[i] runs before B[j] }`, whatever the domains.
    pub fn before(&self, a: usize, b: usize) -> Result<Map> {
        let compare = if a < b { Map::lex_le_first } else { Map::lex_lt_first };
        compare(self.pair_space(a, b)?, self.common(a, b))
    }

    /// `{ S[i] -> [i0, ..., i(depth - 1)] }` on a statement's domain.
    pub fn prefix(&self, at: usize, depth: usize) -> Result<Map> {
        let statement = self.statement(at);
        let rest = statement.loops().len() - depth;
        let identity = statement.domain().clone().identity()?;
        identity.project_out(DimType::Out, depth, rest)?.reset_tuple_id(DimType::Out)
    }
}

pub(super) fn shared_prefix(a: &[Block], b: &[Block]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// The pairs that agree in their first `depth` counters.
pub(super) fn same_iteration(pairs: Map, depth: usize) -> Result<Map> {
    (0..depth).try_fold(pairs, |pairs, at| pairs.equate(DimType::In, at, DimType::Out, at))
}

/// The pairs that the loop at `depth` carries.
pub(super) fn carried(pairs: Map, depth: usize) -> Result<Map> {
    same_iteration(pairs, depth)?.order_lt(DimType::In, depth, DimType::Out, depth)
}
