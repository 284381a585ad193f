use core::array;

use crate::Level;
use crate::format::{Bounds, ModelId};
use crate::query::frame::Frame;
use crate::query::math::{all_finite, narrow};
use crate::vector::{Vector, add, cross, dot, sub, widen};

/// A model, and where it is now: a door that has slid open, a fan that has turned.
///
/// ```
/// # let bytes = include_bytes!("../../../spec/conformance/v2/valid/pool.absp");
/// let level = absp::Level::from_bytes(bytes)?;
/// let door = level.entities_of_class("func_door").next().unwrap().model().unwrap();
/// let shut = level.place(door).unwrap();
/// let open = shut.moved_by([0.0, 0.0, 48.0]);
///
/// let shoot = |door| level.world().with_models(&[door]).cast_ray([32.0, 64.0, 24.0], [288.0, 64.0, 24.0]);
/// assert_eq!(shoot(shut).map(|hit| (hit.point[0].round(), hit.model)), Some((160.0, door)));
/// assert_eq!(shoot(open).map(|hit| hit.point[0]), Some(256.0));
/// # Ok::<(), absp::Fault>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Placement {
    model: ModelId,
    /// The model's own, as it is stored.
    stored_origin: [f32; 3],
    stored_bounds: Bounds,
    offset: Vector,
    /// A unit quaternion.
    rotation: [f64; 4],
    /// Follows from the rest.
    bounds: Bounds,
}

impl Level<'_> {
    /// A model where the editor shows it; none if there is no such model.
    pub fn place(&self, model: ModelId) -> Option<Placement> {
        let stored = self.models().get(model.index())?;
        Some(Placement {
            model,
            stored_origin: stored.origin,
            stored_bounds: stored.bounds,
            offset: [0.0; 3],
            rotation: [0.0, 0.0, 0.0, 1.0],
            bounds: stored.bounds,
        })
    }
}

impl Placement {
    /// The same, moved on by `offset`. One that is not finite moves nothing.
    pub fn moved_by(self, offset: [f32; 3]) -> Self {
        match all_finite(&[offset]) {
            true => Self { offset: add(self.offset, widen(offset)), ..self }.with_new_bounds(),
            false => self,
        }
    }

    /// The same, turned on about its [origin](Self::origin) by a quaternion `[x, y, z, w]` of any
    /// length. One that is zero or not finite turns nothing.
    pub fn turned_by(self, [x, y, z, w]: [f32; 4]) -> Self {
        let (axis, w, [a, b, c, d]) = (widen([x, y, z]), f64::from(w), self.rotation);
        let across = cross(axis, [a, b, c]);
        let [x, y, z] = array::from_fn(|i| w * [a, b, c][i] + d * axis[i] + across[i]);
        let product = [x, y, z, w * d - dot(axis, [a, b, c])];
        let length = libm::sqrt(product.iter().map(|part| part * part).sum());
        match length.is_normal() {
            true => Self { rotation: product.map(|part| part / length), ..self }.with_new_bounds(),
            false => self,
        }
    }

    /// Which model it places.
    pub fn model(&self) -> ModelId {
        self.model
    }

    /// Where the model's origin is now. A brush entity with no origin brush has it at `0 0 0`.
    pub fn origin(&self) -> [f32; 3] {
        narrow(add(widen(self.stored_origin), self.offset))
    }

    /// A box round the model as it is now, for [`Level::may_see_box`].
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The four columns of the matrix that takes the model's vertices to where it is now.
    pub fn matrix(&self) -> [[f32; 4]; 4] {
        let Frame { axes: [x, y, z], translation } = self.frame();
        let column = |vector, w| {
            let [x, y, z] = narrow(vector);
            [x, y, z, w]
        };
        [column(x, 0.0), column(y, 0.0), column(z, 0.0), column(translation, 1.0)]
    }

    pub(in crate::query) fn frame(&self) -> Frame {
        let [x, y, z, w] = self.rotation;
        let axes = [
            [1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * w), 2.0 * (x * z - y * w)],
            [2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * w)],
            [2.0 * (x * z + y * w), 2.0 * (y * z - x * w), 1.0 - 2.0 * (x * x + y * y)],
        ];
        let (turn, pivot) = (Frame { axes, translation: [0.0; 3] }, widen(self.stored_origin));
        Frame { axes, translation: add(sub(pivot, turn.direction(pivot)), self.offset) }
    }

    fn with_new_bounds(self) -> Self {
        let (frame, Bounds { min, max }) = (self.frame(), self.stored_bounds);
        let corner = |bits: usize| array::from_fn(|axis| [min, max][bits >> axis & 1][axis]);
        let corners = (0..8).map(|bits| Bounds::at(narrow(frame.point(widen(corner(bits))))));
        Self { bounds: corners.reduce(Bounds::union).unwrap_or_default(), ..self }
    }
}
