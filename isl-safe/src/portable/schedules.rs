//! The forms of schedule trees, and of the scheduler's input.

use super::{Form, Pack, damaged, forms, pack, pack_all};
use crate::ScheduleNodeView as View;
use crate::internal::*;

forms! {
    pub enum ScheduleForm {
        /// The domain, and the nodes under it in preorder, less the children of sequences and sets.
        Tree(Form<UnionSet>, Vec<Node>),
        /// ISL's notation, for a tree with nodes that no function of ISL inserts as they are.
        Text(String),
    }

    pub enum Node {
        Band {
            schedule: Form<MultiUnionPwAff>,
            permutable: bool,
            coincident: Vec<bool>,
            options: Form<UnionSet>,
        },
        Context(Form<Set>),
        Filter(Form<UnionSet>),
        Guard(Form<Set>),
        Leaf,
        Mark(String),
        Sequence(Vec<Form<UnionSet>>),
        Set(Vec<Form<UnionSet>>),
    }

    pub struct Constraints {
        domain: Form<UnionSet>,
        context: Form<Set>,
        validity: Form<UnionMap>,
        coincidence: Form<UnionMap>,
        proximity: Form<UnionMap>,
        condition: Form<UnionMap>,
        conditional_validity: Form<UnionMap>,
    }
}

/// The next position in preorder that is not the child of a sequence or set, or else the root.
fn advance(mut node: ScheduleNode) -> Result<ScheduleNode> {
    if node.has_children()? {
        node = node.first_child()?;
    } else {
        while !node.has_next_sibling()? {
            node = node.parent()?;
            if !node.has_parent()? {
                return Ok(node);
            }
        }
        node = node.next_sibling()?;
    }
    match node.parent_type()? {
        ScheduleNodeType::Sequence | ScheduleNodeType::Set => node.first_child(),
        _ => Ok(node),
    }
}

impl Node {
    fn new(node: &ScheduleNode) -> Result<Option<Node>> {
        let filters = || {
            let filters = node.children()?.map(|child| child.filter_filter());
            pack_all(filters.collect::<Result<Vec<_>>>()?.into_iter())
        };
        Ok(Some(match node.view()? {
            View::Band { schedule, permutable, coincident } => {
                let options = node.band_ast_build_options()?.pack()?;
                Node::Band { schedule: schedule.pack()?, permutable, coincident, options }
            }
            View::Context(context) => Node::Context(context.pack()?),
            View::Filter(filter) => Node::Filter(filter.pack()?),
            View::Guard(guard) => Node::Guard(guard.pack()?),
            View::Leaf => Node::Leaf,
            View::Mark(mark) => Node::Mark(mark.pack()?),
            View::Sequence => Node::Sequence(filters()?),
            View::Set => Node::Set(filters()?),
            View::Domain(_) | View::Expansion { .. } | View::Extension(_) => return Ok(None),
        }))
    }

    fn insert(&self, leaf: ScheduleNode) -> Result<ScheduleNode> {
        let ctx = &leaf.ctx();
        let list = |filters: &[Form<UnionSet>]| {
            let filters = filters.iter().map(|filter| UnionSet::unpack(filter, ctx));
            UnionSetList::from_items(ctx, filters.collect::<Result<Vec<_>>>()?)
        };
        match self {
            Node::Band { schedule, permutable, coincident, options } => {
                let mut band = leaf.insert_partial_schedule(Pack::unpack(schedule, ctx)?)?;
                for (pos, &coincident) in coincident.iter().enumerate() {
                    band = band.band_member_set_coincident(pos, coincident)?;
                }
                let band = band.band_set_permutable(*permutable)?;
                band.band_set_ast_build_options(Pack::unpack(options, ctx)?)
            }
            Node::Context(context) => leaf.insert_context(Pack::unpack(context, ctx)?),
            Node::Filter(filter) => leaf.insert_filter(Pack::unpack(filter, ctx)?),
            Node::Guard(guard) => leaf.insert_guard(Pack::unpack(guard, ctx)?),
            Node::Leaf => Ok(leaf),
            Node::Mark(mark) => leaf.insert_mark(Pack::unpack(mark, ctx)?),
            Node::Sequence(filters) => leaf.insert_sequence(list(filters)?),
            Node::Set(filters) => leaf.insert_set(list(filters)?),
        }
    }
}

fn as_tree(schedule: &Schedule) -> Result<Option<ScheduleForm>> {
    let root = schedule.root()?;
    let View::Domain(domain) = root.view()? else { return Ok(None) };
    let (mut node, mut nodes) = (advance(root)?, Vec::new());
    while node.has_parent()? {
        let Some(form) = Node::new(&node)? else { return Ok(None) };
        nodes.push(form);
        node = advance(node)?;
    }
    Ok(Some(ScheduleForm::Tree(domain.pack()?, nodes)))
}

fn as_text(schedule: &Schedule) -> Result<ScheduleForm> {
    let text = schedule.to_str()?;
    match Schedule::parse(&schedule.ctx(), &text) {
        Ok(again) if again.plain_is_equal(schedule)? => Ok(ScheduleForm::Text(text)),
        Err(error) if error.kind() != ErrorKind::Syntax => Err(error),
        _ => Err(Error::new(
            ErrorKind::Unsupported,
            "the schedule has an extension or expansion, and ISL does not read its text back as it is",
        )),
    }
}

pack! {
    Schedule as ScheduleForm {
        |schedule| as_tree(schedule)?.map_or_else(|| as_text(schedule), Ok),
        |form, ctx| match form {
            ScheduleForm::Text(text) => Schedule::parse(ctx, text),
            ScheduleForm::Tree(domain, nodes) => {
                let first = advance(ScheduleNode::from_domain(Pack::unpack(domain, ctx)?)?)?;
                let end = nodes.iter().try_fold(first, |leaf, node| advance(node.insert(leaf)?))?;
                if end.has_parent()? { Err(damaged()) } else { end.schedule() }
            }
        },
    }
    ScheduleConstraints as Constraints {
        |it| Ok(Constraints {
            domain: it.domain()?.pack()?,
            context: it.context()?.pack()?,
            validity: it.validity()?.pack()?,
            coincidence: it.coincidence()?.pack()?,
            proximity: it.proximity()?.pack()?,
            condition: it.conditional_validity_condition()?.pack()?,
            conditional_validity: it.conditional_validity()?.pack()?,
        }),
        |form, ctx| {
            let map = |form| UnionMap::unpack(form, ctx);
            ScheduleConstraints::on_domain(Pack::unpack(&form.domain, ctx)?)?
                .set_context(Pack::unpack(&form.context, ctx)?)?
                .set_validity(map(&form.validity)?)?
                .set_coincidence(map(&form.coincidence)?)?
                .set_proximity(map(&form.proximity)?)?
                .set_conditional_validity(map(&form.condition)?, map(&form.conditional_validity)?)
        },
    }
}
