//! Turns the brushes and patches of world entities into a scene.

use glam::{DAffine3, DMat3, DVec3};

use super::game::{Game, Surface, TextureKind};
use super::sizes::Sizes;
use super::syntax::{self, Entity, Face, Mapping, NameId, Patch};
use super::{matches_pattern, patch, projection};
use crate::format::MaterialId;
use crate::import::materials::{Colours, Materials};
use crate::import::text::{number, quote};
use crate::import::{ImportError, Options, TriangleBudget};
use crate::scene::{Body, Brush, Mesh, Place, Scene, Side, Substance, Texturing, Warning};

/// Taken for a texture whose image is not at hand.
const DEFAULT_SIZE: [f64; 2] = [64.0; 2];

struct Texture<'a> {
    name: &'a [u8],
    lower_case: &'a str,
    /// What the user says it is.
    treated_as: Option<Surface>,
    /// What the game's table says it is.
    by_name: Surface,
    material: Option<MaterialId>,
    size: Option<[f64; 2]>,
}

pub struct World<'a> {
    scene: Scene,
    textures: Vec<Texture<'a>>,
    materials: Materials,
    sizes: Sizes,
    budget: TriangleBudget,
    game: Game,
    options: &'a Options,
    warnings: &'a mut Vec<Warning>,
}

impl<'a> World<'a> {
    pub fn new(
        names: &'a [Vec<u8>],
        lower_case: &'a [String],
        game: Game,
        options: &'a Options,
        warnings: &'a mut Vec<Warning>,
    ) -> Result<Self, ImportError> {
        let texture = |(name, lower_case): (&'a Vec<u8>, &'a String)| Texture {
            name,
            lower_case,
            treated_as: options
                .treat
                .iter()
                .rfind(|rule| matches_pattern(&rule.0, lower_case))
                .map(|rule| rule.1.into()),
            by_name: game.by_name(lower_case),
            material: None,
            size: None,
        };
        Ok(Self {
            scene: Scene::default(),
            textures: names.iter().zip(lower_case).map(texture).collect(),
            materials: Materials::default(),
            sizes: Sizes::gather(&options.textures)?,
            budget: TriangleBudget::default(),
            game,
            options,
            warnings,
        })
    }

    pub fn add(&mut self, entity: &Entity<'_>, most: Substance) -> Result<(), ImportError> {
        let frame = frame_of(entity);
        for brush in &entity.brushes {
            self.add_brush(brush, most, frame.filter(|_| brush.is_relative));
        }
        entity.patches.iter().try_for_each(|patch| self.add_patch(patch, most))
    }

    pub fn finish(self) -> Scene {
        Scene { materials: self.materials.into_records(), ..self.scene }
    }

    fn warn(&mut self, line: usize, message: impl Into<String>) {
        self.warnings.push(Warning::new(Place::Line(line), message));
    }

    fn surface(&self, name: NameId, flags: Option<syntax::Flags>) -> Surface {
        let texture = &self.textures[name.0];
        texture.treated_as.or_else(|| self.game.by_flags(flags?)).unwrap_or(texture.by_name)
    }

    /// None for what is left out.
    fn substance(&self, kind: TextureKind, most: Substance) -> Option<Substance> {
        match kind {
            TextureKind::Nothing => None,
            TextureKind::Clip if self.options.omit_clip => None,
            TextureKind::Liquid => Some(Substance::Passable),
            TextureKind::SeeThrough if most == Substance::Opaque => Some(Substance::SeeThrough),
            _ => Some(most),
        }
    }

