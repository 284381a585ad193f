//! Sealed rooms: only the outside is filled, nothing in sight is hidden, and a missing wall leaks.
#![no_main]

use absp::compile::{Enclosure, Options, Substance, Vis, compile_level};
use absp_fuzz::properties::choices;
use absp_fuzz::scenes::audit::assert_none_wrong;
use absp_fuzz::scenes::rooms::random_rooms;
use absp_fuzz::scenes::sight_audit::{brute, compile_and_audit_sight, path_faults};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let choose = &mut choices(bytes);
    let mode = choose(8);
    let mut scene = random_rooms(choose);
    if mode < 7 {
        compile_and_audit_sight(
            &scene,
            if mode < 6 { Vis::Full } else { Vis::Fast },
            120,
            bytes.len() as u64,
        );
        return;
    }
    scene.brushes.remove(choose(6));
    let Enclosure::Leaks(leak) = compile_level(&scene, &Options::default()).unwrap().enclosure
    else {
        panic!("no leak is found");
    };
    scene.brushes.retain(|brush| brush.substance == Substance::Opaque && !brush.is_detail);
    assert_none_wrong(&path_faults(
        &leak.path,
        &scene.brushes.iter().filter_map(brute).collect::<Vec<_>>(),
    ));
});
