//! A small tensor compiler that uses no text in ISL's notation. `docs/tutorial.md` explains it.
#![forbid(unsafe_code)]

use std::collections::HashMap;

use isl_safe::{
    AffCond, AffTuple, AstBuild, AstExpr, AstExprList, AstExprView, AstNode, AstNodeView, AstOp,
    AstPrintOptions, Context, DimType, Error, Format, Id, Printer, PwMultiAff, Result, Schedule,
    ScheduleConstraints, ScheduleNodeView, Set, Space, UnionMap, UnionSet, cond,
};

/// Computes the value to store from the values that were read.
struct Formula(fn(&[i64]) -> i64);

struct Statement {
    /// The instances that run.
    domain: Set,
    /// When each of them runs in the program as written.
    time: AffTuple,
    /// The cell that each writes, and then the cells that it reads.
    cells: Vec<AffTuple>,
}

/// The instances `name[counters]`, where each counter runs from 0 to its extent.
fn instances(sizes: &Space, name: &str, formula: Formula, loops: &[[&str; 2]]) -> Result<Set> {
    let space = sizes.clone().with_dims(loops.iter().map(|[counter, _]| counter))?;
    let space = space.set_tuple_id(DimType::Set, Id::with_data(&sizes.ctx(), name, formula)?)?;
    let bounds = loops.iter().map(|[i, extent]| cond!(0 <= space.expr(i) < space.expr(extent)));
    AffCond::all(bounds).on(&space).to_set()
}

fn layer(ctx: &Context) -> Result<Vec<Statement>> {
    let sizes = Space::unit(ctx)?.with_params(["m", "n", "p"])?;
    let loops = [["i", "m"], ["j", "n"], ["k", "p"]];

    let s = instances(&sizes, "zero", Formula(|_| 0), &loops[..2])?;
    let [i, j] = &s.exprs(["i", "j"])?;
    let cells = vec![s.maps_to([i, j]).named("C")];
    let zero = Statement { time: s.maps_to((0, i, j, 0)), cells, domain: s };

    let s = instances(&sizes, "add", Formula(|x| x[0] + x[1] * x[2]), &loops)?;
    let [i, j, k] = &s.exprs(["i", "j", "k"])?;
    let c = s.maps_to([i, j]).named("C");
    let cells = vec![c.clone(), c, s.maps_to([i, k]).named("A"), s.maps_to([k, j]).named("B")];
    let add = Statement { time: s.maps_to((1, i, j, k)), cells, domain: s };

    let s = instances(&sizes, "relu", Formula(|x| (x[0] + x[1]).max(0)), &loops[..2])?;
    let [i, j] = &s.exprs(["i", "j"])?;
    let bias = s.maps_to([j / 4]).named("bias");
    let cells = vec![s.maps_to([i, j]).named("D"), s.maps_to([i, j]).named("C"), bias];
    let relu = Statement { time: s.maps_to((2, i, j, 0)), cells, domain: s };

    Ok(vec![zero, add, relu])
}

/// From each instance to the later ones that touch the same cell, if either writes it.
fn dependences(ctx: &Context, program: &[Statement]) -> Result<UnionMap> {
    let union =
        |tuples: Vec<&AffTuple>| UnionMap::union_all(ctx, tuples.iter().map(|t| t.to_map()));
    let times = union(program.iter().map(|s| &s.time).collect())?;
    let writes = union(program.iter().map(|s| &s.cells[0]).collect())?;
    let touches = union(program.iter().flat_map(|s| &s.cells).collect())?;

    let conflicts = writes.apply_range(touches.reverse()?)?;
    let earlier = times.clone().lex_lt_union_map(times)?;
    (conflicts.clone().reverse() | conflicts) & earlier
}

