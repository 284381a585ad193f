//! Judges answers against the source itself. It looks at every brush and triangle, with no tree.

use absp::ContentFlags;
use absp::compile::{Body, Brush, Mesh, Scene, Substance};

use super::brute_brush::{self, BruteBrush};
use super::brute_triangle::BruteTriangle;
use super::parts::{self, Kind, Part};
use super::vector::{V, add, bounds, boxes_meet, lerp, mul, sub, wide};

/// A backing is at least this share of its thickness deep.
const LEAST_DEPTH: f64 = 0.8;
/// To be that deep, it leans sideways by no more than this share of its depth.
const MAX_LEAN: f64 = 0.75;
const POINT: V = [0.0; 3];

pub struct Reference {
    pub brushes: Vec<BruteBrush>,
    pub parts: Vec<Part>,
    pub bounds: [V; 2],
    pub tolerance: f64,
    /// The parts that may be lost where they are thinner than a fifth of the tolerance.
    knives: Vec<usize>,
    /// The same for brushes, each with what is left when a tenth is taken off every side.
    blunted: Vec<(usize, Option<BruteBrush>)>,
}

impl Reference {
    /// `passable` points count only towards the level's size.
    pub fn new(
        brushes: Vec<BruteBrush>,
        enclosing: &[[V; 3]],
        sheets: &[[V; 3]],
        passable: &[V],
    ) -> Self {
        let triangles = enclosing.iter().chain(sheets).copied().filter_map(BruteTriangle::new);
        let boxes = brushes.iter().map(|brush| brush.bounds).chain(triangles.map(|t| t.bounds));
        let [low, high] = bounds(boxes.flatten().chain(passable.iter().copied()));
        let size = (0..3).map(|i| (high[i] - low[i]).max(high[i]).max(-low[i])).fold(0.0, f64::max);
        let tolerance = 1e-5 * size;
        let brush_faces: Vec<_> = (brushes.iter().flat_map(BruteBrush::faces))
            .map(|face| (face.area(), add(face.centre(), mul(face.normal, tolerance / 10.0))))
            .collect();
        let parts = parts::find(enclosing, sheets, &brush_faces, tolerance);
        let (knives, blunted) = Default::default();
        Self { brushes, parts, bounds: [low, high], tolerance, knives, blunted }
    }

    /// The world, as version 1 has it.
    pub fn of_scene(scene: &Scene) -> Self {
        let blocks = |brush: &Brush| brush.substance != Substance::Passable;
        Self::of_parts(&scene.brushes, &scene.meshes, blocks, |mesh| mesh.body)
    }

    /// One model as version 2 has it, in which what matches `mask` is solid.
    pub fn of_model(brushes: &[Brush], meshes: &[Mesh], mask: ContentFlags) -> Self {
        let blocks = |brush: &Brush| {
            mask.intersects(match (brush.contents, brush.substance) {
                (Some(contents), _) => contents,
                (None, Substance::Opaque) => ContentFlags::SOLID,
                (None, Substance::SeeThrough) => ContentFlags::WINDOW,
                (None, _) => ContentFlags::NONE,
            })
        };
        let body = |mesh: &Mesh| {
            let contents = mesh.contents.unwrap_or(ContentFlags::SOLID);
            if mask.intersects(contents) { mesh.body } else { Body::Passable }
        };
        Self::of_parts(brushes, meshes, blocks, body).with_thickness(0.0)
    }

    fn of_parts(
        brushes: &[Brush],
        meshes: &[Mesh],
        blocks: impl Fn(&Brush) -> bool,
        body_of: impl Fn(&Mesh) -> Body,
    ) -> Self {
        let (mut solid, mut passable) = (Vec::new(), Vec::new());
        for brush in brushes {
            let planes: Vec<_> =
                brush.sides.iter().map(|side| (side.normal, side.distance)).collect();
            match BruteBrush::new(&planes) {
                Some(brute) if !blocks(brush) => passable.extend(brute.bounds),
                brute => solid.extend(brute),
            }
        }
        let triangles = |body: Body| -> Vec<_> {
            let meshes = meshes.iter().filter(|mesh| body_of(mesh) == body);
            let triangles = meshes.flat_map(|mesh| {
                mesh.triangles.iter().map(|triangle| {
                    triangle.corners.map(|corner| wide(mesh.vertices[corner as usize].position))
                })
            });
            triangles.collect()
        };
        passable.extend(triangles(Body::Passable).as_flattened());
        Self::new(solid, &triangles(Body::Enclosed), &triangles(Body::Sheet), &passable)
    }

