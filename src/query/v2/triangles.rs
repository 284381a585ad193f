//! A collider's triangles: the one at a hit, those in a box, and the surface of all that blocks.

use alloc::vec::Vec;

use super::bvh;
use super::collider::Collider;
use super::model::Model;
use crate::format::{Bounds, MaterialId, PolygonId, TOLERANCE, TriangleId};
use crate::level::{EntityRef, TriangleSide};
use crate::query::boundary::{TooIntricate, visit_boundary};
use crate::query::hit::{BodyId, Hit};
use crate::query::math::{advance, all_finite, largest, narrow, unit};
use crate::query::path::Path;
use crate::query::shape::Hull;
use crate::query::sweep::Facet;
use crate::query::tolerance::CELL_SHRINK;
use crate::query::view::View;
use crate::vector::{Vector, cross, dot, sub, widen};

/// What is drawn at a [`Hit`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfacePoint {
    /// The model or the placement that has it.
    pub body: BodyId,
    /// The triangle, of the hit's polygon.
    pub triangle: TriangleId,
    /// The side that was met.
    pub side: TriangleSide,
    /// The barycentric weight of each of its corners, to blend any other attribute with.
    pub weights: [f32; 3],
    /// The texture coordinates (UV).
    pub uv: [f32; 2],
    /// The unit normal that shades it, turned with its model. It may differ from the hit's.
    pub normal: [f32; 3],
}

/// A drawn triangle of one of a [`Collider`]'s models.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawnTriangle {
    /// Its corners where its model is now, anticlockwise from the front.
    pub corners: [[f32; 3]; 3],
    /// Which triangle of the level it is.
    pub triangle: TriangleId,
    /// Its polygon.
    pub polygon: PolygonId,
    /// The material of that polygon.
    pub material: Option<MaterialId>,
    /// The model or the placement that has it.
    pub body: BodyId,
}

impl<'l> Collider<'l> {
    /// The triangle and the texture coordinates at one of this collider's hits. None if the hit has
    /// no drawn polygon.
    ///
    /// ```
    /// # let bytes = include_bytes!("../../../spec/conformance/v2/valid/pool.absp");
    /// # let level = absp::Level::from_bytes(bytes)?;
    /// let world = level.world();
    /// let hit = world.cast_ray([64.0, 32.0, 48.0], [64.0, 32.0, -16.0]).unwrap();
    /// let surface = world.surface_at(&hit).unwrap();
    /// assert_eq!(surface.weights.iter().sum::<f32>(), 1.0);
    /// assert_eq!(world.entity_at(&hit).unwrap().class(), "worldspawn");
    /// # Ok::<(), absp::Fault>(())
    /// ```
    pub fn surface_at(self, hit: &Hit) -> Option<SurfacePoint> {
        let (raw, frame) = (self.fixed.raw, self.placement_of(hit.body).map(|one| one.frame()));
        let point =
            frame.map_or(widen(hit.contact), |frame| frame.stored_point(widen(hit.contact)));
        let nearest = raw.polygons.get(hit.polygon?.index())?.triangles.range().map(|index| {
            let corners = raw.positions(&raw.triangles[index]).map(|at| sub(widen(at), point));
            let weights = weights_nearest_origin(corners);
            let gap = blend(corners, weights);
            (dot(gap, gap), index, weights)
        });
        let (_, index, weights) = nearest.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(self.surface(hit.body, index, weights, widen(hit.normal)))
    }

    /// What an eye at `start` sees first on the way to `end`, whatever the mask, and at what fraction
    /// of the way. It sees through a face from behind, unless that is two-sided.
    pub fn first_drawn(self, start: [f32; 3], end: [f32; 3]) -> Option<(f32, SurfacePoint)> {
        let ends = Some([start, end]).filter(|ends| all_finite(ends))?.map(widen);
        let fixed = self.fixed().and_then(|view| first_drawn(view, BodyId::Fixed, ends));
        let placed = self.placed_near(Hull::POINT.moving(start, end));
        let all = fixed
            .into_iter()
            .chain(placed.filter_map(|(body, view)| first_drawn(&view, body, ends)));
        let (fraction, body, index, weights) = all.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((fraction as f32, self.surface(body, index, weights, sub(ends[0], ends[1]))))
    }

