use super::Tree;
use super::plane::{advance, largest, narrow, scale, unit};
use crate::vector::{Vector, add, cross, dot, sub, widen};

const MAX_CONTACTS: usize = 6;
/// The gap kept from a surface, as a share of the box's size and of its coordinates. It carries
/// the box over the steps that rounding leaves between faces of one slope.
const SKIN_OF_SIZE: f64 = 1.0 / 4096.0;
const SKIN_OF_POSITION: f64 = 1.0 / (1 << 18) as f64;
/// Motion into a surface by less than this share of its length is the rounding of the normal.
const ALONG: f64 = 1e-6;

/// The outcome of [`Tree::move_and_slide`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide {
    /// Where the centre of the box ends. It is in solid only if it started there.
    pub position: [f32; 3],
    /// Whether the box was in solid already, and so did not move.
    pub start_solid: bool,
    normals: [[f32; 3]; MAX_CONTACTS],
    contacts: usize,
}

impl Slide {
    /// The normals of the surfaces that the box met, in order. One that points up means ground.
    pub fn normals(&self) -> &[[f32; 3]] {
        &self.normals[..self.contacts]
    }
}

impl Tree<'_> {
    /// Moves a box from `start` towards `end`, sliding along whatever is in the way.
    ///
    /// The box stops a hair from each surface: 1/4096 of its largest half-extent, or a little more
    /// far from the origin. It does not climb steps; `examples/walk.rs` shows how to.
    ///
    /// ```
    /// # let bytes = include_bytes!("../../spec/conformance/valid/room.absp");
    /// # let tree = absp::query::Tree::new(absp::Map::from_bytes(bytes)?);
    /// // Down into the floor, and along it.
    /// let slide = tree.move_and_slide([32.0, 64.0, 24.0], [96.0, 64.0, -8.0], [16.0; 3]);
    /// assert_eq!(slide.position.map(f32::round), [96.0, 64.0, 16.0]);
    /// assert_eq!(slide.normals(), [[0.0, 0.0, 1.0]]);
    /// # Ok::<(), absp::Fault>(())
    /// ```
    pub fn move_and_slide(&self, start: [f32; 3], end: [f32; 3], half_extents: [f32; 3]) -> Slide {
        let mut slide = Slide {
            position: start,
            start_solid: false,
            normals: [[0.0; 3]; MAX_CONTACTS],
            contacts: 0,
        };
        let is_free = |position: &[f32; 3]| !self.overlaps_box(*position, half_extents);
        let mut wanted = sub(widen(end), widen(start));
        let mut goal = end;
        while slide.contacts < MAX_CONTACTS {
            let Some(hit) = self.sweep_box(slide.position, goal, half_extents) else {
                slide.position = Some(goal).filter(is_free).unwrap_or(slide.position);
                break;
            };
            if hit.start_solid {
                slide.start_solid = slide.contacts == 0;
                break;
            }
            slide.normals[slide.contacts] = hit.normal;
            slide.contacts += 1;
            let contact = widen(hit.point);
            let skin = f64::max(
                SKIN_OF_SIZE * largest(widen(half_extents)),
                SKIN_OF_POSITION * largest(contact),
            );
            // In a sharp crease, the way out from one side leads into the other.
            let away_from_all =
                unit(slide.normals().iter().copied().map(widen).fold([0.0; 3], add));
            let lifts = [widen(hit.normal), away_from_all, [0.0; 3]].into_iter();
            let rest = lifts.map(|lift| narrow(advance(contact, lift, skin))).find(is_free);
            slide.position = rest.unwrap_or(slide.position);
            wanted = scale(wanted, 1.0 - f64::from(hit.fraction));
            goal = narrow(add(widen(slide.position), allowed_motion(wanted, slide.normals())));
            if goal == slide.position {
                break;
            }
        }
        slide
    }
}

/// The longest part of `wanted` that runs along a surface, or the crease of two, and into none.
fn allowed_motion(wanted: Vector, normals: &[[f32; 3]]) -> Vector {
    let normals = normals.iter().map(|&normal| unit(widen(normal)));
    let along_one = normals.clone().map(|normal| advance(wanted, normal, -dot(wanted, normal)));
    let along_two = normals.clone().enumerate().flat_map(|(index, first)| {
        normals.clone().take(index).map(move |second| {
            let crease = unit(cross(first, second));
            scale(crease, dot(crease, wanted))
        })
    });
    along_one
        .chain(along_two)
        .filter(|&motion| {
            normals.clone().all(|normal| dot(motion, normal) >= -ALONG * largest(motion))
        })
        .max_by(|&a, &b| dot(a, a).total_cmp(&dot(b, b)))
        .unwrap_or_default()
}
