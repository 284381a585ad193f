//! The point of a hit is on the free side, so that another trace can start there.

use absp::compile::{Options, Scene, compile, compile_level};
use absp::format::ModelId;
use absp::query::{Hit, Tree};
use absp::{ContentFlags, Level};

use crate::contents::volume;
use crate::placed::{entity_of, furnished, random_pose};
use crate::scenes::level_audit::triangles_of;
use crate::scenes::random::Random;
use crate::scenes::random_scene::{random_mixed_scene, random_scene, with_random_contents};
use crate::scenes::rooms::{block, room};
use crate::scenes::shapes::{flipped, mesh_of, terrain};
use crate::scenes::vector::{V, add, lerp, mul, narrow, norm, sub, wide};
use crate::{build, build_level, case, mesh_scene};

type Segment = [[f32; 3]; 2];

/// Through a corner, an edge or the inside of one of the triangles.
pub fn ray_at(triangles: &[[V; 3]], length: f64, random: &mut Random) -> Segment {
    let ([a, b, c], turn) = (random.pick(triangles), random.below(3));
    let [a, b, c] = [[a, b, c], [b, c, a], [c, a, b]][turn];
    let [along, inward] = [(); 2].map(|()| random.between(0.0, 1.0));
    let on_edge = lerp(a, b, random.pick(&[0.0, 0.5, along]));
    let target = lerp(on_edge, c, random.pick(&[0.0, 0.0, inward]));
    // With round numbers, the ray goes exactly through its target.
    let way = random.direction();
    let way = random.pick(&[way, way.map(|value| (3.0 * value).round() / 4.0)]);
    let way = mul(way, length.log2().round().exp2());
    [add(target, way), sub(target, way)].map(narrow)
}

fn size(level: &Level<'_>) -> f64 {
    let bounds = level.bounds().unwrap();
    norm(sub(wide(bounds.max), wide(bounds.min)))
}

/// Whether the ray hit. If so, the point is where the fraction says, and the way back is open.
#[track_caller]
fn assert_can_return(
    cast: impl Fn([f32; 3], [f32; 3]) -> Option<Hit>,
    [start, end]: Segment,
    tolerance: f64,
) -> bool {
    let Some(hit) = cast(start, end).filter(|hit| !hit.start_solid) else { return false };
    let off = |hit: Hit, to: V| norm(sub(wide(hit.point), to));
    let reached = lerp(wide(start), wide(end), hit.fraction.into());
    assert!(off(hit, reached) <= tolerance, "{start:?} {end:?} {hit:?}");
    // Further back, it may clip an edge that the first ray only just passed.
    let back = cast(hit.point, start);
    let is_open = back.is_none_or(|back| !back.start_solid && off(back, wide(hit.point)) > 0.0);
    assert!(is_open, "{start:?} {end:?} {hit:?} {back:?}");
    true
}

#[test]
fn a_ray_back_from_a_ramp_is_clear() {
    let (scene, start, end) = (case("ramp.map"), [240.0, 16.0, 64.0], [208.0, 256.0, -16.0]);
    let (tree, level) = (Tree::new(build(&scene)), build_level(&scene));
    assert_eq!(tree.cast_ray(tree.cast_ray(start, end).unwrap().point, start), None);
    let point = level.world().cast_ray(start, end).unwrap().point;
    assert!(!level.world().blocks(point) && level.world().line_of_sight(point, start));
}

#[test]
fn a_floor_along_an_axis_is_hit_exactly() {
    for height in [0.0, 16.0, -0.375] {
        let scene = room([-200.0, -200.0, height], [200.0; 3]);
        let sheet = terrain(1, |_, _| 0.0).into_iter();
        let sheet =
            sheet.map(|face| face.map(|[x, y, _]| [400.0 * x - 200.0, 400.0 * y - 200.0, height]));
        let (tree, random) = (Tree::new(build(&scene)), &mut Random(1));
        let levels = [build_level(&scene), build_level(&mesh_scene(sheet))];
        for _ in 0..500 {
            let [start, end] = [[1.0, 99.0], [-99.0, -1.0]]
                .map(|[low, high]| {
                    random.within([[-99.0, -99.0, height + low], [99.0, 99.0, height + high]])
                })
                .map(narrow);
            let [solid, sheet] = levels.each_ref().map(|level| level.world().cast_ray(start, end));
            let heights =
                [tree.cast_ray(start, end), solid, sheet].map(|hit| hit.unwrap().point[2]);
            assert_eq!(heights, [height as f32; 3]);
        }
    }
}

#[test]
fn in_random_scenes_under_any_mask() {
    let (random, mut hits, mut exits) = (&mut Random(2), [0; 2], 0);
    for number in 0..60 {
        let choose = &mut |count| random.below(count);
        let scene = if number % 2 == 0 { random_scene(choose) } else { random_mixed_scene(choose) };
        let tree = Tree::new(compile(&scene, &Options::default()).unwrap().map);
        let scene = with_random_contents(scene, choose);
        let level = compile_level(&scene, &Options::default()).unwrap().level;
        let triangles = triangles_of(&level, 0, true);
        let tolerance = level.models()[0].bounds.tolerance();
        for _ in 0..if triangles.is_empty() { 0 } else { 600 } {
            let ray @ [start, end] = ray_at(&triangles, size(&level) / 20.0, random);
            let mask =
                random.pick(&[ContentFlags::PLAYER, ContentFlags::LIQUID, ContentFlags::ALL]);
            let world = level.world().with_mask(mask);
            hits[0] += usize::from(assert_can_return(|a, b| tree.cast_ray(a, b), ray, tolerance));
            hits[1] += usize::from(assert_can_return(|a, b| world.cast_ray(a, b), ray, tolerance));
            if let Some(exit) = world.find_exit(start, end) {
                let reached = lerp(wide(start), wide(end), exit.fraction.into());
                assert!(!world.blocks(exit.point), "{number} {ray:?} {exit:?}");
                assert!(
                    norm(sub(wide(exit.point), reached)) <= tolerance,
                    "{number} {ray:?} {exit:?}"
                );
                exits += 1;
            }
        }
    }
    assert!(hits.iter().all(|&count| count > 3000) && exits > 1000, "{hits:?} {exits}");
}

