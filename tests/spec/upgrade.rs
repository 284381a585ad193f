//! The files of version 1, opened as levels.

use absp::format::{ModelId, Vertex};
use absp::query::{Hit, Tree};
use absp::{Level, Map, UpAxis};

use crate::manifest::{VERSION_1, cases, listed_hit, triple, valid_cases};

#[test]
fn a_level_refuses_what_a_map_does_and_for_the_same_reason() {
    for (entry, bytes) in cases(VERSION_1) {
        let rules =
            |faults: Vec<absp::Fault>| faults.iter().map(absp::Fault::rule).collect::<Vec<_>>();
        assert_eq!(rules(Level::check(&bytes)), rules(absp::check(&bytes)), "{entry}");
        let refusals = [Level::from_bytes(&bytes).err(), Map::from_bytes(&bytes).err()];
        let [as_level, as_map] = refusals.map(|fault| fault.map(|fault| fault.rule()));
        assert_eq!(as_level, as_map, "{entry}");
    }
}

#[test]
fn an_upgraded_file_answers_as_listed() {
    let mut asked = 0;
    for (entry, bytes) in valid_cases(VERSION_1) {
        let stored = Level::from_bytes(&bytes).unwrap().to_bytes();
        let level = Level::from_bytes(&stored).unwrap();
        for query in entry["queries"].as_array().unwrap() {
            asked += 1;
            if let Some(point) = query.get("point") {
                assert_eq!(query["solid"], level.world().blocks(triple(point)), "{query}");
            } else {
                let hit =
                    level.world().cast_ray(triple(&query["ray"][0]), triple(&query["ray"][1]));
                assert_eq!(
                    hit.map(|hit| (hit.fraction, hit.normal, hit.start_solid)),
                    listed_hit(query),
                    "{query}"
                );
            }
        }
    }
    assert!(asked > 50);
}

#[test]
fn an_upgraded_file_answers_as_its_tree_on_a_lattice() {
    let steps = [-1.5, 0.0, 1.25, 4.0, 70.0];
    let points: Vec<_> =
        (0..125).map(|n| [n % 5, n / 5 % 5, n / 25].map(|step| steps[step])).collect();
    for (entry, bytes) in valid_cases(VERSION_1) {
        let tree = Tree::new(Map::from_bytes(&bytes).unwrap());
        let level = Level::upgrade(tree.map(), UpAxis::Z).unwrap();
        let (world, file, half) = (level.world(), &entry["file"], [0.5, 0.25, 1.0]);
        // A polygon that is not flat has no one place, and the versions look for it differently.
        let has_bent_polygon =
            entry["rules"][0].as_str().is_some_and(|rule| rule.starts_with("polygon"));
        let tolerance = tree.map().bounds().map_or(0.0, |bounds| bounds.tolerance());
        let kind = |hit: Option<Hit>| hit.map(|hit| (hit.normal, hit.start_solid, hit.contents));
        let place = |hit: Option<Hit>| hit.map(|hit| (hit.fraction, hit.point));
        for &start in &points {
            assert_eq!(world.blocks(start), tree.contents(start).is_solid(), "{file} {start:?}");
            for &end in &points {
                let (new, old) = (world.cast_ray(start, end), tree.cast_ray(start, end));
                assert_eq!(
                    (kind(new), place(new)),
                    (kind(old), place(old)),
                    "{file} {start:?} {end:?}"
                );
                assert!(has_bent_polygon || new == old, "{file} {new:?} {old:?}");
                let (new, old) =
                    (world.sweep_box(start, end, half), tree.sweep_box(start, end, half));
                assert_eq!(kind(new), kind(old), "{file} {start:?} {end:?}");
                // A box's slop follows the level's extent, which each version estimates in its own way.
                if let (Some(new), Some(old)) = (new, old) {
                    let apart =
                        (0..3).map(|axis| (new.point[axis] - old.point[axis]) * old.normal[axis]);
                    assert!(
                        f64::from(apart.sum::<f32>().abs()) <= tolerance,
                        "{file} {new:?} {old:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn an_upgraded_file_draws_the_same_triangles() {
    let mut triangles = 0;
    for (entry, bytes) in valid_cases(VERSION_1) {
        let map = Map::from_bytes(&bytes).unwrap();
        let level = Level::upgrade(&map, UpAxis::Y).unwrap();
        let old = map.polygons().iter().flat_map(|polygon| {
            polygon
                .used_indices()
                .iter()
                .map(|&index| (polygon.material_id(), polygon.vertices[index as usize]))
        });
        let indices: Vec<_> =
            level.triangles().iter().flat_map(|triangle| triangle.corners).collect();
        let vertex = |index: u32| -> Vertex { level.vertices()[indices[index as usize] as usize] };
        let new = level
            .draw_calls(ModelId::WORLD)
            .flat_map(|call| call.indices.map(move |index| (call.material, vertex(index))));
        assert_eq!(new.collect::<Vec<_>>(), old.collect::<Vec<_>>(), "{entry}");
        let names = level.materials().map(|material| (material.name, material.image));
        assert!(
            names.eq(map.materials().iter().map(|material| (material.name(), material.name()))),
            "{entry}"
        );
        assert_eq!(level.up_axis(), UpAxis::Y);
        triangles += indices.len() / 3;
    }
    assert!(triangles > 30);
}
