//! Cuts a trace into the visits of one region.

use std::ops::Range;

use scop::Scop;
use scop::ir::Function;

use super::{Verdict, require};
use crate::run::Trace;

/// One execution of a statement.
#[derive(Clone, Debug)]
pub struct Instance {
    /// The statement's position in its region.
    pub statement: usize,
    /// The counters of the loops around it.
    pub counters: Vec<i64>,
    /// Its position in the trace.
    pub step: usize,
}

/// What happened between one entry into a region and the exit from it.
#[derive(Debug)]
pub struct Visit {
    /// One for each step of the trace from the visit's first.
    pub instances: Vec<Instance>,
    /// Whether control left the region before the run was cut off.
    pub complete: bool,
}

impl Visit {
    /// Its part of the trace.
    pub fn steps(&self) -> Range<usize> {
        self.instances[0].step..self.instances[0].step + self.instances.len()
    }

    /// The instances of one statement, in the order in which they ran.
    pub fn of(&self, statement: usize) -> Vec<&Instance> {
        self.instances.iter().filter(|instance| instance.statement == statement).collect()
    }
}

/// The visits of a region whose shape has been checked.
pub fn visits(f: &Function, scop: &Scop, trace: &Trace) -> Verdict<Vec<Visit>> {
    let mut positions = vec![None; f.blocks().len()];
    for (position, block) in scop.blocks().enumerate() {
        positions[block.index()] = Some(position);
    }
    let (mut visits, mut inside) = (Vec::<Visit>::new(), false);
    for (step, block) in trace.steps.iter().map(|step| step.block).enumerate() {
        let Some(statement) = positions[block.index()] else {
            inside = false;
            continue;
        };
        let loops = scop.statements()[statement].loops();
        let previous = visits.last().filter(|_| inside).and_then(|visit| visit.instances.last());
        let mut counters = previous.map_or(Vec::new(), |previous| previous.counters.clone());
        let back_edge =
            previous.is_some_and(|p| scop.statements()[p.statement].loops().contains(&block));
        counters.resize(loops.len(), 0);
        if let Some(counter) = counters.last_mut().filter(|_| loops.last() == Some(&block)) {
            *counter = if back_edge { *counter + 1 } else { 0 };
        }
        let instance = Instance { statement, counters, step };
        match visits.last_mut() {
            _ if block == scop.entry() && !back_edge => {
                visits.push(Visit { instances: vec![instance], complete: true });
            }
            Some(visit) if inside => visit.instances.push(instance),
            _ => require!(false, "shape", "{} is a second entry", f.block_name(block)),
        }
        inside = true;
    }
    if let Some(last) = visits.last_mut().filter(|_| inside) {
        last.complete = trace.finished;
    }
    Ok(visits)
}

/// About `most` of the items, evenly spread, with the first and the last.
pub fn spread<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let stride = items.len() / most + 1;
    let last = items.last().filter(|_| !(items.len() - 1).is_multiple_of(stride));
    items.iter().step_by(stride).chain(last)
}
