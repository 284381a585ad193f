//! Version 2: filling the outside, and leaks.

use absp::compile::{
    Brush, CompiledLevel, Enclosure, Entity, Leak, Model, Options, Scene, Substance, Vis,
    compile_level,
};
use absp::{ContentFlags, Level};
use proptest::prelude::*;

use crate::contents::volume;
use crate::scenes::level_audit::drawn_area;
use crate::scenes::random::Random;
use crate::scenes::rooms::{block, detail, entity_at, hint, hull, pierced, random_rooms, room};
use crate::scenes::scene_text;
use crate::scenes::shapes::{cuboid, mesh_of};
use crate::scenes::sight_audit::{brute, compile_and_audit_sight, path_faults};
use crate::scenes::vector::{norm, sub, wide};
use crate::{assert_none_wrong, build_level, mesh_scene};
use absp_test_support::seeded::seeded;

/// Of the inside of [`cube`].
const AREA: f64 = 6.0 * 128.0 * 128.0;
const OUTSIDE: [f32; 3] = [-100.0, 64.0, 64.0];

fn cube() -> Scene {
    room([0.0; 3], [128.0; 3])
}

/// The same with a hole in its wall at x = 0, from 48 in y and z.
fn cube_with_hole([width, height]: [f64; 2]) -> Scene {
    let mut scene = cube();
    let wall = [[-16.0; 3], [0.0, 144.0, 144.0]];
    scene.brushes.splice(..1, pierced(wall, 0, [[48.0; 3], [0.0, 48.0 + width, 48.0 + height]]));
    scene
}

fn compiled(scene: &Scene, no_fill: bool) -> CompiledLevel {
    let mut options = Options::default();
    options.no_fill = no_fill;
    compile_level(scene, &options).unwrap()
}

fn enclosure(scene: &Scene) -> Enclosure {
    compiled(scene, false).enclosure
}

#[track_caller]
pub fn leak_of(scene: &Scene) -> Leak {
    match enclosure(scene) {
        Enclosure::Leaks(leak) => leak,
        other => panic!("{other:?}"),
    }
}

fn is_filled(level: &Level<'_>) -> bool {
    assert_eq!(level.is_sealed(), level.world().blocks(OUTSIDE));
    level.is_sealed()
}

#[test]
fn the_outside_becomes_solid_and_loses_its_faces() {
    let mut scene = cube();
    scene.brushes.extend([
        block([300.0; 3], [320.0; 3]),
        detail(block([-40.0, 8.0, 8.0], [-8.0, 24.0, 24.0])),
    ]);
    scene.brushes.push(volume(ContentFlags::WATER, [-200.0, 0.0, 0.0], [-150.0, 64.0, 64.0]));
    scene.meshes.push(mesh_of(cuboid([200.0; 3], [220.0; 3])));
    scene.meshes.push(mesh_of([[[200.0, 0.0, 0.0], [220.0, 0.0, 0.0], [200.0, 20.0, 0.0]]]));
    let level = build_level(&scene);
    assert!(
        is_filled(&level) && level.world().blocks([1e6; 3]) && !level.world().blocks([64.0; 3])
    );
    assert_eq!((drawn_area(&level, 0), level.polygons().len()), (AREA, 6));
    assert_eq!(
        level.world().contents([-160.0, 8.0, 8.0]),
        ContentFlags::SOLID | ContentFlags::WATER
    );
}

#[test]
fn no_fill_keeps_the_outside_and_the_visibility() {
    let CompiledLevel { level, enclosure, warnings, .. } = compiled(&cube(), true);
    assert_eq!((enclosure, warnings), (Enclosure::Sealed, Vec::new()));
    assert!(
        !is_filled(&level)
            && level.cluster_at([64.0; 3]).is_some()
            && level.cluster_at(OUTSIDE).is_none()
    );
    assert_eq!(drawn_area(&level, 0), AREA + 6.0 * 160.0 * 160.0);
    assert_eq!(level.as_raw().cluster_polygons.len(), 6);
}

#[test]
fn sky_seals_and_stays_sky() {
    let mut scene = cube();
    scene.brushes[5].contents = Some(ContentFlags::SKY);
    let level = build_level(&scene);
    let column = [120.0, 136.0, 150.0].map(|z| level.world().contents([64.0, 64.0, z]));
    assert_eq!(column, [ContentFlags::NONE, ContentFlags::SKY, ContentFlags::SOLID]);
}

