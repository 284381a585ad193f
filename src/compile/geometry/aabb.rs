use glam::DVec3;

/// A box with its sides along the axes.
#[derive(Clone, Copy)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn at(point: DVec3) -> Self {
        Self { min: point, max: point }
    }

    pub fn of_points(points: impl IntoIterator<Item = DVec3>) -> Self {
        Self::of_boxes(points.into_iter().map(Self::at))
    }

    pub fn of_boxes(boxes: impl IntoIterator<Item = Self>) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    pub fn centre(&self) -> DVec3 {
        0.5 * (self.min + self.max)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        // A branch for each axis would often be mispredicted.
        (self.min - other.max).max(other.min - self.max).max_element() <= 0.0
    }

    pub fn contains(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }
}
