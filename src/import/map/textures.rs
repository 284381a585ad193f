//! The textures of a `.map`: what each makes of a face, its size, and its materials.

use glam::DVec3;
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::game::{Game, surface_of_flags, surface_of_shader};
use super::projection;
use super::syntax::{Entity, Face, Flags, Mapping, NameId};
use crate::format::v2::{MaterialFlags, Opacity};
use crate::format::{ContentFlags, MaterialId};
use crate::import::materials::{Colours, Materials, SourceMaterial, channel};
use crate::import::names::matches_pattern;
use crate::import::surface::{Surface, TextureKind};
use crate::import::{ImportError, Options};
use crate::scene::{Place, Texturing, Warning};
use crate::textures::catalog::{Catalog, ImageFile};
use crate::textures::{ImageSearch, list_missing, wal::Wal};
use crate::{encoding::decode, files};

/// Taken for a texture whose image is not at hand.
const DEFAULT_SIZE: [f64; 2] = [64.0; 2];
/// Of water and glass. A `.map` does not say how clear they are.
const BLENDED_ALPHA: f64 = 0.6;
/// What TrenchBroom puts on a face that has been given no texture.
const NO_TEXTURE: &str = "__tb_empty";

struct Texture<'a> {
    name: &'a [u8],
    lower_case: &'a str,
    /// What the user says it is.
    treated_as: Option<TextureKind>,
    added_contents: ContentFlags,
    /// What its shader or its WAL says it is, or else the game's table.
    by_default: Surface,
    /// What its faces have turned out to be, as their contents and whether they are drawn.
    seen_as: SmallVec<[Surface; 1]>,
    /// As a plain wall. It may also be water in a pool, or glass in a door.
    material: Option<MaterialId>,
    size: Option<[f64; 2]>,
}

pub struct Textures<'a> {
    textures: Vec<Texture<'a>>,
    pub materials: Materials,
    catalog: Catalog,
    /// The files that have been read.
    pub read: Vec<PathBuf>,
    /// The textures whose size was not found, and the line that first needed one.
    pub missing: Vec<String>,
    first_missing: usize,
    game: Game,
}

/// The images in the folders and WADs that are given, and in the WADs that the world names.
pub fn catalog(world: Option<&Entity<'_>>, search: &ImageSearch) -> Result<Catalog, ImportError> {
    Catalog::gather(search, |key| world?.value(key)).map_err(|error| {
        ImportError::new(Place::Unknown, format!("cannot read textures from {error}"))
    })
}

fn size_of(source: &ImageFile) -> Option<[f64; 2]> {
    let size = match source.lump {
        Some(lump) => lump.mipmaps.size,
        None if source.is_wal() => Wal::parse(&files::read(&source.path).ok()?)?.size,
        None => imagesize::size(&source.path)
            .ok()
            .map(|size| [size.width as u32, size.height as u32])?,
    };
    (!size.contains(&0)).then_some(size.map(f64::from))
}

/// What the game's own files say of a texture.
fn stated(game: Game, catalog: &Catalog, name: &str, read: &mut Vec<PathBuf>) -> Option<Surface> {
    match game {
        Game::Quake3 => catalog.shader(name).map(|shader| surface_of_shader(shader, name)),
        Game::Quake2 => {
            let wal = catalog.images(name).find(|source| source.is_wal())?;
            read.push(wal.path.clone());
            let Wal { contents, surface, .. } = Wal::parse(&files::read(&wal.path).ok()?)?;
            Some(surface_of_flags(Flags { contents, surface }))
        }
        _ => None,
    }
}

impl<'a> Textures<'a> {
    pub fn new(
        names: &'a [Vec<u8>],
        lower_case: &'a [String],
        game: Game,
        catalog: Catalog,
        options: &Options,
    ) -> Self {
        let mut read = catalog.read.clone();
        let texture = |(name, lower_case): (&'a Vec<u8>, &'a String)| {
            let treatment = options.treat.iter().rfind(|rule| matches_pattern(&rule.0, lower_case));
            let addition =
                options.add_contents.iter().rfind(|rule| matches_pattern(&rule.0, lower_case));
            Texture {
                name,
                lower_case,
                treated_as: treatment.map(|rule| rule.1),
                added_contents: addition.map_or(ContentFlags::NONE, |rule| rule.1),
                by_default: stated(game, &catalog, lower_case, &mut read)
                    .unwrap_or_else(|| game.by_name(lower_case)),
                seen_as: SmallVec::new(),
                material: None,
                size: None,
            }
        };
        let textures = names.iter().zip(lower_case).map(texture).collect();
        let materials = Materials::default();
        Self { textures, materials, catalog, read, missing: Vec::new(), first_missing: 0, game }
    }

