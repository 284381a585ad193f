//! The `surfaceparm`s of Quake 3, as its compiler reads them.

use crate::format::{ContentFlags, v2::Opacity};
use crate::import::surface::{Surface, TextureKind};
use crate::textures::shader::Shader;

/// Besides the liquids and player clip, these take away the solid that a shader starts with.
const NOT_SOLID: [&str; 13] = [
    "nonsolid",
    "fog",
    "monsterclip",
    "botclip",
    "nodrop",
    "origin",
    "areaportal",
    "clusterportal",
    "donotenter",
    "antiportal",
    "lightgrid",
    "hint",
    "skip",
];

/// A see-through shader that has one of these, or most of the above, does not seal.
const TRANSLUCENT: [&str; 7] =
    ["trans", "alphashadow", "lightfilter", "water", "slime", "lava", "playerclip"];

pub fn surface_of_shader(shader: &Shader, name: &str) -> Surface {
    let has = |parameter: &str| shader.parameters.iter().any(|given| given == parameter);
    let is_drawn = !["nodraw", "hint", "skip", "origin"].into_iter().any(has);
    let kind = match is_drawn {
        _ if has("lava") => TextureKind::Lava,
        _ if has("slime") => TextureKind::Slime,
        _ if has("water") => TextureKind::Water,
        // A fence that stops only players must not hide what is behind it.
        true if has("playerclip") => TextureKind::SeeThrough,
        false if has("playerclip") => TextureKind::Clip,
        true if NOT_SOLID.into_iter().any(has) => TextureKind::Passable,
        false if NOT_SOLID.into_iter().any(has) => TextureKind::Nothing,
        true if has("sky") => TextureKind::Sky,
        true if has("trans") || shader.opacity != Opacity::Opaque => TextureKind::SeeThrough,
        true => TextureKind::Solid,
        false => TextureKind::Invisible,
    };
    let mut surface = Surface {
        is_drawn,
        opacity: if kind == TextureKind::Sky { Opacity::Opaque } else { shader.opacity },
        is_origin: has("origin"),
        // Quake 3's own hint is only marked as structural.
        is_hint: has("hint")
            || (kind == TextureKind::Nothing
                && has("structural")
                && name.contains("hint")
                && !has("skip")),
        is_detail: (has("detail") || has("trans")) && !has("structural"),
        // Neither a stage that blends nor `nonsolid` matters to the compiler's flood.
        seals: !TRANSLUCENT.into_iter().chain(NOT_SOLID).any(|it| it != "nonsolid" && has(it)),
        is_explicit: true,
        is_two_sided: shader.is_two_sided,
        ..Surface::of(kind, "")
    };
    if has("playerclip") {
        surface.contents = (surface.contents - ContentFlags::WINDOW) | ContentFlags::CLIP;
    }
    if has("ladder") {
        surface.contents |= ContentFlags::LADDER;
    }
    surface
}
