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
    let mut found = Detection { programs: Vec::new(), refused: Vec::new() };
    explore(
        ctx,
        f,
        options,
        &Choice { is_wanted: &|_| true, may_join: None },
        &mut |headers, made| {
            match (made, headers) {
                (Ok(program), _) => {
                    found.programs.push(program);
                    return Ok(Next::Done);
                }
                (Err(refusal), &[header]) => found.refused.push((header, refusal)),
                (Err(_), _) => {}
            }
            Ok(Next::Parts)
        },
    )?;
    found.programs.sort_by_key(|program| f.cfg().rank(program.entry()));
    Ok(found)
}

/// Which loops [`explore`] models, by their headers.
pub(crate) struct Choice<'c> {
    pub is_wanted: &'c dyn Fn(Block) -> bool,
    /// Whether a loop may share a program with the next. Without it, all may.
    pub may_join: Option<&'c dyn Fn(Block, Block) -> bool>,
}

/// What [`explore`] does after some loops.
pub(crate) enum Next {
    /// Their blocks belong to no other program.
    Done,
    /// It tries several nests in two groups, or the loops inside a single one.
    Parts,
}

/// Takes the headers of some nests, and their program.
pub(crate) type Visit<'v, 'a> =
    dyn FnMut(&[Block], Result<Program<'a>, Refusal>) -> Result<Next, Error> + 'v;

/// Visits the largest programs of the loops that are wanted, and then their parts if asked to.
pub(crate) fn explore<'a>(
    ctx: &Context,
    f: &'a Function,
    options: &Options,
    choice: &Choice,
    visit: &mut Visit<'_, 'a>,
) -> Result<(), Error> {
    let (forest, mut options) = (LoopForest::new(f), options.clone());
    let mut taken = FxHashSet::<Block>::default();
    let mut work = groups(ctx, f, &forest, None, &options, choice)?;
    while let Some(mut headers) = work.pop() {
        if !(choice.is_wanted)(headers[0]) {
            work.extend(groups(ctx, f, &forest, Some(headers[0]), &options, choice)?);
            continue;
        }
        let mut nodes = Vec::new();
        let made = Span::new(f, &forest, &headers).and_then(|span| {
            // What lies between the nests must not belong to another program, or be a loop that does.
            let is_foreign = |node: &&Block| match forest.headed_by(**node) {
                Some(_) if Some(**node) != span.level => !headers.contains(node),
                _ => taken.contains(node),
            };
            if let Some(&node) = span.nodes.iter().find(is_foreign) {
                return Err(Refusal::Control(node));
            }
            nodes = span.nodes;
            Program::new(ctx, f, &headers, &options)
        });
        let refusal =
            made.as_ref().err().map(|own| own.clone().unless_interrupted(ctx)).transpose()?;
        match (visit(&headers, made)?, &headers[..]) {
            (Next::Done, _) => taken.extend(nodes),
            (Next::Parts, &[header]) => {
                if let Some(Refusal::Budget) = refusal {
                    options.budget = reduced_budget(options.budget);
                }
                work.extend(groups(ctx, f, &forest, Some(header), &options, choice)?);
            }
            (Next::Parts, _) => {
                work.push(headers.split_off(cut(f, &forest, &headers, refusal.as_ref())));
                work.push(headers);
            }
        }
    }
    Ok(())
}

/// The loops directly inside `level`, grouped by SCoP, with the last group first.
fn groups(
    ctx: &Context,
    f: &Function,
    forest: &LoopForest,
    level: Option<Block>,
    options: &Options,
    choice: &Choice,
) -> Result<Vec<Vec<Block>>, Error> {
    let is_loop = |node: &Block| Some(*node) != level && forest.headed_by(*node).is_some();
    let headers = Vec::from_iter(forest.nodes(level).iter().copied().filter(is_loop));
    let is_deep =
        |&header: &Block| forest.headed_by(header).is_some_and(|own| own.height() > MAX_HEIGHT);
    let options = for_rewriting(options, SurvivingFreezes::Outside);
    let (options, mut groups) = (options.with_accesses(false).with_values(false), Vec::new());
    for run in headers.chunk_by(|&a, &b| choice.may_join.is_none_or(|may| may(a, b))) {
        let nodes = match choice.may_join {
            _ if run.len() < 2 || run.iter().any(is_deep) => None,
            None => Some(forest.nodes(level).to_vec()),
            Some(_) => Span::new(f, forest, run).ok().map(|span| span.nodes),
        };
        let Some(nodes) =
            nodes.filter(|nodes| nodes.iter().all(|own| !is_loop(own) || run.contains(own)))
        else {
            groups.extend(run.iter().map(|&header| vec![header]));
            continue;
        };
        let analysis = analyze_nodes(ctx, f, forest, level, &nodes, &options)?;
        let scop = |&header: &Block| {
            let (scop, found) = analysis.find_loop(header)?;
            found.is_exact().then_some(scop.entry())
        };
        let together = |a: &Block, b: &Block| scop(a).is_some() && scop(a) == scop(b);
        groups.extend(run.chunk_by(together).map(<[Block]>::to_vec));
    }
    groups.reverse();
    Ok(groups)
}

/// Where to part nests that were refused together: at what is to blame, or else in the middle.
fn cut(f: &Function, forest: &LoopForest, headers: &[Block], refusal: Option<&Refusal>) -> usize {
    let culprit = match refusal {
        Some(&Refusal::Control(block)) => Some(block),
        Some(&Refusal::Unavailable(value)) => f.block_of(value),
        _ => None,
    };
    let at = culprit.and_then(|block| {
        let follows = |&header: &Block| f.cfg().rank(header) > f.cfg().rank(block);
        let holder = headers.iter().position(|&header| forest.contains(header, block));
        holder.or_else(|| headers.iter().position(follows))
    });
    at.unwrap_or(headers.len() / 2).clamp(1, headers.len() - 1)
}
