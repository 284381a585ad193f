//! A thin solid behind faces that enclose nothing.
//!
//! Each triangle gets a prism. Neighbours that face roughly the same way form a *chart*, whose
//! prisms all run in one direction: they fit with no gap, and need no wall between them.

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::compile::geometry::{Aabb, HalfSpaces, Plane, Winding};
use crate::compile::surface::{Convex, Facet, FacetId, Sets, Soup};
use crate::compile::tolerance::Tolerances;
use crate::format::ContentFlags;

/// The least cosine between a face's normal and its chart's direction, and so the least fraction of
/// the thickness that lies square behind the face.
const CHART_COSINE: f64 = 0.8;
/// As a fraction of the longest side of a part.
pub const DEFAULT_THICKNESS: f64 = 1e-3;

#[derive(Default)]
pub struct Backing {
    pub solids: Vec<Convex>,
    /// All of its surface but the triangles themselves.
    pub walls: Vec<(Winding, Plane)>,
    /// That of its thickest part.
    pub thickness: f64,
}

impl Backing {
    /// With no `thickness`, each connected part gets one that suits its own size.
    pub fn behind(
        ids: &[FacetId],
        soup: &Soup<'_>,
        thickness: Option<f64>,
        tolerances: &Tolerances,
    ) -> Self {
        let facets = &ids.iter().map(|&id| soup.facet(id)).collect::<Vec<_>>();
        let neighbours = neighbours(facets);
        let directions = chart_directions(facets, &neighbours, soup);
        let normal = |facet: &Facet| facet.plane.map_or(DVec3::ZERO, |plane| plane.normal);
        let mut backing = Self::default();
        let sizes = if thickness.is_none() { sizes_of_parts(facets, soup) } else { Vec::new() };
        for (number, facet) in facets.iter().enumerate() {
            let thickness = thickness
                .unwrap_or_else(|| DEFAULT_THICKNESS * sizes[number])
                .max(tolerances.thinnest_solid);
            backing.thickness = backing.thickness.max(thickness);
            let (triangle, depth) = (soup.triangle(facet), -thickness * directions[number]);
            let is_shared = neighbours[number]
                .map(|other| other.is_some_and(|other| directions[other] == directions[number]));
            backing.add_prism(
                triangle,
                depth,
                [true, false, is_shared[0], is_shared[1], is_shared[2]],
            );
            for (edge, other) in neighbours[number].into_iter().enumerate() {
                if let Some(other) = other.filter(|&other| other > number) {
                    let ends = [triangle[edge], triangle[(edge + 1) % 3]];
                    // Behind a sharp ridge the prisms cross, and what lies between them is in front.
                    let front = normal(facet) + normal(facets[other]);
                    if (directions[number] + directions[other]).dot(front) > 0.0 {
                        backing.seal(ends, [depth, -thickness * directions[other]], tolerances);
                    }
                }
            }
        }
        backing
    }

    /// Where two charts part behind an edge, a ray could slip through the edge itself. A wedge
    /// fills the gap, and runs on a little to fill that behind the corner of a room too.
    fn seal(
        &mut self,
        [from, to]: [DVec3; 2],
        [ours, theirs]: [DVec3; 2],
        tolerances: &Tolerances,
    ) {
        let along = (to - from).normalize();
        let gap = ours.cross(along).normalize_or_zero().dot(theirs);
        if gap > tolerances.probe {
            let overrun = along * ours.length() / 4.0;
            let start = from - overrun;
            let triangle = [start, start + ours / 2.0, start + theirs / 2.0];
            self.add_prism(triangle, to + overrun - start, [false; 5]);
        }
    }

    /// Sweeps a triangle backwards by `depth`. `hidden` is for the top, the bottom, then the sides.
    fn add_prism(&mut self, top: [DVec3; 3], depth: DVec3, hidden: [bool; 5]) {
        let [a, b, c] = top;
        let normal = (b - a).cross(c - a);
        let side = |from: DVec3, to: DVec3| {
            (Winding::from_iter([to, from, from + depth, to + depth]), depth.cross(to - from))
        };
        let bottom = Winding::from_iter([c + depth, b + depth, a + depth]);
        let faces = [
            (Winding::from_iter(top), normal),
            (bottom, -normal),
            side(a, b),
            side(b, c),
            side(c, a),
        ];
        let planes: Option<Vec<_>> =
            faces.iter().map(|(face, normal)| Plane::through(face[0], *normal)).collect();
        let Some(planes) = planes else { return };
        let bounds = Aabb::of_boxes(faces.iter().map(|face| face.0.bounds()));
        let walls = faces.into_iter().zip(&planes).zip(hidden).filter(|(_, is_hidden)| !is_hidden);
        self.walls.extend(walls.map(|(((winding, _), plane), _)| (winding, *plane)));
        self.solids.push(Convex {
            planes: HalfSpaces::new(planes),
            bounds,
            contents: ContentFlags::SOLID,
        });
    }
}

/// For each facet, the longest side of the box round all that it is joined to by edges.
fn sizes_of_parts(facets: &[&Facet], soup: &Soup<'_>) -> Vec<f64> {
    let (mut parts, mut owners) = (Sets::new(facets.len()), FxHashMap::default());
    for (facet, number) in facets.iter().zip(0..) {
        for (from, to) in facet.edges() {
            parts.join(*owners.entry((from.min(to), from.max(to))).or_insert(number), number);
        }
    }
    let roots: Vec<_> = (0..facets.len() as u32).map(|number| parts.root(number)).collect();
    let mut boxes = vec![Aabb::EMPTY; facets.len()];
    for (facet, &root) in facets.iter().zip(&roots) {
        boxes[root] = boxes[root].union(soup.bounds(facet));
    }
    roots.into_iter().map(|root| boxes[root].size().max_element()).collect()
}

/// For each edge of each facet, the one facet that it is paired with along that edge.
fn neighbours(facets: &[&Facet]) -> Vec<[Option<usize>; 3]> {
    let mut neighbours = vec![[None; 3]; facets.len()];
    let mut unpaired: FxHashMap<(u32, u32), (usize, usize)> = FxHashMap::default();
    for (number, facet) in facets.iter().enumerate() {
        for (edge, (from, to)) in facet.edges().into_iter().enumerate() {
            if let Some((other, other_edge)) = unpaired.remove(&(to, from)) {
                neighbours[number][edge] = Some(other);
                neighbours[other][other_edge] = Some(number);
            } else {
                unpaired.insert((from, to), (number, edge));
            }
        }
    }
    neighbours
}

/// Grows charts from the largest faces outwards, and gives each facet the direction of its chart.
fn chart_directions(
    facets: &[&Facet],
    neighbours: &[[Option<usize>; 3]],
    soup: &Soup<'_>,
) -> Vec<DVec3> {
    let area_normal = |facet: &&Facet| Winding::from_iter(soup.triangle(facet)).area_normal();
    let normals: Vec<_> = facets.iter().map(area_normal).collect();
    let mut seeds: Vec<_> = (0..facets.len()).collect();
    seeds.sort_by(|&a, &b| normals[b].length_squared().total_cmp(&normals[a].length_squared()));
    let mut directions = vec![DVec3::ZERO; facets.len()];
    for seed in seeds {
        let direction = normals[seed] / normals[seed].length();
        let mut pending = vec![seed];
        while let Some(number) = pending.pop() {
            if directions[number] == DVec3::ZERO
                && normals[number].normalize().dot(direction) >= CHART_COSINE
            {
                directions[number] = direction;
                pending.extend(neighbours[number].into_iter().flatten());
            }
        }
    }
    directions
}
