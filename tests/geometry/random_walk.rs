//! A character that runs and jumps at random among moving models, judged by brute force.

use absp::compile::{Model, Options, Scene, compile_level};
use absp::format::ModelId;
use absp::query::{Actor, BodyId, Character, Collider, Placement};
use absp::{ContentFlags, Level, UpAxis, import};

use crate::actors::{gap, random_shape};
use crate::records::outside::folder;
use crate::scenes::pose::Pose;
use crate::scenes::random::Random;
use crate::scenes::reference::Reference;
use crate::scenes::round_audit::{Round, RoundAudit};
use crate::scenes::shapes::{mesh_of, terrain};
use crate::scenes::vector::{AXES, V, add, boxes_meet, mul, narrow, norm, sub, wide};
use crate::{for_version_2, sample_for_version_2};

/// It starts afresh after this many ticks, so that it gets all round the level.
const TICKS_PER_LIFE: usize = 250;

/// A model that goes back and forth, and may swing as well.
struct Mover<'a> {
    source: &'a Model,
    farthest: Pose,
    /// From 0 to 1, and its change in a tick.
    phase: f64,
    rate: f64,
}

impl Mover<'_> {
    fn pose(&self, phase: f64) -> Pose {
        let Pose { axis, angle, offset } = self.farthest;
        Pose { axis, angle: angle * phase, offset: mul(offset, phase) }
    }
}

#[derive(Debug, Default)]
struct Tally {
    on_ground: usize,
    on_models: usize,
    against_actors: usize,
    moved_by_models: usize,
    blocked_models: usize,
    /// Lives that ended by walking or jumping over an open edge of the level.
    over_the_edge: usize,
}

struct Walk<'a> {
    level: &'a Level<'a>,
    world: &'a Reference,
    /// If the player is a capsule.
    round: Option<RoundAudit<'a>>,
    actors: Vec<Actor>,
    movers: Vec<Mover<'a>>,
    placed: Vec<Placement>,
    up: usize,
    half: [f32; 3],
    /// The length that stands for one of Quake's units.
    unit: f64,
    random: Random,
    tally: Tally,
}

#[derive(Clone, Copy, PartialEq)]
enum Player {
    Box,
    /// In a prepared level, and among actors. Z is up.
    Capsule,
}

fn walk(scene: &Scene, player: Player, height: f64, ticks: usize) -> Tally {
    let level = &compile_level(scene, &Options::default()).unwrap().level;
    let (up, unit, mut random) =
        (if scene.up == UpAxis::Y { 1 } else { 2 }, height / 56.0, Random(3));
    let (mut movers, mut placed) = (Vec::new(), Vec::new());
    let sources = scene.entities.iter().flat_map(|entity| &entity.model);
    for (source, entity) in
        sources.zip(level.entities().skip(1).filter(|entity| entity.model().is_some()))
    {
        if !entity.class().starts_with("trigger") {
            let offset = mul(random.pick(&AXES), random.pick(&[-96.0, 64.0, 128.0]) * unit);
            let (axis, angle) = (random.direction(), random.pick(&[0.0, 0.0, 0.05]));
            movers.push(Mover {
                source,
                farthest: Pose { axis, angle, offset },
                phase: 0.0,
                rate: random.between(0.005, 0.04),
            });
            placed.extend(level.place(entity.model().unwrap()));
        }
    }
    let half = [0, 1, 2].map(|axis| (unit * if axis == up { 28.0 } else { 16.0 }) as f32);
    let world = &Reference::of_model(&scene.brushes, &scene.meshes, ContentFlags::PLAYER);
    let round = (player == Player::Capsule).then(|| {
        level.prepare();
        RoundAudit::new(world)
    });
    let (actors, tally) = (Vec::new(), Tally::default());
    let mut walk =
        Walk { level, world, round, movers, placed, actors, up, half, unit, random, tally };
    let mut left = ticks;
    while left > 0 {
        left -= walk.live(left.min(TICKS_PER_LIFE));
    }
    println!("{:?}", walk.tally);
    walk.tally
}

