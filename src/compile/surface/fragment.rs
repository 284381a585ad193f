use smallvec::SmallVec;

use super::attributes::AttributesId;
use super::planes::PlaneId;
use crate::compile::geometry::{Aabb, Plane, Position, Winding};

/// A convex piece of a face.
#[derive(Clone)]
pub struct Fragment {
    pub winding: Winding,
    pub bounds: Aabb,
    pub plane: PlaneId,
    /// None when it is not drawn.
    pub attributes: Option<AttributesId>,
    pub area: f32,
}

/// What is left of one face: usually all of it.
pub type Pieces = SmallVec<[Fragment; 1]>;

impl Fragment {
    pub fn new(winding: Winding, plane: PlaneId, attributes: Option<AttributesId>) -> Self {
        let area = (0.5 * winding.area_normal().length()) as f32;
        Self { bounds: winding.bounds(), winding, plane, attributes, area }
    }

    pub fn is_drawn(&self) -> bool {
        self.attributes.is_some()
    }

    pub fn undrawn(self) -> Self {
        Self { attributes: None, ..self }
    }

    /// Another piece of the same face.
    pub fn piece(&self, winding: Winding) -> Self {
        Self::new(winding, self.plane, self.attributes)
    }

    /// Inlined, so that a loop over fragments asks once whether the plane is along an axis.
    #[inline(always)]
    pub fn position(&self, plane: &Plane, slack: f64) -> Position {
        if let Some(axis) = plane.axis() {
            let [a, b] = [self.bounds.min[axis], self.bounds.max[axis]]
                .map(|end| end * plane.normal[axis] - plane.distance);
            return Position::of(if plane.normal[axis] > 0.0 { (a, b) } else { (b, a) }, slack);
        }
        match plane.range_over_box(&self.bounds) {
            (low, _) if low > slack => Position::Front,
            (_, high) if high < -slack => Position::Back,
            _ => self.winding.position(plane, slack),
        }
    }
}
