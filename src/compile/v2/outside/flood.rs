//! The flood from the edge of the world. It does not pass through cracks.
//!
//! A crack can be a narrow portal. It can also be a thin leaf, which runs on into the air at both
//! ends and has wide portals there. So the flood goes across a thin leaf, and never along it:
//!
//! ```text
//!      void    |#######|   room
//!   ===========|=======|===========  one thin leaf
//!      void    |#######|   room
//! ```

use crate::compile::v2::space::{Gate, Space};

/// For each open leaf, whether it is outside.
pub fn find_void(space: &Space) -> Vec<bool> {
    let mut is_void: Vec<_> =
        space.leaves.iter().map(|leaf| leaf.beyond.is_some() && !leaf.is_thin).collect();
    let exits = |is_void: &[bool]| -> Vec<Gate> {
        space.gates().filter(|&gate| is_void[space.leaf_before(gate)]).collect()
    };

    let (mut pending, mut is_passed) = (exits(&is_void), vec![false; 2 * space.portals.len()]);
    while let Some(gate) = pending.pop() {
        let (number, winding) = (space.leaf_after(gate), space.winding(gate));
        if is_void[number]
            || std::mem::replace(&mut is_passed[gate.index()], true)
            || space.is_crack(winding)
        {
            continue;
        }
        let (leaf, reach) = (&space.leaves[number], winding.bounds().grown(space.tolerances.crack));
        is_void[number] = !leaf.is_thin;
        let onward =
            |exit: &&Gate| !leaf.is_thin || space.winding(**exit).bounds().overlaps(&reach);
        pending.extend(leaf.exits.iter().filter(onward));
    }

    // A thin leaf is outside too, unless part of it is in a room.
    let mut pending = exits(&is_void);
    while let Some(gate) = pending.pop() {
        let (number, is_room) =
            (space.leaf_after(gate), |leaf: usize| !is_void[leaf] && !space.leaves[leaf].is_thin);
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
