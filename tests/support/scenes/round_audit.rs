//! Judges the sweep of a sphere or a capsule by distances alone, to every face of the source.

use absp::UpAxis;
use absp::query::{Hit, Shape};

use super::brute_triangle::BruteTriangle;
use super::reference::Reference;
use super::vector::{AXES, V, add, bounds, boxes_meet, cross, dot, lerp, mul, norm, sub, wide};

/// All within `radius` of the segment from `-axis` to `axis`.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub axis: V,
    pub radius: f64,
}

impl Round {
    /// None for a box.
    pub fn of(shape: Shape, up: UpAxis) -> Option<Self> {
        let (radius, half_height) = match shape {
            Shape::Sphere { radius } => (radius, 0.0),
            Shape::Capsule { radius, half_height } => (radius, half_height),
            _ => return None,
        };
        let axis = mul(AXES[if up == UpAxis::Y { 1 } else { 2 }], half_height.into());
        Some(Self { axis, radius: radius.into() })
    }
}

pub struct RoundAudit<'r> {
    reference: &'r Reference,
    /// For each brush, its faces and those of what the compiler must keep of it.
    faces: Vec<[Vec<BruteTriangle>; 2]>,
}

impl<'r> RoundAudit<'r> {
    pub fn new(reference: &'r Reference) -> Self {
        let faces = reference.brushes.iter().enumerate().map(|(index, brush)| {
            [brush.faces(), reference.sure_part_of(index).map_or(Vec::new(), |rest| rest.faces())]
        });
        Self { reference, faces: faces.collect() }
    }

    pub fn judge(
        &self,
        [start, end]: [V; 2],
        shape: Round,
        hit: Option<Hit>,
    ) -> Result<(), &'static str> {
        let tolerance = self.reference.tolerance;
        let touches = |centre| self.nearest([centre; 2], shape, false) <= shape.radius + tolerance;
        let stop = match hit {
            Some(hit) if hit.start_solid => {
                let may_overlap = touches(start) || !self.reference.is_clear(start, [0.0; 3]);
                return may_overlap.then_some(()).ok_or("starts in solid that is not there");
            }
            Some(hit) => lerp(start, end, hit.fraction.into()),
            None => end,
        };
        self.judge_clear([start, stop], shape)?;
        let Some(hit) = hit else { return Ok(()) };
        let (contact, normal) = (wide(hit.contact), wide(hit.normal));
        // The shape was this far from the contact, along the normal, when it touched.
        let core = add(contact, mul(normal, shape.radius));
        let rim = corners([start, end], shape.axis);
        if !touches(stop) || norm(sub(wide(hit.point), stop)) > tolerance {
            Err("stops where there is no surface")
        } else if self.nearest([contact; 2], Round { axis: [0.0; 3], radius: 0.0 }, false)
            > tolerance
        {
            Err("touches where there is no surface")
        } else if (norm(normal) - 1.0).abs() > 1e-6 || distance_to_sweep(rim, core).0 > tolerance {
            Err("has a normal that does not lead from the contact to the shape's core")
        } else {
            Ok(())
        }
    }

    /// Whether a shape that goes all the way between two centres meets nothing.
    pub fn judge_clear(
        &self,
        way @ [start, end]: [V; 2],
        shape: Round,
    ) -> Result<(), &'static str> {
        self.reference.judge_trace(start, end, [0.0; 3], None)?;
        let is_clear = self.nearest(way, shape, true) >= shape.radius - self.reference.tolerance;
        is_clear.then_some(()).ok_or("sinks into a surface")
    }

    /// The least distance from the core of a moving shape to a face, of those about as near as its
    /// radius. Faces that the compiler may drop are left out if it `must_be_there`.
    fn nearest(&self, way @ [start, end]: [V; 2], shape: Round, must_be_there: bool) -> f64 {
        let (reference, rim) = (self.reference, corners(way, shape.axis));
        let (region, reach) = (bounds(rim), shape.radius + 2.0 * reference.tolerance);
        let half = shape.axis.map(f64::abs);
        let brushes = reference.brushes.iter().zip(&self.faces);
        let brushes = brushes.filter(|(brush, _)| boxes_meet(&brush.bounds, &region, reach));
        let of_brushes = brushes
            .flat_map(|(_, faces)| &faces[usize::from(must_be_there)])
            .map(|face| (None, face));
        let parts = reference.parts.iter().enumerate();
        let of_parts = parts
            .flat_map(|(index, part)| part.triangles.iter().map(move |face| (Some(index), face)));
        let near = of_brushes.chain(of_parts).filter(|(_, face)| {
            boxes_meet(&face.bounds, &region, reach)
                && face.span(start, end, half, 0.0, reach).is_some()
        });
        let distances = near.filter_map(|(part, face)| {
            let (distance, point) = distance_between(rim, face);
            let part = part.filter(|_| must_be_there);
            part.is_none_or(|part| reference.is_surface(part, face, point)).then_some(distance)
        });
        distances.fold(f64::INFINITY, f64::min)
    }
}

