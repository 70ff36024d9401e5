//! What a newcomer writes first, in a crate that has only a git dependency on this one.

use isl_safe::{AstBuild, Context, ScheduleConstraints, Set, assert_same};

type Result = std::result::Result<(), Box<dyn std::error::Error>>;

fn sets(ctx: &Context) -> Result {
    let grid = Set::parse(ctx, "[size] -> { [row, column] : 0 <= row, column < size }")?;
    let right = Set::parse(ctx, "{ [row, column] : column > row }")?;
    let left = grid.clone().subtract(right)?;
    assert!(left.is_subset(&grid)?);
    assert_same!(left, "[size] -> { [row, column] : 0 <= column <= row < size }");

    let digits: Set = "{ [digit] : 0 <= digit <= 9 }".parse()?;
    assert_eq!(digits.count_val()?.to_u64()?, 10);
    Ok(())
}

fn schedule(ctx: &Context) -> Result {
    let text = r#"{ domain: "{ S[i] : 0 <= i < 8 }", validity: "{ S[i] -> S[i + 1] }" }"#;
    let constraints = ScheduleConstraints::parse(ctx, text)?;
    let schedule = ctx.with_budget(300_000, || constraints.compute_schedule())?;
    let ast = AstBuild::new(ctx).node_from_schedule(schedule)?;
    assert!(ast.to_c_str()?.starts_with("for ("));
    Ok(())
}

const EVERY_THIRD: &str = "
define void @every_third(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add nsw i32 %i, 3
  br label %head
done:
  ret void
}";

fn domains(ctx: &Context) -> Result {
    let module = scop::llvm::parse(EVERY_THIRD)?;
    let mut printed = 0;
    for function in module.functions() {
        let analysis = scop::analyze(ctx, function, &scop::Options::default())?;
        for statement in analysis.scops().iter().flat_map(|region| region.statements()) {
            if function.block_name(statement.block()) == "body" {
                assert_same!(statement.domain(), "[n] -> { Stmt_body[i] : 0 <= 3i < n }");
                println!("{}", statement.domain());
                printed += 1;
            }
        }
    }
    assert_eq!(printed, 1);
    Ok(())
}

fn main() -> Result {
    let ctx = Context::new();
    sets(&ctx)?;
    schedule(&ctx)?;
    domains(&ctx)
}
