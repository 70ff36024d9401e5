//! Candidates with register tiles, in the loops of Goto and van de Geijn's matrix product:
//!
//! ```text
//! for each block of rows        what those read stays in the second cache
//!   for each block of the sum
//!     for each tile's lanes     their panels stay in the first cache
//!       for each tile's rows
//!         for the sum, for the rows, for the lanes
//! ```

use std::rc::Rc;

use isl_safe::Result;

use super::Search;
use super::band::own_axis;
use crate::schedule::arrangement::{Dimension, Jam, Loop, Member, Tree};
use crate::schedule::cost::{Reference, bytes};
use crate::schedule::distances::EdgeId;
use crate::schedule::roles::{Roles, Shape};

/// The rows and vectors of a tile. Six rows hide the latency of a sum, and leave a quarter of the
/// registers to the operands.
const SHAPES: [(u32, u32); 6] = [(6, 4), (6, 2), (4, 2), (6, 1), (3, 1), (2, 1)];
/// The rows of a tile without lanes. If each needs several pointers, it has half as many.
const SCALAR_ROWS: u32 = 8;
/// The most steps of all sums but the first, which are not tiled.
const MAX_INNER_STEPS: f64 = 128.0;
/// The width of the strips of lanes that threads share out. A block of rows is read once for each.
const STRIP_BYTES: u32 = 512;
/// The most bytes in the panels of one tile.
const MAX_PANEL_BYTES: u64 = 1 << 17;

/// The dimensions of a register tile.
struct Frame<'f> {
    statement: usize,
    row: &'f Rc<Dimension>,
    lane: Option<&'f Rc<Dimension>>,
    sum: &'f Rc<Dimension>,
    /// The sums outside the band, whose order is fixed.
    inner: &'f [Rc<Dimension>],
}

