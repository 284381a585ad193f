//! Draw calls, buffers, materials and settings.

use absp::format::v2::{MaterialFlags, Opacity, Settings};
use absp::format::{MaterialId, ModelId};
use absp::{Bounds, Level, UpAxis};
use std::ops::Range;

use super::level_of;
use crate::records::v2::builder::Builder;
use crate::records::v2::fixtures::{AIR, SOLID, clusters, empty, flat, oblique, pool, untidy};

fn calls(level: &Level<'_>, model: u32) -> Vec<(Option<u32>, Range<u32>)> {
    level
        .draw_calls(ModelId(model))
        .map(|call| (call.material.map(|id| id.0), call.indices))
        .collect()
}

#[test]
fn each_material_of_a_model_is_one_call() {
    let level = level_of(pool());
    assert_eq!(calls(&level, 0), [(Some(0), 0..36), (Some(1), 36..42)]);
    assert_eq!(calls(&level, 1), [(Some(2), 42..78)]);
    assert_eq!(calls(&level, 2), []);
}

#[test]
fn a_call_is_not_empty_and_holds_only_what_is_drawn() {
    let mut level = Builder::default();
    level.material("", [0; 4], MaterialFlags::default());
    for material in [Some(0), None, Some(0), Some(0), Some(0), Some(-1), Some(0)] {
        level.polygon(&flat([0.0, 1.0], [0.0, 1.0], 0.0), material, SOLID);
    }
    level.model(AIR);
    let polygons = level.0.polygons.to_mut();
    (polygons[3].triangles.count, polygons[6].triangles.count) = (1, 0);
    assert_eq!(
        calls(&level_of(level.0), 0),
        [(Some(0), 0..6), (Some(0), 12..21), (Some(0), 24..30), (None, 30..36)]
    );
}

#[test]
fn the_buffers_are_the_records_in_the_hosts_order() {
    let level = level_of(pool());
    let floats = level
        .vertices()
        .iter()
        .flat_map(|vertex| [&vertex.position[..], &vertex.normal, &vertex.uv].concat());
    assert_eq!(level.vertex_bytes(), floats.flat_map(f32::to_ne_bytes).collect::<Vec<_>>());
    let indices = level.triangles().iter().flat_map(|triangle| triangle.corners);
    assert_eq!(level.index_bytes(), indices.flat_map(u32::to_ne_bytes).collect::<Vec<_>>());
}

#[test]
fn materials_have_their_names_colours_and_flags() {
    let level = level_of(pool());
    let water = level.material(MaterialId(1)).unwrap();
    assert_eq!([water.name_text(), water.image_text()], ["water", "water.png"]);
    assert_eq!(
        [water.diffuse, water.ambient, water.specular],
        [[40, 90, 200, 128], [10, 20, 30, 255], [0, 0, 0, 255]]
    );
    let looks: Vec<_> = level
        .materials()
        .map(|material| (material.flags.opacity(), material.flags.is_two_sided()))
        .collect();
    assert_eq!(
        looks,
        [(Opacity::Opaque, false), (Opacity::Blended, true), (Opacity::CutOut, false)]
    );
    assert_eq!(level.material(MaterialId(3)), None);

    let sky = MaterialFlags::default().and_sky(true);
    assert_eq!((sky.into_bytes(), sky.is_sky(), water.flags.is_sky()), ([8, 0, 0, 0], true, false));
    assert_eq!(MaterialFlags::from_bytes([3, 0, 0, 0]).opacity(), Opacity::Blended);
}

#[test]
fn the_settings_say_which_way_is_up_and_whether_it_is_sealed() {
    let settings = [untidy(), oblique(), clusters()]
        .map(level_of)
        .map(|level| (level.up_axis(), level.is_sealed()));
    assert_eq!(settings, [(UpAxis::Z, false), (UpAxis::Y, false), (UpAxis::Z, true)]);
    assert_eq!(Settings::new(UpAxis::Y).and_sealed(true).flags.into_bytes(), [3, 0, 0, 0]);
}

#[test]
fn the_bounds_are_those_of_the_models_that_have_a_surface() {
    assert_eq!(level_of(empty()).bounds(), None);
    let mut level = Builder::default();
    level.model(AIR);
    for (x, z) in [([1.0, 2.0], 9.0), ([3.0, 4.0], 7.0)] {
        level.polygon(&flat(x, [5.0, 6.0], z), None, SOLID);
        level.model(AIR);
    }
    let all = Bounds { min: [1.0, 5.0, 7.0], max: [4.0, 6.0, 9.0] };
    assert_eq!(level_of(level.0).bounds(), Some(all));
}