    /// `outward` points to the side that was met.
    fn surface(self, body: BodyId, index: usize, weights: Vector, outward: Vector) -> SurfacePoint {
        let (raw, frame) = (self.fixed.raw, self.placement_of(body).map(|one| one.frame()));
        let vertices = raw.triangles[index].corners.map(|corner| &raw.vertices[corner as usize]);
        let [u, v, _] = narrow(blend(vertices.map(|at| widen([at.uv[0], at.uv[1], 0.0])), weights));
        let normal = unit(blend(vertices.map(|vertex| widen(vertex.normal)), weights));
        let [a, b, c] = vertices.map(|vertex| widen(vertex.position));
        let front = cross(sub(b, a), sub(c, a));
        let is_back = dot(frame.map_or(front, |frame| frame.direction(front)), outward) < 0.0;
        SurfacePoint {
            body,
            triangle: TriangleId(index as u32),
            side: if is_back { TriangleSide::Back } else { TriangleSide::Front },
            weights: narrow(weights),
            uv: [u, v],
            normal: narrow(frame.map_or(normal, |frame| frame.direction(normal))),
        }
    }

    /// The entity whose model was hit: in a compiled level, `worldspawn` for the world. An actor
    /// has none. It looks through the entities in turn.
    pub fn entity_at(self, hit: &Hit) -> Option<EntityRef<'l>> {
        let model = Some(hit.model).filter(|_| !matches!(hit.body, BodyId::Actor(_)))?;
        self.level.entities().find(|entity| entity.model() == Some(model))
    }

    /// The drawn triangles that reach into a box or touch it, whatever the mask: those that a
    /// decal there may lie on.
    pub fn drawn_triangles_in(self, bounds: Bounds) -> Vec<DrawnTriangle> {
        let mut found = Vec::new();
        if let Some((view, region)) = self.fixed().zip(within(bounds, self.fixed.model.bounds)) {
            push_drawn(view, BodyId::Fixed, region, &mut found);
        }
        for (body, view) in self.placed_where(|one| within(bounds, one.bounds()).is_some()) {
            within(bounds, view.bounds)
                .into_iter()
                .for_each(|region| push_drawn(&view, body, region, &mut found));
        }
        found
    }

    /// The surface of all that blocks, for a physics engine or a navigation mesh. It has what is
    /// not drawn, such as clip, and each sheet once. Placed models are where they are now, and
    /// actors are left out.
    ///
    /// A volume's triangles run anticlockwise from outside. They have T-junctions, and those of a
    /// surface with no end stop at four times the model's largest coordinate.
    ///
    /// # Errors
    /// When a tree has far more surface than any compiled one of its size.
    pub fn blocking_triangles(self) -> Result<Vec<[[f32; 3]; 3]>, TooIntricate> {
        let mut found = Vec::new();
        self.fixed().into_iter().try_for_each(|view| push_blocking(view, &mut found))?;
        self.placed_where(|_| true).try_for_each(|(_, view)| push_blocking(&view, &mut found))?;
        Ok(found)
    }
}

fn blend(corners: [Vector; 3], weights: Vector) -> Vector {
    (0..3).fold([0.0; 3], |sum, index| advance(sum, corners[index], weights[index]))
}

/// Of the point of a triangle that is nearest the origin.
fn weights_nearest_origin(corners @ [a, b, c]: [Vector; 3]) -> Vector {
    let normal = cross(sub(b, a), sub(c, a));
    let areas = [(b, c), (c, a), (a, b)].map(|(from, to)| dot(normal, cross(from, to)));
    let total = dot(areas, [1.0; 3]);
    if total > 0.0 && areas.iter().all(|&area| area >= 0.0) {
        return areas.map(|area| area / total);
    }
    let on_edges = [0, 1, 2].map(|from| {
        let (to, mut weights) = ((from + 1) % 3, [0.0; 3]);
        let edge = sub(corners[to], corners[from]);
        let along = -dot(corners[from], edge) / dot(edge, edge).max(f64::MIN_POSITIVE);
        (weights[from], weights[to]) = (1.0 - along.clamp(0.0, 1.0), along.clamp(0.0, 1.0));
        let gap = blend(corners, weights);
        (dot(gap, gap), weights)
    });
    on_edges.into_iter().fold(on_edges[0], |best, next| if next.0 < best.0 { next } else { best }).1
}

