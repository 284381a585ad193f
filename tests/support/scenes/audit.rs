//! Questions a compiled file, through the plain reader and through ours, and lists wrong answers.
//!
//! A third of the questions are anywhere, a third on an editor's grid, and a third in the plane of
//! one of the file's polygons, where slivers hide.

use absp::Map;
use absp::compile::{Options, Scene, compile};
use std::ops::Range;

use super::leaf_probes::leaf_probes;
use super::random::Random;
use super::reference::Reference;
use super::scene_text;
use super::subject::Subject;
use super::vector::{V, add, mul, narrow, norm, sub, wide};

#[derive(Clone, Copy)]
pub struct Questions {
    pub points: usize,
    pub rays: usize,
    pub boxes: usize,
}

struct Audit<'a> {
    reference: &'a Reference,
    subject: &'a Subject<'a>,
    random: Random,
    size: f64,
}

/// A scene compiles to a sound file, whose leaves and answers agree with brute force. If they do
/// not, the scene is printed, ready to be stored.
#[track_caller]
pub fn compile_and_audit(
    scene: &Scene,
    reference: &Reference,
    questions: Questions,
    seeds: Range<u64>,
) {
    let map = compile(scene, &Options::default()).unwrap().map;
    assert_sound(&map);
    let file = map.to_bytes();
    assert_eq!(absp::check(&file), []);
    let subject = Subject::version_1(&file);
    for seed in seeds {
        let mut wrong = wrong_leaves(&subject, reference, seed);
        wrong.extend(wrong_answers(&subject, reference, questions, seed));
        if !wrong.is_empty() {
            eprintln!("# Questions from the seed {seed}\n{}", scene_text::write(scene));
        }
        assert_none_wrong(&wrong);
    }
}

/// No fault, and each drawn polygon splits once.
#[track_caller]
pub fn assert_sound(map: &Map<'_>) {
    assert_eq!(map.as_raw().check(), []);
    let mut uses = vec![0; map.polygons().len()];
    map.nodes().iter().for_each(|node| uses[node.polygon().index()] += 1);
    assert!(
        map.polygons().iter().zip(uses).all(|(polygon, uses)| !polygon.is_drawn() || uses == 1)
    );
}

#[track_caller]
pub fn assert_none_wrong(wrong: &[String]) {
    assert!(
        wrong.is_empty(),
        "{} wrong, such as:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(8)].join("\n")
    );
}

pub fn wrong_answers(
    subject: &Subject<'_>,
    reference: &Reference,
    questions: Questions,
    seed: u64,
) -> Vec<String> {
    let size = norm(sub(reference.bounds[1], reference.bounds[0]));
    let mut audit = Audit { reference, subject, random: Random(seed), size };
    let mut wrong = Vec::new();
    wrong.extend((0..questions.points).filter_map(|number| audit.point(number).err()));
    wrong.extend((0..questions.rays).filter_map(|number| audit.ray(number).err()));
    wrong.extend((0..questions.boxes).filter_map(|number| audit.sweep(number).err()));
    wrong
}

/// Looks into every leaf. That takes long in a large file.
pub fn wrong_leaves(subject: &Subject<'_>, reference: &Reference, seed: u64) -> Vec<String> {
    let (plain, [low, high]) = (&subject.plain, reference.bounds);
    let margin = [norm(sub(high, low)); 3];
    let probes = leaf_probes(plain, [sub(low, margin), add(high, margin)], &mut Random(seed));
    let fault = |point: V| {
        let is_solid = plain.is_solid(point);
        (reference.contents(point) == Some(!is_solid))
            .then(|| format!("leaf at {point:?}: solid is {is_solid}, and really is not"))
    };
    probes.into_iter().filter_map(fault).collect()
}

