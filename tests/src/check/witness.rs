//! The verdict on a schedule against `validity`, and its witness against the runs of the old code.

use isl_safe::{DimType, Map, Schedule, UnionMap};
use scop::AccessKind::{Read, Write};
use scop::depend::{Cell, Dependence, Kind};
use scop::program::{Access, Program};

use super::{Failure, Instance, Run, Scene, Tally, Verdict, for_each_scene, require};

/// Whether any of `pairs` has times that `compare` so, by ISL's own flattening of the schedule.
fn any(
    pairs: &UnionMap,
    compare: fn(UnionMap, UnionMap) -> isl_safe::Result<UnionMap>,
    schedule: &Schedule,
) -> Verdict<bool> {
    let times = schedule.map()?;
    for pairs in pairs.maps()? {
        let ends = [pairs.space()?.domain()?, pairs.space()?.range()?];
        let [from, to] = ends.map(|end| times.clone().intersect_domain_space(end));
        if !compare(from?, to?)?.intersect(pairs.into())?.is_empty()? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn keeps_all(schedule: &Schedule, pairs: &UnionMap) -> Verdict<bool> {
    Ok(!any(pairs, UnionMap::lex_ge_union_map, schedule)?)
}

/// A schedule is legal if and only if it respects `validity`. ISL flattens a set node like a
/// sequence, so a schedule `with_sets` may seem to respect it and still be illegal.
pub fn agrees_with_validity(
    program: &Program,
    schedule: &Schedule,
    with_sets: bool,
    is_legal: bool,
    tally: &mut Tally,
) -> Verdict {
    let Ok(validity) = program.validity() else {
        tally.add("schedules: without validity", 1);
        return Ok(());
    };
    let validity = validity.intersect_params(program.context().clone())?;
    let respects = keeps_all(schedule, &validity)?;
    require!(is_legal || with_sets || !respects, "validity-insufficient", "{schedule}");
    require!(respects || !is_legal, "validity-needless", "{schedule}");
    Ok(())
}

/// The witness has pairs, the old order keeps them all and the new one none. Where a run has such a
/// pair of loads and stores, they do touch the same bytes.
pub fn witness(
    program: &Program,
    (schedule, with_sets): (&Schedule, bool),
    witness: &Dependence,
    runs: &[Run],
    tally: &mut Tally,
) -> Verdict {
    let pairs = witness.relation().clone().intersect_params(program.context().clone())?;
    let (all, domain) = (UnionMap::from(pairs.clone()), program.domain()?);
    let instances = UnionMap::from_domain_and_range(domain.clone(), domain)?;
    require!(!all.is_empty()? && all.is_subset(&instances)?, "witness-empty", "{pairs}");
    require!(keeps_all(&program.schedule()?, &all)?, "witness-order", "{pairs}");
    require!(
        with_sets || !any(&all, UnionMap::lex_lt_union_map, schedule)?,
        "witness-kept",
        "{pairs} in {schedule}"
    );

    let ends = ends(program, witness, &pairs)?;
    let class = match witness.cell() {
        Cell::Array(_) | Cell::Scalar(_) if ends.iter().any(|end| end.is_scalar()) => "a scalar",
        Cell::Array(_) if ends.iter().all(|end| end.is_must()) => "an element",
        _ => "what may meet",
    };
    let mut seen = false;
    for_each_scene(program.function(), program.scop(), runs, |_, scene| {
        if let Some(scene) = scene.filter(|scene| scene.visit.complete) {
            seen |= scene.check_witness(&pairs, ends, class == "an element")?;
        }
        Ok(())
    })?;
    tally.add(format!("witnesses: on {class}"), 1);
    tally.add(format!("witnesses: on {class}, seen in a run"), seen);
    Ok(())
}

/// Two accesses at the sites of a witness, whose relations meet in all of its pairs.
fn ends<'a>(program: &'a Program, witness: &Dependence, pairs: &Map) -> Verdict<[&'a Access; 2]> {
    let is_one_cell = matches!(witness.cell(), Cell::Array(_) | Cell::Scalar(_));
    let at = |side, site, reading| {
        let kind = if witness.kind() == reading { Read } else { Write };
        let statement = program.statement(&pairs.tuple_name(side)?.unwrap_or_default());
        let accesses = statement.into_iter().flat_map(|own| own.accesses());
        let is_it = |access: &&Access| (access.site(), access.kind()) == (site, kind);
        Ok::<_, Failure>(Vec::from_iter(accesses.filter(is_it)))
    };
    let sinks = at(DimType::Out, witness.sink(), Kind::Flow)?;
    for source in at(DimType::In, witness.source(), Kind::Anti)? {
        for &sink in &sinks {
            let [from, to] = [source, sink].map(|end| UnionMap::from(end.relation().clone()));
            if !is_one_cell
                || (source.cell() == witness.cell()
                    && UnionMap::from(pairs.clone())
                        .is_subset(&from.apply_range(to.reverse()?)?)?)
            {
                return Ok([source, sink]);
            }
        }
    }
    Err(Failure::new("witness-apart", format!("no accesses meet in {pairs}")))
}

impl Scene<'_> {
    /// Whether the visit has one of the pairs. If they are `certain` to meet, each must.
    fn check_witness(&self, pairs: &Map, ends: [&Access; 2], certain: bool) -> Verdict<bool> {
        let probe = self.setting.set(&pairs.clone().wrap()?)?;
        let depths = [pairs.dim(DimType::In)?, pairs.dim(DimType::Out)?];
        let instances = |end: &Access| {
            let is_own = |own: &&Instance| self.trace.steps[own.step].block == end.site().block();
            Vec::from_iter(self.visit.instances.iter().filter(is_own).take(24))
        };
        let bytes = |instance: &Instance, end: &Access| {
            let touches = &self.trace.touches[self.trace.steps[instance.step].touches.clone()];
            let is_own = |touch: &&crate::run::Touch| {
                (Some(touch.instruction), touch.kind) == (end.site().instruction(), end.kind())
            };
            touches.iter().find(is_own).map(|touch| touch.address..touch.address + touch.bytes)
        };
        let mut seen = false;
        for (a, b) in instances(ends[0])
            .into_iter()
            .flat_map(|a| instances(ends[1]).into_iter().map(move |b| (a, b)))
        {
            let point = [&a.counters[..depths[0]], &b.counters[..depths[1]]].concat();
            if probe.holds(&point)? {
                seen = true;
                let both = bytes(a, ends[0]).zip(bytes(b, ends[1]));
                let meet = both.is_some_and(|(a, b)| a.start < b.end && b.start < a.end);
                require!(meet || !certain, "witness-false", "{point:?} touch different bytes");
            }
        }
        Ok(seen)
    }
}
