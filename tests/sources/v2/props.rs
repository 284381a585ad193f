//! `misc_external_map` and `misc_model`.

use absp::compile::{Scene, compile_level};
use absp::import::{self, ImportError, Imported, Omission, Options};
use absp::{ContentFlags, Level};
use std::fs;

use crate::assert_close;
use crate::scenes::audit::Questions;
use crate::scenes::level_audit::compile_and_audit_level;
use crate::scenes::random::Random;
use crate::scenes::vector::{V, add, narrow, wide};

/// It is a different length along each axis, and lies to one side of the origin.
const BOX: [V; 2] = [[8.0, 16.0, 0.0], [72.0, 48.0, 16.0]];
const BRUSH: &str = "{
( 8 0 0 ) ( 8 1 0 ) ( 8 0 1 ) planks 0 0 0 1 1\n( 72 0 0 ) ( 72 0 1 ) ( 72 1 0 ) planks 0 0 0 1 1
( 0 16 0 ) ( 0 16 1 ) ( 1 16 0 ) planks 0 0 0 1 1\n( 0 48 0 ) ( 1 48 0 ) ( 0 48 1 ) planks 0 0 0 1 1
( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) planks 0 0 0 1 1\n( 0 0 16 ) ( 0 1 16 ) ( 1 0 16 ) planks 0 0 0 1 1\n}\n";
/// The same box, with y up.
const OBJ: &str =
    "v 8 0 -48\nv 8 0 -16\nv 8 16 -48\nv 8 16 -16\nv 72 0 -48\nv 72 0 -16\nv 72 16 -48\nv 72 16 -16
f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n";

/// From keys as `a=1;b=2`.
fn entity(class: &str, keys: &str, brushes: &str) -> String {
    let pairs = keys.split(';').filter_map(|pair| pair.split_once('='));
    let pairs: String = pairs.map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{{\n\"classname\" \"{class}\"\n{pairs}{brushes}}}\n")
}

fn prefab(keys: &str) -> String {
    entity("misc_external_map", keys, "")
}

fn model(keys: &str) -> String {
    entity("misc_model", keys, "")
}

/// A game's folder, whose `maps/level.map` has an empty world and then `entities`, from line 4.
fn game(entities: &str, files: &[(&str, &str)]) -> Result<Imported, ImportError> {
    let folder = tempfile::tempdir().unwrap();
    let (level, boxed) = (entity("worldspawn", "", "") + entities, entity("worldspawn", "", BRUSH));
    let usual = [("maps/level.map", &level[..]), ("maps/box.map", &boxed), ("models/box.obj", OBJ)];
    for (name, text) in usual.iter().chain(files) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    import::from_path(folder.path().join("maps/level.map"), &Options::default())
}

#[track_caller]
fn scene_of(entities: &str, files: &[(&str, &str)]) -> Scene {
    let imported = game(entities, files).unwrap();
    assert_eq!(imported.warnings, []);
    imported.scene
}

fn level_of(scene: &Scene) -> Level<'static> {
    compile_level(scene, &Default::default()).unwrap().level
}

fn warnings_of(entities: &str, files: &[(&str, &str)]) -> Vec<String> {
    game(entities, files).unwrap().warnings.iter().map(ToString::to_string).collect()
}

/// Scales, rolls, pitches, yaws and moves, one step at a time.
fn carried(point: V, scale: V, [pitch, yaw, roll]: V, origin: V) -> V {
    let mut point = [0, 1, 2].map(|axis| point[axis] * scale[axis]);
    for (degrees, a, b) in [(roll, 1, 2), (pitch, 2, 0), (yaw, 0, 1)] {
        let (sin, cos) = f64::to_radians(degrees).sin_cos();
        (point[a], point[b]) = (cos * point[a] - sin * point[b], sin * point[a] + cos * point[b]);
    }
    add(point, origin)
}

