//! Which of the new loops are parallel, and which variables each iteration needs for itself.

use isl_safe::{DimType, Map, Result, Set, UnionMap};

use super::temporary::Temporary;
use crate::dependence::conflict::conflicts;
use crate::program::Program;
use crate::program::access::{Location, meeting};
use crate::program::region::{carried, prefix};

/// The pairs of instances that touch one place, in both orders, within the context.
pub(super) struct Races {
    memory: UnionMap,
    variables: Vec<VariableRaces>,
}

struct VariableRaces {
    variable: usize,
    /// The pairs that touch one element of its storage, and of which one writes.
    storage: UnionMap,
    /// The pairs that could pass each other a value: those in one iteration of the loops around all
    /// accesses. `None` if it holds one before or after the program.
    values: Option<UnionMap>,
}

impl Races {
    pub fn new(program: &Program, temporaries: &[Temporary]) -> Result<Self> {
        let none = UnionMap::empty(program.context().space()?)?;
        let in_context = |pairs: UnionMap| pairs.intersect_params(program.context().clone());
        let mut memory = none.clone();
        for conflict in conflicts(program).iter().filter(|found| found.variable().is_none()) {
            let (a, b) = (conflict.source.1.relation(), conflict.sink.1.relation());
            memory = memory.add_map(meeting(a, b, conflict.cell)?)?;
        }
        let mut variables = Vec::new();
        for (variable, &depth) in program.statements.private_depths.iter().enumerate() {
            let temporary = temporaries.iter().find(|own| own.variable() == variable);
            let [mut touched, mut written, mut scopes] = [(); 3].map(|()| none.clone());
            for (statement, access) in program.accesses() {
                if !matches!(access.origin.location, Location::Variable(own, _) if own == variable)
                {
                    continue;
                }
                let element = match temporary {
                    Some(temporary) => temporary.element_of(statement)?,
                    None => Map::from_domain(statement.domain().clone())?,
                };
                if access.origin.writes {
                    written = written.add_map(element.clone())?;
                }
                touched = touched.add_map(element)?;
                scopes = scopes.add_map(prefix(statement.domain(), depth)?)?;
            }
            let storage = written.apply_range(touched.reverse()?)?;
            let values = scopes.clone().apply_range(scopes.reverse()?)?;
            variables.push(VariableRaces {
                variable,
                storage: in_context(storage.clone().union(storage.reverse()?)?)?,
                values: match program.statements.scalars.outlives(variable) {
                    true => None,
                    false => Some(in_context(values)?),
                },
            });
        }
        Ok(Self { memory: in_context(memory)?, variables })
    }

    /// The private variables of a loop, or `None` if it is not parallel. `iterations` is
    /// `{ S[i] -> [outer iterators, its own] }` for the instances inside it.
    pub fn private(&self, iterations: &UnionMap) -> Result<Option<Vec<usize>>> {
        let times = Set::from_union_set(iterations.clone().range()?)?.space()?;
        let own = times.dim(DimType::Set)? - 1;
        let later = carried(Map::universe(times.map_from_set()?)?, own)?;
        let instances = iterations.clone().reverse()?;
        let across =
            iterations.clone().apply_range(later.into())?.apply_range(instances.clone())?;
        let is_carried = |pairs: &UnionMap| {
            Ok::<_, isl_safe::Error>(!pairs.clone().intersect(across.clone())?.is_empty()?)
        };
        if is_carried(&self.memory)? {
            return Ok(None);
        }
        let mut private = Vec::new();
        for VariableRaces { variable, storage, values } in &self.variables {
            if !is_carried(storage)? {
                continue;
            }
            // A private copy starts undefined and is thrown away, so no value may enter or leave.
            let Some(values) = values else { return Ok(None) };
            let within = iterations.clone().apply_range(instances.clone())?;
            if !values.clone().intersect_domain(iterations.clone().domain()?)?.is_subset(&within)? {
                return Ok(None);
            }
            private.push(*variable);
        }
        Ok(Some(private))
    }
}
