//! The way from an entity to the outside, by Dijkstra's algorithm over portals.

use glam::DVec3;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Occupant, Outside};
use crate::compile::enclosure::Leak;
use crate::compile::v2::space::{Gate, Space};
use crate::compile::v2::tree::Tree;
use crate::format::ContentFlags;

/// A step through a crack counts as this many times as long, so that a real opening is preferred.
const CRACK_DETOUR: f64 = 1000.0;
/// How many points are tried along a path as long as the level.
const EXIT_SAMPLES: f64 = 512.0;

/// The path goes round every brush of the `world` if it can, and so starts at the first of the
/// `occupants` that is in none. If detail or glass covers the hole, it goes through that.
pub fn trace_leak(outside: &Outside, world: &Tree, occupants: &[Occupant]) -> Leak {
    let structure = &outside.space;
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
        entity,
        exit: stored(find_exit(structure, &path)),
        path: path.into_iter().map(stored).collect(),
    }
}

/// It runs through the centres of portals and leaves, which keeps it off the walls.
fn shortest_path(space: &Space, origin: DVec3, may_use_cracks: bool) -> Option<Vec<DVec3>> {
    // For each leaf that is reached, the gate that it was reached by, if any.
    let mut entries: Vec<Option<Option<Gate>>> = vec![None; space.leaves.len()];
    let starts = space.leaves_near(origin).into_iter().flatten();
    // A positive float sorts as its bits do.
    let mut queue: BinaryHeap<_> =
        starts.map(|leaf| Reverse((0.0_f64.to_bits(), leaf, None))).collect();
    let (mut last, end) = loop {
        let Reverse((way, number, entry)) = queue.pop()?;
        if entries[number].is_some() {
            continue;
        }
        entries[number] = Some(entry);
        let leaf = &space.leaves[number];
        if let Some(end) = leaf.beyond.filter(|_| !leaf.is_thin) {
            break (number, end);
        }
        for &exit in &leaf.exits {
            let (next, winding) = (space.leaf_after(exit), space.winding(exit));
            let mut step = leaf.centre.distance(winding.centre())
                + winding.centre().distance(space.leaves[next].centre);
            match (space.is_crack(winding), leaf.is_thin) {
                (true, _) if !may_use_cracks => continue,
                (false, false) => {}
                _ => step *= CRACK_DETOUR,
            }
            queue.push(Reverse(((f64::from_bits(way) + step).to_bits(), next, Some(exit))));
        }
    };
    let mut path = vec![end, space.leaves[last].centre];
    while let Some(gate) = entries[last].flatten() {
        last = space.leaf_before(gate);
        path.extend([space.winding(gate).centre(), space.leaves[last].centre]);
    }
    path.push(origin);
    path.reverse();
    Some(path)
}

/// Whether there is wall all round a point, in some plane across an axis. That holds in a room with
/// a wall missing and in the hole itself, and ends just outside.
pub(super) fn is_walled_in(space: &Space, point: DVec3) -> bool {
    let is_ringed = |axis: usize| {
        let [u, v] = [1, 2].map(|step| DVec3::AXES[(axis + step) % 3]);
        let mut ring = [u, u + v, v, v - u].into_iter().flat_map(|way| [way, -way]);
        ring.all(|way| space.distance_to(|leaf| leaf.is_none(), point, way.normalize()).is_some())
    };
    (0..3).any(is_ringed)
}

/// The last point of a path that is walled in, or else its start.
fn find_exit(space: &Space, path: &[DVec3]) -> DVec3 {
    let mut samples = path.windows(2).flat_map(|ends| {
        let steps =
            (ends[0].distance(ends[1]) / space.tolerances.size).min(1.0) * EXIT_SAMPLES + 1.0;
        (0..steps as u32).map(move |step| ends[0].lerp(ends[1], f64::from(step) / steps))
    });
    samples.rfind(|&point| is_walled_in(space, point)).unwrap_or(path[0])
}
