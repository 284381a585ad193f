//! The rules: walking, swimming, and what the player sets off.

use absp::level::EntityRef;
use absp::query::{Character, Collider, Placement, Slide};
use absp::{ContentFlags, Level};
use macroquad::prelude::*;

use crate::movers::{Mover, OpensOn};
use crate::signals::Signals;
use crate::space::Space;

/// In seconds. The rest are in Quake's units and seconds.
pub const TICK: f32 = 1.0 / 120.0;
const RUN: f32 = 320.0;
const SWIM: f32 = 180.0;
const JUMP: f32 = 270.0;
const GRAVITY: f32 = 800.0;
const REACH: f32 = 64.0;

#[derive(Clone, Copy, Default)]
pub struct Input {
    pub forward: f32,
    pub right: f32,
    pub jump: bool,
    pub open: bool,
}

pub struct Game<'l> {
    level: &'l Level<'l>,
    pub space: Space,
    pub player: Character,
    velocity: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    movers: Vec<Mover<'l>>,
    pub signals: Signals<'l>,
    /// Each light style that has been switched, and whether it is on.
    pub switched: Vec<(u8, bool)>,
    /// Where each of the movers is now.
    pub placed: Vec<Placement>,
    /// While the PVS is frozen, the camera flies from the player to here.
    pub free_camera: Option<Vec3>,
    /// Which way the player looked when it did.
    frozen_angles: (f32, f32),
}

impl<'l> Game<'l> {
    pub fn new(level: &'l Level<'l>) -> Self {
        let space = Space::of(level);
        let movers: Vec<_> =
            level.entities().skip(1).filter_map(|entity| Mover::of(entity, level, space)).collect();
        let mut player = Character::new([0.0; 3], ((16.0 + 12.0 * space.up) * space.unit).into());
        (player.step_height, player.snap_distance) = (18.0 * space.unit, 18.0 * space.unit);
        let placed = movers.iter().map(|mover| mover.rest).collect();
        let (velocity, yaw, pitch, free_camera, frozen_angles) = Default::default();
        let mut game = Self {
            level,
            space,
            player,
            velocity,
            yaw,
            pitch,
            movers,
            signals: Signals::new(level),
            switched: Vec::new(),
            placed,
            free_camera,
            frozen_angles,
        };
        game.respawn();
        game
    }

    /// Puts the player where they were in the level before, or beside any wall that is now there.
    pub fn resume(&mut self, (position, yaw, pitch): ([f32; 3], f32, f32)) {
        self.appear_near(position.into());
        (self.yaw, self.pitch) = (yaw, pitch);
    }

    pub fn eye(&self) -> Vec3 {
        Vec3::from(self.player.position()) + self.space.up * 18.0 * self.space.unit
    }

    pub fn camera(&self) -> (Vec3, Vec3) {
        (self.free_camera.unwrap_or(self.eye()), self.space.direction(self.yaw, self.pitch))
    }

