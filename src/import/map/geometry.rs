//! Turns the brushes and patches of an entity into those of a scene.

use glam::{DAffine3, DMat3};
use std::sync::Arc;

use super::frame::{frame_of, moved};
use super::game::Game;
use super::patch;
use super::syntax::{self, Entity, Patch};
use super::textures::Textures;
use crate::compile::bounds_of_brush;
use crate::format::ContentFlags;
use crate::format::v2::{MaterialFlags, Opacity};
use crate::import::class::Class;
use crate::import::materials::LightingId;
use crate::import::surface::{Surface, TextureKind};
use crate::import::transform::placed;
use crate::import::{ImportError, Options, TriangleBudget};
use crate::keys;
use crate::scene::lighting::SurfaceLighting;
use crate::scene::{Barrier, Body, Brush, Mesh, Model, Place, Side, Substance, Warning};

pub struct Builder<'a> {
    pub textures: Textures<'a>,
    pub clip_brushes: usize,
    pub budget: TriangleBudget,
    game: Game,
    options: &'a Options,
    pub warnings: &'a mut Vec<Warning>,
}

/// What a brush or a patch turns out to be.
#[derive(Clone, Copy)]
struct Makeup {
    substance: Substance,
    contents: ContentFlags,
}

/// What an entity says of all its brushes and patches.
struct Owner {
    class: Class,
    /// None for the world itself.
    name: Option<Arc<str>>,
    /// Whether faces are drawn from inside too, if `_mirrorinside` says.
    is_mirrored: Option<bool>,
    /// That of its liquids, and of its other faces.
    lighting: [LightingId; 2],
}

impl<'a> Builder<'a> {
    pub fn new(
        textures: Textures<'a>,
        game: Game,
        options: &'a Options,
        warnings: &'a mut Vec<Warning>,
    ) -> Self {
        Self {
            textures,
            clip_brushes: 0,
            budget: TriangleBudget::default(),
            game,
            options,
            warnings,
        }
    }

    /// Adds an entity's geometry to a model. Returns the centre of its origin brush, if it has one.
    pub fn add(
        &mut self,
        entity: &Entity<'_>,
        class: Class,
        lighting: [SurfaceLighting; 2],
        model: &mut Model,
    ) -> Result<Option<[f32; 3]>, ImportError> {
        let (frame, mut origin) = (frame_of(entity), None);
        let owner = Owner {
            class,
            name: Some(entity.class().into()).filter(|_| class != Class::World),
            is_mirrored: entity.value("_mirrorinside").map(keys::is_on),
            lighting: lighting.map(|one| self.textures.materials.add_lighting(one)),
        };
        for brush in &entity.brushes {
            let frame = brush.placement.or(frame.filter(|_| brush.is_relative));
            let mut surfaces: Vec<_> = brush
                .faces
                .iter()
                .map(|face| self.textures.surface(face.name, face.flags))
                .collect();
            // In Quake, one hint face makes the whole brush a note to the compiler.
            if self.game == Game::Quake && surfaces.iter().any(|face| face.is_hint) {
                for face in surfaces.iter_mut().filter(|face| !face.is_hint) {
                    *face = Surface::of(TextureKind::Nothing, "");
                }
            }
            // In Quake, a stray origin face does not count on a brush that starts as something else.
            let mut faces = surfaces
                .iter()
                .take_while(|face| self.game != Game::Quake || face.kind == TextureKind::Nothing);
            if faces.any(|face| face.is_origin) {
                origin = self.centre(brush, frame).or(origin);
            } else {
                model.brushes.extend(self.brush(brush, &surfaces, &owner, frame));
            }
        }
        for patch in &entity.patches {
            let mesh = self.patch(patch, &owner)?;
            // Doom 3 writes a patch where it would be if its entity were not turned.
            let turn =
                frame.filter(|frame| self.game == Game::Doom3 && frame.matrix3 != DMat3::IDENTITY);
            let turn = turn.map(|frame| frame * DAffine3::from_translation(-frame.translation));
            model
                .meshes
                .extend(mesh.map(|mesh| turn.map(|turn| placed(&mesh, &turn)).unwrap_or(mesh)));
        }
        Ok(origin)
    }

    fn warn(&mut self, line: usize, brush: &syntax::Brush, frame: Option<DAffine3>, message: &str) {
        let message = format!("{}{message}", outline(brush, frame).identity());
        self.warnings.push(Warning::new(Place::Line(line), message));
    }

    fn centre(&mut self, brush: &syntax::Brush, frame: Option<DAffine3>) -> Option<[f32; 3]> {
        let centre = bounds_of_brush(&outline(brush, frame)).map(|[low, high]| low.midpoint(high));
        if centre.is_none() {
            self.warn(brush.line, brush, frame, "the origin brush is open or flat; it is left out");
        }
        centre.map(|centre| (centre.as_vec3() + 0.0).into())
    }

