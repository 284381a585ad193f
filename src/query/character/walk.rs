//! One move of a character: across, over a step, and onto the ground.

use super::Character;
use crate::UpAxis;
use crate::query::hit::Hit;
use crate::query::math::{advance, all_finite, largest, length, narrow, unit};
use crate::query::slide::{Slide, move_and_slide, skin};
use crate::query::tolerance::AT_SLOPE_LIMIT;
use crate::query::v2::Collider;
use crate::vector::{Vector, add, dot, sub, widen};

/// How many skins away the ground still counts as touched.
const TOUCHING: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stance {
    pub(super) position: [f32; 3],
    pub(super) ground: Option<Hit>,
    /// Where it last stood squarely, which is what a step's height is measured from. It differs
    /// from the position only on the way up a step with a slanted front.
    pub(super) foothold: [f32; 3],
}

impl Stance {
    pub(super) fn in_the_air(position: [f32; 3]) -> Self {
        Self { position, ground: None, foothold: position }
    }

    fn on(ground: Hit) -> Self {
        Self { ground: Some(ground), ..Self::in_the_air(ground.point) }
    }
}

pub(super) struct Walker<'a> {
    collider: Collider<'a>,
    half: [f32; 3],
    /// The index of the axis.
    up: usize,
    step_height: f64,
    snap_distance: f64,
    /// The least that the normal of ground points up.
    least_rise: f64,
    skin: f64,
}

impl<'a> Walker<'a> {
    pub(super) fn new(character: &Character, collider: Collider<'a>) -> Self {
        let length = |value: f32| f64::from(value).max(0.0);
        Self {
            collider,
            half: character.half_extents,
            up: if collider.up_axis() == UpAxis::Y { 1 } else { 2 },
            step_height: length(character.step_height),
            snap_distance: length(character.snap_distance),
            least_rise: libm::cos(length(character.max_slope).min(90.0).to_radians()),
            skin: skin(character.position(), character.half_extents),
        }
    }

    pub(super) fn walk(&self, start: Stance, motion: [f32; 3]) -> (Stance, Slide) {
        if !all_finite(&[motion]) {
            return (start, Slide::at(start.position));
        }
        let (across, rise) = (self.flattened(widen(motion)), f64::from(motion[self.up]));
        let is_walking = start.ground.is_some() && rise <= 0.0;
        let mut slide = self.slide_across(start.position, across, start.ground);
        if is_walking
            && !slide.normals().is_empty()
            && let Some(stepped) = self.step(start, across, &slide)
        {
            return stepped;
        }
        let drop = if is_walking { self.snap_distance } else { 0.0 } - rise;
        if let Some(ground) = self.footing_below(slide.position, drop).filter(|_| rise <= 0.0) {
            slide.push(&ground);
            slide.position = ground.point;
            return (Stance::on(ground), slide);
        }
        let end = self.raised(slide.position, rise);
        let vertical =
            move_and_slide(&self.collider, [slide.position, end, self.half], |normal| normal);
        let ground = match rise <= 0.0 && !vertical.normals().is_empty() {
            true => self.footing_below(vertical.position, 0.0).or_else(|| self.wedge(&vertical)),
            false => None,
        };
        let stance = Stance { ground, ..Stance::in_the_air(vertical.position) };
        (stance, slide.followed_by(&vertical))
    }

    /// Up, across and down, if that ends on ground and gets farther than the `plain` slide.
    fn step(&self, start: Stance, across: Vector, plain: &Slide) -> Option<(Stance, Slide)> {
        // A gentle slope may rise by more than a step in one long move.
        let rise_along =
            |normal: Vector| self.is_ground(normal).then(|| -dot(normal, across) / normal[self.up]);
        let mut rises = plain.normals().iter().map(|&normal| rise_along(widen(normal)));
        let of_slope = rises.try_fold(0.0, |most, rise| Some(rise?.max(most))).unwrap_or(0.0);
        let gain = |to: [f32; 3], from: [f32; 3]| f64::from(to[self.up]) - f64::from(from[self.up]);
        let of_step = self.step_height - gain(start.position, start.foothold);
        let height = of_step.max(of_slope) + self.skin;
        let top = self.raised(start.position, height);
        let top =
            self.collider.sweep_box(start.position, top, self.half).map_or(top, |hit| hit.point);
        let mut slide = self.slide_across(top, across, start.ground);
        let progress = |to: [f32; 3]| dot(sub(widen(to), widen(start.position)), unit(across));
        if slide.start_solid || progress(slide.position) <= progress(plain.position) {
            return None;
        }
        let landing =
            self.surface_below(slide.position, gain(top, start.position) + self.snap_distance)?;
        // A hair farther and no higher is no step. The box has only squeezed into a corner.
        let lead = progress(landing.point) - progress(plain.position);
        if lead < self.skin.min(length(across) / 2.0)
            && gain(landing.point, start.position) < self.skin
        {
            return None;
        }
        let stance = if self.is_ground(widen(landing.normal)) {
            Stance::on(landing)
        } else {
            let ground = self.tread_ahead(slide.position, &landing)?;
            Stance { position: landing.point, ground: Some(ground), foothold: start.foothold }
        };
        slide.position = stance.position;
        stance.ground.iter().for_each(|ground| slide.push(ground));
        Some((stance, slide))
    }

