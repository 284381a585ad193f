//! Spheres and capsules, in the tree and on the fast path.

use absp::compile::{Options, Scene, compile_level};
use absp::format::ModelId;
use absp::query::{BodyId, Collider, Shape};
use absp::{ContentFlags, Level, UpAxis};
use absp_test_support::seeded::seeded;
use proptest::prelude::*;
use rayon::prelude::*;

use crate::levels_v2::compile_source;
use crate::placed::{furnished, random_pose};
use crate::prepared::prepared;
use crate::records::outside::levels;
use crate::scenes::random::Random;
use crate::scenes::random_scene::{MASKS, random_mixed_scene, with_random_contents};
use crate::scenes::reference::Reference;
use crate::scenes::rooms::block;
use crate::scenes::round_audit::{Round, RoundAudit};
use crate::scenes::shapes::quad;
use crate::scenes::sweeps::{Kind, Sweeps};
use crate::scenes::vector::{norm, sub, wide};
use crate::{assert_none_wrong, brush_scene, build_level, mesh_scene};

/// Of `count` spheres and as many capsules, through the tree and the fast path in turn.
fn wrong_answers(
    colliders: [Collider<'_>; 2],
    up: UpAxis,
    reference: &Reference,
    count: usize,
) -> Vec<String> {
    let (audit, mut sweeps) =
        (RoundAudit::new(reference), Sweeps::among(colliders[0], count as u64));
    let mut wrong = Vec::new();
    for number in 0..2 * count {
        let sweep = sweeps.pick([Kind::Sphere, Kind::Capsule][number % 2], colliders[0]);
        let (way, round) =
            ([sweep.start, sweep.end].map(wide), Round::of(sweep.shape, up).unwrap());
        let (path, collider) = (["tree", "fast path"][number / 2 % 2], colliders[number / 2 % 2]);
        let hit = sweep.through(collider);
        let verdict = match hit.map(|hit| (hit.start_solid, hit.point)) {
            hit if hit.is_some_and(|hit| hit.0) != collider.overlaps(sweep.start, sweep.shape) => {
                Err("disagrees with the test for overlap")
            }
            Some((false, point)) if collider.overlaps(point, sweep.shape) => Err("stops in solid"),
            _ => audit.judge(way, round, hit),
        };
        wrong.extend(
            verdict.err().map(|fault| format!("in the {path} it {fault}: {sweep:?} {hit:?}")),
        );
    }
    wrong
}

fn wrong_in_world(
    reference: Reference,
    level: &Level<'_>,
    mask: ContentFlags,
    count: usize,
) -> Vec<String> {
    let fast = prepared(level);
    let colliders = [level.world(), fast.world()].map(|world| world.with_mask(mask));
    wrong_answers(colliders, level.up_axis(), &reference, count)
}

#[track_caller]
fn assert_hit(
    scene: &Scene,
    [start, end]: [[f32; 3]; 2],
    shape: Shape,
    [point, contact, normal]: [[f64; 3]; 3],
) {
    let level = build_level(scene);
    for level in [&level, &prepared(&level)] {
        let hit = level.world().sweep(start, end, shape).unwrap();
        for (ours, right) in [(hit.point, point), (hit.contact, contact), (hit.normal, normal)] {
            assert!(norm(sub(wide(ours), right)) < 1e-3, "{hit:?}");
        }
        assert!(hit.polygon.is_some());
    }
}

#[test]
fn a_sphere_stops_at_its_radius_from_a_face_an_edge_and_a_corner() {
    let solid = brush_scene([block([-64.0; 3], [0.0; 3])]);
    let sheet =
        mesh_scene(quad([[-64.0, -64.0, 0.0], [0.0, -64.0, 0.0], [0.0; 3], [-64.0, 0.0, 0.0]]));
    for scene in [solid, sheet] {
        let drop = |x, y, radius, hit| {
            assert_hit(&scene, [[x, y, 40.0], [x, y, -40.0]], Shape::Sphere { radius }, hit)
        };
        drop(-9.0, -20.0, 5.0, [[-9.0, -20.0, 5.0], [-9.0, -20.0, 0.0], [0.0, 0.0, 1.0]]);
        drop(3.0, -20.0, 5.0, [[3.0, -20.0, 4.0], [0.0, -20.0, 0.0], [0.6, 0.0, 0.8]]);
        drop(2.0, 3.0, 7.0, [[2.0, 3.0, 6.0], [0.0; 3], [2.0 / 7.0, 3.0 / 7.0, 6.0 / 7.0]]);
        // The box round it would hit.
        let past = build_level(&scene).world().sweep(
            [4.0, 4.0, 40.0],
            [4.0, 4.0, -40.0],
            Shape::Sphere { radius: 5.0 },
        );
        assert_eq!(past, None);
    }
}

#[test]
fn a_capsule_stands_along_the_up_axis_of_its_level() {
    let (mut scene, capsule) = (
        brush_scene([block([-64.0; 3], [0.0; 3])]),
        Shape::Capsule { radius: 5.0, half_height: 10.0 },
    );
    let down_z = [[3.0, -20.0, 40.0], [3.0, -20.0, -40.0]];
    assert_hit(&scene, down_z, capsule, [[3.0, -20.0, 14.0], [0.0, -20.0, 0.0], [0.6, 0.0, 0.8]]);
    scene.up = UpAxis::Y;
    let down_y = [[3.0, 40.0, -20.0], [3.0, -40.0, -20.0]];
    assert_hit(&scene, down_y, capsule, [[3.0, 14.0, -20.0], [0.0, 0.0, -20.0], [0.6, 0.8, 0.0]]);
}

#[test]
fn one_may_start_at_any_distance() {
    let level = build_level(&brush_scene([block([-200.0; 3], [200.0; 3])]));
    for far in [1e6, 1e15, 1e20, 1e38] {
        let hit = level.world().sweep(
            [far, 88.8, -8.7],
            [-182.5, 88.8, -8.7],
            Shape::Sphere { radius: 4.0 },
        );
        assert_eq!(hit.unwrap().point[0].round(), 204.0, "{far}");
    }
}

#[test]
fn one_that_rests_on_a_floor_rolls_over_its_seams_and_slides_along_a_wall() {
    let tiles = (0..8)
        .map(|n| f64::from(n) * 16.0)
        .map(|x| block([x, 0.0, -8.0 - x], [x + 16.0, 64.0, 0.0]));
    let level =
        build_level(&brush_scene(tiles.chain([block([0.0, 64.0, 0.0], [128.0, 72.0, 64.0])])));
    for level in [&level, &prepared(&level)] {
        for (shape, z) in [
            (Shape::Sphere { radius: 6.0 }, 6.0),
            (Shape::Capsule { radius: 6.0, half_height: 9.0 }, 15.0),
        ] {
            assert_eq!(level.world().sweep([8.0, 20.0, z], [120.0, 30.0, z], shape), None);
            assert!(level.world().overlaps([8.0, 20.0, z - 0.01], shape));
            let slid = level.world().slide([8.0, 20.0, z], [120.0, 100.0, z - 5.0], shape);
            assert_eq!(slid.position.map(f32::round), [120.0, 58.0, z]);
        }
    }
}

#[test]
fn they_agree_with_brute_force_against_turned_models() {
    let (scene, random) = (furnished(), &mut Random(9));
    let level = build_level(&scene);
    let fast = prepared(&level);
    for (model, id) in scene.entities.iter().flat_map(|entity| &entity.model).zip(1..) {
        for count in 100..104 {
            let pose = random_pose(random);
            let placed = [pose.placement(&level, ModelId(id))];
            let colliders = [level.world(), fast.world()]
                .map(|world| world.with_models(&placed).ignoring(BodyId::Fixed));
            assert_none_wrong(&wrong_answers(
                colliders,
                UpAxis::Z,
                &pose.reference(model, ContentFlags::PLAYER),
                count,
            ));
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn they_agree_with_brute_force_in_random_scenes(seed: u64) {
        let mut random = Random(seed);
        let choose = &mut |count| random.below(count);
        let scene = with_random_contents(random_mixed_scene(choose), choose);
        let level = compile_level(&scene, &Options::default()).unwrap().level;
        for mask in MASKS {
            let reference = Reference::of_model(&scene.brushes, &scene.meshes, mask).excusing_knife_edges();
            assert_none_wrong(&wrong_in_world(reference, &level, mask, 50));
        }
    }
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn they_agree_with_brute_force_in_every_real_level() {
    let wrong = ["map", "3ds", "obj", "gltf"].into_par_iter().flat_map(levels).flat_map(|path| {
        let (scene, file) = compile_source(&path);
        let reference = Reference::of_model(&scene.brushes, &scene.meshes, ContentFlags::PLAYER);
        let wrong = wrong_in_world(
            reference,
            &Level::from_bytes(&file).unwrap(),
            ContentFlags::PLAYER,
            10_000,
        );
        println!("{path:?}: {} wrong", wrong.len());
        wrong.into_iter().take(2).map(|fault| format!("{path:?}: {fault}")).collect::<Vec<_>>()
    });
    assert_none_wrong(&wrong.collect::<Vec<_>>());
}
