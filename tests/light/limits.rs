//! The same bytes however it is run, progress, and scenes that ask for too much.

use absp::bake::{self, Options, Quality};
use absp::compile::Progress;
use absp::compile::lighting::Lamp;
use absp::import;
use absp::query::InstructionSet;
use absp_test_support::scenes::rooms::block;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

use crate::{UP, assert_near, baked_with, on, physical};

#[test]
fn the_same_bytes_on_any_threads_and_any_vector_width() {
    for name in ["courtyard.map", "garden.gltf"] {
        let mut scene = import::from_path(
            format!("{}/examples/{name}", env!("CARGO_MANIFEST_DIR")),
            &Default::default(),
        )
        .unwrap()
        .scene;
        scene.lighting.texel_size = scene.lighting.texel_size.map(|size| 3.0 * size);
        let first = baked_with(&scene, &Options::default()).0.to_bytes();
        for (instructions, threads) in InstructionSet::available().zip([1, 7, 3, 2]) {
            let mut options = Options::default();
            (options.instructions, options.threads) = (instructions, NonZeroUsize::new(threads));
            assert!(
                baked_with(&scene, &options).0.to_bytes() == first,
                "{name} with {instructions:?}"
            );
        }
    }
}

#[test]
fn a_fast_bake_is_coarser_has_no_bounce_and_tells_its_progress() {
    let (mut scene, _) = physical(1.0);
    scene.brushes = vec![
        block([-20.0, -20.0, -1.0], [20.0, 20.0, 0.0]),
        block([-4.0, -4.0, 4.0], [4.0, 4.0, 5.0]),
    ];
    scene.lighting.lamps.push(Lamp::sun([0.0, 0.0, -1.0], [1.0; 3]));
    scene.lighting.bounce.count = 1;
    let (mut options, told) = (Options::default(), Arc::new(Mutex::new(Vec::new())));
    let list = told.clone();
    (options.quality, options.progress) =
        (Quality::Fast, Some(Progress::new(move |done| list.lock().unwrap().push(done))));
    let [(fast, coarse), (full, fine)] =
        [&options, &Options::default()].map(|options| baked_with(&scene, options));
    assert_eq!([coarse.texel_size, fine.texel_size], [2.0, 1.0]);
    assert_eq!(
        [&fast, &full].map(|level| on(level, [0.0, 0.0, 4.0], crate::DOWN)[0] > 0.0),
        [false, true]
    );
    let told = told.lock().unwrap();
    assert!(
        told.len() > 5
            && told.iter().all(|done| (0.0..=1.0).contains(done))
            && told.last() == Some(&1.0)
    );
}

#[test]
fn numbers_that_are_not_finite_spoil_nothing_else() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let (mut scene, _) = physical(1.0);
        scene.brushes.push(block([-4.0, -4.0, -1.0], [4.0, 4.0, 0.0]));
        let lamps = [
            Lamp::point([bad; 3], [1.0; 3]),
            Lamp::point([1.0; 3], [bad; 3]),
            Lamp::sun([bad; 3], [1.0; 3]),
            Lamp::sun([0.0; 3], [1.0; 3]),
        ];
        scene.lighting.lamps = [&lamps[..], &[Lamp::sun([0.0, 0.0, -1.0], [0.5; 3])]].concat();
        assert_eq!(on(&baked_with(&scene, &Options::default()).0, [0.0; 3], UP), [0.5; 3]);
    }
}

#[test]
#[ignore = "takes a gigabyte"]
fn a_level_too_large_for_its_texels_is_baked_coarser() {
    let (mut scene, _) = physical(0.001);
    let tiles = (0..64).map(|number| [f64::from(number % 8) * 20.0, f64::from(number / 8) * 20.0]);
    scene.brushes = tiles.map(|[x, y]| block([x, y, -1.0], [x + 19.0, y + 19.0, 0.0])).collect();
    scene.lighting.lamps.push(Lamp::point([9.0, 9.0, 10.0], [100.0; 3]));
    let (level, baked) = baked_with(&scene, &Options::default());
    assert!(baked.wanted_texel_size.is_some_and(|wanted| wanted < baked.texel_size / 10.0));
    assert!((bake::MAX_TEXELS / 2..=bake::MAX_TEXELS).contains(&baked.texels));
    assert_near(on(&level, [9.0, 9.0, 0.0], UP)[0], 1.0, 0.01);
}