    /// The top of a step whose steep `front` the box has come down on, from `top`. There is none
    /// if that is a slope that goes on.
    fn tread_ahead(&self, top: [f32; 3], front: &Hit) -> Option<Hit> {
        let (normal, room) = (widen(front.normal), f64::from(top[self.up] - front.point[self.up]));
        let outward = self.flattened(normal);
        let run = room * normal[self.up] / length(outward) + TOUCHING * self.skin;
        let ahead =
            narrow(advance(widen(top), unit(outward), -run.min(2.0 * largest(widen(self.half)))));
        self.collider
            .sweep_box(top, ahead, self.half)
            .is_none()
            .then(|| self.ground_below(ahead, room))?
    }

    /// Slopes that are too steep count as upright walls, so that the box does not slide up them.
    /// Such a wall runs along the foot of the slope, where that meets the plane of the `ground`.
    fn slide_across(&self, start: [f32; 3], across: Vector, ground: Option<Hit>) -> Slide {
        if across == [0.0; 3] {
            return Slide::at(start);
        }
        let end = narrow(add(widen(start), across)).map(in_range);
        let floor =
            ground.map(|ground| widen(ground.normal)).filter(|&floor| self.is_ground(floor));
        let at_foot = |normal: Vector| {
            floor.map_or(normal, |floor| advance(normal, floor, -normal[self.up] / floor[self.up]))
        };
        move_and_slide(&self.collider, [start, end, self.half], |normal| {
            match normal[self.up] > 0.0 && !self.is_ground(normal) {
                true => unit(self.flattened(at_foot(normal))),
                false => normal,
            }
        })
    }

    /// Between steep slopes a box can fall no further. It stands there, so that it can jump out.
    fn wedge(&self, fall: &Slide) -> Option<Hit> {
        let below = self.raised(fall.position, -largest(widen(self.half)));
        let further = self.collider.move_and_slide(fall.position, below, self.half).position;
        let is_held =
            f64::from(fall.position[self.up] - further[self.up]) < TOUCHING * TOUCHING * self.skin;
        is_held.then(|| self.surface_below(fall.position, largest(widen(self.half))))?
    }

    /// At the foot of a steep slope, a box may come down on the slope a hair before the ground. It
    /// stands there all the same, or it would slide off along the foot.
    fn footing_below(&self, start: [f32; 3], drop: f64) -> Option<Hit> {
        let surface = self.surface_below(start, drop)?;
        if self.is_ground(widen(surface.normal)) {
            return Some(surface);
        }
        // A skin above the slope may be higher than it is now, and it must not creep up.
        let point = if surface.point[self.up] < start[self.up] { surface.point } else { start };
        let outward = unit(self.flattened(widen(surface.normal)));
        let beside = narrow(advance(widen(point), outward, TOUCHING * self.skin));
        let beside = self.collider.move_and_slide(point, beside, self.half).position;
        Some(Hit { point, ..self.ground_below(beside, self.skin)? })
    }

    fn ground_below(&self, start: [f32; 3], drop: f64) -> Option<Hit> {
        self.surface_below(start, drop).filter(|hit| self.is_ground(widen(hit.normal)))
    }

    /// The hit's point is where the box can rest: a skin above the surface, if there is room.
    fn surface_below(&self, start: [f32; 3], drop: f64) -> Option<Hit> {
        let end = self.raised(start, -drop - TOUCHING * self.skin);
        let hit = self.collider.sweep_box(start, end, self.half).filter(|hit| !hit.start_solid)?;
        let rests = [self.raised(hit.point, self.skin), hit.point].into_iter();
        let point = { rests }.find(|&rest| !self.collider.overlaps_box(rest, self.half))?;
        Some(Hit { point, ..hit })
    }

    fn is_ground(&self, normal: Vector) -> bool {
        normal[self.up] >= (self.least_rise - AT_SLOPE_LIMIT).max(AT_SLOPE_LIMIT)
    }

    fn raised(&self, mut point: [f32; 3], height: f64) -> [f32; 3] {
        point[self.up] = in_range((f64::from(point[self.up]) + height) as f32);
        point
    }

    fn flattened(&self, mut vector: Vector) -> Vector {
        vector[self.up] = 0.0;
        vector
    }
}

/// A trace to infinity would count as starting in solid.
fn in_range(coordinate: f32) -> f32 {
    coordinate.clamp(f32::MIN, f32::MAX)
}
