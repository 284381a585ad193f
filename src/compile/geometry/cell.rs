use glam::{BVec3, DVec3};
use smallvec::SmallVec;

use super::{aabb::Aabb, plane::Plane};
use crate::compile::tolerance::Tolerances;

/// A bounded convex region.
///
/// It is kept as a graph in which exactly three edges meet at each corner; where more planes meet,
/// several corners coincide. A cut then only has to classify each corner, so rounding can move
/// corners but can never make the faces inconsistent.
#[derive(Clone)]
pub struct Cell {
    corners: Vec<Corner>,
    /// The cell is behind all of these. Some may no longer touch it.
    planes: Vec<Plane>,
}

#[derive(Clone, Copy)]
struct Corner {
    point: DVec3,
    /// Arriving by one edge and leaving by the next goes round a face.
    edges: [EdgeEnd; 3],
}

/// The far end of an edge: its corner, and which of that corner's edges it is.
#[derive(Clone, Copy)]
struct EdgeEnd {
    corner: u32,
    slot: u32,
}

impl Cell {
    pub fn from_box(bounds: &Aabb) -> Self {
        // Mirroring a corner reverses the order of its edges.
        let slot_of = |corner: u32, axis: u32| {
            if corner.count_ones().is_multiple_of(2) { axis } else { (3 - axis) % 3 }
        };
        let corner = |bits: u32| Corner {
            point: DVec3::select(
                BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0),
                bounds.max,
                bounds.min,
            ),
            edges: [0, 1, 2].map(|slot| {
                let axis = slot_of(bits, slot);
                let corner = bits ^ (1 << axis);
                EdgeEnd { corner, slot: slot_of(corner, axis) }
            }),
        };
        let sides = DVec3::AXES.into_iter().flat_map(|axis| {
            [(axis, bounds.max), (-axis, bounds.min)]
                .map(|(normal, at)| Plane { normal, distance: normal.dot(at) })
        });
        Self { corners: (0..8).map(corner).collect(), planes: sides.collect() }
    }

    pub fn points(&self) -> impl Iterator<Item = DVec3> + Clone + '_ {
        self.corners.iter().map(|corner| corner.point)
    }

    /// The ends of each edge, once.
    pub fn edges(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        self.corners.iter().zip(0..).flat_map(|(from, number)| {
            let onward = from.edges.iter().filter(move |end| end.corner > number);
            onward.map(|end| (from.point, self.corners[end.corner as usize].point))
        })
    }

    pub fn planes(&self) -> &[Plane] {
        &self.planes
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::of_points(self.points())
    }

    /// The mean of the corners.
    pub fn centre(&self) -> DVec3 {
        self.points().sum::<DVec3>() / self.corners.len() as f64
    }

    /// The least distance from one of its planes to the corner farthest behind that plane.
    pub fn thickness(&self) -> f64 {
        let depths = self.planes.iter().map(|plane| -plane.range_over(self.points()).0);
        depths.fold(f64::INFINITY, f64::min)
    }

    /// How far the cell reaches past `plane` on the side where it reaches less.
    pub fn overhang(&self, plane: &Plane) -> f64 {
        let (low, high) = plane.range_over(self.points());
        high.min(-low)
    }

    /// The box round the cut that `plane` would make.
    pub fn section_bounds(&self, plane: &Plane) -> Aabb {
        Aabb::of_points(self.edges().filter_map(|(from, to)| {
            let (here, there) = (plane.signed_distance(from), plane.signed_distance(to));
            ((here > 0.0) != (there > 0.0)).then(|| from.lerp(to, here / (here - there)))
        }))
    }

    /// The parts in front of and behind a plane that passes through the cell.
    pub fn split(&self, plane: &Plane, tolerances: &Tolerances) -> [Self; 2] {
        [self.behind(plane.flipped(), tolerances), self.behind(*plane, tolerances)]
    }

    fn behind(&self, plane: Plane, tolerances: &Tolerances) -> Self {
        let noise = tolerances.noise;
        let distances: SmallVec<[f64; 48]> =
            self.points().map(|point| plane.signed_distance(point)).collect();
        let mut corners = Vec::with_capacity(self.corners.len() + 4);
        let mut new_numbers = SmallVec::<[u32; 48]>::new();
        for (corner, &distance) in self.corners.iter().zip(&distances) {
            new_numbers.push(corners.len() as u32);
            // A corner on the plane is dropped, and comes back as the end of the edges to it.
            if distance < -noise {
                corners.push(*corner);
            }
        }
        let kept = corners.len();
        for (number, &distance) in
            distances.iter().filter(|&&distance| distance < -noise).enumerate()
        {
            for slot in 0..3 {
                let far = corners[number].edges[slot].corner as usize;
                if distances[far] < -noise {
                    corners[number].edges[slot].corner = new_numbers[far];
                    continue;
                }
                let fraction = (distance / (distance - distances[far])).min(1.0);
                let point = corners[number].point.lerp(self.corners[far].point, fraction);
                corners[number].edges[slot] = EdgeEnd { corner: corners.len() as u32, slot: 0 };
                corners.push(Corner {
                    point,
                    edges: [EdgeEnd { corner: number as u32, slot: slot as u32 }; 3],
                });
            }
        }
        // Close each face that was cut, by walking round it from one new corner to the other.
        for start in kept..corners.len() {
            let mut end = corners[start].edges[0];
            while (end.corner as usize) < kept {
                end = corners[end.corner as usize].edges[(end.slot as usize + 1) % 3];
            }
            corners[end.corner as usize].edges[1] = EdgeEnd { corner: start as u32, slot: 2 };
            corners[start].edges[2] = EdgeEnd { corner: end.corner, slot: 1 };
        }
        let mut planes = Vec::with_capacity(self.planes.len() + 1);
        planes.extend_from_slice(&self.planes);
        // With n corners there are n / 2 + 2 faces. Weeding out the rest can wait for a few.
        if planes.len() > corners.len() / 2 + 6 {
            planes.retain(|plane| {
                corners
                    .iter()
                    .any(|corner| plane.signed_distance(corner.point) > -tolerances.spent_plane)
            });
        }
        planes.push(plane);
        Self { corners, planes }
    }
}
