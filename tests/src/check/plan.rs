//! Walks a plan's loops at the parameters of a visit: each instance runs once, each element of a
//! temporary exists, and no two iterations of a parallel loop race.

use rustc_hash::{FxHashMap, FxHashSet};
use scop::AccessKind;
use scop::codegen::{Expr, ExprOp, Node, Plan, Step, Test};
use scop::ir::Value;
use scop::program::Program;

use super::setting::observe;
use super::{Failure, Run, Scene, Tally, Verdict, for_each_scene, require};
use crate::run::{errno_address, sets_errno, signed};

/// A plan may count through this many iterations for one visit of the old code.
const MAX_ITERATIONS: usize = 200_000;

/// Checks a plan on the visits of its program that pass its tests.
pub fn plan(program: &Program, plan: &Plan, runs: &[Run], tally: &mut Tally) -> Verdict {
    let mut chosen = false;
    for_each_scene(program.function(), program.scop(), runs, |run, scene| {
        let Some(scene) = scene.filter(|scene| scene.visit.complete && run.trace.is_repeatable())
        else {
            return Ok(());
        };
        let Some(mut walk) = Walk::new(program, plan, scene)? else { return Ok(()) };
        if plan.tests().iter().all(|test| walk.value(test.condition(), &[]) != 0) {
            chosen = true;
            walk.node(plan.root(), &mut Vec::new())?;
            require!(walk.waiting.is_empty(), "plan-drops", "{:?}", walk.waiting.keys().next());
            tally.add("parallel loops walked", walk.loops.len());
        }
        Ok(())
    })?;
    tally.add("plans", 1);
    tally.add("plans: chosen by their tests in a run", chosen);
    tally.add(
        "plans: of several nests",
        program.scop().loops().iter().filter(|l| l.depth() == 0).count() > 1,
    );
    tally.add(
        "plans: with an inner graph",
        plan.bodies().iter().any(|body| body.pieces().len() > 1),
    );
    for on_stack in [true, false] {
        let place = if on_stack { "stack" } else { "heap" };
        let has_one = plan.temporaries().iter().any(|own| own.is_on_stack() == on_stack);
        tally.add(format!("plans: with a temporary on the {place}"), has_one);
    }
    Ok(())
}

/// A byte of memory, or an element of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Place {
    Byte(u64),
    Variable(usize, i128),
}

/// One run of a parallel loop.
struct ParallelLoop<'a> {
    private: &'a [usize],
    /// For each shared place: the first iteration that touched it, whether another did, and whether
    /// any wrote.
    touched: FxHashMap<Place, (i128, bool, bool)>,
}

struct Walk<'a> {
    plan: &'a Plan,
    scene: &'a Scene<'a>,
    statements: usize,
    inputs: FxHashMap<Value, u128>,
    /// The instances that the old code ran and the new one has yet to, with their steps in the trace.
    waiting: FxHashMap<(usize, Vec<i128>), Vec<usize>>,
    loops: Vec<ParallelLoop<'a>>,
    /// The parallel loops around the node at hand, each with its iteration.
    around: Vec<(usize, i128)>,
    /// What `around` was at the last write of each element of a variable.
    writers: FxHashMap<Place, Vec<(usize, i128)>>,
    iterations: usize,
}

impl<'a> Walk<'a> {
    /// `None` if the visit does not reach the program, or does not compute an input.
    fn new(program: &Program, plan: &'a Plan, scene: &'a Scene<'a>) -> Verdict<Option<Self>> {
        let block = |step: usize| scene.trace.steps[step].block;
        let mut inputs = FxHashMap::default();
        for &input in plan.inputs().iter().chain(plan.tests().iter().flat_map(Test::inputs)) {
            let Some(bits) = observe(scene.f, scene.scop, scene.trace, scene.visit, input)? else {
                return Ok(None);
            };
            inputs.insert(input, bits);
        }
        let mut waiting = FxHashMap::<_, Vec<_>>::default();
        for statement in program.statements() {
            let sites = statement.accesses().iter().map(|access| access.site().block());
            let blocks: FxHashSet<_> = sites.chain([statement.block()]).collect();
            for instance in
                scene.visit.instances.iter().filter(|own| blocks.contains(&block(own.step)))
            {
                let counters =
                    instance.counters[..statement.loops().len()].iter().map(|&c| c.into());
                waiting
                    .entry((statement.id().index(), counters.collect()))
                    .or_default()
                    .push(instance.step);
            }
        }
        let (loops, around, writers) = Default::default();
        let statements = program.statements().len();
        let walk = Self {
            plan,
            scene,
            statements,
            inputs,
            waiting,
            loops,
            around,
            writers,
            iterations: 0,
        };
        Ok(scene.visit.steps().any(|step| block(step) == program.entry()).then_some(walk))
    }

    fn node(&mut self, node: &'a Node, iterators: &mut Vec<i128>) -> Verdict {
        match node {
            Node::Sequence(nodes) => nodes.iter().try_for_each(|node| self.node(node, iterators)),
            Node::If(condition, arms) => {
                self.node(&arms[usize::from(self.value(condition, iterators) == 0)], iterators)
            }
            Node::Mark { body, .. } => self.node(body, iterators),
            Node::For { .. } => self.repeat(node, iterators, None),
            Node::Parallel { private, body, .. } => {
                self.loops.push(ParallelLoop { private, touched: FxHashMap::default() });
                self.repeat(body, iterators, Some(self.loops.len() - 1))
            }
            Node::Run { body, .. } if *body >= self.statements => Ok(()),
            Node::Run { body, counters } => {
                self.run(*body, counters.iter().map(|c| self.value(c, iterators)).collect())
            }
            _ => Err(Failure::new("plan-node", format!("{node:?}"))),
        }
    }

