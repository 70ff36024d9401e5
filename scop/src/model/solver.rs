//! Finds closed forms for header phis whose step depends on the iteration.
//!
//! The loop's body is walked once as a region of its own, in which the header's phis are parameters
//! of ISL. What the back edges bring is then the step of a [`Machine`]: for `if (++j == 3) j = 0`,
//! the map `{ [2] -> [0]; [j] -> [j + 1] : j != 2 }`. Its run is only a guess, which the nest's own
//! region goes on to prove, so nothing here has to be exact.

use isl_safe::{DimType, ErrorKind, Id, Map, PwAff, Set};

use super::guess::{Adds, until_proved};
use super::session::Session;
use super::strategy::{Placement, Solver, Strategy, Task};
use super::walk::{Walker, arrive, taken};
use crate::function::Invariance;
use crate::ir::{Block, Value};
use crate::presburger::{self, Input, merge_pieces, tidy};
use crate::rejection::Reason;
use crate::scev::{
    Attempt, Evaluator, Machine, Outcome, Reading, RegionState, Solution, Stop, is_self_contained,
    modelled, value_of,
};

/// A machine may have this many variables.
const MAX_VARIABLES: usize = 6;
/// A variable of up to this many bits is followed through its wraps.
const MAX_WRAPPED_BITS: u32 = 8;
/// A search may use this part of the budget.
const BUDGET_SHARE: u64 = 4;

/// Searches closed forms for the phis that `attempt` has left without a guess. Returns whether it
/// found any, which makes another attempt worth while.
///
/// A search that fails costs only its closed form, so it is logged and passed over.
pub(super) fn solve_wanted(
    session: &Session<'_>,
    state: &mut RegionState<'_>,
    attempt: &Attempt,
    strategy: Strategy<'_>,
) -> Outcome<bool> {
    let (ctx, f, mut solved) = (session.ctx, session.info.function, false);
    while let Some((phi, header)) = state.guesses().next_unsolved() {
        let outer = state.invariance(attempt);
        if strategy.solver() == Solver::Off || !is_self_contained(&session.info, outer, phi, header)
        {
            continue;
        }
        let budget = session.options.budget / BUDGET_SHARE;
        match ctx.with_budget(budget, || solve(session, outer, phi, header)) {
            Ok(solutions) => {
                log::debug!("{}: solved {}", session.label(header), f.value_label(phi));
                state.guesses().propose(solutions);
                solved = true;
            }
            Err(Stop::Set(presburger::Error::Isl(error)))
                if error.kind() == ErrorKind::Cancelled || ctx.budget_left() == Some(0) =>
            {
                return Err(error.into());
            }
            Err(stop) => session.log_stop(header, format_args!("the solver"), &stop),
        }
    }
    Ok(solved)
}

/// Closed forms for a phi of `header` and for those that its step depends on. `outer` says what is
/// invariant in the region that wants them.
fn solve(
    session: &Session<'_>,
    outer: Invariance<'_>,
    phi: Value,
    header: Block,
) -> Outcome<Vec<(Value, Solution)>> {
    let strategy = Strategy::first(session.options, Task::LoopBody, Placement::Alone);
    let mut state = walk_iteration(session, strategy, header)?;
    let mut attempt = state.begin(strategy.policy(), Default::default());
    Iteration { ev: state.evaluator(&mut attempt), outer, header, phi }.solve()
}

/// The region of one iteration of the loop at `header`.
fn walk_iteration<'a>(
    session: &'a Session<'a>,
    strategy: Strategy<'_>,
    header: Block,
) -> Outcome<RegionState<'a>> {
    let forest = session.info.forest;
    let mut state = RegionState::new(session.ctx, &session.info, header)?;
    for &node in forest.nodes(Some(header)) {
        let mut reach = session.query(&mut state);
        let at = match node == header {
            true => state.evaluator(&mut reach).domains.entry()?,
            false => arrive(&mut state.evaluator(&mut reach), node, Some(header), None)?,
        };
        state.commit(reach);
        let nest =
            (node != header && forest.headed_by(node).is_some()).then(|| forest.blocks(node));
        let adds = nest.as_deref().map_or(Adds::NoLoop(node), Adds::Nest);
        let walked = until_proved(session, &mut state, strategy, adds, |mut ev| {
            let walker = Walker::new(&mut ev, strategy, true);
            if nest.is_some() { walker.nest(node, at).map(drop) } else { walker.block(node, at) }
        })?;
        state.commit(walked.attempt);
    }
    Ok(state)
}

