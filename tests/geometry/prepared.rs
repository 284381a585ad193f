//! A prepared level answers as its trees do.

use absp::compile::{Options, compile_level};
use absp::format::ModelId;
use absp::query::{Collider, InstructionSet, Placement, Shape};
use absp::{Bounds, ContentFlags, Level, UpAxis, import};
use absp_test_support::seeded::seeded;
use proptest::prelude::*;
use rayon::prelude::*;

use crate::placed::{furnished, random_pose};
use crate::records::outside::levels;
use crate::records::v2::builder::{self, Builder, Cut};
use crate::records::v2::fixtures;
use crate::scenes::agreement::{Agreement, Twins, tolerance_of};
use crate::scenes::random::Random;
use crate::scenes::random_scene::{MASKS, random_mixed_scene, with_random_contents};
use crate::scenes::shapes::{flipped, sphere};
use crate::scenes::sweeps::{Kind, Sweep, Sweeps};
use crate::scenes::vector::{lerp, mul, narrow};
use crate::{
    assert_none_wrong, build, build_level, for_version_2, mesh_scene, sample_as_version_2,
    sample_level,
};

const THREE_MASKS: [ContentFlags; 3] =
    [ContentFlags::PLAYER, ContentFlags::SHOT, ContentFlags::ALL];
const SHAPES: [Kind; 3] = [Kind::Box, Kind::Sphere, Kind::Capsule];

pub fn prepared<'a>(level: &Level<'a>) -> Level<'a> {
    let copy = level.clone();
    copy.prepare();
    copy
}

fn twins<'l>(
    [tree, fast]: [&'l Level<'l>; 2],
    placed: &'l [Placement],
    mask: ContentFlags,
) -> Twins<'l> {
    let of = |level: &'l Level<'l>| level.world().with_models(placed).with_mask(mask);
    Twins { tree: of(tree), fast: of(fast), tolerance: tolerance_of(tree) }
}

/// Returns how many are the same hit, and how many are ties.
#[track_caller]
fn assert_agree(twins: Twins<'_>, sweeps: impl Iterator<Item = Sweep>) -> [usize; 2] {
    let (mut counts, mut wrong) = ([0; 2], Vec::new());
    for sweep in sweeps {
        match twins.compare(sweep) {
            Ok(Agreement::SameHit) => counts[0] += 1,
            Ok(Agreement::Tie) => counts[1] += 1,
            Ok(_) => {}
            Err(fault) => wrong.push(format!("under {}, {fault}", twins.tree.mask())),
        }
    }
    assert_none_wrong(&wrong);
    counts
}

/// A tenth as many of each shape as of rays. Returns the counts of the rays.
#[track_caller]
fn assert_all_agree(twins: Twins<'_>, sweeps: &mut Sweeps, rays: usize) -> [usize; 2] {
    for kind in SHAPES {
        assert_agree(twins, (0..rays / 10).map(|_| sweeps.pick(kind, twins.tree)));
    }
    assert_agree(twins, (0..rays).map(|_| sweeps.pick(Kind::Ray, twins.tree)))
}

#[test]
fn in_the_sample_level_of_either_version() {
    for level in
        [sample_as_version_2(), Level::upgrade(&build(&sample_level()), UpAxis::Z).unwrap()]
    {
        let (fast, sweeps) = (prepared(&level), &mut Sweeps::among(level.world(), 1));
        assert!(!fast.prepare().left_out.contains(&ModelId::WORLD));
        for mask in THREE_MASKS {
            let [same, ties] = assert_all_agree(twins([&level, &fast], &[], mask), sweeps, 10_000);
            assert!(same > 2000 && ties < same / 100, "{same} {ties}");
        }
    }
}

