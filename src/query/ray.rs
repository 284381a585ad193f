//! Rays, by the usual front-to-back walk: cut the segment at each plane, and take the near part first.

use smallvec::SmallVec;

use super::face_search::FaceSearch;
use super::hit::Hit;
use super::math::{advance, all_finite, each_way, scale, unit};
use super::tolerance::{RAY_ALIGNMENT, RAY_TOUCH};
use super::view::{Link, Plane, View};
use crate::vector::{Vector, dot, sub, widen};

/// Where a ray went from an open leaf into one that blocks.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) fraction: f64,
    /// The node whose plane was crossed, and the open leaf that was left. None if the ray started here.
    crossing: Option<[Link; 2]>,
}

/// The far side of a node, to visit if nothing blocks on the near side.
#[derive(Clone, Copy)]
struct FarSide {
    link: Link,
    node: Link,
    until: f64,
}

pub(super) fn cast_ray(view: &impl View, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
    if !all_finite(&[start, end]) {
        return Some(Hit::stuck_at(start));
    }
    Some(first_entry(view, widen(start), widen(end))?.hit(view, start, end))
}

pub(super) fn line_of_sight(view: &impl View, from: [f32; 3], to: [f32; 3]) -> bool {
    all_finite(&[from, to]) && first_entry(view, widen(from), widen(to)).is_none()
}

impl Entry {
    /// Adds the normal and the polygon.
    #[inline]
    pub(super) fn hit(self, view: &impl View, start: [f32; 3], end: [f32; 3]) -> Hit {
        let crossed = self.crossing.and_then(|links| Some((view.split(links[0])?.0, links)));
        let Some((plane, links)) = crossed else { return Hit::stuck_at(start) };
        let motion = sub(widen(end), widen(start));
        let normal = scale(unit(plane.normal()), -dot(plane.normal(), motion).signum());
        let point = advance(widen(start), motion, self.fraction);
        let search = &mut FaceSearch::new(point, normal, RAY_ALIGNMENT, view.tolerance());
        let polygon = (view.offer_polygons_beside(&links, search).break_value())
            .or_else(|| view.offer_all_polygons(search).break_value())
            .or_else(|| search.runner_up());
        Hit::new(self.fraction, point, normal, polygon, polygon.and_then(|id| view.material(id)))
    }
}

#[inline]
pub(super) fn first_entry(view: &impl View, start: Vector, end: Vector) -> Option<Entry> {
    let ways: [_; 6] = core::array::from_fn(|way| [each_way(start)[way], each_way(end)[way]]);
    let mut pending = SmallVec::<[FarSide; 64]>::new();
    let (mut fraction, mut crossing) = (0.0, None);
    let (mut link, mut since, mut until) = (view.root(), 0.0, 1.0);
    loop {
        loop {
            let ([front, back], [from, to]) = if let Some(split) = view.axial_split(link) {
                let distance = f64::from(split.distance);
                (split.children, ways[split.facing as usize].map(|along| along - distance))
            } else if let Some((plane, children)) = view.split(link) {
                (children, [plane.signed_distance(start), plane.signed_distance(end)])
            } else {
                break;
            };
            // This form is exact at both ends, so they fall in the leaves that a point query finds.
            let [first, last] = [since, until].map(|t| (1.0 - t) * from + t * to);
            // Branches let the processor run ahead, where choosing by index would make it wait.
            if first >= 0.0 && last >= 0.0 {
                link = front;
            } else if first < 0.0 && last < 0.0 {
                link = back;
            } else {
                let (near, far) = if first < 0.0 { (back, front) } else { (front, back) };
                pending.push(FarSide { link: far, node: link, until });
                let cut = from / (from - to);
                until = if cut < since {
                    since
                } else if cut < until {
                    cut
                } else {
                    until
                };
                link = near;
            }
        }
        let (blocks, entry) = (view.blocks(link), Entry { fraction, crossing });
        if blocks && (until - since > RAY_TOUCH * until || crossing.is_none()) {
            return Some(entry);
        }
        let Some(far) = pending.pop() else { return blocks.then_some(entry) };
        // After a mere touch the entry stands, in case the next leaf blocks too.
        if !blocks {
            (fraction, crossing) = (until, Some([far.node, link]));
        }
        (link, since, until) = (far.link, until, far.until);
    }
}
