//! Judges fill and visibility by brute force, from the brushes and the entities alone.
//!
//! An eye walks from an entity in straight lines that keep clear of the structure. So it is always
//! inside, and each step is between two points that see each other.

use absp::compile::{Brush, Enclosure, Options, Scene, Substance, Vis, compile_level};
use absp::query::VisibleSet;
use absp::{Bounds, ContentFlags, Level};

use super::audit::assert_none_wrong;
use super::brute_brush::BruteBrush;
use super::level_audit::surface_faults;
use super::random::Random;
use super::reference::Reference;
use super::vector::{V, add, bounds, boxes_meet, dot, lerp, mul, narrow, norm, sub, unit, wide};

const OPAQUE: ContentFlags = ContentFlags::SOLID.union(ContentFlags::SKY);
/// How many steps an eye takes before it starts again from an entity.
const WALK: usize = 24;

pub struct Plan {
    structure: Vec<BruteBrush>,
    /// The centre and the radius of a ball round each of those.
    balls: Vec<(V, f64)>,
    /// The world under a player's mask.
    world: Reference,
    starts: Vec<V>,
    size: f64,
}

pub fn brute(brush: &Brush) -> Option<BruteBrush> {
    BruteBrush::new(
        &brush.sides.iter().map(|side| (side.normal, side.distance)).collect::<Vec<_>>(),
    )
}

/// Compiles a scene that is sealed, and audits it.
#[track_caller]
pub fn compile_and_audit_sight(scene: &Scene, vis: Vis, steps: usize, seed: u64) -> Level<'static> {
    let mut options = Options::default();
    options.vis = vis;
    let compiled = compile_level(scene, &options).unwrap();
    assert_eq!((compiled.enclosure, compiled.warnings), (Enclosure::Sealed, Vec::new()));
    let (level, plan) = (compiled.level, Plan::of(scene));
    assert_eq!(level.as_raw().check(), []);
    assert_none_wrong(&surface_faults(&level));
    assert_none_wrong(&plan.hidden_in_sight(&level, steps, seed));
    assert_none_wrong(&plan.wrongly_filled(&level, steps / 4, seed));
    level
}

impl Plan {
    pub fn of(scene: &Scene) -> Self {
        let is_structural = |brush: &&Brush| {
            brush.substance == Substance::Opaque
                && !brush.is_detail
                && brush.contents.is_none_or(|contents| contents.intersects(OPAQUE))
        };
        Self::with_structure(
            scene,
            scene.brushes.iter().filter(is_structural).filter_map(brute).collect(),
        )
    }

    pub fn with_structure(scene: &Scene, structure: Vec<BruteBrush>) -> Self {
        let world = Reference::of_model(&scene.brushes, &scene.meshes, ContentFlags::PLAYER);
        let points = scene.entities.iter().filter(|entity| entity.model.is_none());
        let origins = points
            .flat_map(|entity| &entity.pairs)
            .filter(|pair| pair.0 == b"origin")
            .map(|pair| {
                let numbers = str::from_utf8(&pair.1)
                    .unwrap()
                    .split_whitespace()
                    .map(|word| word.parse().unwrap());
                wide(numbers.collect::<Vec<_>>().try_into().unwrap())
            });
        let size = norm(sub(world.bounds[1], world.bounds[0]));
        let ball = |brush: &BruteBrush| {
            (
                lerp(brush.bounds[0], brush.bounds[1], 0.5),
                norm(sub(brush.bounds[1], brush.bounds[0])) / 2.0,
            )
        };
        let balls = structure.iter().map(ball).collect();
        let mut plan = Self { structure, balls, world, starts: Vec::new(), size };
        plan.starts =
            origins.filter(|&origin| plan.clear_fraction(origin, origin, 3.0).is_none()).collect();
        plan
    }

