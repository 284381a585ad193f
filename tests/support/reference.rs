//! Judges answers against the source itself. It looks at every brush and triangle, with no tree.

use absp::compile::{Body, Scene, Substance};

use super::brute_brush::{self, BruteBrush};
use super::brute_triangle::BruteTriangle;
use super::vector::{V, add, bounds, boxes_meet, lerp, mul, wide};

/// What the triangles enclose.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Inside {
    /// They are closed, and solid is where the winding number is positive.
    Objects,
    /// The same, with 1 added for the solid outside a room.
    Room,
    /// They are open, and only their backing is solid.
    Nothing,
    /// Some parts are closed and some open, so points are not judged.
    Unknown,
}

pub struct Reference {
    pub brushes: Vec<BruteBrush>,
    pub triangles: Vec<BruteTriangle>,
    pub inside: Inside,
    pub bounds: [V; 2],
    pub tolerance: f64,
    /// The default backing.
    thickness: f64,
    /// Whether a closed mesh may be lost where it is thinner than a fifth of the tolerance.
    has_knives: bool,
}

const POINT: V = [0.0; 3];

impl Reference {
    pub fn new(
        brushes: Vec<BruteBrush>,
        triangles: Vec<BruteTriangle>,
        inside: Inside,
        passable: &[V],
    ) -> Self {
        let boxes = brushes
            .iter()
            .map(|brush| brush.bounds)
            .chain(triangles.iter().map(|triangle| triangle.bounds));
        let [low, high] = bounds(boxes.flatten().chain(passable.iter().copied()));
        let size = (0..3).map(|i| (high[i] - low[i]).max(high[i]).max(-low[i])).fold(0.0, f64::max);
        let thickness =
            if matches!(inside, Inside::Nothing | Inside::Unknown) { size / 1000.0 } else { 0.0 };
        let (bounds, tolerance) = ([low, high], 1e-5 * size);
        Self { brushes, triangles, inside, bounds, tolerance, thickness, has_knives: false }
    }

    pub fn of_scene(scene: &Scene, inside: Inside) -> Self {
        let (mut brushes, mut passable) = (Vec::new(), Vec::new());
        for brush in &scene.brushes {
            let planes: Vec<_> =
                brush.sides.iter().map(|side| (side.normal, side.distance)).collect();
            match BruteBrush::new(&planes) {
                Some(brute) if brush.substance == Substance::Passable => {
                    passable.extend(brute.bounds)
                }
                brute => brushes.extend(brute),
            }
        }
        let meshes = scene.meshes.iter().filter(|mesh| mesh.body != Body::Passable);
        let triangles = meshes.flat_map(|mesh| {
            mesh.triangles.iter().map(|triangle| {
                triangle.corners.map(|corner| wide(mesh.vertices[corner as usize].position))
            })
        });
        Self::new(brushes, triangles.filter_map(BruteTriangle::new).collect(), inside, &passable)
    }

    /// For scenes whose edges are so sharp that the last of them is too thin to store.
    pub fn with_knives(self) -> Self {
        Self { has_knives: true, ..self }
    }

    fn brushes_near(&self, start: V, end: V, half: V) -> impl Iterator<Item = &BruteBrush> {
        let [low, high] = bounds([start, end]);
        let region = [add(low, mul(half, -1.0)), add(high, half)];
        self.brushes
            .iter()
            .filter(move |brush| boxes_meet(&brush.bounds, &region, 2.0 * self.tolerance))
    }

    fn is_near_triangle(&self, point: V, reach: f64) -> bool {
        self.triangles
            .iter()
            .any(|t| boxes_meet(&t.bounds, &[point; 2], reach) && t.distance(point) <= reach)
    }

    /// Whether a box comes within `grow` of a brush.
    pub fn meets_brush(&self, centre: V, half: V, grow: f64) -> bool {
        self.brushes_near(centre, centre, half).any(|brush| brush.meets(centre, half, grow))
    }

    /// Whether all round a point is in brushes, so that a seam between two counts as solid.
    fn is_deep_in_brushes(&self, point: V) -> bool {
        let near: Vec<_> = self
            .brushes_near(point, point, POINT)
            .filter(|brush| brush.meets(point, POINT, 2.0 * self.tolerance))
            .collect();
        brute_brush::cover_cube(&near, point, self.tolerance)
    }

    /// Whether a point is solid; none if it is so near a surface that either answer will do.
    pub fn contents(&self, point: V) -> Option<bool> {
        if self.is_deep_in_brushes(point) {
            return Some(true);
        }
        if self.meets_brush(point, POINT, self.tolerance)
            || self.is_near_triangle(point, self.tolerance + self.thickness)
        {
            return None;
        }
        self.is_enclosed(point)
    }

    fn is_enclosed(&self, point: V) -> Option<bool> {
        let winding = || self.triangles.iter().map(|triangle| triangle.winding(point)).sum::<f64>();
        match self.inside {
            Inside::Objects => Some(winding() > 0.5),
            Inside::Room => Some(winding() > -0.5),
            Inside::Nothing => Some(false),
            Inside::Unknown => None,
        }
    }

    /// Judges the fraction at which a ray, or a box among brushes alone, is said to stop.
    pub fn judge_trace(
        &self,
        start: V,
        end: V,
        half: V,
        fraction: Option<f64>,
    ) -> Result<(), &'static str> {
        let stop = lerp(start, end, fraction.unwrap_or(1.0));
        if fraction == Some(0.0) && half == POINT {
            return if self.contents(start) == Some(false) {
                Err("starts in solid that is not there")
            } else {
                Ok(())
            };
        }
        if fraction.is_some()
            && !self.meets_brush(stop, half, self.tolerance)
            && !self.is_near_triangle(stop, self.tolerance + self.thickness)
        {
            return Err("stops where there is no surface");
        }
        if fraction == Some(0.0) {
            return Ok(());
        }
        let passes = |brush: &BruteBrush| {
            let is_deep = |(enter, leave): (f64, f64)| {
                self.is_deep_in_brushes(lerp(start, stop, enter.midpoint(leave)))
            };
            brush.span(start, stop, half, -self.tolerance).is_some()
                || brush.span(start, stop, POINT, self.tolerance * 1e-6).is_some_and(is_deep)
        };
        if self.brushes_near(start, stop, half).any(passes) {
            return Err("passes through a brush");
        }
        let region = bounds([start, stop]);
        let is_passed = |triangle: &BruteTriangle| {
            let is_too_thin = |point: V| {
                let behind = add(point, mul(triangle.normal, -self.tolerance / 5.0));
                self.inside != Inside::Nothing && self.is_enclosed(behind) == Some(false)
            };
            let piercing = triangle.piercing(start, stop, self.tolerance);
            piercing.is_some_and(|point| !(self.has_knives && is_too_thin(point)))
        };
        if self.triangles.iter().any(|t| boxes_meet(&t.bounds, &region, 0.0) && is_passed(t)) {
            return Err("passes through a triangle");
        }
        Ok(())
    }
}