    /// What the faces of a brush say of it together; none if it has no faces.
    fn of_whole_brush(&self, faces: &[Surface]) -> Option<Surface> {
        let mut whole = *self.game.deciding_face(faces)?;
        whole.is_detail |= faces.iter().any(|face| face.is_explicit && face.is_detail);
        whole.seals &= !self.game.sky_is_a_face() || faces.iter().all(|face| face.seals);
        let is_solid = matches!(whole.kind, TextureKind::Solid | TextureKind::Invisible);
        let mut drawn = faces.iter().filter(|face| face.is_drawn).peekable();
        if is_solid && faces.iter().any(|face| face.kind == TextureKind::SeeThrough) {
            whole.kind = TextureKind::SeeThrough;
            whole.contents =
                (whole.contents - ContentFlags::SOLID - ContentFlags::SKY) | ContentFlags::WINDOW;
        } else if is_solid
            && self.game.sky_is_a_face()
            && drawn.peek().is_some()
            && drawn.all(|face| face.contents.intersects(ContentFlags::SKY))
        {
            whole.contents = (whole.contents - ContentFlags::SOLID) | ContentFlags::SKY;
        }
        Some(whole)
    }

    /// None for what is left out. `added` are the further contents that the user gives it. One that
    /// `is_wanted`, to be drawn, as a hint or as a barrier, is kept even with no contents.
    fn makeup(
        &mut self,
        whole: &Surface,
        class: Class,
        added: ContentFlags,
        is_wanted: bool,
    ) -> Option<Makeup> {
        let is_volume = matches!(class, Class::Volume(_));
        let is_clip = whole.kind == TextureKind::Clip && !is_volume;
        self.clip_brushes += usize::from(is_clip);
        if is_clip && self.options.omit_clip {
            return None;
        }
        let contents = class.contents(whole) | added;
        let substance = match contents {
            _ if contents.intersects(ContentFlags::SOLID | ContentFlags::SKY) => Substance::Opaque,
            _ if contents.intersects(ContentFlags::PLAYER) => Substance::SeeThrough,
            _ => Substance::Passable,
        };
        (is_wanted || is_volume || !contents.is_empty()).then_some(Makeup { substance, contents })
    }

    fn brush(
        &mut self,
        brush: &syntax::Brush,
        surfaces: &[Surface],
        owner: &Owner,
        frame: Option<DAffine3>,
    ) -> Option<Brush> {
        let class = owner.class;
        let Some(whole) = self.of_whole_brush(surfaces) else {
            self.warn(brush.line, brush, frame, "the brush has no faces; it is left out");
            return None;
        };
        let is_liquid = |surface: &Surface| surface.kind == TextureKind::Liquid;
        let order_matters = self.game != Game::Quake3 && !whole.overrides;
        if order_matters
            && matches!(class, Class::World | Class::Detail | Class::Fence)
            && surfaces.iter().any(|face| face.is_drawn && is_liquid(face) != is_liquid(&whole))
        {
            self.warn(
                brush.line,
                brush,
                frame,
                "the brush has both liquid and solid faces; the first decides",
            );
        }
        let added = brush
            .faces
            .iter()
            .fold(ContentFlags::NONE, |all, face| all | self.textures.added_contents(face.name));
        let (is_detail, barrier) = self.structure_of(brush, &whole, class);
        let takes_hints = class == Class::World || class.is_detail();
        let is_hint = |face: &Surface| takes_hints && face.is_hint;
        let is_wanted =
            barrier.is_some() || surfaces.iter().any(|face| face.is_drawn || is_hint(face));
        let makeup = self.makeup(&whole, class, added, is_wanted)?;

        let mut sides = Vec::with_capacity(brush.faces.len());
        for (face, surface) in brush.faces.iter().zip(surfaces) {
            let Some(normal) = face.normal.try_normalize().filter(|_| face.distance.is_finite())
            else {
                self.warn(face.line, brush, frame, "the face has no plane, as its points are in line or not finite; it is left out");
                continue;
            };
            // In later games an image's alpha may mean other things, and flags or shaders say what is cut out.
            let is_cut_out = self.game.has_wads()
                && matches!(class, Class::Fence | Class::DetailIllusionary | Class::Illusionary)
                && (surface.kind, surface.contents) == (TextureKind::Solid, ContentFlags::SOLID)
                && self.textures.has_holes(face.name);
            let opacity = if is_cut_out { Opacity::CutOut } else { surface.opacity };
            let texturing = makeup.flags(&Surface { opacity, ..*surface }, owner).map(|flags| {
                self.textures.texturing(
                    face,
                    normal,
                    (flags, makeup.lighting(surface, owner)),
                    self.warnings,
                )
            });
            let side = Side::new(face.normal.into(), face.distance, texturing);
            let side = frame.map_or(side, |frame| moved(side, &frame));
            sides.push(Side { is_hint: is_hint(surface), ..side });
        }
        Some(Brush {
            sides,
            substance: makeup.substance,
            contents: Some(makeup.contents),
            is_detail,
            barrier,
            class: owner.name.clone(),
            place: Place::Line(brush.line),
            label: Some(brush.label),
        })
    }

