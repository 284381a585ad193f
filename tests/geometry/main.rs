//! The compiler, the queries and the pictures, against brute force.

mod levels;
mod quake_brushes;
#[path = "../support/records.rs"]
mod records;
#[path = "../support/scenes.rs"]
mod scenes;

use absp::Map;
use absp::compile::{Options, Scene, compile};
use scenes::vector::norm;

/// Compiles with no warning to a file with no fault, in which each drawn polygon splits once.
#[track_caller]
fn build(scene: &Scene) -> Map<'static> {
    let compiled = compile(scene, &Options::default()).unwrap();
    assert_eq!(compiled.warnings, []);
    assert_sound(&compiled.map);
    compiled.map
}

#[track_caller]
fn assert_sound(map: &Map<'_>) {
    assert_eq!(map.as_raw().check(), []);
    let mut uses = vec![0; map.polygons().len()];
    map.nodes().iter().for_each(|node| uses[node.polygon().index()] += 1);
    assert!(
        map.polygons().iter().zip(uses).all(|(polygon, uses)| !polygon.is_drawn() || uses == 1)
    );
}

fn drawn_area(map: &Map<'_>) -> f64 {
    map.polygons()
        .iter()
        .filter(|polygon| polygon.is_drawn())
        .map(|polygon| norm(polygon.plane_normal()) / 2.0)
        .sum()
}

#[track_caller]
fn assert_none_wrong(wrong: &[String]) {
    assert!(
        wrong.is_empty(),
        "{} wrong, such as:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(8)].join("\n")
    );
}
