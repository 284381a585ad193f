//! Memory follows the real size of the input.

use absp::Level;
use allocation_counter::measure;
use std::io::Cursor;

use crate::records::encode::with_word;
use crate::records::v2::{encode::packed, fixtures};

#[test]
fn no_number_in_a_file_sizes_an_allocation() {
    let valid = packed(&fixtures::complete());
    for offset in (0..valid.len()).step_by(4) {
        // The second is a multiple of every record's size.
        for word in [i32::MAX, 3360 * 600_000, -1] {
            let file = with_word(&valid, offset, word);
            let used = measure(|| {
                drop((
                    Level::from_bytes(&file),
                    Level::from_reader(Cursor::new(&file)),
                    Level::check(&file),
                ))
            });
            assert!(used.bytes_max < 8 * valid.len() as u64, "{used:?} for {word} at {offset}");
        }
    }
}

#[test]
fn a_stream_is_not_held_twice() {
    let mut level = fixtures::tiny();
    let vertices = level.vertices.to_mut();
    vertices.resize(50_000, vertices[0]);
    let file = packed(&level);
    let used = measure(|| drop(Level::from_reader(Cursor::new(&file)).unwrap()));
    assert!(used.bytes_max < file.len() as u64 + 32 * 1024, "{used:?} for {}", file.len());
}

#[cfg(feature = "query")]
#[test]
fn queries_allocate_nothing() {
    let [pool, sheets] = [fixtures::pool(), fixtures::sheets()].map(super::level_of);
    let (start, end, half) = ([64.0, 64.0, 32.0], [999.0, -99.0, -99.0], [8.0; 3]);
    let (over, under) = ([1.0, 3.0, 3.0], [1.0, 3.0, 1.0]);
    let used = measure(|| {
        let (world, water) = (pool.world(), pool.world().with_mask(fixtures::WATER));
        assert!(world.contents(start).is_empty() && !world.line_of_sight(start, end));
        assert!(world.cast_ray(start, end).unwrap().polygon.is_some());
        assert!(world.sweep_box(start, end, half).unwrap().polygon.is_some());
        assert_eq!(world.move_and_slide(start, end, half).normals().len(), 3);
        assert!(water.find_exit([64.0, 64.0, 1.0], start).is_some());
        assert!(sheets.world().cast_ray(over, under).is_some());
        assert!(sheets.world().sweep_box(over, under, [0.5; 3]).is_some());
        let door = pool.entities_of_class("func_door").next().unwrap();
        assert_eq!(door.vector("origin"), Some([160.0, 32.0, 0.0]));
        assert_eq!(pool.draw_calls(door.model().unwrap()).count(), 1);
    });
    assert_eq!(used.count_total, 0);
}

#[cfg(feature = "query")]
#[test]
fn a_frame_of_visibility_allocates_nothing() {
    let level = super::level_of(fixtures::clusters());
    let mut visible = absp::query::VisibleSet::new(&level);
    let frustum = absp::query::Frustum::from_planes([[1.0, 0.0, 0.0, -3.5]; 6]);
    let (eye, in_solid) = ([3.5, 0.5, 0.5], [-1.0; 3]);
    let used = measure(|| {
        for (eye, frustum, polygons) in [
            (eye, None, 3),
            (eye, Some(&frustum), 2),
            (in_solid, None, 9),
            (in_solid, Some(&frustum), 6),
        ] {
            visible.update(eye, frustum);
            assert_eq!((visible.polygons().len(), visible.draw_calls().count()), (polygons, 1));
        }
        assert!(!level.may_see(eye, [7.5, 0.5, 0.5]));
        assert!(level.may_see_box(eye, absp::Bounds { min: [4.5, 0.0, 0.0], max: [99.0; 3] }));
    });
    assert_eq!(used.count_total, 0);
}