    pub fn surface(&mut self, name: NameId, flags: Option<Flags>) -> Surface {
        let texture = &mut self.textures[name.0];
        // Some editors write three zeros on a face that has no flags of its own.
        let flags =
            flags.filter(|flags| self.game == Game::Quake2 && flags.contents | flags.surface != 0);
        let mut surface = flags.map_or(texture.by_default, surface_of_flags);
        surface.is_drawn &= texture.lower_case.rsplit('/').next() != Some(NO_TEXTURE);
        if let Some(kind) = texture.treated_as {
            let treated = Surface::of(kind, texture.lower_case);
            // A wall that is made glass still keeps the outside out.
            let seals = treated.seals || (surface.seals && kind == TextureKind::SeeThrough);
            surface = Surface { is_explicit: true, seals, ..treated };
        }
        if !texture
            .seen_as
            .iter()
            .any(|seen| (seen.contents, seen.is_drawn) == (surface.contents, surface.is_drawn))
        {
            texture.seen_as.push(surface);
        }
        surface
    }

    /// The names that were taken as other than solid and drawn, by what they were taken as.
    pub fn special(&self) -> BTreeMap<String, BTreeSet<String>> {
        let mut special = BTreeMap::<_, BTreeSet<_>>::new();
        for texture in &self.textures {
            for label in texture.seen_as.iter().filter_map(Surface::label) {
                special.entry(label).or_default().insert(decode(texture.name).into());
            }
        }
        special
    }

    pub fn added_contents(&self, name: NameId) -> ContentFlags {
        self.textures[name.0].added_contents
    }

    pub fn texturing(
        &mut self,
        face: &Face,
        normal: DVec3,
        flags: MaterialFlags,
        warnings: &mut Vec<Warning>,
    ) -> Texturing {
        let size =
            if matches!(face.mapping, Mapping::Matrix(_)) { DEFAULT_SIZE } else { self.size(face) };
        let projection =
            projection::resolve(&face.mapping, normal, size).unwrap_or_else(|default| {
                let message = "the face's texture axes are unusable; the default ones are taken";
                warnings.push(Warning::new(Place::Line(face.line), message));
                default
            });
        Texturing::new(Some(self.material(face.name, flags, face.line)), projection)
    }

    pub fn material(&mut self, name: NameId, flags: MaterialFlags, line: usize) -> MaterialId {
        let Texture { name, lower_case, material, .. } = &mut self.textures[name.0];
        let plain = *material.get_or_insert_with(|| {
            let image = Some(self.catalog.image_of_shader(lower_case).map_or(*name, str::as_bytes));
            let (colours, flags) = (Colours::default(), MaterialFlags::default());
            self.materials.add(SourceMaterial { name, image, colours, flags }, Place::Line(line))
        });
        let id = self.materials.variant(Some(plain), |_| flags);
        if flags.opacity() == Opacity::Blended {
            self.materials.list[id.index()].diffuse[3] = channel(BLENDED_ALPHA);
        }
        id
    }

    fn size(&mut self, face: &Face) -> [f64; 2] {
        let texture = &mut self.textures[face.name.0];
        *texture.size.get_or_insert_with(|| {
            let sources = self.catalog.sizes(texture.lower_case);
            let mut sources = sources.inspect(|source| self.read.push(source.path.clone()));
            sources.find_map(size_of).unwrap_or_else(|| {
                if self.missing.is_empty() {
                    self.first_missing = face.line;
                }
                self.missing.push(decode(texture.name).into());
                DEFAULT_SIZE
            })
        })
    }

    /// Only a user who has said where the images are expects them to be found.
    pub fn missing_images(&self, search: &ImageSearch) -> Option<Warning> {
        let are_expected = !search.paths.is_empty() || !self.catalog.is_empty();
        (!self.missing.is_empty() && are_expected).then(|| {
            let message = list_missing(&self.missing, "image", "not found, and taken as 64 x 64");
            Warning::new(Place::Line(self.first_missing), message)
        })
    }
}
