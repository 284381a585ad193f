//! Version 2: kinds of contents, masks, sheets and models.

use absp::compile::{
    Body, Brush, CompileError, Entity, Model, Options, Scene, Substance, compile_level,
};
use absp::format::ModelId;
use absp::{ContentFlags, Level};
use std::num::NonZeroUsize;

use crate::scenes::audit::{Questions, wrong_answers, wrong_leaves};
use crate::scenes::random::Random;
use crate::scenes::random_scene::{MASKS, with_random_contents};
use crate::scenes::reference::Reference;
use crate::scenes::shapes::terrain;
use crate::scenes::subject::Subject;
use crate::scenes::vector::V;
use crate::{assert_none_wrong, brush_scene, build_level, mesh_scene, quake_brushes};

pub fn volume(contents: ContentFlags, low: V, high: V) -> Brush {
    let mut brush = Brush::cuboid(low, high, None);
    (brush.substance, brush.contents) = (Substance::Passable, Some(contents));
    brush
}

/// A floor with its top at 0, under 16 of water that sinks into it, and clip from 32 to 40.
fn pool() -> Level<'static> {
    build_level(&brush_scene([
        Brush::cuboid([0.0, 0.0, -16.0], [64.0, 64.0, 0.0], None),
        volume(ContentFlags::WATER, [0.0, 0.0, -8.0], [64.0, 64.0, 16.0]),
        volume(ContentFlags::CLIP, [0.0, 0.0, 32.0], [64.0, 64.0, 40.0]),
    ]))
}

fn at(z: f32) -> [f32; 3] {
    [32.0, 32.0, z]
}

#[test]
fn every_model_of_the_sample_level_agrees_with_brute_force_under_each_mask() {
    let mut scene = crate::sample_for_version_2();
    // With no point entity, the outside stays as the brushes have it.
    scene.entities.retain(|entity| entity.model.is_some());
    let level = build_level(&scene);
    let (file, models) =
        (level.to_bytes(), quake_brushes::models(include_str!("../../examples/courtyard.map")));
    assert_eq!(models.len(), level.models().len());
    let questions = Questions { points: 3000, rays: 1000, boxes: 1000 };
    for (number, model) in models.iter().enumerate() {
        for mask in [ContentFlags::PLAYER, ContentFlags::SHOT, ContentFlags::WATER] {
            let (subject, reference) =
                (Subject::version_2(&file, number, mask), model.reference(mask));
            assert_none_wrong(&wrong_answers(&subject, &reference, questions, 1));
            assert_none_wrong(&wrong_leaves(&subject, &reference, 1));
        }
    }
}

#[test]
fn the_audit_notices_the_wrong_kind_of_contents() {
    let of = |contents| [volume(contents, [0.0; 3], [8.0; 3])];
    let file = build_level(&brush_scene(of(ContentFlags::CLIP))).to_bytes();
    let questions = Questions { points: 100, rays: 100, boxes: 100 };
    let wrong = |mask| {
        let reference = Reference::of_model(&of(ContentFlags::SKY), &[], mask);
        wrong_answers(&Subject::version_2(&file, 0, mask), &reference, questions, 1).len()
    };
    assert_eq!(wrong(ContentFlags::PLAYER), 0);
    assert!(wrong(ContentFlags::SHOT) > 100);
}

#[test]
fn a_point_has_the_contents_of_every_volume_that_it_is_in() {
    let level = pool();
    let found = [-12.0, -4.0, 8.0, 24.0, 36.0].map(|z| level.world().contents(at(z)).to_string());
    assert_eq!(found, ["solid", "solid,water", "water", "none", "clip"]);
}

#[test]
fn the_mask_says_what_stops_a_trace_and_the_hit_says_what_did() {
    let level = pool();
    for (mask, height, contents) in [
        (ContentFlags::PLAYER, 40.0, ContentFlags::CLIP),
        (ContentFlags::SHOT, 0.0, ContentFlags::SOLID),
        (ContentFlags::SHOT | ContentFlags::LIQUID, 16.0, ContentFlags::WATER),
    ] {
        let world = level.world().with_mask(mask);
        let ray = world.cast_ray(at(64.0), at(-64.0)).unwrap();
        assert_eq!((ray.point, ray.normal, ray.contents), (at(height), [0.0, 0.0, 1.0], contents));
        let sweep = world.sweep_box(at(64.0), at(-64.0), [2.0; 3]).unwrap();
        assert!(
            (sweep.point[2] - height - 2.0).abs() < 1e-3 && sweep.contents == contents,
            "{sweep:?}"
        );
        assert!(world.line_of_sight(at(64.0), at(height + 1.0)));
        assert!(!world.line_of_sight(at(64.0), at(height - 1.0)));
        assert_eq!(
            [3.0, 1.0].map(|up| world.overlaps_box(at(height + up), [2.0; 3])),
            [false, true]
        );
    }
    assert_eq!(level.world().with_mask(ContentFlags::NONE).cast_ray(at(64.0), at(-64.0)), None);
}

