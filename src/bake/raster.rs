//! Triangles among texels. A texel's centre is at whole coordinates.

use glam::{IVec2, Vec2, Vec3};

/// So little of a texel that a filter gives it no weight.
pub const HAIR: f32 = 1.0 / 256.0;

/// Visits each texel that a bilinear filter may read for a point of a triangle, within `low` and `high`.
pub fn visit_texels(corners: [Vec2; 3], [low, high]: [IVec2; 2], mut visit: impl FnMut(IVec2)) {
    let [a, b, c] = corners;
    let low = (a.min(b).min(c) + HAIR).floor().as_ivec2().clamp(low, high);
    let high = (a.max(b).max(c) - HAIR).ceil().as_ivec2().clamp(low, high);
    let turn = if (b - a).perp_dot(c - a) < 0.0 { -1.0 } else { 1.0 };
    for y in low.y..=high.y {
        let (mut first, mut last) = (low.x as f32, high.x as f32);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            // The square that a texel lights must reach the inner side of each edge.
            let edge = (to - from) * turn;
            let room = edge.x * (y as f32 - from.y) + edge.abs().element_sum();
            if edge.y > 0.0 {
                last = last.min(from.x + room / edge.y);
            } else if edge.y < 0.0 {
                first = first.max(from.x + room / edge.y);
            }
        }
        (first.ceil() as i32..=last.floor() as i32).for_each(|x| visit(IVec2::new(x, y)));
    }
}

/// The barycentric weights of a triangle's nearest point, and the square of the distance to that.
#[inline]
pub fn nearest_on(corners: [Vec2; 3], point: Vec2) -> (Vec3, f32) {
    let spokes @ [a, b, c] = [corners[0] - point, corners[1] - point, corners[2] - point];
    let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let weights = areas / areas.element_sum();
    if weights.cmpge(Vec3::ZERO).all() && weights.is_finite() {
        return (weights, 0.0);
    }
    let mut nearest = (Vec3::X, f32::INFINITY);
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        let edge = spokes[to] - spokes[from];
        let along = (-spokes[from].dot(edge) / edge.length_squared().max(f32::MIN_POSITIVE))
            .clamp(0.0, 1.0);
        let distance = (spokes[from] + edge * along).length_squared();
        if distance < nearest.1 {
            nearest = (Vec3::AXES[from] * (1.0 - along) + Vec3::AXES[to] * along, distance);
        }
    }
    nearest
}

#[inline]
pub fn blend([a, b, c]: [Vec3; 3], weights: Vec3) -> Vec3 {
    a * weights.x + b * weights.y + c * weights.z
}
