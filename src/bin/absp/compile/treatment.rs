//! `--treat NAME=KIND`.

use absp::ContentFlags;
use absp::import::TextureKind;

const KINDS: [(&str, TextureKind); 13] = [
    ("solid", TextureKind::Solid),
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
    ("nothing", TextureKind::Nothing),
];

#[derive(Clone)]
pub struct Treatment {
    pub pattern: String,
    pub kind: TextureKind,
    /// What follows the first kind, as in `solid,ladder`.
    pub added: ContentFlags,
}

pub fn parse(text: &str) -> Result<Treatment, String> {
    let (pattern, kinds) = text.rsplit_once('=').ok_or("expected NAME=KIND")?;
    let (first, rest) = kinds.split_once(',').unwrap_or((kinds, "none"));
    // The game's own kinds say nothing of drawing, so a texture that is only those is a marker.
    let (kind, added) = match KINDS.iter().find(|known| known.0.eq_ignore_ascii_case(first)) {
        Some(&(_, kind)) => (kind, rest),
        None => (TextureKind::Nothing, kinds),
    };
    let added = added.parse().map_err(|_| {
        let names = KINDS.map(|known| known.0).join(", ");
        format!("KIND is {names}, or game0 to game15; further kinds of contents may follow a comma")
    })?;
    Ok(Treatment { pattern: pattern.into(), kind, added })
}
