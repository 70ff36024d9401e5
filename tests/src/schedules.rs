//! Random schedules of a program.
//!
//! Each step puts a new band or a new sequence above some node of a schedule tree. What lies below
//! then only breaks ties, so every instance keeps exactly one place.

use std::collections::BTreeSet;

use isl_safe::{
    AstLoopType, DimType, Id, MultiUnionPwAff, MultiVal, Result, Schedule, ScheduleNode,
    ScheduleNodeType, Set, UnionPwAff, UnionSet, UnionSetList, Val,
};
use scop::program::Program;

use crate::dice::Dice;

/// A schedule, and the names of the transformations in it.
#[derive(Debug)]
pub struct RandomSchedule {
    /// The schedule.
    pub tree: Schedule,
    /// Such as `skew` and `tile`.
    pub kinds: BTreeSet<&'static str>,
}

/// One to three transformations of the original order, or up to one of ISL's own.
pub fn random_schedule(program: &Program, dice: &mut Dice) -> Result<Option<RandomSchedule>> {
    // With its components apart, ISL distributes all that it can, which takes temporaries.
    program.context().ctx().set_schedule_serialize_sccs(dice.chance(60))?;
    let computed = dice.chance(30).then(|| program.compute_schedule().ok()).flatten();
    let steps = if computed.is_some() { dice.below(2) } else { 1 + dice.below(3) };
    let mut maker = Maker { program, dice, kinds: computed.iter().map(|_| "scheduler").collect() };
    let Some(mut tree) = computed.or_else(|| program.schedule().ok()) else { return Ok(None) };
    for _ in 0..steps {
        let Some(node) = maker.node(&tree, |_| true)? else { break };
        tree = match maker.dice.below(10) {
            0..5 => maker.band(node)?,
            5..9 => maker.distribute(node)?,
            _ => {
                maker.kinds.insert("mark");
                node.insert_mark(Id::new(&tree.ctx(), "a \"mark\"")?)?
            }
        }
        .schedule()?;
    }
    if maker.dice.chance(50)
        && let Some(band) = maker.node(&tree, |kind| kind == ScheduleNodeType::Band)?
    {
        tree = maker.tile(band)?.schedule()?;
    }
    Ok(Some(RandomSchedule { tree, kinds: maker.kinds }))
}

struct Maker<'a> {
    program: &'a Program<'a>,
    dice: &'a mut Dice,
    kinds: BTreeSet<&'static str>,
}

