//! Cuts a convex face into triangles that have no T-junction and no triangle without area.
//!
//! Every welded point that lies on an edge becomes a corner of the outline. A fan would then make
//! flat triangles along that edge, so the outline is cut by ear clipping, fattest ear first.

use glam::DVec3;
use smallvec::SmallVec;
use std::collections::BinaryHeap;

use super::welded::{PointId, Welded};

/// A cut can itself pass over a point, such as the corner of a pool against a wall. The triangles
/// beside it are then cut again, up to this many times in all.
pub const MAX_ROUNDS: usize = 6;
/// In a face about as narrow as the weld radius, every cut passes near the same points. So after
/// this round, a point must be twice as near each time to count.
const LAST_AT_FULL_RADIUS: usize = 1;

/// A corner of an outline, and whether the edge to the next is known to have no point on it.
type Corner = (PointId, bool);

/// `normal` is the face's. A face that is narrower than the weld radius gives no triangles, and its
/// neighbours close over it. With no `rounds`, its edges take no points.
pub fn triangulate(
    outline: &[PointId],
    normal: DVec3,
    welded: &Welded,
    rounds: usize,
) -> SmallVec<[[PointId; 3]; 2]> {
    let mut triangles = SmallVec::new();
    let mut pending =
        vec![(outline.iter().map(|&id| (id, false)).collect::<SmallVec<[Corner; 4]>>(), 0)];
    while let Some((corners, round)) = pending.pop() {
        let mut outline = SmallVec::<[PointId; 8]>::new();
        for (index, &(id, is_clear)) in corners.iter().enumerate() {
            let next = corners[(index + 1) % corners.len()].0;
            outline.push(id);
            if !is_clear && id != next && round < rounds {
                let scale = 0.5_f64.powi(round.saturating_sub(LAST_AT_FULL_RADIUS) as i32);
                outline.extend(welded.on_edge(id, next, scale));
            }
        }
        remove_spikes(&mut outline);
        let points: SmallVec<[_; 8]> = outline.iter().map(|&id| welded.point(id)).collect();
        if let [a, b, c] = outline[..] {
            // With a smaller radius, the neighbours no longer close over a sliver that rounding has
            // turned over. So it stays.
            let height = altitude([points[0], points[1], points[2]], normal);
            let is_kept = height > 0.0 || (height < 0.0 && round > LAST_AT_FULL_RADIUS);
            triangles.extend(is_kept.then_some([a, b, c]));
            continue;
        }
        let was_corner = |index: usize| corners.iter().any(|corner| corner.0 == outline[index]);
        let may_cut = |from: usize, to: usize| {
            // The last cuts stay as they are, so they must pass over no point.
            if round + 1 == rounds {
                return welded.is_free(outline[from], outline[to]);
            }
            // A cut along an edge of the triangle would take the same points again.
            round == 0 || !was_corner(from) || !was_corner(to)
        };
        for [a, b, c] in clip_ears(&points, normal, may_cut) {
            let corner =
                |this: usize, next: usize| (outline[this], next == (this + 1) % outline.len());
            pending.push((
                SmallVec::from_slice(&[corner(a, b), corner(b, c), corner(c, a)]),
                round + 1,
            ));
        }
    }
    triangles
}

/// Takes out repeated corners, and places where the outline goes out and straight back.
fn remove_spikes(outline: &mut SmallVec<[PointId; 8]>) {
    let mut kept = SmallVec::<[PointId; 8]>::new();
    for &id in outline.iter() {
        match kept[..] {
            [.., last] if last == id => {}
            [.., before, _] if before == id => drop(kept.pop()),
            _ => kept.push(id),
        }
    }
    // The same, where the end meets the start.
    let mut ring = &kept[..];
    loop {
        ring = match ring {
            [first, .., last] if first == last => &ring[1..],
            [first, .., before, _] if first == before => &ring[..ring.len() - 1],
            [_, second, .., last] if second == last => &ring[1..],
            _ => break,
        };
    }
    *outline = SmallVec::from_slice(ring);
}

/// The triangles of a nearly convex outline, as indices into it. A cut that `may_cut` refuses is
/// made only when there is no other.
fn clip_ears(
    points: &[DVec3],
    normal: DVec3,
    may_cut: impl Fn(usize, usize) -> bool,
) -> Vec<[usize; 3]> {
    let count = points.len();
    let mut links: Vec<_> =
        (0..count).map(|index| [(index + count - 1) % count, (index + 1) % count]).collect();
    // An ear is no better than the triangles that its cut leaves to the corners on either side.
    let quality = |links: &[[usize; 2]], tip: usize| {
        let [before, after] = links[tip];
        let beside =
            |third: usize| altitude([before, after, third].map(|index| points[index]), normal);
        let own = altitude([before, tip, after].map(|index| points[index]), normal);
        // A positive float sorts as its bits do.
        let least = own.min(beside(links[before][0])).min(beside(links[after][1]));
        (may_cut(before, after), least.max(0.0).to_bits())
    };
    let mut ears: BinaryHeap<_> = (0..count).map(|tip| (quality(&links, tip), tip)).collect();
    let (mut is_clipped, mut triangles) = (vec![false; count], Vec::new());
    while let Some((stated, tip)) = ears.pop().filter(|_| triangles.len() + 2 < count) {
        // An entry that is out of date has a newer one in the heap.
        if is_clipped[tip] || stated != quality(&links, tip) {
            continue;
        }
        let [before, after] = links[tip];
        triangles.push([before, tip, after]);
        (is_clipped[tip], links[before][1], links[after][0]) = (true, after, before);
        ears.extend(
            [links[before][0], before, after, links[after][1]]
                .map(|tip| (quality(&links, tip), tip)),
        );
    }
    triangles
}

/// The least of a triangle's three heights. It is negative if the triangle faces against `normal`.
pub fn altitude([a, b, c]: [DVec3; 3], normal: DVec3) -> f64 {
    let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    (b - a).cross(c - a).dot(normal) / longest.sqrt().max(f64::MIN_POSITIVE)
}