    pub fn solids(&self) -> Collider<'_> {
        self.level.world().with_models(&self.placed)
    }

    pub fn is_swimming(&self) -> bool {
        self.solids().contents(self.player.position()).intersects(ContentFlags::LIQUID)
    }

    pub fn toggle_freeze(&mut self) {
        match self.free_camera.take() {
            Some(_) => (self.yaw, self.pitch) = self.frozen_angles,
            None => {
                (self.free_camera, self.frozen_angles) = (Some(self.eye()), (self.yaw, self.pitch))
            }
        }
    }

    pub fn tick(&mut self, input: Input) {
        let Space { up, unit, .. } = self.space;
        let wish = |pitch| {
            let (ahead, right) =
                (self.space.direction(self.yaw, pitch), self.space.direction(self.yaw - 90.0, 0.0));
            (ahead * input.forward + right * input.right).clamp_length_max(1.0)
        };
        let (level_wish, free_wish) = (wish(0.0), wish(self.pitch) + up * f32::from(input.jump));
        if let Some(camera) = &mut self.free_camera {
            *camera += free_wish * 2.0 * RUN * unit * TICK;
            return;
        }
        self.move_models();

        let (is_swimming, is_on_ground) = (self.is_swimming(), self.player.ground().is_some());
        if is_swimming {
            self.velocity = self.velocity.lerp(free_wish * SWIM - up * 30.0, 5.0 * TICK);
        } else {
            let rise =
                if is_on_ground { JUMP * f32::from(input.jump) } else { self.velocity.dot(up) };
            let grip = if is_on_ground { 12.0 } else { 3.0 };
            let across = self.velocity.reject_from(up).lerp(level_wish * RUN, grip * TICK);
            self.velocity = across + up * (rise - GRAVITY * TICK);
        }
        let solids = self.level.world().with_models(&self.placed);
        let slide = self.player.walk(solids, (self.velocity * unit * TICK).into());
        for rise in slide.normals().iter().map(|&normal| up.dot(normal.into())) {
            if rise < -0.5 && self.velocity.dot(up) > 0.0 {
                self.velocity = self.velocity.reject_from(up);
            }
            // A swimmer who pushes at the side of a pool hops out.
            let is_head_out =
                !self.solids().contents(self.eye().into()).intersects(ContentFlags::LIQUID);
            if rise.abs() < 0.5 && is_swimming && is_head_out {
                self.velocity = self.velocity.reject_from(up) + up * JUMP * 1.2;
            }
        }
        self.touch(&slide, input.open);
        let lowest = self.level.bounds().map_or(0.0, |bounds| up.dot(bounds.min.into()));
        if self.eye().dot(up) < lowest - 1000.0 * unit {
            self.respawn();
        }
    }

    fn move_models(&mut self) {
        for (index, mover) in self.movers.iter_mut().enumerate() {
            let Some((progress, next)) = mover.next() else { continue };
            if self.player.make_way(
                self.level.world().with_models(&self.placed),
                &self.placed[index],
                &next,
            ) {
                (mover.progress, self.placed[index]) = (progress, next);
            } else {
                mover.turn_back();
            }
        }
    }

    fn touch(&mut self, slide: &Slide, wants_to_open: bool) {
        let (centre, half) = (self.player.position(), self.player.half_extents);
        let called = self.signals.tick();
        self.switch_lights(&called);
        for mover in &mut self.movers {
            let bounds = mover.rest.bounds();
            let gap = Vec3::from(centre)
                .distance(Vec3::from(centre).clamp(bounds.min.into(), bounds.max.into()));
            let is_near = gap < REACH * self.space.unit;
            let opens = (is_near && (wants_to_open || mover.opens == OpensOn::Approach))
                || (mover.opens == OpensOn::Touch && slide.models().contains(&mover.rest.model()))
                || called.iter().any(|entity| entity.index() == mover.entity.index());
            if opens && mover.open() {
                self.signals.set_off(mover.entity);
            }
        }
        for trigger in self.level.triggers_touching(centre, half) {
            let target = trigger.value("target");
            // A teleporter with a name waits to be called, and is for monsters.
            if trigger.class() == "trigger_teleport" && trigger.value("targetname").is_none() {
                let destination =
                    target.and_then(|name| self.level.entities_with("targetname", name).next());
                destination.into_iter().for_each(|destination| self.stand_at(destination));
            }
            if trigger.class() != "trigger_counter" && trigger.class() != "trigger_relay" {
                self.signals.set_off(trigger);
            }
        }
    }

    /// The lights of one name share a style, and the first flag starts them off.
    fn switch_lights(&mut self, called: &[EntityRef<'_>]) {
        let before = self.switched.clone();
        for light in called
            .iter()
            .filter(|it| it.class().starts_with("light") || it.value("light_type").is_some())
        {
            let Some(style) =
                light.number("style").map(|style| style as u8).filter(|&style| style >= 32)
            else {
                continue;
            };
            let starts_on = light.number("spawnflags").is_none_or(|flags| flags % 2.0 == 0.0);
            let was_on =
                before.iter().find(|known| known.0 == style).map_or(starts_on, |known| known.1);
            self.switched.retain(|known| known.0 != style);
            self.switched.push((style, !was_on));
        }
    }

    fn respawn(&mut self) {
        let mut starts = ["info_player_start", "info_player_deathmatch"].into_iter();
        match starts.find_map(|class| self.level.entities_of_class(class).next()) {
            Some(start) => self.stand_at(start),
            None => {
                let bounds = self.level.bounds().unwrap_or_default();
                self.appear_near(Vec3::from(bounds.min).midpoint(bounds.max.into()));
            }
        }
    }

    /// An origin may be at the feet, or up to half the height above them.
    fn stand_at(&mut self, entity: EntityRef<'_>) {
        let (origin, half) =
            (entity.vector("origin").unwrap_or_default(), self.player.half_extents);
        let above = (Vec3::from(origin) + self.space.up * Vec3::from(half)).into();
        let landing = self.solids().sweep_box(above, origin, half).filter(|hit| !hit.start_solid);
        self.appear_near(landing.map_or(origin, |hit| hit.point).into());
        let ahead = entity.facing().map_or(self.space.east, |facing| facing.forward.into());
        (self.yaw, self.pitch) = self.space.angles(ahead);
    }

    /// Tries ever larger cubes of points round `place`, until the player fits.
    fn appear_near(&mut self, place: Vec3) {
        let (solids, half) = (self.solids(), self.player.half_extents);
        let steps = (0..125).map(|n| ivec3(n % 5, n / 5 % 5, n / 25).as_vec3() - 2.0);
        let free_at = |scale: i32| {
            let size = self.space.unit * 1.25_f32.powi(scale);
            let points = steps.clone().map(|step| place + step * size);
            let free = points.filter(|&point| !solids.overlaps_box(point.into(), half));
            free.min_by(|a, b| a.distance(place).total_cmp(&b.distance(place)))
        };
        self.player.teleport((0..48).find_map(free_at).unwrap_or(place).into());
        self.velocity = Vec3::ZERO;
    }
}
