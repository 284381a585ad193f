//! A body of liquid that is a model of its own, such as a `func_water`, has no face where it lies
//! against the world. The two would flicker through each other.

use glam::DVec3;

use super::space::Space;
use crate::compile::surface::{Fragment, Surface};
use crate::format::ContentFlags;
use crate::scene::Model;

/// A face is a liquid's surface if its normal rises by more than this.
const LEAST_RISE: f64 = 0.01;

pub fn is_pool(model: &Model) -> bool {
    let of_meshes = model.meshes.iter().map(|mesh| mesh.contents);
    let contents = model.brushes.iter().map(|brush| brush.contents).chain(of_meshes);
    let all =
        contents.fold(ContentFlags::NONE, |all, own| all | own.unwrap_or(ContentFlags::SOLID));
    all.intersects(ContentFlags::LIQUID) && !all.intersects(ContentFlags::PLAYER)
}

/// What is left of a pool's faces. In `world`, what is opaque is closed. The surface stays whole,
/// since the liquid may rise from under a floor.
pub fn exposed(
    faces: Vec<Fragment>,
    surface: &Surface<'_>,
    world: &Space,
    up: DVec3,
) -> Vec<Fragment> {
    let mut kept = Vec::new();
    for face in faces {
        let normal = surface.planes.get(face.plane).normal;
        let (mut open, mut is_whole) = (Vec::new(), true);
        if normal.dot(up) <= LEAST_RISE {
            world.pieces(&face.winding, normal, |leaf, piece| match leaf {
                Some(_) => open.push(face.piece(piece)),
                None => is_whole = false,
            });
        }
        if is_whole { kept.push(face) } else { kept.extend(open) }
    }
    kept
}