#[test]
fn a_leak_names_its_entity_and_its_hole_and_leaves_the_level_unfilled() {
    let mut scene = cube_with_hole([2.0, 2.0]);
    scene.entities.insert(0, entity_at("light", [64.0, 64.0, -8.0]));
    let (leak, leaky) = (leak_of(&scene), compiled(&scene, false));
    assert_eq!((leak.entity, leak.path[0]), (2, [8.0; 3]));
    assert_eq!(leaky.level.entity(leak.entity).unwrap().vector("origin"), Some([8.0; 3]));
    assert!(norm(sub(wide(leak.exit), [-16.0, 49.0, 49.0])) < 4.0, "{leak:?}");
    let [warning] = &leaky.warnings[..] else { panic!("{:?}", leaky.warnings) };
    assert!(
        warning
            .to_string()
            .starts_with("entity 1: the level leaks: the info_player_start at 8 8 8 ")
    );
    assert!(!is_filled(&leaky.level) && leaky.level.as_raw().clusters.is_empty());

    let open = compiled(&scene, true);
    assert_eq!(
        (open.enclosure, open.warnings, open.level),
        (Enclosure::Open, Vec::new(), leaky.level)
    );
}

#[test]
fn the_exit_of_a_missing_wall_is_in_its_opening() {
    for wall in 0..6 {
        let mut scene = room([0.0; 3], [256.0, 256.0, 128.0]);
        scene.brushes.remove(wall);
        let (axis, exit) = (wall / 2, leak_of(&scene).exit);
        let opening = if wall % 2 == 0 { -8.0 } else { [264.0, 264.0, 136.0][axis] };
        assert!((exit[axis] - opening).abs() <= 10.0, "{wall}: {exit:?}");
    }
}

#[test]
fn a_path_goes_round_detail_and_clip() {
    let mut scene = cube_with_hole([32.0, 32.0]);
    scene.brushes.push(detail(block([4.0, 30.0, 0.0], [12.0, 100.0, 100.0])));
    scene.brushes.push(volume(ContentFlags::CLIP, [-40.0, 40.0, 40.0], [-20.0, 90.0, 90.0]));
    // The first is in the detail.
    scene.entities = [8.0, 100.0].map(|x| entity_at("light", [x, 64.0, 64.0])).into();
    let brushes: Vec<_> = scene.brushes.iter().filter_map(brute).collect();
    assert_none_wrong(&path_faults(&leak_of(&scene).path, &brushes));
    assert!(!path_faults(&[[100.0, 64.0, 64.0], [-99.0, 64.0, 64.0]], &brushes).is_empty());
}

#[test]
fn a_path_goes_across_a_thin_leaf_and_not_along_the_wall_beside_it() {
    let mut scene = scene_text::read(include_str!("scenes/thin-leaf-on-a-wall.txt"));
    scene.entities.push(entity_at("light", [185.99846, 154.00186, 122.0]));
    let brushes: Vec<_> = scene.brushes.iter().filter_map(brute).collect();
    assert_none_wrong(&path_faults(&leak_of(&scene).path, &brushes));
}

#[test]
fn only_structure_seals() {
    let plug = || block([-16.0, 40.0, 40.0], [0.0, 90.0, 90.0]);
    let with = |change: &dyn Fn(&mut Scene)| {
        let mut scene = cube_with_hole([32.0, 32.0]);
        change(&mut scene);
        enclosure(&scene) == Enclosure::Sealed
    };
    let edited = |edit: &dyn Fn(&mut Brush)| {
        with(&|scene| {
            scene.brushes.push(plug());
            edit(scene.brushes.last_mut().unwrap());
        })
    };
    assert!(edited(&|_| {}));
    assert!(edited(&|brush| brush.sides.iter_mut().for_each(|side| side.texturing = None)));
    assert!(!edited(&|brush| brush.is_detail = true));
    assert!(!edited(&|brush| brush.substance = Substance::SeeThrough));
    for contents in [ContentFlags::CLIP, ContentFlags::WATER, ContentFlags::WINDOW] {
        assert!(!edited(&|brush| brush.contents = Some(contents)), "{contents}");
    }
    assert!(!with(&|scene| scene.brushes.push(hint([-16.0, 40.0, 40.0], [0.0, 90.0, 90.0], 0))));
    assert!(!with(&|scene| scene
        .meshes
        .push(mesh_of(cuboid([-16.0, 40.0, 40.0], [0.0, 90.0, 90.0])))));
    assert!(!with(&|scene| {
        scene.entities.push(Entity::new("func_wall"));
        scene.entities[1].model = Some(Model::new(vec![plug()]));
    }));
}

#[test]
fn detail_opens_no_wall_that_it_is_sunk_in() {
    let mut scene = cube();
    scene.brushes.push(detail(block([-32.0, 32.0, 32.0], [16.0, 96.0, 96.0])));
    scene.brushes.push(detail(scene.brushes[1].clone()));
    let level = compile_and_audit_sight(&scene, Vis::Full, 400, 1);
    assert_eq!(
        (level.as_raw().clusters.len(), drawn_area(&level, 0)),
        (1, AREA + 4.0 * 64.0 * 16.0)
    );
}