fn schedule(ctx: &Context, program: &[Statement], dependences: &UnionMap) -> Result<Schedule> {
    let domain = UnionSet::union_all(ctx, program.iter().map(|s| &s.domain))?;
    let constraints = ScheduleConstraints::on_domain(domain)?
        .set_validity(dependences.clone())?
        .set_coincidence(dependences.clone())?
        .set_proximity(dependences.clone())?;
    ctx.with_budget(1_000_000, || constraints.compute_schedule())
}

fn tiled(schedule: Schedule) -> Result<Schedule> {
    schedule.map_schedule_node_bottom_up(|node| {
        let permutable = matches!(node.view()?, ScheduleNodeView::Band { permutable: true, .. });
        if !permutable || node.schedule_depth()? > 0 || node.band_n_member()? < 2 {
            return Ok(node);
        }
        node.band_tile_by([32, 32])?.child(0)?.insert_mark_named("tile")?.parent()
    })
}

/// An AST whose statements are calls such as `zero(C[c0 + c2][c1 + c3])`.
fn generate(program: &[Statement], schedule: Schedule) -> Result<AstNode> {
    let with_cells = |node: AstNode, build: &AstBuild| {
        let callee = node.user_expr()?.op_arg(0)?;
        let instance = PwMultiAff::from_map(build.schedule()?.as_map()?.reverse()?)?;
        let mut cells = AstExprList::new(&node.ctx(), 0)?;
        for statement in program {
            if statement.domain.tuple_id()? == Some(callee.id_id()?) {
                for cell in &statement.cells {
                    let cell = cell.to_pw_multi_aff()?.pullback_pw_multi_aff(instance.clone())?;
                    cells = cells.add(build.access_from_pw_multi_aff(cell)?)?;
                }
            }
        }
        Ok(callee.call(cells)?.into())
    };
    let build = AstBuild::new(&schedule.ctx()).record_loops().set_at_each_domain(with_cells);
    build.node_from_schedule(schedule)
}

/// C, with a pragma on each parallel loop that is inside no other.
fn to_c(ast: &AstNode, dependences: &UnionMap) -> Result<String> {
    let options = AstPrintOptions::new().set_print_for(|p, options, node| {
        if !node.for_is_parallel(dependences)? {
            return node.for_print(p, options);
        }
        let p = p.start_line()?.print_str("#pragma omp parallel for")?.end_line()?;
        node.for_print(p, &AstPrintOptions::new())
    });
    ast.print(Printer::new(&ast.ctx())?.set_output_format(Format::C)?, &options)?.str()
}

/// An array and a subscript for each of its dimensions.
type Cell = (String, Vec<i64>);

struct Machine<'a> {
    variables: HashMap<Id, i64>,
    memory: HashMap<Cell, i64>,
    dependences: &'a UnionMap,
    parallel: HashMap<Option<Id>, bool>,
}

