//! Where detail would speed a slow flow up most.

use glam::DVec3;
use std::collections::BTreeMap;

use super::Row;
use crate::compile::geometry::Aabb;
use crate::compile::v2::space::Space;

/// The level is divided into so many blocks along its longest side.
const BLOCKS: f64 = 8.0;

/// `floods` has a row for each half-portal. The time of its flow goes with what that holds.
pub fn for_slow_flow(space: &Space, floods: &[Row]) -> String {
    let bounds = Aabb::of_boxes(space.leaves.iter().map(|leaf| leaf.bounds));
    let side = bounds.size().max_element() / BLOCKS;
    let mut blocks = BTreeMap::<_, (f64, DVec3)>::new();
    for half in space.half_portals() {
        let (centre, cost) = (space.winding(half).centre(), floods[half.index()].count() as f64);
        let block = blocks.entry(((centre - bounds.min) / side).as_ivec3().to_array()).or_default();
        *block = (block.0 + cost, block.1 + centre * cost);
    }
    let worst = blocks.into_values().max_by(|a, b| a.0.total_cmp(&b.0));
    let [x, y, z] = (worst.map_or(DVec3::ZERO, |(cost, sum)| sum / cost).round() + 0.0).to_array();
    format!(
        "visibility will be slow, and may be loose, as many of the {} portals see each other; make what hides little detail, first round {x} {y} {z}",
        space.portals.len()
    )
}
