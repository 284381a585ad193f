use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use super::paint::PaintId;
use super::planes::PlaneId;
use crate::compile::geometry::{Aabb, Plane, Position, Scale, Winding};
use crate::format::Polygon;

/// A convex piece of a face.
#[derive(Clone)]
pub struct Fragment {
    pub winding: Winding,
    pub bounds: Aabb,
    pub plane: PlaneId,
    /// None when it is not drawn.
    pub paint: Option<PaintId>,
    pub area: f32,
}

#[derive(Default)]
pub struct Fragments {
    /// Those that may have solid on one side and empty on the other. They shape the tree.
    pub walls: Vec<Fragment>,
    /// Those that only need a place in the drawing order.
    pub decor: Vec<Fragment>,
}

impl Fragments {
    pub fn len(&self) -> usize {
        self.walls.len() + self.decor.len()
    }
}

impl Fragment {
    pub fn new(winding: Winding, plane: PlaneId, paint: Option<PaintId>) -> Self {
        let area = (0.5 * winding.area_normal().length()) as f32;
        Self { bounds: winding.bounds(), winding, plane, paint, area }
    }

    /// Another piece of the same face.
    pub fn piece(&self, winding: Winding) -> Self {
        Self::new(winding, self.plane, self.paint)
    }

    #[inline]
    pub fn position(&self, plane: &Plane, slack: f64) -> Position {
        match plane.span_of_box(&self.bounds) {
            (low, _) if low > slack => Position::Front,
            (_, high) if high < -slack => Position::Back,
            _ => self.winding.position(plane, slack),
        }
    }

    /// Adds the fragment to a list, in pieces if it has more corners than a polygon can store.
    pub fn push_storable(self, list: &mut Vec<Self>) {
        if self.winding.len() <= Polygon::MAX_VERTICES {
            return list.push(self);
        }
        // Caps are cut off all round, ring by ring. A fan from one corner would make slivers.
        let mut ring = self.winding.to_vec();
        while ring.len() > Polygon::MAX_VERTICES {
            let mut inner = Vec::new();
            let step = ring.len().div_ceil(2).min(Polygon::MAX_VERTICES - 1);
            for start in (0..ring.len()).step_by(step) {
                let end = ring.len().min(start + step);
                inner.push(ring[start]);
                if end - start >= 2 {
                    list.push(
                        self.piece((start..=end).map(|index| ring[index % ring.len()]).collect()),
                    );
                }
            }
            ring = inner;
        }
        if ring.len() >= Polygon::MIN_VERTICES {
            list.push(self.piece(ring.into_iter().collect()));
        }
    }

    /// The corners as they will be stored.
    pub fn rounded(&self, scale: Scale) -> SmallVec<[Vec3; Polygon::MAX_VERTICES]> {
        // Near zero an `f32` is fine enough to keep the noise of cutting.
        let round = |point: DVec3| {
            DVec3::select(point.abs().cmplt(DVec3::splat(scale.noise)), DVec3::ZERO, point)
                .as_vec3()
        };
        self.winding.points().map(round).collect()
    }
}