#[test]
fn both_kinds_are_scaled_turned_and_moved() {
    let mut random = Random(1);
    for _ in 0..24 {
        let scale = [(); 3].map(|()| random.pick(&[1.0, 0.5, 2.0, -1.0]));
        let angles = [(); 3].map(|()| random.pick(&[0.0, 90.0, 30.0, -135.0]));
        let origin = wide(narrow(random.within([[-500.0; 3], [500.0; 3]])));
        let [s, a, o] = [scale, angles, origin].map(|[x, y, z]| format!("{x} {y} {z}"));
        for text in [
            prefab(&format!(
                "_external_map=box.map;_external_map_scale={s};_external_map_angles={a};origin={o}"
            )),
            model(&format!(
                "model=models/box.obj;spawnflags=2;modelscale_vec={s};angles={a};origin={o}"
            )),
        ] {
            let scene = scene_of(&text, &[]);
            let level = level_of(&scene);
            for _ in 0..200 {
                let point = random.within([[-8.0; 3], [80.0, 56.0, 24.0]]);
                let is_within = |by: f64| {
                    (0..3).all(|i| BOX[0][i] - by < point[i] && point[i] < BOX[1][i] + by)
                };
                let found = level.world().blocks(narrow(carried(point, scale, angles, origin)));
                assert!(found == is_within(0.1) || found == is_within(-0.1), "{text}{point:?}");
            }
            let questions = Questions { points: 100, rays: 100, boxes: 50 };
            compile_and_audit_level(&scene, &[ContentFlags::PLAYER], |it| it, questions, 1);
        }
    }
}

#[test]
fn one_angle_is_a_yaw_and_one_scale_is_for_all_axes() {
    for text in [
        prefab(
            "_external_map=box.map;_external_map_angle=90;_external_map_angles=0 0 0;_external_map_scale=2",
        ),
        model("model=MODELS\\Box.OBJ;angle=90;modelscale=2"),
    ] {
        let bounds = level_of(&scene_of(&text, &[])).models()[0].bounds;
        assert_eq!((bounds.min, bounds.max), ([-96.0, 16.0, 0.0], [-32.0, 144.0, 32.0]));
    }
    let turned = entity("worldspawn", "_trenchbroom_axes=1", "") + &model("model=models/box.obj");
    let bounds = level_of(&scene_of("", &[("maps/level.map", &turned)])).models()[0].bounds;
    assert_eq!((bounds.min, bounds.max), ([-48.0, 8.0, 0.0], [-16.0, 72.0, 16.0]));
}

#[test]
fn a_prefab_takes_its_class_and_its_textures_move_with_it() {
    let keys =
        "_external_map=box.map;_external_map_angle=30;origin=100 7 9;_external_map_classname=";
    let door = level_of(&scene_of(&prefab(&format!("{keys}func_door")), &[]));
    let entity = door.entities_of_class("func_door").next().unwrap();
    assert_eq!((entity.model().is_some(), entity.vector("origin")), (true, Some([0.0; 3])));
    for (class, is_detail) in
        [("func_group", false), ("func_detail", true), ("", true), ("worldspawn", false)]
    {
        let imported = game(&prefab(&format!("{keys}{class}")), &[]).unwrap();
        assert_eq!(
            (imported.scene.brushes[0].is_detail, imported.scene.entities.len()),
            (is_detail, 0)
        );
        assert!(imported.omissions.is_empty());
    }
    let corner = narrow(carried(BOX[1], [1.0; 3], [0.0, 30.0, 0.0], [100.0, 7.0, 9.0]));
    let is_it = |vertex: &&absp::format::Vertex| {
        vertex.normal[2] > 0.9 && (vertex.position[0] - corner[0]).abs() < 0.01
    };
    assert_close(door.vertices().iter().find(is_it).unwrap().uv, [72.0 / 64.0, -48.0 / 64.0]);
}

#[test]
fn prefabs_nest_and_each_file_is_read_once() {
    let pair = ["origin=0 0 0", "origin=0 0 100"]
        .map(|at| prefab(&format!("_external_map=../box.map;{at}")));
    let pair = pair.concat() + &entity("light", "origin=0 0 0", "");
    let entities = [0, 200].map(|x| {
        prefab(&format!("_external_map=kit/pair.map;origin={x} 0 0"))
            + &model("model=models/box.obj")
    });
    let imported = game(&entities.concat(), &[("maps/kit/pair.map", &pair)]).unwrap();
    assert_eq!(
        (imported.scene.brushes.len(), imported.scene.meshes.len(), imported.side_files.len()),
        (4, 2, 3)
    );
    assert!(level_of(&imported.scene).world().blocks([240.0, 32.0, 108.0]));
    assert_eq!(Vec::from_iter(imported.omissions), [Omission::PrefabEntities]);
}

