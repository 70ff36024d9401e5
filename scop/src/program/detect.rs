//! Divides a function's loops into programs.

use isl_safe::Context;
use rustc_hash::FxHashSet;

use super::span::{Span, for_rewriting};
use super::{Program, Refusal, reduced_budget};
use crate::ir::cfg::LoopForest;
use crate::ir::{Block, Function};
use crate::limits::MAX_HEIGHT;
use crate::model::{SurvivingFreezes, analyze_nodes};
use crate::{Error, Options};

/// What [`detect`] found in one function.
#[derive(Clone, Debug)]
pub struct Detection<'a> {
    programs: Vec<Program<'a>>,
    refused: Vec<(Block, Refusal)>,
}

impl<'a> Detection<'a> {
    /// The programs, in reverse postorder of their entries. No two share a block.
    pub fn programs(&self) -> &[Program<'a>] {
        &self.programs
    }

    /// The header of each loop that is in no program, and why. The loops inside it may be in one.
    pub fn refused(&self) -> &[(Block, Refusal)] {
        &self.refused
    }
}

/// Finds the largest programs of a function.
///
/// Nests that follow each other in one SCoP are one program. They are parted where that cannot be
/// generated as a whole, as when a bound or an array's address is loaded between them.
///
/// # Errors
///
/// Only if the caller cancels the work, or has set a budget around it that runs out.
pub fn detect<'a>(
    ctx: &Context,
    f: &'a Function,
    options: &Options,
) -> Result<Detection<'a>, Error> {
    let (forest, mut options) = (LoopForest::new(f), options.clone());
    let mut found = Detection { programs: Vec::new(), refused: Vec::new() };
    let mut taken = FxHashSet::<Block>::default();
    let mut work = groups(ctx, f, &forest, None, &options)?;
    while let Some(mut headers) = work.pop() {
        let made = Span::new(f, &forest, &headers).and_then(|span| {
            // What lies between the nests must not belong to another program, or be a loop that does.
            let is_foreign = |node: &&Block| match forest.headed_by(**node) {
                Some(_) if Some(**node) != span.level => !headers.contains(node),
                _ => taken.contains(node),
            };
            match span.nodes.iter().find(is_foreign) {
                Some(&node) => Err(Refusal::Control(node)),
                None => Ok((Program::new(ctx, f, &headers, &options)?, span.nodes)),
            }
        });
        let refusal = match made {
            Ok((program, nodes)) => {
                taken.extend(nodes);
                found.programs.push(program);
                continue;
            }
            Err(refusal) => refusal.unless_interrupted(ctx)?,
        };
        if let [header] = headers[..] {
            if let Refusal::Budget = refusal {
                options.budget = reduced_budget(options.budget);
            }
            found.refused.push((header, refusal));
            work.extend(groups(ctx, f, &forest, Some(header), &options)?);
        } else {
            work.push(headers.split_off(cut(f, &forest, &headers, &refusal)));
            work.push(headers);
        }
    }
    found.programs.sort_by_key(|program| f.cfg().rank(program.entry()));
    Ok(found)
}

/// The loops directly inside `level`, grouped by SCoP, with the last group first.
fn groups(
    ctx: &Context,
    f: &Function,
    forest: &LoopForest,
    level: Option<Block>,
    options: &Options,
) -> Result<Vec<Vec<Block>>, Error> {
    let nodes = forest.nodes(level);
    let loops = nodes.iter().filter(|&&node| Some(node) != level);
    let loops: Vec<_> = loops.filter_map(|&node| forest.headed_by(node)).collect();
    let headers: Vec<_> = loops.iter().map(|found| found.header()).collect();
    if headers.len() < 2 || loops.iter().any(|found| found.height() > MAX_HEIGHT) {
        return Ok(headers.into_iter().rev().map(|header| vec![header]).collect());
    }
    let options = for_rewriting(options, SurvivingFreezes::Outside);
    let options = options.with_accesses(false).with_values(false);
    let analysis = analyze_nodes(ctx, f, forest, level, nodes, &options)?;
    let scop = |&header: &Block| {
        let (scop, found) = analysis.find_loop(header)?;
        found.is_exact().then_some(scop.entry())
    };
    let together = |a: &Block, b: &Block| scop(a).is_some() && scop(a) == scop(b);
    Ok(headers.chunk_by(together).rev().map(<[Block]>::to_vec).collect())
}

/// Where to part nests that were refused together: at what is to blame, or else in the middle.
fn cut(f: &Function, forest: &LoopForest, headers: &[Block], refusal: &Refusal) -> usize {
    let culprit = match *refusal {
        Refusal::Control(block) => Some(block),
        Refusal::Unavailable(value) => f.block_of(value),
        _ => None,
    };
    let at = culprit.and_then(|block| {
        let follows = |&header: &Block| f.cfg().rank(header) > f.cfg().rank(block);
        let holder = headers.iter().position(|&header| forest.contains(header, block));
        holder.or_else(|| headers.iter().position(follows))
    });
    at.unwrap_or(headers.len() / 2).clamp(1, headers.len() - 1)
}
