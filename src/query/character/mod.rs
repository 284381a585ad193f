//! A box or a capsule that walks.

mod escape;
mod walk;

use super::hit::{BodyId, Hit};
use super::math::{largest, narrow};
use super::shape::{Hull, Shape, index_of};
use super::slide::{Obstacles, Slide, skin, slide};
use super::v2::{Collider, Placement};
use crate::UpAxis;
use crate::vector::{add, dot, sub, widen};
use escape::nearest_free;
use walk::{Stance, Walker};

/// A character controller: a box or a capsule that climbs steps, stops at steep slopes, keeps to the ground,
/// and is carried and pushed by models. Up is the level's own axis. Gravity and input are the game's.
///
/// ```
/// use absp::query::Character;
///
/// # let bytes = include_bytes!("../../../spec/conformance/v2/valid/pool.absp");
/// // A room with its floor at z = 0.
/// let level = absp::Level::from_bytes(bytes)?;
/// let mut player = Character::new([32.0, 64.0, 32.0], [16.0, 16.0, 28.0]);
/// let mut fall = 0.0;
/// for _ in 0..10 {
///     fall = if player.ground().is_some() { 0.0 } else { fall } + 0.25;
///     player.walk(level.world(), [5.0, 0.0, -fall]);
/// }
/// assert_eq!(player.position().map(f32::round), [82.0, 64.0, 28.0]);
/// assert_eq!(player.ground().unwrap().normal, [0.0, 0.0, 1.0]);
/// # Ok::<(), absp::Fault>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Character {
    /// How far the box reaches from its centre. Its sides stay along the axes.
    pub half_extents: [f32; 3],
    /// Whether it is the upright capsule that fits in that box: as tall, and with the smallest
    /// half-extent as its radius.
    pub is_capsule: bool,
    /// The highest step that it climbs without a jump.
    pub step_height: f32,
    /// How far the ground may drop in one move, with the character still following it.
    pub snap_distance: f32,
    /// The steepest slope that is ground, in degrees. A steeper one stops it as a wall does, and it
    /// slides down.
    pub max_slope: f32,
    stance: Stance,
    /// Where the model was that its ground is on. That tells one copy of a model from another.
    platform: Option<Placement>,
}

impl Character {
    /// A character in the air, with the centre of its box at `position`. Its steepest slope is 45
    /// degrees, and it steps and snaps by a third of its longest side.
    pub fn new(position: [f32; 3], half_extents: [f32; 3]) -> Self {
        let step_height = largest(widen(half_extents)) as f32 * 2.0 / 3.0;
        let stance = Stance::in_the_air(position);
        Self {
            half_extents,
            is_capsule: false,
            step_height,
            snap_distance: step_height,
            max_slope: 45.0,
            stance,
            platform: None,
        }
    }

    /// The same, as a [capsule](Self::is_capsule).
    pub fn capsule(position: [f32; 3], half_extents: [f32; 3]) -> Self {
        Self { is_capsule: true, ..Self::new(position, half_extents) }
    }

    /// Its shape in a level with this axis up, such as for the [`Actor`](super::Actor) that blocks
    /// other characters.
    pub fn shape(&self, up: UpAxis) -> Shape {
        let half_extents = self.half_extents.map(f32::abs);
        let radius = half_extents.into_iter().fold(f32::INFINITY, f32::min);
        match self.is_capsule {
            true => Shape::Capsule { radius, half_height: half_extents[index_of(up)] - radius },
            false => Shape::Box { half_extents },
        }
    }

    fn hull(&self, up: UpAxis) -> Hull {
        self.shape(up).hull(up)
    }

    /// The centre of its box.
    pub fn position(&self) -> [f32; 3] {
        self.stance.position
    }

    /// What it stood on after its last move, with the model, the body and the material; none in the air.
    ///
    /// Its normal is within the slope limit, unless the character is wedged between steeper slopes.
    pub fn ground(&self) -> Option<Hit> {
        self.stance.ground
    }

    /// Puts it somewhere else, in the air.
    pub fn teleport(&mut self, position: [f32; 3]) {
        (self.stance, self.platform) = (Stance::in_the_air(position), None);
    }

