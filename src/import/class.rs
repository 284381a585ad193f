//! What an entity's class makes of its brushes. The class comes before the textures.

use super::surface::{Surface, TextureKind};
use crate::format::ContentFlags;
use crate::keys;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    /// The world and its groups: the textures decide.
    World,
    /// The same, but it neither seals nor blocks sight.
    Detail,
    /// Part of the world, and seen through.
    Fence,
    /// Part of the world. Only its liquids and its sky have contents.
    DetailIllusionary,
    /// Part of the world, with no contents. It blocks sight.
    VisBlocker,
    /// Drawn, with no contents.
    Illusionary,
    /// A body of this liquid, unless a texture names another.
    Liquid(ContentFlags),
    /// Not drawn, with these contents.
    Volume(ContentFlags),
    /// A door, a lift, a wall that can be switched off.
    Other,
}

/// Whether a class is only a way of organising the world, and so is no entity of the level.
/// `name` is in lower case.
pub fn is_part_of_world(name: &str) -> bool {
    matches!(name, "worldspawn" | "func_group" | "func_illusionary_visblocker")
        || name.starts_with("func_detail")
}

impl Class {
    /// `name` is in lower case. Half-Life keeps the contents of water in the key `skin`.
    pub fn of(name: &str, skin: Option<&[u8]>) -> Self {
        match name {
            "func_detail_illusionary" => Self::DetailIllusionary,
            "func_illusionary_visblocker" => Self::VisBlocker,
            _ if name.contains("illusionary") => Self::Illusionary,
            "func_detail_fence" => Self::Fence,
            _ if name.starts_with("func_detail") => Self::Detail,
            _ if is_part_of_world(name) => Self::World,
            "func_water" => Self::Liquid(match skin.and_then(keys::numbers::<f64, 1>) {
                Some([-4.0]) => ContentFlags::SLIME,
                Some([-5.0]) => ContentFlags::LAVA,
                _ => ContentFlags::WATER,
            }),
            "func_areaportal" => Self::Volume(ContentFlags::NONE),
            "func_ladder" => Self::Volume(ContentFlags::LADDER),
            _ if name.starts_with("trigger_") => Self::Volume(ContentFlags::TRIGGER),
            _ => Self::Other,
        }
    }

    /// Whether it is one of the kinds of detail.
    pub fn is_detail(self) -> bool {
        matches!(self, Self::Detail | Self::Fence | Self::DetailIllusionary)
    }

    /// For a brush whose textures say `surface`.
    pub fn contents(self, surface: &Surface) -> ContentFlags {
        let Surface { contents, is_explicit, .. } = *surface;
        let liquid = contents & ContentFlags::LIQUID;
        match self {
            Self::Illusionary | Self::VisBlocker => ContentFlags::NONE,
            Self::DetailIllusionary => contents & (ContentFlags::LIQUID | ContentFlags::SKY),
            Self::Volume(own) => own,
            Self::Liquid(_) if surface.kind == TextureKind::Nothing => ContentFlags::NONE,
            Self::Liquid(own)
                if liquid.is_empty() || (own != ContentFlags::WATER && !is_explicit) =>
            {
                own
            }
            Self::Liquid(_) => liquid,
            Self::Fence if contents.intersects(ContentFlags::SOLID) => {
                (contents - ContentFlags::SOLID) | ContentFlags::WINDOW
            }
            _ if is_explicit => contents,
            Self::Other if !liquid.is_empty() => ContentFlags::SOLID,
            Self::Other => contents,
            // Nothing could answer a trigger that is part of the world.
            Self::World | Self::Detail | Self::Fence => contents - ContentFlags::TRIGGER,
        }
    }
}