    /// In place of the default backing. With zero, open parts stop traces and hold no solid.
    pub fn with_thickness(mut self, thickness: f64) -> Self {
        let backed =
            self.parts.iter_mut().filter(|part| matches!(part.kind, Kind::Open | Kind::Flat));
        backed.for_each(|part| part.depths = [thickness; 2]);
        self
    }

    /// Lets each solid that has a knife's edge lose the last of it, which is too thin to store.
    /// Other solids are judged as strictly as before.
    pub fn excusing_knife_edges(self) -> Self {
        let knives = (0..self.parts.len()).filter(|&i| self.parts[i].has_knife_edge()).collect();
        let blunted = (self.brushes.iter().enumerate())
            .filter(|(_, brush)| brush.has_edge_sharper_than(parts::KNIFE_ANGLE))
            .map(|(index, brush)| (index, brush.shrunk(self.tolerance / 10.0)))
            .collect();
        Self { knives, blunted, ..self }
    }

    pub fn triangles(&self) -> impl Iterator<Item = &BruteTriangle> {
        self.parts.iter().flat_map(|part| &part.triangles)
    }

    /// The triangles that are near a region or have backing near it, with the index of their part.
    fn triangles_near(&self, region: [V; 2]) -> impl Iterator<Item = (usize, &BruteTriangle)> {
        let is_near = move |part: &Part, bounds: &[V; 2]| {
            boxes_meet(bounds, &region, part.depths[1] + 2.0 * self.tolerance)
        };
        let parts =
            self.parts.iter().enumerate().filter(move |(_, part)| is_near(part, &part.bounds));
        parts.flat_map(move |(index, part)| {
            part.triangles.iter().filter(move |t| is_near(part, &t.bounds)).map(move |t| (index, t))
        })
    }

    fn brushes_near(&self, region: [V; 2]) -> impl Iterator<Item = (usize, &BruteBrush)> {
        let brushes = self.brushes.iter().enumerate();
        brushes.filter(move |(_, brush)| boxes_meet(&brush.bounds, &region, 2.0 * self.tolerance))
    }

    /// Whether a box comes within `grow` of a brush.
    pub fn meets_brush(&self, centre: V, half: V, grow: f64) -> bool {
        self.brushes_near(swept(centre, centre, half))
            .any(|(_, brush)| brush.meets(centre, half, grow))
    }

    /// Whether a box or a point is within the tolerance of a brush, of a triangle, or of where a
    /// backing may be: behind an open face, and no farther from it than the thickness.
    fn may_touch(&self, centre: V, half: V) -> bool {
        let touches = |(part, triangle): (usize, &BruteTriangle)| {
            let depth = self.parts[part].depths[1];
            if half == POINT {
                triangle.height(centre) <= self.tolerance
                    && triangle.distance(centre) <= depth + self.tolerance
            } else {
                triangle.span(centre, centre, half, depth, self.tolerance).is_some()
            }
        };
        self.meets_brush(centre, half, self.tolerance)
            || self.triangles_near(swept(centre, centre, half)).any(touches)
    }

    /// Whether a box is clear of every surface by the tolerance, and in no solid.
    pub fn is_clear(&self, centre: V, half: V) -> bool {
        !self.may_touch(centre, half) && !self.is_enclosed(centre)
    }

    /// Whether all round a point is in brushes, so that a seam between two counts as solid.
    fn is_deep_in_brushes(&self, point: V) -> bool {
        let near: Vec<_> = (self.brushes_near([point; 2]).map(|(_, brush)| brush))
            .filter(|brush| brush.meets(point, POINT, 2.0 * self.tolerance))
            .collect();
        brute_brush::cover_cube(&near, point, self.tolerance)
    }

    /// Whether a point is where a face's backing must be, whichever way that leans.
    fn is_deep_in_backing(&self, part: usize, triangle: &BruteTriangle, point: V) -> bool {
        let depth = -triangle.height(point);
        self.parts[part].kind == Kind::Open
            && (self.tolerance..LEAST_DEPTH * self.parts[part].depths[0] - self.tolerance)
                .contains(&depth)
            && triangle.inset(point) > MAX_LEAN * (depth + self.tolerance) + self.tolerance
    }

    /// Whether a point is solid; none if either answer will do, near a surface or in a backing's rim.
    pub fn contents(&self, point: V) -> Option<bool> {
        let near = || self.triangles_near([point; 2]);
        if self.is_deep_in_brushes(point)
            || near().any(|(part, triangle)| self.is_deep_in_backing(part, triangle, point))
        {
            return Some(true);
        }
        let is_on_closed_part = near().any(|(part, triangle)| {
            self.parts[part].kind != Kind::Open && triangle.distance(point) <= self.tolerance
        });
        if !is_on_closed_part && self.is_enclosed(point) {
            return Some(true);
        }
        (!self.may_touch(point, POINT)).then_some(false)
    }

