//! A modelled loop: its counts and its guard.

use isl_safe::{PwAff, Set, Val};

use crate::ir::cfg::Edge;
use crate::ir::{Block, Value};
use crate::scev::Induction;

/// A loop of a region. Its sets and functions range over the counters of the loops around it, in a
/// tuple without a name.
#[derive(Clone, Debug)]
pub struct Loop {
    pub(crate) header: Block,
    pub(crate) tag: u64,
    pub(crate) parent: Option<Block>,
    pub(crate) depth: usize,
    pub(crate) exact: bool,
    pub(crate) counted: bool,
    pub(crate) rotated: bool,
    /// Whether `valid` or `accesses_valid` leaves out every run that enters it.
    pub(crate) never_valid: bool,
    pub(crate) bound: Option<PwAff>,
    pub(crate) entered: Set,
    pub(crate) unbounded: Option<Set>,
    pub(crate) context: Set,
    /// The exits that no valid run takes, if the analysis looked for them.
    pub(crate) dead_exits: Vec<Edge>,
    pub(crate) inductions: Vec<Induction>,
    /// The other phis of its header that are functions of the counters, but not affine ones. That
    /// holds within `accesses_valid`.
    pub(crate) closed_forms: Vec<Value>,
}

impl Loop {
    /// Its header.
    pub fn header(&self) -> Block {
        self.header
    }

    /// The front end's own id for its header.
    pub fn tag(&self) -> u64 {
        self.tag
    }

    /// The header of the region's loop around it.
    pub fn parent(&self) -> Option<Block> {
        self.parent
    }

    /// How many loops of the region surround it: its counter's position.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Whether its header's domain is exact.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// How often its header runs, defined wherever the loop is entered and ends. A loop under a
    /// branch on data has one too, though it is not exact.
    pub fn trip_count(&self) -> Option<&PwAff> {
        self.bound.as_ref().filter(|_| self.counted)
    }

    /// How often a back edge is taken: one less than the trip count.
    ///
    /// # Errors
    ///
    /// If ISL's budget runs out.
    pub fn backedge_count(&self) -> isl_safe::Result<Option<PwAff>> {
        let less = |count: &PwAff| count.clone().add_constant_val(Val::negone(&count.ctx())?);
        self.trip_count().map(less).transpose()
    }

    /// How often its header runs at most, defined wherever the exits that are modelled bound that.
    /// It is the trip count where there is one.
    pub fn max_trip_count(&self) -> Option<&PwAff> {
        self.bound.as_ref()
    }

    /// Where it is entered and control never leaves it, given that the inner loops that are not exact
    /// end. `None` if that is not known, as when it has no trip count.
    pub fn never_ends(&self) -> Option<&Set> {
        self.unbounded.as_ref()
    }

    /// Where it is entered; under a branch on data, where it may be.
    pub fn entry_condition(&self) -> &Set {
        &self.entered
    }

    /// Whether `condition` holds whenever the loop is entered. It is a set of parameters, or one
    /// over the outer counters. This is decided by implication, whatever the guard looks like.
    ///
    /// # Errors
    ///
    /// If `condition` has another tuple or context.
    pub fn is_entry_guarded_by(&self, condition: &Set) -> isl_safe::Result<bool> {
        let entered = self.entered.clone().intersect_params(self.context.clone())?;
        if condition.is_params()? {
            return entered.params()?.is_subset(condition);
        }
        entered.subtract(condition.clone())?.is_empty()
    }

    /// Whether it tests at the bottom: each block with a back edge can also leave the loop.
    pub fn is_rotated(&self) -> bool {
        self.rotated
    }

    /// Its header's parameters that advance by the same amount in each iteration.
    pub fn inductions(&self) -> &[Induction] {
        &self.inductions
    }
}
