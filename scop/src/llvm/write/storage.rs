//! Where a plan's variables and temporaries live: on the stack, or in a block from `malloc`.

use super::body::Generator;
use super::emit::{COUNTER_BITS, Emitter};
use super::tile::panel_bytes;
use crate::codegen::{Expr, Plan, Scan, Temporary, Test};
use crate::ir::Type;
use crate::program::Refusal;

/// Panels start at a cache line, so that no vector in them crosses one.
const LINE: u64 = 64;

/// Writes an `alloca` for each variable and each temporary on the stack. Returns the addresses with
/// their types, by variable. One on the heap gets its own later.
pub(super) fn slots(plan: &Plan, allocas: &mut Emitter) -> Result<Vec<String>, Refusal> {
    let (names, mut slots) = (allocas.names, Vec::new());
    for (at, variable) in plan.variables().iter().enumerate() {
        let ty = names.ty(variable.like())?;
        slots.push(match plan.temporaries().iter().find(|temporary| temporary.variable() == at) {
            None => alloca(allocas, &ty),
            Some(temporary) if temporary.is_on_stack() => {
                let count = allocas.integer(temporary.elements(), COUNTER_BITS, &[]);
                alloca(allocas, &format!("{ty}, i32 {count}"))
            }
            Some(_) => "ptr null".to_owned(),
        });
    }
    Ok(slots)
}

/// Writes the `alloca`s in which a plan counts the rows that it sorts and their bytes, if it does.
pub(super) fn tallies(plan: &Plan, allocas: &mut Emitter) -> [String; 2] {
    if sorts_rows(plan) { ["i64"; 2].map(|ty| alloca(allocas, ty)) } else { Default::default() }
}

/// Whether a plan's code calls `malloc` and `free`.
pub(super) fn uses_heap(plan: &Plan) -> bool {
    sorts_rows(plan) || !plan.temporaries().iter().all(Temporary::is_on_stack) || has_panels(plan)
}

/// Whether the old code can still run. It also does if there is no memory for the panels.
pub(super) fn can_fall_back(plan: &Plan) -> bool {
    plan.can_fall_back() || has_panels(plan)
}

fn has_panels(plan: &Plan) -> bool {
    panel_bytes(plan, plan.root(), false) > 0
}

fn sorts_rows(plan: &Plan) -> bool {
    let mut probes = plan.tests().iter().filter_map(Test::scan).flat_map(Scan::probes);
    probes.any(|probe| probe.span().is_some())
}

/// Returns the address with its type.
fn alloca(allocas: &mut Emitter, what: &str) -> String {
    match allocas.names.source.stack_space {
        0 => format!("ptr {}", allocas.value(format_args!("alloca {what}"))),
        space => {
            let slot = allocas.value(format_args!("alloca {what}, addrspace({space})"));
            format!("ptr addrspace({space}) {slot}")
        }
    }
}

impl Generator<'_> {
    /// Allocates the panels, and the temporaries that are not on the stack. If one fails, it frees the
    /// others and goes to the label `fallback`. Returns their addresses.
    pub fn allocate(&mut self, fallback: &str) -> Result<Vec<String>, Refusal> {
        let (names, mut blocks, mut nulls) = (self.out.names, Vec::new(), Vec::new());
        for temporary in self.plan.temporaries().iter().filter(|own| !own.is_on_stack()) {
            let ty = names.ty(self.plan.variables()[temporary.variable()].like())?;
            let count = self.out.integer(temporary.elements(), COUNTER_BITS, &[]);
            let (block, is_null) = self.malloc(&ty, &count)?;
            nulls.push(is_null);
            self.slots[temporary.variable()] = format!("ptr {block}");
            blocks.push(block);
        }
        if has_panels(self.plan) {
            let bytes = panel_bytes(self.plan, self.plan.root(), false) + LINE - 1;
            let ((block, is_null), out) = (self.malloc("i8", &bytes.to_string())?, &mut self.out);
            let address = out.value(format_args!("ptrtoint ptr {block} to i{COUNTER_BITS}"));
            let negated = out.value(format_args!("sub i{COUNTER_BITS} 0, {address}"));
            let gap = out.value(format_args!("and i{COUNTER_BITS} {negated}, {}", LINE - 1));
            self.panels =
                out.value(format_args!("getelementptr i8, ptr {block}, i{COUNTER_BITS} {gap}"));
            nulls.push(is_null);
            blocks.push(block);
        }
        if let Some(failed) =
            nulls.into_iter().reduce(|a, b| self.out.value(format_args!("or i1 {a}, {b}")))
        {
            let [without, with] = ["unallocated", "allocated"].map(|hint| names.fresh(hint));
            self.out.branch(&failed, &without, &with);
            self.out.start(&without);
            self.free(&blocks);
            self.out.jump(fallback);
            self.out.start(&with);
        }
        Ok(blocks)
    }

    /// Allocates `count` elements of a type. Returns their address, and whether that is null.
    pub fn malloc(&mut self, ty: &str, count: &str) -> Result<(String, String), Refusal> {
        let (allocator, out) = (&self.out.names.source.allocator, &mut self.out);
        if allocator.is_defined_here {
            return Err(Refusal::Text("a temporary array in a module that defines `malloc`"));
        }
        let second = out.value(format_args!("getelementptr {ty}, ptr null, i32 1"));
        let each = out.value(format_args!("ptrtoint ptr {second} to i{COUNTER_BITS}"));
        let mut bytes = out.value(format_args!("mul i{COUNTER_BITS} {count}, {each}"));
        let bits = allocator.size_bits;
        if bits < COUNTER_BITS {
            // No allocator has the whole address space to give.
            let most = (1_u64 << bits) - 1;
            let fits = out.value(format_args!("icmp ult i{COUNTER_BITS} {bytes}, {most}"));
            bytes = out.select(&fits, &bytes, &most.to_string(), COUNTER_BITS);
        }
        let bytes = out.resize(&bytes, COUNTER_BITS, bits, false);
        let block = out.value(format_args!("call ptr @malloc(i{bits} {bytes})"));
        let is_null = out.value(format_args!("icmp eq ptr {block}, null"));
        Ok((block, is_null))
    }

    pub fn free(&mut self, blocks: &[String]) {
        for block in blocks {
            self.out.line(format_args!("call void @free(ptr {block})"));
        }
    }

    /// The type of a temporary's elements, and the address of one with its type and alignment.
    pub fn element(
        &mut self,
        variable: usize,
        index: &Expr,
        counters: &[String],
    ) -> Result<(String, String), Refusal> {
        let like = self.plan.variables()[variable].like();
        let (ty, array) = (self.out.names.ty(like)?, &self.slots[variable]);
        let index = self.out.integer(index, COUNTER_BITS, counters);
        let at = format_args!("getelementptr inbounds {ty}, {array}, i{COUNTER_BITS} {index}");
        let at = self.out.value(at);
        let pointer = array.rsplit_once(' ').map_or("ptr", |parts| parts.0);
        // A vector or a wide integer may want more alignment than `malloc` gives.
        let align = match self.out.names.f.ty(like) {
            Type::Int(..=64) | Type::Float(..=64) | Type::Ptr(..=64) => "",
            _ => ", align 1",
        };
        Ok((ty.into_owned(), format!("{pointer} {at}{align}")))
    }
}
