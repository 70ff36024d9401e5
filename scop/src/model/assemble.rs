//! Turns walked domains into statements and loops, and a region into a `Scop`.

use isl_safe::{DimType, Id, PwAff, Set, Space};
use rustc_hash::{FxHashMap, FxHashSet};

use super::region::{Draft, Region, Step};
use super::{Analysis, Cause, Error, Loop, ParameterSource, Reason, Rejection, Scop, Statement};
use crate::affine::{DomainId, Last, MAX_COALESCED, Names, Outcome, inductions, tidy};
use crate::ir::Block;

/// The results of the nodes that a region has kept.
#[derive(Default)]
pub(super) struct Parts {
    pub statements: Vec<Statement>,
    pub loops: Vec<Loop>,
    /// The loops that are not exact.
    inexact: Vec<(Block, Cause)>,
    names: Names,
    /// Each domain's points in their final expression.
    simplified: FxHashMap<DomainId, Set>,
    /// The names of the parameters that results mention.
    used: FxHashSet<String>,
    /// Whether to leave results unsimplified.
    hasty: bool,
}

impl Parts {
    pub fn note_parameters(&mut self, space: Space) -> isl_safe::Result<()> {
        for position in 0..space.dim(DimType::Param)? {
            self.used.extend(space.dim_name(DimType::Param, position)?);
        }
        Ok(())
    }
}