impl Maker<'_> {
    /// A node of a wanted type that some instance reaches, and that can get a new parent.
    fn node(
        &mut self,
        tree: &Schedule,
        wanted: impl Fn(ScheduleNodeType) -> bool,
    ) -> Result<Option<ScheduleNode>> {
        let mut nodes = Vec::new();
        tree.foreach_schedule_node_top_down(|node| {
            let kind = node.type_()?;
            let is_fixed = matches!(kind, ScheduleNodeType::Domain | ScheduleNodeType::Filter);
            if !is_fixed && wanted(kind) && node.domain()?.n_set()? > 0 {
                nodes.push(node.clone());
            }
            Ok(true)
        })?;
        // The outer nodes have more to reorder.
        let at = (!nodes.is_empty())
            .then(|| self.dice.below(nodes.len()).min(self.dice.below(nodes.len())));
        Ok(at.map(|at| nodes.swap_remove(at)))
    }

    /// Orders all below a node by `sign * counter + skew * another + shift`, perhaps in strips.
    fn band(&mut self, node: ScheduleNode) -> Result<ScheduleNode> {
        let (statements, depth) = (statements(self.program, &node)?, node.schedule_depth()?);
        let deepest =
            statements.iter().map(|set| set.dim(DimType::Set)).collect::<Result<Vec<_>>>()?;
        let deepest = deepest.into_iter().max().unwrap_or(0).max(1);
        let first = depth.min(deepest - 1);
        let (counter, other) = (first + self.dice.below(deepest - first), self.dice.below(deepest));
        let sign = if self.dice.chance(20) { -1 } else { 1 };
        let skew =
            if other != counter && self.dice.chance(35) { self.dice.pick(&[1, 2, -1]) } else { 0 };
        let shifts = statements.len() > 1 && self.dice.chance(35);
        let strip = if self.dice.chance(25) { self.dice.pick(&[2, 3]) } else { 1 };
        let is_fork = matches!(node.type_()?, ScheduleNodeType::Sequence | ScheduleNodeType::Set);
        for (kind, applies) in [
            ("interchange", counter > depth),
            ("fusion", is_fork && counter >= depth),
            ("reversal", sign < 0),
            ("skew", skew != 0),
            ("shift", shifts),
            ("tile", strip > 1),
            ("a new band", true),
        ] {
            self.kinds.extend(applies.then_some(kind));
        }
        let (mut pieces, mut shift) = (Vec::new(), 0);
        for set in &statements {
            let dimensions = set.dim(DimType::Set)?;
            let term = |at: usize| if at < dimensions { format!("i{at}") } else { "0".to_owned() };
            let tuple = Vec::from_iter((0..dimensions).map(term)).join(", ");
            let time = format!("{sign} * {} + {skew} * {} + {shift}", term(counter), term(other));
            let name = set.tuple_name()?.unwrap_or_default();
            pieces.push(format!("{name}[{tuple}] -> [(floor(({time}) / {strip}))]"));
            shift += if shifts { self.dice.between(-1, 2) } else { 0 };
        }
        let times = UnionPwAff::parse(&node.ctx(), &format!("{{ {} }}", pieces.join("; ")))?;
        node.insert_partial_schedule(MultiUnionPwAff::from_union_pw_aff(times)?)
    }

    /// Runs some statements, or the early iterations of all, before the others.
    fn distribute(&mut self, node: ScheduleNode) -> Result<ScheduleNode> {
        let statements = statements(self.program, &node)?;
        let splits_indices = self.dice.chance(15);
        if statements.len() == 1 && !splits_indices {
            return self.band(node);
        }
        let (cut, in_any_order) =
            (self.dice.below(statements.len().max(2) - 1), self.dice.chance(30));
        let mut first = UnionSet::empty_ctx(&node.ctx())?;
        for (at, set) in statements.into_iter().enumerate() {
            match set.dim(DimType::Set)?.checked_sub(1) {
                Some(last) if splits_indices => {
                    first = first.add_set(set.upper_bound_si(DimType::Set, last, 1)?)?;
                }
                _ if in_any_order && self.dice.chance(50) => first = first.add_set(set)?,
                _ if !in_any_order && at <= cut => first = first.add_set(set)?,
                _ => {}
            }
        }
        self.kinds.insert(if splits_indices { "index-set splitting" } else { "distribution" });
        let rest = node.universe_domain()?.subtract(first.clone())?;
        let filters = UnionSetList::from_union_set(first)?.add(rest)?;
        if self.dice.chance(15) {
            self.kinds.insert("set");
            return node.insert_set(filters);
        }
        node.insert_sequence(filters)
    }

    /// Tiles a band, and sets an option of the AST builder.
    fn tile(&mut self, band: ScheduleNode) -> Result<ScheduleNode> {
        let (ctx, size) = (band.ctx(), self.dice.pick(&[2, 3]));
        let sizes = MultiVal::zero(band.band_space()?)?.add_val(Val::from_i64(&ctx, size)?)?;
        let tiles = band.band_tile(sizes)?;
        self.kinds.insert("tile");
        let members = tiles.band_n_member()?;
        let (kind, node) = match self.dice.below(8) {
            0 => ("separate", tiles.band_member_set_ast_loop_type(0, AstLoopType::Separate)?),
            1 => ("atomic", tiles.band_member_set_ast_loop_type(0, AstLoopType::Atomic)?),
            2 => {
                let points = tiles.child(0)?;
                ("unroll", points.band_member_set_ast_loop_type(members - 1, AstLoopType::Unroll)?)
            }
            3 => {
                let list = |letter, count| {
                    Vec::from_iter((0..count).map(|at| format!("{letter}{at}"))).join(", ")
                };
                let (outer, own) = (list('o', tiles.schedule_depth()?), list('t', members));
                let option = format!("{{ isolate[[{outer}] -> [{own}]] : 1 <= t0 <= 4 }}");
                ("isolate", tiles.band_set_ast_build_options(UnionSet::parse(&ctx, &option)?)?)
            }
            _ => ("tile", tiles),
        };
        self.kinds.insert(kind);
        Ok(node)
    }
}

/// All points in the space of each statement below a node, in the order of the program.
fn statements(program: &Program, node: &ScheduleNode) -> Result<Vec<Set>> {
    let mut named = Vec::new();
    for set in node.universe_domain()?.sets()? {
        let id = program.statement(&set.tuple_name()?.unwrap_or_default()).map(|own| own.id());
        named.push((id, Set::universe(set.space()?)?));
    }
    named.sort_by_key(|own| own.0);
    Ok(named.into_iter().map(|(_, set)| set).collect())
}
