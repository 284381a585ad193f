//! The flood from the edge of the world. It does not pass through cracks or grates.
//!
//! A crack can be a narrow portal. It can also be a thin leaf, which runs on into the air at both
//! ends and has wide portals there. So the flood goes across a thin leaf, and never along it:
//!
//! ```text
//!      void    |#######|   room
//!   ===========|=======|===========  one thin leaf
//!      void    |#######|   room
//! ```

use crate::compile::surface::Structure;
use crate::compile::v2::space::{HalfPortal, Space};

pub fn is_grate(space: &Space, leaf: usize) -> bool {
    space.leaves[leaf].contents.intersects(Structure::GRATE)
}

/// For each open leaf, whether it is outside. A portal that is no wider than `gap` is closed.
pub fn find_void(space: &Space, gap: f64) -> Vec<bool> {
    let mut is_void: Vec<_> =
        space.leaves.iter().map(|leaf| leaf.beyond.is_some() && !leaf.is_thin).collect();
    let exits = |is_void: &[bool]| -> Vec<HalfPortal> {
        space.half_portals().filter(|&half| is_void[space.leaf_before(half)]).collect()
    };

    let (mut pending, mut is_passed) = (exits(&is_void), vec![false; 2 * space.portals.len()]);
    while let Some(half) = pending.pop() {
        let (number, winding) = (space.leaf_after(half), space.winding(half));
        if is_void[number]
            || is_grate(space, number)
            || std::mem::replace(&mut is_passed[half.index()], true)
            || winding.width() <= gap
        {
            continue;
        }
        let (leaf, reach) = (&space.leaves[number], winding.bounds().grown(space.tolerances.crack));
        is_void[number] = !leaf.is_thin;
        let onward =
            |exit: &&HalfPortal| !leaf.is_thin || space.winding(**exit).bounds().overlaps(&reach);
        pending.extend(leaf.exits.iter().filter(onward));
    }

    add_outer_grates(space, &mut is_void);

    // A thin leaf is outside too, unless part of it is in a room.
    let mut pending = exits(&is_void);
    while let Some(half) = pending.pop() {
        let (number, is_room) =
            (space.leaf_after(half), |leaf: usize| !is_void[leaf] && !space.leaves[leaf].is_thin);
        let leaf = &space.leaves[number];
        if !is_void[number]
            && leaf.is_thin
            && !leaf.exits.iter().any(|&exit| is_room(space.leaf_after(exit)))
        {
            is_void[number] = true;
            pending.extend(&leaf.exits);
        }
    }
    is_void
}

/// A grate is inside if it can be seen from a room, and otherwise outside.
fn add_outer_grates(space: &Space, is_void: &mut [bool]) {
    let (grates, others): (Vec<_>, Vec<_>) =
        (0..is_void.len()).partition(|&leaf| is_grate(space, leaf));
    let mut pending: Vec<_> =
        others.into_iter().filter(|&leaf| !is_void[leaf] && !space.leaves[leaf].is_thin).collect();
    let mut is_reached = vec![false; is_void.len()];
    while let Some(leaf) = pending.pop() {
        for next in space.leaves[leaf].exits.iter().map(|&exit| space.leaf_after(exit)) {
            let leads_on = is_grate(space, next) || space.leaves[next].is_thin;
            if leads_on && !std::mem::replace(&mut is_reached[next], true) {
                pending.push(next);
            }
        }
    }
    grates.into_iter().for_each(|grate| is_void[grate] = !is_reached[grate]);
}