#[test]
fn among_turned_models() {
    let (level, random) = (build_level(&furnished()), &mut Random(1));
    let fast = prepared(&level);
    assert_eq!(fast.prepare().left_out, []);
    for seed in 0..20 {
        let placed: Vec<_> =
            (1..5).map(|id| random_pose(random).placement(&level, ModelId(id))).collect();
        let twins = twins([&level, &fast], &placed, ContentFlags::PLAYER);
        assert!(assert_all_agree(twins, &mut Sweeps::among(twins.tree, seed), 2000)[0] > 500);
    }
}

#[test]
fn in_files_that_no_compiler_made() {
    for raw in [
        fixtures::empty(),
        fixtures::tiny(),
        fixtures::pool(),
        fixtures::oblique(),
        fixtures::edge(),
        fixtures::sheets(),
        fixtures::layers(),
    ] {
        let level = Level::try_from(raw).unwrap();
        let (fast, sweeps) = (prepared(&level), &mut Sweeps::among(level.world(), 2));
        for mask in THREE_MASKS {
            assert_all_agree(twins([&level, &fast], &[], mask), sweeps, 2000);
        }
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn in_random_scenes_of_any_contents(seed: u64) {
        let mut random = Random(seed);
        let choose = &mut |count| random.below(count);
        let scene = with_random_contents(random_mixed_scene(choose), choose);
        let level = compile_level(&scene, &Options::default()).unwrap().level;
        let (fast, sweeps) = (prepared(&level), &mut Sweeps::among(level.world(), seed));
        for mask in MASKS {
            assert_all_agree(twins([&level, &fast], &[], mask), sweeps, 300);
        }
    }
}

#[test]
fn every_instruction_set_gives_the_very_same_answers() {
    let level = sample_as_version_2();
    let mut sweeps = Sweeps::among(level.world(), 3);
    let kinds = [Kind::Ray; 3].into_iter().chain(SHAPES).cycle().take(12_000);
    let sweeps: Vec<_> = kinds.map(|kind| sweeps.pick(kind, level.world())).collect();
    let answers = |instructions| {
        let copy = level.clone();
        copy.prepare_for(instructions);
        sweeps.iter().map(|sweep| sweep.through(copy.world())).collect::<Vec<_>>()
    };
    let widest = answers(InstructionSet::default());
    for instructions in InstructionSet::available() {
        println!("{instructions:?}");
        assert!(answers(instructions) == widest, "{instructions:?}");
    }
}

#[test]
fn no_ray_passes_between_two_faces_of_a_closed_surface() {
    let globe =
        flipped(sphere(3).into_iter().map(|corners| corners.map(|at| mul(at, 77.7))).collect());
    for body in [absp::compile::Body::Enclosed, absp::compile::Body::Sheet] {
        let (mut scene, mut random) = (mesh_scene(globe.clone()), Random(4));
        scene.meshes[0].body = body;
        let level = prepared(&build_level(&scene));
        for _ in 0..50_000 {
            let ([a, b, _], along) = (random.pick(&globe), random.between(0.0, 1.0));
            let start = mul(random.direction(), random.pick(&[0.0, 30.0, 70.0]));
            let aim = lerp(a, b, random.pick(&[0.0, 0.5, along]));
            let [start, end] = [start, lerp(start, aim, 2.0)].map(narrow);
            let hit = level.world().cast_ray(start, end).expect("it leaks");
            assert!((hit.fraction - 0.5).abs() < 1e-3 && !level.world().line_of_sight(start, end));
        }
    }
}

/// Slabs from `low` to `high` along an axis, of every other of which is `contents`.
fn slabs(axis: usize, [low, high]: [u32; 2], contents: ContentFlags) -> builder::Shape {
    match low.midpoint(high) {
        middle if middle > low => Cut::above(axis, middle as f32)
            .split(slabs(axis, [middle, high], contents), slabs(axis, [low, middle], contents)),
        _ => if low % 2 == 0 { contents } else { ContentFlags::NONE }.into(),
    }
}

/// A floor that has slabs along x above it and along y below, and so `count` squared faces.
fn chequered(count: u32) -> Level<'static> {
    let [above, below] = [(0, ContentFlags::WATER), (1, ContentFlags::SOLID)]
        .map(|(axis, contents)| slabs(axis, [0, count], contents));
    let bounds = Bounds { min: [-1.0; 3], max: [count as f32; 3] };
    let mut builder = Builder::default();
    let tree =
        builder::Shape::boxed(bounds, Cut::above(2, 0.0).split(above, below), ContentFlags::NONE);
    builder.model(tree).bounds = bounds;
    builder.entity(0, &[("classname", "worldspawn")]);
    Level::try_from(builder.0).unwrap()
}

