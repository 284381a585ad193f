//! The examples of `README.md` and `docs/engine.md` that release 0.2.0 added or changed, word for word.
//!
//! A program that follows them must keep working, so later changes leave this file alone.

#[test]
fn spheres_capsules_and_other_bodies() -> Result<(), absp::ReadError> {
    use absp::query::{Actor, BodyId, Shape};

    let level = absp::Level::open("spec/conformance/v2/valid/pool.absp")?;
    let grenade = Shape::Sphere { radius: 4.0 };
    let bounce = level.world().sweep([64.0, 64.0, 36.0], [64.0, 64.0, -28.0], grenade).unwrap();
    assert_eq!((bounce.point[2], bounce.contact[2].round(), bounce.normal), (4.0, 0.0, [0.0, 0.0, 1.0]));

    let body = Shape::Capsule { radius: 16.0, half_height: 12.0 };
    let actors = [Actor::new([32.0, 64.0, 28.0], body), Actor::new([128.0, 64.0, 28.0], body)];
    let for_the_first = level.world().with_actors(&actors).ignoring(BodyId::Actor(0));
    let shot = for_the_first.cast_ray(actors[0].centre, [288.0, 64.0, 28.0]).unwrap();
    assert_eq!((shot.body, shot.point[0]), (BodyId::Actor(1), 112.0));
    Ok::<(), absp::ReadError>(())
}

#[test]
fn faster_traces() -> Result<(), absp::ReadError> {
    let level = absp::Level::open("spec/conformance/v2/valid/pool.absp")?;
    let preparation = level.prepare();
    println!("{} bytes; models left out: {:?}", preparation.bytes, preparation.left_out);
    Ok::<(), absp::ReadError>(())
}

#[test]
fn entities_and_models() -> Result<(), absp::ReadError> {
    use absp::{Level, format::ModelId, query::BodyId};

    let level = Level::open("spec/conformance/v2/valid/pool.absp")?;
    let start = level.entities_of_class("info_player_start").next().unwrap();
    assert_eq!((start.vector("origin"), start.number("angle")), (Some([32.0, 64.0, 24.0]), Some(90.0)));

    let gate = level.entities_with("targetname", "gate").next().unwrap().model().unwrap();
    let shut = level.place(gate).unwrap();
    let shoot = |door| {
        let hit = level.world().with_models(&[door]).cast_ray([32.0, 64.0, 24.0], [288.0, 64.0, 24.0]);
        hit.map(|hit| (hit.fraction, hit.model))
    };
    assert_eq!(shoot(shut), Some((0.5, gate)));
    assert_eq!(shoot(shut.moved_by([0.0, 0.0, 48.0])), Some((0.875, ModelId::WORLD)));

    // A model may be placed many times. A hit's body is the index of the copy that it met.
    let gates = [shut, shut.moved_by([-64.0, 0.0, 0.0])];
    let hit = level.world().with_models(&gates).cast_ray([32.0, 64.0, 24.0], [288.0, 64.0, 24.0]).unwrap();
    assert_eq!((hit.model, hit.body), (gate, BodyId::Placed(1)));

    // A quarter turn about z, as a quaternion. The model turns about its origin.
    let swung = shut.turned_by([0.0, 0.0, 1.0, 1.0]);
    assert_eq!((swung.origin(), swung.matrix()[0].map(f32::round)), (shut.origin(), [0.0, 1.0, 0.0, 0.0]));

    for trigger in level.triggers_touching([32.0, 64.0, 28.0], [16.0, 16.0, 28.0]) {
        println!("fire {:?}", trigger.text("target"));
    }
    Ok::<(), absp::ReadError>(())
}

#[test]
fn images_and_looks() -> Result<(), absp::ReadError> {
    use absp::format::images::{ImageFormat, Wrap};

    let level = absp::Level::open("spec/conformance/images/valid/tiny.absp")?;
    let looks = level.looks()?;

    // Upload each image once. `bytes` is a whole file for your own decoder, or none for a loose one.
    for image in looks.images() {
        assert_eq!((image.format, image.size), (Some(ImageFormat::Png), [2, 1]));
        assert!(image.bytes.unwrap().starts_with(b"\x89PNG"));
    }
    for look in looks.iter() {
        let base = look.base.unwrap();
        assert_eq!((base.image.id.unwrap().index(), base.sampler.wrap()), (0, [Wrap::Repeat, Wrap::Clamp]));
        assert_eq!(look.factors.emission, [0.5, 0.25, 0.0]);
    }

    // A second vertex buffer, of four normalised 16-bit integers for each vertex.
    let level = absp::Level::open("spec/conformance/colours/valid/tiny.absp")?;
    assert_eq!(level.vertex_colours()?.as_bytes().len(), 8 * level.vertices().len());

    // What is underfoot.
    let level = absp::Level::open("spec/conformance/material_keys/valid/tiny.absp")?;
    let floor = level.world().cast_ray([1.0, 1.0, 2.0], [1.0, 1.0, -1.0]).unwrap();
    assert_eq!(level.material_keys()?.value(floor.material.unwrap(), "footstep"), Some(&b"stone"[..]));
    Ok::<(), absp::ReadError>(())
}

#[test]
fn light() -> Result<(), absp::ReadError> {
    use absp::level::StyleValues;

    let level = absp::Level::open("spec/conformance/light/valid/tiny.absp")?;
    let light = level.light()?.unwrap();

    // Each of its vertices names one of the level's, and adds a place in a lightmap.
    let vertex = light.vertices()[2];
    assert_eq!((level.vertices()[vertex.vertex as usize].position, vertex.uv), ([4.0, 2.0, 0.0], [0.75, 0.75]));

    // Upload a page unchanged, as RGB9E5. Keep a copy to add the styles to.
    let (mut texels, before) = (light.pages().next().unwrap().texels.to_vec(), StyleValues::only(0));

    // Each frame: the flickering styles, then those that the game has switched. Nothing is allocated.
    let mut now = light.styles_at(0.0);
    now[32] = 0.0;
    light.mix(0, &before, &now, &mut texels, |to_upload| assert_eq!(to_upload.corner, [1, 1]));

    // The light at a hit, and on a monster.
    let floor = level.world().cast_ray([0.0, 1.0, 2.0], [0.0, 1.0, -1.0]).unwrap();
    assert_eq!(light.at_hit(level.world(), &floor, &now), Some([1.0, 0.25, 0.0]));
    let cube = light.at_point(&level, [1.0, 1.0, 0.5], &now).unwrap();
    assert_eq!(cube.facing([0.0, 0.0, 1.0]), [1.0; 3]);
    Ok::<(), absp::ReadError>(())
}
