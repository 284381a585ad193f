//! The triangle at a hit, those in a box, and those of all that blocks.

use absp::compile::{Options, Scene, compile_level};
use absp::format::ModelId;
use absp::query::{Actor, BodyId, Shape};
use absp::{Bounds, ContentFlags};
use absp_test_support::seeded::seeded;
use proptest::prelude::*;

use crate::contents::volume;
use crate::placed::{furnished, random_pose};
use crate::scenes::brute_triangle::BruteTriangle;
use crate::scenes::level_audit::triangles_of;
use crate::scenes::random::Random;
use crate::scenes::random_scene::{MASKS, random_mixed_scene, with_random_contents};
use crate::scenes::reference::Reference;
use crate::scenes::rooms::block;
use crate::scenes::shapes::{mesh_of, terrain};
use crate::scenes::vector::{V, add, cross, dot, mul, narrow, norm, sub, wide};
use crate::{brush_scene, build_level};

#[test]
fn a_hit_gives_its_texture_coordinates_triangle_and_entity_on_a_turned_model() {
    let uv_at = |[x, y, _]: V| [x / 8.0 + 1.0, x / 16.0 - y / 4.0];
    let (mut scene, random) = (furnished(), &mut Random(1));
    let mut hills = mesh_of(terrain(6, |x, y| (x + 2.0 * y).sin() / 4.0));
    hills
        .vertices
        .iter_mut()
        .for_each(|at| at.uv = uv_at(wide(at.position)).map(|part| part as f32));
    let entity = scene.entities.last_mut().unwrap();
    let model = entity.model.as_mut().unwrap();
    (model.meshes, model.origin) = (vec![hills], [0.0; 3]);
    let level = build_level(&scene);
    for _ in 0..500 {
        let pose = random_pose(random);
        let placed = [pose.placement(&level, ModelId(4))];
        let all = level.world().with_models(&placed);
        let [x, y, _] = random.within([[0.1; 3], [5.9; 3]]);
        let [start, end] = [2.0, -2.0].map(|z| narrow(pose.carry([x, y, z], [0.0; 3])));
        let hit = all.cast_ray(start, end).unwrap();
        let surface = all.surface_at(&hit).unwrap();
        let right = uv_at([x, y, 0.0]);
        assert!(
            (0..2).all(|axis| (f64::from(surface.uv[axis]) - right[axis]).abs() < 1e-4),
            "{surface:?}"
        );
        let corners = level.triangles()[surface.triangle.index()].corners;
        let blended =
            corners.into_iter().zip(surface.weights).fold([0.0; 3], |sum, (corner, weight)| {
                add(sum, mul(wide(level.vertices()[corner as usize].position), weight.into()))
            });
        assert!(norm(sub(pose.carry(blended, [0.0; 3]), wide(hit.point))) < 1e-3);
        assert!(dot(wide(surface.normal), wide(hit.normal)) > 0.7);
        assert_eq!(all.entity_at(&hit).unwrap().model(), Some(ModelId(4)));
    }
    let monster = [Actor::new([0.0; 3], Shape::Sphere { radius: 9.0 })];
    let all = level.world().with_actors(&monster);
    let hit = all.cast_ray([50.0, 0.0, 0.0], [0.0; 3]).unwrap();
    assert!(all.surface_at(&hit).is_none() && all.entity_at(&hit).is_none());
}