#[test]
fn on_either_side_of_sheets_that_are_creased_and_doubled() {
    let hills = terrain(6, |x, y| (2.1 * x).sin() * (1.3 * y + x).cos());
    let mut doubled = Scene::default();
    doubled.meshes.extend([mesh_of(hills.clone()), mesh_of(flipped(hills.clone()))]);
    for scene in [mesh_scene(hills.clone()), doubled] {
        let (level, random) =
            (compile_level(&scene, &Options::default()).unwrap().level, &mut Random(3));
        let cast = |start, end| level.world().cast_ray(start, end);
        let hits = (0..5000).filter(|_| assert_can_return(cast, ray_at(&hills, 1.0, random), 6e-5));
        assert!(hits.count() > 3000);
    }
}

#[test]
fn among_turned_models_and_where_they_meet() {
    let (level, random, mut hits) = (build_level(&furnished()), &mut Random(4), 0);
    for _ in 0..40 {
        let models = [1, 1, 2, 3, 4].map(ModelId);
        let placed = models.map(|model| random_pose(random).placement(&level, model));
        let all = level.world().with_models(&placed);
        for _ in 0..40 {
            let start = narrow(random.within([[-190.0; 3], [190.0; 3]]));
            let aim = |random: &mut Random| add(wide(start), mul(random.direction(), 700.0));
            let met = |end: V| all.cast_ray(start, narrow(end)).map(|hit| hit.body);
            // Halving the angle between rays that meet two models finds where one meets the other.
            let (mut left, mut right) = (aim(random), aim(random));
            for _ in 0..28 {
                let middle = lerp(left, right, 0.5);
                let ray = [start, narrow(middle)];
                hits += usize::from(assert_can_return(|a, b| all.cast_ray(a, b), ray, 0.004));
                *(if met(middle) == met(left) { &mut left } else { &mut right }) = middle;
            }
            let (inside, end) = (narrow(lerp(wide(start), left, 0.2)), narrow(aim(random)));
            assert!(all.find_exit(inside, end).is_none_or(|exit| !all.blocks(exit.point)));
        }
    }
    assert!(hits > 20_000);
}

#[test]
fn an_exit_from_turned_water_is_dry() {
    let mut scene = room([-400.0; 3], [400.0; 3]);
    let water = volume(ContentFlags::WATER, [-150.0; 3], [150.0; 3]);
    scene.entities.push(entity_of("func_water", vec![water]));
    let (level, random) = (build_level(&scene), &mut Random(5));
    for _ in 0..1000 {
        let tide = [random_pose(random).placement(&level, ModelId(1))];
        let water = level.world().with_mask(ContentFlags::WATER).with_models(&tide);
        let exit = water.find_exit([0.0; 3], narrow(mul(random.direction(), 500.0))).unwrap();
        let under = narrow(sub(wide(exit.point), mul(wide(exit.normal), 1e-4)));
        assert_eq!([exit.point, under].map(|point| water.blocks(point)), [false, true]);
    }
}

#[test]
fn a_flat_box_may_be_put_at_its_hit() {
    let (level, random, mut hits) = (build_level(&furnished()), &mut Random(6), 0);
    for _ in 0..3000 {
        let placed = [level.place(ModelId(1)).unwrap().moved_by(narrow(random.direction()))];
        let all = level.world().with_models(&placed);
        let [start, end] =
            [150.0, 400.0].map(|reach| narrow(random.within([[-reach; 3], [reach; 3]])));
        let half = random.pick(&[[0.0, 8.0, 8.0], [0.0, 0.0, 8.0], [1e-6; 3]]);
        if let Some(hit) = all.sweep_box(start, end, half).filter(|hit| !hit.start_solid) {
            assert!(!all.overlaps_box(hit.point, half), "{half:?} {hit:?}");
            hits += 1;
        }
    }
    assert!(hits > 2000);
}

#[test]
fn from_far_away_the_nearer_of_two_models_is_hit() {
    let mut scene = crate::brush_scene([block([-99.0, -99.0, -16.0], [99.0, 99.0, 0.0])]);
    scene.entities.push(entity_of("func_plat", vec![block([-9.0, -9.0, 8.0], [9.0, 9.0, 16.0])]));
    let level = build_level(&scene);
    let lift = [level.place(ModelId(1)).unwrap()];
    for far in [1e3, 1e9, 1e18, f32::MAX] {
        let hit = level.world().with_models(&lift).cast_ray([1.0, 2.0, far], [1.0, 2.0, -far]);
        assert_eq!(hit.map(|hit| (hit.point, hit.model)), Some(([1.0, 2.0, 16.0], ModelId(1))));
    }
}
