//! From a finished draft to the records of a map.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::draft::{Branch, Draft, Splitter};
use super::label::Label;
use crate::Map;
use crate::compile::CompileError;
use crate::compile::surface::Level;
use crate::format::{
    Child, Leaf, LeafId, Material, MaterialId, Node, NodeId, Polygon, PolygonId, Vertex,
};

pub fn emit(
    mut draft: Draft,
    level: &Level,
    materials: &[Material],
) -> Result<Map<'static>, CompileError> {
    draft.prune();
    let mut nodes: Vec<Node> = Vec::new();
    let mut leaves = Vec::new();
    let mut splitters = Vec::new();
    let mut undrawn = FxHashMap::default();
    let mut is_used = vec![false; materials.len()];

    // Depth first, so that a reader on its way down moves forward through the file.
    let mut pending = vec![(draft.root, None::<(usize, usize)>)];
    while let Some((branch, parent)) = pending.pop() {
        let child = match branch {
            Branch::Leaf(label) => {
                let leaf = if label == Label::Solid { Leaf::SOLID } else { Leaf::EMPTY };
                if !leaves.contains(&leaf) {
                    leaves.push(leaf);
                }
                Child::Leaf(LeafId(u32::from(leaves[0] != leaf)))
            }
            Branch::Node(number) => {
                let node = &draft.nodes[number as usize];
                let next = PolygonId(splitters.len() as u32);
                let polygon = match &node.splitter {
                    Splitter::Drawn(_) => next,
                    Splitter::Undrawn(corners) => *undrawn
                        .entry(corners.map(|c| c.to_array().map(f32::to_bits)))
                        .or_insert(next),
                };
                if polygon == next {
                    splitters.push(&node.splitter);
                }
                if let Some(material) = material_of(&node.splitter, level) {
                    is_used[material.index()] = true;
                }
                pending.extend([1, 0].map(|side| (node.children[side], Some((nodes.len(), side)))));
                let unset = Child::Leaf(LeafId(0));
                nodes.push(Node::new(polygon, unset, unset));
                Child::Node(NodeId(nodes.len() as u32 - 1))
            }
        };
        if let Some((node, side)) = parent {
            nodes[node].children[side] = child.into();
        }
    }
    if splitters.len() > i32::MAX as usize / size_of::<Polygon>() {
        return Err(CompileError::TooLarge);
    }

    let mut kept = Vec::new();
    let mut new_ids = Vec::new();
    for (material, is_used) in materials.iter().zip(is_used) {
        new_ids.push(MaterialId(kept.len() as u32));
        kept.extend(is_used.then_some(*material));
    }
    let polygons: Vec<_> =
        splitters.par_iter().map(|splitter| polygon(splitter, level, &new_ids)).collect();
    Map::new(nodes, leaves, polygons, kept).map_err(|fault| match fault.rule() {
        crate::Rule::LumpBounds => CompileError::TooLarge,
        _ => CompileError::Invalid(fault),
    })
}

fn material_of(splitter: &Splitter, level: &Level) -> Option<MaterialId> {
    match splitter {
        Splitter::Drawn(fragment) => level.paints.get(fragment.paint?).material,
        Splitter::Undrawn(_) => None,
    }
}

fn polygon(splitter: &Splitter, level: &Level, new_ids: &[MaterialId]) -> Polygon {
    let bare = |position: Vec3| Vertex::at(position.into());
    let polygon = match splitter {
        Splitter::Undrawn(corners) => Polygon::undrawn(&corners.map(bare)),
        Splitter::Drawn(fragment) => {
            let paint = fragment.paint.map(|paint| level.paints.get(paint));
            let normal = level.planes.exact(fragment.plane).normal;
            let corners = fragment.winding.points().zip(fragment.rounded(level.scale));
            let vertices: SmallVec<[Vertex; Polygon::MAX_VERTICES]> = corners
                .map(|(point, position)| {
                    paint.map_or_else(
                        || bare(position),
                        |paint| paint.vertex(point, position, normal),
                    )
                })
                .collect();
            Polygon::drawn(&vertices, material_of(splitter, level).map(|id| new_ids[id.index()]))
        }
    };
    polygon.expect("fragments are kept to a size that can be stored")
}
