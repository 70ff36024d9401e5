//! From the lowered subregions to statements with access relations.

use isl_safe::{DimType, Map, Set};

use super::access::{Location, MemoryAccess};
use super::original::Original;
use super::reduction::Reduction;
use super::region::{prefix, shared_prefix};
use super::scalars::{Freedom, Scalars};
use super::split::{Action, independent_parts};
use super::tree::Axes;
use super::web::Web;
use super::{
    Access, Body, Piece, Place, Refusal, Statement, StatementId, Step, delicm, loops, lower,
};
use crate::ir::{Block, Effects, Terminator, Value};
use crate::presburger::Names;

/// A program's statements under one way of carrying scalars.
#[derive(Debug)]
pub(crate) struct Statements {
    pub all: Vec<Statement>,
    pub scalars: Scalars,
    pub freedom: Freedom,
    /// Those in memory, and then one for each web that is a reduction.
    pub reductions: Vec<Reduction>,
    /// For each variable, how many loops surround all of its accesses. By SSA form no value passes
    /// from one iteration of those to another, so each iteration could have a variable of its own.
    pub private_depths: Vec<usize>,
}

/// A body, and the accesses of its steps with the place of each.
type Part = (Body, Vec<(MemoryAccess, Option<Place>)>);

impl Statements {
    pub fn new(original: &Original, freedom: Freedom) -> Result<Self, Refusal> {
        let (region, scalars) = (&original.region, Scalars::new(original, freedom)?);
        let mut parts = Vec::new();
        for body in lower::bodies(original, &scalars) {
            parts.extend(Reader { original, scalars: &scalars }.parts(body, freedom)?);
        }
        let private_depths = private_depths(original, &scalars, &parts);
        let mut names = Names::default();
        for statement in original.scop().statements() {
            names.prefixed("", statement.name());
        }
        let variables: Vec<_> = (scalars.variables.iter().zip(&private_depths))
            .map(|(variable, &depth)| {
                (names.prefixed("Scalar_", region.f.value_name(variable.like)), depth)
            })
            .collect();
        let inductions = loops::induction_values(region);

        let mut all = Vec::<Statement>::new();
        for (body, accesses) in parts {
            let head = region.statement(body.pieces[0].block);
            let (name, domain) = match all.last() {
                Some(first) if first.block() == head.block() => {
                    (names.prefixed("", head.name()), first.domain.clone())
                }
                _ if freedom < Freedom::Expansion => (head.name().into(), head.domain().clone()),
                _ => (head.name().into(), parts_within(head.domain(), &original.running)?),
            };
            let domain = domain.set_tuple_name(&name)?;
            if freedom == Freedom::Expansion && domain.plain_is_empty()? {
                continue;
            }
            let value = |&header: &Block| Axes::on(&inductions, original.scop(), header, &domain);
            let access = |(origin, place)| access(original, &domain, &variables, origin, place);
            all.push(Statement {
                id: StatementId(all.len()),
                loops: head.loops().to_vec(),
                induction_values: head.loops().iter().map(value).collect::<Result<_, _>>()?,
                accesses: accesses.into_iter().map(access).collect::<Result<_, _>>()?,
                name,
                domain,
                body,
            });
        }
        let in_registers = |web| Reduction::in_registers(region, web);
        let in_memory = original.reductions.iter().cloned();
        let reductions = in_memory.chain(scalars.webs.iter().filter_map(in_registers)).collect();
        Ok(Self { all, scalars, freedom, reductions, private_depths })
    }
}

/// The disjuncts of a set that have a point for some of these parameters.
fn parts_within(set: &Set, parameters: &Set) -> isl_safe::Result<Set> {
    let mut kept = Set::empty(set.space()?)?;
    for part in set.basic_sets()?.map(Set::from) {
        if !part.clone().intersect_params(parameters.clone())?.is_empty()? {
            kept = kept.union(part)?;
        }
    }
    Ok(kept)
}

