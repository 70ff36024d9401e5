//! What is found of each loop of one function, before copies are merged.

use isl_safe::Context;
use rustc_hash::FxHashMap;

use super::checks::{self, Checks};
use super::count::{Counter, INTRICATE};
use super::obstacle::Wording;
use super::{Copy, Loop, Obstacle, Verdict};
use crate::depend::{Dependences, Parallelism, Refusal};
use crate::ir::{Block, Function, Location};
use crate::llvm::DebugInfo;
use crate::llvm::debug::{Frame, LoopIdentity, Origins};
use crate::report::{Position, Transformed, demangle_path};
use crate::{Analysis, Error, Nesting, Options, Overlap, Reason, Scop};

/// The loops of one function, for a [`Table`](super::Table). Threads can each work on their own.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// Each loop before those inside it, as a row with one copy and no checks.
    pub(super) loops: Vec<(Key, Loop)>,
    pub(super) checks: Checks,
}

/// What the copies of a loop share.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub origin: Origin,
    /// How many loops around it have the same origin, as those of one macro or library call do.
    pub nesting: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    Source(Spot),
    /// The file of IR, the function, and what tells there.
    Ir(String, String, LoopIdentity),
}

/// A source file's path, a line and a column.
pub(super) type Spot = (String, u32, u32);

pub(super) fn spot(frame: &Frame) -> Spot {
    (frame.file.path.clone(), frame.line, frame.column)
}

impl Findings {
    /// Analyses `f`, a function of `debug`'s module, which was read from `file`. Under
    /// [`Overlap::Assume`], the verdicts are those for arrays that do not overlap.
    ///
    /// # Errors
    ///
    /// As [`analyze`](crate::analyze).
    pub fn new(
        ctx: &Context,
        file: &str,
        f: &Function,
        debug: &DebugInfo<'_>,
        options: &Options,
    ) -> Result<Self, Error> {
        let options = &options.clone().with_values(true).with_accesses(true);
        let analysis = &crate::analyze(ctx, f, &options.clone().with_nesting(Nesting::Outer))?;
        let checks = crate::checks(ctx, f, options)?;
        if analysis.scops().is_empty() && analysis.rejected().is_empty() && checks.is_empty() {
            return Ok(Self::default());
        }
        let origins = &debug.origins(f);
        let mut judge = Judge { ctx, origins, analysis, options, dependences: Vec::new() };

        // An irreducible cycle is rejected, though it is no natural loop.
        let (forest, rejected) =
            (&origins.forest, analysis.rejected().iter().map(|own| own.header()));
        let cycles = rejected.filter(|&header| forest.headed_by(header).is_none());
        let (mut loops, mut rows) = (Vec::<(Key, Loop)>::new(), FxHashMap::default());
        for header in forest.loops().iter().map(|own| own.header()).chain(cycles) {
            let frame = origins.loop_frame(header);
            let origin = match &frame {
                Some(frame) => Origin::Source(spot(frame)),
                None => Origin::Ir(file.into(), f.name().into(), origins.loop_identity(header)),
            };
            let parent = |&own: &Block| match forest.headed_by(own) {
                Some(own) => own.parent(),
                None => forest.around(own).map(|around| around.header()),
            };
            let around: Vec<_> = std::iter::successors(parent(&header), parent).collect();
            let is_alike = |own: &&Block| {
                rows.get(*own).is_some_and(|row: &checks::Row| row.key.origin == origin)
            };
            let key = Key { nesting: around.iter().filter(is_alike).count(), origin };
            let copy = judge.copy(file, header, frame.as_ref())?;
            let symbol = frame.as_ref().and_then(|frame| origins.function_of(frame));
            let symbol = symbol.unwrap_or_else(|| f.name().to_owned());
            let row = Loop {
                position: frame.clone().map(Position::at),
                function: around_closures(&demangle_path(&symbol).unwrap_or(symbol)).to_owned(),
                depth: around.len(),
                trip_count: copy.trip_count.clone(),
                verdict: copy.verdict,
                obstacle: copy.obstacle.clone(),
                transformed: Transformed::of(origins, header),
                checks: Vec::new(),
                copies: vec![copy],
            };
            loops.push((key.clone(), row));
            rows.insert(header, checks::Row { key, frame });
        }
        Ok(Self { loops, checks: Checks::new(origins, &checks, &rows) })
    }
}

/// The function that a Rust closure is written in: `a::f` for `a::f::{{closure}}`.
fn around_closures(path: &str) -> &str {
    let ends = ["::{{closure}}", "::{closure#"].into_iter().filter_map(|mark| path.find(mark));
    let outside_generics =
        |&end: &usize| path[..end].matches('<').count() == path[..end].matches('>').count();
    ends.filter(outside_generics).min().map_or(path, |end| &path[..end])
}

/// Whether some runs were assumed away, and no other enters the loop. It would be parallel and have
/// any count, and neither would say anything of it.
fn is_assumed_away(scop: &Scop, found: &crate::Loop) -> isl_safe::Result<bool> {
    let known = scop.context().clone().intersect(scop.valid().clone())?;
    Ok(found.entry_condition().clone().intersect_params(known)?.is_empty()?
        && !scop.context().is_subset(scop.valid())?)
}

