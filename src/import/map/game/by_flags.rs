//! The flags of Quake 2, from a face or from its WAL.

use crate::format::{ContentFlags, v2::Opacity};
use crate::import::map::syntax::Flags;
use crate::import::surface::{Surface, TextureKind};
use crate::scene::Pair;
use TextureKind::{Clip, Liquid, Nothing, SeeThrough, Sky, Solid};

pub(super) mod bit {
    pub const SOLID: u32 = 1;
    pub const WINDOW: u32 = 2;
    pub const LAVA: u32 = 8;
    pub const SLIME: u32 = 16;
    pub const WATER: u32 = 32;
    /// Those, with aux and mist.
    pub const FLUID: u32 = LAVA | SLIME | WATER | 4 | MIST;
    pub const MIST: u32 = 64;
    pub const PLAYER_CLIP: u32 = 0x1_0000;
    pub const MONSTER_CLIP: u32 = 0x2_0000;
    pub const AREA_PORTAL: u32 = 0x8000;
    pub const ORIGIN: u32 = 0x100_0000;
    pub const LADDER: u32 = 0x2000_0000;
    pub const DETAIL: u32 = 0x800_0000;

    pub const SKY: u32 = 4;
    pub const TRANSLUCENT: u32 = 0x10 | 0x20;
    pub const ALPHA_TEST: u32 = 1 << 25;
    pub const NO_DRAW: u32 = 0x80;
    pub const HINT: u32 = 0x100;
    pub const HINT_OR_SKIP: u32 = HINT | 0x200;
}

impl Flags {
    /// Without what only the compiler heeds, so that a wall and its detail share a material.
    pub fn for_the_game(self) -> Self {
        let contents = self.contents & !bit::DETAIL;
        Self { contents: if contents == bit::SOLID { 0 } else { contents }, ..self }
    }

    /// As a material's keys. Those that are 0 are left out.
    pub fn keys(self) -> Vec<Pair> {
        let numbers = [
            ("contents", self.contents.into()),
            ("flags", self.surface.into()),
            ("value", i64::from(self.value.cast_signed())),
        ];
        let set = numbers.into_iter().filter(|pair| pair.1 != 0);
        set.map(|(key, number)| (key.into(), number.to_string().into())).collect()
    }
}

pub fn surface_of_flags(Flags { contents, surface, .. }: Flags) -> Surface {
    let kind = match contents {
        _ if contents & (bit::AREA_PORTAL | bit::ORIGIN) != 0
            || surface & bit::HINT_OR_SKIP != 0 =>
        {
            Nothing
        }
        _ if contents & bit::PLAYER_CLIP != 0 => Clip,
        _ if contents & bit::WINDOW != 0 => SeeThrough,
        _ if contents & bit::SOLID == 0 && contents & bit::FLUID != 0 => Liquid,
        _ if contents & bit::SOLID == 0 && contents & bit::MONSTER_CLIP != 0 => Nothing,
        _ if surface & (bit::TRANSLUCENT | bit::ALPHA_TEST) != 0 => SeeThrough,
        _ if surface & bit::SKY != 0 => Sky,
        _ => Solid,
    };
    let mut found = Surface {
        is_explicit: true,
        is_origin: contents & bit::ORIGIN != 0,
        is_hint: surface & bit::HINT != 0,
        ..Surface::of(kind, "")
    };
    // The game's own skies have the no-draw flag too.
    found.is_drawn &= surface & bit::NO_DRAW == 0 || surface & bit::SKY != 0;
    found.is_two_sided = kind == Liquid && contents & bit::MIST != 0;
    if surface & bit::TRANSLUCENT != 0 {
        found.opacity = Opacity::Blended;
    } else if surface & bit::ALPHA_TEST != 0 {
        found.opacity = Opacity::CutOut;
    }
    found.contents = found.contents - ContentFlags::LIQUID;
    let further = [
        (bit::LAVA, ContentFlags::LAVA),
        (bit::SLIME, ContentFlags::SLIME),
        (bit::WATER, ContentFlags::WATER),
        (bit::LADDER, ContentFlags::LADDER),
    ];
    for (_, flag) in further.into_iter().filter(|(bit, _)| contents & bit != 0 && kind != Nothing) {
        found.contents |= flag;
    }
    found
}
