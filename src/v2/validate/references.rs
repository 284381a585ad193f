//! Indices from one record to another.

use alloc::vec;
use core::ops::Range;
use zerocopy::transmute_ref;

use super::report::{At, Flow, Report, at, failing};
use crate::container::{Allowed, Placement, Rule};
use crate::format::Lump;
use crate::format::v2::{Entity, Leaf, Node, Polygon, RawLevel, Triangle};

pub(super) fn check(raw: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
    let planes = Indices(-6..raw.planes.len() as i64);
    for (number, node) in failing(&raw.nodes, |node| planes.holds(node.plane)) {
        planes.check(Rule::PlaneIndex, at!(Nodes[number], Node.plane), node.plane, report)?;
    }
    let clusters = Indices(-1..raw.clusters.len() as i64);
    for (number, leaf) in raw.leaves.iter().enumerate() {
        clusters.check(
            Rule::ClusterIndex,
            at!(Leaves[number], Leaf.cluster),
            leaf.cluster,
            report,
        )?;
    }
    let materials = Indices(Polygon::UNDRAWN.into()..raw.materials.len() as i64);
    for (number, polygon) in failing(&raw.polygons, |polygon| materials.holds(polygon.material)) {
        let at = at!(Polygons[number], Polygon.material);
        materials.check(Rule::MaterialIndex, at, polygon.material, report)?;
    }
    let vertices = Indices(0..raw.vertices.len() as i64);
    let corners: &[[u32; 3]] = transmute_ref!(&*raw.triangles);
    for (number, &corner) in
        failing(corners.as_flattened(), |&corner| vertices.holds(corner.cast_signed()))
    {
        let at = |placement: &Placement| {
            at!(Triangles[number / 3], Triangle.corners)(placement).element::<u32>(number % 3)
        };
        vertices.check(Rule::IndexRange, at, corner, report)?;
    }
    let models = Indices(-1..raw.models.len() as i64);
    // With one owner each, asking every entity's model takes time that is linear in the file.
    let mut is_owned = vec![false; raw.models.len()];
    for (number, &Entity { model, .. }) in raw.entities.iter().enumerate() {
        let at = at!(Entities[number], Entity.model);
        match is_owned.get_mut(model as usize) {
            None => models.check(Rule::ModelIndex, at, model, report)?,
            Some(is_owned @ false) => *is_owned = true,
            Some(true) => {
                let allowed = Allowed::Condition("a model that no earlier entity has");
                report.integer(Rule::SingleOwner, at, model.into(), allowed)?;
            }
        }
    }
    let world = raw.models.first().map_or(0..raw.polygons.len(), |world| world.polygons.range());
    let world = Indices(world.start as i64..world.end as i64);
    for (number, &polygon) in failing(&raw.cluster_polygons, |&id| world.holds(id.cast_signed())) {
        let at = |placement: &Placement| placement.record(Lump::ClusterPolygons, number);
        world.check(Rule::PolygonIndex, at, polygon, report)?;
    }
    Flow::Continue(())
}

/// The values that an index may have.
struct Indices(Range<i64>);

impl Indices {
    /// Compares in 32 bits, of which a vector holds more. So it is false for any that needs more.
    #[inline]
    fn holds(&self, index: i32) -> bool {
        let [start, end] =
            [self.0.start, self.0.end].map(|limit| limit.min(i32::MAX.into()) as i32);
        (start <= index) & (index < end)
    }

    #[inline]
    fn check(
        &self,
        rule: Rule,
        at: impl At,
        index: impl Into<i64>,
        report: &mut Report<'_>,
    ) -> Flow {
        report.index(rule, at, index, self.0.start, self.0.end as usize)
    }
}
