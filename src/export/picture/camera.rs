use glam::{DVec2, DVec3};

use crate::UpAxis;

const FIELD_OF_VIEW: f64 = 70.0;
/// The overview is nearly isometric: from this many radii away, and so far east, north and up.
const OVERVIEW_DISTANCE: f64 = 5.0;
const OVERVIEW_BEARING: [f64; 3] = [0.42, -0.66, 0.95];
/// How much of the picture the level fills.
const FILL: f64 = 0.94;

pub struct Camera {
    pub eye: DVec3,
    right: DVec3,
    down: DVec3,
    forward: DVec3,
    /// Samples for each unit of sideways over forward distance.
    focal: f64,
    /// Where straight ahead is on the canvas.
    centre: DVec2,
    /// The canvas's width and height.
    size: DVec2,
}

impl Camera {
    pub fn at(eye: DVec3, look: DVec3, up: UpAxis, size: [usize; 2]) -> Option<Self> {
        let [east, _, up] = compass(up);
        let forward = (look - eye).try_normalize()?;
        let right = forward.cross(up).normalize_or(east);
        let size = DVec2::from(size.map(|side| side as f64));
        let focal = size.y / 2.0 / (FIELD_OF_VIEW / 2.0).to_radians().tan();
        Some(Self {
            eye,
            right,
            down: forward.cross(right),
            forward,
            focal,
            centre: size / 2.0,
            size,
        })
    }

    pub fn framing(points: &[DVec3], up: UpAxis, size: [usize; 2]) -> Self {
        let (low, high) =
            points.iter().fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(low, high), &p| {
                (low.min(p), high.max(p))
            });
        let (middle, radius) = if points.is_empty() {
            (DVec3::ZERO, 1.0)
        } else {
            (low.midpoint(high), low.distance(high) / 2.0)
        };
        let bearing = compass(up)
            .into_iter()
            .zip(OVERVIEW_BEARING)
            .map(|(axis, weight)| axis * weight)
            .sum::<DVec3>();
        let aimed = Self::at(DVec3::ZERO, -bearing, up, size).expect("the bearing is not zero");
        let mut camera = Self { eye: middle - aimed.forward * OVERVIEW_DISTANCE * radius, ..aimed };
        let slopes =
            points.iter().map(|&point| camera.local(point)).map(|local| local.truncate() / local.z);
        let (low, high) = slopes.fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), s| {
            (low.min(s), high.max(s))
        });
        camera.focal = FILL * (camera.size / (high - low)).min_element();
        camera.centre -= low.midpoint(high) * camera.focal;
        camera
    }

    fn local(&self, point: DVec3) -> DVec3 {
        let offset = point - self.eye;
        DVec3::new(offset.dot(self.right), offset.dot(self.down), offset.dot(self.forward))
    }

    /// About how many radians a sample spans.
    pub fn sample_angle(&self) -> f64 {
        1.0 / self.focal
    }

    /// The direction from the eye through a point of the canvas.
    pub fn ray(&self, at: DVec2) -> DVec3 {
        let slope = (at - self.centre) / self.focal;
        self.forward + self.right * slope.x + self.down * slope.y
    }

    /// The part of a triangle that falls on the canvas, in its coordinates.
    pub fn project(&self, triangle: [DVec3; 3]) -> Vec<DVec2> {
        // Still to be divided by depth. The four sides also cut off all that is behind the eye.
        let homogeneous = triangle
            .map(|corner| self.local(corner))
            .map(|p| (p.truncate() * self.focal + self.centre * p.z).extend(p.z));
        let sides = [
            DVec3::X,
            DVec3::Y,
            DVec3::new(-1.0, 0.0, self.size.x),
            DVec3::new(0.0, -1.0, self.size.y),
        ];
        let clipped = sides.into_iter().fold(homogeneous.to_vec(), clip);
        clipped
            .into_iter()
            .filter(|corner| corner.z > 0.0)
            .map(|corner| corner.truncate() / corner.z)
            .collect()
    }

    /// The same for a segment, whose ends may come out either way round.
    pub fn project_segment(&self, [from, to]: [DVec3; 2]) -> Option<[DVec2; 2]> {
        let points = self.project([from, to, to]);
        let first = *points.first()?;
        let farthest = points
            .into_iter()
            .max_by(|a, b| a.distance_squared(first).total_cmp(&b.distance_squared(first)));
        Some([first, farthest?])
    }
}

/// East, north and up, as a plan of the level has them.
pub fn compass(up: UpAxis) -> [DVec3; 3] {
    match up {
        UpAxis::Y => [DVec3::X, DVec3::NEG_Z, DVec3::Y],
        UpAxis::Z => DVec3::AXES,
    }
}

fn clip(corners: Vec<DVec3>, side: DVec3) -> Vec<DVec3> {
    if corners.iter().all(|corner| side.dot(*corner) >= 0.0) {
        return corners;
    }
    let mut kept = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (here, next) = (side.dot(from), side.dot(to));
        kept.extend((here >= 0.0).then_some(from));
        kept.extend(((here >= 0.0) != (next >= 0.0)).then(|| from.lerp(to, here / (here - next))));
    }
    kept
}
