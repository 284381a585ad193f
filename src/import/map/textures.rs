//! The textures of a `.map`: what each makes of a face, its size, and its materials.

use glam::DVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::game::{Game, surface_of_flags, surface_of_shader};
use super::projection;
use super::syntax::{Face, Flags, Mapping, NameId};
use crate::format::images::Role;
use crate::format::v2::{MaterialFlags, Opacity};
use crate::format::{ContentFlags, MaterialId};
use crate::import::Options;
use crate::import::images::{ImageLoader, Loaded, size_of};
use crate::import::materials::{LightingId, Materials, SourceMaterial, channel};
use crate::import::names::matches_pattern;
use crate::import::surface::{Surface, TextureKind};
use crate::scene::{self, Look, Place, Texturing, Warning};
use crate::textures::catalog::Catalog;
use crate::textures::{ImageSearch, image::Source, list_missing, wal::Wal};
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
    /// Those of its WAL.
    flags: Option<Flags>,
    /// What its faces have turned out to be, as their contents and whether they are drawn.
    seen_as: SmallVec<[Surface; 1]>,
    /// As a plain wall. It may also be water in a pool, or glass in a door.
    material: Option<MaterialId>,
    size: Option<[f64; 2]>,
    has_holes: Option<bool>,
}

pub struct Textures<'a> {
    textures: Vec<Texture<'a>>,
    pub materials: Materials,
    /// In Quake 2, the copy of a material for each set of flags.
    with_flags: FxHashMap<(MaterialId, Flags), MaterialId>,
    pub images: ImageLoader,
    /// The files that have been read.
    pub read: Vec<PathBuf>,
    /// The textures whose size was not found, and the line that first needed one.
    pub missing: Vec<String>,
    first_missing: usize,
    game: Game,
}

/// In Quake 2, the flags of a face that has none of its own.
fn flags_of_wal(catalog: &Catalog, name: &str, read: &mut Vec<PathBuf>) -> Option<Flags> {
    let wal = catalog.images(name).find(|source| source.is_wal())?;
    read.push(wal.path.clone());
    let Wal { contents, surface, value, .. } = Wal::parse(&files::read(&wal.path).ok()?)?;
    Some(Flags { contents, surface, value: value.unwrap_or(0) })
}

impl<'a> Textures<'a> {
    pub fn new(
        names: &'a [Vec<u8>],
        lower_case: &'a [String],
        game: Game,
        images: ImageLoader,
        options: &Options,
    ) -> Self {
        let (catalog, mut read) = (&images.catalog, Vec::new());
        let texture = |(name, lower_case): (&'a Vec<u8>, &'a String)| {
            let treatment = options.treat.iter().rfind(|rule| matches_pattern(&rule.0, lower_case));
            let addition =
                options.add_contents.iter().rfind(|rule| matches_pattern(&rule.0, lower_case));
            let flags = (game == Game::Quake2)
                .then(|| flags_of_wal(catalog, lower_case, &mut read))
                .flatten();
            let shader = catalog.shader(lower_case).filter(|_| game == Game::Quake3);
            let stated =
                flags.map(surface_of_flags).or(shader.map(|it| surface_of_shader(it, lower_case)));
            Texture {
                name,
                lower_case,
                treated_as: treatment.map(|rule| rule.1),
                added_contents: addition.map_or(ContentFlags::NONE, |rule| rule.1),
                by_default: stated.unwrap_or_else(|| game.by_name(lower_case)),
                flags,
                seen_as: SmallVec::new(),
                material: None,
                size: None,
                has_holes: None,
            }
        };
        let textures = names.iter().zip(lower_case).map(texture).collect();
        let (materials, with_flags, missing) = Default::default();
        Self { textures, materials, with_flags, images, read, missing, first_missing: 0, game }
    }

    /// Some editors write three zeros on a face that has no flags of its own.
    fn own_flags(&self, written: Option<Flags>) -> Option<Flags> {
        written.filter(|flags| self.game == Game::Quake2 && flags.contents | flags.surface != 0)
    }

