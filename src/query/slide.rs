use super::hit::{BodyId, Hit};
use super::math::{advance, largest, narrow, scale, unit};
use super::rounding::spacing;
use super::shape::{Hull, Trace};
use super::tolerance::{
    ALONG_SURFACE, LOOK_AHEAD, RESTING, SKIN_OF_POSITION, SKIN_OF_SIZE, SKIN_ROUNDING,
};
use crate::format::ModelId;
use crate::vector::{Vector, add, cross, dot, sub, widen};

/// Of one slide. A character's move has two.
const MAX_CONTACTS: usize = 6;

/// The outcome of `move_and_slide`, or of a character's [`walk`](super::Character::walk).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide {
    /// Where the centre of the shape ends. It is in solid only if it started there.
    pub position: [f32; 3],
    /// Whether the shape was in solid already, and so did not move.
    pub start_solid: bool,
    normals: [[f32; 3]; 2 * MAX_CONTACTS],
    models: [ModelId; 2 * MAX_CONTACTS],
    bodies: [BodyId; 2 * MAX_CONTACTS],
    contacts: usize,
}

impl Slide {
    /// The normals of the surfaces that the shape met, in order. [`Character`](super::Character)
    /// tells ground from a slope that is too steep.
    pub fn normals(&self) -> &[[f32; 3]] {
        &self.normals[..self.contacts]
    }

    /// The model of each of those surfaces.
    pub fn models(&self) -> &[ModelId] {
        &self.models[..self.contacts]
    }

    /// Which placement each of those models was, or which actor.
    pub fn bodies(&self) -> &[BodyId] {
        &self.bodies[..self.contacts]
    }

    pub(super) fn at(position: [f32; 3]) -> Self {
        Self {
            position,
            start_solid: false,
            normals: [[0.0; 3]; 2 * MAX_CONTACTS],
            models: [ModelId::WORLD; 2 * MAX_CONTACTS],
            bodies: [BodyId::Fixed; 2 * MAX_CONTACTS],
            contacts: 0,
        }
    }

    /// This slide, and then another from where it ended.
    pub(super) fn followed_by(mut self, next: &Self) -> Self {
        for index in 0..next.contacts {
            self.record(next.normals[index], next.models[index], next.bodies[index]);
        }
        Self { position: next.position, ..self }
    }

    pub(super) fn push(&mut self, hit: &Hit) {
        self.record(hit.normal, hit.model, hit.body);
    }

    fn record(&mut self, normal: [f32; 3], model: ModelId, body: BodyId) {
        let index = self.contacts;
        if index < self.normals.len() {
            (self.normals[index], self.models[index], self.bodies[index]) = (normal, model, body);
            self.contacts += 1;
        }
    }
}

/// All that a shape slides against.
pub(super) trait Obstacles {
    fn trace(&self, trace: Trace) -> Option<Hit>;
    fn is_blocked(&self, centre: [f32; 3], hull: Hull) -> bool;
}

/// The gap that a sliding shape keeps from a surface.
pub(super) fn skin(centre: [f32; 3], hull: Hull) -> f64 {
    f64::max(SKIN_OF_SIZE * hull.size(), SKIN_OF_POSITION * largest(widen(centre)))
}

/// [`move_and_slide`], with every surface taken as it is.
pub(super) fn slide(obstacles: &impl Obstacles, trace: Trace) -> Slide {
    move_and_slide(obstacles, trace, |normal| normal)
}

/// Quake's slide move: sweep, take from the motion what runs into the surfaces met, and go on.
/// `treat_as` gives the normal that a surface is to count as having.
pub(super) fn move_and_slide(
    obstacles: &impl Obstacles,
    Trace { start, end, hull }: Trace,
    treat_as: impl Fn(Vector) -> Vector,
) -> Slide {
    let (mut slide, mut treated) = (Slide::at(start), [[0.0; 3]; MAX_CONTACTS]);
    let is_free = |position: &[f32; 3]| !obstacles.is_blocked(*position, hull);
    let gap = |centre, hit: &Hit| dot(sub(widen(centre), widen(hit.point)), widen(hit.normal));
    let (whole, resting) = (sub(widen(end), widen(start)), RESTING * skin(start, hull));
    let (mut wanted, mut goal, mut started_against_all) = (whole, end, true);
    while slide.contacts < MAX_CONTACTS {
        let Some(hit) = obstacles.trace(hull.moving(slide.position, goal)) else {
            slide.position = Some(goal).filter(is_free).unwrap_or(slide.position);
            break;
        };
        if hit.start_solid {
            slide.start_solid = slide.contacts == 0;
            break;
        }
        let normal = treat_as(widen(hit.normal));
        treated[slide.contacts] = normal;
        slide.push(&hit);
        started_against_all &= gap(start, &hit).abs() <= resting;
        let normals = &treated[..slide.contacts];
        // In a sharp crease, the way out from one side leads into the other.
        let away_from_all = unit(normals.iter().copied().fold([0.0; 3], add));
        let lifted = |lift| narrow(advance(widen(hit.point), lift, skin(hit.point, hull)));
        let rest = [normal, away_from_all, [0.0; 3]].into_iter().map(lifted).find(is_free);
        slide.position = rest.unwrap_or(slide.position);
        wanted = scale(wanted, 1.0 - f64::from(hit.fraction));
        goal = narrow(add(widen(slide.position), allowed_motion(wanted, normals)));
        if goal == slide.position {
            break;
        }
    }
    if slide.contacts == 0 || !started_against_all {
        return slide;
    }

    // Backing off each side of a corner in turn would shake the shape for ever. So one that started
    // in the corner moves only along its crease, if at all.
    let allowed =
        |slide: &Slide, treated: &[Vector]| allowed_motion(whole, &treated[..slide.contacts]);
    let is_held_back = dot(sub(widen(slide.position), widen(start)), unit(whole)) <= resting;
    // In a wide corner, it can slide past the middle and not yet touch the other side.
    while is_held_back && slide.contacts < treated.len() {
        let (onward, skin) = (unit(allowed(&slide, &treated)), skin(slide.position, hull));
        let ahead = narrow(advance(widen(slide.position), onward, LOOK_AHEAD * skin));
        let is_close = |hit: &Hit| {
            let [before, after] = [start, slide.position].map(|centre| gap(centre, hit));
            // Each contact so far may have backed the shape a skin away from this surface too.
            let backed_off = skin * (slide.contacts as f64 + SKIN_ROUNDING);
            !hit.start_solid && before.min(after) < backed_off
        };
        let next =
            (onward != [0.0; 3]).then(|| obstacles.trace(hull.moving(slide.position, ahead)));
        let Some(hit) = next.flatten().filter(is_close) else { break };
        if gap(start, &hit).abs() > resting {
            return slide;
        }
        treated[slide.contacts] = treat_as(widen(hit.normal));
        slide.push(&hit);
    }
    let motion = allowed(&slide, &treated);
    // The rounding of `end` is no reason to creep along a wall.
    let is_held = largest(motion) <= spacing(widen(start), widen(end));
    let goal = if is_held { start } else { narrow(add(widen(start), motion)) };
    let is_clear = || obstacles.trace(hull.moving(start, goal)).is_none() && is_free(&goal);
    if goal == start || (slide.contacts > 1 && is_clear()) {
        slide.position = goal;
    }
    slide
}

/// The longest part of `wanted` that runs along a surface, or the crease of two, and into none.
fn allowed_motion(wanted: Vector, normals: &[Vector]) -> Vector {
    let normals = normals.iter().map(|&normal| unit(normal));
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
