//! Picks the plane to split by, with the surface area heuristic.
//!
//! A plane costs the fragments on each side, weighted by the chance that a ray goes there, plus a
//! price for each fragment that it cuts and for lying in no face.

use glam::DVec3;
use smallvec::SmallVec;

use crate::compile::geometry::{Aabb, Plane, Position};
use crate::compile::surface::{Fragment, Planes};
use crate::compile::tolerance::Tolerances;

/// The price of cutting a fragment in two.
const CUT: f64 = 1.0;
/// The price of a plane that no fragment lies in.
const FREE_PLANE: f64 = 1.5;
/// How much the number of fragments on a side counts towards its weight, beside its surface.
const BALANCE: f64 = 0.05;
/// Between these depths the weight moves wholly to balance, which bounds the depth.
const DEEP: [usize; 2] = [32, 64];
/// With no more fragments than this, only their own planes are tried.
const FEW: usize = 4;
/// How many fragments are looked at to judge the planes along the axes, and any other plane.
const AXIAL_SAMPLE: usize = 192;
const OBLIQUE_SAMPLE: usize = 48;
/// How many of the largest faces are tried.
const LARGEST: usize = 8;
/// When the best plane leaves more than this fraction on one side, planes through edges are tried.
const LOPSIDED: f64 = 0.85;
const EDGE_TRIALS_FROM: usize = 24;

pub enum Choice {
    /// The plane of the fragment at this index.
    Face(usize),
    /// A plane that no fragment lies in.
    Free(Plane),
}

/// How many fragments are on each side of a plane, scaled up from a sample.
#[derive(Clone, Copy, Default)]
struct Counts {
    front: f64,
    back: f64,
    across: f64,
}

struct Search<'a> {
    fragments: &'a [Fragment],
    bounds: &'a Aabb,
    planes: &'a Planes,
    tolerances: &'a Tolerances,
    balance: f64,
    best: (f64, Choice, Counts),
}

/// `fragments` is not empty, and `bounds` is the box round the region that they are in.
pub fn choose(
    fragments: &[Fragment],
    bounds: &Aabb,
    depth: usize,
    planes: &Planes,
    tolerances: &Tolerances,
) -> Choice {
    if fragments.len() == 1 {
        return Choice::Face(0);
    }
    let deepness = depth.clamp(DEEP[0], DEEP[1]) - DEEP[0];
    let balance = BALANCE + (1.0 - BALANCE) * deepness as f64 / (DEEP[1] - DEEP[0]) as f64;
    let best = (f64::INFINITY, Choice::Face(0), Counts::default());
    let mut search = Search { fragments, bounds, planes, tolerances, balance, best };
    search.try_largest_faces();
    if fragments.len() > FEW {
        (0..3).for_each(|axis| search.try_along(axis));
    }
    let Counts { front, back, across } = search.best.2;
    if fragments.len() >= EDGE_TRIALS_FROM
        && front.max(back) + across > LOPSIDED * fragments.len() as f64
    {
        search.try_edges();
    }
    search.best.1
}

