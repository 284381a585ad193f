//! The way from an entity to the outside, by Dijkstra's algorithm over portals.

use glam::DVec3;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Occupant;
use super::mouth::find_mouth;
use crate::compile::enclosure::Leak;
use crate::compile::geometry::Winding;
use crate::compile::v2::space::{HalfPortal, Space};
use crate::compile::v2::tree::Tree;
use crate::format::ContentFlags;

/// A step through a crack counts as this many times as long, so that a real opening is preferred.
const CRACK_DETOUR: f64 = 1000.0;

/// The path goes round every brush of the `world` if it can, and so starts at the first of the
/// `occupants` that is in none. If detail or glass covers the hole, it goes through that.
pub fn trace_leak(structure: &Space, world: &Tree, occupants: &[Occupant]) -> Leak {
    let search = |space: &Space, may_use_cracks| {
        let is_free =
            |occupant: &&Occupant| space.leaves_near(occupant.origin).iter().any(Option::is_some);
        let occupant = occupants.iter().find(is_free)?;
        Some((occupant.entity, shortest_path(space, occupant.origin, may_use_cracks)?))
    };
    let (entity, path) = [ContentFlags::ALL, ContentFlags::PLAYER, ContentFlags::SHOT]
        .into_iter()
        .find_map(|mask| search(&Space::new(world, mask, structure.tolerances), false))
        .or_else(|| search(structure, true))
        .unwrap_or_else(|| (occupants[0].entity, vec![occupants[0].origin]));
    let stored = |point: DVec3| (point.as_vec3() + 0.0).into();
    Leak {
        entity: entity + 1,
        exit: stored(find_mouth(structure, &path)),
        path: path.into_iter().map(stored).collect(),
    }
}

/// It runs through the centres of portals and leaves, which keeps it off the walls.
fn shortest_path(space: &Space, origin: DVec3, may_use_cracks: bool) -> Option<Vec<DVec3>> {
    let mut ways = vec![f64::INFINITY; space.leaves.len()];
    // For each leaf, the one before it on the best way so far, and where the path leaves that.
    let mut entries: Vec<Option<(usize, DVec3)>> = vec![None; space.leaves.len()];
    // A positive float sorts as its bits do.
    let waiting = |way: f64, leaf: usize| Reverse((way.to_bits(), leaf));
    let mut queue = BinaryHeap::new();
    for leaf in space.leaves_near(origin).into_iter().flatten() {
        ways[leaf] = 0.0;
        queue.push(waiting(0.0, leaf));
    }
    let (mut last, end) = loop {
        let Reverse((way, number)) = queue.pop()?;
        if way != ways[number].to_bits() {
            continue;
        }
        let leaf = &space.leaves[number];
        if let Some(end) = leaf.beyond.filter(|_| !leaf.is_thin) {
            break (number, end);
        }
        for (next, opening) in openings(space, number) {
            let (middle, is_crack) = (opening.centre(), space.is_crack(&opening));
            if may_use_cracks || !is_crack {
                let length =
                    leaf.centre.distance(middle) + middle.distance(space.leaves[next].centre);
                let detour = if is_crack || leaf.is_thin { CRACK_DETOUR } else { 1.0 };
                let way = ways[number] + length * detour;
                if way < ways[next] {
                    (ways[next], entries[next]) = (way, Some((number, middle)));
                    queue.push(waiting(way, next));
                }
            }
        }
    };
    let mut path = vec![end, space.leaves[last].centre];
    while let Some((before, middle)) = entries[last] {
        path.extend([middle, space.leaves[before].centre]);
        last = before;
    }
    path.push(origin);
    path.reverse();
    Some(path)
}

/// The ways out of a leaf, each with the leaf that it leads to. A thin leaf may lie along a wall,
/// so there are also ways straight across it, where its portals on both sides overlap.
fn openings(space: &Space, from: usize) -> Vec<(usize, Winding)> {
    let through = |&half: &HalfPortal| (half, space.winding(half).clone());
    let mut pending: Vec<_> = space.leaves[from].exits.iter().map(through).collect();
    let (mut found, mut crossed) = (Vec::new(), Vec::new());
    while let Some((half, opening)) = pending.pop() {
        let next = space.leaf_after(half);
        if space.leaves[next].is_thin && !space.leaves[from].is_thin && !crossed.contains(&half) {
            crossed.push(half);
            let sides: Vec<_> = opening.sides(opening.area_normal()).collect();
            let overlap = |&exit: &HalfPortal| {
                let part = space.winding(exit).behind(sides.iter().copied(), 0.0)?;
                let is_onward = space.plane(exit).normal.dot(space.plane(half).normal) > 0.0;
                (is_onward && !space.is_crack(&part)).then_some((exit, part))
            };
            pending.extend(space.leaves[next].exits.iter().filter_map(overlap));
        }
        found.push((next, opening));
    }
    found
}