/// Of the parallelogram that a segment sweeps.
fn corners([start, end]: [V; 2], axis: V) -> [V; 4] {
    [sub(start, axis), add(start, axis), add(end, axis), sub(end, axis)]
}

/// With the diagonal between its halves.
fn sides(rim: [V; 4]) -> [[V; 2]; 5] {
    [[0, 1], [1, 2], [2, 3], [3, 0], [0, 2]].map(|ends| ends.map(|end| rim[end]))
}

fn halves([a, b, c, d]: [V; 4]) -> impl Iterator<Item = BruteTriangle> {
    [[a, b, c], [a, c, d]].into_iter().filter_map(BruteTriangle::new)
}

fn nearest_on_segment([from, to]: [V; 2], point: V) -> V {
    let along = sub(to, from);
    let share = dot(sub(point, from), along) / dot(along, along).max(f64::MIN_POSITIVE);
    lerp(from, to, share.clamp(0.0, 1.0))
}

fn distance_to_sweep(rim: [V; 4], point: V) -> (f64, V) {
    let to_sides = sides(rim).map(|side| norm(sub(nearest_on_segment(side, point), point)));
    let over =
        halves(rim).filter(|half| half.inset(point) > 0.0).map(|half| half.height(point).abs());
    (to_sides.into_iter().chain(over).fold(f64::INFINITY, f64::min), point)
}

/// With the nearest point of the triangle. Two convex polygons are nearest at a corner of one, or
/// between two edges, unless an edge of one goes through the other.
fn distance_between(rim: [V; 4], face: &BruteTriangle) -> (f64, V) {
    let edges = face.edges().map(<[V; 2]>::from);
    let mut found = Vec::from(face.corners.map(|corner| distance_to_sweep(rim, corner)));
    for side @ [from, to] in sides(rim) {
        found.extend(face.piercing(from, to, 0.0).map(|point| (0.0, point)));
        let below = add(from, mul(face.normal, -face.height(from)));
        found.extend((face.inset(from) >= 0.0).then(|| (face.height(from).abs(), below)));
        for edge @ [a, b] in edges {
            // The edge's line comes nearest the side's where it crosses the plane across their gap.
            let across = cross(sub(to, from), cross(sub(to, from), sub(b, a)));
            let share = dot(across, sub(from, a)) / dot(across, sub(b, a));
            let crossing = share.is_finite().then(|| lerp(a, b, share.clamp(0.0, 1.0)));
            for point in crossing.into_iter().chain([nearest_on_segment(edge, from)]) {
                found.push((norm(sub(nearest_on_segment(side, point), point)), point));
            }
        }
    }
    for half in halves(rim) {
        found.extend(edges.iter().filter_map(|&[a, b]| Some((0.0, half.piercing(a, b, 0.0)?))));
    }
    found.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}
