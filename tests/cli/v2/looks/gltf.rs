//! From glTF.

use absp::format::images::{Role, Wrap};
use absp::level::ImageRef;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use std::fs;

use super::{across, level, look, pixels, png};
use crate::Desk;
use crate::case::{CASES, second};
use crate::v2::converting::exported;
use crate::v2::{assert_has, json_of};

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

/// Compiles a square that faces +z, from (0, 0) to (1, 1), on which `u` runs from 0 to 2. `more` is
/// added to its glTF, and has its material.
fn square(more: Value, options: &str) -> (Desk, String) {
    let corners = [[0_f32, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let floats = corners.iter().flat_map(|&[x, y]| [x, y, 0.0, 2.0 * x, y]);
    let buffer: Vec<_> = floats.flat_map(f32::to_le_bytes).collect();
    let accessor = |offset, shape| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 6, "type": shape});
    let mut gltf = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": data_uri(&buffer)}],
        "bufferViews": [{"buffer": 0, "byteLength": 120, "byteStride": 20}],
        "accessors": [accessor(0, "VEC3"), accessor(12, "VEC2")],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
    });
    gltf.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let desk = Desk::new();
    desk.put("a.gltf", gltf.to_string());
    desk.put("loose.png", png(&[[1, 2, 3, 255]]));
    let run = desk.run(&format!("compile a.gltf --format 2 {options}"));
    assert_eq!(run.code, 0, "{run}");
    (desk, run.err)
}

#[test]
fn a_level_from_blender_is_one_file() {
    let case = second("gltf/two_rooms.glb --strict --light none");
    let (desk, level, source) =
        (&case.desk, &case.level, fs::read(format!("{CASES}/gltf/two_rooms.glb")).unwrap());
    let looks = level.looks().unwrap();
    assert_eq!(
        Vec::from_iter(looks.images().map(|image| image.name_text())),
        ["brick", "planks", "marble", "Painted"]
    );
    let holds = |file: &[u8], image: ImageRef<'_>| {
        file.windows(image.bytes.unwrap().len()).any(|it| Some(it) == image.bytes)
    };
    assert!(looks.images().all(|image| holds(&source, image)));
    assert_eq!(look(level, "Neon").factors.emission, [0.0, 5.0, 1.5]);
    assert_has(
        &case.summary,
        json!({"images": {"stored": 4, "bytes": 13032, "named": 0, "without_palette": 0}}),
    );
    let info = json_of(desk, "info a.absp");
    assert_eq!(
        info["images"][3],
        json!({"name": "Painted", "stored": true, "format": "png", "width": 128, "height": 128, "length": 5807})
    );
    assert_has(
        &info["materials"][3],
        json!({"images": {"base": 2}, "roughness": 0.5, "keys": [["footstep", "stone"]]}),
    );

    let run = desk.run("render a.absp -o a.png --size 160x100 --eye -3 1.7 0.5 --look 5 1.6 1");
    assert_eq!((run.code, &run.err[..]), (0, ""));
    let picture = image::open(desk.path("a.png")).unwrap().into_rgb8();
    let [sign, painted, [red, green, blue]] =
        [(71, 37), (88, 67), (140, 20)].map(|(x, y)| picture.get_pixel(x, y).0);
    assert!(
        sign[..2] == [0, 255] && painted[0] > 100 && painted[1..] == [0, 0],
        "{sign:?} {painted:?}"
    );
    assert!(red > green && green > blue, "brick");

    let gltf = case.exported();
    assert!(looks.images().all(|image| holds(&desk.get("a.glb"), image)));
    let strength = json!({"KHR_materials_emissive_strength": {"emissiveStrength": 5}});
    assert_has(
        &gltf["materials"][5],
        json!({"emissiveFactor": [0, 1, 0.3], "extensions": strength}),
    );
    assert_eq!(gltf["materials"][3]["extras"], json!({"footstep": "stone"}));
    assert_eq!(gltf["meshes"].to_string().matches("COLOR_0").count(), 1);

    desk.put("a.json", desk.succeed("dump a.absp --json"));
    desk.succeed("pack a.json -o b.absp");
    assert!(desk.get("a.absp") == desk.get("b.absp"));
}

fn with_every_role() -> Value {
    let images = [[200, 0, 0, 255], [0, 90, 0, 255], [128, 128, 255, 255], [0, 50, 60, 255]];
    json!({
        "images": images.map(|pixel| json!({"uri": data_uri(&png(&[pixel]))})),
        "samplers": [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}],
        "textures": [{"source": 0, "sampler": 0}, {"source": 1}, {"source": 2}, {"source": 3}],
        "materials": [{
            "name": "m",
            "pbrMetallicRoughness": {
                "baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 3},
                "metallicFactor": 0.75, "roughnessFactor": 0.25,
            },
            "emissiveTexture": {"index": 1}, "emissiveFactor": [1, 0.5, 0], "normalTexture": {"index": 2, "scale": 2},
        }],
    })
}

