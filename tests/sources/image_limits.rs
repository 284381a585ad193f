//! Images take no more memory than the job needs.

use absp::Level;
use absp::compile::{Brush, Material, Scene, compile_level};
use absp::export::{self, Picture, View};
use absp::textures::{ImageSearch, Images};
use std::path::Path;
use std::{fs, io};

const COUNT: u32 = 20;
const SIDE: u32 = 512;
const BYTES_OF_ONE: u64 = 4 * (SIDE * SIDE) as u64;

/// A row of cubes with the images `0`, `1` and so on, and the options that find those in `folder`.
fn cubes(count: u32, folder: &Path) -> (Level<'static>, export::Options) {
    let mut scene = Scene::default();
    for number in 0..count {
        let (material, x) =
            (scene.add_material(Material::new(number.to_string())), f64::from(128 * number));
        scene.brushes.push(Brush::cuboid([x, 0.0, 0.0], [x + 64.0, 64.0, 64.0], Some(material)));
    }
    let level = compile_level(&scene, &Default::default()).unwrap().level;
    let (mut search, mut options) = (ImageSearch::default(), export::Options::default());
    search.paths.push(folder.into());
    options.images = Images::find(&level, &search).unwrap();
    (level, options)
}

/// Grey, with stripes one pixel wide.
fn tga([width, height]: [u16; 2], rows: usize) -> Vec<u8> {
    let header = [&[0, 0, 3][..], &[0; 9], &width.to_le_bytes(), &height.to_le_bytes(), &[8, 0]];
    [header.concat(), [0, 200].repeat(usize::from(width) / 2 * rows)].concat()
}

#[test]
fn an_image_past_the_limit_is_refused_from_its_header() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("0.tga"), tga([22_000; 2], 1)).unwrap();
    let mut png =
        png::Encoder::new(fs::File::create(folder.path().join("1.png")).unwrap(), 22_000, 22_000)
            .write_header()
            .unwrap();
    png.write_chunk(png::chunk::IDAT, &[0x78, 0x9C]).unwrap();
    drop(png);

    let mut warnings = String::new();
    let used = allocation_counter::measure(|| {
        warnings = cubes(2, folder.path()).1.images.warnings().concat()
    });
    assert_eq!(
        warnings.matches("it is 22000 x 22000, and the limit is 67108864 pixels").count(),
        2,
        "{warnings}"
    );
    assert!(used.bytes_max < 1 << 22, "{used:?}");
}

#[test]
fn a_small_picture_and_an_export_hold_one_whole_image_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    for number in 0..COUNT {
        fs::write(
            folder.path().join(format!("{number}.tga")),
            tga([SIDE as u16; 2], SIDE as usize),
        )
        .unwrap();
    }
    let used = allocation_counter::measure(|| {
        let (level, options) = cubes(COUNT, folder.path());
        assert!(options.images.warnings().is_empty());
        Picture::render(&level, &options, View::Overview, [64, 64]).unwrap();
        export::write_glb(&level, &options, io::sink()).unwrap();
    });
    assert!(used.bytes_max < 4 * BYTES_OF_ONE, "{used:?}");
}

#[test]
fn a_close_view_shows_every_pixel_of_an_image() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("0.tga"), tga([SIDE as u16; 2], SIDE as usize)).unwrap();
    let (level, options) = cubes(1, folder.path());
    let view = View::Camera { eye: [32.0, -1.0, 32.0], look: [32.0; 3] };
    let picture = Picture::render(&level, &options, view, [64, 64]).unwrap();
    let [darkest, brightest] = [picture.rgb().iter().min(), picture.rgb().iter().max()];
    assert!(darkest == Some(&0) && brightest > Some(&150), "{darkest:?} {brightest:?}");
}