#[test]
fn a_box_finds_just_the_drawn_triangles_that_reach_into_it() {
    let (level, random, mut total) = (build_level(&furnished()), &mut Random(2), 0);
    for model in (1..5).cycle().take(200) {
        let pose = random_pose(random);
        let placed = [pose.placement(&level, ModelId(model))];
        let origin = wide(level.models()[model as usize].origin);
        let moved = triangles_of(&level, model as usize, true).into_iter();
        let moved = moved.map(|corners| corners.map(|corner| pose.carry(corner, origin)));
        let all: Vec<_> =
            moved.chain(triangles_of(&level, 0, true)).filter_map(BruteTriangle::new).collect();
        let (centre, half) = (
            random.pick(&all.iter().map(BruteTriangle::centre).collect::<Vec<_>>()),
            random.within([[1.0; 3], [60.0; 3]]),
        );
        let bounds = Bounds { min: narrow(sub(centre, half)), max: narrow(add(centre, half)) };
        let found = level.world().with_models(&placed).drawn_triangles_in(bounds);
        let within = |grow| {
            all.iter().filter(move |one| one.span(centre, centre, half, 0.0, grow).is_some())
        };
        assert!((within(-1e-3).count()..=within(1e-3).count()).contains(&found.len()));
        for triangle in &found {
            let is_it = |one: &BruteTriangle| {
                (0..3).all(|n| norm(sub(one.corners[n], wide(triangle.corners[n]))) < 1e-3)
            };
            assert!(within(1e-3).any(is_it), "{triangle:?}");
            let is_the_worlds =
                level.models()[0].polygons.range().contains(&triangle.polygon.index());
            assert_eq!(triangle.body == BodyId::Fixed, is_the_worlds);
        }
        total += found.len();
    }
    assert!(total > 1000);
}

#[test]
fn a_box_may_be_flat_or_have_no_end() {
    let level = build_level(&brush_scene([block([-64.0; 3], [64.0, 64.0, 0.0])]));
    let count = |low, high| {
        let column = Bounds { min: [10.0, 20.0, low], max: [11.0, 21.0, high] };
        level.world().drawn_triangles_in(column).len()
    };
    assert_eq!([count(0.0, 0.0), count(0.0, 1.0), count(-1.0, 0.0)], [1; 3]);
    assert_eq!([count(1.0, f32::MAX), count(f32::NAN, 0.0)], [0; 2]);
    assert_eq!([count(-1e20, 1e20), count(f32::NEG_INFINITY, f32::INFINITY)], [2; 2]);
}

#[test]
fn the_triangles_that_block_enclose_the_volume_that_does() {
    let clip = volume(ContentFlags::CLIP, [8.0, 0.0, 0.0], [24.0, 16.0, 16.0]);
    let water = volume(ContentFlags::WATER, [0.0, 0.0, 16.0], [8.0, 8.0, 24.0]);
    let level = build_level(&brush_scene([block([0.0; 3], [16.0; 3]), clip, water]));
    let enclosed = |mask| {
        let triangles = level.world().with_mask(mask).blocking_triangles().unwrap();
        triangles
            .iter()
            .map(|corners| corners.map(wide))
            .map(|[a, b, c]| dot(a, cross(b, c)) / 6.0)
            .sum::<f64>()
            .round()
    };
    let masks =
        [ContentFlags::SHOT, ContentFlags::PLAYER, ContentFlags::LIQUID, ContentFlags::LADDER];
    assert_eq!(masks.map(enclosed), [4096.0, 6144.0, 512.0, 0.0]);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_triangles_that_block_stop_a_ray_where_the_source_does(seed: u64) {
        let mut random = Random(seed);
        let choose = &mut |count| random.below(count);
        let scene: Scene = with_random_contents(random_mixed_scene(choose), choose);
        let level = compile_level(&scene, &Options::default()).unwrap().level;
        for mask in MASKS {
            let reference = Reference::of_model(&scene.brushes, &scene.meshes, mask).excusing_knife_edges();
            let triangles = level.world().with_mask(mask).blocking_triangles().unwrap();
            let triangles: Vec<_> = triangles.iter().filter_map(|corners| BruteTriangle::new(corners.map(wide))).collect();
            for _ in 0..40 {
                let [start, end] = [(); 2].map(|()| random.within(reference.bounds));
                if reference.is_clear(start, [0.0; 3]) {
                    let pierced = triangles.iter().filter_map(|one| one.piercing(start, end, 0.0));
                    let fraction = pierced.map(|at| norm(sub(at, start)) / norm(sub(end, start))).reduce(f64::min);
                    prop_assert_eq!(reference.judge_trace(start, end, [0.0; 3], fraction), Ok(()));
                }
            }
        }
    }
}