fn private_depths(original: &Original, scalars: &Scalars, parts: &[Part]) -> Vec<usize> {
    let mut around = vec![None::<&[Block]>; scalars.variables.len()];
    for (body, accesses) in parts {
        let loops = original.region.loops(body.pieces[0].block);
        for (access, _) in accesses {
            if let Location::Variable(variable, _) = access.location {
                let shared = around[variable].map_or(loops.len(), |old| shared_prefix(old, loops));
                around[variable] = Some(&loops[..shared]);
            }
        }
    }
    let depth = |(variable, loops): (usize, Option<&[Block]>)| {
        loops.filter(|_| !scalars.outlives(variable)).map_or(0, <[Block]>::len)
    };
    around.into_iter().enumerate().map(depth).collect()
}

/// An access of one of a statement's blocks, as one of the statement. `variables` has the tuple name
/// and the dimensions of each.
fn access(
    original: &Original,
    domain: &Set,
    variables: &[(String, usize)],
    origin: MemoryAccess,
    place: Option<Place>,
) -> isl_safe::Result<Access> {
    let (block, depth) = (original.region.statement(origin.block), domain.dim(DimType::Set)?);
    let inner = block.loops().len() - depth;
    let mut relation = origin.relation.clone().project_out(DimType::In, depth, inner)?;
    if let Some(id) = domain.tuple_id()? {
        relation = relation.set_tuple_id(DimType::In, id)?;
    }
    let named = |map: Map, name| map.set_tuple_name(DimType::Out, name);
    let relation = match origin.location {
        Location::Array(_) => relation,
        Location::Memory => named(relation, "Memory")?,
        Location::Order => named(relation, "Order")?,
        Location::Variable(variable, _) => {
            let (name, depth) = &variables[variable];
            named(prefix(&relation.domain()?, *depth)?, name)?
        }
    };
    let must = origin.exact && block.is_exact() && inner == 0;
    // Only a domain that has lost disjuncts is any smaller than the block's.
    let relation = match domain.n_basic_set()? < block.domain().n_basic_set()? {
        true => relation.intersect_domain(domain.clone())?,
        false => relation,
    };
    let scalar = matches!(place, Some(Place::AddressOf(_) | Place::Variable(_)));
    Ok(Access { origin, relation, must, scalar, place })
}

/// Reads the accesses off the steps of a body.
struct Reader<'a> {
    original: &'a Original<'a>,
    scalars: &'a Scalars,
}

