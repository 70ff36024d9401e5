//! The program itself, and its views as ISL's unions and trees.

use std::rc::Rc;

use isl_safe::{Context, DimType, Map, Schedule, Set, UnionMap, UnionSet};
use rustc_hash::FxHashMap;

use super::original::Original;
use super::region::{lexicographic, pair_space, shared_prefix};
use super::scalars::Freedom;
use super::tree::{Axes, LoopTree};
use super::{Access, Loop, Refusal, Statement, Statements, span};
use crate::ir::{Block, Function};
use crate::{Options, Scop};

/// One or several loop nests that follow one another, as statements that can take any legal schedule.
///
/// Everything here holds for the parameters in [`context`](Self::context), as long as the arrays do
/// not overlap. A [`Plan`](crate::codegen::Plan) tests both at run time. Each method that calls ISL
/// may take 16 times [`Options::budget`]. A clone shares the program.
#[derive(Clone, Debug)]
pub struct Program<'a> {
    pub(crate) original: Rc<Original<'a>>,
    pub(crate) statements: Rc<Statements>,
}

impl<'a> Program<'a> {
    /// The program of the loops with these headers, which have the same loop around them or none.
    /// It takes in all that lies between them. [`detect`](super::detect) chooses such groups.
    ///
    /// Wraps and failing checks are assumed away, whatever the options say. What
    /// [`Overlap::Assume`](crate::Overlap::Assume) assumes is taken only if a plan can test all of it.
    ///
    /// # Errors
    ///
    /// Why the loops cannot be generated again as one program.
    pub fn new(
        ctx: &Context,
        f: &'a Function,
        headers: &[Block],
        options: &Options,
    ) -> Result<Self, Refusal> {
        let model = |options: &Options| {
            let original = Rc::new(span::model(ctx, f, headers, options, Freedom::Expansion)?);
            original.metered(|| {
                original.exits()?;
                original.check_inputs()?;
                let statements = Rc::new(Statements::new(&original, Freedom::Expansion)?);
                Ok(Self { original: original.clone(), statements })
            })
        };
        model(options).or_else(|refusal| span::without_assuming(refusal, options, model))
    }

    /// The same for those parameters alone at which one of its deepest statements runs in all of its
    /// dimensions. The plan tests that. It drops the copies that unswitching made for empty inner loops,
    /// and turns `i < max(1, n)` into `i < n`.
    pub(crate) fn narrowed(self) -> Result<Self, Refusal> {
        let depth = self.statements().iter().map(|own| own.loops.len()).max().unwrap_or(0);
        let mut wanted = Set::empty(self.context().space()?)?;
        for statement in self.statements().iter().filter(|own| own.loops.len() == depth) {
            let mut parts = Vec::new();
            for part in statement.domain.basic_sets()? {
                let mut equalities = 0;
                for constraint in part.clone().remove_divs()?.constraints()? {
                    let binds = constraint.involves_dims(DimType::Set, 0, depth)?;
                    equalities += usize::from(binds && constraint.is_equality()?);
                }
                parts.push((equalities, part));
            }
            let fewest = parts.iter().map(|part| part.0).min();
            for (_, part) in parts.into_iter().filter(|part| Some(part.0) == fewest) {
                wanted = wanted.union(part.params()?.remove_divs()?.into())?;
            }
        }
        let assumed = self.context().clone().intersect(wanted.clone().coalesce()?)?;
        if self.context().is_subset(&wanted)? || assumed.is_empty()? {
            return Ok(self);
        }
        let mut original = match Rc::try_unwrap(self.original) {
            Ok(original) => original,
            Err(original) => return Ok(Self { original, ..self }),
        };
        original.running = original.running.intersect(wanted)?.coalesce()?;
        original.unnarrowed = Some(std::mem::replace(&mut original.assumed, assumed.coalesce()?));
        let statements = Rc::new(Statements::new(&original, Freedom::Expansion)?);
        Ok(Self { original: Rc::new(original), statements })
    }

