//! Fill and visibility in real levels, from the folder that `ABSP_LEVELS` names.

use absp::compile::{Enclosure, Options, Scene, compile_level};
use absp::{Level, import};
use std::{fs, path::Path};

use crate::fill::leak_of;
use crate::records::outside::{folder, levels};
use crate::scenes::level_audit::surface_faults;
use crate::scenes::sight_audit::{Plan, brute, path_faults};
use crate::scenes::vector::wide;
use crate::visibility::assert_pictures_are_whole;
use crate::{assert_none_wrong, for_version_2, level_surface, quake_brushes};

/// ericw-tools finds these sealed.
const SEALED: [&str; 5] = ["lq_lqdm2", "lq_lqdm4", "lq_e1m1", "lq_e2m2", "lq_e3m4"];

fn scene_of(path: &Path) -> Scene {
    import::from_path(path, &for_version_2()).unwrap().scene
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn sealed_levels_hide_nothing_in_sight_and_are_filled_only_outside() {
    let mut sealed = Vec::new();
    for path in levels("map") {
        let (name, scene) = (path.file_stem().unwrap().to_str().unwrap(), scene_of(&path));
        let compiled = compile_level(&scene, &Options::default()).unwrap();
        if compiled.enclosure != Enclosure::Sealed {
            assert!(!compiled.level.is_sealed() && compiled.level.as_raw().clusters.is_empty());
            continue;
        }
        let file = compiled.level.to_bytes();
        assert_eq!(Level::check(&file), []);
        let level = Level::from_bytes(&file).unwrap();
        let plan = match name.starts_with("lq_") {
            true => {
                let models =
                    quake_brushes::models(&String::from_utf8_lossy(&fs::read(&path).unwrap()));
                Plan::with_structure(&scene, models[0].structure())
            }
            false => Plan::of(&scene),
        };
        println!("{name}: {} clusters", level.as_raw().clusters.len());
        assert_none_wrong(&plan.hidden_in_sight(&level, 100_000, 1));
        assert_none_wrong(&plan.wrongly_filled(&level, 10_000, 1));
        assert_none_wrong(&surface_faults(&level));
        assert_pictures_are_whole(&level, &plan, 50);
        level_surface::assert_hits_name_their_polygons(&level, 2000);
        sealed.push(name.to_owned());
    }
    assert!(SEALED.iter().all(|name| sealed.iter().any(|found| found == name)), "{sealed:?}");
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn taking_a_wall_away_gives_a_path_that_touches_no_brush() {
    for name in SEALED {
        let mut scene = scene_of(&folder("ABSP_LEVELS").join(format!("map/{name}.map")));
        let level = compile_level(&scene, &Options::default()).unwrap().level;
        let start = wide(
            level.entities_of_class("info_player_start").next().unwrap().vector("origin").unwrap(),
        );
        // Everything under the start goes.
        let below = [start[0], start[1], -1e5];
        scene.brushes.retain(|brush| {
            brute(brush).is_none_or(|brush| brush.span(start, below, [1.0; 3], 0.0).is_none())
        });
        scene
            .entities
            .retain(|entity| entity.pairs.iter().any(|pair| pair.1 == b"info_player_start"));
        let filled = scene
            .brushes
            .iter()
            .filter(|brush| brush.contents.is_some_and(|contents| !contents.is_empty()));
        assert_none_wrong(&path_faults(
            &leak_of(&scene).path,
            &filled.filter_map(brute).collect::<Vec<_>>(),
        ));
    }
}