    /// Where a line first comes within so many tolerances of the structure, if it does.
    fn clear_fraction(&self, from: V, to: V, tolerances: f64) -> Option<f64> {
        let (way, grow) = (sub(to, from), tolerances * self.world.tolerance);
        let per_length = 1.0 / dot(way, way).max(f64::MIN_POSITIVE);
        let is_near = |&(centre, radius): &(V, f64)| {
            let miss = sub(
                lerp(from, to, (dot(sub(centre, from), way) * per_length).clamp(0.0, 1.0)),
                centre,
            );
            dot(miss, miss) <= (radius + 2.0 * grow).powi(2)
        };
        let near = self
            .structure
            .iter()
            .zip(&self.balls)
            .filter(|pair| is_near(pair.1))
            .map(|pair| pair.0);
        near.filter_map(|brush| Some(brush.span(from, to, [0.0; 3], grow)?.0)).reduce(f64::min)
    }

    /// Whether a line goes into the structure before it is within the tolerance of its end.
    pub fn is_behind_structure(&self, from: V, to: V) -> bool {
        let short = 1.0 - self.world.tolerance / norm(sub(to, from));
        self.clear_fraction(from, to, 0.0).is_some_and(|fraction| fraction < short)
    }

    /// Pairs of points that see each other. In a third of them, the second is right beside a wall.
    pub fn sight_lines(&self, seed: u64) -> impl Iterator<Item = [V; 2]> {
        let (mut random, mut eye) = (Random(seed), self.starts[0]);
        (0..).filter_map(move |step: usize| {
            if step.is_multiple_of(WALK) {
                eye = random.pick(&self.starts);
            }
            // The longest of a few, as a long line is the likeliest to be lost.
            let mut reach = |_| {
                let mut way = random.direction();
                way[random.below(3)] *= random.pick(&[1.0, 1.0, 0.1, 0.0]);
                let far = add(eye, mul(unit(way), self.size));
                lerp(eye, far, self.clear_fraction(eye, far, 1.1).expect("the level is sealed"))
            };
            let from = eye;
            let tries = [0, 1, 2].map(&mut reach);
            let wall = tries
                .into_iter()
                .max_by(|a, b| norm(sub(*a, from)).total_cmp(&norm(sub(*b, from))))?;
            let shares = [1.0, random.between(0.0, 1.0), random.between(0.8, 1.0)];
            let to = wide(narrow(lerp(from, wall, random.pick(&shares))));
            if self.clear_fraction(to, to, 1.2).is_none() {
                eye = to;
            }
            (norm(sub(to, from)) > self.world.tolerance
                && self.clear_fraction(from, to, 1.0).is_none())
            .then_some([from, to])
        })
    }

    /// What is in sight and is called hidden: points, boxes, and the polygons that rays hit.
    pub fn hidden_in_sight(&self, level: &Level<'_>, lines: usize, seed: u64) -> Vec<String> {
        let (mut wrong, mut visible) = (Vec::new(), VisibleSet::new(level));
        for (number, [from, to]) in self.sight_lines(seed).take(lines).enumerate() {
            let mut pairs = vec![[narrow(from), narrow(to)], [narrow(to), narrow(from)]];
            if number % 4 == 0 {
                let borders = borders(level, from, to);
                pairs.extend(
                    borders.iter().flat_map(|&point| [[point, narrow(from)], [point, narrow(to)]]),
                );
                pairs.extend(borders.first().zip(borders.last()).map(|(&a, &b)| [a, b]));
            }
            for [eye, seen] in pairs {
                if !level.may_see(eye, seen)
                    || !level
                        .may_see_box(eye, Bounds { min: seen, max: seen.map(|value| value + 8.0) })
                {
                    wrong.push(format!("{seen:?} is hidden from {eye:?}"));
                }
            }
            // An eye that had no cluster would see everything, and prove nothing.
            if level.cluster_at(narrow(to)).is_none() && self.world.contents(to) == Some(false) {
                wrong.push(format!("{to:?} has no cluster"));
            }
            visible.update(narrow(from), None);
            let far = narrow(add(from, mul(sub(to, from), self.size / norm(sub(to, from)))));
            // A ray that slides along a wall before it hits is no line of sight.
            let reach = self.clear_fraction(from, wide(far), 1.0).unwrap_or(1.0) + 1e-3;
            for mask in [OPAQUE, ContentFlags::SHOT, ContentFlags::SHOT | ContentFlags::LIQUID] {
                let hit = level
                    .world()
                    .with_mask(mask)
                    .cast_ray(narrow(from), far)
                    .filter(|hit| f64::from(hit.fraction) <= reach);
                if hit
                    .and_then(|hit| hit.polygon)
                    .is_some_and(|polygon| !visible.polygons().contains(&polygon))
                {
                    wrong.push(format!("{hit:?} is not in the set of {from:?}"));
                }
            }
        }
        wrong
    }

