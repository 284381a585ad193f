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
        let Self { corners, normal, distance } = *self;
        // A far end of the path must not make the box larger.
        let size = corners.iter().fold(0.0, |size, &corner| largest(corner).max(size));
        let margin = BOX_MARGIN * (size + largest(path.half));
        let reach = |axis: Vector, margin: f64| {
            dot(axis.map(f64::abs), path.half.map(|half| half + margin))
        };
        // The front is open, so that a flat box may lie on the facet, as a point may.
        let across = [distance - reach(normal, margin), distance + reach(normal, 0.0)];
        if across[1] <= 0.0 && dot(normal, path.motion) >= 0.0 {
            return None;
        }
        let [on_face, mut leave] = times_within(across, dot(normal, path.motion))?;
        let (mut enter, mut best) = (on_face, None);
        if enter > path.until || leave < 0.0 {
            return None;
        }

        let grown = path.half.map(|half| half + margin + growth);
        // An axis at right angles to one of the box's own, by its parts along the other two.
        let mut try_axis = |[i, j]: [usize; 2], [u, v]: [f64; 2]| {
            let along = |point: &Vector| u * point[i] + v * point[j];
            let [a, b, c, d] = [along(&corners[0]), along(&corners[1]), along(&corners[2]), along(&corners[3])];
            let reach = u.abs() * grown[i] + v.abs() * grown[j];
            let range = [
                lower(lower(a, b), lower(c, d)) - reach,
                higher(higher(a, b), higher(c, d)) + reach,
            ];
            let [first, last] = times_within(range, along(&path.motion)).unwrap_or([f64::INFINITY; 2]);
            best = select_unpredictable(first > enter, Some(([i, j], [u, v])), best);
            (enter, leave) = (higher(first, enter), lower(leave, last));
        };
        try_axis([0, 1], [1.0, 0.0]);
        try_axis([1, 2], [1.0, 0.0]);
        try_axis([2, 0], [1.0, 0.0]);
        for [from, to] in self.edges() {
            let [x, y, z] = sub(to, from);
            // An edge along an axis adds nothing to the box's own three.
            if u8::from(x != 0.0) + u8::from(y != 0.0) + u8::from(z != 0.0) > 1 {
                try_axis([1, 2], [z, -y]);
                try_axis([2, 0], [x, -z]);
                try_axis([0, 1], [y, -x]);
            }
        }
        if enter > lower(leave, path.until) || leave < 0.0 {
            return None;
        }
        let best = best.map_or(normal, |([i, j], [u, v])| {
            let mut axis = [0.0; 3];
            (axis[i], axis[j]) = (u, v);
            axis
        });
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
        let is_within = |[from, to]: [Vector; 2]| {
            dot(self.normal, cross(sub(from, point), sub(to, point))) >= 0.0
        };
        (dot(self.normal, point) - self.distance).abs() <= reach * largest(self.normal)
            && self.edges().into_iter().all(is_within)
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

/// The middle of the side, edge or corner of a box that leads against `normal`.
#[inline]
pub(super) fn leading_middle(half: Vector, normal: Vector) -> Vector {
    array::from_fn(|axis| match normal[axis].abs() > ALONG_AXIS * largest(normal) {
        true => -half[axis].copysign(normal[axis]),
        false => 0.0,
    })
}
