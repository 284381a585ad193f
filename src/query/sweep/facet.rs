//! A moving shape against one flat convex face: a sheet's triangle, or a piece of a volume's surface.

use core::{array, hint::select_unpredictable};
use smallvec::SmallVec;

use super::round::Capsule;
use crate::query::math::{advance, higher, largest, lower, scale};
use crate::query::path::{Contact, Path, times_within};
use crate::query::tolerance::{ALONG_AXIS, BOX_MARGIN, FACE_PREFERENCE};
use crate::vector::{Vector, add, cross, dot, sub};

/// It is measured from the origin of the path that it is tested against.
#[derive(Clone, Copy)]
pub(in crate::query) struct Facet {
    /// Anticlockwise round the normal. A triangle has its last corner twice.
    pub(in crate::query) corners: [Vector; 4],
    /// Of any length.
    pub(in crate::query) normal: Vector,
    /// `normal . p` of the points of its plane.
    pub(in crate::query) distance: f64,
}

impl Facet {
    #[inline]
    pub(in crate::query) fn of_triangle(corners @ [a, b, c]: [Vector; 3], origin: Vector) -> Self {
        let normal = cross(sub(b, a), sub(c, a));
        let [a, b, c] = corners.map(|corner| sub(corner, origin));
        Self { corners: [a, b, c, c], normal, distance: dot(normal, a) }
    }

    #[inline]
    pub(in crate::query) fn edges(&self) -> [[Vector; 2]; 4] {
        let [a, b, c, d] = self.corners;
        [[a, b], [b, c], [c, d], [d, a]]
    }

    /// When the shape first meets it, if its rim is moved out by `growth`. Its plane stays where it
    /// is. For a box, the offset is the middle of the side, edge or corner that leads.
    #[inline]
    pub(in crate::query) fn met_by(&self, path: &Path, growth: f64) -> Option<Contact> {
        if path.radius > 0.0 {
            return Capsule::of(path).meets_polygon(
                self.edges(),
                self.normal,
                self.distance,
                growth,
            );
        }
        let (travel, normal) = self.met_by_box(path, growth)?;
        Some(Contact { travel, offset: leading_middle(path.half, normal), normal })
    }

    /// By separating axes (SAT): the facet's normal, the box's three, and the cross product of each
    /// edge with each of those.
    #[inline]
    fn met_by_box(&self, path: &Path, growth: f64) -> Option<(f64, Vector)> {
        let Self { ref corners, normal, distance } = *self;
        // A far end of the path must not make the box larger.
        let size = corners.iter().fold(0.0, |size, &corner| higher(largest(corner), size));
        let margin = BOX_MARGIN * (size + largest(path.half));
        let reach = |axis: Vector, margin: f64| {
            dot(axis.map(f64::abs), path.half.map(|half| half + margin))
        };
        // The front is open, so that a flat box may lie on the facet, as a point may.
        let across = [distance - reach(normal, margin), distance + reach(normal, 0.0)];
        if across[1] <= 0.0 && dot(normal, path.motion) >= 0.0 {
            return None;
        }
        let [on_face, leave] = times_within(across, dot(normal, path.motion))?;
        if on_face > path.until || leave < 0.0 {
            return None;
        }
        let half = add(path.half, [margin + growth; 3]);
        let mut overlap =
            Overlap { corners, half, motion: path.motion, enter: on_face, leave, last: None };
        overlap.narrow::<0>([1.0, 0.0]);
        overlap.narrow::<1>([1.0, 0.0]);
        overlap.narrow::<2>([1.0, 0.0]);
        for from in 0..4 {
            let [x, y, z] = sub(corners[(from + 1) % 4], corners[from]);
            // An edge along an axis adds nothing to the box's own three.
            if u8::from(x != 0.0) + u8::from(y != 0.0) + u8::from(z != 0.0) > 1 {
                overlap.narrow::<1>([z, -y]);
                overlap.narrow::<2>([x, -z]);
                overlap.narrow::<0>([y, -x]);
            }
        }
        let Overlap { enter, leave, last, .. } = overlap;
        if enter > lower(leave, path.until) || leave < 0.0 {
            return None;
        }
        let best =
            last.map_or(normal, |(first, [u, v])| [[u, v, 0.0], [0.0, u, v], [v, 0.0, u]][first]);
        if enter <= 0.0 {
            return Some((0.0, scale(best, -dot(best, path.motion).signum())));
        }
        // Where an edge ties with the face, as the inner edges of a floor do, the face wins.
        let axis = if enter - on_face <= FACE_PREFERENCE * enter { normal } else { best };
        Some((enter, scale(axis, -1.0 / dot(axis, path.motion))))
    }

