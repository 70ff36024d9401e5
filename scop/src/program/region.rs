//! A SCoP with the def-use chains of the blocks that are of interest.

use isl_safe::{DimType, Map, Result, Set, Space};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Function, Op, Value};
use crate::{Induction, Scop, Statement};

/// What uses a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum User {
    Instruction(Value),
    Terminator,
    /// A phi, on an edge out of the use's block.
    Param(Value),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    /// Where the value must be available. For a phi that is the incoming block.
    pub block: Block,
    pub user: User,
}

/// Some blocks of a SCoP. A value from any other block is an input, like an argument.
#[derive(Debug)]
pub(crate) struct Region<'a> {
    pub f: &'a Function,
    pub scop: Scop,
    /// The position of each of the SCoP's blocks in [`Scop::statements`].
    ranks: FxHashMap<Block, usize>,
    inside: FxHashSet<Block>,
    /// The uses, anywhere in the function, of the values that the region defines.
    uses: FxHashMap<Value, Vec<Use>>,
}

impl<'a> Region<'a> {
    /// The blocks in the SCoP's loops.
    pub fn of_loops(f: &'a Function, scop: Scop) -> Self {
        let looped = scop.statements().iter().filter(|statement| !statement.loops().is_empty());
        let inside = looped.map(Statement::block).collect();
        Self::new(f, scop, inside)
    }

    pub fn new(f: &'a Function, scop: Scop, inside: FxHashSet<Block>) -> Self {
        let mut uses = FxHashMap::<_, Vec<_>>::default();
        for &block in f.cfg().order() {
            let mut note = |value, user| {
                if f.block_of(value).is_some_and(|home| inside.contains(&home)) {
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
        Self { f, ranks: scop.blocks().zip(0..).collect(), scop, inside, uses }
    }

    pub fn contains(&self, block: Block) -> bool {
        self.inside.contains(&block)
    }

    /// Its blocks, in their order within one iteration.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        self.scop.blocks().filter(|&block| self.contains(block))
    }

    /// A block's place in that order, if it belongs to the SCoP.
    pub fn rank(&self, block: Block) -> Option<usize> {
        self.ranks.get(&block).copied()
    }

    /// The model of one of the SCoP's blocks.
    pub fn statement(&self, block: Block) -> &Statement {
        &self.scop.statements()[self.ranks[&block]]
    }

    /// The SCoP's loops around a block, outermost first.
    pub fn loops(&self, block: Block) -> &[Block] {
        self.rank(block).map_or(&[], |rank| self.scop.statements()[rank].loops())
    }

    pub fn is_in_loop(&self, header: Block, block: Block) -> bool {
        self.loops(block).contains(&header)
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.loops(block).last() == Some(&block)
    }

    /// The block that defines a value, if that is in the region.
    pub fn home(&self, value: Value) -> Option<Block> {
        self.f.block_of(value).filter(|&block| self.contains(block))
    }

    pub fn uses(&self, value: Value) -> &[Use] {
        self.uses.get(&value).map_or(&[], Vec::as_slice)
    }

    /// The block in which a user stands. For a phi that is the edge's end.
    pub fn user_block(&self, found: Use) -> Block {
        match found.user {
            User::Param(param) => self.f.block_of(param).unwrap_or(found.block),
            _ => found.block,
        }
    }

    /// The phis and then the instructions of one of its blocks. Another block has none.
    pub fn defined(&self, block: Block) -> impl Iterator<Item = Value> + use<'a> {
        let inside = self.contains(block);
        self.f
            .params(block)
            .iter()
            .chain(self.f.instructions(block))
            .copied()
            .filter(move |_| inside)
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

    /// Whether a phi is a known function of the counters, or of them and a start value.
    pub fn has_formula(&self, param: Value) -> bool {
        let is_affine = |block| self.statement(block).values().iter().any(|known| known.0 == param);
        let is_closed =
            |block| self.scop.find_loop(block).is_some_and(|own| own.closed_forms.contains(&param));
        self.induction(param).is_some()
            || self.home(param).is_some_and(|block| is_affine(block) || is_closed(block))
    }

    /// How many loops surround both blocks.
    pub fn common(&self, a: Block, b: Block) -> usize {
        shared_prefix(self.loops(a), self.loops(b))
    }

    /// `{ A[i] -> B[j] : A[i] runs before B[j] }`, whatever the domains.
    pub fn before(&self, a: Block, b: Block) -> Result<Map> {
        let space = pair_space(self.statement(a).domain(), self.statement(b).domain())?;
        lexicographic(space, self.common(a, b), self.rank(a) < self.rank(b))
    }

    /// `{ S[i] -> [i0, ..., i(depth - 1)] }` on a block's domain.
    pub fn prefix(&self, block: Block, depth: usize) -> Result<Map> {
        prefix(self.statement(block).domain(), depth)
    }
}

pub(crate) fn shared_prefix(a: &[Block], b: &[Block]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// `{ A[i] -> B[j] }`, for sets of `A[i]` and of `B[j]`.
pub(crate) fn pair_space(a: &Set, b: &Set) -> Result<Space> {
    Map::from_domain_and_range(Set::universe(a.space()?)?, Set::universe(b.space()?)?)?.space()
}

/// `{ A[i] -> B[j] : i < j }` or, `with_ties`, `i <= j`, over the first `depth` counters.
pub(crate) fn lexicographic(pairs: Space, depth: usize, with_ties: bool) -> Result<Map> {
    if with_ties { Map::lex_le_first(pairs, depth) } else { Map::lex_lt_first(pairs, depth) }
}

/// `{ S[i] -> [i0, ..., i(depth - 1)] : S[i] in domain }`.
pub(crate) fn prefix(domain: &Set, depth: usize) -> Result<Map> {
    let rest = domain.dim(DimType::Set)? - depth;
    domain.clone().identity()?.project_out(DimType::Out, depth, rest)?.reset_tuple_id(DimType::Out)
}

/// The pairs that agree in their first `depth` counters.
pub(crate) fn same_iteration(pairs: Map, depth: usize) -> Result<Map> {
    (0..depth).try_fold(pairs, |pairs, at| pairs.equate(DimType::In, at, DimType::Out, at))
}

/// The pairs that the loop at `depth` carries: they agree before it, and the source is less there.
pub(crate) fn carried(pairs: Map, depth: usize) -> Result<Map> {
    same_iteration(pairs, depth)?.order_lt(DimType::In, depth, DimType::Out, depth)
}
