//! Joins neighbours that share a plane and their attributes, where the result is convex.

use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::fragment::Fragment;
use super::planes::Planes;
use crate::compile::{geometry::Winding, tolerance::Tolerances};

/// A corner, rounded so that two faces agree on it.
type Key = [i32; 3];

/// No two are joined if the result would have more than `max_corners`.
pub fn merge_neighbours(
    fragments: Vec<Fragment>,
    max_corners: usize,
    planes: &Planes,
    tolerances: &Tolerances,
) -> Vec<Fragment> {
    let mut order: Vec<_> =
        fragments.iter().zip(0_u32..).map(|(f, number)| (f.plane, f.attributes, number)).collect();
    order.par_sort_unstable();
    let groups: Vec<_> = order.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).collect();
    let batches = groups.par_chunks(256).map(|groups| {
        let mut merger = Merger {
            slack: tolerances.collinear,
            max_corners,
            owners: FxHashMap::default(),
            faces: Vec::new(),
        };
        let mut merged = Vec::new();
        for group in groups {
            let first = &fragments[group[0].2 as usize];
            if group.len() == 1 {
                merged.push(first.clone());
                continue;
            }
            let windings = group.iter().map(|member| fragments[member.2 as usize].winding.clone());
            for winding in merger.merge(windings, planes.get(first.plane).normal) {
                merged.push(first.piece(winding));
            }
        }
        merged
    });
    let batches: Vec<_> = batches.collect();
    drop(fragments);
    let mut merged = Vec::with_capacity(batches.iter().map(Vec::len).sum());
    batches.into_iter().for_each(|batch| merged.extend(batch));
    merged
}

struct Merger {
    slack: f64,
    max_corners: usize,
    /// The face that has each directed edge, and which of its edges that is.
    owners: FxHashMap<(Key, Key), (usize, usize)>,
    /// None for a face that has been merged into a later one.
    faces: Vec<Option<Winding>>,
}

impl Merger {
    fn merge(
        &mut self,
        windings: impl Iterator<Item = Winding>,
        normal: DVec3,
    ) -> impl Iterator<Item = Winding> {
        self.owners.clear();
        for mut winding in windings {
            while let Some(joined) = self.absorb_neighbour(&winding, normal) {
                winding = joined;
            }
            for (edge, (from, to)) in winding.edges().enumerate() {
                self.owners.insert((self.key(from), self.key(to)), (self.faces.len(), edge));
            }
            self.faces.push(Some(winding));
        }
        self.faces.drain(..).flatten()
    }

    fn key(&self, point: DVec3) -> Key {
        (point / self.slack).to_array().map(|value| (value + 0.5_f64.copysign(value)) as i32)
    }

    fn absorb_neighbour(&mut self, winding: &Winding, normal: DVec3) -> Option<Winding> {
        let (other, joined) = winding.edges().enumerate().find_map(|(edge, (from, to))| {
            let &(other, other_edge) = self.owners.get(&(self.key(to), self.key(from)))?;
            Some((
                other,
                self.join([(winding, edge), (self.faces[other].as_ref()?, other_edge)], normal)?,
            ))
        })?;
        self.faces[other] = None;
        Some(joined)
    }

    /// Joins two polygons along the given edge of each.
    fn join(&self, pair: [(&Winding, usize); 2], normal: DVec3) -> Option<Winding> {
        let corner = |which: usize, offset: usize| {
            let (winding, edge) = pair[which];
            winding[(edge + offset) % winding.len()]
        };
        // Two copies of one face share any edge that has no length, and must not be joined at it.
        let side = |which: usize| {
            (corner(0, 1) - corner(0, 0)).cross(pair[which].0.centre() - corner(0, 0)).dot(normal)
        };
        if side(0) <= 0.0 || side(1) >= 0.0 {
            return None;
        }
        let mut outline = Vec::new();
        for (this, other) in [(0, 1), (1, 0)] {
            // The outline comes from the other polygon to the far end of this one's shared edge.
            let (before, joint, after) =
                (corner(other, pair[other].0.len() - 1), corner(this, 1), corner(this, 2));
            let bulge = (joint - before).cross(after - before).dot(normal);
            let limit = self.slack * before.distance(after);
            let goes_on = (joint - before).dot(after - joint) > 0.0;
            match bulge {
                _ if bulge > limit => outline.push(joint),
                _ if bulge >= -limit && goes_on => {}
                _ => return None,
            }
            outline.extend((2..pair[this].0.len()).map(|offset| corner(this, offset)));
        }
        (3..=self.max_corners).contains(&outline.len()).then(|| outline.into_iter().collect())
    }
}
