//! One convex brush, by brute force: corners from every three planes, and separating axes.

use super::brute_triangle::BruteTriangle;
use super::vector::{V, add, bounds, cross, dot, mean, mul, norm, sub, unit};

pub struct BruteBrush {
    pub corners: Vec<V>,
    pub bounds: [V; 2],
    /// Unit directions, each with how far the brush reaches along it: its own planes, and every
    /// bevel that a box needs.
    limits: Vec<(V, f64)>,
    planes: Vec<(V, f64)>,
}

impl BruteBrush {
    /// From planes `normal . p <= distance`. None if they have fewer than four corners.
    pub fn new(planes: &[(V, f64)]) -> Option<Self> {
        let planes: Vec<_> = planes
            .iter()
            .map(|&(normal, distance)| (unit(normal), distance / norm(normal)))
            .collect();
        let slack = 1e-10 * planes.iter().map(|plane| plane.1.abs()).fold(0.0, f64::max);
        let mut corners: Vec<V> = Vec::new();
        let mut directions = vec![[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        for (index, &(a, at_a)) in planes.iter().enumerate() {
            for &(b, at_b) in &planes[..index] {
                let edge = cross(a, b);
                let mut is_edge = false;
                for &(c, at_c) in planes.iter().filter(|plane| dot(edge, plane.0).abs() > 1e-7) {
                    let sum =
                        add(add(mul(cross(b, c), at_a), mul(cross(c, a), at_b)), mul(edge, at_c));
                    let corner = mul(sum, 1.0 / dot(edge, c));
                    if planes
                        .iter()
                        .all(|&(normal, distance)| dot(normal, corner) <= distance + slack)
                    {
                        is_edge = true;
                        if corners.iter().all(|&known| norm(sub(known, corner)) > slack) {
                            corners.push(corner);
                        }
                    }
                }
                if is_edge {
                    let bevels = [0, 1, 2].map(|axis| cross(unit(edge), directions[axis]));
                    directions
                        .extend(bevels.into_iter().filter(|&bevel| norm(bevel) > 1e-9).map(unit));
                }
            }
        }
        let reach = |direction: V| {
            (
                direction,
                corners.iter().map(|&corner| dot(direction, corner)).fold(f64::MIN, f64::max),
            )
        };
        let bevels =
            directions.iter().flat_map(|&direction| [direction, mul(direction, -1.0)]).map(reach);
        let limits = planes.iter().copied().chain(bevels).collect();
        (corners.len() >= 4).then(|| Self {
            bounds: bounds(corners.iter().copied()),
            corners,
            limits,
            planes,
        })
    }

    /// With every side moved in. None if nothing is left.
    pub fn shrunk(&self, by: f64) -> Option<Self> {
        let planes = self.planes.iter().map(|&(normal, distance)| (normal, distance - by));
        Self::new(&planes.collect::<Vec<_>>())
    }

    fn corners_on(&self, (normal, distance): (V, f64)) -> Vec<V> {
        let is_on = |&corner: &V| distance - dot(normal, corner) <= 1e-9 * (norm(corner) + 1.0);
        self.corners.iter().copied().filter(is_on).collect()
    }

    /// Its surface, as a fan round the middle of each side.
    pub fn faces(&self) -> Vec<BruteTriangle> {
        let mut faces = Vec::new();
        for &plane in &self.planes {
            let mut ring = self.corners_on(plane);
            let Some(&first) = ring.first() else { continue };
            let middle = mean(&ring);
            let angle = |&corner: &V| {
                let (from, to) = (sub(first, middle), sub(corner, middle));
                dot(plane.0, cross(from, to)).atan2(dot(from, to))
            };
            ring.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
            let edges = ring.iter().zip(ring.iter().cycle().skip(1));
            faces.extend(edges.filter_map(|(&from, &to)| BruteTriangle::new([middle, from, to])));
        }
        faces
    }

    /// Whether two sides that share a corner are within `angle` of lying back to back.
    pub fn has_edge_sharper_than(&self, angle: f64) -> bool {
        let meet =
            |a, b| self.corners_on(a).iter().any(|corner| self.corners_on(b).contains(corner));
        let is_sharp = |a: (V, f64), b: (V, f64)| -dot(a.0, b.0) > angle.cos() && meet(a, b);
        self.planes.iter().any(|&a| self.planes.iter().any(|&b| is_sharp(a, b)))
    }

    /// The fractions between which a moving box meets the brush, when that is grown by `grow`.
    pub fn span(&self, start: V, end: V, half: V, grow: f64) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for &(direction, reach) in &self.limits {
            let reach = reach + grow + dot(direction.map(f64::abs), half);
            let (first, last) = (dot(direction, start) - reach, dot(direction, end) - reach);
            match (first > 0.0, last > 0.0) {
                (true, true) => return None,
                (true, false) => enter = enter.max(first / (first - last)),
                (false, true) => leave = leave.min(first / (first - last)),
                (false, false) => {}
            }
        }
        (enter <= leave).then_some((enter, leave))
    }

    pub fn meets(&self, centre: V, half: V, grow: f64) -> bool {
        self.span(centre, centre, half, grow).is_some()
    }
}

/// Whether brushes together fill the cube that reaches `radius` from `centre`. It takes each away
/// in turn, and looks for a piece that is left. Cracks under 1/30000 of the radius are not seen.
pub fn cover_cube(brushes: &[&BruteBrush], centre: V, radius: f64) -> bool {
    const CRACK: f64 = 1e-5;
    let local = |brush: &&BruteBrush| -> Vec<_> {
        let planes = brush
            .planes
            .iter()
            .map(|&(normal, distance)| (normal, (distance - dot(normal, centre)) / radius));
        planes.filter(|plane| plane.1 < 2.0).collect()
    };
    let brushes: Vec<_> = brushes.iter().map(local).collect();
    if brushes.is_empty() || brushes.iter().any(Vec::is_empty) {
        return !brushes.is_empty();
    }
    // Most cubes that are not filled show it at a corner.
    let is_filled = |corner: V| {
        let holds = |&(normal, distance): &(V, f64)| dot(normal, corner) <= distance + 3.0 * CRACK;
        brushes.iter().any(|planes| planes.iter().all(holds))
    };
    if !(0..8).all(|bits| is_filled([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 })))
    {
        return false;
    }
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let cube: Vec<_> =
        axes.into_iter().flat_map(|axis| [(axis, 1.0), (mul(axis, -1.0), 1.0)]).collect();
    let mut pieces = vec![(cube, 0)];
    while let Some((mut piece, taken)) = pieces.pop() {
        let Some(planes) = brushes.get(taken) else { return false };
        let grown: Vec<_> =
            planes.iter().map(|&(normal, distance)| (normal, distance + CRACK)).collect();
        if !has_a_point(&[&piece[..], &grown].concat()) {
            pieces.push((piece, taken + 1));
            continue;
        }
        for (normal, distance) in grown {
            let outside = [&piece[..], &[(mul(normal, -1.0), -distance - CRACK)]].concat();
            if has_a_point(&outside) {
                pieces.push((outside, taken + 1));
                piece.push((normal, distance));
            }
        }
    }
    true
}

/// A bounded region that has a point has an edge, which lies where two of its planes meet.
fn has_a_point(planes: &[(V, f64)]) -> bool {
    let has_edge = |(a, at_a): (V, f64), (b, at_b): (V, f64)| {
        let along = cross(a, b);
        let through = mul(
            add(mul(cross(b, along), at_a), mul(cross(along, a), at_b)),
            1.0 / dot(along, along),
        );
        let narrow = |(low, high): (f64, f64), &(normal, distance): &(V, f64)| {
            let limit =
                (distance + 1e-9 - dot(normal, through)) / dot(normal, along).abs().max(1e-30);
            let span = if dot(normal, along) > 0.0 {
                (low, high.min(limit))
            } else {
                (low.max(-limit), high)
            };
            (span.0 <= span.1).then_some(span)
        };
        dot(along, along) > 1e-12 && planes.iter().try_fold((-1e7, 1e7), narrow).is_some()
    };
    (0..planes.len())
        .rev()
        .any(|index| planes[..index].iter().any(|&other| has_edge(planes[index], other)))
}
