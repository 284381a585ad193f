//! Real levels as version 2, from the folder that `ABSP_LEVELS` names.

use absp::compile::{Options, Scene, compile, compile_level};
use absp::{ContentFlags, Level, import};
use rayon::prelude::*;
use std::{fs, path::Path};

use crate::records::outside::{folder, levels};
use crate::scenes::audit::{Questions, wrong_answers};
use crate::scenes::level_audit::surface_faults;
use crate::scenes::random::Random;
use crate::scenes::reference::Reference;
use crate::scenes::subject::Subject;
use crate::{assert_none_wrong, for_version_2, level_surface, pictures, quake_brushes, upgrade};

/// The scene, and its file as it is read back from disk. The outside is kept, as the brushes have it.
pub fn compile_source(path: &Path) -> (Scene, Vec<u8>) {
    let scene = import::from_path(path, &for_version_2()).unwrap().scene;
    let folder = tempfile::tempdir().unwrap();
    let stored = folder.path().join("level.absp");
    let mut options = Options::default();
    options.no_fill = true;
    compile_level(&scene, &options).unwrap().level.save(&stored).unwrap();
    let file = fs::read(stored).unwrap();
    assert_eq!(Level::check(&file), []);
    (scene, file)
}

fn audit(path: &Path, world: Questions) -> Vec<String> {
    let (name, (scene, file)) = (path.file_name().unwrap().display(), compile_source(path));
    let level = Level::from_bytes(&file).unwrap();
    let models = scene.entities.iter().flat_map(|entity| &entity.model);
    let parts: Vec<_> = [(&scene.brushes, &scene.meshes)]
        .into_iter()
        .chain(models.map(|model| (&model.brushes, &model.meshes)))
        .collect();
    let quake = (name.to_string().starts_with("lq_"))
        .then(|| quake_brushes::models(&String::from_utf8_lossy(&fs::read(path).unwrap())));
    assert_eq!(level.models().len(), quake.as_ref().map_or(parts.len(), Vec::len));

    let mut wrong = surface_faults(&level);
    let triangles: usize = scene.meshes.iter().map(|mesh| mesh.triangles.len()).sum();
    if scene.brushes.is_empty() && triangles > 1000 && file.len() > 200 * triangles {
        wrong.push(format!("{} bytes for each triangle", file.len() / triangles));
    }
    for (model, (brushes, meshes)) in parts.into_iter().enumerate() {
        if brushes.is_empty() && meshes.is_empty() {
            assert!(level.models()[model].polygons.range().is_empty());
            continue;
        }
        let full =
            if model == 0 { world } else { Questions { points: 2000, rays: 500, boxes: 500 } };
        let traced = [ContentFlags::PLAYER, ContentFlags::SHOT].map(|mask| (mask, full));
        let kinds = "solid window clip sky water slime lava ladder trigger".split(' ');
        let light = Questions { rays: full.rays / 10, boxes: full.boxes / 10, ..full };
        let kinds = kinds.map(|kind| (kind.parse().unwrap(), light));
        // A mesh with no marks is only solid, so one mask says it all.
        for (mask, questions) in
            traced.into_iter().chain(kinds).take(if brushes.is_empty() { 1 } else { usize::MAX })
        {
            let reference = match &quake {
                Some(models) => models[model].reference(mask),
                None => Reference::of_model(brushes, meshes, mask),
            };
            let faults =
                wrong_answers(&Subject::version_2(&file, model, mask), &reference, questions, 1);
            wrong.extend(faults.iter().map(|fault| format!("model {model} under {mask}: {fault}")));
        }
    }
    println!("{name}: {} models, {} wrong", level.models().len(), wrong.len());
    wrong.iter().take(3).map(|fault| format!("{name}: {fault}")).collect()
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn maps_agree_with_their_brushes_in_each_model_and_under_each_mask() {
    let questions = Questions { points: 100_000, rays: 10_000, boxes: 10_000 };
    assert_none_wrong(
        &levels("map").par_iter().flat_map(|path| audit(path, questions)).collect::<Vec<_>>(),
    );
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn meshes_agree_with_their_triangles() {
    let questions = Questions { points: 10_000, rays: 10_000, boxes: 10_000 };
    let paths = ["3ds", "obj", "gltf"].into_par_iter().flat_map(levels);
    assert_none_wrong(&paths.flat_map(|path| audit(&path, questions)).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn a_level_gives_back_its_start_and_its_brush_entities() {
    let (_, file) = compile_source(&folder("ABSP_LEVELS").join("map/lq_e1m1.map"));
    let level = Level::from_bytes(&file).unwrap();
    let start =
        level.entities_of_class("info_player_start").next().unwrap().vector("origin").unwrap();
    let below = [start[0], start[1], start[2] - 64.0];
    assert!(!level.world().blocks(start) && level.world().cast_ray(start, below).is_some());
    let models: Vec<_> = level.entities().skip(1).filter_map(|entity| entity.model()).collect();
    assert!(models.iter().map(|model| model.0).eq(1..=74), "{models:?}");
    assert!(level.models().iter().all(|model| model.root >= 0 || model.faces >= 0));
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn pictures_show_the_nearest_polygon_and_hits_name_theirs() {
    let mut random = Random(2);
    for path in levels("map") {
        let (_, file) = compile_source(&path);
        let level = Level::from_bytes(&file).unwrap();
        let model = pictures::Model::from(&level);
        let covered: usize =
            (0..3).map(|_| pictures::compare_with_depth_buffer(&model, &mut random)).sum();
        assert!(covered > 0, "{path:?}");
        level_surface::assert_hits_name_their_polygons(&level, 2000);
    }
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn levels_of_version_1_answer_as_before_when_upgraded() {
    ["map", "3ds", "obj", "gltf"].into_par_iter().flat_map(levels).for_each(|path| {
        println!("{}", path.display());
        let scene = import::from_path(&path, &import::Options::default()).unwrap().scene;
        upgrade::assert_same_after_upgrade(
            &compile(&scene, &Options::default()).unwrap().map,
            10_000,
        );
    });
}