#[test]
fn which_entities_count() {
    let leaks = |entity: Entity| {
        let mut scene = room([64.0; 3], [192.0; 3]);
        scene.entities.push(entity);
        enclosure(&scene) != Enclosure::Sealed
    };
    assert!(leaks(entity_at("light", [1.0; 3])) && !leaks(entity_at("light", [0.0; 3])));
    assert!(!leaks(entity_at("info_player_start", [0.0; 3])), "the room has a start of its own");
    assert!(leaks(entity_at("light", [100.0, 100.0, 208.1])));
    assert!(leaks(entity_at("light", [1e9; 3]).with("_nofill", "0")));
    assert!(!leaks(entity_at("light", [1.0; 3]).with("_nofill", "1")));
    assert!(!leaks(entity_at("light", [1.0; 3]).with("noFlood", "1")));
    assert!(!leaks(Entity::new("light")));
    for z in [64.0, 56.0, 48.0, 192.0, 208.0] {
        assert!(!leaks(entity_at("light", [100.0, 100.0, z])), "on or in a wall, at {z}");
    }
    let mut door = entity_at("func_door", [1.0; 3]);
    door.model = Some(Model::new(vec![block([0.0; 3], [8.0; 3])]));
    assert!(!leaks(door));
}

#[test]
fn an_entity_on_the_floor_is_in_the_room_above() {
    for (mut scene, is_sealed) in [(cube(), true), (cube_with_hole([8.0, 8.0]), false)] {
        scene.entities[0] = entity_at("info_player_start", [64.0, 64.0, 0.0]);
        let compiled = compiled(&scene, false);
        assert_eq!(
            (is_filled(&compiled.level), compiled.warnings.is_empty()),
            (is_sealed, is_sealed)
        );
    }
}

#[test]
fn a_sealed_closet_does_not_hide_the_leak_of_a_room_whose_start_is_on_the_floor() {
    let mut scene = cube_with_hole([32.0, 32.0]);
    scene.brushes.extend(hull([400.0; 3], [432.0; 3]));
    scene.entities =
        vec![entity_at("light", [416.0; 3]), entity_at("info_player_start", [64.0, 64.0, 0.0])];
    assert_eq!(leak_of(&scene).entity, 2);
    scene.entities[1] = entity_at("info_player_start", [64.0, 64.0, 144.0]);
    assert_eq!(leak_of(&scene).entity, 2, "nor is a start on a roof buried");
}

#[test]
fn with_nothing_to_go_by_nothing_is_filled() {
    let mut scene = cube();
    for entities in [vec![entity_at("light", [64.0, 64.0, -8.0])], Vec::new()] {
        scene.entities = entities;
        assert_eq!(enclosure(&scene), Enclosure::NoEntity);
        assert!(!is_filled(&build_level(&scene)));
    }
    let mut meshes = mesh_scene(cuboid([0.0; 3], [8.0; 3]));
    meshes.entities.push(entity_at("light", [64.0; 3]));
    assert_eq!(enclosure(&meshes), Enclosure::NoStructure);
}

#[test]
fn a_cage_with_an_item_and_an_empty_pocket_stay() {
    let mut scene = room([0.0; 3], [256.0; 3]);
    scene.brushes.extend(hull([64.0; 3], [96.0; 3]));
    scene.brushes.extend(hull([160.0; 3], [192.0; 3]).into_iter().map(detail));
    scene.brushes.extend(hull([400.0; 3], [432.0; 3]));
    scene.entities.extend([80.0, 176.0].map(|at| entity_at("item_health", [at; 3])));
    let level = compile_and_audit_sight(&scene, Vis::Full, 1000, 1);
    let [start, caged, behind_detail, pocket] = [8.0, 80.0, 176.0, 416.0].map(|at| [at; 3]);
    assert!([caged, behind_detail, pocket].iter().all(|&point| !level.world().blocks(point)));
    assert!(
        level.may_see(caged, [70.0; 3]) && level.may_see(pocket, pocket),
        "a room with no portal sees itself"
    );
    assert!(!level.may_see(caged, start) && !level.may_see(start, pocket));
}

#[test]
fn a_crack_within_the_tolerance_is_no_leak_and_a_wider_one_is() {
    // The tolerance of this level is 0.0016.
    for width in [1e-5, 2e-4, 5e-4, 1e-3] {
        for height in [width, 32.0, 96.0] {
            let level =
                compile_and_audit_sight(&cube_with_hole([width, height]), Vis::Full, 400, 1);
            let of_crack = 2.0 * 16.0 * (width + height);
            assert!(
                is_filled(&level) && drawn_area(&level, 0) <= AREA + of_crack,
                "{width} by {height}"
            );
        }
    }
    for hole in [[0.01, 0.01], [0.01, 96.0]] {
        assert_eq!(leak_of(&cube_with_hole(hole)).entity, 1);
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn taking_a_wall_away_gives_a_path_that_touches_no_structure(seed: u64) {
        let mut random = Random(seed);
        let mut scene = random_rooms(&mut |count| random.below(count));
        scene.brushes.remove(random.below(6));
        let structure = scene.brushes.iter().filter(|brush| brush.substance == Substance::Opaque && !brush.is_detail);
        assert_none_wrong(&path_faults(&leak_of(&scene).path, &structure.filter_map(brute).collect::<Vec<_>>()));
    }
}
