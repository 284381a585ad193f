//! What the bits of a [`Link`] mean in a prepared map: a split, solid, or an empty region. A file
//! holds under 2^28 nodes, which leaves bits to say which.

use crate::query::view::Link;

/// The polygons that belong to one split or one empty region, by the number of its top node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group(pub(super) u32);

pub(super) const SOLID: Link = Link(u32::MAX);
/// An empty region with no polygons in it.
pub(super) const EMPTY: Link = empty(Group(1 << 30));
/// Set in an empty region, whose other bits are its group.
const EMPTY_BIT: u32 = 1 << 31;
/// Set in a split that is not along an axis.
const OBLIQUE_BIT: u32 = 1 << 30;

pub(super) const fn empty(group: Group) -> Link {
    Link(EMPTY_BIT | group.0)
}

pub(super) const fn split(index: usize, is_oblique: bool) -> Link {
    Link(index as u32 | if is_oblique { OBLIQUE_BIT } else { 0 })
}

/// An index into the splits. It is out of range for a leaf.
#[inline]
pub(super) const fn split_index(link: Link) -> usize {
    (link.0 & !OBLIQUE_BIT) as usize
}

/// The same index, but out of range unless this is a split along an axis.
#[inline]
pub(super) const fn axial_index(link: Link) -> usize {
    link.0 as usize
}

/// The polygons in an empty region.
pub(super) const fn group(link: Link) -> Group {
    Group(link.0 & !EMPTY_BIT)
}
