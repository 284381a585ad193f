//! One move of a character: across, over a step, and onto the ground.

use super::Character;
use crate::query::hit::Hit;
use crate::query::math::{advance, all_finite, length, narrow, scale, unit};
use crate::query::shape::{Hull, index_of};
use crate::query::slide::{Obstacles, Slide, move_and_slide, skin, slide};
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
    /// How far below the foothold the ground touched it there.
    depth: f32,
}

impl Stance {
    pub(super) fn in_the_air(position: [f32; 3]) -> Self {
        Self { position, ground: None, foothold: position, depth: 0.0 }
    }
}

pub(super) struct Walker<'a> {
    collider: Collider<'a>,
    hull: Hull,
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
        let hull = character.hull(collider.up_axis());
        Self {
            collider,
            hull,
            up: index_of(collider.up_axis()),
            step_height: length(character.step_height),
            snap_distance: length(character.snap_distance),
            least_rise: libm::cos(length(character.max_slope).min(90.0).to_radians()),
            skin: skin(character.position(), hull),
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
            && let Some(stepped) =
                self.shares().find_map(|share| self.step(start, scale(across, share), &slide))
        {
            return stepped;
        }
        let drop = if is_walking { self.snap_distance } else { 0.0 } - rise;
        let ceiling = is_walking.then(|| self.highest_tread(start, 0.0));
        if let Some(ground) =
            self.footing_below(slide.position, drop, ceiling).filter(|_| rise <= 0.0)
        {
            slide.push(&ground);
            slide.position = ground.point;
            return (self.standing_on(ground), slide);
        }
        let end = self.raised(slide.position, rise);
        let vertical = self.slide(slide.position, end);
        let ground = match rise <= 0.0 && !vertical.normals().is_empty() {
            true => {
                self.footing_below(vertical.position, 0.0, None).or_else(|| self.wedge(&vertical))
            }
            false => None,
        };
        let stance = match ground {
            Some(ground) => Stance {
                ground: Some(ground),
                ..self.standing_on(Hit { point: vertical.position, ..ground })
            },
            None => Stance::in_the_air(vertical.position),
        };
        (stance, slide.followed_by(&vertical))
    }

    /// The parts of a move with which to try a step. On short treads, the whole move would bring a
    /// capsule down on the edge of the step after.
    fn shares(&self) -> impl Iterator<Item = f64> {
        [1.0, 0.5, 0.25, 0.125, 0.0625].into_iter().take(if self.is_round() {
            usize::MAX
        } else {
            1
        })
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
        let top = self.sweep(start.position, top).map_or(top, |hit| hit.point);
        let mut slide = self.slide_across(top, across, start.ground);
        let progress = |to: [f32; 3]| dot(sub(widen(to), widen(start.position)), unit(across));
        if slide.start_solid || progress(slide.position) <= progress(plain.position) {
            return None;
        }
        let landing =
            self.surface_below(slide.position, gain(top, start.position) + self.snap_distance)?;
        // A hair farther and no higher is no step. It has only squeezed into a corner.
        let lead = progress(landing.point) - progress(plain.position);
        if lead < self.skin.min(length(across) / 2.0)
            && gain(landing.point, start.position) < self.skin
        {
            return None;
        }
        // A capsule that is raised by a step's height can reach an edge that is higher still.
        let ceiling = self.highest_tread(start, of_slope);
        let stance = match self.as_ground(landing, Some(ceiling)) {
            Some(ground) => self.standing_on(ground),
            None => {
                let ground = self.tread_ahead(slide.position, &landing, ceiling)?;
                Stance { position: landing.point, ground: Some(ground), ..start }
            }
        };
        if self.is_round() && stance.ground.is_some_and(|ground| self.height_of(&ground) > ceiling)
        {
            return None;
        }
        slide.position = stance.position;
        stance.ground.iter().for_each(|ground| slide.push(ground));
        Some((stance, slide))
    }

    /// The top of a step whose steep `front` it has come down on, from `top`. There is none
    /// if that is a slope that goes on.
    fn tread_ahead(&self, top: [f32; 3], front: &Hit, ceiling: f64) -> Option<Hit> {
        let (normal, room) = (widen(front.normal), f64::from(top[self.up] - front.point[self.up]));
        let outward = self.flattened(normal);
        let run = room * normal[self.up] / length(outward) + TOUCHING * self.skin;
        let ahead = narrow(advance(widen(top), unit(outward), -run.min(2.0 * self.hull.size())));
        self.sweep(top, ahead)
            .is_none()
            .then(|| self.as_ground(self.surface_below(ahead, room)?, Some(ceiling)))?
    }

    /// The highest ground that one step reaches, or one move that rises so much on a gentle slope.
    fn highest_tread(&self, from: Stance, of_slope: f64) -> f64 {
        let floor = f64::from(from.foothold[self.up]) - f64::from(from.depth);
        // On a slope, a capsule touches the ground higher up than on the flat.
        let of_slope = if of_slope > 0.0 {
            of_slope + f64::from(self.hull.radius) * (1.0 - self.least_rise)
        } else {
            0.0
        };
        floor + self.step_height.max(of_slope) + TOUCHING * self.skin
    }

    /// A surface that it has come down on, if that is ground.
    ///
    /// On the edge of a step, a capsule has a steep normal however flat the tread is. One that is
    /// walking holds on there as a box does, up to the height `ceiling`, and the tread is its ground.
    fn as_ground(&self, surface: Hit, ceiling: Option<f64>) -> Option<Hit> {
        let normal = widen(surface.normal);
        if self.is_ground(normal) {
            return Some(surface);
        }
        ceiling.filter(|&ceiling| self.is_round() && self.height_of(&surface) <= ceiling)?;
        let inside =
            narrow(advance(widen(surface.contact), unit(self.flattened(normal)), -self.skin));
        let [above, below] = [1.0, -1.0].map(|way| self.raised(inside, way * TOUCHING * self.skin));
        let tread = self.collider.cast_ray(above, below)?;
        self.is_ground(widen(tread.normal)).then_some(Hit {
            fraction: surface.fraction,
            point: surface.point,
            ..tread
        })
    }

    fn standing_on(&self, ground: Hit) -> Stance {
        let depth = ground.point[self.up] - ground.contact[self.up];
        Stance { ground: Some(ground), depth, ..Stance::in_the_air(ground.point) }
    }

    /// Slopes that are too steep count as upright walls, so that it does not slide up them.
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
        move_and_slide(&self.collider, self.hull.moving(start, end), |normal| {
            match normal[self.up] > 0.0 && !self.is_ground(normal) {
                true => unit(self.flattened(at_foot(normal))),
                false => normal,
            }
        })
    }

    /// Between steep slopes it can fall no further. It stands there, so that it can jump out.
    fn wedge(&self, fall: &Slide) -> Option<Hit> {
        let below = self.raised(fall.position, -self.hull.size());
        let further = self.slide(fall.position, below).position;
        let is_held =
            f64::from(fall.position[self.up] - further[self.up]) < TOUCHING * TOUCHING * self.skin;
        is_held.then(|| self.surface_below(fall.position, self.hull.size()))?
    }

    /// At the foot of a steep slope, it may come down on the slope a hair before the ground. It
    /// stands there all the same, or it would slide off along the foot.
    fn footing_below(&self, start: [f32; 3], drop: f64, ceiling: Option<f64>) -> Option<Hit> {
        let surface = self.surface_below(start, drop)?;
        if let Some(ground) = self.as_ground(surface, ceiling) {
            return Some(ground);
        }
        // A skin above the slope may be higher than it is now, and it must not creep up.
        let point = if surface.point[self.up] < start[self.up] { surface.point } else { start };
        let outward = unit(self.flattened(widen(surface.normal)));
        let beside = narrow(advance(widen(point), outward, TOUCHING * self.skin));
        let beside = self.slide(point, beside).position;
        Some(Hit { point, ..self.ground_below(beside, self.skin)? })
    }

    fn ground_below(&self, start: [f32; 3], drop: f64) -> Option<Hit> {
        self.surface_below(start, drop).filter(|hit| self.is_ground(widen(hit.normal)))
    }

    /// The hit's point is where it can rest: a skin above the surface, if there is room.
    fn surface_below(&self, start: [f32; 3], drop: f64) -> Option<Hit> {
        let end = self.raised(start, -drop - TOUCHING * self.skin);
        let hit = self.sweep(start, end).filter(|hit| !hit.start_solid)?;
        let rests = [self.raised(hit.point, self.skin), hit.point].into_iter();
        let point = { rests }.find(|&rest| !self.collider.is_blocked(rest, self.hull))?;
        Some(Hit { point, ..hit })
    }

    fn sweep(&self, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
        self.collider.trace(self.hull.moving(start, end))
    }

    fn slide(&self, start: [f32; 3], end: [f32; 3]) -> Slide {
        slide(&self.collider, self.hull.moving(start, end))
    }

    fn is_round(&self) -> bool {
        self.hull.radius > 0.0
    }

    fn height_of(&self, hit: &Hit) -> f64 {
        hit.contact[self.up].into()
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