/// A phi of the header, as a variable of the machine.
struct Variable {
    value: Value,
    signed: bool,
    /// Its parameter in the iteration's sets.
    id: Id,
}

/// One iteration of a loop that has been walked, and the phi to solve.
struct Iteration<'e> {
    ev: Evaluator<'e>,
    outer: Invariance<'e>,
    header: Block,
    phi: Value,
}

impl Iteration<'_> {
    fn solve(mut self) -> Outcome<Vec<(Value, Solution)>> {
        let (info, header) = (self.ev.info, self.header);
        let back_edges =
            info.back_edges(header).iter().map(|&edge| taken(&mut self.ev, edge, None));
        let back_edges = back_edges.collect::<Outcome<Vec<_>>>()?;
        let (variables, next) = self.next_state()?;

        let going = self.ev.domains.union(&back_edges)?.drop_unused_params()?;
        let mut start = self.ev.domains.universe(1)?.fix_si(DimType::Set, 0, 0)?;
        for variable in &variables {
            start = start.flat_product(self.start_value(variable)?)?;
        }
        let going = self.without_data(going.align_params(start.space()?)?, &variables)?;
        let start = start.drop_unused_params()?;
        let context = self.ev.domains.context_of_signs(start.space()?)?;
        let count = Map::parse(self.ev.domains.symbols().ctx(), "{ [i] -> [i + 1] }")?;
        let machine = Machine {
            // Inner loops do better with such a variable as a parameter.
            patient: !info.has_inner_loop(header),
            start: start.intersect_params(context.clone())?,
            step: count.flat_product(by_state(next, &variables)?)?.drop_unused_params()?,
            going: tidy(by_state(going, &variables)?.domain()?)?
                .insert_dims(DimType::Set, 0, 1)?
                .drop_unused_params()?,
        };
        let states = machine.run()?.ok_or(self.no_closed_form())?.gist_params(context)?;

        let mut solutions = Vec::new();
        for (position, variable) in variables.iter().enumerate() {
            let function = coordinate(states.clone(), position)?;
            let operands = self.operands(&function)?;
            let function = function.move_dims(DimType::In, 1, DimType::Param, 0, operands.len())?;
            solutions
                .push((variable.value, Solution { function, operands, signed: variable.signed }));
        }
        Ok(solutions)
    }

    fn no_closed_form(&self) -> Stop {
        Reason::NonAffineRecurrence.at(self.phi).into()
    }

    /// The phi and those that it depends on, and `{ [x..] : each x is what its phi gets next }`.
    fn next_state(&mut self) -> Outcome<(Vec<Variable>, Set)> {
        let mut variables = vec![self.variable(self.phi)?];
        let mut next = self.ev.domains.universe(0)?;
        let mut done = 0;
        while let Some(variable) = variables.get(done) {
            done += 1;
            let function = self.next_value(variable)?.drop_unused_params()?;
            for (used, _) in self.operands(&function)? {
                if variables.iter().any(|variable| variable.value == used)
                    || self.outer.is_loop_invariant(self.header, used)
                {
                    continue;
                }
                if !self.ev.f.params(self.header).contains(&used)
                    || variables.len() == MAX_VARIABLES
                {
                    return Err(self.no_closed_form());
                }
                variables.push(self.variable(used)?);
            }
            next = tidy(next.flat_product(Map::from_pw_aff(function)?.range()?)?)?;
        }
        Ok((variables, next))
    }

    /// `going` for some value of whatever else changes between iterations, such as loaded data.
    fn without_data(&self, mut going: Set, variables: &[Variable]) -> Outcome<Set> {
        going = going.clone().intersect_params(self.ev.domains.context(going.space()?)?)?;
        for position in (0..going.dim(DimType::Param)?).rev() {
            let used = self.input(going.dim_id(DimType::Param, position)?).map(value_of);
            if !used.is_some_and(|used| {
                self.outer.is_loop_invariant(self.header, used)
                    || variables.iter().any(|variable| variable.value == used)
            }) {
                going = going.project_out(DimType::Param, position, 1)?;
            }
        }
        Ok(going)
    }

    fn variable(&mut self, value: Value) -> Outcome<Variable> {
        let term = self.ev.parameter(value);
        let id = self.ev.domains.isl().of_parameters(&term.expr)?.dim_id(DimType::Param, 0)?;
        Ok(Variable { value, signed: term.signed, id: id.ok_or(self.no_closed_form())? })
    }

    fn input(&self, parameter: Option<Id>) -> Option<Input> {
        Some(self.ev.domains.symbols().input_of(&parameter?)?.0)
    }

    /// The value behind each parameter of `function`, and whether it is read as signed. A derived
    /// parameter has none, and ends the search.
    fn operands(&self, function: &PwAff) -> Outcome<Vec<(Value, bool)>> {
        let operand = |position| {
            let input = self.input(function.dim_id(DimType::Param, position)?);
            input.map(|input| (value_of(input), input.signed)).ok_or(self.no_closed_form())
        };
        (0..function.dim(DimType::Param)?).map(operand).collect()
    }

    /// What the back edges bring to a variable. With only one, that holds past the exits too, which
    /// keeps their conditions out of the closed form.
    fn next_value(&mut self, variable: &Variable) -> Outcome<PwAff> {
        let (f, forest, header) = (self.ev.f, self.ev.info.forest, self.header);
        let unknown = Reason::NonAffineRecurrence.at(variable.value);
        let bits = f.ty(variable.value).bits().ok_or(unknown)?;
        let reading = match bits {
            ..=MAX_WRAPPED_BITS => Reading::exact(variable.signed),
            _ => Reading::Low(bits),
        };
        let back =
            f.incoming(variable.value).filter(|(edge, _)| forest.contains(header, edge.source()));
        let back: Vec<_> = back.collect();
        let mut next: Option<PwAff> = None;
        for &(edge, value) in &back {
            let at = taken(&mut self.ev, edge, None)?;
            let expr = self.ev.term(value, reading, at)?.expr;
            if !self.ev.domains.vars().is_affine(&expr) {
                return Err(unknown.into());
            }
            let mut part = self.ev.domains.isl().function(&expr, 0)?;
            if back.len() > 1 {
                part = part.intersect_domain(self.ev.domains.points(at)?)?;
            }
            next = Some(match next {
                Some(others) => others.union_max(part)?,
                None => part,
            });
        }
        Ok(next.ok_or(unknown)?.coalesce()?)
    }

    /// `{ [x] : x is the variable's first value }`. Unless that is a plain sum, the variable's own
    /// parameter stands for it.
    fn start_value(&mut self, variable: &Variable) -> Outcome<Set> {
        let (f, forest, header) = (self.ev.f, self.ev.info.forest, self.header);
        let mut entering =
            f.incoming(variable.value).filter(|(edge, _)| !forest.contains(header, edge.source()));
        let mut start = self.ev.parameter(variable.value).expr;
        if let (Some((_, value)), None) = (entering.next(), entering.next())
            && let Ok(expr) =
                modelled(self.ev.number(value, variable.signed, self.ev.control[header]))?
            && self.ev.domains.vars().is_plain(&expr)
        {
            start = expr;
        }
        Ok(Map::from_pw_aff(self.ev.domains.isl().function(&start, 0)?)?.range()?)
    }
}

/// The map from the variables to `set`, of which they were parameters.
fn by_state(set: Set, variables: &[Variable]) -> Outcome<Map> {
    let mut map = Map::from_range(set)?;
    for (position, variable) in variables.iter().enumerate() {
        map = match map.find_dim_by_id(DimType::Param, &variable.id)? {
            Some(at) => map.move_dims(DimType::In, position, DimType::Param, at, 1)?,
            None => map.add_dims(DimType::In, 1)?,
        };
    }
    Ok(map)
}

/// `{ [i] -> x : [i, .., x, ..] in states }` for the variable at `position`.
fn coordinate(states: Set, position: usize) -> Outcome<PwAff> {
    let after = states.dim(DimType::Set)? - position - 2;
    let pairs = states.project_out(DimType::Set, position + 2, after)?;
    let pairs = tidy(pairs.project_out(DimType::Set, 1, position)?)?;
    let by_count = Map::from_range(pairs)?.move_dims(DimType::In, 0, DimType::Out, 0, 1)?;
    Ok(merge_pieces(by_count.lexmin_pw_multi_aff()?.pw_aff(0)?.coalesce()?)?
        .drop_unused_params()?)
}