impl Walk<'_> {
    fn all(&self) -> Collider<'_> {
        self.level.world().with_models(&self.placed).with_actors(&self.actors)
    }

    fn motion(&self, heading: f64, speed: f64, rise: f64) -> [f32; 3] {
        let mut motion = [heading.cos() * speed; 3];
        (motion[self.up], motion[3 - self.up]) = (rise, heading.sin() * speed);
        narrow(mul(motion, self.unit))
    }

    /// On the ground, and mostly beside a model. A sheet can be stood on from behind, which is outside.
    fn spawn(&mut self) -> Character {
        loop {
            let number = self.random.below(self.placed.len() * 5 / 4 + 1);
            let bounds =
                self.placed.get(number).map_or(self.level.models()[0].bounds, Placement::bounds);
            let margin = [48.0 * self.unit; 3];
            let start = narrow(
                self.random.within([sub(wide(bounds.min), margin), add(wide(bounds.max), margin)]),
            );
            let mut player = Character::new(start, self.half);
            player.is_capsule = self.round.is_some();
            if !self.all().overlaps_box(start, self.half) {
                player.walk(self.all(), self.motion(0.0, 0.0, -200.0));
                let centre = wide(player.position());
                let below = add(centre, wide(self.motion(0.0, 0.0, -99.0)));
                let crossed = self.world.triangles().filter_map(|triangle| {
                    Some((triangle, triangle.piercing(centre, below, 0.0)?))
                });
                let floor = crossed.max_by(|a, b| a.1[self.up].total_cmp(&b.1[self.up]));
                let is_inside =
                    floor.map_or(self.world.parts.is_empty(), |floor| floor.0.height(centre) > 0.0);
                if player.ground().is_some() && is_inside {
                    return player;
                }
            }
        }
    }

    /// Returns how many ticks it lasted.
    fn live(&mut self, ticks: usize) -> usize {
        let (mut player, mut heading, mut speed, mut rise) = (self.spawn(), 0.0, 0.0, 0.0);
        for tick in 1..=ticks {
            let before = wide(player.position());
            if self.round.is_some() && tick % 25 == 1 {
                self.surround(&player);
            }
            self.move_models(&mut player);
            self.assert_clear(before, &player);
            if tick == 1 || self.random.below(20) == 0 {
                (heading, speed) =
                    (self.random.between(0.0, 6.3), self.random.pick(&[0.0, 1.0, 5.0, 5.0, 12.0]));
            }
            rise = match player.ground() {
                Some(_) if self.random.below(30) == 0 => 4.5,
                Some(_) => -0.22,
                None => f64::max(rise - 0.22, -60.0),
            };
            let before = wide(player.position());
            let slide = player.walk(self.all(), self.motion(heading, speed, rise));
            assert!(!slide.start_solid);
            self.tally.against_actors +=
                usize::from(slide.bodies().iter().any(|body| matches!(body, BodyId::Actor(_))));
            self.assert_clear(before, &player);
            if speed > 0.0 && norm(sub(wide(player.position()), before)) < 0.1 * self.unit {
                self.assert_not_stuck(&player, rise);
            }
            self.tally.on_ground += usize::from(player.ground().is_some());
            self.tally.on_models +=
                usize::from(player.ground().is_some_and(|hit| hit.model != ModelId::WORLD));
            if wide(player.position())[self.up] < self.world.bounds[0][self.up] {
                self.tally.over_the_edge += 1;
                return tick;
            }
        }
        ticks
    }

    /// Puts a few actors near the player, in place of the last.
    fn surround(&mut self, player: &Character) {
        let (centre, shape) = (wide(player.position()), player.shape(UpAxis::Z));
        self.actors.clear();
        for _ in 0..4 {
            let offset = self.random.within([[-90.0, -90.0, -40.0], [90.0, 90.0, 10.0]]);
            let actor = Actor::new(narrow(add(centre, offset)), random_shape(&mut self.random));
            self.actors.extend((gap((centre, shape), &actor) > 0.0).then_some(actor));
        }
    }

    fn move_models(&mut self, player: &mut Character) {
        for number in 0..self.movers.len() {
            let (mover, from, before) =
                (&self.movers[number], self.placed[number], player.position());
            let phase = mover.phase + mover.rate;
            let to = mover.pose(phase).placement(self.level, from.model());
            let is_in_range = (0.0..=1.0).contains(&phase);
            if is_in_range && player.make_way(self.all(), &from, &to) {
                (self.movers[number].phase, self.placed[number]) = (phase, to);
                self.tally.moved_by_models += usize::from(player.position() != before);
            } else {
                self.movers[number].rate *= -1.0;
                self.tally.blocked_models += usize::from(is_in_range);
            }
        }
    }

    /// The shape is in nothing, and its centre has come through nothing of the world.
    #[track_caller]
    fn assert_clear(&self, before: V, player: &Character) {
        let (centre, half) = (wide(player.position()), wide(self.half));
        let shape = player.shape(self.level.up_axis());
        let round = Round::of(shape, self.level.up_axis());
        let judge = |reference: &Reference, audit: Option<&RoundAudit<'_>>| match round.zip(audit) {
            Some((round, audit)) => audit.judge_clear([centre; 2], round),
            None => reference.judge_trace(centre, centre, half, None),
        };
        assert!(!self.all().overlaps(player.position(), shape), "{player:?}");
        assert!(
            self.actors.iter().all(|actor| gap((centre, shape), actor) > -self.world.tolerance)
        );
        assert_eq!(judge(self.world, self.round.as_ref()), Ok(()), "{player:?}");
        assert_eq!(self.world.judge_trace(before, centre, [0.0; 3], None), Ok(()), "{player:?}");
        for (mover, placed) in self.movers.iter().zip(&self.placed) {
            let bounds = [placed.bounds().min, placed.bounds().max].map(wide);
            if boxes_meet(&bounds, &[sub(centre, half), add(centre, half)], self.unit) {
                let model = mover.pose(mover.phase).reference(mover.source, ContentFlags::PLAYER);
                let audit = round.map(|_| RoundAudit::new(&model));
                assert_eq!(judge(&model, audit.as_ref()), Ok(()), "{player:?}");
            }
        }
    }

    /// If it is falling and gets nowhere, it must have ground. And if brute force finds room to one
    /// side, it must be able to go there.
    #[track_caller]
    fn assert_not_stuck(&self, player: &Character, rise: f64) {
        assert!(player.ground().is_some() || rise > -3.0, "it hangs in the air: {player:?}");
        let (start, size) = (wide(player.position()), wide(self.half));
        for heading in (0..8).map(|eighth| f64::from(eighth) * std::f64::consts::FRAC_PI_4) {
            let (motion, mut copy) = (self.motion(heading, 2.0, 0.0), *player);
            copy.walk(self.level.world(), motion);
            // A larger box in the middle of the way covers the whole of it, but for the soles.
            let mut middle = add(start, mul(wide(motion), 0.75));
            let mut larger = add(size, mul(wide(motion).map(f64::abs), 0.25));
            larger.iter_mut().for_each(|half| *half += 0.2 * self.unit);
            middle[self.up] += 0.4 * self.unit;
            if self.world.is_clear(middle, larger) {
                assert!(
                    norm(sub(wide(copy.position()), start)) > self.unit,
                    "{heading} {player:?}"
                );
            }
        }
    }
}

