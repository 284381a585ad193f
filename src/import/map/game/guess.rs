//! Which game a `.map` is for. A dialect is only a way of writing faces, which any game may choose.

use super::Game;
use super::by_flags::bit;
use crate::import::map::syntax::{Dialect, Document};
use crate::textures::catalog::{Catalog, ImageFile};

/// By TrenchBroom's names for them, without spaces and hyphens.
const GAMES: [(Game, &[&str]); 5] = [
    (Game::Quake, &["quake", "hexen2"]),
    (Game::HalfLife, &["halflife"]),
    (
        Game::Quake2,
        &[
            "quake2",
            "daikatana",
            "heretic2",
            "kingpin",
            "ddaynormandy",
            "digitalpaintball2",
            "soldieroffortune",
            "quetoo",
        ],
    ),
    (Game::Quake3, &["quake3", "quake3arena"]),
    (Game::Doom3, &["doom3", "doom3bfg"]),
];

impl Game {
    /// `names` are the document's, in lower case.
    pub(in crate::import::map) fn guess(
        text: &[u8],
        document: &Document<'_>,
        names: &[String],
        catalog: &Catalog,
    ) -> Self {
        let uses = |dialect| document.dialects.contains(&dialect);
        let stated = stated_game(text);
        let known =
            stated.as_deref().and_then(|name| GAMES.iter().find(|game| game.1.contains(&name)));
        let any_name = |test: &dyn Fn(&str) -> bool| names.iter().any(|name| test(name));
        let is_common =
            |name: &str| name.strip_prefix("textures/").unwrap_or(name).starts_with("common/");
        let faces = document
            .entities
            .iter()
            .flat_map(|entity| &entity.brushes)
            .flat_map(|brush| &brush.faces);
        let (contents, surface) = faces
            .filter_map(|face| face.flags)
            .fold((0, 0), |all, flags| (all.0 | flags.contents, all.1 | flags.surface));
        let wads =
            document.entities.first().and_then(|world| world.value("wad")).unwrap_or_default();
        let is_of_quake_3 = uses(Dialect::Patches)
            || uses(Dialect::BrushPrimitives)
            || any_name(&|name| name.ends_with("/caulk"));

        match known {
            _ if uses(Dialect::Doom3) => Self::Doom3,
            Some(&(game, _)) => game,
            None if any_name(&|name| catalog.shader(name).is_some()) => Self::Quake3,
            None if any_name(&|name| catalog.images(name).any(ImageFile::is_wal)) => Self::Quake2,
            None if stated.is_none() && uses(Dialect::Patches) => Self::Quake3,
            None if any_name(&|name| matches!(name.as_bytes(), [b'e', _, b'u', _, b'/', ..])) => {
                Self::Quake2
            }
            // A game of its own has flags of its own.
            None if stated.is_some() => {
                if any_name(&|name| is_common(name) && is_of_quake_3) {
                    Self::Quake3
                } else {
                    Self::Quake
                }
            }
            None if contents & bit::FLUID != 0 && !is_of_quake_3 => Self::Quake2,
            None if any_name(&is_common) => Self::Quake3,
            None if contents & !bit::DETAIL != 0 || surface != 0 => Self::Quake2,
            None if String::from_utf8_lossy(wads).to_lowercase().contains("halflife.wad")
                || any_name(&|name| {
                    name.starts_with('!')
                        || matches!(name, "aaatrigger" | "contentwater" | "contentempty")
                }) =>
            {
                Self::HalfLife
            }
            None if (uses(Dialect::Flags) || uses(Dialect::BrushPrimitives))
                && any_name(&|name| name.contains('/')) =>
            {
                Self::Quake3
            }
            None => Self::Quake,
        }
    }
}

/// TrenchBroom starts a file with the names of its game and its format.
fn stated_game(text: &[u8]) -> Option<String> {
    let heading = String::from_utf8_lossy(&text[..text.len().min(200)])
        .to_lowercase()
        .replace([' ', '\t', '-'], "");
    let mut comments =
        heading.trim_start().lines().map_while(|line| line.trim().strip_prefix("//"));
    comments.find_map(|comment| comment.strip_prefix("game:")).map(str::to_owned)
}
