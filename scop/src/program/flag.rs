//! Any and all flags: `if (c) found = 1`, `ok = ok && c`, as selects or branches and through casts.
//!
//! Compilers write these in too many ways to match. So a flag is known by what it does: it has one
//! *absorbing* value that no iteration changes again, and an iteration either leaves it alone or
//! sets it to that. Such steps commute. LLVM calls this an any-of reduction.
//!
//! Only [`Dependences`](crate::depend::Dependences) knows flags. In a new order a select could meet
//! poison that it used to pass over, so rewrites keep the old one.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Cell;
use super::reduction::Reduction;
use super::region::{Region, User};
use super::update::{Combiner, Operator, Proviso, Variant};
use crate::ir::{BinaryOp, Block, CastOp, Effects, Op, Predicate, Terminator, Type, Value};

/// A header's phi that is such a flag.
pub(crate) struct Flag {
    root: Value,
    header: Block,
    /// The values of the loop that depend on it, through their operands or through a branch.
    pub members: FxHashSet<Value>,
    absorbing: u128,
    pub proviso: Option<Proviso>,
}

/// The region's flags, each over as many loops as it can be, but for those that are `taken`.
pub(crate) fn flags(region: &Region, taken: &dyn Fn(Value) -> bool) -> Vec<Flag> {
    let headers = || region.scop.loops().iter().map(crate::Loop::header);
    let phis = || headers().flat_map(|header| region.f.params(header).iter().copied());
    let mut all: Vec<_> = phis().filter_map(|root| Flag::new(region, root)).collect();
    // The steps of an inner loop must commute too, whatever the outer flag held.
    let roots: FxHashSet<_> = all.iter().map(|flag| flag.root).collect();
    all.retain(|flag| phis().all(|phi| roots.contains(&phi) || !flag.members.contains(&phi)));
    let mut outermost = Vec::<Flag>::new();
    for flag in all.into_iter().filter(|flag| !taken(flag.root)) {
        let covers =
            |outer: &Flag| outer.members.contains(&flag.root) && outer.proviso == flag.proviso;
        if !outermost.iter().any(covers) {
            outermost.push(flag);
        }
    }
    outermost
}

impl Flag {
    fn new(region: &Region, root: Value) -> Option<Self> {
        let header = region.home(root)?;
        if region.has_formula(root) || !matches!(region.f.ty(root), Type::Int(_)) {
            return None;
        }
        let (members, absorbing, proviso) = Default::default();
        let mut flag = Self { root, header, members, absorbing, proviso };
        let branches = flag.gather(region)?;
        let candidates = match is_boolean(region, root, &mut FxHashSet::default()) {
            true => vec![0, 1],
            false => vec![flag.only_value_set(region).filter(|_| !branches)?],
        };
        flag.absorbing = candidates.into_iter().find(|&value| flag.keeps(region, value))?;
        flag.leaves_whole(region).then_some(flag)
    }

    pub fn reduction(&self, region: &Region) -> Reduction {
        let carries =
            |&header: &Block| region.f.params(header).iter().any(|p| self.members.contains(p));
        let mut updates: Vec<_> = self.members.iter().copied().collect();
        updates.retain(|&v| {
            !(region.is_param(v) && region.home(v).is_some_and(|b| region.is_header(b)))
        });
        updates.sort_unstable();
        let operator = if self.absorbing == 0 { Operator::All } else { Operator::Any };
        Reduction {
            combiner: Combiner { operator, variant: Variant::Sets(self.absorbing) },
            proviso: self.proviso,
            ty: region.f.ty(self.root),
            cell: Cell::Scalar(self.root),
            updates,
            loops: region.scop.loops().iter().map(crate::Loop::header).filter(carries).collect(),
        }
    }

    /// Fills in the members, and says whether one decides a branch. It fails if the flag goes
    /// anywhere but into logic.
    fn gather(&mut self, region: &Region) -> Option<bool> {
        use BinaryOp::{And, Or, Xor};
        let f = region.f;
        let (mut work, mut branches) = (vec![self.root], false);
        while let Some(member) = work.pop() {
            if !self.members.insert(member) {
                continue;
            }
            let fits = match f.op(member) {
                Op::Param(_) => member == self.root || f.block_of(member) != Some(self.header),
                Op::Binary(op, ..) => matches!(op, And | Or | Xor),
                op => matches!(op, Op::Cast(..) | Op::Compare(..) | Op::Select(..) | Op::Freeze(_)),
            };
            if !fits || !matches!(f.ty(member), Type::Int(_)) {
                return None;
            }
            for &found in region.uses(member) {
                match found.user {
                    _ if !region.is_in_loop(self.header, region.user_block(found)) => {}
                    User::Instruction(user) | User::Param(user) => work.push(user),
                    User::Terminator => {
                        branches = true;
                        self.skipped(region, found.block, &mut work)?;
                    }
                }
            }
        }
        Some(branches)
    }

