//! Trip counts and tiling for Cranelift IR.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::InstBuilder;
use isl_safe::{Context, Map, Set, assert_same};
use scop::optimize::Rescheduled;
use scop::{Analysis, Options, Reason};

fn analyze(ctx: &Context, text: &str) -> anyhow::Result<Analysis> {
    let function = scop_cranelift::translate(&cranelift_reader::parse_functions(text)?[0])?;
    Ok(scop::analyze(ctx, &function, &Options::default())?)
}

#[test]
fn a_strided_triangle_has_exact_trip_counts() -> anyhow::Result<()> {
    let ctx = Context::new();
    let analysis = analyze(&ctx, include_str!("../nest.clif"))?;
    assert!(analysis.rejected().is_empty());
    let [region] = analysis.scops() else { panic!("the nest is not one region") };
    // With the greatest bound, the inner counter can wrap.
    let modest = "[v1, v2] -> { : -1000000 <= v1, v2 <= 1000000 }";
    let modest = Set::parse(&ctx, modest)?;
    assert!(modest.is_subset(region.valid())?);
    let expected = [
        (1, "[v1] -> { [] -> [max(v1, 0) + 1] }"),
        (2, "[v1, v2] -> { [i] -> [max(ceil((v2 - i) / 2), 0) + 1] : 0 <= i < v1 }"),
    ];
    assert_eq!(region.loops().len(), expected.len());
    for (found, (block, count)) in region.loops().iter().zip(expected) {
        assert_eq!((found.tag(), found.is_exact()), (block, true));
        let actual = Map::from_pw_aff(found.trip_count().unwrap().clone())?;
        let actual = actual.intersect_domain(found.entry_condition().clone())?;
        assert_same!(
            actual.intersect_params(modest.clone())?,
            Map::parse(&ctx, count)?.intersect_params(modest.clone())?
        );
    }
    Ok(())
}

#[test]
fn a_byte_counter_wraps_and_a_table_leaves_the_loop() -> anyhow::Result<()> {
    let text = "function %ring() {
        block0:
            v0 = iconst.i8 250
            jump block1(v0)
        block1(v1: i8):
            v2 = iconst.i8 1
            v3 = iadd v1, v2
            v4 = uextend.i32 v1
            br_table v4, block1(v3), [block1(v3), block1(v3), block2]
        block2:
            return
        }";
    let analysis = analyze(&Context::new(), text)?;
    // The header sees 250 to 255, and then 0, 1 and 2.
    assert_same!(analysis.scops()[0].loops()[0].trip_count().unwrap(), "{ [] -> [9] }");
    Ok(())
}

#[test]
fn a_search_is_rejected_by_its_own_block_number() -> anyhow::Result<()> {
    let text = "function %length(i64) {
        block0(v0: i64):
            jump block7(v0)
        block7(v1: i64):
            v2 = load.i8 v1
            v3 = iconst.i64 1
            v4 = iadd v1, v3
            brif v2, block7(v4), block9
        block9:
            return
        }";
    let analysis = analyze(&Context::new(), text)?;
    let [rejection] = analysis.rejected() else { panic!("there is not one rejection") };
    assert_eq!(rejection.tag(), 7);
    assert!(matches!(rejection.reason(), Reason::OpaqueValue | Reason::DataDependent));
    Ok(())
}

/// The first call passes the run-time test, and the second, in place, takes the old loops.
#[test]
fn a_tiled_product_is_written_back_and_gives_the_same_result() -> anyhow::Result<()> {
    let text = include_str!("../product.clif");
    let mut functions = cranelift_reader::parse_functions(text)?;
    let before = scop_cranelift::run(&functions)?;
    let outcomes = scop_cranelift::tile(&mut functions[0], 3.try_into()?)?;
    assert!(matches!(outcomes[..], [(1, Rescheduled::Generated { .. })]), "{outcomes:?}");
    let flags = cranelift_codegen::settings::Flags::new(cranelift_codegen::settings::builder());
    cranelift_codegen::verify_function(&functions[0], &flags)?;
    assert_eq!(scop_cranelift::run(&functions)?, before);

    // With a trap in the old loops, only the call that is not in place gets through.
    let old_store = cranelift_codegen::ir::Block::from_u32(5);
    let mut at = FuncCursor::new(&mut functions[0]).at_first_inst(old_store);
    let always = at.ins().iconst(cranelift_codegen::ir::types::I8, 1);
    at.ins().trapnz(always, cranelift_codegen::ir::TrapCode::unwrap_user(1));
    assert!(scop_cranelift::run(&functions).is_err());
    let mut once = cranelift_reader::parse_functions(&text.replace("call fn0(v0, v0, v20)", ""))?;
    let expected = scop_cranelift::run(&once)?;
    once[0] = functions.swap_remove(0);
    assert_eq!(scop_cranelift::run(&once)?, expected);
    Ok(())
}