impl Machine<'_> {
    fn run(&mut self, node: &AstNode) -> Result<()> {
        match node.view()? {
            AstNodeView::For { iterator, init, cond, inc, body, .. } => {
                let mut values = Vec::new();
                self.variables.insert(iterator.clone(), self.value(&init)?);
                while self.value(&cond)? != 0 {
                    let now = self.variables[&iterator];
                    values.push(now);
                    self.variables.insert(iterator.clone(), now + self.value(&inc)?);
                }
                if self.is_parallel(node)? {
                    values.reverse();
                }
                values.into_iter().try_for_each(|value| {
                    self.variables.insert(iterator.clone(), value);
                    self.run(&body)
                })
            }
            AstNodeView::If { cond, then, otherwise, .. } => {
                let branch = if self.value(&cond)? != 0 { Some(then) } else { otherwise };
                branch.map_or(Ok(()), |branch| self.run(&branch))
            }
            AstNodeView::User(call) => {
                let callee = call.op_arg(0)?.id_id()?;
                let formula = callee.data::<Formula>().ok_or(Error::custom("no formula"))?;
                let reads = call.children()?.skip(2).map(|read| self.value(&read));
                let value = formula.0(&reads.collect::<Result<Vec<_>>>()?);
                self.memory.insert(self.cell(&call.op_arg(1)?)?, value);
                Ok(())
            }
            _ => node.children()?.try_for_each(|child| self.run(&child)),
        }
    }

    /// Asks ISL only once for each loop.
    fn is_parallel(&mut self, node: &AstNode) -> Result<bool> {
        let key = node.annotation()?;
        if !self.parallel.contains_key(&key) {
            self.parallel.insert(key.clone(), node.for_is_parallel(self.dependences)?);
        }
        Ok(self.parallel[&key])
    }

    fn cell(&self, access: &AstExpr) -> Result<Cell> {
        let subscripts = access.children()?.skip(1).map(|subscript| self.value(&subscript));
        Ok((
            access.op_arg(0)?.id_id()?.name()?.unwrap_or_default(),
            subscripts.collect::<Result<_>>()?,
        ))
    }

    fn value(&self, expr: &AstExpr) -> Result<i64> {
        let (op, args) = match expr.view()? {
            AstExprView::Id(id) => return Ok(self.variables[&id]),
            AstExprView::Op(AstOp::Access, _) => return Ok(self.memory[&self.cell(expr)?]),
            AstExprView::Op(op, args) => (op, args),
            _ => return expr.int_val()?.to_i64(),
        };
        let args = args.iter().map(|arg| self.value(arg)).collect::<Result<Vec<_>>>()?;
        Ok(match (op, &args[..]) {
            (AstOp::Add, [a, b]) => a + b,
            (AstOp::Sub, [a, b]) => a - b,
            (AstOp::Mul, [a, b]) => a * b,
            (AstOp::PdivQ | AstOp::FdivQ, [a, b]) => a.div_euclid(*b),
            (AstOp::Min, [first, rest @ ..]) => *rest.iter().fold(first, Ord::min),
            (AstOp::Max, [first, rest @ ..]) => *rest.iter().fold(first, Ord::max),
            (AstOp::Lt, [a, b]) => (a < b).into(),
            (AstOp::Le, [a, b]) => (a <= b).into(),
            (AstOp::Ge, [a, b]) => (a >= b).into(),
            (AstOp::And, [a, b]) => a & b,
            _ => return Err(Error::custom(format!("{op:?} is not supported"))),
        })
    }
}

/// Compiles the layer, checks the result against plain loops, and returns it as C.
pub fn compile_and_check(m: i64, n: i64, p: i64) -> Result<String> {
    let ctx = &Context::new();
    let program = layer(ctx)?;
    let dependences = &dependences(ctx, &program)?;
    let ast = generate(&program, tiled(schedule(ctx, &program, dependences)?)?)?;

    let (a, b, bias) = (|i, k| i - 3 * k, |k, j| (k + j) % 7 - 2, |group| 5 - group);
    let mut memory = HashMap::new();
    for k in 0..p {
        memory.extend((0..m).map(|i| (("A".into(), vec![i, k]), a(i, k))));
        memory.extend((0..n).map(|j| (("B".into(), vec![k, j]), b(k, j))));
    }
    memory.extend((0..=n / 4).map(|group| (("bias".into(), vec![group]), bias(group))));
    let sizes = [(Id::new(ctx, "m")?, m), (Id::new(ctx, "n")?, n), (Id::new(ctx, "p")?, p)];
    let mut machine = Machine { variables: sizes.into(), memory, dependences, parallel: [].into() };
    machine.run(&ast)?;

    for (i, j) in (0..m).flat_map(|i| (0..n).map(move |j| (i, j))) {
        let product: i64 = (0..p).map(|k| a(i, k) * b(k, j)).sum();
        assert_eq!(machine.memory[&("D".into(), vec![i, j])], (product + bias(j / 4)).max(0));
    }
    to_c(&ast, dependences)
}

fn main() -> Result<()> {
    print!("{}", compile_and_check(35, 70, 5)?);
    Ok(())
}
