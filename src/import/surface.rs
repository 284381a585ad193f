//! What a texture makes of a face, and of its brush.

use super::ImportError;
use crate::format::ContentFlags;
use crate::format::v2::Opacity;
use crate::scene::Place;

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
    /// Drawn, and stops nothing.
    Passable,
    /// Solid and drawn. It neither seals the level nor blocks sight.
    Detail,
    /// Solid and drawn. A closed part of a mesh then seals and blocks sight, whatever its size.
    Structure,
}

const NAMES: [(&str, TextureKind); 16] = [
    ("solid", TextureKind::Solid),
    ("detail", TextureKind::Detail),
    ("structure", TextureKind::Structure),
    ("see-through", TextureKind::SeeThrough),
    ("window", TextureKind::SeeThrough),
    ("liquid", TextureKind::Liquid),
    ("water", TextureKind::Water),
    ("slime", TextureKind::Slime),
    ("lava", TextureKind::Lava),
    ("sky", TextureKind::Sky),
    ("invisible", TextureKind::Invisible),
    ("clip", TextureKind::Clip),
    ("ladder", TextureKind::Ladder),
    ("trigger", TextureKind::Trigger),
    ("passable", TextureKind::Passable),
    ("nothing", TextureKind::Nothing),
];

impl TextureKind {
    /// Reads the name of a kind, with any further contents, as in `solid,ladder`.
    ///
    /// A ladder, a trigger and the game's own kinds say nothing of drawing. So wherever they stand,
    /// the first other word is the kind, and with no such word the texture is only a marker.
    ///
    /// # Errors
    /// When a word is unknown. The message lists those that are known.
    pub fn parse(text: &str) -> Result<(Self, ContentFlags), ImportError> {
        let mut words: Vec<_> = text.split(',').collect();
        let named = words.iter().enumerate().filter_map(|(place, word)| {
            let known = NAMES.iter().find(|known| known.0.eq_ignore_ascii_case(word.trim()))?;
            Some((place, known.1))
        });
        let main = named.min_by_key(|(_, kind)| matches!(kind, Self::Ladder | Self::Trigger));
        let kind = main.map_or(Self::Nothing, |(place, kind)| {
            words.remove(place);
            kind
        });
        let added = if words.is_empty() { "none".into() } else { words.join(",") };
        added.parse().map(|added| (kind, added)).map_err(|_| {
            let names = NAMES.map(|known| known.0).join(", ");
            let message = format!(
                "KIND is {names}, or game0 to game15; further kinds of contents may follow a comma"
            );
            ImportError::new(Place::Unknown, message)
        })
    }
}

#[derive(Clone, Copy)]
pub struct Surface {
    /// Solid, see-through, liquid, invisible, clip or nothing. `contents` tell the rest apart.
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
    /// Whether the game's own compiler takes its brush as a wall against the outside, even if it is
    /// seen or walked through.
    pub seals: bool,
    /// Whether the user, the face's flags or its shader said so, and not a table of names.
    pub is_explicit: bool,
    pub is_two_sided: bool,
    /// Whether one such face decides the contents of its brush, whatever the others are.
    pub overrides: bool,
}

impl Surface {
    /// `name` is in lower case.
    pub fn of(kind: TextureKind, name: &str) -> Self {
        use TextureKind::{
            Clip, Detail, Invisible, Ladder, Lava, Liquid, Nothing, Passable, SeeThrough, Sky,
            Slime, Solid, Structure, Trigger, Water,
        };
        let is_detail = kind == Detail;
        let (kind, contents) = match kind {
            Detail | Structure => (Solid, ContentFlags::SOLID),
            Solid | Invisible => (kind, ContentFlags::SOLID),
            SeeThrough => (kind, ContentFlags::WINDOW),
            Clip => (kind, ContentFlags::CLIP),
            Nothing => (kind, ContentFlags::NONE),
            Sky => (Solid, ContentFlags::SKY),
            Liquid => (kind, liquid_named(name)),
            Passable => (Liquid, ContentFlags::NONE),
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
            is_detail,
            seals: matches!(kind, Solid | Invisible),
            is_explicit: false,
            is_two_sided: false,
            overrides: false,
        }
    }

    /// What it is in a word or two; none if it is plainly solid and drawn.
    pub fn label(&self) -> Option<String> {
        Some(match (self.contents, self.is_drawn) {
            (ContentFlags::SOLID, true) => return None,
            (ContentFlags::SOLID, false) => "invisible".into(),
            (ContentFlags::NONE, true) => "passable".into(),
            (ContentFlags::NONE, false) => "nothing".into(),
            (contents, _) => contents.to_string(),
        })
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