    /// Walks the blocks that a branch on the flag can skip, up to where its ways meet again, and
    /// adds their phis to `work`. They may compute and load, and nothing else.
    fn skipped(&mut self, region: &Region, top: Block, work: &mut Vec<Value>) -> Option<()> {
        let f = region.f;
        let (mut block, mut open) = (top, BTreeSet::new());
        loop {
            if !matches!(f.terminator(block), Terminator::Jump(_) | Terminator::Branch(..)) {
                return None;
            }
            for next in f.successors(block) {
                if region.is_header(next) || region.loops(next) != region.loops(top) {
                    return None;
                }
                open.insert((region.rank(next), next));
            }
            block = open.pop_first()?.1;
            work.extend(f.params(block));
            if open.is_empty() {
                return Some(());
            }
            let effects = || f.instructions(block).iter().map(|&value| f.op(value).effects());
            if !effects().all(|own| (Effects::READS | Effects::TRAPS).contains(own)) {
                return None;
            }
            // A branch on poison is as undefined as a load out of bounds.
            if effects().any(|own| own != Effects::NONE) || f.successors(block).count() > 1 {
                self.proviso = Some(Proviso::Speculation);
            }
        }
    }

    /// The constant, if the members only choose between each other and that.
    fn only_value_set(&self, region: &Region) -> Option<u128> {
        let (f, mut choices) = (region.f, Vec::new());
        for &member in &self.members {
            match *f.op(member) {
                Op::Select(condition, yes, no) if !self.members.contains(&condition) => {
                    choices.extend([yes, no]);
                }
                Op::Param(_) => choices.extend(self.incoming(region, member).map(|edge| edge.1)),
                _ => return None,
            }
        }
        let mut set = choices.into_iter().filter(|choice| !self.members.contains(choice));
        let first = set.next()?;
        set.all(|other| region.is_same(first, other)).then(|| constant(region, first))?
    }

    /// The edges into a phi from within the loop: their sources and values.
    fn incoming<'a>(
        &self,
        region: &'a Region,
        phi: Value,
    ) -> impl Iterator<Item = (Block, Value)> + 'a {
        let (header, edges) = (self.header, region.f.incoming(phi));
        (edges.map(|(edge, value)| (edge.source(), value)))
            .filter(move |&(source, _)| region.is_in_loop(header, source))
    }

    /// Whether every header's member holds `bits` for good once it does: conditional constant
    /// propagation, in one pass since that is assumed at the headers and checked on their edges.
    fn keeps(&self, region: &Region, bits: u128) -> bool {
        let f = region.f;
        let (mut known, mut live) = (FxHashMap::default(), FxHashSet::default());
        let mut headers = Vec::new();
        let of =
            |known: &FxHashMap<_, _>, value| known.get(&value).copied().or(constant(region, value));
        for block in region.blocks().filter(|&block| region.is_in_loop(self.header, block)) {
            let mut sources = f.cfg().edges_into(block).iter().map(|edge| edge.source());
            if block != self.header && !sources.any(|source| live.contains(&(source, block))) {
                continue;
            }
            for member in region.defined(block).filter(|value| self.members.contains(value)) {
                let value = if !region.is_param(member) {
                    fold(region, member, &|operand| of(&known, operand))
                } else if region.is_header(block) {
                    headers.push((block, member));
                    Some(bits)
                } else {
                    let edges = self.incoming(region, member);
                    let mut values = (edges.filter(|&(source, _)| live.contains(&(source, block))))
                        .map(|(_, value)| of(&known, value));
                    values.next().filter(|&first| values.all(|other| other == first)).flatten()
                };
                known.extend(value.map(|value| (member, value)));
            }
            match f.terminator(block) {
                Terminator::Branch(condition, targets)
                    if let Some(holds) = of(&known, *condition) =>
                {
                    live.insert((block, targets[usize::from(holds == 0)].block()));
                }
                _ => live.extend(f.successors(block).map(|next| (block, next))),
            }
        }
        headers.into_iter().all(|(header, phi)| {
            let mut edges = self.incoming(region, phi);
            edges.all(|(source, value)| {
                !live.contains(&(source, header)) || of(&known, value) == Some(bits)
            })
        })
    }

    /// Whether only the flag as it stands is used after the loop: not what it was one step earlier,
    /// or what the last iteration made of it on the way.
    fn leaves_whole(&self, region: &Region) -> bool {
        let f = region.f;
        let is_outside = |block| !region.is_in_loop(self.header, block);
        let latches: Vec<_> = self.incoming(region, self.root).collect();
        let tests_at_top = latches.iter().all(|&(latch, _)| !f.successors(latch).any(is_outside));
        let is_whole = |mut value: Value| loop {
            let is_next = |&(_, next): &(Block, Value)| {
                next == value || matches!(*f.op(next), Op::Cast(CastOp::ZExt, _, of) if of == value)
            };
            match *f.op(value) {
                _ if value == self.root => break tests_at_top,
                _ if latches.iter().all(is_next) => break true,
                Op::Cast(_, _, operand) => value = operand,
                _ => break false,
            }
        };
        self.members.iter().all(|&member| {
            let mut users = region.uses(member).iter().map(|&found| region.user_block(found));
            !users.any(is_outside) || is_whole(member)
        })
    }
}

