//! The clusters of a sealed level, and the potentially visible set (PVS) of each.
//!
//! A second tree is built of the structure, now with the outside solid, so that only the walls that
//! face inward and the hints divide it. Each of its open leaves is a cluster. What a cluster may see
//! is what the [`flow`] finds through any of its portals.

mod beam;
mod flow;
mod row;
mod window;

use rayon::prelude::*;

pub use row::Row;

use super::space::Space;
use super::tree::{self, TreeInput};
use crate::compile::Vis;
use crate::compile::partition::Label;
use crate::compile::report::CompileError;
use crate::compile::surface::Surface;
use crate::format::ContentFlags;
use flow::Portals;
use window::Frame;

/// The flow keeps a bit for each cluster and each side of each portal, and two for each pair of
/// clusters: 768 MiB at these limits.
pub const MAX_CLUSTERS: usize = 1 << 15;
pub const MAX_PORTALS: usize = 1 << 16;
/// How many half-portals flow at once. Each round makes use of those before it, and its size is fixed so
/// that the result does not depend on the threads.
const ROUND: usize = 64;

pub fn build_clusters(surface: &Surface<'_>, source: TreeInput<'_>) -> Result<Space, CompileError> {
    // Two leaves of air may have been parted by a hint.
    let tree =
        tree::build(surface, source, &|_| {})?.merge_leaves(Some(Label::only(ContentFlags::NONE)));
    Ok(Space::new(&tree, ContentFlags::SOLID, surface.tolerances))
}

/// The row of each cluster.
pub fn find_visible(space: &Space, vis: Vis, progress: &(dyn Fn(f32) + Sync)) -> Vec<Row> {
    let frame = |portal: &super::space::Portal| {
        Frame::new(&portal.winding, space.nodes[portal.node].plane.normal, space.tolerances.size)
    };
    let mut order: Vec<_> = space.half_portals().collect();
    let mut portals = Portals {
        space,
        frames: space.portals.par_iter().map(frame).collect(),
        finished: vec![None; order.len()],
    };
    // Small portals see little, so they end soon and rule out much for the others.
    order.sort_by_cached_key(|&half| space.winding(half).area_normal().length().to_bits());
    for (round, half_portals) in order.chunks(ROUND).enumerate() {
        let through =
            |&half| if vis == Vis::Fast { portals.flood(half) } else { portals.flow(half) };
        let rows: Vec<_> = half_portals.par_iter().with_max_len(1).map(through).collect();
        for (half, row) in half_portals.iter().zip(rows) {
            portals.finished[half.index()] = Some(row);
        }
        progress((round * ROUND + half_portals.len()) as f32 / order.len() as f32);
    }

    let count = space.leaves.len();
    let seen_from = |cluster: usize| {
        let mut row = Row::empty(count);
        row.add(cluster);
        let exits = space.leaves[cluster].exits.iter();
        exits
            .flat_map(|exit| &portals.finished[exit.index()])
            .for_each(|beyond| row.add_all(beyond));
        row
    };
    let one_way: Vec<_> = (0..count).into_par_iter().map(seen_from).collect();
    // Sight goes both ways, so where two rows disagree, the one that says no is right.
    let mutual = |cluster: usize| {
        let mut row = Row::empty(count);
        (0..count)
            .filter(|&other| one_way[cluster].has(other) && one_way[other].has(cluster))
            .for_each(|other| row.add(other));
        row
    };
    (0..count).into_par_iter().map(mutual).collect()
}