#[test]
fn each_role_goes_in_and_comes_out_of_both_exports() {
    let (desk, _) = square(with_every_role(), "--strict");
    let check = |wrap| {
        let level = level(&desk);
        let look = look(&level, "m");
        let reds_and_greens = Role::ALL
            .iter()
            .map(|&role| pixels(look.texture(role).unwrap().image)[(0, 0)].0[..2].to_vec());
        assert_eq!(Vec::from_iter(reds_and_greens), [[200, 0], [0, 90], [128, 128], [0, 50]]);
        let factors = look.factors;
        assert_eq!(
            (factors.emission, factors.normal, factors.metallic, factors.roughness),
            ([1.0, 0.5, 0.0], 2.0, 0.75, 0.25)
        );
        let sampler = look.base.unwrap().sampler;
        assert_eq!((sampler.wrap(), sampler.is_nearest()), wrap);
    };
    check(([Wrap::Clamp, Wrap::Mirror], true));
    desk.succeed("export a.absp -o b.glb");
    desk.succeed("export a.absp -o b.obj");
    desk.succeed("compile b.glb --format 2 -o a.absp --force --strict");
    check(([Wrap::Clamp, Wrap::Mirror], true));
    desk.succeed("compile b.obj --format 2 -o a.absp --force --strict --images all");
    check(([Wrap::Repeat; 2], false));
}

#[test]
fn with_no_images_the_factors_stay_and_nothing_glows_all_over() {
    let (desk, _) = square(with_every_role(), "--images none");
    let level = level(&desk);
    assert!(level.looks().unwrap().images().all(|image| image.bytes.is_none()));
    assert_eq!(look(&level, "m").factors.emission, [1.0, 0.5, 0.0]);
    let material = &exported(&desk, "a.absp")["materials"][0];
    assert_eq!(
        (material.get("emissiveFactor"), &material["pbrMetallicRoughness"]["metallicFactor"]),
        (None, &json!(0))
    );
}

#[test]
fn an_image_that_other_coordinates_lay_on_is_left_out_with_its_factor() {
    let mut gltf = with_every_role();
    gltf["materials"][0]["emissiveTexture"]["texCoord"] = 1.into();
    let (desk, _) = square(gltf, "");
    let level = level(&desk);
    assert_eq!((look(&level, "m").emission, look(&level, "m").factors.emission), (None, [0.0; 3]));
    assert!(desk.succeed("compile a.gltf --format 2").contains(
        "not stored: emission, normal and roughness images that are laid on differently"
    ));
}

#[test]
fn a_cut_out_is_cut_at_its_cutoff_and_wrapped_as_its_sampler_says() {
    for (cutoff, alpha, wrap, drawn) in [
        (0.1, 1.0, 10497, [true; 4]),
        (0.3, 1.0, 10497, [false, true, false, true]),
        (0.9, 1.0, 10497, [false; 4]),
        (0.15, 0.5, 33071, [false, true, true, true]),
        (0.3, 1.0, 33648, [false, true, true, false]),
    ] {
        let pbr = json!({"baseColorTexture": {"index": 0}, "baseColorFactor": [1, 1, 1, alpha]});
        let (desk, _) = square(
            json!({
                "images": [{"uri": data_uri(&png(&[[255, 0, 0, 51], [255, 0, 0, 102]]))}],
                "samplers": [{"wrapS": wrap}],
                "textures": [{"source": 0, "sampler": 0}],
                "materials": [{"alphaMode": "MASK", "alphaCutoff": cutoff, "pbrMetallicRoughness": pbr}],
            }),
            "--strict",
        );
        assert_eq!(across(&desk).map(|pixel| pixel[0] > 100), drawn, "{cutoff} {wrap}");
        let material = &exported(&desk, "a.absp")["materials"][0];
        assert_eq!(
            (&material["alphaCutoff"], &material["pbrMetallicRoughness"]["baseColorFactor"][3]),
            (&json!(cutoff / alpha), &json!(1.0))
        );
    }
}

#[test]
fn equal_images_are_stored_once_and_a_bad_one_is_a_warning_with_its_place() {
    let material = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "normalTexture": {"index": 1}}]);
    let with = |second: Value, options| {
        let images = json!([{"uri": data_uri(&png(&[[1, 2, 3, 255]]))}, second]);
        let (desk, messages) = square(
            json!({"images": images, "textures": [{"source": 0}, {"source": 1}], "materials": material}),
            options,
        );
        (
            level(&desk)
                .looks()
                .unwrap()
                .images()
                .map(|image| image.bytes.is_some())
                .collect::<Vec<_>>(),
            messages,
        )
    };
    assert_eq!(with(json!({"uri": "loose.png"}), "--images all"), (vec![true], String::new()));
    assert_eq!(with(json!({"uri": "loose.png"}), ""), (vec![true, false], String::new()));
    assert_eq!(with(json!({"uri": "gone.png"}), ""), (vec![true, false], String::new()));
    for (second, options, message) in [
        (
            json!({"uri": "gone.png"}),
            "--images all",
            "1 image not found, and not stored: \"gone.png\"",
        ),
        (json!({"uri": "a.gltf"}), "--images all", "\"a.gltf\" is passed over: a.gltf: "),
        (json!({"uri": data_uri(b"no image at all")}), "", "images[1]: the image is not stored: "),
        (json!({"bufferView": 7}), "", "it refers to bufferViews[7]"),
    ] {
        let (stored, messages) = with(second, options);
        assert!(
            stored == [true, false]
                && messages.starts_with("warning: ")
                && messages.contains(message),
            "{messages}"
        );
    }
}
