//! Quake 3's shader scripts, and the order in which a brush's faces decide.

use absp::format::v2::Opacity;
use absp::import::Game;
use absp::{ContentFlags, Level};

use super::{CENTRE, ballast, contents, drawn_faces, level, level_with, options, options_of};
use crate::map_text::{cube, world};

const SCRIPT: &str = "
// textures/a/commented { surfaceparm lava }
textures/a/pond{\r
    SurfaceParm nonsolid /* surfaceparm lava */ surfaceparm water // and no more\r
    { map $lightmap }\r
}
textures/liquids/ice { surfaceparm slick }
textures/a/grate { surfaceparm trans cull none { map textures/a/grate.tga alphaFunc GE128 } }
textures/a/glass { surfaceparm trans { map x.tga blendFunc add } }
textures/a/fence { surfaceparm nonsolid surfaceparm playerclip }
textures/a/barrier { surfaceparm nodraw surfaceparm playerclip }
textures/a/banner { surfaceparm nonsolid }
textures/a/rungs { surfaceparm ladder }
textures/a/heaven { skyParms env/day 512 - }
textures/a/hull { surfaceparm nodraw }
textures/a/marker { surfaceparm nodraw surfaceparm donotenter }
textures/a/pond { surfaceparm lava }
";

fn with_script(brush: &str) -> Level<'static> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("scripts")).unwrap();
    std::fs::write(folder.path().join("scripts/a.shader"), SCRIPT).unwrap();
    let mut options = options();
    options.textures.push(folder.path().into());
    level_with(world(brush) + &ballast(), &options)
}

#[test]
fn a_shader_decides_ahead_of_its_name() {
    for (name, kinds, faces) in [
        ("a/pond", "water", 6.0),
        ("liquids/ice", "solid", 6.0),
        ("a/grate", "window", 6.0),
        ("a/fence", "clip", 6.0),
        ("a/barrier", "clip", 0.0),
        ("a/banner", "none", 6.0),
        ("a/rungs", "solid,ladder", 6.0),
        ("a/heaven", "sky", 6.0),
        ("a/hull", "solid", 0.0),
        ("a/marker", "none", 0.0),
        ("a/commented", "solid", 6.0),
    ] {
        let level = with_script(&cube(0, name));
        assert_eq!(
            (contents(&level, 0, CENTRE), drawn_faces(&level, 0)),
            (kinds.parse().unwrap(), faces),
            "{name}"
        );
    }
    let look = |name| {
        with_script(&cube(0, name))
            .materials()
            .next()
            .map(|it| (it.flags.opacity(), it.flags.is_two_sided()))
    };
    assert_eq!(
        ["a/grate", "a/glass"].map(look),
        [Some((Opacity::CutOut, true)), Some((Opacity::Blended, false))]
    );
}

/// A cube of `most`, with one face of `odd`, for each of the six places of that face.
fn mixed<'a>(most: &'a str, odd: &'a str) -> impl Iterator<Item = String> + 'a {
    (0..6).map(move |place| {
        let mut parts: Vec<_> = cube(0, "?").split('?').map(str::to_owned).collect();
        parts[..6]
            .iter_mut()
            .enumerate()
            .for_each(|(n, part)| *part += if n == place { odd } else { most });
        parts.concat()
    })
}

#[test]
fn the_order_of_faces_does_not_matter_where_it_does_not_to_the_game() {
    for (odd, kinds) in [
        ("a/pond", ContentFlags::WATER),
        ("a/barrier", ContentFlags::CLIP),
        ("a/marker", ContentFlags::NONE),
    ] {
        assert!(
            mixed("a/hull", odd).all(|brush| contents(&with_script(&brush), 0, CENTRE) == kinds),
            "{odd}"
        );
    }
    for (odd, kinds) in
        [("CONTENTWATER", ContentFlags::WATER), ("CONTENTEMPTY", ContentFlags::NONE)]
    {
        for brush in mixed("crete", odd) {
            let level = level_with(world(&brush), &options_of(Game::HalfLife));
            assert_eq!((contents(&level, 0, CENTRE), drawn_faces(&level, 0)), (kinds, 5.0));
        }
    }
}

#[test]
fn a_game_of_its_own_gets_the_names_of_quake_in_any_folder_and_any_dialect() {
    for format in ["Quake2 (Valve)", "Quake3", "Standard"] {
        for (name, kinds) in [
            ("special/clip", "clip"),
            ("special/skip", "solid"),
            ("rock/lava_rock", "solid"),
            ("wet/*lava", "lava"),
        ] {
            let level =
                level(format!("// Game: Ours\n// Format: {format}\n{}", world(&cube(0, name))));
            assert_eq!(contents(&level, 0, CENTRE), kinds.parse().unwrap(), "{name}");
        }
    }
}
