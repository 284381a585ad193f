//! The pieces that glowing surfaces are cut into, and the exact light of one from close by.

use glam::Vec3;
use smallvec::SmallVec;

/// Convex, and anticlockwise from the front.
pub type Polygon = SmallVec<[Vec3; 6]>;

/// Further off than this many of its radii, a panel is as good as a disc.
const NEAR: f32 = 5.0;

pub struct Panel {
    pieces: Vec<(Vec3, Polygon)>,
    area: f32,
    pub near: f32,
}

/// The centre of a polygon, and its area.
pub fn measure(polygon: &[Vec3]) -> (Vec3, f32) {
    let fan = polygon.windows(2).skip(1).map(|edge| [edge[0] - polygon[0], edge[1] - polygon[0]]);
    let (moment, area) = fan.fold((Vec3::ZERO, 0.0), |(moment, area), [a, b]| {
        let own = a.cross(b).length() / 2.0;
        (moment + (a + b) * own, area + own)
    });
    (polygon[0] + moment / (3.0 * area).max(f32::MIN_POSITIVE), area)
}

/// The parts of a triangle in the cubes of a grid.
pub fn cut(corners: [Vec3; 3], side: f32) -> Vec<Polygon> {
    let mut pieces = vec![Polygon::from_slice(&corners)];
    for axis in 0..3 {
        for mut rest in std::mem::take(&mut pieces) {
            let [low, high] = rest.iter().fold([f32::MAX, f32::MIN], |[low, high], at| {
                [low.min(at[axis]), high.max(at[axis])]
            });
            // A face that is in a plane of the grid is not cut by its rounding.
            for step in (low / side + 0.01).ceil() as i32..=(high / side - 0.01).floor() as i32 {
                let height = |point: Vec3| point[axis] - step as f32 * side;
                pieces.push(below(&rest, height));
                rest = below(&rest, |point| -height(point));
            }
            pieces.push(rest);
        }
        pieces.retain(|piece| piece.len() >= 3);
    }
    pieces
}

fn below(polygon: &[Vec3], height: impl Fn(Vec3) -> f32) -> Polygon {
    let mut kept = Polygon::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (here, next) = (height(from), height(to));
        kept.extend((here <= 0.0).then_some(from));
        kept.extend((here * next < 0.0).then(|| from.lerp(to, here / (here - next))));
    }
    kept
}

impl Panel {
    /// Each piece has its normal.
    pub fn new(pieces: Vec<(Vec3, Polygon)>, centre: Vec3, area: f32) -> Self {
        let radius = pieces
            .iter()
            .flat_map(|piece| &piece.1)
            .map(|corner| corner.distance(centre))
            .fold(0.0, f32::max);
        Self { pieces, area, near: NEAR * radius }
    }

    /// The mean direction to it, and what stands in for the cosine over the distance squared. This is
    /// Lambert's formula for a polygon.
    pub fn seen_from(&self, point: Vec3) -> (Vec3, f32) {
        let mut sum = Vec3::ZERO;
        for (_, polygon) in self
            .pieces
            .iter()
            .filter(|(normal, polygon)| normal.dot(point - polygon[0]) > 1e-4 * self.near)
        {
            let mut from = polygon[polygon.len() - 1] - point;
            for to in polygon.iter().map(|&corner| corner - point) {
                let (across, length) = to.cross(from).normalize_and_length();
                sum += across * length.atan2(from.dot(to));
                from = to;
            }
        }
        (sum / (2.0 * self.area)).normalize_and_length()
    }
}
