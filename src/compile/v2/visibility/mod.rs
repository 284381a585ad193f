//! The clusters of a sealed level, and the potentially visible set (PVS) of each.
//!
//! A second tree is built of the structure, now with the outside solid, so that only the walls that
//! face inward and the hints divide it. Each of its open leaves is a cluster. What a cluster may see
//! is what the [`flow`] finds through any of its portals.

mod advice;
mod beam;
mod floors;
mod flow;
mod row;
mod window;

use rayon::prelude::*;

pub use row::Row;

use super::space::Space;
use super::tree::{self, TreeInput};
use crate::UpAxis;
use crate::compile::partition::Label;
use crate::compile::report::CompileError;
use crate::compile::surface::Surface;
use crate::compile::{Options, Vis};
use crate::format::ContentFlags;
use flow::Portals;

/// The flow keeps a bit for each cluster and each side of each portal, and two for each pair of
/// clusters: 768 MiB at these limits.
pub const MAX_CLUSTERS: usize = 1 << 15;
pub const MAX_PORTALS: usize = 1 << 16;
/// How many half-portals flow at once. Each round makes use of those before it, and its size is fixed so
/// that the result does not depend on the threads.
const ROUND: usize = 64;

/// The flow may take this many steps, and so many more for each half-portal. A step takes about
/// 0.4 microseconds, and an indoor level needs under 500 for each.
const STEPS: u64 = 24_000_000;
const STEPS_FOR_EACH: u64 = 512;
/// Nobody has chosen the structure of meshes with the flow in mind, so that must not outweigh the rest of
/// their compile. It gets no more than so many steps for each triangle.
const STEPS_FOR_TRIANGLE: u64 = 20;
/// One flow may take this many times its share of the steps that are left.
const OVERDRAFT: u64 = 4;
/// The flow is slow if its floods reach more clusters than this, all told.
const SLOW: usize = 3_000_000;

pub fn build_clusters(
    surface: &Surface<'_>,
    source: TreeInput<'_>,
    up: UpAxis,
) -> Result<Space, CompileError> {
    // Two leaves of air may have been parted by a hint.
    let mut tree =
        tree::build(surface, source, &|_| {})?.merge_leaves(Some(Label::only(ContentFlags::NONE)));
    floors::part_from_air(&mut tree, up, &surface.tolerances);
    Ok(Space::new(&tree, ContentFlags::SOLID, surface.tolerances))
}

/// The row of each cluster.
pub fn find_visible(
    space: &Space,
    options: &Options,
    mesh_triangles: Option<usize>,
    progress: &(dyn Fn(f32) + Sync),
) -> Vec<Row> {
    let mut portals = Portals::new(space);
    if options.vis == Vis::Full {
        if let Some(listener) = &options.progress
            && portals.rows.iter().map(Row::count).sum::<usize>() > SLOW
        {
            listener.advise(&advice::for_slow_flow(space, &portals.rows));
        }
        let steps = STEPS + STEPS_FOR_EACH * portals.rows.len() as u64;
        let of_meshes = mesh_triangles.map(|count| STEPS_FOR_TRIANGLE * count as u64);
        flow_all(space, &mut portals, steps.min(of_meshes.unwrap_or(steps)), progress);
    }
    let count = space.leaves.len();
    let seen_from = |cluster: usize| {
        let mut row = Row::empty(count);
        row.add(cluster);
        space.leaves[cluster]
            .exits
            .iter()
            .for_each(|exit| row.add_all(&portals.rows[exit.index()]));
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

fn flow_all(
    space: &Space,
    portals: &mut Portals<'_>,
    mut steps_left: u64,
    progress: &(dyn Fn(f32) + Sync),
) {
    // Small portals see little, so they end soon and rule out much for the others.
    let mut order: Vec<_> = space.half_portals().collect();
    order.sort_by_cached_key(|&half| space.winding(half).area_normal().length().to_bits());
    let mut known = vec![Row::empty(space.leaves.len()); space.leaves.len()];

    for (round, half_portals) in order.chunks(ROUND).enumerate() {
        let most_steps = OVERDRAFT * steps_left / (order.len() - round * ROUND) as u64;
        let through = |&half| portals.flow(half, &known[space.leaf_before(half)], most_steps);
        let rows: Vec<_> = half_portals.par_iter().with_max_len(1).map(through).collect();
        for (&half, (row, steps)) in half_portals.iter().zip(rows) {
            steps_left = steps_left.saturating_sub(steps);
            known[space.leaf_before(half)].add_all(&row);
            portals.rows[half.index()] = row;
        }
        progress((round * ROUND + half_portals.len()) as f32 / order.len() as f32);
    }
}