/// A constant's bits, zero-extended.
pub(super) fn constant(region: &Region, value: Value) -> Option<u128> {
    Some(region.f.constant(value)? as u128 & ones(region, value)?)
}

fn ones(region: &Region, value: Value) -> Option<u128> {
    u128::MAX.checked_shr(128_u32.checked_sub(region.f.ty(value).bits()?)?)
}

/// Whether a value is always 0 or 1, if those that it has `seen` are.
fn is_boolean(region: &Region, value: Value, seen: &mut FxHashSet<Value>) -> bool {
    let f = region.f;
    let mut work = vec![value];
    while let Some(value) = work.pop() {
        let is_small = |value| constant(region, value).is_some_and(|bits| bits <= 1);
        let is_plain =
            f.ty(value) == Type::Int(1) || is_small(value) || f.range(value) == Some((0, 1));
        match *f.op(value) {
            _ if is_plain || !seen.insert(value) => {}
            Op::Param(_) => work.extend(f.incoming(value).map(|edge| edge.1)),
            Op::Cast(CastOp::ZExt | CastOp::Trunc, _, a) => work.push(a),
            Op::Binary(BinaryOp::And, _, a, b) if is_small(a) || is_small(b) => {}
            Op::Select(_, a, b)
            | Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, _, a, b) => {
                work.extend([a, b]);
            }
            _ => return false,
        }
    }
    true
}

/// An instruction's value, if those of its operands that are `known` decide it.
fn fold(region: &Region, value: Value, known: &dyn Fn(Value) -> Option<u128>) -> Option<u128> {
    let all = ones(region, value)?;
    match *region.f.op(value) {
        Op::Cast(CastOp::SExt, ..) => None,
        Op::Cast(_, _, a) | Op::Freeze(a) => Some(known(a)? & all),
        Op::Compare(predicate @ (Predicate::Eq | Predicate::Ne), _, a, b) => {
            Some(((known(a)? == known(b)?) == (predicate == Predicate::Eq)).into())
        }
        Op::Select(condition, yes, no) => match known(condition) {
            Some(holds) => known(if holds == 1 { yes } else { no }),
            None => known(yes).filter(|_| known(yes) == known(no)),
        },
        Op::Binary(op, _, a, b) => {
            let is_bit = |other| is_boolean(region, other, &mut FxHashSet::default());
            let decides = |(own, other)| match (op, known(own)?) {
                (BinaryOp::And, 0) => Some(0),
                (BinaryOp::Or, bits) if bits == all || (bits & 1 == 1 && is_bit(other)) => {
                    Some(bits)
                }
                (BinaryOp::And, bits) => Some(bits & known(other)?),
                (BinaryOp::Or, bits) => Some(bits | known(other)?),
                (BinaryOp::Xor, bits) => Some(bits ^ known(other)?),
                _ => None,
            };
            [(a, b), (b, a)].into_iter().find_map(decides)
        }
        _ => None,
    }
}
