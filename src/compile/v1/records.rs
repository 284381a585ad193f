//! From a finished draft to the records of a map.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::polygon::{NodePolygon, rounded};
use crate::Map;
use crate::compile::partition::{Branch, Draft};
use crate::compile::report::CompileError;
use crate::compile::surface::Surface;
use crate::format::{Child, Leaf, LeafId, MaterialId, Node, NodeId, Polygon, PolygonId, Vertex};
use crate::scene::{Material, Warning};

pub fn write(
    draft: &Draft<NodePolygon>,
    surface: &Surface<'_>,
    materials: &[Material],
    warnings: &mut Vec<Warning>,
) -> Result<Map<'static>, CompileError> {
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
                let leaf = if label.preferred().is_empty() { Leaf::EMPTY } else { Leaf::SOLID };
                if !leaves.contains(&leaf) {
                    leaves.push(leaf);
                }
                Child::Leaf(LeafId(u32::from(leaves[0] != leaf)))
            }
            Branch::Node(number) => {
                let node = &draft.nodes[number as usize];
                let next = PolygonId(splitters.len() as u32);
                let polygon = match &node.splitter {
                    NodePolygon::Drawn(_) => next,
                    NodePolygon::Undrawn(corners) => *undrawn
                        .entry(corners.map(|c| c.to_array().map(f32::to_bits)))
                        .or_insert(next),
                };
                if polygon == next {
                    splitters.push(&node.splitter);
                }
                if let Some(material) = material_of(&node.splitter, surface) {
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

    let (kept, new_ids) = super::materials::records(materials, &is_used, warnings);
    let polygons: Vec<_> =
        splitters.par_iter().map(|splitter| polygon(splitter, surface, &new_ids)).collect();
    Map::new(nodes, leaves, polygons, kept).map_err(CompileError::of_fault)
}

fn material_of(splitter: &NodePolygon, surface: &Surface<'_>) -> Option<MaterialId> {
    match splitter {
        NodePolygon::Drawn(fragment) => surface.attributes.get(fragment.attributes?).material,
        NodePolygon::Undrawn(_) => None,
    }
}

fn polygon(splitter: &NodePolygon, surface: &Surface<'_>, new_ids: &[MaterialId]) -> Polygon {
    let bare = |position: Vec3| Vertex::at(position.into());
    let polygon = match splitter {
        NodePolygon::Undrawn(corners) => Polygon::undrawn(&corners.map(bare)),
        NodePolygon::Drawn(fragment) => {
            let attributes =
                fragment.attributes.map(|attributes| surface.attributes.get(attributes));
            let normal = surface.planes.get(fragment.plane).normal;
            let corners = fragment.winding.points().zip(rounded(fragment, &surface.tolerances));
            let mut vertices: SmallVec<[Vertex; Polygon::MAX_VERTICES]> = corners
                .map(|(point, position)| {
                    attributes.map_or_else(
                        || bare(position),
                        |attributes| attributes.vertex(point, position, normal),
                    )
                })
                .collect();
            // Rounding can make two corners one. The plane stays, as their triangle adds nothing to it.
            vertices.dedup_by_key(|vertex| vertex.position);
            if vertices.len() > Polygon::MIN_VERTICES
                && vertices[0].position == vertices[vertices.len() - 1].position
            {
                vertices.pop();
            }
            Polygon::drawn(&vertices, material_of(splitter, surface).map(|id| new_ids[id.index()]))
        }
    };
    polygon.expect("fragments are kept to a size that can be stored")
}
