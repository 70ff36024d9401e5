//! What the fuzz targets share.

mod mutate;

pub use mutate::mutate;
use scop::cfg::LoopForest;
use scop::ir::{Block, Function, Value};

/// The blocks that the entry reaches without passing `barrier`.
fn reachable(function: &Function, barrier: Option<Block>) -> Vec<bool> {
    let mut seen = vec![false; function.blocks().len()];
    let mut work = vec![function.entry()];
    while let Some(block) = work.pop() {
        if Some(block) != barrier && !std::mem::replace(&mut seen[block.index()], true) {
            work.extend(function.successors(block));
        }
    }
    seen
}

/// Holds a function that the verifier accepted against the plain definitions of dominance, of SSA
/// form and of a natural loop.
pub fn assert_well_formed(function: &Function) {
    let live = reachable(function, None);
    let avoiding: Vec<_> = function.blocks().map(|b| reachable(function, Some(b))).collect();
    let dominates = |a: Block, b: Block| live[b.index()] && !avoiding[a.index()][b.index()];
    let forest = LoopForest::new(function);
    for block in function.blocks().filter(|block| live[block.index()]) {
        for other in function.blocks() {
            assert_eq!(function.cfg().dominates(other, block), dominates(other, block));
        }
        let instructions = function.instructions(block);
        let assert_available = |used: Value, position: usize| {
            assert!(function.block_of(used).is_none_or(|home| dominates(home, block)));
            assert!(!instructions[position..].contains(&used));
        };
        for (position, &value) in instructions.iter().enumerate() {
            function.op(value).operands().for_each(|used| assert_available(used, position));
        }
        let terminator = function.terminator(block);
        let passed = terminator.targets().iter().flat_map(|target| target.arguments());
        for &used in terminator.operands().iter().chain(passed) {
            assert_available(used, instructions.len());
        }
        for target in terminator.targets() {
            let types =
                |values: &[Value]| values.iter().map(|&v| function.ty(v)).collect::<Vec<_>>();
            assert_eq!(types(target.arguments()), types(function.params(target.block())));
            if dominates(target.block(), block) {
                assert!(forest.contains(target.block(), block));
            }
        }
    }
}