    fn repeat(
        &mut self,
        node: &'a Node,
        iterators: &mut Vec<i128>,
        parallel: Option<usize>,
    ) -> Verdict {
        let Node::For { start, end, step, body } = node else {
            return Err(Failure::new("plan-node", "a parallel node holds no loop"));
        };
        let range = self.value(start, iterators)..self.value(end, iterators);
        for iterator in range.step_by(*step as usize) {
            self.iterations += 1;
            require!(self.iterations < MAX_ITERATIONS, "plan-idle", "the loops are far too long");
            iterators.push(iterator);
            self.around.extend(parallel.map(|id| (id, iterator)));
            self.node(body, iterators)?;
            self.around.pop_if(|_| parallel.is_some());
            iterators.pop();
        }
        Ok(())
    }

    fn run(&mut self, body: usize, counters: Vec<i128>) -> Verdict {
        let Some(steps) = self.waiting.remove(&(body, counters.clone())) else {
            return Err(Failure::new("plan-repeats", format!("body {body} at {counters:?}")));
        };
        let trace = self.scene.trace;
        for step in self.plan.bodies()[body].pieces().iter().flat_map(|piece| piece.steps()) {
            let writes = matches!(step, Step::Write(..) | Step::WriteElement { .. });
            match *step {
                Step::Copy(value) => {
                    let all = steps
                        .iter()
                        .flat_map(|&at| &trace.touches[trace.steps[at].touches.clone()]);
                    for touch in all.filter(|touch| touch.instruction == value) {
                        // Calls that set `errno` may race with one another, as reads may.
                        let commutes =
                            touch.address == errno_address() && sets_errno(self.scene.f, value);
                        let writes = touch.kind == AccessKind::Write && !commutes;
                        for byte in touch.address..touch.address + touch.bytes {
                            self.touch(Place::Byte(byte), writes)?;
                        }
                    }
                }
                Step::Read(_, variable) | Step::Write(_, variable) => {
                    self.touch(Place::Variable(variable, 0), writes)?;
                }
                Step::ReadElement { variable, ref index, .. }
                | Step::WriteElement { variable, ref index, .. } => {
                    let temporary =
                        self.plan.temporaries().iter().find(|own| own.variable() == variable);
                    let size = temporary.map_or(0, |own| self.value(own.elements(), &[]));
                    let index = self.value(index, &counters);
                    require!((0..size).contains(&index), "plan-element", "{index} of {size}");
                    self.touch(Place::Variable(variable, index), writes)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn touch(&mut self, place: Place, writes: bool) -> Verdict {
        let is_private = |found: &ParallelLoop| matches!(place, Place::Variable(own, _) if found.private.contains(&own));
        let private = |around: &[(usize, i128)]| {
            Vec::from_iter(around.iter().copied().filter(|&(id, _)| is_private(&self.loops[id])))
        };
        if writes {
            self.writers.insert(place, self.around.clone());
        } else if let Some(writer) = self.writers.get(&place) {
            require!(
                private(writer) == private(&self.around),
                "plan-private",
                "{place:?} passes a value"
            );
        }
        for &(id, iteration) in &self.around {
            if !is_private(&self.loops[id]) {
                let state =
                    self.loops[id].touched.entry(place).or_insert((iteration, false, false));
                *state = (state.0, state.1 || state.0 != iteration, state.2 || writes);
                require!(!(state.1 && state.2), "plan-race", "on {place:?}");
            }
        }
        Ok(())
    }

    fn value(&self, expr: &Expr, counters: &[i128]) -> i128 {
        let (op, [a, b]) = match expr {
            Expr::Const(number) => return *number,
            Expr::Counter(depth) => return counters[*depth],
            Expr::Input { value, signed: false } => return self.inputs[value] as i128,
            Expr::Input { value, .. } => {
                return signed(self.inputs[value], self.scene.f.ty(*value).bits().unwrap_or(128));
            }
            Expr::Select(parts) => {
                let chosen = if self.value(&parts[0], counters) != 0 { 1 } else { 2 };
                return self.value(&parts[chosen], counters);
            }
            Expr::Binary(op, parts) => {
                (op, parts.each_ref().map(|part| self.value(part, counters)))
            }
            _ => panic!("an unknown expression: {expr:?}"),
        };
        match op {
            ExprOp::Add => a.strict_add(b),
            ExprOp::Sub => a.strict_sub(b),
            ExprOp::Mul => a.strict_mul(b),
            ExprOp::Min => a.min(b),
            ExprOp::Max => a.max(b),
            ExprOp::Div => a / b,
            ExprOp::Rem => a % b,
            ExprOp::FloorDiv => a.div_euclid(b),
            ExprOp::Eq => (a == b).into(),
            ExprOp::Lt => (a < b).into(),
            ExprOp::Le => (a <= b).into(),
            ExprOp::And => (a != 0 && b != 0).into(),
            ExprOp::Or => (a != 0 || b != 0).into(),
            _ => panic!("an unknown operator: {op:?}"),
        }
    }
}
