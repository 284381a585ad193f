//! The bake that follows a compile, and what is said of it.

use absp::bake::{self, Baked, Quality};
use absp::compile::{CompileError, CompiledLevel, Pair, Progress};
use absp::format::images::Role;
use absp::import::{Imported, Omission};
use absp::textures::{ImageSearch, Images};
use clap::ValueEnum;
use serde::Serialize;
use std::collections::BTreeSet;

use super::Args;
use crate::console::counted;

/// A level whose mean light is outside these is nearly black, or nearly white.
const WELL_EXPOSED: [f32; 2] = [0.02, 4.0];
/// The mean light that the advice aims at.
const USUAL_LIGHT: f32 = 0.4;
/// The most that it makes of the bright light, as most of a level may be meant to be dark.
const BRIGHTEST: f32 = 8.0;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum LightName {
    Full,
    Fast,
    None,
}

#[derive(Serialize, Default)]
pub struct Lit {
    /// Why there is none, if the source has any.
    unlit: Option<&'static str>,
    lamps: usize,
    texels: usize,
    texel_size: f32,
    bytes: usize,
    unsupported_keys: BTreeSet<String>,
    #[serde(skip)]
    pub notes: Vec<String>,
}

pub fn pair(text: &str) -> Result<Pair, &'static str> {
    match text.split_once('=').filter(|(key, _)| !key.is_empty()) {
        Some((key, _)) if key.eq_ignore_ascii_case("classname") => {
            Err("the world's class cannot be changed")
        }
        Some((key, value)) => Ok((key.into(), value.into())),
        None => Err("expected KEY=VALUE, as in _bounce=2"),
    }
}

pub fn run(
    args: &Args,
    imported: &Imported,
    compiled: &mut CompiledLevel,
    progress: Progress,
) -> Result<Lit, CompileError> {
    let (scene, unlit) = (&imported.scene, |reason| Lit { unlit: reason, ..Lit::default() });
    if args.light == Some(LightName::None) {
        return Ok(unlit(None));
    }
    let unsupported_keys = imported.light.unsupported_keys.clone();
    compiled.warnings.extend_from_slice(&imported.light.warnings);
    if !scene.has_light() {
        let has_unread = imported.omissions.contains(&Omission::Lamps);
        let reason = if has_unread {
            "the lamps of this kind of source are not read"
        } else {
            "the source has no light"
        };
        return Ok(Lit { unsupported_keys, ..unlit(Some(reason)) });
    }
    let mut search = ImageSearch::beside(&args.input);
    (search.paths, search.palette) = (args.textures.clone(), args.palette.clone());
    search.skipped_roles = vec![Role::Normal, Role::MetallicRoughness];
    search.trusts_paths = true;
    // The importer has read the same paths, and has told what is missing.
    let images = Images::find(&compiled.level, &search).ok();
    let mut options = bake::Options::default();
    options.quality =
        if args.light == Some(LightName::Fast) { Quality::Fast } else { Quality::Full };
    (options.images, options.threads, options.progress) =
        (images.as_ref(), args.for_compiler().threads, Some(progress));
    let baked = bake::bake(scene, compiled, &options)?;

    let (is_physical, has_lamps) = (imported.map.is_none(), scene.lighting.has_lamps());
    if baked.is_dark && args.light.is_none() {
        compiled.level.remove_extension(absp::format::ExtensionKind::Light.name());
        let reason = match has_lamps {
            true => "no light reaches any surface (see --light)",
            false => "it has no lamp, and its emission alone leaves it dark (see --light)",
        };
        return Ok(Lit { unsupported_keys, ..unlit(Some(reason)) });
    }
    let Baked { lamps, texels, texel_size, bytes, .. } = baked;
    let coarser = baked.wanted_texel_size.map(|wanted| {
        let texel_size = two_digits(texel_size);
        format!("texels of {wanted} units would pass the limit of {} texels, so they are about {texel_size} units", bake::MAX_TEXELS)
    });
    let exposure = match baked.mean_light {
        0.0 if baked.is_dark => Some("no light reaches any surface".into()),
        mean if mean > 0.0 && is_physical && !scene.lighting.lamps.is_empty() => {
            exposure_advice(imported, [mean, baked.bright_light])
        }
        _ => None,
    };
    let notes = baked.warnings.into_iter().chain(coarser).chain(exposure).collect();
    Ok(Lit { unlit: None, lamps, texels, texel_size, bytes, unsupported_keys, notes })
}

fn exposure_advice(imported: &Imported, [mean, bright]: [f32; 2]) -> Option<String> {
    let look = match mean {
        _ if mean < WELL_EXPOSED[0] && bright < USUAL_LIGHT / 2.0 => "black",
        _ if mean > WELL_EXPOSED[1] => "white",
        _ => return None,
    };
    let stated =
        imported.scene.world_pairs.iter().rfind(|pair| pair.0.eq_ignore_ascii_case(b"_exposure"));
    let now = stated
        .and_then(|pair| str::from_utf8(&pair.1).ok()?.trim().parse().ok())
        .unwrap_or(1.0_f32);
    let wanted = two_digits(now * (USUAL_LIGHT / mean).min(BRIGHTEST / bright));
    Some(format!("the level comes out nearly {look}; try --set _exposure={wanted}"))
}

fn two_digits(number: f32) -> f32 {
    format!("{number:.1e}").parse().unwrap_or(number)
}

impl Lit {
    pub fn is_baked(&self) -> bool {
        self.bytes > 0
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        let Self { lamps, texels, texel_size, bytes, .. } = *self;
        let [lamps, texels] = [counted(lamps, "lamp", "lamps"), counted(texels, "texel", "texels")];
        let baked = self
            .is_baked()
            .then(|| format!("lit by {lamps}: {texels} of {texel_size} units, in {bytes} bytes"));
        let keys = Vec::from_iter(self.unsupported_keys.iter().map(String::as_str)).join(", ");
        let keys =
            (!keys.is_empty()).then(|| format!("lighting keys that are not supported: {keys}"));
        [baked, self.unlit.map(|reason| format!("unlit, as {reason}")), keys].into_iter().flatten()
    }
}