    /// Whether the point at which a contact touches is on the facet, to within `reach`.
    pub(in crate::query) fn holds(&self, path: &Path, contact: &Contact, reach: f64) -> bool {
        let point = advance(contact.offset, path.motion, contact.travel);
        (dot(self.normal, point) - self.distance).abs() <= reach * largest(self.normal)
            && self.surrounds(path, contact, 0.0)
    }

    /// Whether that point is inside each edge by about `margin` or more.
    #[inline]
    pub(in crate::query) fn surrounds(&self, path: &Path, contact: &Contact, margin: f64) -> bool {
        let point = advance(contact.offset, path.motion, contact.travel);
        let margin = margin * largest(self.normal);
        (0..4).fold(true, |all, index| {
            let (from, to) = (self.corners[index], self.corners[(index + 1) % 4]);
            let inward = dot(self.normal, cross(sub(from, point), sub(to, point)));
            all & (inward >= margin * largest(sub(to, from)))
        })
    }

    /// A contact whose offset is on the facet. The leading middle of a box may be beside it.
    pub(in crate::query) fn located(&self, path: &Path, contact: Contact, reach: f64) -> Contact {
        if path.radius > 0.0 || self.holds(path, &contact, reach) {
            return contact;
        }
        let centre = scale(path.motion, contact.travel);
        let mut piece: SmallVec<[Vector; 10]> =
            self.corners.iter().map(|&p| sub(p, centre)).collect();
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let excess = |point: &Vector| sign * point[axis] - path.half[axis] - reach;
            if piece.iter().any(|point| excess(point) > 0.0) {
                let uncut = core::mem::take(&mut piece);
                for (from, to) in uncut.iter().zip(uncut.iter().cycle().skip(1)) {
                    let (here, there) = (excess(from), excess(to));
                    piece.extend((here <= 0.0).then_some(*from));
                    if (here > 0.0) != (there > 0.0) {
                        piece.push(advance(*from, sub(*to, *from), here / (here - there)));
                    }
                }
            }
        }
        let middle =
            piece.iter().copied().reduce(add).map(|sum| scale(sum, 1.0 / piece.len() as f64));
        Contact { offset: middle.unwrap_or(contact.offset), ..contact }
    }
}

/// The times at which a moving box and a facet overlap along every axis so far.
struct Overlap<'a> {
    corners: &'a [Vector; 4],
    half: Vector,
    motion: Vector,
    enter: f64,
    leave: f64,
    /// The axis that parts them longest, if it is not the facet's normal.
    last: Option<(usize, [f64; 2])>,
}

impl Overlap<'_> {
    /// By an axis that has these parts along the box's axis `FIRST` and the next, and no other.
    #[inline(always)]
    fn narrow<const FIRST: usize>(&mut self, [u, v]: [f64; 2]) {
        let along = |point: &Vector| u * point[FIRST] + v * point[(FIRST + 1) % 3];
        let [a, b, c, d] = self.corners;
        let [a, b, c, d] = [along(a), along(b), along(c), along(d)];
        let reach = u.abs() * self.half[FIRST] + v.abs() * self.half[(FIRST + 1) % 3];
        let range =
            [lower(lower(a, b), lower(c, d)) - reach, higher(higher(a, b), higher(c, d)) + reach];
        let never = [f64::INFINITY, f64::NEG_INFINITY];
        let [enter, leave] = times_within(range, along(&self.motion)).unwrap_or(never);
        self.last = select_unpredictable(enter > self.enter, Some((FIRST, [u, v])), self.last);
        (self.enter, self.leave) = (higher(enter, self.enter), lower(leave, self.leave));
    }
}

/// The middle of the side, edge or corner of a box that leads against `normal`.
#[inline]
pub(super) fn leading_middle(half: Vector, normal: Vector) -> Vector {
    array::from_fn(|axis| match normal[axis].abs() > ALONG_AXIS * largest(normal) {
        true => -half[axis].copysign(normal[axis]),
        false => 0.0,
    })
}