    pub fn surface(&mut self, name: NameId, flags: Option<Flags>) -> Surface {
        let flags = self.own_flags(flags);
        let texture = &mut self.textures[name.0];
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

    /// Whether its image has clear pixels, which an editor shows as holes whatever its name.
    pub fn has_holes(&mut self, name: NameId) -> bool {
        let Texture { lower_case, has_holes, .. } = &mut self.textures[name.0];
        *has_holes.get_or_insert_with(|| {
            let file = self.images.catalog.images(lower_case).next().filter(|it| !it.is_indexed());
            let decoded = file.and_then(|file| Source::file(file, "", None).decode().ok());
            decoded.is_some_and(|(pixels, _)| pixels.rgba.chunks(4).any(|pixel| pixel[3] < 128))
        })
    }

    pub fn texturing(
        &mut self,
        face: &Face,
        normal: DVec3,
        drawing: (MaterialFlags, LightingId),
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
        Texturing::new(Some(self.material(face.name, face.flags, drawing, face.line)), projection)
    }

    /// `written` are the flags of the face in the source.
    pub fn material(
        &mut self,
        name: NameId,
        written: Option<Flags>,
        (flags, lighting): (MaterialFlags, LightingId),
        line: usize,
    ) -> MaterialId {
        let mut id =
            self.textures[name.0].material.unwrap_or_else(|| self.add_material(name, line));
        let of_game =
            self.own_flags(written).or(self.textures[name.0].flags).map(Flags::for_the_game);
        if let Some(of_game) = of_game.filter(|&flags| flags != Flags::default()) {
            id = *self
                .with_flags
                .entry((id, of_game))
                .or_insert_with(|| self.materials.with_keys(id, of_game.keys()));
        }
        let id = self.materials.variant(Some(id), |_| flags);
        if flags.opacity() == Opacity::Blended {
            self.materials.list[id.index()].diffuse[3] = channel(BLENDED_ALPHA);
        }
        self.materials.with_lighting(id, lighting)
    }

    fn add_material(&mut self, name: NameId, line: usize) -> MaterialId {
        let Texture { name, lower_case, material, .. } = &mut self.textures[name.0];
        let catalog = &self.images.catalog;
        let image = catalog.image_of_shader(lower_case).map_or(*name, str::as_bytes).to_vec();
        let shader = catalog.shader(lower_case).filter(|_| self.game == Game::Quake3);
        let parameters = shader.iter().flat_map(|shader| &shader.parameters);
        let keys =
            parameters.map(|parameter| ("surfaceparm".into(), parameter[..].into())).collect();

        let (Loaded { image: base, glow }, mut look) = (self.images.load(&image), Look::default());
        look.textures.insert(Role::Base, scene::Texture::new(base));
        if let Some(glow) = glow.filter(|_| self.game.has_wads()) {
            look.textures.insert(Role::Emission, scene::Texture::new(glow));
            (look.factors.emission, look.is_full_bright) = ([1.0; 3], true);
        }
        let source =
            SourceMaterial { name, image: Some(&image), look, keys, ..SourceMaterial::default() };
        *material.insert(self.materials.add(source, Place::Line(line)))
    }

    fn size(&mut self, face: &Face) -> [f64; 2] {
        let texture = &mut self.textures[face.name.0];
        *texture.size.get_or_insert_with(|| {
            let sources = self.images.catalog.sizes(texture.lower_case);
            let mut sources = sources.inspect(|source| self.read.push(source.path.clone()));
            sources.find_map(size_of).map(|size| size.map(f64::from)).unwrap_or_else(|| {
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
        let are_expected = !search.paths.is_empty() || !self.images.catalog.is_empty();
        (!self.missing.is_empty() && are_expected).then(|| {
            let message = list_missing(&self.missing, "image", "not found, and taken as 64 x 64");
            Warning::new(Place::Line(self.first_missing), message)
        })
    }
}
