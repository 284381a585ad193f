//! What a game asks.

use absp::Level;
use absp::format::colours::Colour;
use absp::format::images::{Factors, ImageFormat, LookFlags, Role, Sampler, Texture, Wrap};
use absp::format::{ExtensionKind, MaterialId};

use crate::records::extensions::Contents;
use crate::records::extensions::fixtures::{PNG, dressed, tiny};
use crate::records::v2::{encode::packed, fixtures};

#[test]
fn images_and_colours_are_borrowed_whatever_they_weigh() {
    let Contents::Images(mut images, looks) = tiny(ExtensionKind::Images) else { panic!() };
    images[0].data = vec![7; 1 << 22];
    let level = Contents::Images(images, looks).added_to(fixtures::tiny());
    let file = packed(&tiny(ExtensionKind::Colours).added_to(level));
    let used = allocation_counter::measure(|| {
        let level = Level::from_bytes(&file).unwrap();
        let bytes =
            level.looks().unwrap().get(MaterialId(0)).unwrap().base.unwrap().image.bytes.unwrap();
        assert!(bytes.len() == 1 << 22 && file.as_ptr_range().contains(&bytes.as_ptr()));
        let colours = level.vertex_colours().unwrap();
        assert!(
            colours.as_bytes().len() == 32
                && file.as_ptr_range().contains(&colours.as_bytes().as_ptr())
        );
    });
    assert!(used.bytes_total < 4096, "{used:?}");
}

#[test]
fn a_look_has_its_images_by_role() {
    let level = Level::try_from(dressed()).unwrap();
    let looks = level.looks().unwrap();
    let look = looks.get(MaterialId(0)).unwrap();
    let [base, emission, normal, other] =
        [look.base, look.emission, look.normal, look.metallic_roughness].map(Option::unwrap);
    assert_eq!(
        (base.image.bytes, base.image.size, &*base.image.name_text()),
        (Some(PNG), [2, 1], "../café")
    );
    assert_eq!(
        (base.sampler.wrap(), base.sampler.is_nearest()),
        ([Wrap::Clamp, Wrap::Mirror], true)
    );
    assert_eq!(
        (emission.image.format, emission.sampler.wrap()),
        (Some(ImageFormat::Tga), [Wrap::Mirror, Wrap::Clamp])
    );
    assert_eq!((normal.image.name, normal.image.bytes), (&b"rock/wall_n.png"[..], None));
    assert_eq!((other.image.format, other.sampler.wrap()), (None, [Wrap::Repeat; 2]));
    assert!(look.flags.is_full_bright());
    assert_eq!((looks.get(MaterialId(1)).unwrap().base, looks.get(MaterialId(3))), (None, None));
}

#[test]
fn a_missing_image_resets_only_its_own_factors() {
    let level = Level::try_from(dressed()).unwrap();
    let mut look = level.looks().unwrap().get(MaterialId(0)).unwrap();
    let all = Factors { emission: [2.0; 3], normal: 0.5, metallic: 0.25, roughness: 0.75 };
    look.factors = all;
    for (missing, factors) in [
        (Role::Base, all),
        (Role::Emission, Factors { emission: [0.0; 3], ..all }),
        (Role::Normal, Factors { normal: 1.0, ..all }),
        (Role::MetallicRoughness, Factors { metallic: 0.0, roughness: 1.0, ..all }),
    ] {
        assert_eq!(look.factors_with(|role| role != missing), factors);
    }
}

#[test]
fn the_parts_of_a_look_are_built_with_the_specified_bits() {
    let smooth = Sampler::of([Wrap::Clamp, Wrap::Mirror]);
    assert_eq!(smooth.and_nearest(true).into_bytes(), [0b11001, 0, 0, 0]);
    assert_eq!(LookFlags::new().and_full_bright(true).into_bytes(), [1, 0, 0, 0]);
    assert!(!smooth.is_nearest() && !LookFlags::new().is_full_bright());
    assert_eq!((Texture::NONE.image, Texture::NONE.image_id()), (-1, None));
    assert_eq!(Role::MetallicRoughness.to_string(), "metallic_roughness");
}

#[test]
fn a_level_with_no_extension_has_plain_looks_no_colours_and_no_keys() {
    let mut raw = fixtures::pool();
    raw.materials.to_mut()[2].diffuse[3] = 170;
    let level = Level::try_from(raw).unwrap();
    let (looks, door) = (level.looks().unwrap(), MaterialId(2));
    let look = looks.get(door).unwrap();
    let image = look.base.unwrap().image;
    assert_eq!((image.name, image.bytes, image.id), (&b"door.png"[..], None, None));
    assert_eq!((look.factors, look.cutoff, looks.images().len()), (Factors::default(), 0.75, 0));
    assert!(
        Level::try_from(dressed())
            .unwrap()
            .plain_looks()
            .iter()
            .all(|look| look.emission.is_none())
    );
    assert_eq!(level.vertex_colours().unwrap().get(0), Colour::WHITE);
    assert_eq!(level.material_keys().unwrap().pairs(door).len(), 0);
}

#[test]
fn keys_ignore_case_and_may_repeat() {
    let level = Level::try_from(dressed()).unwrap();
    let (keys, tile) = (level.material_keys().unwrap(), MaterialId(0));
    assert_eq!(keys.value(tile, "surfaceparm"), Some(&b"slick"[..]));
    assert!(keys.has(tile, "SURFACEPARM", "metalsteps") && !keys.has(tile, "surfaceparm", "Slick"));
    assert_eq!(
        [MaterialId(1), MaterialId(9)].map(|other| keys.value(other, "surfaceparm")),
        [None; 2]
    );
}

#[test]
fn a_colour_is_the_nearest_that_fits() {
    assert_eq!(Colour::from_linear([-1.0, 0.5, 2.0, f32::NAN]).rgba, [0, 32768, 65535, 65535]);
    assert!(
        (0..=u16::MAX)
            .map(|n| Colour { rgba: [n; 4] })
            .all(|it| Colour::from_linear(it.to_linear()) == it)
    );
}