#[test]
fn in_the_sample_level() {
    let tally = walk(&sample_for_version_2(), Player::Box, 56.0, 20_000);
    assert!(tally.over_the_edge == 0 && tally.moved_by_models > 100 && tally.blocked_models > 0);
}

#[test]
fn a_capsule_among_actors_in_the_sample_level() {
    let tally = walk(&sample_for_version_2(), Player::Capsule, 56.0, 10_000);
    assert!(tally.over_the_edge == 0 && tally.moved_by_models > 50 && tally.against_actors > 200);
}

#[test]
fn on_rough_ground_with_y_up() {
    let hills = terrain(24, |x, y| (2.1 * x).sin() * (1.3 * y + x).cos() * 0.9);
    let mut scene = Scene::default();
    scene.meshes.push(mesh_of(hills.into_iter().map(|corners| corners.map(|[x, y, z]| [y, z, x]))));
    scene.up = UpAxis::Y;
    assert!(walk(&scene, Player::Box, 1.0, 10_000).on_ground > 2000);
}

fn real(name: &str) -> Scene {
    import::from_path(folder("ABSP_LEVELS").join(name), &for_version_2()).unwrap().scene
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn among_the_doors_of_a_real_level() {
    let tally = walk(&real("map/lq_e1m1.map"), Player::Box, 56.0, 100_000);
    assert!(tally.over_the_edge == 0 && tally.moved_by_models > 1000 && tally.on_models > 1000);
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn a_capsule_among_the_doors_and_actors_of_a_real_level() {
    let tally = walk(&real("map/lq_e1m1.map"), Player::Capsule, 56.0, 100_000);
    assert!(
        tally.over_the_edge == 0 && tally.moved_by_models > 1000 && tally.against_actors > 2000
    );
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn in_a_real_mesh() {
    // This mesh has doorways that lead nowhere, so a few lives do end over an edge.
    assert!(walk(&real("obj/dungeon.obj"), Player::Box, 2.0, 100_000).on_ground > 30_000);
}
