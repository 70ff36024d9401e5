//! Every two accesses of a program that may touch one place, and of which one writes.

use isl_safe::{DimType, Map, Result, Set};

use super::pairs::{Dependence, Pairs};
use crate::program::access::{Location, meeting};
use crate::program::reduction::commute;
use crate::program::region::{same_iteration, shared_prefix};
use crate::program::{Access, Cell, Kind, Program, Statement};

/// Two accesses, taken in this order.
#[derive(Clone, Copy)]
pub(crate) struct Conflict<'p> {
    pub source: (&'p Statement, &'p Access),
    pub sink: (&'p Statement, &'p Access),
    pub cell: Cell,
    /// The reductions that both update, if they may trade places.
    pub commuting: Option<(usize, usize)>,
}

/// Both orders of each such pair. Flow comes first, and memory before scalars, since the first that
/// a schedule reverses is its witness and those are the clearest.
pub(crate) fn conflicts<'p>(program: &'p Program) -> Vec<Conflict<'p>> {
    let mut accesses: Vec<_> = program.accesses().collect();
    accesses.sort_by_key(|(_, access)| match access.origin.location {
        _ if access.scalar => 3,
        Location::Order => 2 - u8::from(access.origin.writes),
        _ => 0,
    });
    let mut found = Vec::new();
    for (&source, &sink) in accesses.iter().flat_map(|a| accesses.iter().map(move |b| (a, b))) {
        let (a, b) = (&source.1.origin, &sink.1.origin);
        if let Some(cell) = program.original.conflict(a, b) {
            let commutes = commute(&program.statements.reductions, a, b);
            let commuting = a.reduction.zip(b.reduction).filter(|_| commutes);
            found.push(Conflict { source, sink, cell, commuting });
        }
    }
    found.sort_by_key(Conflict::kind);
    found
}

impl Conflict<'_> {
    pub fn kind(&self) -> Kind {
        self.source.1.origin.kind(&self.sink.1.origin)
    }

    /// The variable that both touch, if it is one.
    pub fn variable(&self) -> Option<usize> {
        match self.source.1.origin.location {
            Location::Variable(variable, _) => Some(variable),
            _ => None,
        }
    }

    /// `{ A[i] -> B[j] }`, in either order of execution, where both may touch one element. A variable
    /// is one element here: see [`Self::within_private_scope`].
    pub fn pairs(&self, program: &Program) -> Result<Map> {
        let pairs = meeting(&self.source.1.relation, &self.sink.1.relation, self.cell)?;
        match self.variable().filter(|_| self.kind() == Kind::Output) {
            Some(variable) if let Some(live) = live_writes(program, variable)? => {
                pairs.intersect_range(live)
            }
            _ => Ok(pairs),
        }
    }

    /// Those of `pairs` that still meet when a variable has been expanded as far as it can be.
    pub fn within_private_scope(&self, program: &Program, pairs: Map) -> Result<Map> {
        let depths = &program.statements.private_depths;
        same_iteration(pairs, self.variable().map_or(0, |variable| depths[variable]))
    }

    /// Some of its pairs as a dependence between statement instances.
    pub fn dependence(&self, program: &Program, pairs: Map) -> Result<Dependence> {
        let ((from, a), (to, b)) = (self.source, self.sink);
        let common = shared_prefix(&from.loops, &to.loops);
        let pairs = Pairs::of(pairs.coalesce()?, program.context(), common)?;
        Ok(Dependence::new(&a.origin, &b.origin, self.cell, pairs))
    }

    /// The same between instances of the two accesses' own blocks.
    pub fn dependence_of_blocks(&self, program: &Program, mut pairs: Map) -> Result<Dependence> {
        let (region, a, b) = (&program.original.region, &self.source.1.origin, &self.sink.1.origin);
        if (a.block, b.block) != (self.source.0.block(), self.sink.0.block()) {
            for (side, access) in [(DimType::In, a), (DimType::Out, b)] {
                let block = region.statement(access.block);
                let inner = block.loops().len() - pairs.dim(side)?;
                pairs = pairs.add_dims(side, inner)?.set_tuple_name(side, block.name())?;
            }
            pairs = pairs.intersect(a.pairs(b, self.cell)?)?;
        }
        let pairs =
            Pairs::of(pairs.coalesce()?, program.context(), region.common(a.block, b.block))?;
        Ok(Dependence::new(a, b, self.cell, pairs))
    }
}

/// The instances of a variable's only write whose value can be read, if that is not all of them.
///
/// In `for (i...) { for (j...) x = a[i][j]; b[i] = x; }` those are the last `j` of each `i`. The other
/// writes must come before that one, in any order among themselves.
pub(super) fn live_writes(program: &Program, variable: usize) -> Result<Option<Set>> {
    let is_own = |(_, access): &(_, &Access)| matches!(access.origin.location, Location::Variable(own, _) if own == variable);
    let (writes, reads): (Vec<_>, Vec<_>) =
        program.accesses().filter(is_own).partition(|(_, access)| access.origin.writes);
    let depth = program.statements.private_depths[variable];
    let [(writer, write)] = writes[..] else { return Ok(None) };
    let is_after = |(reader, _): &(&Statement, _)| {
        reader.id > writer.id && shared_prefix(&reader.loops, &writer.loops) == depth
    };
    if !write.must || writer.loops.len() == depth || !reads.iter().all(is_after) {
        return Ok(None);
    }
    let domain = writer.domain.clone().intersect_params(program.original.running.clone())?;
    let by_iteration = crate::program::region::prefix(&domain, depth)?.reverse()?;
    Ok(Some(by_iteration.lexmax()?.range()?.gist_params(program.original.running.clone())?))
}
