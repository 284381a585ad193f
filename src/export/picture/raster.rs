use glam::DVec2;

use crate::format::PolygonId;

const NOTHING: PolygonId = PolygonId(u32::MAX);

/// What was painted last at each sample: by default, which polygon.
#[derive(Clone, Debug)]
pub struct Canvas<T = PolygonId> {
    width: usize,
    height: usize,
    samples: Vec<T>,
}

impl Canvas {
    pub fn new(size: [usize; 2]) -> Self {
        Self::filled(size, NOTHING)
    }

    pub fn get(&self, x: usize, y: usize) -> Option<PolygonId> {
        Some(self.at(x, y)).filter(|&id| id != NOTHING)
    }

    /// The polygon of each sample that has one.
    pub fn polygons(&self) -> impl Iterator<Item = PolygonId> {
        self.samples.iter().copied().filter(|&id| id != NOTHING)
    }

    pub fn rename(&mut self, rename: impl Fn(PolygonId) -> PolygonId) {
        self.samples.iter_mut().filter(|id| **id != NOTHING).for_each(|id| *id = rename(*id));
    }
}

impl<T: Copy> Canvas<T> {
    pub fn filled([width, height]: [usize; 2], value: T) -> Self {
        Self { width, height, samples: vec![value; width * height] }
    }

    /// Past an edge, the nearest sample.
    pub fn at(&self, x: usize, y: usize) -> T {
        self.samples[y.min(self.height - 1) * self.width + x.min(self.width - 1)]
    }

    pub fn row(&mut self, y: usize) -> &mut [T] {
        &mut self.samples[y * self.width..][..self.width]
    }

    /// Paints the samples whose centres are in a convex outline.
    pub fn fill(&mut self, outline: &[DVec2], value: T) {
        self.each_run(outline, |samples, _, _| samples.fill(value));
    }

    /// Paints a line, or with both ends alike a dot.
    pub fn stroke(&mut self, [from, to]: [DVec2; 2], radius: f64, value: T) {
        let along = (to - from).normalize_or(DVec2::X) * radius.max(1.0);
        let outline = [
            from - along,
            from + along.perp(),
            to + along.perp(),
            to + along,
            to - along.perp(),
            from - along.perp(),
        ];
        self.fill(&outline, value);
    }

    /// Hands on each row's samples within the outline, with the column and the row of the first.
    pub fn each_run(&mut self, outline: &[DVec2], mut paint: impl FnMut(&mut [T], usize, usize)) {
        let first_past = |edge: f64, limit: usize| ((edge - 0.5).ceil() as usize).min(limit);
        let span = |values: &mut dyn Iterator<Item = f64>| {
            values.fold((f64::INFINITY, 0.0), |(low, high), v| (v.min(low), v.max(high)))
        };
        let (top, bottom) = span(&mut outline.iter().map(|corner| corner.y));
        for row in first_past(top, self.height)..first_past(bottom, self.height) {
            let y = row as f64 + 0.5;
            let edges = outline.iter().zip(outline.iter().cycle().skip(1));
            // From the upper end, so that neighbours agree on their shared edge.
            let edges = edges
                .map(|(a, b)| if a.y < b.y { (a, b) } else { (b, a) })
                .filter(|(a, b)| a.y <= y && y < b.y);
            let (left, right) =
                span(&mut edges.map(|(a, b)| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)));
            let columns = first_past(left, self.width)..first_past(right, self.width);
            if let Some(run) = self.samples[row * self.width..].get_mut(columns.clone()) {
                paint(run, columns.start, row);
            }
        }
    }
}