impl Search<'_> {
    /// Each way to read a band of two or three dimensions as rows, lanes and a sum.
    pub(super) fn register_tiles(
        &self,
        band: &[Rc<Dimension>],
        group: &[usize],
        live: &[EdgeId],
        path: &[Loop],
    ) -> Result<Vec<Rc<Tree>>> {
        let statement = self.leader(group, path);
        let profile = &self.model.profiles[statement];
        if !(2..=3).contains(&band.len()) || band.iter().any(|own| own.is_skewed) {
            return Ok(Vec::new());
        }
        let (mut inner, mut steps) = (Vec::new(), 1.0);
        for axis in self.free_axes(statement, path) {
            if band.iter().all(|own| axis_of(own, statement) != axis) {
                let (header, mut members) =
                    (profile.loops[axis], vec![None; self.model.profiles.len()]);
                let extent = self.model.extents[&header];
                steps *=
                    if extent.is_constant && group.len() == 1 { extent.most } else { f64::MAX };
                members[statement] = Some(own_axis(profile, axis));
                inner.push(Rc::new(Dimension { members, header, is_skewed: false }));
            }
        }
        let mut found = Vec::new();
        for (at, sum) in band.iter().enumerate().filter(|_| steps <= MAX_INNER_STEPS) {
            for (other, row) in band.iter().enumerate().filter(|own| own.0 != at) {
                let lane = (band.len() == 3).then(|| &band[3 - at - other]);
                let frame = Frame { statement, row, lane, sum, inner: &inner };
                found.extend(self.jams(&frame, steps as u64, group, live, path)?);
            }
        }
        Ok(found)
    }

    fn jams(
        &self,
        frame: &Frame,
        inner_steps: u64,
        group: &[usize],
        live: &[EdgeId],
        path: &[Loop],
    ) -> Result<Vec<Rc<Tree>>> {
        let (statement, target) = (frame.statement, self.model.target);
        let (profile, axis) =
            (&self.model.profiles[statement], |own: &Rc<Dimension>| axis_of(own, statement));
        let sums = Vec::from_iter(std::iter::once(frame.sum).chain(frame.inner).map(axis));
        let (row_axis, lane_axis) = (axis(frame.row), frame.lane.map(axis));
        let lane = lane_axis.map_or(0, |axis| 1 << axis);
        let shape =
            Shape { row: 1 << row_axis, lane, sums: sums.iter().map(|axis| 1 << axis).sum() };
        let key = (group.iter().map(|own| 1 << own).sum(), shape);
        // Other statements have to stand on a diagonal, clear of most steps of the sum.
        let is_aside = |own: &Member| {
            own.axis.is_none() && own.function.coefficients.iter().any(|&own| own != 0)
        };
        let dimensions = [frame.sum, frame.row].into_iter().chain(frame.lane);
        let stands_aside = |&own: &usize| {
            own == statement || dimensions.clone().flat_map(|dim| &dim.members[own]).any(is_aside)
        };
        if self.forbidden.borrow().contains(&key) || !group.iter().all(stands_aside) {
            return Ok(Vec::new());
        }
        let Some(roles) =
            Roles::new(self.program, &self.program.statements()[statement], profile, shape)
        else {
            return Ok(Vec::new());
        };
        let (mut points, mut left) = (Vec::new(), live.to_vec());
        for dimension in
            std::iter::once(frame.sum).chain(frame.inner).chain([frame.row]).chain(frame.lane)
        {
            let own;
            (own, left) = self.point_loop(dimension, &left)?;
            points.push(own);
        }
        let Some(body) = self.arrange(group, &left, &[path, &points].concat())? else {
            return Ok(Vec::new());
        };
        let body = Tree::inside(&points, body);

        let width = if frame.lane.is_some() { target.lanes(profile.widest) } else { 1 };
        let is_stream =
            |own: &&Reference| own.moves & shape.row != 0 && own.moves & shape.sums != 0;
        let streams = profile.references.iter().filter(is_stream).count() as u32;
        let spans = self.model.spans(statement, path, &self.sizes[1]);
        let mut found = Vec::new();
        for (rows, vectors) in
            self.shapes(frame.lane.is_some(), roles.residents.len() as u32, streams)
        {
            let (lanes, f) = (vectors * width, self.program.function());
            let panel_bytes = roles.panels.iter().map(|&own| u64::from(bytes(f.ty(own))));
            let step_bytes = panel_bytes.sum::<u64>() * u64::from(lanes) * inner_steps;
            let [first, second, _] = target.caches();
            let steps =
                (first / 2).checked_div(step_bytes).map_or(1 << 20, |steps| steps.clamp(1, 512));
            let steps = self.tuning.tile().map_or(steps, u64::from);
            if steps * step_bytes > MAX_PANEL_BYTES {
                continue;
            }
            let row_bytes =
                steps.min(spans[sums[0]] as u64).max(1) * inner_steps * u64::from(profile.widest);
            let tiles = (second / 2 / row_bytes / u64::from(rows)).clamp(4, 256) as u32;
            let block = rows * self.tuning.tile().unwrap_or(tiles);
            let mut sizes = vec![(frame.row, block), (frame.sum, steps as u32)];
            if let Some(lane) = frame
                .lane
                .filter(|_| self.tuning.threads() && path.iter().all(|own| own.carried.any))
            {
                // Each thread keeps its own columns of the result, through all steps of the sum.
                let tiles = (STRIP_BYTES / (lanes * profile.widest)).clamp(2, 8);
                let at = usize::from(self.point_loop(lane, live)?.0.carried.any);
                sizes.insert(at, (lane, lanes * self.tuning.tile().unwrap_or(tiles)));
            }
            // Without panels there is nothing to keep in a cache.
            sizes.retain(|_| step_bytes > 0);
            let mut outer = self.tile_loops(&sizes, live)?;
            outer.extend(frame.lane.map(|own| self.tile_loop(own, lanes, live)).transpose()?);
            let jam = Jam {
                key,
                statement,
                row_axis,
                lane_axis,
                sums: sums.clone(),
                rows,
                vectors,
                width,
                steps: steps as u32,
                step_bytes: step_bytes / inner_steps,
                roles: roles.clone(),
                sharing: spans[row_axis].min(block.into()),
            };
            let tile = Tree::Loop(
                self.tile_loop(frame.row, rows, live)?,
                Rc::new(Tree::Jam(Rc::new(jam), body.clone())),
            );
            found.push(Tree::inside(&outer, Rc::new(Tree::Panels(Rc::new(tile)))));
        }
        Ok(found)
    }

    /// The two largest tiles whose residents fit three quarters of the registers. Each row has so
    /// many `streams` of loads.
    fn shapes(&self, has_lanes: bool, residents: u32, streams: u32) -> Vec<(u32, u32)> {
        let fits = |&(rows, vectors): &(u32, u32)| {
            4 * rows * vectors * residents <= 3 * self.model.target.registers()
        };
        match self.tuning.tile() {
            Some(size) => vec![(size.min(6), if has_lanes { size.min(4) } else { 1 })],
            None if has_lanes => SHAPES.into_iter().filter(fits).take(2).collect(),
            None => [(SCALAR_ROWS, 1), (SCALAR_ROWS / 2, 1)]
                .into_iter()
                .skip((streams > 1).into())
                .filter(fits)
                .take(1)
                .collect(),
        }
    }
}

/// The leader of a band has an axis in each of its dimensions.
fn axis_of(dimension: &Dimension, leader: usize) -> usize {
    dimension.members[leader].as_ref().and_then(|own| own.axis).unwrap_or(0)
}