#[test]
fn a_model_whose_surface_is_quadratic_in_its_tree_stays_with_the_tree() {
    assert_eq!(chequered(8).prepare().left_out, []);
    let level = chequered(20_000);
    let memory =
        allocation_counter::measure(|| assert_eq!(level.prepare().left_out, [ModelId::WORLD]));
    assert!(memory.bytes_max < 200 << 20, "{memory:?}");
    let hit =
        level.world().sweep([0.5, 4.5, 2.0], [0.5, 4.5, -2.0], Shape::Sphere { radius: 0.25 });
    assert_eq!(hit.map(|hit| hit.point[2]), Some(0.25));
    assert!(
        level
            .world()
            .with_mask(ContentFlags::SOLID | ContentFlags::WATER)
            .blocking_triangles()
            .is_err()
    );
}

#[test]
fn a_query_allocates_nothing_and_a_later_clone_shares_the_work() {
    let plain = sample_as_version_2();
    let (level, mut sweeps) = (prepared(&plain), Sweeps::among(plain.world(), 5));
    let kinds = [Kind::Ray].into_iter().chain(SHAPES).cycle().take(4000);
    let sweeps: Vec<_> = kinds.map(|kind| sweeps.pick(kind, plain.world())).collect();
    let hits = |world: Collider<'_>| sweeps.iter().filter_map(|sweep| sweep.through(world)).count();
    let memory = allocation_counter::measure(|| assert!(hits(level.world()) > 1000));
    assert_eq!(memory.count_total, 0);
    let copy = level.clone();
    let memory = allocation_counter::measure(|| assert!(copy.prepare().bytes > 10_000));
    assert!(memory.bytes_total < 1000 && copy == plain, "{memory:?}");
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn in_every_real_level_and_among_its_models() {
    ["map", "3ds", "obj", "gltf"].into_par_iter().flat_map(levels).for_each(|path| {
        let scene = import::from_path(&path, &for_version_2()).unwrap().scene;
        let level = compile_level(&scene, &Options::default()).unwrap().level;
        let (fast, sweeps) = (prepared(&level), &mut Sweeps::among(level.world(), 6));
        assert!(!fast.prepare().left_out.contains(&ModelId::WORLD), "{path:?}");
        let world = |mask| twins([&level, &fast], &[], mask);
        let counts = THREE_MASKS.map(|mask| assert_all_agree(world(mask), sweeps, 100_000));
        let at_rims = assert_agree(
            world(ContentFlags::SHOT),
            (0..1_000_000).map(|_| sweeps.aimed_at_a_rim()),
        );
        println!(
            "{path:?}: the same hits and ties of rays are {counts:?}, and at rims {at_rims:?}"
        );

        let mut random = Random(7);
        for id in (1..level.models().len() as u32).map(ModelId) {
            let placed = [random_pose(&mut random).placement(&level, id)];
            let twins = twins([&level, &fast], &placed, ContentFlags::ALL);
            let [tree, fast] =
                [twins.tree, twins.fast].map(|all| all.ignoring(absp::query::BodyId::Fixed));
            assert_all_agree(Twins { tree, fast, ..twins }, &mut Sweeps::among(tree, 8), 2000);
        }
    });
}