#[test]
fn a_ray_that_starts_in_water_finds_its_surface() {
    let level = pool();
    let water = level.world().with_mask(ContentFlags::LIQUID);
    let exit = water.find_exit(at(4.0), at(28.0)).unwrap();
    assert_eq!(
        (exit.point, exit.normal, exit.contents),
        (at(16.0), [0.0, 0.0, 1.0], ContentFlags::WATER)
    );
    assert!(exit.polygon.is_some());
    assert_eq!(water.find_exit(at(4.0), at(12.0)), None, "it never leaves");
    assert_eq!(water.find_exit(at(20.0), at(-64.0)), None, "it starts in air");
}

#[test]
fn an_open_mesh_is_a_sheet_that_blocks_from_both_sides_and_has_no_inside() {
    let mut scene = mesh_scene(terrain(64, |_, _| 0.0));
    let level = build_level(&scene);
    // A point in its plane is in front of it, so a ray from behind stops one float short.
    for (side, height) in [(1.0, 0.0), (-1.0, 0_f32.next_down())] {
        let hit = level.world().cast_ray(at(side), at(-side)).unwrap();
        assert_eq!(
            (hit.point, hit.normal, hit.contents),
            (at(height), [0.0, 0.0, side], ContentFlags::SOLID)
        );
        assert_eq!(level.world().contents(at(side * 1e-4)), ContentFlags::NONE);
    }
    (scene.meshes[0].body, scene.meshes[0].contents) = (Body::Sheet, Some(ContentFlags::CLIP));
    let level = build_level(&scene);
    let is_clear = |mask| level.world().with_mask(mask).line_of_sight(at(1.0), at(-1.0));
    assert_eq!([ContentFlags::PLAYER, ContentFlags::SHOT].map(is_clear), [false, true]);
}

#[test]
fn a_model_is_asked_alone_and_where_it_was_put() {
    let mut scene = brush_scene([Brush::cuboid([0.0; 3], [64.0, 64.0, 8.0], None)]);
    let mut door = Entity::new("func_door");
    let mut model = Model::new(vec![Brush::cuboid([0.0, 0.0, 16.0], [64.0, 64.0, 24.0], None)]);
    model.origin = [1.0, 2.0, 3.0];
    door.model = Some(model);
    scene.entities.extend([Entity::new("light"), door]);
    let level = build_level(&scene);

    let models: Vec<_> = level.entities().map(|entity| entity.model()).collect();
    assert_eq!(models, [Some(ModelId(0)), None, Some(ModelId(1))]);
    let model = level.models()[1];
    assert_eq!(
        (model.origin, model.bounds.min, model.bounds.max),
        ([1.0, 2.0, 3.0], [0.0, 0.0, 16.0], [64.0, 64.0, 24.0])
    );
    let hit = level.collider(ModelId(1)).unwrap().cast_ray(at(64.0), at(0.0)).unwrap();
    assert_eq!(hit.point, at(24.0));
    assert!(model.polygons.range().contains(&hit.polygon.unwrap().index()));
    assert_eq!(level.world().cast_ray(at(64.0), at(0.0)).unwrap().point, at(8.0));
    assert!(level.collider(ModelId(2)).is_none());

    scene.entities[1].model.as_mut().unwrap().origin[0] = f32::NAN;
    assert_eq!(compile_level(&scene, &Options::default()).unwrap_err(), CompileError::Origin(1));
}

#[test]
fn a_level_may_have_an_empty_world_or_an_empty_model_but_not_both() {
    let mut scene = Scene::default();
    let mut entity = Entity::new("func_wall");
    entity.model = Some(Model::default());
    scene.entities.push(entity.clone());
    let refusal = compile_level(&scene, &Options::default()).unwrap_err();
    assert!(matches!(refusal, CompileError::NoGeometry(_)));

    entity.model = Some(Model::new(vec![Brush::cuboid([0.0; 3], [64.0; 3], None)]));
    scene.entities.push(entity);
    let level = build_level(&scene);
    let blocks = [0, 1, 2].map(|model| level.collider(ModelId(model)).unwrap().blocks(at(8.0)));
    assert_eq!(blocks, [false, false, true]);
}

#[test]
fn the_bytes_of_a_level_do_not_depend_on_the_threads() {
    let mut random = Random(7);
    let mut cubes = |count| -> Vec<_> {
        let corners = (0..count).map(|_| random.within([[0.0; 3], [64.0; 3]]));
        corners.map(|low| Brush::cuboid(low, low.map(|value| value + 9.0), None)).collect()
    };
    let mut scene = brush_scene(cubes(400));
    for _ in 0..20 {
        let mut entity = Entity::new("func_wall");
        entity.model = Some(Model::new(cubes(5)));
        scene.entities.push(entity);
    }
    scene.meshes = mesh_scene(terrain(40, |x, y| (x * y).sin())).meshes;
    let scene = with_random_contents(scene, &mut |count| random.below(count));
    let [one, three] = [1, 3].map(|threads| {
        let mut options = Options::default();
        options.threads = NonZeroUsize::new(threads);
        compile_level(&scene, &options).unwrap().level
    });
    assert!(one.to_bytes() == three.to_bytes());
    assert!(MASKS.iter().all(|&mask| one.as_raw().nodes[0].contents.intersects(mask)));
}
