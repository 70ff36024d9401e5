//! How a new tree of loops differs from the old one, in the field's terms.

use crate::codegen::{Hint, Node};
use crate::ir::Block;
use crate::schedule::arrangement::{Loop, Tree};
use crate::schedule::cost::Model;

/// One thing that was done to some nests. Loops are named by their old headers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// The statements of this loop now stand in several.
    Distributed(Block),
    /// These loops are now one.
    Fused(Vec<Block>),
    /// These loops now stand in this order, outermost first.
    Permuted(Vec<Block>),
    /// Outer loops were added to this one's iterator.
    Skewed(Block),
    /// These loops run in tiles of these sizes.
    Tiled(Vec<(Block, u32)>),
    /// Several iterations of this loop run side by side in the one that was inside it.
    Interleaved(Block),
    /// Loops were unrolled and jammed into registers.
    #[non_exhaustive]
    RegisterTile {
        /// The loop along the rows, and how many of those a tile has.
        rows: (Block, u32),
        /// The same for the lanes of its vectors, if it has any.
        lanes: Option<(Block, u32)>,
        /// How many operands are packed into panels.
        panels: usize,
    },
    /// The exits of inner loops, such as bounds checks, are left to the run-time test.
    ChecksRemoved,
    /// Floating-point sums may run in another order.
    Reassociated,
    /// This loop's iterations or tiles run on several threads.
    Threads(Block),
    /// The tiles of these two loops run on several threads, by wavefronts.
    Wavefront([Block; 2]),
}

impl Change {
    /// A name for its kind that never changes.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Distributed(_) => "distributed",
            Self::Fused(_) => "fused",
            Self::Permuted(_) => "permuted",
            Self::Skewed(_) => "skewed",
            Self::Tiled(_) => "tiled",
            Self::Interleaved(_) => "interleaved",
            Self::RegisterTile { .. } => "register-tile",
            Self::ChecksRemoved => "checks-removed",
            Self::Reassociated => "reassociated",
            Self::Threads(_) => "threads",
            Self::Wavefront(_) => "wavefront",
        }
    }

    /// It in words, with `name` for each loop: `tiled i by 32, j by 256`.
    pub fn describe(&self, name: &dyn Fn(Block) -> String) -> String {
        let list = |loops: &[Block]| Vec::from_iter(loops.iter().map(|&own| name(own))).join(", ");
        let sized = |&(own, size): &(Block, u32)| format!("{} by {size}", name(own));
        match self {
            Self::Distributed(own) => format!("distributed {}", name(*own)),
            Self::Fused(loops) => format!("fused {}", list(loops)),
            Self::Permuted(loops) => format!("reordered to {}", list(loops)),
            Self::Skewed(own) => format!("skewed {}", name(*own)),
            Self::Tiled(loops) => {
                format!("tiled {}", Vec::from_iter(loops.iter().map(sized)).join(", "))
            }
            Self::Interleaved(own) => format!("interleaved iterations of {}", name(*own)),
            Self::RegisterTile { rows, lanes, panels } => {
                let lanes = lanes.iter().map(|own| format!(", {}", sized(own))).collect::<String>();
                let panels = match panels {
                    0 => String::new(),
                    1 => ", with 1 packed panel".to_owned(),
                    _ => format!(", with {panels} packed panels"),
                };
                format!("tiled for registers {}{lanes}{panels}", sized(rows))
            }
            Self::ChecksRemoved => "moved the checks out of the loops".to_owned(),
            Self::Reassociated => "let sums be reordered".to_owned(),
            Self::Threads(own) => format!("ran {} on threads", name(*own)),
            Self::Wavefront(loops) => format!("ran wavefronts of {} on threads", list(loops)),
        }
    }
}

