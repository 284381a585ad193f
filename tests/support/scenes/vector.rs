//! Vector arithmetic for the references, which share no code with the crate.

pub type V = [f64; 3];

pub const AXES: [V; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

pub fn add(a: V, b: V) -> V {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

pub fn sub(a: V, b: V) -> V {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

pub fn mul(a: V, k: f64) -> V {
    [a[0] * k, a[1] * k, a[2] * k]
}

pub fn dot(a: V, b: V) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn cross(a: V, b: V) -> V {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

pub fn norm(a: V) -> f64 {
    dot(a, a).sqrt()
}

pub fn unit(a: V) -> V {
    a.map(|value| value / norm(a))
}

pub fn lerp(a: V, b: V, t: f64) -> V {
    add(a, mul(sub(b, a), t))
}

pub fn wide(a: [f32; 3]) -> V {
    a.map(f64::from)
}

pub fn narrow(a: V) -> [f32; 3] {
    a.map(|value| value as f32)
}

pub fn mean(points: &[V]) -> V {
    mul(points.iter().copied().fold([0.0; 3], add), 1.0 / points.len() as f64)
}

/// The lowest and the highest corner.
pub fn bounds(points: impl IntoIterator<Item = V>) -> [V; 2] {
    points.into_iter().fold([[f64::MAX; 3], [f64::MIN; 3]], |[low, high], p| {
        [[0, 1, 2].map(|i| low[i].min(p[i])), [0, 1, 2].map(|i| high[i].max(p[i]))]
    })
}

/// Whether two boxes come within `gap` of each other.
pub fn boxes_meet(a: &[V; 2], b: &[V; 2], gap: f64) -> bool {
    (0..3).all(|i| a[0][i] <= b[1][i] + gap && b[0][i] <= a[1][i] + gap)
}
