//! Dependences and parallel loops against the pairs of accesses that one visit made.

mod reorder;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use scop::AccessKind;
use scop::depend::{Cell, Dependence, Dependences, Kind, Parallelism, Site};
use scop::ir::{Block, Effects, Op, Value};

use super::assumptions::cases;
use super::visit::spread;
use super::{Run, Scene, Tally, Verdict, require};
use crate::run::{errno_address, sets_errno};

/// How many pairs of one visit are looked up in the relations.
const SAMPLE: usize = 60;
const KINDS: [Kind; 3] = [Kind::Flow, Kind::Anti, Kind::Output];

/// An instance, by its position in the visit, and an instruction of it.
type Event = (usize, Value);

/// Two events that have to keep their order. `kind` is a position in [`KINDS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    source: Event,
    sink: Event,
    kind: usize,
}

impl Scene<'_> {
    /// Checks the dependences of the region, if this visit lies in `accesses_valid`.
    pub fn check_dependences(&self, found: &Dependences, run: &Run, tally: &mut Tally) -> Verdict {
        let valid = self.scop.accesses_valid().map(|valid| self.setting.holds(valid, &[]));
        if valid.transpose()? != Some(true) {
            return Ok(());
        }
        let mut pairs = self.memory_pairs();
        let mut apart = !run.input.overlaps();
        for pair in &pairs {
            apart = apart && !self.joins_arrays(pair)?;
        }
        pairs.retain(|pair| pair.source.0 != pair.sink.0);
        tally.add("dependent pairs", pairs.len());
        tally.add(
            "dependent pairs: with overlapping arguments",
            if apart { 0 } else { pairs.len() },
        );
        let calls =
            |pair: &&Pair| [pair.source, pair.sink].iter().any(|end| sets_errno(self.f, end.1));
        tally.add("dependent pairs: through errno", pairs.iter().filter(calls).count());
        for pair in spread(&pairs, SAMPLE) {
            let joined = found.all().iter().filter(|dependence| joins(dependence, pair));
            let covering = self.covering(joined, pair.source.0, pair.sink.0)?;
            require!(covering.is_some(), "dependence-missing", "{}", self.describe(pair));
        }
        for dependence in found.all() {
            match dependence.cell() {
                Cell::Scalar(value) => self.check_scalar(found, dependence, value)?,
                Cell::Array(_) if dependence.is_exact() && apart && self.visit.complete => {
                    self.check_no_extra_pair(dependence, &pairs)?;
                }
                _ => {}
            }
        }
        for verdict in found.loops() {
            let claim = if apart { verdict.parallelism_if_apart() } else { verdict.parallelism() };
            self.check_in_another_order(found, (verdict, claim), run, tally)?;
            if matches!(claim, Parallelism::Parallel | Parallelism::Reductions) {
                tally.add("parallel loops checked", 1);
                self.check_parallel(found, verdict.header(), claim, &pairs)?;
            }
        }
        Ok(())
    }

    /// Whether a pair shows two arrays to overlap, as an argument and a cursor within it do.
    fn joins_arrays(&self, pair: &Pair) -> Verdict<bool> {
        let (from, to) = (self.arrays(pair.source)?, self.arrays(pair.sink)?);
        Ok(from.iter().any(|from| to.iter().any(|to| from != to)))
    }

    /// The arrays that a load or a store may go to in one instance.
    fn arrays(&self, (at, instruction): Event) -> Verdict<Vec<usize>> {
        let all: Vec<_> = cases(self.scop, instruction).filter(|a| a.index().is_some()).collect();
        let mut arrays = Vec::new();
        for (array, relation) in all.iter().filter_map(|a| a.array().zip(a.relation())) {
            if all.len() == 1
                || self.setting.holds(&relation.clone().domain()?, self.counters(at))?
            {
                arrays.push(array);
            }
        }
        Ok(arrays)
    }

    /// For each byte: its last write with each later read and the next write, and those reads with
    /// that write. Two calls that set `errno` are no pair.
    fn memory_pairs(&self) -> Vec<Pair> {
        let mut history = FxHashMap::<u64, (Option<Event>, Vec<Event>)>::default();
        let mut pairs = BTreeSet::new();
        for (position, instance) in self.visit.instances.iter().enumerate() {
            for touch in &self.trace.touches[self.trace.steps[instance.step].touches.clone()] {
                let sink = (position, touch.instruction);
                for address in touch.address..touch.address + touch.bytes {
                    let (written, reads) = history.entry(address).or_default();
                    if touch.kind == AccessKind::Read {
                        pairs.extend(written.map(|source| Pair { source, sink, kind: 0 }));
                        reads.push(sink);
                    } else {
                        pairs.extend(reads.drain(..).map(|source| Pair { source, sink, kind: 1 }));
                        let commutes = |source: &Event| {
                            touch.address == errno_address()
                                && sets_errno(self.f, source.1)
                                && sets_errno(self.f, sink.1)
                        };
                        let source = written.replace(sink).filter(|source| !commutes(source));
                        pairs.extend(source.map(|source| Pair { source, sink, kind: 2 }));
                    }
                }
            }
        }
        pairs.into_iter().collect()
    }

    /// One of the dependences that relates two instances. Its distances have to admit them.
    fn covering<'d>(
        &self,
        dependences: impl Iterator<Item = &'d Dependence>,
        source: usize,
        sink: usize,
    ) -> Verdict<Option<&'d Dependence>> {
        let (from, to) = (self.counters(source), self.counters(sink));
        for dependence in dependences {
            let relation = dependence.relation();
            if self.setting.holds(&relation.clone().wrap()?, &[from, to].concat())? {
                for (distance, (from, to)) in dependence.distances().iter().zip(from.iter().zip(to))
                {
                    let actual = i128::from(to - from);
                    let within = distance.min().is_none_or(|min| min <= actual)
                        && distance.max().is_none_or(|max| actual <= max);
                    require!(within, "distance", "{actual} is outside {distance:?} of {relation}");
                }
                return Ok(Some(dependence));
            }
        }
        Ok(None)
    }

    fn check_no_extra_pair(&self, dependence: &Dependence, pairs: &[Pair]) -> Verdict {
        let joined = pairs.iter().filter(|pair| joins(dependence, pair));
        let seen: Vec<_> = joined
            .map(|pair| [self.counters(pair.source.0), self.counters(pair.sink.0)].concat())
            .collect();
        let relation = dependence.relation();
        let difference =
            self.setting.compare(&relation.clone().wrap()?, seen.iter().map(|p| &p[..]))?;
        if let Some(("extra", pair)) = difference {
            require!(
                false,
                "dependence-extra",
                "{pair} did not happen: {:?} {relation}",
                dependence.kind()
            );
        }
        Ok(())
    }

    /// Each time that a scalar dependence's sink takes its value from the source's block, that is
    /// from the block's last instance.
    fn check_scalar(&self, found: &Dependences, dependence: &Dependence, value: Value) -> Verdict {
        let (source, sink) = (dependence.source(), dependence.sink());
        let positions = 0..self.visit.instances.len();
        let sinks: Vec<_> = positions.filter(|&at| self.block(at) == sink.block()).collect();
        for &to in spread(&sinks, 4) {
            let from = (0..to).rev().find(|&at| self.block(at) == source.block());
            let along_edge = source.instruction().is_none();
            let Some(from) = from.filter(|&from| !along_edge || from + 1 == to) else { continue };
            let alike = found.all().iter().filter(|other| {
                other.cell() == dependence.cell()
                    && same_site(other.source(), source)
                    && same_site(other.sink(), sink)
            });
            require!(
                self.covering(alike, from, to)?.is_some(),
                "scalar-missing",
                "{} flows from {:?} to {:?}, unlike {}",
                self.f.value_label(value),
                self.counters(from),
                self.counters(to),
                dependence.relation()
            );
        }
        Ok(())
    }

    fn check_parallel(
        &self,
        found: &Dependences,
        header: Block,
        claim: Parallelism,
        pairs: &[Pair],
    ) -> Verdict {
        let (name, reductions) = (self.f.block_name(header), claim == Parallelism::Reductions);
        let carried = pairs.iter().filter(|pair| self.carries(header, pair.source.0, pair.sink.0));
        for pair in spread(&carried.collect::<Vec<_>>(), 4) {
            let excuses =
                found.all().iter().filter(|d| reductions && d.is_reduction() && joins(d, pair));
            let excused = self.covering(excuses, pair.source.0, pair.sink.0)?.is_some();
            require!(
                excused,
                "not-parallel",
                "{name} is {claim:?} but carries {}",
                self.describe(pair)
            );
        }
        let ordered = |&at: &usize| {
            let mut instructions = self.f.instructions(self.block(at)).iter();
            instructions.any(|&value| self.f.op(value).effects().contains(Effects::ORDERED))
        };
        let calls: Vec<_> = (0..self.visit.instances.len()).filter(ordered).collect();
        let carries_calls = calls.windows(2).any(|two| self.carries(header, two[0], two[1]));
        require!(!carries_calls, "not-parallel", "{name} is {claim:?} but orders its calls");
        let iterates = (1..self.visit.instances.len()).any(|at| self.carries(header, at - 1, at));
        for &param in self.f.params(header).iter().filter(|_| iterates && !reductions) {
            let label = self.f.value_label(param);
            require!(
                !self.passes_on_a_load(header, param) && !self.lags_behind_a_store(header, param),
                "not-parallel",
                "{name} carries {label}"
            );
        }
        Ok(())
    }

    /// Whether a header's parameter gets a load of bytes that its loop wrote in this visit. The next
    /// iteration could not load them again.
    fn lags_behind_a_store(&self, header: Block, param: Value) -> bool {
        let inside = self.visit.instances.iter().filter(|instance| {
            self.scop.statements()[instance.statement].loops().contains(&header)
        });
        let touches = inside.flat_map(|instance| {
            &self.trace.touches[self.trace.steps[instance.step].touches.clone()]
        });
        let touches: Vec<_> = touches.collect();
        let writes = || touches.iter().filter(|touch| touch.kind == AccessKind::Write);
        let mut lagging =
            touches.iter().filter(|read| self.f.incoming(param).any(|x| x.1 == read.instruction));
        lagging.any(|read| writes().any(|write| write.address == read.address))
    }

    /// Whether a header's parameter moved by uneven steps, and is computed from its own previous
    /// value and from a load in the loop. Even steps may be no chance: `x += a[i] ? 1 : 1`.
    fn passes_on_a_load(&self, header: Block, param: Value) -> bool {
        let inside = |value: &Value| {
            let statement = self.f.block_of(*value).and_then(|block| self.scop.statement(block));
            statement.is_some_and(|statement| statement.loops().contains(&header))
        };
        let (mut sources, mut work) = (BTreeSet::new(), vec![param]);
        while let Some(value) = work.pop() {
            let used = self.f.op(value).operands().chain(self.f.incoming(value).map(|edge| edge.1));
            work.extend(used.filter(|used| inside(used) && sources.insert(*used)));
        }
        let varies = |value| {
            super::setting::observe(self.f, self.scop, self.trace, self.visit, value).is_err()
        };
        let load = |&value: &Value| matches!(self.f.op(value), Op::Load { .. }) && varies(value);
        let at = |step| self.trace.value_at(self.f, param, step).and_then(|datum| datum.bits);
        let values: Vec<_> = self.longest_execution(header).into_iter().filter_map(at).collect();
        let unused = u128::BITS - self.f.ty(param).bits().unwrap_or(u128::BITS);
        let steps: BTreeSet<_> =
            values.windows(2).map(|two| two[1].wrapping_sub(two[0]) << unused).collect();
        sources.contains(&param) && steps.len() > 1 && sources.iter().any(load)
    }

    /// Whether two instances lie in different iterations of one execution of a loop.
    fn carries(&self, header: Block, a: usize, b: usize) -> bool {
        let depth = |at: usize| {
            let loops = self.scop.statements()[self.visit.instances[at].statement].loops();
            loops.iter().position(|&around| around == header)
        };
        let (from, to) = (self.counters(a), self.counters(b));
        depth(a).zip(depth(b)).is_some_and(|(d, _)| from[..d] == to[..d] && from[d] != to[d])
    }

    fn describe(&self, pair: &Pair) -> String {
        let event = |(at, instruction): Event| {
            let line = self.f.value_location(instruction).line().unwrap_or(0);
            format!("{}{:?} at line {line}", self.f.block_name(self.block(at)), self.counters(at))
        };
        format!("{:?} from {} to {}", KINDS[pair.kind], event(pair.source), event(pair.sink))
    }

    fn counters(&self, at: usize) -> &[i64] {
        &self.visit.instances[at].counters
    }

    fn block(&self, at: usize) -> Block {
        self.trace.steps[self.visit.instances[at].step].block
    }
}

fn joins(dependence: &Dependence, pair: &Pair) -> bool {
    !matches!(dependence.cell(), Cell::Scalar(_))
        && dependence.kind() == KINDS[pair.kind]
        && dependence.source().instruction() == Some(pair.source.1)
        && dependence.sink().instruction() == Some(pair.sink.1)
}

fn same_site(a: Site, b: Site) -> bool {
    a.block() == b.block() && a.instruction() == b.instruction()
}
