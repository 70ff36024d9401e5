//! Accumulators in registers. In `for (i...) for (j...) s += a[j][i];` the two header phis, the sum
//! and the phis behind the loops all stand for `s`: a web, as register allocators call it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::narrow::Narrow;
use super::region::{Region, User};
use super::update::{Combiner, Proviso, update};
use crate::ir::{Block, Effects, Op, Value};

/// The partial results of a reduction or another recurrence, which can share one variable.
#[derive(Clone, Debug)]
pub(crate) struct Web {
    /// `None` if its updates must keep their order.
    pub combiner: Option<Combiner>,
    /// The combiner that it would have under a proviso. No rewrite goes by this.
    pub if_allowed: Option<(Combiner, Proviso)>,
    /// The parameter of the outermost loop's header.
    pub root: Value,
    pub members: FxHashSet<Value>,
    /// The members that fold something in, and the comparisons that they choose by.
    pub updates: Vec<Value>,
    /// What the variable holds at the end of each block that changes it: a member, or a value from
    /// outside the web on its way into a member parameter.
    pub last: FxHashMap<Block, Value>,
}

/// The region's register reductions, each over as many loops as it can be.
pub(crate) fn webs(region: &Region) -> Vec<Web> {
    let mut found = Vec::new();
    add(region, &mut found, |web| web.combiner.is_some());
    found
}

/// Adds the accumulators that are no reductions, such as a floating-point sum in strict order.
pub(crate) fn add_recurrences(region: &Region, webs: &mut Vec<Web>) {
    add(region, webs, |web| web.combiner.is_none());
}

/// The accumulators that are reductions under a proviso. One of [`webs`] can be an inner part of one.
pub(crate) fn webs_if_allowed(region: &Region) -> Vec<Web> {
    let mut found = Vec::new();
    add(region, &mut found, |web| web.if_allowed.is_some());
    found
}

fn add(region: &Region, webs: &mut Vec<Web>, is_wanted: fn(&Web) -> bool) {
    for header in region.scop.loops().iter().map(crate::Loop::header) {
        for &root in region.f.params(header) {
            let is_free = |value: &Value| webs.iter().all(|web| !web.members.contains(value));
            if !region.has_formula(root) && is_free(&root) {
                let fits = |web: &Web| is_wanted(web) && web.members.iter().all(is_free);
                let web = Web::new(region, header, root, true).filter(|web| web.combiner.is_some());
                let web = web.or_else(|| Web::new(region, header, root, false)).filter(fits);
                webs.extend(web);
            }
        }
    }
}

impl Web {
    /// Follows `root` to every use within its loop, then checks every input of what it met. So a
    /// use of a partial result fails the first step, and an unrelated value fails the second.
    /// With `narrow`, a [`Narrow`] step is one update, and only its end is a member.
    fn new(region: &Region, header: Block, root: Value, narrow: bool) -> Option<Self> {
        let f = region.f;
        let (mut members, mut order) = (FxHashSet::from_iter([root]), vec![root]);
        let (mut compares, mut next) = (Vec::new(), 0);
        let (mut chains, mut inner) = (FxHashMap::default(), FxHashSet::<Value>::default());
        while let Some(&member) = order.get(next) {
            next += 1;
            for &found in region.uses(member) {
                match found.user {
                    _ if !region.is_in_loop(header, region.user_block(found)) => {}
                    User::Terminator => return None,
                    User::Instruction(user)
                        if matches!(f.op(user), Op::Compare(..) | Op::FloatLess(..)) =>
                    {
                        compares.push(user);
                    }
                    User::Instruction(user)
                        if narrow && let Some(chain) = Narrow::new(region, member, user) =>
                    {
                        let end = chain.end();
                        order.extend(members.insert(end).then_some(end));
                        inner.extend(&chain.values);
                        chains.insert(end, chain);
                    }
                    User::Instruction(user) | User::Param(user) => {
                        order.extend(members.insert(user).then_some(user));
                    }
                }
            }
        }
        if narrow && chains.is_empty() {
            return None;
        }
        let is_member = |value| members.contains(&value);
        let (mut combiners, mut updates, mut proviso) = (FxHashSet::default(), Vec::new(), None);
        for &member in &order {
            let merges = match *f.op(member) {
                Op::Select(condition, yes, no) => {
                    !is_member(condition) && is_member(yes) && is_member(no)
                }
                Op::Param(_) => f.incoming(member).all(|(edge, value)| {
                    is_member(value)
                        || (member == root && !region.is_in_loop(header, edge.source()))
                }),
                _ => false,
            };
            if let Some(chain) = chains.get(&member) {
                // `ext(s) + ext(s)` is a chain from either side, and neither is an update.
                let is_own = |term| is_member(term) || inner.contains(&term);
                if chain.terms(region).any(is_own) {
                    return None;
                }
                combiners.insert(Some(chain.combiner));
                updates.extend(&chain.values[1..]);
            } else if !merges {
                let step = update(region, member, &is_member);
                let is_plain = !region.is_param(member)
                    && f.op(member).effects() == Effects::NONE
                    && f.ty(member) == f.ty(root);
                if step.is_none() && !is_plain {
                    return None;
                }
                proviso = proviso.or(step.and_then(|step| step.proviso));
                combiners.insert(step.map(|step| step.combiner));
                updates.extend([member].into_iter().chain(step.and_then(|step| step.compare)));
            }
        }
        if !compares.iter().all(|compare| updates.contains(compare) && !is_member(*compare)) {
            return None;
        }
        let combiner = combiners.iter().next()?.filter(|_| combiners.len() == 1);
        let (combiner, if_allowed) =
            (combiner.filter(|_| proviso.is_none()), combiner.zip(proviso));
        let last = FxHashMap::default();
        Self { combiner, if_allowed, root, members, updates, last }.settled(region)
    }

