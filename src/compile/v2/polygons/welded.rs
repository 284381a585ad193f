//! The corners of a model's faces, rounded to `f32` and with those that are very near made one.

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::compile::geometry::{Aabb, Bvh};
use crate::compile::tolerance::Tolerances;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PointId(u32);

impl PointId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub struct Welder {
    points: Vec<DVec3>,
    /// Cells are several radii wide, so that most points need to look in only one.
    grid: FxHashMap<IVec3, SmallVec<[PointId; 2]>>,
    tolerances: Tolerances,
}

/// No two points are within the weld radius of each other.
pub struct Welded {
    points: Vec<DVec3>,
    index: Bvh,
    radius: f64,
    accuracy: f64,
}

impl Welder {
    const RADII_PER_CELL: f64 = 16.0;

    pub fn new(tolerances: Tolerances) -> Self {
        Self { points: Vec::new(), grid: FxHashMap::default(), tolerances }
    }

    /// The first point within the radius, or else a new one.
    pub fn weld(&mut self, point: DVec3) -> PointId {
        let (point, radius) =
            (self.tolerances.rounded(point).as_dvec3() + 0.0, self.tolerances.weld);
        let cell_of = |point: DVec3| {
            IVec3::from(
                (point / (Self::RADII_PER_CELL * radius))
                    .floor()
                    .to_array()
                    .map(|value| value as i32),
            )
        };
        let (low, high) = (cell_of(point - radius), cell_of(point + radius));
        let cells = (low.x..=high.x).flat_map(|x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
        });
        let near = cells.filter_map(|cell| self.grid.get(&cell)).flatten();
        let found = near.filter(|id| self.points[id.0 as usize].distance(point) <= radius).min();
        found.copied().unwrap_or_else(|| {
            let id = PointId(self.points.len() as u32);
            self.points.push(point);
            self.grid.entry(cell_of(point)).or_default().push(id);
            id
        })
    }

    pub fn finish(self) -> Welded {
        let index = Bvh::new(self.points.iter().copied().map(Aabb::at));
        Welded {
            points: self.points,
            index,
            radius: self.tolerances.weld,
            accuracy: self.tolerances.accuracy,
        }
    }
}

impl Welded {
    /// A point this many weld radii from a line is on it, as far as an `f32` can tell.
    pub const EXACT: f64 = 1.0 / 16.0;

    pub fn into_points(self) -> Vec<DVec3> {
        self.points
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = PointId> + use<> {
        (0..self.points.len() as u32).map(PointId)
    }

    pub fn point(&self, id: PointId) -> DVec3 {
        self.points[id.0 as usize]
    }

    /// Whether no point is exactly on an edge, other than well within the accuracy of its ends.
    pub fn is_free(&self, from: PointId, to: PointId) -> bool {
        let is_at_end = |&id: &PointId| {
            [from, to]
                .iter()
                .any(|&end| self.point(end).distance(self.point(id)) < self.accuracy / 2.0)
        };
        self.on_edge(from, to, 0.0).iter().all(is_at_end)
    }

    /// The points within `scale` weld radii of an edge and between its ends, in order from `from`.
    /// Both faces along the edge get the same ones.
    pub fn on_edge(&self, from: PointId, to: PointId, scale: f64) -> SmallVec<[PointId; 4]> {
        let [start, end] = [from.min(to), from.max(to)].map(|id| self.point(id));
        let (direction, length) = (end - start).normalize_and_length();
        let (radius, reach) =
            (scale * self.radius, scale * self.radius + Self::EXACT * self.radius);
        let region = Aabb::of_points([start, end]).grown(reach);
        // How far a box is from the edge's line, along three directions that are square to it.
        let may_touch = |bounds: &Aabb| {
            let (half, turned) = (bounds.size() / 2.0 + reach, direction.abs());
            let spread = DVec3::new(
                half.y * turned.z + half.z * turned.y,
                half.z * turned.x + half.x * turned.z,
                half.x * turned.y + half.y * turned.x,
            );
            bounds.overlaps(&region)
                && (bounds.centre() - start).cross(direction).abs().cmple(spread).all()
        };
        let mut found = SmallVec::<[(f64, PointId, bool); 4]>::new();
        self.index.search(may_touch, |number| {
            let (id, offset) = (PointId(number as u32), self.points[number] - start);
            let (along, aside) = (offset.dot(direction), offset.cross(direction).length());
            if id != from && id != to && 0.0 < along && along < length && aside <= reach {
                found.push((along, id, aside <= radius));
            }
        });
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));

        // The edge bends to the points that it takes, and may then pass over one that was too far.
        let (mut taken, mut previous) = (SmallVec::<[_; 4]>::new(), start);
        for stretch in found.split_inclusive(|point| point.2) {
            let next = stretch.last().filter(|last| last.2).map_or(end, |last| self.point(last.1));
            let heading = (next - previous).normalize_or_zero();
            let is_passed = |id| {
                (self.point(id) - previous).cross(heading).length() <= Self::EXACT * self.radius
            };
            taken.extend(
                stretch.iter().filter(|point| point.2 || is_passed(point.1)).map(|point| point.1),
            );
            previous = next;
        }
        if from > to {
            taken.reverse();
        }
        taken
    }
}
