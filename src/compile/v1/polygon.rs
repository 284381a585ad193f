//! What fits in a polygon of version 1, and the plane that a reader derives from one.

use glam::Vec3;
use smallvec::SmallVec;

use crate::compile::geometry::Plane;
use crate::compile::surface::Fragment;
use crate::compile::tolerance::Tolerances;
use crate::format::Polygon;
use crate::vector::fan_normal;

/// The polygon that hangs on a node, and gives it its plane.
pub enum NodePolygon {
    Drawn(Box<Fragment>),
    Undrawn([Vec3; 3]),
}

pub fn derived_plane(corners: &[Vec3]) -> Option<Plane> {
    let normal = fan_normal(corners.iter().map(Vec3::to_array));
    Plane::through(corners.first()?.as_dvec3(), normal.into())
}

/// The corners as they will be stored.
pub fn rounded(
    face: &Fragment,
    tolerances: &Tolerances,
) -> SmallVec<[Vec3; Polygon::MAX_VERTICES]> {
    face.winding.points().map(|point| tolerances.rounded(point)).collect()
}

/// Adds a face to a list, in pieces if it has more corners than a polygon can store.
pub fn push_storable(face: Fragment, list: &mut Vec<Fragment>) {
    if face.winding.len() <= Polygon::MAX_VERTICES {
        return list.push(face);
    }
    // Caps are cut off all round, ring by ring. A fan from one corner would make slivers.
    let mut ring = face.winding.to_vec();
    while ring.len() > Polygon::MAX_VERTICES {
        let mut inner = Vec::new();
        let step = ring.len().div_ceil(2).min(Polygon::MAX_VERTICES - 1);
        for start in (0..ring.len()).step_by(step) {
            let end = ring.len().min(start + step);
            inner.push(ring[start]);
            if end - start >= 2 {
                list.push(
                    face.piece((start..=end).map(|index| ring[index % ring.len()]).collect()),
                );
            }
        }
        ring = inner;
    }
    if ring.len() >= Polygon::MIN_VERTICES {
        list.push(face.piece(ring.into_iter().collect()));
    }
}
