//! What each game's compiler makes of a texture.

use std::fmt;

use super::syntax::{Dialect, Document, Flags};
use crate::format::ContentFlags;
use crate::import::surface::{Surface, TextureKind};
use Pattern::{Base, BaseHas, BaseStarts, Ends, Starts};
use TextureKind::{Clip, Invisible, Liquid, Nothing, SeeThrough, Sky, Solid, Trigger};

/// Whose rules say what is solid and what is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Game {
    /// Quake and Hexen 2: names decide.
    Quake,
    /// Half-Life: names decide.
    HalfLife,
    /// Quake 2 and Daikatana: a face's flags decide, or its name if it has none.
    Quake2,
    /// Quake 3 and its kin: the names of the common shaders decide.
    Quake3,
    /// Doom 3 and its kin: the names of the common materials decide.
    Doom3,
}

/// Matches a lower-case name. Its *base* is what follows the last `/`.
enum Pattern {
    Starts(&'static str),
    Ends(&'static str),
    Base(&'static str),
    BaseStarts(&'static str),
    BaseHas(&'static str),
}

/// The first row that matches counts, and a name that matches none is solid and drawn.
type Table = &'static [(TextureKind, &'static [Pattern])];

const QUAKE: Table = &[
    (Liquid, &[Starts("*")]),
    (SeeThrough, &[Starts("{")]),
    (Clip, &[Base("clip")]),
    (Invisible, &[Base("skip"), Base("null"), Base("bevel")]),
    (Nothing, &[Base("hint"), Base("hintskip"), Base("origin")]),
    (Trigger, &[Base("trigger")]),
    (Sky, &[Starts("sky")]),
];

const HALF_LIFE: Table = &[
    (Liquid, &[Starts("!"), Starts("*")]),
    (SeeThrough, &[Starts("{"), Starts("@"), Starts("translucent")]),
    (Clip, &[Starts("clip")]),
    (Invisible, &[Base("null"), Base("bevel")]),
    (Nothing, &[Base("hint"), Base("skip"), Starts("origin")]),
    (Trigger, &[Base("aaatrigger"), Base("trigger")]),
    (Sky, &[Starts("sky")]),
];

const QUAKE_2: Table = &[
    (Liquid, &[Starts("*"), BaseHas("water"), BaseHas("lava"), BaseHas("slime")]),
    (SeeThrough, &[Starts("{")]),
    (Clip, &[Base("clip")]),
    (Invisible, &[Base("nodraw"), Base("caulk")]),
    (Nothing, &[Base("hint"), Base("skip"), Base("origin"), Base("clip_mon")]),
    (Trigger, &[Base("trigger")]),
    (Sky, &[BaseStarts("sky")]),
];

/// For the names under `common/`, in Quake 3 and Doom 3.
const COMMON: Table = &[
    (
        Clip,
        &[
            Base("clip"),
            Base("playerclip"),
            Base("player_clip"),
            Base("fullclip"),
            Base("full_clip"),
        ],
    ),
    (
        Invisible,
        &[BaseHas("caulk"), Base("weapclip"), Base("slick"), Base("cushion"), Base("trigger")],
    ),
    (
        Invisible,
        &[Base("invisible"), Base("nodrawsolid"), BaseStarts("collision"), BaseStarts("ladder")],
    ),
    (
        Nothing,
        &[BaseStarts("nodraw"), BaseStarts("hint"), Base("skip"), Base("origin"), Base("nodrop")],
    ),
    (Nothing, &[Base("areaportal"), Base("clusterportal"), Base("antiportal"), Base("visportal")]),
    (
        Nothing,
        &[
            Base("donotenter"),
            Base("lightgrid"),
            Ends("clip"),
            BaseStarts("trig"),
            BaseStarts("shadow"),
        ],
    ),
];

/// For their other names. Shader scripts are not read, so these are guesses.
const SHADERS: Table = &[
    (
        Liquid,
        &[
            Starts("liquids/"),
            Starts("water_source/"),
            Ends("fog"),
            Starts("sfx/fog"),
            Starts("fogs/"),
        ],
    ),
    (Invisible, &[Base("caulk")]),
    (Nothing, &[Ends("editor/visportal")]),
    (Sky, &[Starts("skies/"), BaseStarts("sky")]),
];

/// The flags of Quake 2.
mod bit {
    pub const SOLID: u32 = 1;
    pub const WINDOW: u32 = 2;
    pub const LAVA: u32 = 8;
    pub const SLIME: u32 = 16;
    pub const WATER: u32 = 32;
    /// Those, with aux and mist.
    pub const FLUID: u32 = LAVA | SLIME | WATER | 4 | 64;
    pub const PLAYER_CLIP: u32 = 0x1_0000;
    pub const MONSTER_CLIP: u32 = 0x2_0000;
    pub const AREA_PORTAL: u32 = 0x8000;
    pub const ORIGIN: u32 = 0x100_0000;
    pub const LADDER: u32 = 0x2000_0000;
    pub const DETAIL: u32 = 0x800_0000;

    pub const SKY: u32 = 4;
    pub const TRANSLUCENT: u32 = 0x10 | 0x20;
    pub const NO_DRAW: u32 = 0x80;
    pub const HINT: u32 = 0x100;
    pub const HINT_OR_SKIP: u32 = HINT | 0x200;
}

impl Game {
    pub(super) fn by_name(self, name: &str) -> Surface {
        let name = name.strip_prefix("textures/").unwrap_or(name);
        let table = match self {
            Self::Quake => QUAKE,
            Self::HalfLife => HALF_LIFE,
            Self::Quake2 => QUAKE_2,
            Self::Quake3 | Self::Doom3 if name.starts_with("common/") => COMMON,
            Self::Quake3 | Self::Doom3 if name.contains('/') => SHADERS,
            Self::Quake3 | Self::Doom3 => QUAKE,
        };
        let base = name.rsplit('/').next().unwrap_or_default();
        let matches = |pattern: &Pattern| match *pattern {
            Starts(start) => name.starts_with(start),
            Ends(end) => name.ends_with(end),
            Base(whole) => base == whole,
            BaseStarts(start) => base.starts_with(start),
            BaseHas(part) => base.contains(part),
        };
        let kind = table
            .iter()
            .find(|(_, patterns)| patterns.iter().any(matches))
            .map_or(Solid, |row| row.0);
        let mut surface = Surface::of(kind, name);
        surface.is_origin = kind == Nothing && base.starts_with("origin");
        surface.is_hint =
            kind == Nothing && matches!(base, "hint" | "hintlocal" | "subtlehint" | "visportal");
        // Of the invisible solids, such as weapon clip, only caulk stands for a wall.
        surface.is_detail =
            kind == Invisible && name.starts_with("common/") && !base.contains("caulk");
        match kind {
            // Fog is in the table of liquids so that it is drawn and not solid.
            Liquid if matches!(self, Self::Quake3 | Self::Doom3) && name.contains("fog") => {
                surface.contents = ContentFlags::NONE
            }
            Invisible if base.starts_with("ladder") => {
                surface.contents = ContentFlags::CLIP | ContentFlags::LADDER
            }
            _ => {}
        }
        surface.is_drawn &= !matches!(name, "*waterskip" | "*slimeskip" | "*lavaskip");
        surface
    }

    /// None in the games where flags decide nothing.
    pub(super) fn by_flags(self, Flags { contents, surface }: Flags) -> Option<Surface> {
        if self != Self::Quake2 {
            return None;
        }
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
            _ if surface & bit::TRANSLUCENT != 0 => SeeThrough,
            _ if surface & bit::SKY != 0 => Sky,
            _ => Solid,
        };
        let mut found = Surface {
            is_explicit: true,
            is_origin: contents & bit::ORIGIN != 0,
            is_hint: surface & bit::HINT != 0,
            ..Surface::of(kind, "")
        };
        found.is_drawn &= surface & bit::NO_DRAW == 0;
        found.contents = found.contents - ContentFlags::LIQUID;
        let further = [
            (bit::LAVA, ContentFlags::LAVA),
            (bit::SLIME, ContentFlags::SLIME),
            (bit::WATER, ContentFlags::WATER),
            (bit::LADDER, ContentFlags::LADDER),
        ];
        for (_, flag) in
            further.into_iter().filter(|(bit, _)| contents & bit != 0 && kind != Nothing)
        {
            found.contents |= flag;
        }
        Some(found)
    }

    /// Whether a face's flags mark its brush as detail.
    pub(super) fn marks_detail(self, flags: Flags) -> bool {
        self != Self::Doom3 && flags.contents & bit::DETAIL != 0
    }

    /// Whether a brush's first face decides it even when that face is [`Nothing`].
    pub(super) fn first_face_decides(self) -> bool {
        matches!(self, Self::Quake2 | Self::Quake3)
    }

    /// Whether the sky is a kind of face, whose brush is otherwise caulk, and not a kind of brush.
    pub(super) fn sky_is_a_face(self) -> bool {
        !matches!(self, Self::Quake | Self::HalfLife)
    }

    /// `names` are the document's, in lower case.
    pub(super) fn guess(text: &[u8], document: &Document<'_>, names: &[String]) -> Self {
        // TrenchBroom starts a file with the names of its game and format.
        let heading = String::from_utf8_lossy(&text[..text.len().min(200)]).to_lowercase();
        let heading: String = heading.lines().take_while(|line| line.starts_with("//")).collect();
        let heading = heading.replace([' ', '-'], "");
        let uses = |dialect| document.dialects.contains(&dialect);
        let any_name = |test: fn(&str) -> bool| names.iter().any(|name| test(name));
        let faces = document
            .entities
            .iter()
            .flat_map(|entity| &entity.brushes)
            .flat_map(|brush| &brush.faces);
        let has_flags = faces
            .filter_map(|face| face.flags)
            .any(|flags| flags.contents & !bit::DETAIL != 0 || flags.surface != 0);
        let wads =
            document.entities.first().and_then(|world| world.value("wad")).unwrap_or_default();

        if uses(Dialect::Doom3) {
            Self::Doom3
        } else if heading.contains("format:quake3") || uses(Dialect::Patches) {
            Self::Quake3
        } else if heading.contains("format:quake2")
            || any_name(|name| matches!(name.as_bytes(), [b'e', _, b'u', _, b'/', ..]))
        {
            Self::Quake2
        } else if any_name(|name| {
            name.starts_with("common/") || name.starts_with("textures/common/")
        }) {
            Self::Quake3
        } else if heading.contains("game:quake//") {
            Self::Quake
        } else if has_flags {
            Self::Quake2
        } else if heading.contains("game:halflife")
            || String::from_utf8_lossy(wads).to_lowercase().contains("halflife.wad")
            || any_name(|name| name.starts_with('!') || name == "aaatrigger")
        {
            Self::HalfLife
        } else if (uses(Dialect::Flags) || uses(Dialect::BrushPrimitives))
            && any_name(|name| name.contains('/'))
        {
            Self::Quake3
        } else {
            Self::Quake
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Quake => "Quake",
            Self::HalfLife => "Half-Life",
            Self::Quake2 => "Quake 2",
            Self::Quake3 => "Quake 3",
            Self::Doom3 => "Doom 3",
        })
    }
}
