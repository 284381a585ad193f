//! The baker: a closed room stays dark, and any source or any numbers give a valid extension.
#![no_main]

use absp::compile::lighting::{Cone, Emitter, Falloff, Glow, Lamp};
use absp::compile::{Material, Scene, compile_level};
use absp::format::v2::Model;
use absp::import::{self, Format};
use absp::{Level, bake};
use absp_fuzz::properties::choices;
use absp_fuzz::scenes::{dark_room::assert_dark_room_stays_dark, rooms::random_rooms};
use absp_fuzz::v2::random::Choices;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match bytes {
        [b'{' | b'/', ..] => {
            let format = if bytes.ends_with(b"]\n}\n") { Format::Gltf } else { Format::Map };
            if let Ok(imported) = import::from_bytes(bytes, format, &Default::default()) {
                coarsely(imported.scene);
            }
        }
        [mode, rest @ ..] if mode % 2 == 0 => {
            assert_dark_room_stays_dark(&mut choices(rest), |scene| baked(scene).unwrap())
        }
        _ => coarsely(with_any_numbers(
            random_rooms(&mut choices(bytes)),
            &mut Choices(&bytes[bytes.len() / 2..]),
        )),
    }
});

fn baked(scene: &Scene) -> Option<Level<'static>> {
    let mut compiled = compile_level(scene, &Default::default()).ok()?;
    bake::bake(scene, &mut compiled, &Default::default()).unwrap();
    assert!(
        Level::check(&compiled.level.to_bytes())
            .iter()
            .all(|fault| fault.location().extension.is_none())
    );
    Some(compiled.level)
}

/// Time goes with the texels, which are the user's choice.
fn coarsely(mut scene: Scene) {
    let Ok(compiled) = compile_level(&scene, &Default::default()) else { return };
    let extent =
        |model: &Model| (0..3).map(|axis| model.bounds.max[axis] - model.bounds.min[axis]).sum();
    scene.lighting.texel_size =
        Some(compiled.level.models().iter().map(extent).fold(0.0, f32::max) / 16.0);
    scene.lighting.bounce.count = scene.lighting.bounce.count.min(3);
    scene.materials.iter_mut().for_each(|material| material.lighting.texel_size = None);
    baked(&scene);
}

fn with_any_numbers(mut scene: Scene, input: &mut Choices<'_>) -> Scene {
    let number = |input: &mut Choices<'_>| match input.below(4) {
        0 => f32::from_le_bytes(input.bytes()),
        _ => input.float(),
    };
    let lamp = |input: &mut Choices<'_>| {
        let [a, b, c, d, e, f, g, h, i] = [(); 9].map(|()| number(input));
        let falloff = [
            Falloff::None,
            Falloff::Linear { reach: g },
            Falloff::Inverse,
            Falloff::InverseSquare { offset: g, radius: h, reach: i },
        ][input.below(4)];
        let cone = (input.below(2) == 0).then(|| Cone::new([g, h, i], a, b));
        let emitter = if input.below(4) == 0 {
            Emitter::Sun { direction: [a, b, c] }
        } else {
            Emitter::Point { position: [a, b, c], falloff, cone }
        };
        let mut lamp = Lamp::new(emitter, [d, e, f]);
        (lamp.style, lamp.angle_scale, lamp.has_dirt, lamp.is_minimum) =
            (input.below(3) as u8, h, input.below(2) == 0, input.below(8) == 0);
        lamp
    };
    scene.lighting.lamps = (0..input.below(4)).map(|_| lamp(input)).collect();
    let (mut material, [a, b, c, d, e, f, g, h]) =
        (Material::new(""), [(); 8].map(|()| number(input)));
    let glows = [
        Glow::Area { colour: [a, b, c], is_tinted: true },
        Glow::Lamps { lamp: lamp(input), spacing: d.max(200.0), offset: e, follows_normal: true },
    ];
    (material.lighting.glows, material.lighting.minimum, material.lighting.smooth_degrees) =
        (glows[input.below(3)..].into(), [f; 3], g);
    material.flags = material.flags.and_two_sided(input.below(2) == 0);
    let material = Some(scene.add_material(material));
    let sides = scene.brushes.iter_mut().step_by(5).flat_map(|brush| &mut brush.sides);
    sides.flat_map(|side| &mut side.texturing).for_each(|texturing| texturing.material = material);
    let [i, j, k, l, m, n, o, p] = [(); 8].map(|()| number(input));
    let lighting = &mut scene.lighting;
    (lighting.sky, lighting.ambient, lighting.bounce.scale, lighting.bounce.near) =
        ([h, i, 0.0], [0.0, j, 0.0], k, l);
    (
        lighting.dirt.depth,
        lighting.dirt.degrees,
        lighting.dirt.exponent,
        lighting.tone.exponent,
        lighting.tone.ceiling,
    ) = (m, n, o, p, a);
    scene
}
