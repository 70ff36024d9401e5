//! Whether data decides when a loop ends, as far as def-use chains alone can tell.
//!
//! The model would refuse such a loop too, after some milliseconds. Parsers and searches have thousands.

use rustc_hash::FxHashSet;

use crate::function::FunctionInfo;
use crate::ir::{Block, Op, Type, Value};

/// How far a value is from a constant of the loop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Taint {
    Invariant,
    /// It changes with the counters.
    Counted,
    /// It comes from words that they select, which may be the lengths of rows.
    Length,
    Data,
}

/// Whether an exit tests data. A check that panics may test a length, which a plan can scan for.
pub(super) fn ends_on_data(info: &FunctionInfo, header: Block, taints: &mut Taints) -> bool {
    let (f, mut blocks) = (info.function, info.forest.blocks(header));
    blocks.sort_unstable_by_key(|&block| f.cfg().rank(block));
    let defined = |&block: &Block| f.params(block).iter().chain(f.instructions(block)).copied();
    let address =
        |value| if let Op::Store { address, .. } = *f.op(value) { Some(address) } else { None };
    let stored: FxHashSet<_> = blocks.iter().flat_map(defined).filter_map(address).collect();
    let taints = &mut taints.0;
    taints.resize(f.values().len(), Taint::Invariant);
    let of_branch = |taints: &[Taint], block| {
        f.terminator(block)
            .operands()
            .iter()
            .map(|own| taints[own.index()])
            .max()
            .unwrap_or(Taint::Invariant)
    };
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for (block, value) in
            blocks.iter().flat_map(|block| defined(block).map(move |value| (*block, value)))
        {
            let most = |values: &mut dyn Iterator<Item = Value>| {
                values.map(|own| taints[own.index()]).max().unwrap_or(Taint::Invariant)
            };
            let own = match *f.op(value) {
                Op::Load { address, .. } if stored.contains(&address) => Taint::Data,
                Op::Load { address, .. } => match (taints[address.index()], f.ty(value)) {
                    (Taint::Invariant, _) => Taint::Invariant,
                    (Taint::Counted | Taint::Length, Type::Int(64) | Type::Ptr(_)) => Taint::Length,
                    _ => Taint::Data,
                },
                Op::Param(_) => {
                    let is_header = info.forest.headed_by(block).is_some();
                    let ways = f
                        .incoming(value)
                        .filter(|own| !is_header || info.forest.contains(block, own.0.source()));
                    let is_chosen = FxHashSet::from_iter(ways.map(|own| own.1)).len() > 1;
                    // Data chooses among its values if it decides the branch above them.
                    let chooser =
                        if is_header { Some(block) } else { f.cfg().immediate_dominator(block) };
                    let by_data = is_chosen
                        && chooser.is_some_and(|own| of_branch(taints, own) == Taint::Data);
                    let least = if by_data { Taint::Data } else { Taint::Counted };
                    most(&mut f.incoming(value).map(|own| own.1)).max(least)
                }
                ref op => most(&mut op.operands()),
            };
            is_settled &= own <= taints[value.index()];
            taints[value.index()] = own.max(taints[value.index()]);
        }
    }
    let found =
        info.forest.exits(f, header).iter().any(|exit| match of_branch(taints, exit.source()) {
            Taint::Length => info.panic_check(header, exit.source()).is_none(),
            own => own == Taint::Data,
        });
    blocks.iter().flat_map(defined).for_each(|value| taints[value.index()] = Taint::Invariant);
    found
}

/// Room that the loops of one function share.
#[derive(Default)]
pub(super) struct Taints(Vec<Taint>);
