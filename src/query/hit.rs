use super::math::narrow;
use super::view::View;
use crate::format::{ContentFlags, MaterialId, ModelId, PolygonId};
use crate::vector::Vector;

/// Which of the things in a [`Collider`](super::Collider) was met. It tells apart the copies of a
/// model that is placed more than once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyId {
    /// The model that the collider was made from, which is usually the world.
    Fixed,
    /// The placement at this index of the slice that was given to
    /// [`with_models`](super::Collider::with_models).
    Placed(usize),
    /// The actor at this index of the slice that was given to
    /// [`with_actors`](super::Collider::with_actors).
    Actor(usize),
}

/// Where a ray or a moving shape first met something that blocks: in version 1, solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// How much of the way was free: 0 at the start, 1 at the end.
    pub fraction: f32,
    /// The point reached by the ray, or by the centre of the shape. It is rounded to the free side of
    /// the surface, so another trace can start there.
    pub point: [f32; 3],
    /// Where the shape touches what it hit. For a ray, and if the start is blocked, that is `point`.
    pub contact: [f32; 3],
    /// The unit normal at the contact, pointing away from what was hit; zero if it blocks the start.
    pub normal: [f32; 3],
    /// Whether the start was blocked already. The fraction is then 0.
    pub start_solid: bool,
    /// The drawn polygon at the contact. An invisible wall has none.
    pub polygon: Option<PolygonId>,
    /// The material of that polygon.
    pub material: Option<MaterialId>,
    /// The kinds that were met there, of those in the mask.
    pub contents: ContentFlags,
    /// The model that was hit. Version 1 has only the world, and an actor counts as part of it.
    pub model: ModelId,
    /// Which placement of that model it was, or which actor.
    pub body: BodyId,
}

impl Hit {
    pub(super) const fn stuck_at(point: [f32; 3], contents: ContentFlags) -> Self {
        Self {
            fraction: 0.0,
            point,
            contact: point,
            normal: [0.0; 3],
            start_solid: true,
            polygon: None,
            material: None,
            contents,
            model: ModelId::WORLD,
            body: BodyId::Fixed,
        }
    }

    /// The same hit of a ray, at a point nearby.
    pub(super) fn moved_to(self, point: [f32; 3]) -> Self {
        Self { point, contact: point, ..self }
    }

    #[inline(always)]
    pub(super) fn new(
        view: &impl View,
        fraction: f64,
        point: [f32; 3],
        normal: Vector,
        polygon: Option<PolygonId>,
        contents: ContentFlags,
    ) -> Self {
        let point = point.map(|value| value + 0.0);
        Self {
            fraction: fraction as f32 + 0.0,
            point,
            contact: point,
            normal: narrow(normal),
            start_solid: false,
            polygon,
            material: polygon.and_then(|id| view.material(id)),
            contents,
            model: ModelId::WORLD,
            body: BodyId::Fixed,
        }
    }
}