/// The part of a box that is near a model, as a shape that does not move. It is a hair larger, so that
/// touching counts. None if there is no such part, or the box has a NaN.
fn within(Bounds { min, max }: Bounds, model: Bounds) -> Option<Path> {
    let (mut region, margin) = (Path::of_ray([[0.0; 3]; 2], 0.0, 0.0), model.tolerance());
    for axis in 0..3 {
        let (a, b) = (f64::from(min[axis]), f64::from(max[axis]));
        let low = a.min(b).max(f64::from(model.min[axis]) - margin);
        let high = a.max(b).min(f64::from(model.max[axis]) + margin);
        if a.is_nan() || b.is_nan() || low > high {
            return None;
        }
        (region.origin[axis], region.half[axis]) =
            (low.midpoint(high), (high - low) / 2.0 + CELL_SHRINK * margin / TOLERANCE);
    }
    Some(region)
}

/// The fraction, the body, the triangle and the weights of its corners.
fn first_drawn(
    view: &impl Model,
    body: BodyId,
    ends: [Vector; 2],
) -> Option<(f64, BodyId, usize, Vector)> {
    let (raw, model) = (view.stored().raw, view.stored().model);
    let ends @ [start, end] =
        ends.map(|at| view.frame().map_or(at, |frame| frame.stored_point(at)));
    let (mut path, motion, mut first) = (Path::of_ray(ends, 0.0, 1.0), sub(end, start), None);
    for root in [model.faces, model.sheets].into_iter().filter(|&root| root >= 0) {
        bvh::along(&raw.bvh, root, &mut path, |path, id| {
            let polygon = &raw.polygons[id.index()];
            let is_two_sided = polygon
                .material_id()
                .is_some_and(|id| raw.materials[id.index()].flags.is_two_sided());
            for index in polygon.triangles.range().filter(|_| polygon.is_drawn()) {
                let [a, b, c] =
                    raw.positions(&raw.triangles[index]).map(|at| sub(widen(at), start));
                // Two triangles get opposite volumes for their shared edge, so no ray slips between.
                let volumes =
                    [(b, c), (c, a), (a, b)].map(|(from, to)| dot(motion, cross(from, to)));
                let total = dot(volumes, [1.0; 3]);
                let (weights, fraction) =
                    (volumes.map(|volume| volume / total), dot(a, cross(b, c)) / total);
                if (total < 0.0 || is_two_sided)
                    && weights.iter().all(|&weight| weight >= 0.0)
                    && (0.0..=path.until).contains(&fraction)
                {
                    (first, path.until) = (Some((fraction, body, index, weights)), fraction);
                }
            }
        });
    }
    first
}

fn push_drawn(view: &impl Model, body: BodyId, region: Path, found: &mut Vec<DrawnTriangle>) {
    let (raw, model, frame) = (view.stored().raw, view.stored().model, view.frame());
    for root in [model.faces, model.sheets].into_iter().filter(|&root| root >= 0) {
        let mut stored = frame.map_or(region, |frame| frame.stored_path(&region));
        bvh::along(&raw.bvh, root, &mut stored, |_, id| {
            let polygon = &raw.polygons[id.index()];
            for index in polygon.triangles.range().filter(|_| polygon.is_drawn()) {
                let corners = raw.positions(&raw.triangles[index]).map(widen);
                let corners = corners.map(|at| frame.map_or(at, |frame| frame.point(at)));
                if Facet::of_triangle(corners, region.origin).met_by(&region, 0.0).is_some() {
                    let (triangle, material) = (TriangleId(index as u32), polygon.material_id());
                    found.push(DrawnTriangle {
                        corners: corners.map(narrow),
                        triangle,
                        polygon: id,
                        material,
                        body,
                    });
                }
            }
        });
    }
}

fn push_blocking(view: &impl Model, found: &mut Vec<[[f32; 3]; 3]>) -> Result<(), TooIntricate> {
    let (stored, frame) = (view.stored(), view.frame());
    let mut push = |corners: [Vector; 3]| {
        let corners = corners.map(|at| narrow(frame.map_or(at, |frame| frame.point(at))));
        let [a, b, c] = corners.map(widen);
        found.extend((largest(cross(sub(b, a), sub(c, a))) > 0.0).then_some(corners));
    };
    let reach = 2.0 * stored.extent();
    visit_boundary(
        stored,
        reach,
        |contents| contents.is_empty(),
        |piece| {
            let corners = piece.corners;
            for index in (2..corners.len()).filter(|_| !piece.is_thin) {
                let [a, b, c] = [corners[0], corners[index - 1], corners[index]];
                push(if piece.sides[0] { [a, b, c] } else { [a, c, b] });
            }
        },
    )?;
    stored.visit_all_sheets(|sheet| push(sheet.corners));
    Ok(())
}
