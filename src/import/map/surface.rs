//! What a texture makes of a face, in the terms of both versions.

use crate::format::ContentFlags;
use crate::format::v2::Opacity;

/// What a texture makes of a face and its brush.
///
/// Version 1 has only solid and empty. There the sky is solid, the liquids are all alike, and a
/// ladder or a trigger is nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextureKind {
    /// Solid and drawn.
    Solid,
    /// A window: solid and drawn, and hides nothing.
    SeeThrough,
    /// Drawn, and not solid. It is water, unless its name says lava or slime.
    Liquid,
    /// Solid, and not drawn.
    Invisible,
    /// Stops players and is not drawn, unless clip is left out.
    Clip,
    /// Neither solid nor drawn.
    Nothing,
    /// Stops everything, and is drawn as the sky.
    Sky,
    /// Water, whatever its name.
    Water,
    /// Slime, whatever its name.
    Slime,
    /// Lava, whatever its name.
    Lava,
    /// Can be climbed. It stops nothing, and is not drawn.
    Ladder,
    /// A trigger. It stops nothing, and is not drawn.
    Trigger,
}

#[derive(Clone, Copy)]
pub struct Surface {
    /// One of the six kinds that version 1 tells apart.
    pub kind: TextureKind,
    pub contents: ContentFlags,
    pub is_drawn: bool,
    pub opacity: Opacity,
    /// Whether its brush only marks its entity's origin.
    pub is_origin: bool,
    /// Whether clusters are to be parted along it.
    pub is_hint: bool,
    /// Whether its brush neither seals nor blocks sight, whatever its contents.
    pub is_detail: bool,
    /// Whether the user or the face's flags said so, and not a table of names.
    pub is_explicit: bool,
}

impl Surface {
    /// `name` is in lower case.
    pub fn of(kind: TextureKind, name: &str) -> Self {
        use TextureKind::{
            Clip, Invisible, Ladder, Lava, Liquid, Nothing, SeeThrough, Sky, Slime, Solid, Trigger,
            Water,
        };
        let (kind, contents) = match kind {
            Solid | Invisible => (kind, ContentFlags::SOLID),
            SeeThrough => (kind, ContentFlags::WINDOW),
            Clip => (kind, ContentFlags::CLIP),
            Nothing => (kind, ContentFlags::NONE),
            Sky => (Solid, ContentFlags::SKY),
            Liquid => (kind, liquid_named(name)),
            Water => (Liquid, ContentFlags::WATER),
            Slime => (Liquid, ContentFlags::SLIME),
            Lava => (Liquid, ContentFlags::LAVA),
            Ladder => (Nothing, ContentFlags::LADDER),
            Trigger => (Nothing, ContentFlags::TRIGGER),
        };
        let opacity = match kind {
            SeeThrough if name.starts_with('{') => Opacity::CutOut,
            SeeThrough => Opacity::Blended,
            _ => Opacity::Opaque,
        };
        let is_drawn = matches!(kind, Solid | SeeThrough | Liquid);
        Self {
            kind,
            contents,
            is_drawn,
            opacity,
            is_origin: false,
            is_hint: false,
            is_detail: false,
            is_explicit: false,
        }
    }
}

/// In Quake and Half-Life the word must come straight after the mark, so `*notlava` is water.
fn liquid_named(name: &str) -> ContentFlags {
    let says = |word| {
        name.strip_prefix(['*', '!']).map_or(name.contains(word), |rest| rest.starts_with(word))
    };
    match (says("lava"), says("slime")) {
        (true, _) => ContentFlags::LAVA,
        (_, true) => ContentFlags::SLIME,
        _ => ContentFlags::WATER,
    }
}