    /// The same web with the parameters through which its result passes after its loop, as far as
    /// they are `free`.
    pub fn extended(&self, region: &Region, free: &dyn Fn(Value) -> bool) -> Option<Self> {
        let mut wider = self.clone();
        let mut work: Vec<_> = self.members.iter().copied().collect();
        while let Some(member) = work.pop() {
            for found in region.uses(member) {
                if let User::Param(param) = found.user
                    && region.home(param).is_some_and(|block| !region.is_header(block))
                    && free(param)
                    && wider.members.insert(param)
                {
                    work.push(param);
                }
            }
        }
        wider.settled(region)
    }

    /// Whether a member is a parameter that only passes the accumulator on.
    pub fn is_merge(&self, region: &Region, value: Value) -> bool {
        self.members.contains(&value) && region.is_param(value) && !self.updates.contains(&value)
    }

    /// Whether a user belongs to the reduction.
    pub fn owns(&self, user: User) -> bool {
        match user {
            User::Instruction(user) | User::Param(user) => {
                self.members.contains(&user) || self.updates.contains(&user)
            }
            User::Terminator => false,
        }
    }

    /// Fills in `last`, if one variable has the right member wherever one is used.
    fn settled(mut self, region: &Region) -> Option<Self> {
        let f = region.f;
        let homes: FxHashSet<_> = self.members.iter().filter_map(|&v| f.block_of(v)).collect();
        self.last.clear();
        for &block in &homes {
            if f.params(block).iter().filter(|param| self.members.contains(param)).count() > 1 {
                return None;
            }
            let members = region.defined(block).filter(|value| self.members.contains(value));
            self.last.insert(block, members.last()?);
        }
        let merges: Vec<_> =
            self.members.iter().copied().filter(|&value| self.is_merge(region, value)).collect();
        let incoming = || merges.iter().flat_map(|&param| f.incoming(param));
        for (edge, value) in incoming().filter(|(_, value)| !self.members.contains(value)) {
            self.last.entry(edge.source()).or_insert(value);
        }
        let passed = incoming().all(|(edge, value)| {
            self.last.get(&edge.source()).is_none_or(|&last| region.is_same(last, value))
        });
        let used = self.members.iter().all(|&member| {
            region.uses(member).iter().all(|found| {
                let leaves = region.home(member).is_some_and(|home| {
                    let inner = region.loops(home).last();
                    inner.is_some_and(|&inner| !region.is_in_loop(inner, region.user_block(*found)))
                });
                // What leaves a loop on an edge must be the whole result so far.
                let last = self.last.get(&found.block);
                let current = !leaves
                    || !matches!(found.user, User::Param(_))
                    || last.is_none_or(|&last| last == member);
                current && self.reaches(region, member, found.block, &homes)
            })
        });
        (passed && used).then_some(self)
    }

    /// Whether nothing changes the variable between a member's definition and a use in `block`.
    fn reaches(
        &self,
        region: &Region,
        member: Value,
        block: Block,
        homes: &FxHashSet<Block>,
    ) -> bool {
        let f = region.f;
        let home = f.block_of(member);
        if home == Some(block) {
            return true;
        }
        if homes.contains(&block) && f.params(block).iter().any(|p| self.members.contains(p)) {
            return false;
        }
        let (mut seen, mut work) = (FxHashSet::default(), vec![block]);
        while let Some(block) = work.pop() {
            for source in f.cfg().edges_into(block).iter().map(|edge| edge.source()) {
                match self.last.get(&source) {
                    Some(&last) if last == member => {}
                    Some(_) => return false,
                    None => work.extend(seen.insert(source).then_some(source)),
                }
            }
        }
        true
    }
}
