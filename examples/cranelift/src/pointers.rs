//! Which of Cranelift's integers are addresses with a known base.
//!
//! This front end's language promises that a `notrap` access at `argument + offset` stays inside the
//! argument's object. An argument that is used in no other way is then a pointer.

use std::collections::{HashMap, HashSet};

use cranelift_codegen::ir::{self as clif, InstructionData, Opcode};

/// The arguments that are pointers, and the sums that are offsets from them.
pub fn pointers(source: &clif::Function) -> HashSet<clif::Value> {
    let (dfg, layout) = (&source.dfg, &source.layout);
    let mut users = HashMap::<_, Vec<_>>::new();
    for inst in layout.blocks().flat_map(|block| layout.block_insts(block)) {
        for used in dfg.inst_values(inst) {
            users.entry(dfg.resolve_aliases(used)).or_default().push(inst);
        }
    }
    let users = |value| users.get(&value).map_or(&[][..], Vec::as_slice);
    let arguments =
        |inst| Vec::from_iter(dfg.inst_args(inst).iter().map(|&v| dfg.resolve_aliases(v)));
    let is_address = |value| {
        users(value).iter().all(|&inst| {
            let arguments = arguments(inst);
            is_plain_access(source, inst)
                && arguments.iter().position(|&v| v == value) == Some(arguments.len() - 1)
        })
    };
    let mut found = HashSet::new();
    for &base in layout.entry_block().map_or(&[][..], |entry| dfg.block_params(entry)) {
        let offset = |&inst: &clif::Inst| {
            let adds = dfg.insts[inst].opcode() == Opcode::Iadd && arguments(inst)[1] != base;
            adds.then(|| dfg.first_result(inst)).filter(|&sum| is_address(sum))
        };
        let sums = users(base).iter().map(offset).collect::<Option<Vec<_>>>();
        if let Some(sums) =
            sums.filter(|sums| !sums.is_empty() && dfg.value_type(base) == clif::types::I64)
        {
            found.extend(sums.into_iter().chain([base]));
        }
    }
    // The sum of two arguments has no one base.
    let is_ambiguous = |&value: &clif::Value| {
        dfg.value_def(value).inst().is_some_and(|inst| found.contains(&arguments(inst)[1]))
    };
    if found.iter().any(is_ambiguous) { HashSet::new() } else { found }
}

/// Whether it loads or stores a whole value, at its last operand, and cannot trap.
fn is_plain_access(source: &clif::Function, inst: clif::Inst) -> bool {
    match source.dfg.insts[inst] {
        InstructionData::Load { opcode: Opcode::Load, flags, offset, .. }
        | InstructionData::Store { opcode: Opcode::Store, flags, offset, .. } => {
            source.dfg.mem_flags[flags].notrap() && i32::from(offset) == 0
        }
        _ => false,
    }
}
