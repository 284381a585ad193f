//! Masks and models, and the way out of a volume.

use absp::ContentFlags;
use absp::format::{MaterialId, ModelId};

use super::level_of;
use crate::records::v2::fixtures::{AIR, SOLID, WATER, layers, pool, sheets};

#[test]
fn a_ray_finds_the_surface_of_water_from_either_side() {
    let level = level_of(pool());
    let (water, below, above) =
        (level.world().with_mask(ContentFlags::LIQUID), [64.0, 32.0, 8.0], [64.0, 32.0, 40.0]);
    for (hit, fraction) in
        [(water.find_exit(below, above), 0.25), (water.cast_ray(above, below), 0.75)]
    {
        let hit = hit.unwrap();
        assert_eq!(
            (hit.fraction, hit.point, hit.normal),
            (fraction, [64.0, 32.0, 16.0], [0.0, 0.0, 1.0])
        );
        assert_eq!(
            (hit.contents, hit.material, hit.start_solid),
            (WATER, Some(MaterialId(1)), false)
        );
    }
    assert_eq!(water.find_exit(below, [64.0, 32.0, -8.0]).unwrap().normal, [0.0, 0.0, -1.0]);
    assert_eq!(water.find_exit(above, below), None, "it does not start in water");
    assert_eq!(water.find_exit(below, [200.0, 100.0, 15.0]), None, "it never leaves");
    assert_eq!(water.find_exit([f32::NAN; 3], above), None);
}

#[test]
fn an_exit_is_from_every_kind_of_the_mask() {
    let level = level_of(layers());
    let exit = |mask, from: f32, to: f32| {
        let hit = level.world().with_mask(mask).find_exit([from, 0.0, 0.0], [to, 0.0, 0.0]);
        hit.map(|hit| (hit.point[0], hit.normal[0], hit.contents))
    };
    assert_eq!(exit(WATER, 2.5, 9.0), Some((4.0, 1.0, WATER)));
    // Each layer holds its own lower side, so the first point outside is one float below.
    assert_eq!(exit(SOLID, 3.5, -9.0), Some((3_f32.next_down(), -1.0, SOLID)));
    assert_eq!(exit(WATER | ContentFlags::CLIP, 3.5, -9.0), Some((1_f32.next_down(), -1.0, WATER)));
    assert_eq!([exit(ContentFlags::ALL, 1.5, 9.0), exit(AIR, 2.5, 9.0)], [None; 2]);
}

#[test]
fn a_sheet_is_no_exit() {
    let mut raw = sheets();
    raw.leaves.to_mut()[0].contents = SOLID;
    assert_eq!(level_of(raw).world().find_exit([1.0, 3.0, 1.0], [1.0, 3.0, 5.0]), None);
}

#[test]
fn boxes_take_a_mask_and_a_model() {
    let level = level_of(pool());
    let (world, door) = (level.world(), level.collider(ModelId(1)).unwrap());
    let (start, end, half) = ([32.0, 64.0, 32.0], [288.0, 64.0, 32.0], [8.0; 3]);
    let stops = [world, door]
        .map(|model| model.sweep_box(start, end, half).map(|hit| (hit.point[0], hit.material)));
    assert_eq!(stops, [Some((248.0, Some(MaterialId(0)))), Some((152.0, Some(MaterialId(2))))]);
    let wading = [32.0, 64.0, 23.0];
    assert_eq!(
        [world, world.with_mask(WATER)].map(|model| model.overlaps_box(wading, half)),
        [false, true]
    );
    assert_eq!(
        (world.mask(), world.with_mask(AIR).contents([1.0; 3])),
        (ContentFlags::PLAYER, WATER)
    );
    assert!(level.collider(ModelId(2)).is_none());
}
