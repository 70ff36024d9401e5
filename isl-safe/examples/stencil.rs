//! Takes a Gauss-Seidel stencil through dependences, scheduling, tiling and AST generation, and
//! prints it as C.
//!
//! ```c
//! for (t = 0; t < steps; t++)
//!   for (i = 1; i < n - 1; i++)
//!     for (j = 1; j < n - 1; j++)
//!       a[i][j] = a[i][j] + a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1];
//! ```
#![forbid(unsafe_code)]

use isl_safe::{
    AstBuild, AstExpr, AstNode, AstPrintOptions, Context, Format, MultiVal, Printer, PwMultiAff,
    Result, Schedule, ScheduleConstraints, ScheduleNodeView, UnionAccessInfo, UnionMap, UnionSet,
    Val,
};

const DOMAIN: &str = "[steps, n] -> { S[t, i, j] : 0 <= t < steps and 0 < i, j < n - 1 }";
const ORDER: &str = "{ S[t, i, j] -> [t, i, j] }";

/// The first is written, and all are read.
const CELLS: [&str; 5] = ["i, j", "i - 1, j", "i + 1, j", "i, j - 1", "i, j + 1"];

fn access(ctx: &Context, cell: &str) -> Result<PwMultiAff> {
    PwMultiAff::parse(ctx, &format!("{{ S[t, i, j] -> a[{cell}] }}"))
}

/// The pairs of instances that have to keep their order.
pub fn dependences(domain: &UnionSet) -> Result<UnionMap> {
    let ctx = domain.ctx();
    let relation =
        |cell| UnionMap::from(access(&ctx, cell)?.as_map()?).intersect_domain(domain.clone());
    let writes = relation(CELLS[0])?;
    let reads = CELLS.iter().try_fold(writes.clone(), |all, cell| all | relation(cell))?;
    let order = UnionMap::parse(&ctx, ORDER)?;
    let of =
        |sink: &UnionMap| UnionAccessInfo::from_sink(sink.clone())?.set_schedule_map(order.clone());

    let after_write = of(&reads)?.set_must_source(writes.clone())?.compute_flow()?;
    let before_write = of(&writes)?.set_may_source(reads)?.set_kill(writes)?.compute_flow()?;
    after_write.may_dependence()? | before_write.may_dependence()?
}

/// An order whose loops can be permuted, cut into tiles of `size` in each dimension.
pub fn tiled(domain: UnionSet, dependences: UnionMap, size: i64) -> Result<Schedule> {
    let ctx = domain.ctx();
    let constraints = ScheduleConstraints::on_domain(domain)?;
    let constraints = constraints.set_validity(dependences.clone())?.set_proximity(dependences)?;
    let schedule = ctx.with_budget(1_000_000, || constraints.compute_schedule())?;
    schedule.map_schedule_node_bottom_up(|node| match node.view()? {
        ScheduleNodeView::Band { permutable: true, .. } => {
            let sizes = MultiVal::zero(node.band_space()?)?.add_val(Val::from_i64(&ctx, size)?)?;
            node.band_tile(sizes)
        }
        _ => Ok(node),
    })
}

/// The statement in terms of the generated loops, as the call `update(a[..][..], sum)`.
fn statement(node: AstNode, build: &AstBuild) -> Result<AstNode> {
    let ctx = node.ctx();
    let instance = PwMultiAff::from_map(build.schedule()?.as_map()?.reverse()?)?;
    let cell = |cell| {
        build.access_from_pw_multi_aff(access(&ctx, cell)?.pullback_pw_multi_aff(instance.clone())?)
    };
    let sum = CELLS[1..].iter().try_fold(cell(CELLS[0])?, |sum, next| sum + cell(next))?;
    let arguments = [cell(CELLS[0])?, sum].into_iter().collect::<Result<_>>()?;
    Ok(AstExpr::from(isl_safe::Id::new(&ctx, "update")?).call(arguments)?.into())
}

/// A C function `stencil` that runs `schedule`.
pub fn to_c(schedule: Schedule) -> Result<String> {
    let ctx = schedule.ctx();
    let ast = AstBuild::new(&ctx).set_at_each_domain(statement).node_from_schedule(schedule)?;
    let options = AstPrintOptions::new().set_print_user(|p, _, node| {
        let update = node.user_expr()?;
        let p = p.start_line()?.print_ast_expr(&update.op_arg(1)?)?.print_str(" = ")?;
        p.print_ast_expr(&update.op_arg(2)?)?.print_str(";")?.end_line()
    });
    let p = ast.print_macros(Printer::new(&ctx)?.set_output_format(Format::C)?)?;
    let p = p.print_str("void stencil(int steps, int n, unsigned a[n][n]) {\n")?.indent(2)?;
    ast.print(p, &options)?.print_str("}\n")?.str()
}

/// The instances of the statement.
pub fn domain(ctx: &Context) -> Result<UnionSet> {
    UnionSet::parse(ctx, DOMAIN)
}

fn main() -> Result<()> {
    let domain = domain(&Context::new())?;
    let dependences = dependences(&domain)?;
    print!("{}", to_c(tiled(domain, dependences, 32)?)?);
    Ok(())
}
