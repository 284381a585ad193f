//! Indices from one record to another.

use super::report::{Flow, Report, at};
use crate::container::{Placement, Rule};
use crate::format::Lump;
use crate::format::v2::{Entity, Leaf, Node, Polygon, RawLevel, Triangle};

pub(super) fn check(raw: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
    for (number, node) in raw.nodes.iter().enumerate() {
        report.index(
            Rule::PlaneIndex,
            at!(Nodes[number], Node.plane),
            node.plane,
            -6,
            raw.planes.len(),
        )?;
    }
    for (number, leaf) in raw.leaves.iter().enumerate() {
        report.index(
            Rule::ClusterIndex,
            at!(Leaves[number], Leaf.cluster),
            leaf.cluster,
            -1,
            raw.clusters.len(),
        )?;
    }
    for (number, polygon) in raw.polygons.iter().enumerate() {
        let at = at!(Polygons[number], Polygon.material);
        report.index(
            Rule::MaterialIndex,
            at,
            polygon.material,
            Polygon::UNDRAWN.into(),
            raw.materials.len(),
        )?;
    }
    for (number, triangle) in raw.triangles.iter().enumerate() {
        for (slot, corner) in triangle.corners.into_iter().enumerate() {
            let at = |placement: &Placement| {
                at!(Triangles[number], Triangle.corners)(placement).element::<u32>(slot)
            };
            report.index(Rule::IndexRange, at, corner, 0, raw.vertices.len())?;
        }
    }
    for (number, entity) in raw.entities.iter().enumerate() {
        report.index(
            Rule::ModelIndex,
            at!(Entities[number], Entity.model),
            entity.model,
            -1,
            raw.models.len(),
        )?;
    }
    let world = raw.models.first().map_or(0..raw.polygons.len(), |world| world.polygons.range());
    for (number, &polygon) in raw.cluster_polygons.iter().enumerate() {
        let at = |placement: &Placement| placement.record(Lump::ClusterPolygons, number);
        report.index(Rule::PolygonIndex, at, polygon, world.start as i64, world.end)?;
    }
    Flow::Continue(())
}