impl<'a> Search<'a> {
    /// Evenly spaced fragments with their indices, and how many each stands for.
    fn sample(&self, most: usize) -> (impl Iterator<Item = (usize, &'a Fragment)> + use<'a>, f64) {
        let (count, stride) = (self.fragments.len(), self.fragments.len().div_ceil(most));
        (
            self.fragments.iter().enumerate().step_by(stride),
            count as f64 / count.div_ceil(stride) as f64,
        )
    }

    /// `areas` are the fractions of the region's surface that its two sides have.
    #[inline]
    fn consider(&mut self, choice: Choice, counts: Counts, areas: [f64; 2]) {
        let Counts { front, back, across } = counts;
        let count = self.fragments.len() as f64;
        let side = |fragments: f64, area: f64| {
            fragments * ((1.0 - self.balance) * area + self.balance * fragments / count)
        };
        let mut cost =
            side(front + across, areas[0]) + side(back + across, areas[1]) + CUT * across;
        if matches!(choice, Choice::Free(_)) {
            cost += FREE_PLANE;
            // It places no fragment, so it must make real headway or the tree would never end.
            if cost > 0.95 * count {
                return;
            }
        }
        if cost < self.best.0 {
            self.best = (cost, choice, counts);
        }
    }

    fn try_plane(&mut self, plane: &Plane, choice: Choice) {
        let (sample, weight) = self.sample(OBLIQUE_SAMPLE);
        let mut sums = [0.0; 4];
        for (_, fragment) in sample {
            sums[fragment.position(plane, self.tolerances.epsilon) as usize] += weight;
        }
        let [front, back, across] =
            [Position::Front, Position::Back, Position::Across].map(|side| sums[side as usize]);
        let counts = Counts { front, back, across };
        let (low, high) = plane.range_over_box(self.bounds);
        let behind = if high > low { (-low / (high - low)).clamp(0.0, 1.0) } else { 0.5 };
        let section = self.section(plane.normal.abs().max_position());
        self.consider(choice, counts, areas(behind, section));
    }

    /// The fraction of the region's surface that both halves have after any cut across `axis`.
    fn section(&self, axis: usize) -> f64 {
        let size = self.bounds.size();
        let faces = DVec3::new(size.y * size.z, size.z * size.x, size.x * size.y);
        faces[axis] / faces.element_sum().max(f64::MIN_POSITIVE)
    }

    fn try_largest_faces(&mut self) {
        let fragments = self.fragments;
        let mut largest = SmallVec::<[usize; LARGEST + 1]>::new();
        for (index, fragment) in self.sample(AXIAL_SAMPLE).0 {
            let rank = largest.partition_point(|&other| fragments[other].area >= fragment.area);
            if rank < LARGEST
                && !largest[..rank].iter().any(|&other| fragments[other].plane == fragment.plane)
            {
                largest.retain(|other| fragments[*other].plane != fragment.plane);
                largest.insert(rank, index);
                largest.truncate(LARGEST);
            }
        }
        for index in largest {
            self.try_plane(self.planes.get(fragments[index].plane), Choice::Face(index));
        }
    }

    /// Tries every coordinate on `axis` at which a fragment starts or ends, in one sweep.
    fn try_along(&mut self, axis: usize) {
        let (slack, margin) = (self.tolerances.epsilon, self.tolerances.free_plane_margin);
        let (sample, weight) = self.sample(AXIAL_SAMPLE);
        let mut starts = SmallVec::<[f64; AXIAL_SAMPLE]>::new();
        let mut ends = SmallVec::<[f64; AXIAL_SAMPLE]>::new();
        let mut flat = SmallVec::<[(f64, usize); AXIAL_SAMPLE]>::new();
        for (index, Fragment { bounds, plane, .. }) in sample {
            if self.planes.get(*plane).axis() == Some(axis) {
                flat.push((bounds.min[axis], index));
            } else {
                starts.push(bounds.min[axis]);
                ends.push(bounds.max[axis]);
            }
        }
        starts.sort_unstable_by(f64::total_cmp);
        ends.sort_unstable_by(f64::total_cmp);
        flat.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        let (low, high, section) =
            (self.bounds.min[axis], self.bounds.max[axis], self.section(axis));
        let (mut started, mut ended, mut passed) = (0, 0, 0);
        let next =
            |values: &[f64], index: usize| values.get(index).copied().unwrap_or(f64::INFINITY);
        loop {
            let next_flat = flat.get(passed).map_or(f64::INFINITY, |face| face.0);
            let at = next(&starts, started).min(next(&ends, ended)).min(next_flat);
            if at == f64::INFINITY {
                return;
            }
            let (started_before, passed_before) = (started, passed);
            started += starts[started..].iter().take_while(|&&start| start <= at + slack).count();
            ended += ends[ended..].iter().take_while(|&&end| end <= at + slack).count();
            passed += flat[passed..].iter().take_while(|face| face.0 <= at + slack).count();
            let choice = match flat[passed_before..passed].first() {
                Some(&(_, index)) => Choice::Face(index),
                None if at > low + margin && at < high - margin => {
                    Choice::Free(Plane { normal: DVec3::AXES[axis], distance: at })
                }
                None => continue,
            };
            let counts = Counts {
                front: (starts.len() - started_before + flat.len() - passed) as f64 * weight,
                back: (ended + passed_before) as f64 * weight,
                across: started_before.saturating_sub(ended) as f64 * weight,
            };
            let behind = if high > low { ((at - low) / (high - low)).clamp(0.0, 1.0) } else { 0.5 };
            self.consider(choice, counts, areas(behind, section));
        }
    }

    /// A plane through a long edge, square to its face, halves a fan or the side of a cylinder.
    fn try_edges(&mut self) {
        for (_, fragment) in self.sample(12).0 {
            let longest = fragment
                .winding
                .edges()
                .max_by(|a, b| a.0.distance_squared(a.1).total_cmp(&b.0.distance_squared(b.1)));
            let normal = self.planes.get(fragment.plane).normal;
            if let Some(plane) =
                longest.and_then(|(from, to)| Plane::through(from, (to - from).cross(normal)))
            {
                // By area it could seem to make headway while leaving everything on one side.
                let balance = std::mem::replace(&mut self.balance, 1.0);
                self.try_plane(&plane, Choice::Free(plane));
                self.balance = balance;
            }
        }
    }
}

fn areas(behind: f64, section: f64) -> [f64; 2] {
    [1.0 - behind, behind].map(|fraction| section + (1.0 - section) * fraction)
}
