//! Whether a level of meshes is sealed. Its maker may never have heard of leaks, and a closed hut
//! with the start in it must not bury the garden round it.

use glam::DVec3;

use super::{Finding, Occupant, Outside, Whereabouts};
use crate::compile::geometry::Aabb;
use crate::compile::surface::{Facet, Structure, Surface};
use crate::scene::{Body, Entity};

/// A hollow that is smaller than this share of the level is a chance gap between parts.
const LEAST_ROOM: f64 = 1.0 / 256.0;
/// The rooms are all of the level only if they fall short of its bounds by no more than this share of it.
const MAX_WALLS: f64 = 0.25;

/// Every node of a glTF is an entity. Most only place a mesh, a camera or a sun.
pub fn has_say(entity: &Entity) -> bool {
    let class = entity.class();
    match entity.value("light_type") {
        Some(kind) => kind != b"directional",
        None => !class.is_empty() && !class.starts_with("func_"),
    }
}

pub fn judge(
    outside: Outside,
    (occupants, leaks): (&[Occupant], bool),

    surface: &Surface<'_>,
    structure: &Structure,
) -> Finding {
    let leaves = outside.space.leaves.iter().zip(&outside.is_void);
    let rooms =
        leaves.filter(|(leaf, is_void)| !leaf.is_thin && !**is_void).map(|(leaf, _)| leaf.bounds);
    let (size, soup) = (surface.bounds.size(), &surface.soup);
    let is_anyone_inside =
        occupants.iter().any(|it| outside.locate(it.origin) == Whereabouts::Inside);
    let has_rooms = is_anyone_inside
        || rooms.clone().any(|room| room.size().min_element() >= size.max_element() * LEAST_ROOM);
    if has_rooms && !outside.is_void.contains(&true) {
        return Finding::Sealed(outside);
    }
    let is_all_inside = || {
        let is_outside = |facet: &Facet| {
            let centre = soup.triangle(facet).into_iter().sum::<DVec3>() / 3.0;
            facet.plane.is_some()
                && !structure.has_facet(facet)
                && outside.locate(centre) == Whereabouts::Void
        };
        (size - Aabb::of_boxes(rooms.clone()).size()).max_element()
            <= size.max_element() * MAX_WALLS
            && !soup.facets.iter().any(is_outside)
    };
    if is_anyone_inside && !leaks && is_all_inside() {
        return Finding::Sealed(outside);
    }
    let has_windows = || {
        soup.facets
            .iter()
            .any(|facet| soup.body(facet) == Body::Enclosed && soup.is_see_through(facet))
    };
    match has_rooms {
        _ if !occupants.is_empty() || has_windows() => Finding::Outdoors,
        true => Finding::Rooms(outside),
        false => Finding::Open,
    }
}
