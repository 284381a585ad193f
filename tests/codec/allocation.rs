//! Memory follows the real size of the input.

use absp::Map;
use allocation_counter::measure;
use std::io::Cursor;

use crate::records::encode::with_word;
use crate::tiny_map;

#[test]
fn no_number_in_a_file_sizes_an_allocation() {
    let valid = tiny_map().to_bytes();
    for offset in (0..valid.len()).step_by(4) {
        // The second is a multiple of every record's size.
        for word in [i32::MAX, 31_920 * 67_000, -1] {
            let file = with_word(&valid, offset, word);
            let used = measure(|| {
                drop((
                    Map::from_bytes(&file),
                    Map::from_reader(Cursor::new(&file)),
                    absp::check(&file),
                ))
            });
            assert!(used.bytes_max < 8 * valid.len() as u64, "{used:?} for {word} at {offset}");
        }
    }
}

#[cfg(feature = "query")]
#[test]
fn queries_allocate_nothing() {
    let tree = absp::query::Tree::new(crate::records::fixtures::room().try_into().unwrap());
    let (start, end, half) = ([64.0, 64.0, 32.0], [999.0, -99.0, -99.0], [8.0; 3]);
    let used = measure(|| {
        assert!(
            !tree.contents(start).is_solid()
                && tree.cast_ray(start, end).is_some()
                && tree.sweep_box(start, end, half).is_some()
        );
        assert_eq!(
            (
                tree.move_and_slide(start, end, half).normals().len(),
                tree.back_to_front(start).count()
            ),
            (3, 6)
        );
    });
    assert_eq!(used.count_total, 0);
}
