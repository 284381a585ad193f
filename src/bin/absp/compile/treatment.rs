//! `--treat NAME=KIND`.

use absp::ContentFlags;
use absp::import::TextureKind;

#[derive(Clone)]
pub struct Treatment {
    pub pattern: String,
    pub kind: TextureKind,
    /// What follows the first kind, as in `solid,ladder`.
    pub added: ContentFlags,
}

pub fn parse(text: &str) -> Result<Treatment, String> {
    let (pattern, kinds) = text.rsplit_once('=').ok_or("expected NAME=KIND")?;
    let (kind, added) = TextureKind::parse(kinds).map_err(|error| error.to_string())?;
    Ok(Treatment { pattern: pattern.into(), kind, added })
}