    /// Whether a point is in an object and not in its cavity, or is outside every room.
    fn is_enclosed(&self, point: V) -> bool {
        let of = |kind: Kind| self.parts.iter().filter(move |part| part.kind == kind);
        let is_outside_rooms =
            of(Kind::Room).next().is_some() && of(Kind::Room).all(|room| room.winding(point) >= 0);
        let objects = of(Kind::Object).chain(of(Kind::Cavity)).map(|part| part.winding(point));
        objects.sum::<i32>() + i32::from(is_outside_rooms) > 0
    }

    /// Judges the fraction at which a box is said to stop. A ray is a box of no size.
    pub fn judge_trace(
        &self,
        start: V,
        end: V,
        half: V,
        fraction: Option<f64>,
    ) -> Result<(), &'static str> {
        if fraction == Some(0.0) {
            return if self.is_clear(start, half) {
                Err("starts in solid that is not there")
            } else {
                Ok(())
            };
        }
        let stop = lerp(start, end, fraction.unwrap_or(1.0));
        if fraction.is_some() && !self.may_touch(stop, half) {
            return Err("stops where there is no surface");
        }
        let region = swept(start, stop, half);
        if self.brushes_near(region).any(|(index, _)| self.passes_brush(index, start, stop, half)) {
            return Err("passes through a brush");
        }
        for (part, triangle) in self.triangles_near(region) {
            if self.passes_triangle(part, triangle, start, stop, half) {
                return Err("passes through a triangle");
            }
            let floor = triangle.crossing(
                start,
                stop,
                2.0 * self.tolerance - LEAST_DEPTH * self.parts[part].depths[0],
            );
            if floor.is_some_and(|point| self.is_deep_in_backing(part, triangle, point)) {
                return Err("passes through a backing");
            }
        }
        // Wholly inside a part, it would meet no triangle.
        if self.contents(start) == Some(true) {
            return Err("passes out of the solid that it starts in");
        }
        Ok(())
    }

    fn passes_brush(&self, index: usize, start: V, stop: V, half: V) -> bool {
        let brush = &self.brushes[index];
        let sinks_in = match self.blunted.iter().find(|blunted| blunted.0 == index) {
            Some((_, rest)) => {
                rest.as_ref().and_then(|rest| rest.span(start, stop, half, -0.9 * self.tolerance))
            }
            None => brush.span(start, stop, half, -self.tolerance),
        };
        let is_deep = |(enter, leave): (f64, f64)| {
            self.is_deep_in_brushes(lerp(start, stop, enter.midpoint(leave)))
        };
        sinks_in.is_some()
            || brush.span(start, stop, POINT, self.tolerance * 1e-6).is_some_and(is_deep)
    }

    /// Whether the compiler must keep a part's triangle at a point of it.
    pub fn is_surface(&self, part: usize, triangle: &BruteTriangle, point: V) -> bool {
        let least = self.tolerance / 5.0;
        let is_solid_behind = || self.is_enclosed(add(point, mul(triangle.normal, -least)));
        if self.knives.contains(&part) {
            is_solid_behind() && !self.parts[part].is_blade_at(point, least)
        } else {
            // Where two rooms or cavities overlap, the walls of each are gone from the other.
            !matches!(self.parts[part].kind, Kind::Room | Kind::Cavity) || is_solid_behind()
        }
    }

    /// As much of a brush as the compiler must keep.
    pub fn sure_part_of(&self, brush: usize) -> Option<&BruteBrush> {
        let blunted = self.blunted.iter().find(|blunted| blunted.0 == brush);
        blunted.map_or(Some(&self.brushes[brush]), |(_, rest)| rest.as_ref())
    }

    fn passes_triangle(
        &self,
        part: usize,
        triangle: &BruteTriangle,
        start: V,
        stop: V,
        half: V,
    ) -> bool {
        let is_surface = |point| self.is_surface(part, triangle, point);
        if triangle.piercing(start, stop, self.tolerance).is_some_and(is_surface) {
            return true;
        }
        triangle.span(start, stop, half, 0.0, -self.tolerance).is_some_and(|(enter, leave)| {
            [0.5, 0.0, 1.0, 0.25, 0.75].into_iter().any(|share| {
                let centre = lerp(start, stop, enter + share * (leave - enter));
                triangle.point_in_box(centre, half).is_some_and(is_surface)
            })
        })
    }
}

/// The bounds of a moving box.
fn swept(start: V, end: V, half: V) -> [V; 2] {
    let [low, high] = bounds([start, end]);
    [sub(low, half), add(high, half)]
}