    /// Moves by `motion`: first across, over any step, and then up or down.
    ///
    /// Any motion upward leaves the ground, as in a jump. Otherwise a character on the ground follows
    /// it, keeps its speed across on a slope, and does not slip. One in solid first
    /// [gets out](Self::escape), and if it cannot, the result has `start_solid` and nothing moves.
    pub fn walk(&mut self, collider: Collider<'_>, motion: [f32; 3]) -> Slide {
        if !self.escape(collider) {
            let mut stuck = Slide::at(self.position());
            stuck.start_solid = true;
            return stuck;
        }
        let (stance, slide) = Walker::new(self, collider).walk(self.stance, motion);
        self.stance = stance;
        self.platform = stance.ground.and_then(|ground| collider.placement_of(ground.body));
        slide
    }

    /// If it is in solid, moves it to the nearest free place within its own size. Returns whether it
    /// is free.
    pub fn escape(&mut self, collider: Collider<'_>) -> bool {
        let (here, hull) = (self.position(), self.hull(collider.up_axis()));
        let free = nearest_free(collider, here, hull, 2.0 * hull.size());
        free.filter(|&free| free != here).into_iter().for_each(|free| self.teleport(free));
        free.is_some()
    }

    /// Goes along with a model that moves `from` one placement `to` another: it is carried if it
    /// stands on the model, and pushed if it is in the way. `collider` has all else that blocks, and
    /// may have the moving placement too, at either place. Other copies of the model are obstacles
    /// like any other, and carry it only when they move themselves. A push climbs no step.
    ///
    /// Returns false if it would be crushed. It has then not moved, and is free of the model if that
    /// stays where it was. A game stops or reverses the model, or hurts the character.
    #[must_use]
    pub fn make_way(&mut self, collider: Collider<'_>, from: &Placement, to: &Placement) -> bool {
        let (here, hull) = (self.position(), self.hull(collider.up_axis()));
        let index = collider.index_of(from, to);
        let (mover, others) = (collider.only(to), collider.without(index));
        let carried = narrow(to.frame().point(from.frame().stored_point(widen(here))));
        let is_riding = self.stands_on(collider, from, index);
        let is_met =
            || mover.trace(hull.moving(carried, here)).is_some() || mover.is_blocked(here, hull);
        if !is_riding && !is_met() {
            return true;
        }
        // The shape does not turn with the model, so where it is carried to may be in the model.
        let Some(carried) = nearest_free(mover, carried, hull, 2.0 * hull.size()) else {
            return false;
        };
        // Sliding back from there leaves only as much of the motion as the model forces.
        let goal =
            if is_riding { carried } else { slide(&mover, hull.moving(carried, here)).position };
        let mut reached = slide(&others, hull.moving(here, goal)).position;
        // Between the model and a slanted wall, each passes the shape on to the other.
        for _ in 0..SQUEEZES {
            let reach = largest(sub(widen(goal), widen(here))) + skin(here, hull);
            let Some(free) = nearest_free(mover, reached, hull, reach) else { break };
            if free == reached {
                let in_between = mover.trace(hull.moving(carried, reached));
                if in_between.is_some_and(|hit| is_through(&hit, reached, hull)) {
                    break;
                }
                let rise = sub(widen(reached), widen(here));
                self.stance.position = reached;
                self.stance.foothold = narrow(add(widen(self.stance.foothold), rise));
                if is_riding {
                    self.platform = Some(*to);
                }
                return true;
            }
            reached = slide(&others, hull.moving(reached, free)).position;
        }
        false
    }

    /// Whether its ground is this very copy of a model, which is at `index` in the collider.
    fn stands_on(&self, collider: Collider<'_>, copy: &Placement, index: Option<usize>) -> bool {
        let Some(ground) = self.ground().filter(|ground| ground.model == copy.model()) else {
            return false;
        };
        if ground.body == BodyId::Fixed && ground.model == collider.fixed_model() {
            return false;
        }
        // The ground's index may be into another slice, so its place counts for more.
        let mut others =
            collider.copies_of(ground.model).filter(|&(other, _)| Some(other) != index);
        let is_named = |index| ground.body == BodyId::Placed(index);
        match self.platform {
            Some(platform) if platform == *copy => {
                !others.any(|(other, twin)| *twin == platform && is_named(other))
            }
            platform => {
                others.all(|(_, other)| Some(*other) != platform && index.is_some_and(is_named))
            }
        }
    }
}

const SQUEEZES: usize = 3;

/// Whether a shape that was stopped at `hit` would have to pass through the surface to be at `end`.
/// A thin model that moves fast could otherwise skip over a character against a wall.
fn is_through(hit: &Hit, end: [f32; 3], hull: Hull) -> bool {
    let normal = widen(hit.normal);
    let depth = dot(sub(widen(hit.point), widen(end)), normal);
    depth > dot(normal.map(f64::abs), widen(hull.half)) + f64::from(hull.radius)
}
