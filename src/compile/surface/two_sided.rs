//! A two-sided part looks the same whichever way it is wound, so its maker never sees that it is
//! inside out. One that has nothing in it is a prop, and no room.

use glam::{DVec3, Vec3};

use super::parts;
use super::polyhedron::Polyhedron;
use super::shells::crossing;
use super::soup::{Facet, Soup};
use crate::compile::geometry::{Aabb, Bvh};
use crate::scene::Scene;

pub fn turn_props_outward(soup: &mut Soup<'_>, brushes: &[Polyhedron<'_>], scene: &Scene) {
    if !scene.materials.iter().any(|material| material.flags.is_two_sided()) {
        return;
    }
    let parts: Vec<_> = parts::by_contents(soup).into_iter().flat_map(|kind| kind.1).collect();
    let bounds = |facets: &[&Facet]| Aabb::of_boxes(facets.iter().map(|facet| soup.bounds(facet)));
    let points = scene.entities.iter().filter(|entity| {
        entity.model.is_none()
            && ["classname", "light_type"].iter().any(|key| entity.value(key).is_some())
    });
    let points = points.filter_map(|entity| entity.origin());
    let things: Vec<_> = (parts.iter().map(|part| bounds(&part.facets)))
        .chain(brushes.iter().map(|brush| brush.bounds))
        .chain(points.map(|point: [f32; 3]| Aabb::at(Vec3::from(point).as_dvec3())))
        .collect();
    let index = Bvh::new(things.iter().copied());

    let mut turned = Vec::new();
    for (number, part) in parts.iter().enumerate() {
        let (own, triangles) =
            (things[number], || part.facets.iter().map(|facet| soup.triangle(facet)));
        let cone = |corners: [DVec3; 3]| {
            let [a, b, c] = corners.map(|corner| corner - own.centre());
            a.dot(b.cross(c))
        };
        if part.open_edges > 0
            || !part.facets.iter().all(|facet| soup.is_two_sided(facet))
            || triangles().map(cone).sum::<f64>() >= 0.0
        {
            continue;
        }
        // Furniture stands on the floor, and may be sunk a little into it or into a wall.
        let (reach, mut holds) = (own.grown(SLACK * own.size().min_element()), false);
        index.overlapping(&own, |other| {
            let inner = things[other].centre().lerp(own.centre(), SLACK);
            holds = holds
                || (other != number
                    && reach.contains(&things[other])
                    && triangles().map(|corners| crossing(&corners, inner)).sum::<i32>() != 0);
        });
        // A cavity is wound inward on purpose.
        let mut is_held = false;
        index.overlapping(&own, |other| {
            let outer = parts.get(other).filter(|outer| {
                other != number && outer.open_edges == 0 && things[other].contains(&own)
            });
            let corner = soup.point(part.facets[0].corners[0]).lerp(own.centre(), SLACK);
            is_held = is_held
                || outer.is_some_and(|outer| {
                    outer
                        .facets
                        .iter()
                        .map(|facet| crossing(&soup.triangle(facet), corner))
                        .sum::<i32>()
                        > 0
                });
        });
        turned.extend(part.facets.iter().filter(|_| !holds && !is_held).map(|facet| facet.id));
    }
    turned.into_iter().for_each(|facet| soup.turn(facet));
}

/// As a fraction of a part's size.
const SLACK: f64 = 0.01;