struct Judge<'a> {
    ctx: &'a Context,
    origins: &'a Origins<'a>,
    analysis: &'a Analysis,
    options: &'a Options,
    /// Those of each region that a loop has needed.
    dependences: Vec<(&'a Scop, Result<Dependences, Refusal>)>,
}

impl<'a> Judge<'a> {
    fn copy(&mut self, file: &str, header: Block, frame: Option<&Frame>) -> Result<Copy, Error> {
        let (origins, f) = (self.origins, self.origins.f);
        let (words, best) = (Wording { origins, frame }, self.analysis.find_best_loop(header));
        let mut copy = Copy {
            file: file.to_owned(),
            function: f.name().to_owned(),
            header: f.block_name(header).to_owned(),
            line: f.block_location(header).line(),
            trip_count: None,
            verdict: Verdict::Unknown,
            obstacle: None,
        };
        let rejection = self.analysis.rejected().iter().find(|own| own.header() == header);
        let mut is_never_valid = rejection.is_some_and(|own| own.reason() == Reason::NeverValid);
        if let Some((scop, found)) = best {
            is_never_valid |= self.metered(|| is_assumed_away(scop, found))? == Some(true);
            let intricate = || found.trip_count().map(|_| INTRICATE.to_owned());
            let counter = Counter { origins, scop, found, frame };
            copy.trip_count = self.metered(|| counter.text())?.unwrap_or_else(intricate);
            if scop.accesses_valid().is_some() {
                (copy.verdict, copy.obstacle) = self.verdict(scop, found, &words)?;
            }
        }
        if is_never_valid || copy.verdict == Verdict::NeverValid {
            let (reason, at) = (Reason::NeverValid, f.block_location(header));
            let obstacle = words.obstacle(reason.code(), format!("the loop {}", reason.text()), at);
            (copy.trip_count, copy.verdict, copy.obstacle) =
                (None, Verdict::NeverValid, Some(obstacle));
        } else if copy.verdict != Verdict::Parallel && copy.obstacle.is_none() {
            copy.obstacle = rejection.map(|own| words.rejection(own));
        }
        Ok(copy)
    }

    /// The result of `work`, unless it exhausts the options' budget or makes ISL fail.
    fn metered<T>(&self, work: impl FnOnce() -> isl_safe::Result<T>) -> Result<Option<T>, Error> {
        self.ctx.with_budget(self.options.budget(), work).map(Some).or_else(|error| {
            log::debug!("@{}: a question for the table stopped: {error}", self.origins.f.name());
            Refusal::from(error).unless_interrupted(self.ctx)?;
            Ok(None)
        })
    }

    /// With no obstacle, the loop's rejection is that.
    fn verdict(
        &mut self,
        scop: &'a Scop,
        found: &crate::Loop,
        words: &Wording<'_>,
    ) -> Result<(Verdict, Option<Obstacle>), Error> {
        let (f, header, options) = (self.origins.f, found.header(), self.options);
        let all = match self.dependences_of(scop)? {
            Ok(all) => all,
            Err(refusal) => {
                let obstacle =
                    words.obstacle(refusal.code(), refusal.describe(f), Location::default());
                return Ok((Verdict::Unknown, Some(obstacle)));
            }
        };
        let Some(own) = all.find_loop(header) else { return Ok((Verdict::Unknown, None)) };
        let reduction = |reductions: &[crate::depend::Reduction]| {
            let own = reductions.iter().find(|own| own.loops().contains(&header));
            own.map(|own| words.reduction(scop, own))
        };
        let carried = |at: usize| words.dependence(scop, found, &all.all()[at]);
        let if_allowed = |at| reduction(all.reductions_if_allowed()).or_else(|| Some(carried(at)));
        let apart = options.overlap() == Overlap::Assume;
        Ok(match if apart { own.parallelism_if_apart() } else { own.parallelism() } {
            Parallelism::Parallel => (Verdict::Parallel, None),
            Parallelism::NeverValid => (Verdict::NeverValid, None),
            Parallelism::Reductions => (Verdict::Reductions, reduction(all.reductions())),
            Parallelism::Reassociation(at) => (Verdict::Reassociation, if_allowed(at)),
            Parallelism::Speculation(at) => (Verdict::Speculation, if_allowed(at)),
            Parallelism::Privatization(at) => (Verdict::Privatization, Some(carried(at))),
            // That data ends the loop is the first thing to mend, whatever else it carries.
            Parallelism::Carries(at) if found.trip_count().is_some() => {
                (Verdict::Sequential, Some(carried(at)))
            }
            Parallelism::Carries(_) | Parallelism::Uncounted => (Verdict::Sequential, None),
        })
    }

    fn dependences_of(&mut self, scop: &'a Scop) -> Result<&Result<Dependences, Refusal>, Error> {
        let known = self.dependences.iter().rposition(|own| std::ptr::eq(own.0, scop));
        if known.is_none() {
            let found = match Dependences::new(self.origins.f, scop, self.options) {
                Ok(found) => Ok(found),
                Err(refusal) => Err(refusal.unless_interrupted(self.ctx)?),
            };
            self.dependences.push((scop, found));
        }
        Ok(&self.dependences[known.unwrap_or(self.dependences.len() - 1)].1)
    }
}
