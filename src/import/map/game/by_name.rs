//! What each game's compiler makes of a texture's name. Where a game has other facts, these are guesses.

use super::Game;
use crate::format::ContentFlags;
use crate::import::surface::{Surface, TextureKind};
use Pattern::{Base, BaseHas, BaseStarts, Ends, Starts};
use TextureKind::{Clip, Invisible, Liquid, Nothing, Passable, SeeThrough, Sky, Solid, Trigger};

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
    (Liquid, &[BaseStarts("*")]),
    (SeeThrough, &[BaseStarts("{")]),
    (Clip, &[Base("clip")]),
    (Invisible, &[Base("skip"), Base("null"), Base("bevel")]),
    (Nothing, &[Base("hint"), Base("hintskip"), Base("origin")]),
    (Trigger, &[Base("trigger")]),
    (Sky, &[BaseStarts("sky")]),
];

const HALF_LIFE: Table = &[
    (Liquid, &[Starts("!"), Starts("*"), Starts("contentwater")]),
    (Passable, &[Starts("contentempty")]),
    (SeeThrough, &[Starts("{"), Starts("@"), Starts("translucent")]),
    (Clip, &[Starts("clip")]),
    (
        Invisible,
        &[
            Base("null"),
            Base("bevel"),
            Base("solidhint"),
            Base("bevelhint"),
            Starts("contentsolid"),
        ],
    ),
    (
        Nothing,
        &[Base("hint"), Base("skip"), Starts("origin"), Base("splitface"), Base("boundingbox")],
    ),
    (Nothing, &[Base("noclip"), Base("nullnoclip")]),
    (Trigger, &[Base("aaatrigger"), Base("trigger")]),
    (Sky, &[Starts("sky"), Starts("env_sky"), Starts("contentsky")]),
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
    (Liquid, &[BaseHas("water"), BaseHas("lava"), BaseHas("slime")]),
    (
        Clip,
        &[
            Base("clip"),
            BaseStarts("playerclip"),
            Base("player_clip"),
            Base("fullclip"),
            Base("full_clip"),
        ],
    ),
    (Clip, &[Base("missileclip"), Base("metalclip"), Base("woodclip")]),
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

/// For their other names.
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
    (Nothing, &[Ends("editor/visportal"), Starts("editor/aas")]),
    (Sky, &[Starts("skies/"), BaseStarts("sky")]),
];

impl Game {
    pub(in crate::import::map) fn by_name(self, name: &str) -> Surface {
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
        let mut surface = Surface::of(kind, if base.starts_with(['*', '{']) { base } else { name });
        surface.is_origin = kind == Nothing && base.starts_with("origin");
        surface.is_hint =
            kind == Nothing && matches!(base, "hint" | "hintlocal" | "subtlehint" | "visportal");
        // Of the invisible solids, such as weapon clip, only caulk stands for a wall.
        surface.is_detail =
            kind == Invisible && name.starts_with("common/") && !base.contains("caulk");
        // To the games' own compilers, these two are ordinary solids.
        surface.seals |= kind == Trigger || base.starts_with('{');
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
        surface.overrides = self == Self::HalfLife && kind != Solid && name.starts_with("content");
        let is_caulk = kind == Liquid && name.starts_with("common/") && base.contains("caulk");
        surface.is_drawn &= !(is_caulk
            || surface.overrides
            || matches!(base, "*waterskip" | "*slimeskip" | "*lavaskip"));
        surface
    }
}
