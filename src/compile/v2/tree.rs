//! The tree of one model's contents, or of the world's structure.

use super::cap::cap;
use crate::compile::geometry::{Cell, Plane};
use crate::compile::partition::{
    Branch, Decision, Draft, DraftNode, Job, Label, Partitioner, Splitter, Step, StoredPlanes,
    Void, grow, sort_by_side,
};
use crate::compile::report::CompileError;
use crate::compile::surface::{
    Fragment, MAX_PIECES, Occupancy, Planes, Surface, Volumes, merge_neighbours,
};

/// Walls with more corners are slow to cut, and merging them saves little.
const MAX_CORNERS: usize = 16;

/// A tree, and the cell that its root divides.
pub struct Tree {
    pub draft: Draft<Plane>,
    pub cell: Cell,
}

/// What a tree is built from.
pub struct TreeInput<'a> {
    pub walls: Vec<Fragment>,
    pub volumes: Volumes,
    /// What is to be made solid as well.
    pub void: Option<&'a dyn Void>,
    /// Such a tree must have few portals.
    pub is_of_structure: bool,
}

pub fn build(
    surface: &Surface<'_>,
    TreeInput { walls, volumes, void, is_of_structure }: TreeInput<'_>,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Tree, CompileError> {
    let Surface { planes, tolerances, .. } = surface;
    let walls = merge_neighbours(walls, MAX_CORNERS, planes, tolerances);
    // Brushes are too coarse to gain by caps.
    let may_cap = !is_of_structure && volumes.shells.iter().any(|shells| shells.len() > 0);
    let occupancy = || Occupancy::new(volumes, *tolerances);
    let model = Partitioner::new(surface, occupancy, &walls, planes).filling(void);
    let cell = model.whole_cell();
    let root = Subtree { cell: cell.clone(), walls, depth: 0 };
    let draft = grow(root, &Context { model, may_cap }, progress)
        .map_err(|_| CompileError::TooManyPieces)?;
    Ok(Tree { draft, cell })
}

/// Planes are stored as they are, except that a node keeps the distance of one along an axis in an `f32`.
impl StoredPlanes for Planes {
    fn plane(&self, splitter: Splitter) -> Plane {
        let plane = match splitter {
            Splitter::Face(id) => *self.get(id),
            Splitter::Free(plane) => plane,
        };
        match plane.axis() {
            Some(_) => Plane { distance: f64::from(plane.distance as f32), ..plane },
            None => plane,
        }
    }
}

struct Subtree {
    cell: Cell,
    walls: Vec<Fragment>,
    depth: usize,
}

struct Context<'a> {
    model: Partitioner<'a>,
    may_cap: bool,
}

impl Job for Subtree {
    type Node = Plane;
    type Context<'a> = Context<'a>;
    const MAX_NODES: usize = MAX_PIECES;

    fn len(&self) -> usize {
        self.walls.len()
    }

    fn step(self, Context { model, may_cap }: &Context<'_>) -> Step<Self> {
        let Self { cell, mut walls, depth } = self;
        let decision = match may_cap.then(|| cap(&cell, &walls, model)).flatten() {
            Some(cap) => Decision::Split(Splitter::Free(cap), None),
            None => model.decide(&cell, &mut walls, depth, drop),
        };
        let plane = match decision {
            Decision::Leaf(label) => return Step::Leaf(label),
            Decision::Split(splitter, _) => model.planes.plane(splitter),
        };
        // The walls that lie in the plane have done their work.
        let push = |piece, side: &mut Vec<_>| side.push(piece);
        let behind =
            sort_by_side(&mut walls, &plane, model.tolerances.epsilon, &mut Vec::new(), push);
        let [front, back] = cell.split(&plane, &model.tolerances);
        Step::Node(
            plane,
            [(front, walls), (back, behind)].map(|(cell, walls)| Self {
                cell,
                walls,
                depth: depth + 1,
            }),
        )
    }
}

impl Tree {
    /// From the bottom up, turns each node whose two leaves can have the same contents into a leaf.
    /// Two leaves with the label `kept_apart` stay as they are.
    pub fn merge_leaves(mut self, kept_apart: Option<Label>) -> Self {
        let merged = |nodes: &[DraftNode<Plane>], branch| match branch {
            Branch::Node(node) => match nodes[node as usize].children {
                [Branch::Leaf(front), Branch::Leaf(back)]
                    if front != back || Some(front) != kept_apart =>
                {
                    front.common(back).map_or(branch, Branch::Leaf)
                }
                _ => branch,
            },
            Branch::Leaf(_) => branch,
        };
        let draft = &mut self.draft;
        for node in (0..draft.nodes.len()).rev() {
            draft.nodes[node].children =
                draft.nodes[node].children.map(|child| merged(&draft.nodes, child));
        }
        draft.root = merged(&draft.nodes, draft.root);
        self
    }
}