/// The changes that a tree makes. Those with threads count only if `root` has any.
pub(super) fn changes(model: &Model, tree: &Tree, root: &Node) -> Vec<Change> {
    let mut found = Vec::new();
    let mut seen = Vec::new();
    visit(model, tree, &mut Vec::new(), &mut seen, &mut found);
    found.extend((!model.checked.is_empty()).then_some(Change::ChecksRemoved));
    found.retain(|own| {
        has_threads(root) || !matches!(own, Change::Threads(_) | Change::Wavefront(_))
    });
    let mut distinct = Vec::new();
    found.into_iter().for_each(|own| distinct.extend((!distinct.contains(&own)).then_some(own)));
    distinct
}

pub(super) fn has_threads(node: &Node) -> bool {
    match node {
        Node::Hinted { hint: Hint::Threads { .. }, .. } => true,
        Node::Sequence(parts) => parts.iter().any(has_threads),
        Node::If(_, arms) => arms.iter().any(has_threads),
        Node::For { body, .. } | Node::Hinted { body, .. } => has_threads(body),
        _ => false,
    }
}

/// `seen` has the old loops that have had a loop over their single iterations.
fn visit<'t>(
    model: &Model,
    tree: &'t Tree,
    path: &mut Vec<&'t Loop>,
    seen: &mut Vec<Block>,
    found: &mut Vec<Change>,
) {
    let header =
        |own: &Loop, statement: usize| Some(model.profiles[statement].loops[own.axis(statement)?]);
    match tree {
        Tree::Loop(own, body) => {
            if own.tile.is_none() {
                let mut headers = Vec::new();
                for old in body.statements().into_iter().filter_map(|at| header(own, at)) {
                    headers.extend((!headers.contains(&old)).then_some(old));
                }
                found.extend(
                    headers
                        .iter()
                        .filter(|own| seen.contains(own))
                        .map(|&own| Change::Distributed(own))
                        .take(1),
                );
                seen.extend(&headers);
                found.extend((headers.len() > 1).then_some(Change::Fused(headers)));
            }
            match (own.dimension.is_skewed, own.tile) {
                (true, Some(_)) => found.push(Change::Skewed(own.dimension.header)),
                (true, None) => found.push(Change::Interleaved(own.dimension.header)),
                _ => {}
            }
            path.push(own);
            visit(model, body, path, seen, found);
            path.pop();
            return;
        }
        Tree::Statement(statement) => {
            let points = path.iter().filter(|own| own.tile.is_none());
            let order = Vec::from_iter(points.clone().filter_map(|own| header(own, *statement)));
            if order != model.profiles[*statement].loops
                && !points.clone().any(|own| own.dimension.is_skewed)
            {
                found.extend([tiled(path), Some(Change::Permuted(order))].into_iter().flatten());
            } else if !points.clone().any(|own| own.dimension.is_skewed) {
                found.extend(tiled(path));
            }
        }
        Tree::Jam(jam, body) => {
            let loops = &model.profiles[jam.statement].loops;
            let own = 1 + usize::from(jam.lane_axis.is_some());
            found.extend(tiled(&path[..path.len() - own]));
            found.push(Change::RegisterTile {
                rows: (loops[jam.row_axis], jam.rows),
                lanes: jam.lane_axis.map(|axis| (loops[axis], jam.vectors * jam.width)),
                panels: jam.roles.panels.len(),
            });
            seen.extend(body.statements().into_iter().flat_map(|own| &model.profiles[own].loops));
            return;
        }
        Tree::Threads(_, inside) if let Tree::Loop(own, _) = &**inside => {
            found.push(Change::Threads(own.dimension.header));
        }
        Tree::Wavefront(_, inside) if let Some((loops, _)) = inside.two_loops() => {
            found.push(Change::Wavefront(loops.map(|own| own.dimension.header)));
        }
        _ => {}
    }
    tree.children().iter().for_each(|child| visit(model, child, path, seen, found));
}

fn tiled(path: &[&Loop]) -> Option<Change> {
    let sizes =
        Vec::from_iter(path.iter().filter_map(|own| Some((own.dimension.header, own.tile?))));
    (!sizes.is_empty()).then_some(Change::Tiled(sizes))
}
