//! The order that a schedule tree gives to any two instances.

use isl_safe::{DimType, Map, Result, Schedule, ScheduleNodeType, UnionMap};
use rustc_hash::FxHashMap;

use crate::program::region::pair_space;
use crate::program::{Program, Refusal, ScheduleFault, Statement};

/// For each statement, the leaves that its instances reach.
#[derive(Clone, Debug)]
pub(crate) struct FlatSchedule(Vec<Vec<Leaf>>);

#[derive(Clone, Debug)]
pub(super) struct Leaf {
    /// `{ S[i] -> [the members of the bands above it] }` for the instances that reach it.
    pub time: Map,
    forks: Vec<Fork>,
}

/// A sequence or set node on the way to a leaf.
#[derive(Clone, Copy, Debug)]
struct Fork {
    /// How many band members lie above it.
    depth: usize,
    child: usize,
    is_sequence: bool,
}

impl FlatSchedule {
    /// Flattens a schedule whose domain lies within the program's.
    pub fn new(program: &Program, schedule: &Schedule) -> std::result::Result<Self, Refusal> {
        let ids: FxHashMap<_, _> =
            program.statements().iter().map(|s| (s.name(), s.id())).collect();
        let mut leaves = vec![Vec::new(); ids.len()];
        let start = UnionMap::from_domain(schedule.domain()?)?;
        let mut work = vec![(schedule.root()?, start, 0, Vec::new())];
        while let Some((node, mut times, mut depth, forks)) = work.pop() {
            let kind = node.type_()?;
            match kind {
                ScheduleNodeType::Leaf => {
                    for time in times.maps()? {
                        let name = time.tuple_name(DimType::In)?.unwrap_or_default();
                        let id = ids.get(name.as_str());
                        let id = id.ok_or_else(|| ScheduleFault::ForeignStatement(name.clone()))?;
                        leaves[id.index()].push(Leaf { time, forks: forks.clone() });
                    }
                }
                ScheduleNodeType::Band if node.band_n_member()? > 0 => {
                    depth += node.band_n_member()?;
                    times = times.flat_range_product(node.band_partial_schedule_union_map()?)?;
                }
                ScheduleNodeType::Filter => {
                    times = times.intersect_domain(node.filter_filter()?)?
                }
                _ => {}
            }
            let is_sequence = kind == ScheduleNodeType::Sequence;
            for child in 0..node.n_children()? {
                let mut forks = forks.clone();
                if is_sequence || kind == ScheduleNodeType::Set {
                    forks.push(Fork { depth, child, is_sequence });
                }
                work.push((node.get_child(child)?, times.clone(), depth, forks));
            }
        }
        Ok(Self(leaves))
    }

    pub(super) fn leaves(&self, statement: &Statement) -> &[Leaf] {
        &self.0[statement.id().index()]
    }

    /// `{ A[i] -> B[j] : A[i] is not certain to run before B[j] }`. That includes the pairs that the
    /// tree leaves open: those in one leaf at one time, or in two children of a set node.
    pub fn not_before(&self, a: &Statement, b: &Statement) -> Result<Map> {
        let mut pairs = Map::empty(pair_space(a.domain(), b.domain())?)?;
        for (first, second) in
            self.leaves(a).iter().flat_map(|p| self.leaves(b).iter().map(move |q| (p, q)))
        {
            let mut forks = first.forks.iter().zip(&second.forks);
            let (depth, wins_ties) = match forks.find(|(x, y)| x.child != y.child) {
                Some((x, y)) => (x.depth, x.is_sequence && x.child < y.child),
                None => (first.time.dim(DimType::Out)?, false),
            };
            let shared = |leaf: &Leaf| {
                let rest = leaf.time.dim(DimType::Out)? - depth;
                leaf.time.clone().project_out(DimType::Out, depth, rest)
            };
            let compare = if wins_ties { Map::lex_gt_map } else { Map::lex_ge_map };
            pairs = pairs.union(compare(shared(first)?, shared(second)?)?)?;
        }
        Ok(pairs)
    }
}
