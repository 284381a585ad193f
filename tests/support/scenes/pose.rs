//! Moving and turning the source of a model, so that brute force can judge a placed one.

use absp::compile::Model;
use absp::format::ModelId;
use absp::query::Placement;
use absp::{ContentFlags, Level};

use super::reference::Reference;
use super::vector::{V, add, cross, dot, mul, narrow, sub, wide};

/// A turn about a unit axis through the model's origin, and then a move.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub axis: V,
    pub angle: f64,
    pub offset: V,
}

impl Pose {
    pub fn placement(&self, level: &Level<'_>, model: ModelId) -> Placement {
        let (sin, cos) = (self.angle / 2.0).sin_cos();
        let [x, y, z] = narrow(mul(self.axis, sin));
        level.place(model).unwrap().turned_by([x, y, z, cos as f32]).moved_by(narrow(self.offset))
    }

    /// By Rodrigues' formula.
    pub fn turn(&self, vector: V) -> V {
        let (sin, cos) = self.angle.sin_cos();
        let along = mul(self.axis, dot(self.axis, vector) * (1.0 - cos));
        add(add(mul(vector, cos), mul(cross(self.axis, vector), sin)), along)
    }

    pub fn carry(&self, point: V, origin: V) -> V {
        add(add(self.turn(sub(point, origin)), origin), self.offset)
    }

    pub fn reference(&self, model: &Model, mask: ContentFlags) -> Reference {
        let (origin, mut model) = (wide(model.origin), model.clone());
        for side in model.brushes.iter_mut().flat_map(|brush| &mut brush.sides) {
            let on_plane = mul(side.normal, side.distance / dot(side.normal, side.normal));
            side.normal = self.turn(side.normal);
            side.distance = dot(side.normal, self.carry(on_plane, origin));
        }
        for vertex in model.meshes.iter_mut().flat_map(|mesh| &mut mesh.vertices) {
            vertex.position = narrow(self.carry(wide(vertex.position), origin));
        }
        Reference::of_model(&model.brushes, &model.meshes, mask)
    }
}
