//! The lighting keys of brush entities, groups and detail.

use std::cell::RefCell;

use super::keys::{Keys, is_about_light};
use super::{LightSummary, world};
use crate::import::Game;
use crate::scene::lighting::{Shadow, SurfaceLighting};
use crate::scene::{Entity, Place};

/// The lighting keys that a model of glTF may have.
pub const SHADOW_KEYS: &str = "_shadow|_shadowself|_shadowworldonly";

type Pairs<'a> = &'a [(&'a [u8], &'a [u8])];

/// How an entity's faces are lit: those of liquids, and the others. One that `may_move` casts no
/// shadow unless it says so.
pub fn of_brush_entity(
    [pairs, of_world]: [Pairs<'_>; 2],
    (class, place): (String, Place),
    may_move: bool,
    game: Game,
    summary: &RefCell<LightSummary>,
) -> [SurfaceLighting; 2] {
    // What is wrong with the world's keys is told when they are read as a whole.
    let unheard = RefCell::default();
    let (is_world, is_illusion) = (class == "worldspawn", class == "func_detail_illusionary");
    let own = pairs
        .iter()
        .copied()
        .filter(|pair| is_about_light(pair.0) || [&b"_cs"[..], b"_mincolor"].contains(&pair.0));
    let keys = Keys::new(own, class, place, if is_world { &unheard } else { summary });
    let range = of_world.iter().copied().filter(|pair| pair.0.ends_with(b"range"));
    let unit = world::unit(Some(game))
        * world::range(&Keys::new(range, String::new(), Place::Unknown, &unheard));
    let mut lighting = own_keys(&keys, may_move);
    if is_illusion && keys.switch("shadow") != Some(true) {
        lighting.shadow = Shadow::None;
    }
    if !is_world {
        lighting.minimum = world::minimum(&keys, "minlight", Some(game), unit).into();
        lighting.texel_size = keys.positive("world_units_per_luxel");
        (lighting.ignores_dirt, lighting.absorbs) =
            (keys.switch("dirt") == Some(false), keys.switch("bounce") == Some(false));
    }
    let is_two_sided = keys.number("light_twosided").map(|flag| flag > 0.0);
    keys.note_unread();
    let liquid = SurfaceLighting {
        is_lit_from_behind: is_two_sided != Some(false),
        ..lighting.clone().of_liquid()
    };
    [liquid, SurfaceLighting { is_lit_from_behind: is_two_sided == Some(true), ..lighting }]
}

/// Those that mean the same on the world as on any other entity.
fn own_keys(keys: &Keys<'_>, may_move: bool) -> SurfaceLighting {
    let is_opaque =
        keys.number("zhlt_lightflags").is_some_and(|flags| flags as u32 & 2 != 0).then_some(true);
    let casts = keys.number("castshadows|cs").map(|flag| flag > 0.0);
    let shadow = match (
        keys.switch("shadow").or(casts).or(is_opaque),
        keys.is_on("shadowworldonly"),
        keys.is_on("shadowself|selfshadow"),
    ) {
        (Some(false), ..) => Shadow::None,
        _ if !may_move => Shadow::Usual,
        (Some(true), ..) => Shadow::All,
        (None, true, true) => Shadow::OnWorldAndItself,
        (None, true, false) => Shadow::OnWorld,
        (None, false, true) => Shadow::Usual,
        (None, false, false) => Shadow::None,
    };
    let (is_smooth, angle) =
        (keys.number("phong").map(|flag| flag > 0.0), keys.positive("phong_angle"));
    let smooth_degrees =
        if is_smooth.unwrap_or(angle.is_some()) { angle.unwrap_or(89.0) } else { 0.0 };
    SurfaceLighting {
        shadow,
        smooth_degrees,
        ignores_lamps: keys.is_on("lightignore"),
        ..SurfaceLighting::default()
    }
}

/// Marks as read the keys that the world has for its own brushes.
pub fn spend(world: &Keys<'_>) {
    own_keys(world, false);
    world.number("light_twosided");
}

/// The shadow keys of an entity of glTF, if it has any.
pub fn shadow_of(entity: &Entity) -> Option<Shadow> {
    let unheard = RefCell::default();
    let keys = Keys::of_entity(entity, &unheard);
    keys.text(SHADOW_KEYS).map(|_| own_keys(&keys, true).shadow)
}