impl Audit<'_> {
    /// Two points that an `f32` can hold.
    fn segment(&mut self, number: usize) -> [V; 2] {
        let (random, polygons) = (&mut self.random, &self.subject.plain.polygons);
        let [low, high] = self.reference.bounds;
        let margin = [self.size * random.pick(&[0.02, 0.02, 0.02, 1.0]); 3];
        let anywhere = random.within([sub(low, margin), add(high, margin)]);
        let corners = if polygons.is_empty() {
            &[anywhere; 3][..]
        } else {
            &polygons[random.below(polygons.len())]
        };
        let reach = self.size * random.pick(&[0.003, 0.03, 0.3, 1.0]);
        let nearby = add(random.pick(corners), mul(random.direction(), reach / 8.0));
        let start = random.pick(&[anywhere, nearby]);
        let mut end = add(start, mul(random.direction(), reach));
        let ends = match number % 3 {
            0 => [start, end],
            1 => {
                let step = (self.size / random.pick(&[16.0, 128.0, 1024.0])).log2().floor().exp2();
                for _ in 0..random.below(3) {
                    let axis = random.below(3);
                    end[axis] = start[axis];
                }
                [start, end].map(|point| point.map(|value| (value / step).round() * step))
            }
            _ => [(); 2].map(|()| {
                let [a, b, c] = [(); 3].map(|()| random.pick(corners));
                let [s, t] = [(); 2].map(|()| {
                    random.pick(&[-8.0, -2.0, -1.0, -0.25, 0.0, 0.25, 0.5, 1.0, 1.5, 4.0, 16.0])
                });
                add(a, add(mul(sub(b, a), s), mul(sub(c, a), t)))
            }),
        };
        ends.map(|point| wide(narrow(point)))
    }

    /// Prefers a start that is not in solid, as those say more.
    fn trace(&mut self, number: usize, half: V) -> [V; 2] {
        let tries = [(); 3].map(|()| self.segment(number));
        tries
            .into_iter()
            .find(|ends| !self.subject.overlaps_box(narrow(ends[0]), narrow(half)))
            .unwrap_or(tries[0])
    }

    fn point(&mut self, number: usize) -> Result<(), String> {
        let [point, _] = self.segment(number);
        let (plain, ours) =
            (self.subject.plain.is_solid(point), self.subject.is_solid(narrow(point)));
        match self.reference.contents(point) {
            expected if plain != ours || expected.is_some_and(|expected| expected != plain) => {
                Err(format!(
                    "point {point:?}: solid is {plain} for a plain reader, {ours} for ours, and really {expected:?}"
                ))
            }
            _ => Ok(()),
        }
    }

    fn ray(&mut self, number: usize) -> Result<(), String> {
        let [start, end] = self.trace(number, [0.0; 3]);
        let ours =
            self.subject.cast_ray(narrow(start), narrow(end)).map(|hit| f64::from(hit.fraction));
        let mut answers =
            vec![("a plain reader", self.subject.plain.cast(start, end)), ("ours", ours)];
        answers.dedup_by_key(|answer| answer.1);
        answers.into_iter().try_for_each(|(reader, fraction)| {
            let verdict = self.reference.judge_trace(start, end, [0.0; 3], fraction);
            verdict.map_err(|fault| {
                format!("ray {start:?} to {end:?}: for {reader}, at {fraction:?}, it {fault}")
            })
        })
    }

    fn sweep(&mut self, number: usize) -> Result<(), String> {
        let unit = (self.size / self.random.pick(&[32.0, 256.0, 1024.0])).log2().floor().exp2();
        let half = wide(narrow(
            [(); 3].map(|()| unit * self.random.pick(&[1.0, 1.0, 1.75, 0.37, 0.01, 0.0])),
        ));
        let [start, end] = self.trace(number, half);
        let hit = self.subject.sweep_box(narrow(start), narrow(end), narrow(half));
        let overlaps = self.subject.overlaps_box(narrow(start), narrow(half));
        let verdict = match hit.is_some_and(|hit| hit.start_solid) == overlaps {
            true => {
                self.reference.judge_trace(start, end, half, hit.map(|hit| hit.fraction.into()))
            }
            false => Err("disagrees with the test for overlap"),
        };
        verdict.map_err(|fault| {
            format!("box {half:?} from {start:?} to {end:?}: with {hit:?}, it {fault}")
        })
    }
}
