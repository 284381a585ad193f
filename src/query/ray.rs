use smallvec::SmallVec;

use super::plane::{advance, each_way, scale, unit};
use super::prepare::{Link, Split};
use super::{Hit, Tree, all_finite};
use crate::vector::{Vector, dot, sub, widen};

/// A stretch this short, as a share of the way so far, is rounding: the ray only touches the cell.
const TOUCH: f64 = 1e-13;

/// Where a ray went from empty to solid.
#[derive(Clone, Copy)]
struct Entry {
    fraction: f64,
    /// The split that was crossed; [`Link::SOLID`] when the ray started in solid.
    through: Link,
    /// The empty region that was left.
    from: Link,
}

/// The far side of a split, to visit if the near side has no solid.
#[derive(Clone, Copy)]
struct Beyond {
    link: Link,
    through: Link,
    until: f64,
}

impl Tree<'_> {
    /// The first solid on the way from `start` to `end`, if there is any.
    ///
    /// A ray that only touches an edge or a corner, and goes on into empty space, does not hit.
    /// One that ends in solid always does.
    pub fn cast_ray(&self, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
        if !all_finite(&[start, end]) {
            return Some(Hit::stuck_at(start));
        }
        let (origin, motion) = (widen(start), sub(widen(end), widen(start)));
        let Entry { fraction, through, from } = self.first_solid(origin, widen(end))?;
        let Some(split) = self.splits.get(through.split()) else {
            return Some(Hit::stuck_at(start));
        };
        let facing = split.plane.normal();
        let normal = scale(unit(facing), -dot(facing, motion).signum());
        let point = advance(origin, motion, fraction);
        let polygon = self.polygon_under_ray(point, normal, [split.group, from.group()]);
        Some(self.hit(fraction, point, normal, polygon))
    }

    /// Whether [`cast_ray`](Self::cast_ray) would find nothing. It is quicker, as it looks for no
    /// polygon.
    pub fn line_of_sight(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        all_finite(&[from, to]) && self.first_solid(widen(from), widen(to)).is_none()
    }

    #[inline]
    fn first_solid(&self, start: Vector, end: Vector) -> Option<Entry> {
        let ways: [_; 6] = core::array::from_fn(|way| [each_way(start)[way], each_way(end)[way]]);
        let mut pending = SmallVec::<[Beyond; 64]>::new();
        let mut entry = Entry { fraction: 0.0, through: Link::SOLID, from: Link::EMPTY };
        let (mut link, mut since, mut until) = (self.root, 0.0, 1.0);
        loop {
            loop {
                let ([front, back], [from, to]) = if let Some(brief) = self.briefs.get(link.brief())
                {
                    let level = f64::from(brief.level);
                    (brief.children, ways[brief.facing as usize].map(|along| along - level))
                } else if let Some(Split { plane, children, .. }) = self.splits.get(link.split()) {
                    (*children, [plane.height(start), plane.height(end)])
                } else {
                    break;
                };
                // This form is exact at both ends, so they fall in the leaves that `contents` finds.
                let [first, last] = [since, until].map(|share| (1.0 - share) * from + share * to);
                // Branches let the processor run ahead, where choosing by index would make it wait.
                if first >= 0.0 && last >= 0.0 {
                    link = front;
                } else if first < 0.0 && last < 0.0 {
                    link = back;
                } else {
                    let (near, far) = if first < 0.0 { (back, front) } else { (front, back) };
                    pending.push(Beyond { link: far, through: link, until });
                    let crossing = from / (from - to);
                    until = if crossing < since {
                        since
                    } else if crossing < until {
                        crossing
                    } else {
                        until
                    };
                    link = near;
                }
            }
            let is_solid = link == Link::SOLID;
            if is_solid && (until - since > TOUCH * until || entry.through == Link::SOLID) {
                return Some(entry);
            }
            let Some(beyond) = pending.pop() else { return is_solid.then_some(entry) };
            // After a touch the entry stands, in case solid goes on in the next cell.
            if !is_solid {
                entry = Entry { fraction: until, through: beyond.through, from: link };
            }
            (link, since, until) = (beyond.link, until, beyond.until);
        }
    }
}