#[test]
fn a_model_collides_as_its_flag_or_its_marks_say_and_moves_with_its_target() {
    let contents = |name: &str, flags: u32| {
        let file = format!("o {name}\n{OBJ}");
        let level = level_of(&scene_of(
            &model(&format!("model=a.obj;spawnflags={flags}")),
            &[("maps/a.obj", &file)],
        ));
        (
            level.world().contents([40.0, 32.0, 8.0]).to_string(),
            level.draw_calls(absp::format::ModelId::WORLD).count(),
        )
    };
    let found = [("a", 0), ("a", 6), ("a-col", 0), ("a-colonly", 0), ("a-nocol", 2)]
        .map(|(name, flags)| contents(name, flags));
    assert_eq!(
        found,
        [("none", 1), ("solid", 1), ("solid", 1), ("solid", 0), ("none", 1)]
            .map(|(a, b)| (a.into(), b))
    );

    let scene = scene_of(
        &(model("model=models/box.obj;target=Gate")
            + &entity("func_door", "targetname=gate", BRUSH)),
        &[],
    );
    assert_eq!(
        (scene.meshes.len(), scene.entities[1].model.as_ref().unwrap().meshes.len()),
        (0, 1)
    );
}

#[test]
fn each_fault_names_its_entity_and_leaves_the_rest() {
    let looped = prefab("_external_map=loop.map") + &entity("worldspawn", "", BRUSH);
    let files = [
        ("maps/loop.map", &looped[..]),
        ("maps/half.map", "{\n\"a\""),
        ("maps/bad.obj", "f 1 2 3"),
        ("maps/none.map", "{\n}"),
    ];
    let cases = [
        (prefab("_external_map=gone.map"), "\"gone.map\" is left out: it is not found"),
        (prefab(""), "it has no \"_external_map\""),
        (prefab("_external_map=level.map"), "would include itself"),
        (prefab("_external_map=loop.map"), "\"loop.map\" is left out: it includes itself"),
        (prefab("_external_map=half.map"), "is left out: line 2"),
        (prefab("_external_map=none.map"), "it has no brushes"),
        (prefab("_external_map=box.map;_external_map_scale=1 0 1"), "no volume"),
        (model("model=gone.obj"), "\"gone.obj\" is left out: it is not found"),
        (model("model=tree.md3"), "its format is not read"),
        (model("model=box.map"), "is placed by a misc_external_map"),
        (model("model=bad.obj"), "\"bad.obj\""),
        (model("model=models/box.obj;angles=1,2,3"), "\"angles\" is \"1,2,3\", and is ignored"),
    ];
    for (text, cause) in cases {
        let warnings = warnings_of(&text, &files);
        assert!(
            warnings[0].starts_with("line 4: entity 1, a misc_") && warnings[0].contains(cause),
            "{warnings:?}"
        );
    }
}

#[test]
fn files_that_multiply_each_other_are_refused() {
    let texts: Vec<_> = (0..8)
        .map(|depth| {
            (
                format!("maps/{depth}.map"),
                prefab(&format!("_external_map={}.map", depth + 1)).repeat(30),
            )
        })
        .collect();
    let files: Vec<_> = texts.iter().map(|(name, text)| (&name[..], &text[..])).collect();
    let error = game(&prefab("_external_map=0.map"), &files).unwrap_err().to_string();
    assert!(error.starts_with("line 4: entity 1") && error.contains("limit of 1048576"), "{error}");

    let large = OBJ.to_owned() + &"f 1 2 4\n".repeat(100_000);
    let error =
        game(&model("model=a.obj").repeat(60), &[("maps/a.obj", &large)]).unwrap_err().to_string();
    assert!(
        error.contains("entity 50, a misc_model") && error.contains("5000000 triangles"),
        "{error}"
    );
}