    fn add_brush(&mut self, brush: &syntax::Brush, most: Substance, frame: Option<DAffine3>) {
        let surfaces: Vec<_> =
            brush.faces.iter().map(|face| self.surface(face.name, face.flags)).collect();
        let kinds = || surfaces.iter().map(|surface| surface.kind);
        let mut kind = match kinds().next() {
            None => return self.warn(brush.line, "the brush has no faces; it is left out"),
            Some(first) if self.game.first_face_decides() => first,
            Some(first) => kinds().find(|&kind| kind != TextureKind::Nothing).unwrap_or(first),
        };
        let is_liquid = |surface: &Surface| surface.kind == TextureKind::Liquid;
        let is_drawn = surfaces.iter().any(|surface| surface.is_drawn);
        if surfaces
            .iter()
            .any(|surface| surface.is_drawn && is_liquid(surface) != (kind == TextureKind::Liquid))
        {
            self.warn(brush.line, "the brush has both liquid and solid faces; the first decides");
        }
        if matches!(kind, TextureKind::Solid | TextureKind::Invisible)
            && kinds().any(|kind| kind == TextureKind::SeeThrough)
        {
            kind = TextureKind::SeeThrough;
        }
        // A grate or a decal is often a drawn face on a brush that is otherwise nothing.
        let decal = (is_drawn && kind == TextureKind::Nothing).then_some(Substance::Passable);
        let Some(substance) = self.substance(kind, most).or(decal) else { return };

        let mut sides = Vec::with_capacity(brush.faces.len());
        for (face, surface) in brush.faces.iter().zip(surfaces) {
            let Some(normal) = face.normal.try_normalize().filter(|_| face.distance.is_finite())
            else {
                self.warn(face.line, "the face has no plane, as its points are in line or not finite; it is left out");
                continue;
            };
            let side = Side::new(
                face.normal.into(),
                face.distance,
                surface.is_drawn.then(|| self.texturing(face, normal)),
            );
            sides.push(frame.map_or(side, |frame| moved(side, &frame)));
        }
        self.scene.brushes.push(Brush { sides, substance, place: Place::Line(brush.line) });
    }

    fn texturing(&mut self, face: &Face, normal: DVec3) -> Texturing {
        let size =
            if matches!(face.mapping, Mapping::Matrix(_)) { DEFAULT_SIZE } else { self.size(face) };
        let projection =
            projection::resolve(&face.mapping, normal, size).unwrap_or_else(|default| {
                self.warn(
                    face.line,
                    "the face's texture axes are unusable; the default ones are taken",
                );
                default
            });
        Texturing::new(Some(self.material(face.name, face.line)), projection)
    }

    fn size(&mut self, face: &Face) -> [f64; 2] {
        let texture = &mut self.textures[face.name.0];
        *texture.size.get_or_insert_with(|| {
            self.sizes.get(texture.lower_case).unwrap_or_else(|| {
                if !self.options.textures.is_empty() {
                    let message =
                        format!("no image of {} was found; 64 x 64 is taken", quote(texture.name));
                    self.warnings.push(Warning::new(Place::Line(face.line), message));
                }
                DEFAULT_SIZE
            })
        })
    }

    fn material(&mut self, name: NameId, line: usize) -> MaterialId {
        let texture = &mut self.textures[name.0];
        *texture.material.get_or_insert_with(|| {
            self.materials.add(texture.name, Colours::default(), Place::Line(line), self.warnings)
        })
    }

    fn add_patch(&mut self, patch: &Patch, most: Substance) -> Result<(), ImportError> {
        let surface = self.surface(patch.name, None);
        let Some(substance) = self.substance(surface.kind, most) else { return Ok(()) };
        let Some(plan) = patch::Plan::of(patch) else {
            self.warn(
                patch.line,
                "the patch is not a grid with odd sides of 3 or more; it is left out",
            );
            return Ok(());
        };
        let place = Place::Line(patch.line);
        self.budget.spend(plan.triangles(), &place)?;
        let material = surface.is_drawn.then(|| self.material(patch.name, patch.line));
        let body = if substance == Substance::Passable { Body::Passable } else { Body::Sheet };
        self.scene.meshes.push(Mesh {
            body,
            drawn: surface.is_drawn,
            place,
            ..plan.tessellate(patch, material)
        });
        Ok(())
    }
}

/// Where a Doom 3 entity puts its brushes. The world itself is never moved.
fn frame_of(entity: &Entity<'_>) -> Option<DAffine3> {
    fn numbers<const N: usize>(value: Option<&[u8]>) -> Option<[f64; N]> {
        let words = value?.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        words.map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
    }
    entity.value("classname").filter(|class| !class.eq_ignore_ascii_case(b"worldspawn"))?;
    let rotation = numbers(entity.value("rotation"))
        .map_or(DMat3::IDENTITY, |axes| DMat3::from_cols_array(&axes));
    Some(DAffine3::from_mat3_translation(
        rotation,
        numbers(entity.value("origin")).unwrap_or_default().into(),
    ))
}

fn moved(side: Side, frame: &DAffine3) -> Side {
    let for_planes = frame.matrix3.inverse().transpose();
    let carry = |[x, y, z, offset]: [f64; 4]| {
        let direction = for_planes * DVec3::new(x, y, z);
        direction.extend(offset - direction.dot(frame.translation)).to_array()
    };
    let [x, y, z, offset] = carry(DVec3::from(side.normal).extend(-side.distance).into());
    let texturing = side
        .texturing
        .map(|texturing| Texturing::new(texturing.material, texturing.projection.map(carry)));
    Side::new([x, y, z], -offset, texturing)
}
