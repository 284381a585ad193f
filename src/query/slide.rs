use super::math::{advance, largest, narrow, scale, unit};
use super::sweep::{overlaps_box, sweep_box};
use super::tolerance::{ALONG_SURFACE, SKIN_OF_POSITION, SKIN_OF_SIZE};
use super::view::View;
use crate::vector::{Vector, add, cross, dot, sub, widen};

const MAX_CONTACTS: usize = 6;

/// The outcome of `move_and_slide`.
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

/// Quake's slide move: sweep, take from the motion what runs into the surfaces met, and go on.
pub(super) fn move_and_slide(
    view: &impl View,
    start: [f32; 3],
    end: [f32; 3],
    half_extents: [f32; 3],
) -> Slide {
    let mut slide = Slide {
        position: start,
        start_solid: false,
        normals: [[0.0; 3]; MAX_CONTACTS],
        contacts: 0,
    };
    let is_free = |position: &[f32; 3]| !overlaps_box(view, *position, half_extents);
    let mut wanted = sub(widen(end), widen(start));
    let mut goal = end;
    while slide.contacts < MAX_CONTACTS {
        let Some(hit) = sweep_box(view, slide.position, goal, half_extents) else {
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
        let away_from_all = unit(slide.normals().iter().copied().map(widen).fold([0.0; 3], add));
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
            normals.clone().all(|normal| dot(motion, normal) >= -ALONG_SURFACE * largest(motion))
        })
        .max_by(|&a, &b| dot(a, a).total_cmp(&dot(b, b)))
        .unwrap_or_default()
}
