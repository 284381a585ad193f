use glam::DVec2;

use crate::format::PolygonId;

const NOTHING: PolygonId = PolygonId(u32::MAX);

/// Which polygon was painted last at each sample.
#[derive(Clone, Debug)]
pub struct Canvas {
    width: usize,
    height: usize,
    samples: Vec<PolygonId>,
}

impl Canvas {
    pub fn new([width, height]: [usize; 2]) -> Self {
        Self { width, height, samples: vec![NOTHING; width * height] }
    }

    /// Past an edge, the nearest sample.
    pub fn get(&self, x: usize, y: usize) -> Option<PolygonId> {
        Some(self.samples[y.min(self.height - 1) * self.width + x.min(self.width - 1)])
            .filter(|&id| id != NOTHING)
    }

    /// The polygon of each sample that has one.
    pub fn polygons(&self) -> impl Iterator<Item = PolygonId> {
        self.samples.iter().copied().filter(|&id| id != NOTHING)
    }

    pub fn rename(&mut self, rename: impl Fn(PolygonId) -> PolygonId) {
        self.samples.iter_mut().filter(|id| **id != NOTHING).for_each(|id| *id = rename(*id));
    }

    /// For each sample, one over the depth of what is there.
    pub fn depth_buffer(&self) -> Vec<f32> {
        vec![0.0; self.samples.len()]
    }

    /// Paints the samples whose centres are in a convex outline.
    pub fn fill(&mut self, outline: &[DVec2], id: PolygonId) {
        self.each_run(outline, |samples, _, _| samples.fill(id));
    }

    /// The same, but only where `nearness`, which is one over the depth, passes that in `depths`.
    pub fn fill_if_nearer(
        &mut self,
        outline: &[DVec2],
        id: PolygonId,
        nearness: impl Fn(DVec2) -> f64,
        depths: &mut [f32],
    ) {
        let (width, step) = (self.width, nearness(DVec2::X) - nearness(DVec2::ZERO));
        self.each_run(outline, |samples, left, row| {
            let first = nearness(DVec2::new(left as f64, row as f64) + 0.5);
            for (offset, (sample, best)) in
                samples.iter_mut().zip(&mut depths[row * width + left..]).enumerate()
            {
                let here = (first + step * offset as f64) as f32;
                if here > *best {
                    (*sample, *best) = (id, here);
                }
            }
        });
    }

    /// Hands on each row's samples within the outline, with the column and the row of the first.
    fn each_run(
        &mut self,
        outline: &[DVec2],
        mut paint: impl FnMut(&mut [PolygonId], usize, usize),
    ) {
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
