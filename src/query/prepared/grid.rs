//! A short cut to the contents at a point. A trace that meets no face must still know whether it
//! was in solid all along.

use core::array;

use crate::bvh::{Bvh, Onward, Probe};
use crate::format::Bounds;
use crate::level::prepared::{Face, FaceKind, Grid};
use crate::query::plane::Plane;
use crate::query::tolerance::BVH_MARGIN;
use crate::query::view::{Link, View};
use crate::vector::{dot, widen};

const MAX_CELLS_ALONG: f32 = 64.0;
/// A cell's place is no deeper in the tree than this, and it is tested against no more quads.
const MAX_STEPS: usize = 128;

impl Grid {
    /// One cell, from which the whole tree is searched.
    pub(super) fn of_root(Link(root): Link) -> Self {
        let (corner, counts, links) = ([0.0; 3], [1; 3], vec![root]);
        Self { corner, cells_per_unit: 0.0, counts, links, margin: 0.0, root }
    }

    /// About as many cells as `wanted`. All the faces of volumes are in `bounds`.
    pub(super) fn new(
        view: &impl View,
        bvh: &Bvh<Face>,
        Bounds { min, max }: Bounds,
        wanted: usize,
    ) -> Self {
        let margin = 8.0 * (BVH_MARGIN * view.extent()) as f32;
        let sides: [f32; 3] = array::from_fn(|axis| max[axis] - min[axis] + 8.0 * margin);
        let count_along = |width: f32| sides.map(|side| (side / width) as u32 + 3);
        let mut width = sides.into_iter().fold(0.0, f32::max) / MAX_CELLS_ALONG;
        while count_along(width).iter().product::<u32>() as usize > wanted.max(27) {
            width *= 1.125;
        }
        let (corner, counts) = (min.map(|low| low - width - 4.0 * margin), count_along(width));
        let link_of = |index: u32| {
            let cell =
                [index % counts[0], index / counts[0] % counts[1], index / counts[0] / counts[1]];
            let origin = array::from_fn(|axis| corner[axis] + (cell[axis] as f32 + 0.5) * width);
            let half = [width / 2.0 + margin; 3];
            let is_at_side = (0..3).any(|axis| cell[axis] == 0 || cell[axis] == counts[axis] - 1);
            let cell = Probe { origin, half, margin, mask: u32::MAX, ..Probe::default() };
            start_for(view, &cell, is_at_side || is_uniform(bvh, &cell)).0
        };
        let links = (0..counts.iter().product()).map(link_of).collect();
        Self { corner, cells_per_unit: 1.0 / width, counts, links, margin, root: view.root().0 }
    }

    /// For the start of a probe.
    #[inline(always)]
    pub(super) fn link_at(&self, Probe { origin, margin, .. }: &Probe) -> Link {
        let cell = |axis: usize| {
            let along = (origin[axis] - self.corner[axis]) * self.cells_per_unit;
            (along as u32).min(self.counts[axis] - 1) as usize
        };
        let index =
            (cell(2) * self.counts[1] as usize + cell(1)) * self.counts[0] as usize + cell(0);
        Link(if *margin <= self.margin { self.links[index] } else { self.root })
    }
}

/// Whether surely no face of a volume is in a cell.
fn is_uniform(bvh: &Bvh<Face>, cell: &Probe) -> bool {
    let mut steps = 0;
    bvh.in_box(cell, &mut |found| {
        steps += if found.item().kind == FaceKind::Sheet { 1 } else { MAX_STEPS };
        if steps < MAX_STEPS { Onward::Continue(0.0) } else { Onward::Break(()) }
    });
    steps < MAX_STEPS
}

/// In a uniform cell any leaf will do. In another, it is the lowest node that has all of the cell.
fn start_for(view: &impl View, cell: &Probe, is_uniform: bool) -> Link {
    let mut link = view.root();
    for _ in 0..MAX_STEPS {
        let Some((plane, children)) = view.split(link) else { return link };
        let height = plane.signed_distance(widen(cell.origin));
        if !is_uniform && height.abs() <= dot(plane.normal().map(f64::abs), widen(cell.half)) {
            return link;
        }
        link = children[usize::from(height < 0.0)];
    }
    view.root()
}