    /// Inside, points and traces must be as the brushes have them. Outside, all must be opaque.
    pub fn wrongly_filled(&self, level: &Level<'_>, count: usize, seed: u64) -> Vec<String> {
        let (mut wrong, mut random, world) = (Vec::new(), Random(seed), level.world());
        for [from, to] in self.sight_lines(!seed).take(count) {
            if self.world.contents(to) == Some(!world.blocks(narrow(to))) {
                wrong.push(format!("{to:?} is inside, and has {}", world.contents(narrow(to))));
            }
            let end = wide(narrow(lerp(from, to, 1.5)));
            let half = [random.pick(&[0.0, 0.0, 1.0, 16.0]); 3];
            let hit = world.sweep_box(narrow(from), narrow(end), narrow(half));
            if let Err(fault) =
                self.world.judge_trace(from, end, half, hit.map(|hit| hit.fraction.into()))
            {
                wrong.push(format!("{half:?} from {from:?} to {end:?} {fault}"));
            }

            let far = add(from, mul(random.direction(), 2.0 * self.size));
            let aim = random.within(self.world.bounds);
            let wall = lerp(far, aim, self.clear_fraction(far, aim, 1.1).unwrap_or(1.0));
            let shares = [1.0, random.between(0.9, 1.0)];
            let outside = narrow(lerp(far, wall, random.pick(&shares)));
            if !world.contents(outside).intersects(OPAQUE) {
                wrong.push(format!("{outside:?} is outside, and is not filled"));
            }
        }
        wrong
    }
}

/// The points of a line that are on either side of where its cluster changes. A thin cluster is
/// found in no other way.
fn borders(level: &Level<'_>, from: V, to: V) -> Vec<[f32; 3]> {
    let (mut found, mut pending) = (Vec::new(), vec![(0.0, 1.0)]);
    while let Some((low, high)) = pending.pop() {
        let ends = [low, high].map(|share| narrow(lerp(from, to, share)));
        if level.cluster_at(ends[0]) == level.cluster_at(ends[1]) {
            continue;
        }
        match f64::midpoint(low, high) {
            _ if high - low < 1e-7 => found.extend(ends),
            middle => pending.extend([(middle, high), (low, middle)]),
        }
    }
    found
}

/// What is wrong with a leak's path: it must go from an entity to beyond the brushes, and touch none.
pub fn path_faults(path: &[[f32; 3]], brushes: &[BruteBrush]) -> Vec<String> {
    let touches = |ends: &&[[f32; 3]]| {
        brushes
            .iter()
            .any(|brush| brush.span(wide(ends[0]), wide(ends[1]), [0.0; 3], 0.0).is_some())
    };
    let mut wrong: Vec<_> =
        path.windows(2).filter(touches).map(|ends| format!("{ends:?} touches a brush")).collect();
    let (last, all) =
        (wide(path[path.len() - 1]), bounds(brushes.iter().flat_map(|brush| brush.bounds)));
    if boxes_meet(&[last; 2], &all, 0.0) {
        wrong.push(format!("it ends at {last:?}, within the level"));
    }
    wrong
}
