//! Finds closed forms for header phis whose step depends on the iteration.
//!
//! The loop's body is walked once as a region of its own, in which the header phis are
//! parameters of ISL. What the back edges bring is then the step of a [`Machine`]. Its run is only a
//! guess, which the nest's own region goes on to prove, so nothing here has to be exact.

use isl_safe::{DimType, ErrorKind, Id, Map, PwAff, Set};

use super::flow::has_inner_loop;
use super::phases::Machine;
use super::region::Region;
use super::{Method, ParameterSource, Reason, Wrapping};
use crate::affine::{DomainId, Outcome, Reading, Solution, Stop, known, merge_pieces, tidy};
use crate::ir::{Block, Value};

/// A machine may have this many variables.
const MAX_VARIABLES: usize = 6;
/// A variable of up to this many bits is followed through its wraps.
const MAX_WRAPPED_BITS: u32 = 8;
/// A search may use this part of the budget.
const BUDGET_SHARE: u64 = 4;

/// A header phi, and the name of the ISL parameter for it.
struct Variable {
    value: Value,
    signed: bool,
    name: String,
}

impl Region<'_> {
    /// Checks the guesses, as [`Evaluator::verify`](crate::affine::Evaluator::verify) does. It is
    /// also worth another attempt if a recurrence that had no guess left has been solved.
    pub fn verify(&mut self) -> Outcome<Option<Vec<Set>>> {
        let mut verdict = self.ev.verify()?;
        while let Some((value, header)) = self.ev.next_unsolved() {
            if self.options.method == Method::Patch {
                continue;
            }
            let ctx = self.ev.isl.ctx;
            match ctx.with_budget(self.options.budget / BUDGET_SHARE, || self.solve(value, header))
            {
                Ok(solutions) => {
                    verdict = None;
                    self.ev.propose(solutions);
                }
                Err(Stop::Isl(error))
                    if error.kind() == ErrorKind::Cancelled || ctx.budget_left() == Some(0) =>
                {
                    return Err(error.into());
                }
                Err(_) => {}
            }
        }
        Ok(verdict)
    }

    /// Closed forms for a parameter of `header` and for those that its step depends on.
    fn solve(&self, value: Value, header: Block) -> Outcome<Vec<(Value, Solution)>> {
        let unknown = Reason::NonAffineRecurrence.at(value);
        let options = self.options.clone().with_wrapping(Wrapping::Assume);
        let mut body = Region::new(self.subject, &options, header, Some(header))?;
        let back_edges = body.walk_body(header)?;

        let mut variables = vec![body.variable(value)?];
        let mut next = body.ev.isl.universe(0)?;
        let mut done = 0;
        while let Some(variable) = variables.get(done) {
            done += 1;
            let function = body.next_value(variable, header)?.drop_unused_params()?;
            for position in 0..function.dim(DimType::Param)? {
                let name = function.dim_name(DimType::Param, position)?.unwrap_or_default();
                let (used, _) = body.source_of(&name).ok_or(unknown)?;
                if variables.iter().any(|variable| variable.value == used)
                    || self.ev.is_loop_invariant(header, used)
                {
                    continue;
                }
                if !self.ev.f.params(header).contains(&used) || variables.len() == MAX_VARIABLES {
                    return Err(unknown.into());
                }
                variables.push(body.variable(used)?);
            }
            next = tidy(next.flat_product(Map::from_pw_aff(function)?.range()?)?)?;
        }

        let mut going = body.union(&back_edges)?.drop_unused_params()?;
        let mut start = body.ev.isl.universe(1)?.fix_si(DimType::Set, 0, 0)?;
        for variable in &variables {
            start = start.flat_product(body.start_value(variable, header)?)?;
        }
        going = going.align_params(start.space()?)?;
        going = going.clone().intersect_params(body.ev.isl.context(going.space()?)?)?;
        for position in (0..going.dim(DimType::Param)?).rev() {
            let name = going.dim_name(DimType::Param, position)?.unwrap_or_default();
            let steady =
                body.source_of(&name).is_some_and(|used| self.ev.is_loop_invariant(header, used.0));
            if !steady && variables.iter().all(|variable| variable.name != name) {
                going = going.project_out(DimType::Param, position, 1)?;
            }
        }
        let start = start.drop_unused_params()?;
        let context = body.ev.isl.context_up_to(start.space()?, 0)?;
        let count = Map::parse(self.ev.isl.ctx, "{ [i] -> [i + 1] }")?;
        let machine = Machine {
            // Inner loops do better with such a variable as a parameter.
            patient: !has_inner_loop(self.ev.forest, header),
            start: start.intersect_params(context.clone())?,
            step: count.flat_product(body.by_state(next, &variables)?)?.drop_unused_params()?,
            going: tidy(body.by_state(going, &variables)?.domain()?)?
                .insert_dims(DimType::Set, 0, 1)?
                .drop_unused_params()?,
        };
        let states = machine.run()?.ok_or(unknown)?.gist_params(context)?;

        let mut solutions = Vec::new();
        for (position, variable) in variables.iter().enumerate() {
            let function = coordinate(states.clone(), position)?;
            let mut operands = Vec::new();
            for position in 0..function.dim(DimType::Param)? {
                let name = function.dim_name(DimType::Param, position)?.unwrap_or_default();
                operands.push(body.source_of(&name).ok_or(unknown)?);
            }
            let function = function.move_dims(DimType::In, 1, DimType::Param, 0, operands.len())?;
            solutions
                .push((variable.value, Solution { function, operands, signed: variable.signed }));
        }
        Ok(solutions)
    }

    /// Walks one iteration of the loop around the region. Returns the domains of its back edges.
    fn walk_body(&mut self, header: Block) -> Outcome<Vec<DomainId>> {
        let forest = self.ev.forest;
        for &node in forest.nodes(Some(header)) {
            let at = self.domain_of(node)?;
            let mut draft = self.begin(node, node != header && forest.headed_by(node).is_some());
            self.ev.guesses.reset(self.options.wrapping.assume_from());
            self.attempt(node, at, &mut draft)?;
        }
        let back_edges = forest.headed_by(header).map_or(&[][..], |found| found.back_edges());
        back_edges.iter().map(|&edge| self.lifted(edge, None)).collect()
    }

    fn variable(&mut self, value: Value) -> Outcome<Variable> {
        let term = self.ev.parameter(value);
        let name = self.ev.isl.of_parameters(&term.expr)?.dim_name(DimType::Param, 0)?;
        Ok(Variable { value, signed: term.signed, name: name.unwrap_or_default() })
    }

    /// The value that an ISL parameter stands for, and whether it is read as signed.
    fn source_of(&self, name: &str) -> Option<(Value, bool)> {
        match self.ev.isl.parameters.iter().find(|parameter| parameter.name == name)?.source {
            ParameterSource::Value { value, signed, .. } => Some((value, signed)),
            _ => None,
        }
    }

    /// What the back edges bring to a variable. With only one, that holds past the exits too, which
    /// keeps their conditions out of the closed form.
    fn next_value(&mut self, variable: &Variable, header: Block) -> Outcome<PwAff> {
        let (f, forest) = (self.ev.f, self.ev.forest);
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
            let at = self.lifted(edge, None)?;
            let expr = self.ev.term(value, reading, at)?.expr;
            if !self.ev.isl.vars.is_affine(&expr) {
                return Err(unknown.into());
            }
            let mut part = self.ev.isl.function(&expr, 0)?;
            if back.len() > 1 {
                part = part.intersect_domain(self.ev.points(at)?)?;
            }
            next = Some(match next {
                Some(others) => others.union_max(part)?,
                None => part,
            });
        }
        Ok(next.ok_or(unknown)?.coalesce()?)
    }

    /// `{ [x] : x is the variable's first value }`. Unless that has a plain expression, the variable's own
    /// parameter stands for it.
    fn start_value(&mut self, variable: &Variable, header: Block) -> Outcome<Set> {
        let (f, forest) = (self.ev.f, self.ev.forest);
        let mut entering =
            f.incoming(variable.value).filter(|(edge, _)| !forest.contains(header, edge.source()));
        let mut start = self.ev.parameter(variable.value).expr;
        if let (Some((_, value)), None) = (entering.next(), entering.next())
            && let Ok(expr) =
                known(self.ev.number(value, variable.signed, self.ev.blocks[&header]))?
            && self.ev.isl.vars.is_plain(&expr)
        {
            start = expr;
        }
        Ok(Map::from_pw_aff(self.ev.isl.function(&start, 0)?)?.range()?)
    }

    /// The map from the variables to `set`, of which they were parameters.
    fn by_state(&self, set: Set, variables: &[Variable]) -> Outcome<Map> {
        let mut map = Map::from_range(set)?;
        for (position, variable) in variables.iter().enumerate() {
            let id = Id::new(self.ev.isl.ctx, &variable.name)?;
            map = match map.find_dim_by_id(DimType::Param, &id)? {
                Some(at) => map.move_dims(DimType::In, position, DimType::Param, at, 1)?,
                None => map.add_dims(DimType::In, 1)?,
            };
        }
        Ok(map)
    }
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
