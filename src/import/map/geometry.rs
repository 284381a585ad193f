//! Turns the brushes and patches of an entity into those of a scene.

use glam::{DAffine3, DMat3};

use super::frame::{frame_of, moved};
use super::game::Game;
use super::patch;
use super::syntax::{self, Entity, Patch};
use super::textures::Textures;
use crate::compile::centre_of_brush;
use crate::format::v2::{MaterialFlags, Opacity};
use crate::format::{ContentFlags, Version};
use crate::import::class::Class;
use crate::import::surface::{Surface, TextureKind};
use crate::import::transform::placed;
use crate::import::{ImportError, Options, TriangleBudget};
use crate::scene::{Body, Brush, Mesh, Model, Place, Side, Substance, Warning};

pub struct Builder<'a> {
    pub textures: Textures<'a>,
    pub clip_brushes: usize,
    budget: TriangleBudget,
    game: Game,
    options: &'a Options,
    warnings: &'a mut Vec<Warning>,
}

/// What a brush or a patch turns out to be.
#[derive(Clone, Copy)]
struct Makeup {
    substance: Substance,
    /// In version 1, only for a liquid.
    contents: Option<ContentFlags>,
    may_be_drawn: bool,
    is_of_version_1: bool,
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
        model: &mut Model,
    ) -> Result<Option<[f32; 3]>, ImportError> {
        let (frame, mut origin) = (frame_of(entity), None);
        for brush in &entity.brushes {
            let frame = frame.filter(|_| brush.is_relative);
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
            if self.options.version != Version::V1
                && surfaces.iter().any(|surface| surface.is_origin)
            {
                origin = self.centre(brush, frame).or(origin);
            } else {
                model.brushes.extend(self.brush(brush, &surfaces, class, frame));
            }
        }
        for patch in &entity.patches {
            let mesh = self.patch(patch, class)?;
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
        let centre = centre_of_brush(&outline(brush, frame));
        if centre.is_none() {
            self.warn(brush.line, brush, frame, "the origin brush is open or flat; it is left out");
        }
        centre.map(|centre| (centre.as_vec3() + 0.0).into())
    }

    /// What the faces of a brush say of it together; none if it has no faces.
    fn of_whole_brush(&self, faces: &[Surface]) -> Option<Surface> {
        let mut whole = *self.game.deciding_face(faces)?;
        whole.is_detail |= faces.iter().any(|face| face.is_explicit && face.is_detail);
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
    /// `is_wanted`, to be drawn or as a hint, is kept even with no contents.
    fn makeup(
        &mut self,
        whole: &Surface,
        class: Class,
        added: ContentFlags,
        is_wanted: bool,
    ) -> Option<Makeup> {
        let may_be_drawn =
            self.options.version == Version::V1 || !matches!(class, Class::Volume(_));
        let is_clip = whole.kind == TextureKind::Clip && may_be_drawn;
        self.clip_brushes += usize::from(is_clip);
        if is_clip && self.options.omit_clip {
            return None;
        }
        if self.options.version == Version::V1 {
            // A grate or a decal is often a drawn face on a brush that is otherwise nothing.
            let substance = class.substance(whole).or(is_wanted.then_some(Substance::Passable))?;
            let liquid = class.contents(whole) & ContentFlags::LIQUID;
            let contents = Some(liquid)
                .filter(|liquid| substance == Substance::Passable && !liquid.is_empty());
            return Some(Makeup { substance, contents, may_be_drawn, is_of_version_1: true });
        }
        let contents = class.contents(whole) | added;
        let substance = match contents {
            _ if contents.intersects(ContentFlags::SOLID | ContentFlags::SKY) => Substance::Opaque,
            _ if contents.intersects(ContentFlags::PLAYER) => Substance::SeeThrough,
            _ => Substance::Passable,
        };
        (is_wanted || !contents.is_empty()).then_some(Makeup {
            substance,
            contents: Some(contents),
            may_be_drawn,
            is_of_version_1: false,
        })
    }

    fn brush(
        &mut self,
        brush: &syntax::Brush,
        surfaces: &[Surface],
        class: Class,
        frame: Option<DAffine3>,
    ) -> Option<Brush> {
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
        let takes_hints = self.options.version != Version::V1 && class == Class::World;
        let is_hint = |face: &Surface| takes_hints && face.is_hint;
        let is_wanted = surfaces.iter().any(|face| face.is_drawn || is_hint(face));
        let makeup = self.makeup(&whole, class, added, is_wanted)?;
        let mut flags = brush.faces.iter().filter_map(|face| face.flags);
        let is_detail = class != Class::World
            || whole.is_detail
            || flags.any(|flags| self.game.marks_detail(flags));

        let mut sides = Vec::with_capacity(brush.faces.len());
        for (face, surface) in brush.faces.iter().zip(surfaces) {
            let Some(normal) = face.normal.try_normalize().filter(|_| face.distance.is_finite())
            else {
                self.warn(face.line, brush, frame, "the face has no plane, as its points are in line or not finite; it is left out");
                continue;
            };
            let texturing = makeup
                .flags(surface)
                .map(|flags| self.textures.texturing(face, normal, flags, self.warnings));
            let side = Side::new(face.normal.into(), face.distance, texturing);
            let side = frame.map_or(side, |frame| moved(side, &frame));
            sides.push(Side { is_hint: is_hint(surface), ..side });
        }
        Some(Brush {
            sides,
            substance: makeup.substance,
            contents: makeup.contents,
            is_detail,
            place: Place::Line(brush.line),
            label: Some(brush.label),
        })
    }

    fn patch(&mut self, patch: &Patch, class: Class) -> Result<Option<Mesh>, ImportError> {
        let (surface, added) =
            (self.textures.surface(patch.name, None), self.textures.added_contents(patch.name));
        let Some(makeup) = self.makeup(&surface, class, added, surface.is_drawn) else {
            return Ok(None);
        };
        let Some(plan) = patch::Plan::of(patch) else {
            let message = "the patch is not a grid with odd sides of 3 or more; it is left out";
            self.warnings.push(Warning::new(Place::Line(patch.line), message));
            return Ok(None);
        };
        let place = Place::Line(patch.line);
        self.budget.spend(plan.triangles(), &place)?;
        let material = makeup
            .flags(&surface)
            .map(|flags| self.textures.material(patch.name, flags, patch.line, self.warnings));
        let contents = makeup.contents.filter(|_| !makeup.is_of_version_1);
        let is_passable =
            contents.map_or(makeup.substance == Substance::Passable, ContentFlags::is_empty);
        let body = if is_passable { Body::Passable } else { Body::Sheet };
        Ok(Some(Mesh {
            body,
            contents,
            drawn: material.is_some(),
            place,
            ..plan.tessellate(patch, material)
        }))
    }
}

/// The planes of a brush, where they stand in the level.
fn outline(brush: &syntax::Brush, frame: Option<DAffine3>) -> Brush {
    let sides = brush.faces.iter().map(|face| Side::new(face.normal.into(), face.distance, None));
    let sides = sides.map(|side| frame.map_or(side, |frame| moved(side, &frame)));
    Brush { label: Some(brush.label), ..Brush::new(sides.collect()) }
}

impl Makeup {
    /// How one of its faces is drawn; none if it is not.
    fn flags(self, face: &Surface) -> Option<MaterialFlags> {
        if !(self.may_be_drawn && face.is_drawn) {
            return None;
        }
        let Some(contents) = self.contents.filter(|_| !self.is_of_version_1) else {
            return Some(MaterialFlags::default());
        };
        // An illusion of a liquid has no contents, and looks like one all the same.
        let liquid =
            if contents.is_empty() { face.contents } else { contents } & ContentFlags::LIQUID;
        Some(match liquid {
            ContentFlags::NONE => MaterialFlags::of(face.opacity)
                .and_sky(face.contents.intersects(ContentFlags::SKY))
                .and_two_sided(face.is_two_sided),
            ContentFlags::LAVA => MaterialFlags::of(Opacity::Opaque).and_two_sided(true),
            _ => MaterialFlags::of(Opacity::Blended).and_two_sided(true),
        })
    }
}