    /// Whether a brush is detail; and if it is not, what it does even if it is not opaque.
    fn structure_of(
        &self,
        brush: &syntax::Brush,
        whole: &Surface,
        class: Class,
    ) -> (bool, Option<Barrier>) {
        let mut flags = brush.faces.iter().filter_map(|face| face.flags);
        let is_marked = whole.is_detail || flags.any(|flags| self.game.marks_detail(flags));
        // qbsp makes detail only of what is solid, and in Quake the sky is not.
        let is_sky = !self.game.sky_is_a_face() && whole.contents.intersects(ContentFlags::SKY);
        match class {
            Class::VisBlocker => (false, Some(Barrier::Sight)),
            Class::World if !is_marked => (false, whole.seals.then_some(Barrier::Seal)),
            _ => (!(is_sky && (class == Class::World || class.is_detail())), None),
        }
    }

    fn patch(&mut self, patch: &Patch, owner: &Owner) -> Result<Option<Mesh>, ImportError> {
        let (surface, added) =
            (self.textures.surface(patch.name, None), self.textures.added_contents(patch.name));
        let Some(makeup) = self.makeup(&surface, owner.class, added, surface.is_drawn) else {
            return Ok(None);
        };
        let Some(plan) = patch::Plan::of(patch) else {
            let message = "the patch is not a grid with odd sides of 3 or more; it is left out";
            self.warnings.push(Warning::new(Place::Line(patch.line), message));
            return Ok(None);
        };
        let place = Place::Line(patch.line);
        self.budget.spend(plan.triangles(), &place)?;
        let material = makeup.flags(&surface, owner).map(|flags| {
            self.textures.material(
                patch.name,
                None,
                (flags, makeup.lighting(&surface, owner)),
                patch.line,
            )
        });
        let body = if makeup.contents.is_empty() { Body::Passable } else { Body::Sheet };
        Ok(Some(Mesh {
            body,
            contents: Some(makeup.contents),
            drawn: material.is_some(),
            place,
            ..plan.tessellate(patch, material)
        }))
    }
}

/// The planes of a brush, where they stand in the level.
pub fn outline(brush: &syntax::Brush, frame: Option<DAffine3>) -> Brush {
    let sides = brush.faces.iter().map(|face| Side::new(face.normal.into(), face.distance, None));
    let sides = sides.map(|side| frame.map_or(side, |frame| moved(side, &frame)));
    Brush { label: Some(brush.label), ..Brush::new(sides.collect()) }
}

impl Makeup {
    fn lighting(self, face: &Surface, owner: &Owner) -> LightingId {
        owner.lighting[usize::from(!self.seems(face).intersects(ContentFlags::LIQUID))]
    }

    /// An illusion of a liquid has no contents, and looks like one all the same.
    fn seems(self, face: &Surface) -> ContentFlags {
        if self.contents.is_empty() { face.contents } else { self.contents }
    }

    /// How one of its faces is drawn; none if it is not.
    fn flags(self, face: &Surface, owner: &Owner) -> Option<MaterialFlags> {
        if !face.is_drawn || matches!(owner.class, Class::Volume(_)) {
            return None;
        }
        let contents = self.seems(face);
        let (opacity, is_two_sided) = match contents & ContentFlags::LIQUID {
            // The PVS lacks what is behind it, so that must not show through.
            _ if owner.class == Class::VisBlocker && face.opacity != Opacity::CutOut => {
                (Opacity::Opaque, true)
            }
            ContentFlags::NONE => {
                (face.opacity, face.is_two_sided || owner.class == Class::VisBlocker)
            }
            ContentFlags::LAVA => (Opacity::Opaque, true),
            _ => (Opacity::Blended, true),
        };
        // No eye can be inside the solid of the world.
        let is_wall = self.substance == Substance::Opaque && owner.class != Class::Other;
        let is_two_sided = owner.is_mirrored.filter(|_| !is_wall).unwrap_or(is_two_sided);
        let is_sky = face.contents.intersects(ContentFlags::SKY)
            && !contents.intersects(ContentFlags::LIQUID);
        Some(MaterialFlags::of(opacity).and_sky(is_sky).and_two_sided(is_two_sided))
    }
}
