//! Turns a region that has all its nodes into a `Scop`.

use isl_safe::{DimType, Set, Space};

use super::access::{self, Accesses};
use super::apart::Rows;
use super::assemble::Parts;
use super::guess::{Adds, until_proved};
use super::polish::Polisher;
use super::scop::Compared;
use super::session::{Session, Step};
use super::strategy::{Failure, Placement, Stage, Strategy, Task};
use super::vacuity::Guards;
use super::{
    Analysis, Array, Error, Loop, Overlap, Parameter, ParameterSource, Rejection, Scop, values,
};
use crate::ir::Block;
use crate::presburger::Definition;
use crate::rejection::Reason;
use crate::scev::{Assumptions, Limit, RegionState, SurvivingFreezes, modelled, value_of};

/// Accesses get the options' budget, and a further such part of it for each loop and for each
/// [`ACCESSES_PER_SHARE`] accesses. A region's size has no limit, as a nest's has.
const SHARES: u64 = 16;
const ACCESSES_PER_SHARE: u64 = 8;

/// A region's arrays, and what the relations of its accesses rest on.
struct Memory {
    arrays: Vec<Array>,
    valid: Set,
    rows: Rows,
}

pub(super) struct Finisher<'a> {
    pub session: &'a Session<'a>,
    pub entry: Block,
    pub state: RegionState<'a>,
    pub parts: Parts,
    pub polisher: Polisher,
    pub guards: Guards,
}