impl Region<'_> {
    /// Makes a draft part of the region. If that exhausts the budget, a nest's results are left
    /// as they are, and if it still does, the draft is abandoned.
    pub fn keep(&mut self, mut draft: Draft) -> Step<()> {
        let mut kept = self.try_to_keep(&mut draft, false)?;
        if kept.is_err() && self.nest.is_some() {
            kept = self.try_to_keep(&mut draft, true)?;
        }
        match kept {
            Ok(()) => self.assumed.append(&mut draft.assumed),
            Err(_) => {
                self.parts.simplified.clear();
                self.abandon(draft);
            }
        }
        Ok(kept)
    }

    fn try_to_keep(&mut self, draft: &mut Draft, hasty: bool) -> Step<()> {
        let lengths =
            (self.parts.statements.len(), self.parts.loops.len(), self.parts.inexact.len());
        self.parts.hasty = hasty;
        let kept = self.guarded(draft.blocks[0], |this| this.assemble(draft))?;
        self.parts.hasty = false;
        if kept.is_err() {
            self.parts.statements.truncate(lengths.0);
            self.parts.loops.truncate(lengths.1);
            self.parts.inexact.truncate(lengths.2);
        }
        Ok(kept)
    }

    fn assemble(&mut self, draft: &mut Draft) -> Outcome<()> {
        let (f, forest) = (self.ev.f, self.ev.forest);
        let too_large = self.compare_patched(draft)?;
        for &block in &draft.blocks {
            let at = self.ev.blocks[&block];
            let mut inexact = self.ev.domains[at].inexact.map(|inexact| inexact.cause);
            if inexact.is_some() && self.ev.is_empty(at)? {
                inexact = None;
                self.counts.entry(block).and_modify(|count| count.inexact = None);
            }
            let domain = match draft.patched.get(&block) {
                Some(set) => self.simplify(set.clone(), false)?,
                None => self.simplified(at)?,
            };
            let patch_is_off = too_large.contains(&block);
            inexact = inexact.or(patch_is_off.then(|| Reason::PatchInexact.at_loop(block)));
            let name = self.parts.names.prefixed("Stmt_", f.block_name(block));
            let parent = |&header: &Block| forest.headed_by(header)?.parent();
            let around = std::iter::successors(self.ev.scope_of(block), parent);
            let mut loops: Vec<Block> = around.take(self.ev.domains[at].dims).collect();
            loops.reverse();
            if loops.last() == Some(&block) {
                let inexact = self.counts[&block].inexact.or(inexact);
                self.assemble_loop(&loops, inexact, patch_is_off)?;
            }
            self.parts.statements.push(Statement {
                block,
                tag: f.block_tag(block),
                domain: domain.set_tuple_name(&name)?,
                name,
                exact: inexact.is_none(),
                loops,
                accesses: Vec::new(),
                values: Vec::new(),
            });
        }
        Ok(())
    }

    /// Records the last of `loops`, which lies in the others.
    fn assemble_loop(&mut self, loops: &[Block], inexact: Option<Cause>, off: bool) -> Outcome<()> {
        let (f, forest) = (self.ev.f, self.ev.forest);
        let (depth, header) = (loops.len() - 1, loops[loops.len() - 1]);
        let count = &self.counts[&header];
        let (entry, endless, last) = (count.entry, count.endless, count.last.clone());
        let counted = count.inexact.is_none() && !off;
        let sure = counted && count.surely_endless;
        let leaves = |block| count.exits.iter().any(|exit| exit.source() == block);
        let back_edges = forest.headed_by(header).map_or(&[][..], |found| found.back_edges());
        let rotated = back_edges.iter().all(|edge| leaves(edge.source()));
        let entered = self.simplified(entry)?;
        let nowhere = Set::empty(entered.space()?)?;
        let unbounded = match endless {
            Some(endless) if sure => Some(self.simplified(endless)?),
            _ => sure.then(|| nowhere.clone()),
        };
        let mut bound = match last {
            Some(Last::Form(last)) => {
                Some(self.ev.isl.function(&(last + 1), depth)?.intersect_domain(entered.clone())?)
            }
            Some(Last::Function(last)) => Some(
                last.add_constant_val(self.ev.isl.val(&1.into())?)?
                    .intersect_domain(entered.clone())?,
            ),
            None => counted
                .then(|| nowhere.clone().indicator_function()?.intersect_domain(nowhere))
                .transpose()?,
        };
        if let Some(endless) = endless.filter(|_| sure) {
            let endless = self.ev.points(endless)?;
            bound = bound.map(|bound| bound.subtract_domain(endless)).transpose()?;
        }
        let bound = bound.map(|bound| self.simplify_function(bound)).transpose()?;
        self.parts.inexact.extend(inexact.map(|cause| (header, cause)));
        self.parts.loops.push(Loop {
            header,
            tag: f.block_tag(header),
            parent: depth.checked_sub(1).map(|outer| loops[outer]),
            depth,
            exact: inexact.is_none(),
            counted,
            rotated,
            never_valid: false,
            bound,
            // The region's own takes its domain once all parameters are known.
            context: entered.clone(),
            entered,
            unbounded,
            inductions: inductions(&self.ev, header),
        });
        Ok(())
    }

    fn simplified(&mut self, at: DomainId) -> Outcome<Set> {
        if let Some(set) = self.parts.simplified.get(&at) {
            return Ok(set.clone());
        }
        let mut points = self.ev.points(at)?;
        if self.ev.domains[at].empty {
            points = Set::empty(points.space()?)?;
        }
        let set = self.simplify(points, self.ev.domains[at].plain)?;
        self.parts.simplified.insert(at, set.clone());
        Ok(set)
    }

    /// A set without what the context or its other constraints imply, or parameters it lacks.
    /// The quick prover has already seen to the context in a `plain` one.
    fn simplify(&mut self, mut set: Set, plain: bool) -> Outcome<Set> {
        let isl = &self.ev.isl;
        let few = (2..=MAX_COALESCED).contains(&set.n_basic_set()?);
        if !plain && !self.parts.hasty && (isl.wide || (few && isl.has_unsigned())) {
            set = tidy(self.ev.isl.within_context(set)?)?;
        }
        if !self.parts.hasty {
            set = set.remove_redundancies()?;
        }
        let set = set.drop_unused_params()?;
        self.parts.note_parameters(set.space()?)?;
        Ok(set)
    }

    pub fn simplify_function(&mut self, mut function: PwAff) -> Outcome<PwAff> {
        let (isl, thorough) = (&self.ev.isl, !self.parts.hasty);
        if thorough && (isl.wide || (function.n_piece()? > 1 && isl.has_unsigned())) {
            function = function.drop_unused_params()?;
            let context = self.ev.isl.context(function.space()?)?;
            function = function.gist_params(context)?;
        }
        if thorough && (self.ev.isl.wide || !function.isa_aff()?) {
            function = function.coalesce()?;
        }
        let function = function.drop_unused_params()?;
        self.parts.note_parameters(function.space()?)?;
        Ok(function)
    }

    /// The parameter values outside all of `assumed`, and within the limits that offsets have set.
    pub fn all_but(&mut self, assumed: Vec<Set>) -> Outcome<Set> {
        let valid = self.ev.outside(assumed)?;
        let valid = valid
            .intersect(self.ev.take_limits(!self.options.for_rewriting)?)?
            .drop_unused_params()?;
        self.parts.note_parameters(valid.space()?)?;
        Ok(valid)
    }

    /// Takes back what was found of a loop that no valid run enters.
    fn withdraw(&mut self, header: Block) {
        let Parts { loops, statements, inexact, .. } = &mut self.parts;
        let Some(found) = loops.iter_mut().find(|found| found.header == header) else { return };
        found.never_valid = true;
        if self.options.for_rewriting && found.depth > 0 {
            return;
        }
        (found.exact, found.counted, found.bound, found.unbounded) = (false, false, None, None);
        statements.iter_mut().filter(|own| own.block == header).for_each(|own| own.exact = false);
        inexact.retain(|other| other.0 != header);
        inexact.push((header, Reason::NeverValid.at_loop(header)));
    }

    /// Adds the region and its inexact loops to `analysis`.
    pub fn finish(mut self, analysis: &mut Analysis) -> Result<(), Error> {
        let f = self.ev.f;
        let assumed = std::mem::take(&mut self.assumed);
        let valid = match self.guarded(self.parts.loops[0].header, |this| this.all_but(assumed))? {
            Ok(valid) => valid,
            Err(cause) => {
                let rejection = |found: &Loop| Rejection::new(f, found.header, cause);
                analysis.rejected.extend(self.parts.loops.iter().map(rejection));
                return Ok(());
            }
        };
        let headers: Vec<_> = self.parts.loops.iter().map(Loop::header).collect();
        for header in self.never_valid(&valid, &headers)? {
            self.withdraw(header);
        }
        if self.options.values {
            self.add_values()?;
        }
        let memory = if self.options.accesses { self.add_accesses(&valid)? } else { None };
        let (arrays, accesses_valid) = memory.unzip();

        let mut parameters = Vec::new();
        for parameter in std::mem::take(&mut self.ev.isl.parameters).into_iter().rev() {
            if self.parts.used.contains(&parameter.name) {
                if let ParameterSource::Product(a, b) | ParameterSource::FloorDiv(a, b) =
                    &parameter.source
                {
                    self.parts.note_parameters(a.space()?)?;
                    self.parts.note_parameters(b.space()?)?;
                }
                parameters.push(parameter);
            }
        }
        parameters.reverse();
        let ctx = self.ev.isl.ctx;
        let mut space = Space::params_alloc(ctx, 0)?;
        for parameter in &parameters {
            space = space.add_param_id(Id::new(ctx, &parameter.name)?)?;
        }
        let context = self.ev.isl.context(space.clone())?.align_params(space)?;
        let others = context.dim(DimType::Param)? - parameters.len();
        let context = context.project_out(DimType::Param, parameters.len(), others)?;
        let Parts { statements, mut loops, inexact, .. } = self.parts;
        for found in &mut loops {
            found.context = context.clone();
        }
        analysis
            .rejected
            .extend(inexact.into_iter().map(|(header, cause)| Rejection::new(f, header, cause)));
        let (entry, arrays) = (self.entry, arrays.unwrap_or_default());
        analysis.scops.push(Scop {
            entry,
            parameters,
            context,
            valid,
            loops,
            statements,
            arrays,
            accesses_valid,
        });
        Ok(())
    }
}
