//! Schedules from ISL's scheduler, and tiling.

use std::num::NonZeroU32;

use isl_safe::{MultiVal, Schedule, ScheduleNodeType, Val};

use crate::program::{Program, Refusal};

impl Program<'_> {
    /// What ISL's scheduler, a variant of Pluto, makes of the
    /// [`schedule_constraints`](Self::schedule_constraints): bands that are as wide as they can be,
    /// with short dependences. It does not look at strides.
    ///
    /// # Errors
    ///
    /// If the budget runs out, or ISL finds no schedule.
    pub fn compute_schedule(&self) -> Result<Schedule, Refusal> {
        let constraints = self.schedule_constraints()?;
        self.original.metered(|| Ok(constraints.compute_schedule()?))
    }
}

/// Tiles each band that is permutable or has one member: `[i, j]` becomes
/// `[size * floor(i / size), size * floor(j / size)]` above `[i mod size, j mod size]`, under ISL's
/// default options. If the schedule was legal and its bands are rightly marked, it still is.
///
/// # Errors
///
/// If an isolate option below a band depends on that band, or a budget that the caller set runs out.
pub fn tile(schedule: Schedule, size: NonZeroU32) -> isl_safe::Result<Schedule> {
    let size = Val::from_u64(&schedule.ctx(), size.get().into())?;
    schedule.map_schedule_node_bottom_up(|node| {
        let members =
            if node.type_()? == ScheduleNodeType::Band { node.band_n_member()? } else { 0 };
        if members == 0 || (members > 1 && !node.band_permutable()?) {
            return Ok(node);
        }
        let sizes = MultiVal::zero(node.band_space()?)?.add_val(size.clone())?;
        node.band_tile(sizes)
    })
}
