//! Sky, grates, leaves, water and doors.

use absp::compile::lighting::Lamp;
use absp::compile::{Image, Material, Scene, Texture};
use absp::format::images::{ImageFormat, Role};
use absp::format::v2::{MaterialFlags, Opacity};
use absp_test_support::scenes::rooms::block;
use absp_test_support::scenes::shapes::{mesh_of, quad};

use crate::{
    DOWN, UP, assert_byte, assert_near, baked, brush, byte, entity, floor_byte, hall, on, physical,
    quake, seen,
};

#[test]
fn the_sun_does_not_shine_from_the_sky_of_an_illusion() {
    let illusion = entity("func_illusionary", "", &brush([-64, -64, 99], [64, 64, 128], "sky1"));
    assert_eq!(floor_byte(&quake(&[hall("_sunlight=100", "wall", ""), illusion]), 0.0, 0.0), 0.0);
}

#[test]
fn the_sky_has_no_lightmap() {
    let level = quake(&[hall("_sunlight=100;_minlight=20", "sky1", "")]);
    assert_eq!(seen(&level, [[0.0, 0.0, 9.0], [0.0, 0.0, 300.0]], 0), None);
}

/// A square from 0 to 4 at a height of 2, over a floor in the sun.
fn under_a_sheet(material: Material, faces_up: bool) -> Scene {
    let (mut scene, _) = physical(0.25);
    let (material, mut corners) = (
        scene.add_material(material),
        [[0.0, 0.0, 2.0], [4.0, 0.0, 2.0], [4.0, 4.0, 2.0], [0.0, 4.0, 2.0]],
    );
    corners[..if faces_up { 0 } else { 4 }].reverse();
    let mut sheet = mesh_of(quad(corners));
    sheet
        .vertices
        .iter_mut()
        .for_each(|vertex| vertex.uv = [vertex.position[0] / 2.0, vertex.position[1] / 2.0]);
    sheet.triangles.iter_mut().for_each(|triangle| triangle.material = Some(material));
    (scene.brushes, scene.meshes) = (vec![block([-4.0, -4.0, -1.0], [8.0, 8.0, 0.0])], vec![sheet]);
    scene.lighting.lamps.push(Lamp::sun([0.0, 0.0, -1.0], [1.0; 3]));
    scene
}

#[test]
fn a_grates_shadow_has_its_holes() {
    // Two pixels: one that is solid, and to its right one that is clear.
    let image = b"\0\0\x02\0\0\0\0\0\0\0\0\0\x02\0\x01\0\x20\x08\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0";
    let mut grate = Material::new("grate");
    grate.flags = MaterialFlags::of(Opacity::CutOut);
    grate.look.textures.insert(
        Role::Base,
        Texture::new(Image::new("grate", image.into(), ImageFormat::Tga, [2, 1])),
    );
    let level = baked(&under_a_sheet(grate, true));
    assert_eq!(
        [0.5, 1.5, 2.5, 3.5].map(|x| on(&level, [x, 2.0, 0.0], UP)[0]),
        [0.0, 1.0, 0.0, 1.0]
    );
}

#[test]
fn a_leafs_underside_gets_no_direct_sun_whichever_way_it_is_wound() {
    for faces_up in [true, false] {
        let mut leaf = Material::new("");
        leaf.flags = leaf.flags.and_two_sided(true);
        let mut scene = under_a_sheet(leaf, faces_up);
        assert_eq!([UP, DOWN].map(|side| on(&baked(&scene), [2.0, 2.0, 2.0], side)[0]), [1.0, 0.0]);
        scene.lighting.bounce.count = 1;
        assert!((0.1..0.3).contains(&on(&baked(&scene), [2.0, 2.0, 2.0], DOWN)[0]));
    }
}

#[test]
fn water_is_lit_from_both_sides_and_casts_no_shadow() {
    for texture in ["*water", "*lava"] {
        let pool = brush([-256, -256, 0], [256, 256, 128], texture);
        let [above, below] = [192, 64].map(|z| {
            quake(&[hall("", "wall", &pool), entity("light", &format!("origin=0 0 {z}"), "")])
        });
        for (level, side) in [(&above, UP), (&above, DOWN), (&below, UP), (&below, DOWN)] {
            assert_near(byte(on(level, [0.0, 0.0, 128.0], side)[0]), (300.0 - 64.0) / 2.0, 0.015);
        }
        assert_byte(floor_byte(&above, 0.0, 0.0), (300.0 - 191.0) / 2.0);
    }
}

#[test]
fn a_brush_entity_casts_the_shadows_that_its_keys_say() {
    // On the world, on its own lower shelf, and on another model.
    for (class, keys, shadows) in [
        ("func_wall", "", [false, false, false]),
        ("func_wall", "_shadow=1", [true, true, true]),
        ("func_wall", "_shadowself=1", [false, true, false]),
        ("func_wall", "_shadowworldonly=1", [true, false, false]),
        ("func_detail", "", [true, true, true]),
        ("func_detail_illusionary", "", [false, false, false]),
        ("func_detail_illusionary", "_shadow=1", [true, true, true]),
        ("func_group", "_shadow=-1", [false, false, false]),
    ] {
        let shelves = brush([-128, -64, 128], [128, 64, 136], "wall")
            + &brush([-128, -64, 32], [-64, 64, 40], "wall");
        let other = entity("func_door", "", &brush([64, -64, 32], [128, 64, 40], "wall"));
        let level =
            quake(&[hall("_sunlight=200", "sky1", ""), entity(class, keys, &shelves), other]);
        let found = [[0.0, 0.0, 0.0], [-96.0, 0.0, 40.0], [96.0, 0.0, 40.0]]
            .map(|point| byte(on(&level, point, UP)[0]).round());
        assert_eq!(found.map(|byte| byte == 0.0), shadows, "{class} {keys}");
        assert!(found.iter().all(|&byte| byte == 0.0 || (byte - 100.0).abs() <= 1.0));
    }
}

#[test]
fn a_large_sheet_with_small_glowing_parts_lights_as_those_parts_do() {
    // One pixel of 32 is white, so two strips glow, each a sixteenth wide.
    let mut image = b"\0\0\x02\0\0\0\0\0\0\0\0\0\x20\0\x01\0\x18\0".to_vec();
    image.extend((0..96).map(|byte| if byte / 3 == 16 { 255 } else { 0 }));
    let mut lit = Material::new("strips");
    lit.look.factors.emission = [100.0; 3];
    let image = Image::new("strips", image, ImageFormat::Tga, [32, 1]);
    lit.look.textures.insert(Role::Emission, Texture::new(image));
    let mut scene = under_a_sheet(lit, false);
    (scene.lighting.lamps, scene.lighting.texel_size) = (Vec::new(), Some(0.05));
    let level = baked(&scene);
    for x in crate::across(-1.0, 5.0, 40) {
        let of_step = |(strip, y): (f64, f64)| {
            100.0 / std::f64::consts::PI * 4.0 / ((strip - x).powi(2) + y * y + 4.0).powi(2) * 0.01
                / 16.0
        };
        let steps = (0..400).map(|step| f64::from(step) * 0.01 - 1.995);
        let right = steps.flat_map(|y| [(33.0 / 32.0, y), (97.0 / 32.0, y)]).map(of_step).sum();
        crate::assert_near(on(&level, [x, 2.0, 0.0], UP)[0], right, 0.05);
    }
}