impl Reader<'_> {
    /// The body, or its independent parts if it is straight code that may be split.
    fn parts(&self, body: Body, freedom: Freedom) -> Result<Vec<Part>, Refusal> {
        let (region, head) = (&self.original.region, body.pieces[0].block);
        let jumps = |piece: &Piece| matches!(region.f.terminator(piece.block), Terminator::Jump(_));
        let is_plain = |piece: &Piece| piece.params.is_empty() && (!piece.branches || jumps(piece));
        let is_straight = freedom == Freedom::Expansion
            && (body.pieces.iter())
                .all(|piece| is_plain(piece) && region.loops(piece.block) == region.loops(head));
        let (mut actions, mut hangs) = (Vec::new(), Vec::new());
        for piece in &body.pieces {
            let block = piece.block;
            if self.original.unbounded.contains(&block) {
                hangs
                    .push((MemoryAccess::whole(region, block, None, true, Location::Order)?, None));
            }
            for step in &piece.steps {
                let accesses = self.accesses(head, block, step)?;
                actions.push(Action { step, accesses });
            }
        }
        if !is_straight {
            let accesses = [accesses_of(&actions), hangs].concat();
            return Ok(vec![(body, accesses)]);
        }
        let part = |part: Vec<&Action>| {
            let steps = part.iter().map(|action| action.step.clone()).collect();
            let piece = Piece { block: head, params: Vec::new(), steps, branches: false };
            (Body { pieces: vec![piece] }, accesses_of(part))
        };
        let parts = independent_parts(self.original, &self.scalars.available, &actions)?;
        Ok(parts.into_iter().map(part).collect())
    }

    /// What a step in `block` touches, in the subregion of `head`.
    fn accesses(
        &self,
        head: Block,
        block: Block,
        step: &Step,
    ) -> Result<Vec<MemoryAccess>, Refusal> {
        let (original, scalars, region) = (self.original, self.scalars, &self.original.region);
        let moved = |access: &MemoryAccess| {
            let relation = access.seen_from(region, block)?;
            Ok::<_, Refusal>(MemoryAccess { block, relation, reduction: None, ..access.clone() })
        };
        let mut found = Vec::new();
        let (value, effects) = match *step {
            Step::Copy(value) => {
                let is_own = |access: &&MemoryAccess| {
                    access.instruction == Some(value) && access.location != Location::Order
                };
                for access in original.accesses.iter().filter(is_own) {
                    found.push(if access.block == block { access.clone() } else { moved(access)? });
                }
                (value, region.f.op(value).effects())
            }
            Step::Load { value, .. } if let Some(reload) = scalars.reloads.get(&value) => {
                for source in &reload.sources {
                    found.push(MemoryAccess {
                        instruction: Some(value),
                        writes: false,
                        ..moved(source)?
                    });
                }
                (value, Effects::TRAPS)
            }
            Step::Load { value, store } | Step::Store { value, store } => {
                let web = scalars.mapped.iter().find(|mapped| *mapped.1 == store);
                let Some(((&web, _), target)) = web.zip(delicm::array_write(original, store))
                else {
                    return Err(isl_safe::Error::custom("a scalar is mapped to no array").into());
                };
                let writes = matches!(step, Step::Store { .. });
                let own = self.variable_access(head, block, value, web, writes)?;
                let relation = target.seen_from(region, block)?;
                let (location, touch) = (target.location, target.touch);
                found.push(MemoryAccess { location, touch, relation, ..own });
                (value, Effects::TRAPS)
            }
            Step::Read(value, variable) | Step::Write(value, variable) => {
                let writes = matches!(step, Step::Write(..));
                return Ok(vec![self.variable_access(head, block, value, variable, writes)?]);
            }
            _ => return Ok(found),
        };
        if effects != Effects::NONE && original.has_barrier() {
            let (at, is_barrier) = (self.site(value, block), effects.contains(Effects::ORDERED));
            found.push(MemoryAccess::whole(region, block, at, is_barrier, Location::Order)?);
        }
        Ok(found)
    }

    fn variable_access(
        &self,
        head: Block,
        block: Block,
        value: Value,
        variable: usize,
        writes: bool,
    ) -> Result<MemoryAccess, Refusal> {
        let (original, scalars) = (self.original, self.scalars);
        let location = Location::Variable(variable, scalars.variables[variable].like);
        let only_updates =
            |web: &&Web| web.combiner.is_some() && scalars.only_updates(original, web, head);
        let web = scalars.webs.get(variable).filter(only_updates);
        Ok(MemoryAccess {
            exact: true,
            reduction: web.map(|_| original.reductions.len() + variable),
            ..MemoryAccess::whole(
                &original.region,
                block,
                self.site(value, block),
                writes,
                location,
            )?
        })
    }

    /// A value as the site of an access in `block`: its definition there, or else the block's end.
    fn site(&self, value: Value, block: Block) -> Option<Value> {
        (self.original.region.home(value) == Some(block)).then_some(value)
    }
}

/// The accesses of some steps. One read of `Order` speaks for the others.
fn accesses_of<'a>(
    actions: impl IntoIterator<Item = &'a Action<'a>>,
) -> Vec<(MemoryAccess, Option<Place>)> {
    let mut all = Vec::<(MemoryAccess, Option<Place>)>::new();
    let is_held = |access: &MemoryAccess| access.location == Location::Order && !access.writes;
    for Action { step, accesses } in actions {
        for access in accesses {
            let repeats = |(old, _): &(MemoryAccess, _)| is_held(old) && old.block == access.block;
            if !(is_held(access) && all.iter().any(repeats)) {
                let place = step.place().filter(|_| access.location != Location::Order);
                all.push((access.clone(), place));
            }
        }
    }
    all
}