impl Finisher<'_> {
    /// Adds the region and its inexact loops to `analysis`.
    pub fn finish(
        mut self,
        assumptions: Assumptions,
        with_accesses: bool,
        analysis: &mut Analysis,
    ) -> Result<(), Error> {
        let f = self.session.info.function;
        let valid = match self.valid(assumptions)? {
            Ok(valid) => valid,
            Err(cause) => {
                let rejection = |found: &Loop| Rejection::new(f, found.header, cause);
                analysis.rejected.extend(self.parts.loops.iter().map(rejection));
                return Ok(());
            }
        };
        self.withdraw_never_valid(&valid)?;
        let (limits, compared) =
            if self.session.options.values { self.add_values()? } else { Default::default() };
        // What the accesses go on to assume is not tested by all new code.
        let strict = self.session.options.surviving_freezes == SurvivingFreezes::All;
        let idle_freezes = self.state.transparent_freezes().filter(|_| strict).collect();
        let memory = if with_accesses { self.add_accesses(&valid, &limits)? } else { None };
        let (arrays, accesses_valid, rows) = match memory {
            Some(Memory { arrays, valid, rows }) => (arrays, Some(valid), rows),
            None => Default::default(),
        };
        if self.session.options.values && !self.session.options.for_rewriting {
            self.add_closed_forms(&valid, accesses_valid.as_ref())?;
        }
        let (parameters, context) = self.parameters()?;
        let mut attempt = self.session.query(&mut self.state);
        let ev = self.state.evaluator(&mut attempt);
        let (assumed_loads, assumed_apart) = rows.with_loads(&ev, self.entry);
        let assumed_checks = ev.control.assumed_checks();
        drop(ev);

        let Parts { statements, mut loops, inexact } = self.parts;
        for found in &mut loops {
            found.context = context.clone();
        }
        let rejections =
            inexact.into_iter().map(|(header, cause)| Rejection::new(f, header, cause));
        analysis.rejected.extend(rejections);
        analysis.scops.push(Scop {
            entry: self.entry,
            parameters,
            context,
            idle_freezes,
            valid,
            loops,
            statements,
            arrays,
            accesses_valid,
            assumed_apart,
            assumed_checks,
            assumed_loads,
            compared,
            forms: self.state.into_symbols().into_forms().into(),
        });
        Ok(())
    }

    /// The parameter values for which the domains hold.
    fn valid(&mut self, Assumptions { invalid_context, limits }: Assumptions) -> Step<Set> {
        let mut attempt = self.session.query(&mut self.state);
        let mut ev = self.state.evaluator(&mut attempt);
        let first_loop = self.parts.loops.first().map_or(self.entry, Loop::header);
        self.session.metered(first_loop, || {
            self.polisher.valid(
                &mut ev,
                invalid_context,
                &limits,
                self.session.options.for_rewriting,
            )
        })
    }

    /// Takes back what was found of the loops that no valid run enters.
    fn withdraw_never_valid(&mut self, valid: &Set) -> Result<(), Error> {
        let Parts { loops, statements, inexact } = &mut self.parts;
        let headers: Vec<_> = loops.iter().map(Loop::header).collect();
        let mut attempt = self.session.query(&mut self.state);
        let mut ev = self.state.evaluator(&mut attempt);
        let idle = self.guards.never_valid(self.session, &mut ev, valid, &headers)?;
        for found in loops.iter_mut().filter(|found| idle.contains(&found.header)) {
            found.never_valid = true;
            if self.session.options.for_rewriting && found.depth > 0 {
                continue;
            }
            (found.exact, found.counted, found.bound, found.unbounded) = (false, false, None, None);
            let header = found.header;
            statements
                .iter_mut()
                .filter(|own| own.block == header)
                .for_each(|own| own.exact = false);
            inexact.retain(|other| other.0 != header);
            inexact.push((header, Reason::NeverValid.at_loop(header)));
        }
        Ok(())
    }

    /// Fills in each statement's values, unless that would need an assumption. Returns the limits
    /// that their offsets have set, on which accesses may then rely, and what the checks compare.
    fn add_values(&mut self) -> Result<(Vec<Limit>, Compared), Error> {
        let (session, entry) = (self.session, self.entry);
        let strategy = Strategy::first(session.options, Task::Values, Placement::Host);
        let found = strategy.try_in_turn(session, entry, |strategy| {
            let proved = session.metered_by(strategy.budget(), entry, || {
                until_proved(session, &mut self.state, strategy, Adds::NoLoop(entry), |mut ev| {
                    let (statements, polisher) = (&self.parts.statements, &mut self.polisher);
                    let checked = if session.options.for_rewriting { &statements[..] } else { &[] };
                    let phis = values::of_phis(&mut ev, statements, polisher)?;
                    Ok((phis, values::of_checks(&mut ev, checked, polisher)?))
                })
            })?;
            Ok(proved.map_err(|cause| Stage::Evaluation.because(cause)))
        })?;
        let proved = match found {
            Ok(proved) if proved.assumptions.invalid_context.is_empty() => proved,
            _ => return Ok(Default::default()),
        };
        self.state.commit(proved.attempt);
        for (statement, values) in self.parts.statements.iter_mut().zip(proved.result.0) {
            statement.values = values;
        }
        Ok((proved.assumptions.limits, proved.result.1))
    }

    /// Finds the other header phis that are functions of the counters, such as the pointer and the
    /// length in Rust's `chunks`. It assumes nothing beyond `valid` and `in_bounds`.
    fn add_closed_forms(&mut self, valid: &Set, in_bounds: Option<&Set>) -> Result<(), Error> {
        let Self { session, state, parts, .. } = self;
        let strategy = Strategy::first(session.options, Task::Values, Placement::Host);
        for found in &mut parts.loops {
            for phi in values::without_formula(session.info.function, found, &parts.statements) {
                let header = found.header;
                let closed = session.metered(header, || {
                    let mut proved =
                        until_proved(session, state, strategy, Adds::NoLoop(header), |mut ev| {
                            let at = ev.control[header];
                            Ok(modelled(ev.low(phi, at))?.is_ok())
                        })?;
                    let ev = state.evaluator(&mut proved.attempt);
                    for invalid in proved.assumptions.invalid_context {
                        let mut known = in_bounds.into_iter().chain([valid]).cloned();
                        proved.result &=
                            ev.domains.is_impossible(known.try_fold(invalid, Set::intersect)?)?;
                    }
                    Ok(proved.result)
                })?;
                found.closed_forms.extend((closed == Ok(true)).then_some(phi));
            }
        }
        Ok(())
    }

    /// Fills in each statement's accesses.
    fn add_accesses(&mut self, valid: &Set, limits: &[Limit]) -> Result<Option<Memory>, Error> {
        let session = self.session;
        let listed = access::list(session.info.function, &self.parts.statements);
        let shares =
            SHARES + self.parts.loops.len() as u64 + listed.len() as u64 / ACCESSES_PER_SHARE;
        let strategy =
            Strategy::first(session.options, Task::Accesses { subscripts: true }, Placement::Host)
                .with_budget((session.options.budget / SHARES).saturating_mul(shares));
        let found = strategy.try_in_turn(session, self.entry, |strategy| {
            self.try_accesses(strategy, &listed, valid, limits)
        })?;
        Ok(found.ok())
    }

    fn try_accesses(
        &mut self,
        strategy: Strategy<'_>,
        listed: &[access::MemoryAccess],
        valid: &Set,
        limits: &[Limit],
    ) -> Step<Memory, Failure> {
        let (session, entry) = (self.session, self.entry);
        let subscripts = strategy.task() == Task::Accesses { subscripts: true };
        let for_rewriting = session.options.for_rewriting;
        let with_rows = session.options.overlap == Overlap::Assume;
        let modelled = session.metered_by(strategy.budget(), entry, || {
            let mut proved =
                until_proved(session, &mut self.state, strategy, Adds::NoLoop(entry), |ev| {
                    let (statements, polisher) = (&self.parts.statements[..], &mut self.polisher);
                    access::Builder { ev, statements, polisher, for_rewriting, with_rows }
                        .model(listed, subscripts)
                })?;
            proved.assumptions.limits.extend(limits.iter().filter(|_| subscripts));
            let mut ev = self.state.evaluator(&mut proved.attempt);
            let Accesses { arrays, accesses, invalid, rows } = proved.result;
            let in_bounds = invalid.complement(
                &mut ev,
                proved.assumptions,
                &mut self.polisher,
                for_rewriting,
            )?;
            drop(ev);
            Ok((proved.attempt, arrays, accesses, in_bounds, rows))
        })?;
        let (mut attempt, arrays, accesses, in_bounds, rows) = match modelled {
            Ok(modelled) => modelled,
            Err(cause) => return Ok(Err(Stage::Evaluation.because(cause))),
        };

        // The relations are of no use if they hold in no run that enters some loop. New code needs
        // such a run only for the outermost loops.
        let entered = self.parts.loops.iter().filter(|found| !found.never_valid);
        let headers: Vec<_> = entered.map(Loop::header).collect();
        let mut ev = self.state.evaluator(&mut attempt);
        let lost = self.guards.lost_to(session, &mut ev, valid, &in_bounds, &headers)?;
        drop(ev);
        let is_lost = |found: &Loop| lost.contains(&found.header);
        let mut needed = self.parts.loops.iter().filter(|found| !for_rewriting || found.depth == 0);
        let useless = needed.find(|found| is_lost(found)).map(Loop::header);
        if let Some(header) = useless.or(in_bounds.plain_is_empty()?.then_some(entry)) {
            let cause = Reason::NeverValid.at_loop(header);
            return Ok(Err(Stage::Verdict { bounded: false }.because(cause)));
        }

        self.state.commit(attempt);
        self.parts.loops.iter_mut().for_each(|found| found.never_valid |= is_lost(found));
        for (listed, access) in listed.iter().zip(accesses) {
            self.parts.statements[listed.statement].accesses.push(access);
        }
        Ok(Ok(Memory { arrays, valid: in_bounds, rows }))
    }

    /// The parameters that the results mention or that define those, and the values that they can
    /// have.
    fn parameters(&mut self) -> Result<(Vec<Parameter>, Set), Error> {
        let (f, symbols) = (self.session.info.function, self.state.symbols());
        let mut used = Vec::new();
        for (position, parameter) in symbols.parameters().iter().enumerate().rev() {
            if !self.polisher.mentions(&parameter.id) {
                continue;
            }
            if let Definition::Product(a, b) | Definition::FloorDiv(a, b) = &parameter.definition {
                self.polisher.note_parameters(a.space()?)?;
                self.polisher.note_parameters(b.space()?)?;
            }
            used.push((position, parameter));
        }
        let (mut parameters, mut positions) = (Vec::new(), Vec::new());
        for (position, parameter) in used.into_iter().rev() {
            positions.push(position);
            let source = match parameter.definition.clone() {
                Definition::Input(input) => {
                    let value = value_of(input);
                    ParameterSource::Value { value, ty: f.ty(value), signed: input.signed }
                }
                Definition::Product(a, b) => ParameterSource::Product(a, b),
                Definition::FloorDiv(a, b) => ParameterSource::FloorDiv(a, b),
            };
            parameters.push(Parameter { name: parameter.name.clone(), source });
        }
        Ok((parameters, self.context(&positions)?))
    }

    /// The values that the parameters at these positions can have.
    fn context(&mut self, positions: &[usize]) -> Result<Set, Error> {
        let mut attempt = self.session.query(&mut self.state);
        if let Some(intervals) = self.state.evaluator(&mut attempt).domains.intervals(positions)? {
            return Ok(intervals);
        }
        let (symbols, none) = (self.state.symbols(), Space::params_alloc(self.session.ctx, 0)?);
        let mut ids = positions.iter().map(|&at| symbols.parameters()[at].id.clone());
        let space = ids.try_fold(none, Space::add_param_id)?;
        let context = self.state.context().set(symbols, space.clone())?.align_params(space)?;
        let others = context.dim(DimType::Param)? - positions.len();
        Ok(context.project_out(DimType::Param, positions.len(), others)?)
    }
}