    /// The function that it is part of.
    pub fn function(&self) -> &'a Function {
        self.original.region.f
    }

    /// The block through which it is entered: the header of its first loop, or else the block whose
    /// branch leads to its nests.
    pub fn entry(&self) -> Block {
        self.original.entry()
    }

    /// Its model, with its parameters and arrays.
    pub fn scop(&self) -> &Scop {
        self.original.scop()
    }

    /// Its statements, in their order within one iteration.
    pub fn statements(&self) -> &[Statement] {
        &self.statements.all
    }

    /// The statement with this tuple name.
    pub fn statement(&self, name: &str) -> Option<&Statement> {
        self.statements().iter().find(|statement| statement.name == name)
    }

    /// Its loops, each before those inside it. Those within a statement are left out.
    ///
    /// # Errors
    ///
    /// If the budget runs out.
    pub fn loops(&self) -> Result<Vec<Loop>, Refusal> {
        let original = &self.original;
        let all = self.scop().loops().iter().filter(|l| original.subregions.is_head(l.header()));
        original.metered(|| {
            let loops = all.filter_map(|found| Loop::new(&original.region, found).transpose());
            Ok(loops.collect::<Result<_, _>>()?)
        })
    }

    /// The parameters for which it is entered and ends, nothing wraps, no check fails and no
    /// subscript leaves its row. For any others the old code runs.
    pub fn context(&self) -> &Set {
        &self.original.assumed
    }

    /// The instances of all statements.
    ///
    /// # Errors
    ///
    /// If a budget that the caller set runs out.
    pub fn domain(&self) -> Result<UnionSet, Refusal> {
        let none = UnionSet::empty(self.context().space()?)?;
        Ok(self.statements().iter().try_fold(none, |all, one| all.add_set(one.domain.clone()))?)
    }

    /// What each instance may read, scalars included: see [`Access::relation`].
    ///
    /// # Errors
    ///
    /// If the budget runs out.
    pub fn reads(&self) -> Result<UnionMap, Refusal> {
        self.relations(|access| !access.origin.writes)
    }

    /// What each instance may write.
    ///
    /// # Errors
    ///
    /// If the budget runs out.
    pub fn writes(&self) -> Result<UnionMap, Refusal> {
        self.relations(|access| access.origin.writes)
    }

    /// What each instance is certain to write.
    ///
    /// # Errors
    ///
    /// If the budget runs out.
    pub fn must_writes(&self) -> Result<UnionMap, Refusal> {
        self.relations(|access| access.origin.writes && access.must)
    }

    /// The order that it has: a band of one member for each loop, and a sequence wherever several
    /// things follow one another.
    ///
    /// # Errors
    ///
    /// If the budget runs out.
    pub fn schedule(&self) -> Result<Schedule, Refusal> {
        self.original.metered(|| self.schedule_of(&self.original.tree(), &Axes::default()))
    }

    /// The schedule that puts each subregion's statements at its head's place in a tree.
    pub(crate) fn schedule_of(&self, tree: &LoopTree, axes: &Axes) -> Result<Schedule, Refusal> {
        let mut domains = FxHashMap::<_, Vec<_>>::default();
        for statement in self.statements() {
            domains.entry(statement.block()).or_default().push(statement.domain.clone());
        }
        Ok(tree.schedule(self.scop(), &domains, axes)?)
    }

    /// `{ A[i] -> B[j] : A[i] runs before B[j] in the old code }`, whatever the domains.
    pub(crate) fn before(a: &Statement, b: &Statement) -> isl_safe::Result<Map> {
        let common = shared_prefix(&a.loops, &b.loops);
        lexicographic(pair_space(&a.domain, &b.domain)?, common, a.id < b.id)
    }

    /// Every access, with its statement.
    pub(crate) fn accesses(&self) -> impl Iterator<Item = (&Statement, &Access)> + Clone {
        let statements = self.statements().iter();
        statements.flat_map(|statement| statement.accesses.iter().map(move |own| (statement, own)))
    }

    fn relations(&self, wanted: impl Fn(&Access) -> bool) -> Result<UnionMap, Refusal> {
        self.original.metered(|| {
            let mut all = UnionMap::empty(self.context().space()?)?;
            for (_, access) in self.accesses().filter(|(_, access)| wanted(access)) {
                all = all.add_map(access.relation.clone())?;
            }
            Ok(all.coalesce()?)
        })
    }
}
