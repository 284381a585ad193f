//! What an artist or the user says that the parts of a mesh are: collision only, water, and so on.

use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

use super::class::Class;
use super::images::ImageLoader;
use super::light::shadow_of;
use super::materials::{LightingId, Materials, SourceMaterial};
use super::names::{has_suffix, lower_case, matches_pattern};
use super::side_files::SideFiles;
use super::surface::{Surface, TextureKind};
use super::text::quote;
use super::{ImportError, Imported, Omission, Options};
use crate::encoding::decode;
use crate::format::v2::{MaterialFlags, Opacity};
use crate::format::{ContentFlags, MaterialId};
use crate::scene::lighting::SurfaceLighting;
use crate::scene::{Body, Mesh, MeshRole, Place, Triangle, Warning};

/// Those of Godot, and `nocol`, which Godot has no need of.
const SUFFIXES: [(&str, TextureKind); 8] = [
    ("noimp", TextureKind::Nothing),
    ("occonly", TextureKind::Nothing),
    ("navmesh", TextureKind::Nothing),
    ("colonly", TextureKind::Invisible),
    ("convcolonly", TextureKind::Invisible),
    ("col", TextureKind::Solid),
    ("convcol", TextureKind::Solid),
    ("nocol", TextureKind::Passable),
];

#[derive(Clone, Copy)]
pub struct Mark {
    pub by: Authority,
    kind: TextureKind,
    added: ContentFlags,
    /// Its place among the [`Bearer`]s.
    bearer: usize,
}

/// Something that has a mark.
struct Bearer {
    name: String,
    /// Its mark, once that has decided what something is.
    in_force: Option<Mark>,
}

/// Of two marks, that of the greater counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Authority {
    Suffix,
    Extras,
    Options,
}

impl Mark {
    /// Whether it gives a mesh something to collide with, or an inside.
    pub fn has_contents(self) -> bool {
        !(Surface::of(self.kind, "").contents | self.added).is_empty()
    }

    /// In a tie, `own` counts.
    pub fn stronger(own: Option<Self>, other: Option<Self>) -> Option<Self> {
        if other.map(|mark| mark.by) > own.map(|mark| mark.by) { other } else { own }
    }
}

/// What some triangles turn out to be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Makeup {
    contents: ContentFlags,
    is_drawn: bool,
    /// Whether nothing has said what they are, so that they are solid only by default.
    is_plain: bool,
    role: MeshRole,
}

/// The materials of a source of meshes, and the marks on them and on its objects.
pub struct Marks<'a> {
    pub options: &'a Options,
    pub side_files: &'a SideFiles<'a>,
    pub materials: Materials,
    pub images: ImageLoader,
    pub omissions: BTreeSet<Omission>,
    of_materials: Vec<Option<Mark>>,
    of_liquids: LightingId,
    /// For each rule of `treat`.
    is_matched: Vec<bool>,
    bearers: Vec<Bearer>,
}

impl<'a> Marks<'a> {
    pub fn new(options: &'a Options, side_files: &'a SideFiles<'a>, images: ImageLoader) -> Self {
        let is_matched = vec![false; options.treat.len()];
        let mut materials = Materials::default();
        Self {
            options,
            side_files,
            of_liquids: materials.add_lighting(SurfaceLighting::default().of_liquid()),
            materials,
            images,
            omissions: BTreeSet::new(),
            of_materials: Vec::new(),
            is_matched,
            bearers: Vec::new(),
        }
    }

    fn mark(&mut self, name: &[u8], by: Authority, kinds: (TextureKind, ContentFlags)) -> Mark {
        self.bearers.push(Bearer { name: decode(name).into(), in_force: None });
        Mark { by, kind: kinds.0, added: kinds.1, bearer: self.bearers.len() - 1 }
    }

    /// Notes that a mark has decided what something is.
    fn enforce(&mut self, mark: Mark) {
        self.bearers[mark.bearer].in_force = Some(mark);
    }

    /// Notes that a node is left out whole, for its suffix.
    pub fn leave_out(&mut self, name: &[u8]) {
        let kinds = (TextureKind::Nothing, ContentFlags::NONE);
        let mark = self.mark(name, Authority::Suffix, kinds);
        self.enforce(mark);
    }

    /// The mark of something that goes by any of `names`.
    pub fn of_names(&mut self, names: &[&[u8]]) -> Option<Mark> {
        let names = names.iter().filter(|name| !name.is_empty());
        let names: Vec<_> = names.map(|&name| (name, lower_case(name))).collect();
        let matching = |pattern: &str| {
            names.iter().find(|name| matches_pattern(pattern, &name.1)).map(|name| name.0)
        };
        let mut treated = None;
        for ((pattern, kind), is_matched) in self.options.treat.iter().zip(&mut self.is_matched) {
            if let Some(name) = matching(pattern) {
                (treated, *is_matched) = (Some((name, *kind)), true);
            }
        }
        let mut additions = self.options.add_contents.iter().rev();
        let added = additions.find_map(|(pattern, added)| Some((matching(pattern)?, *added)));
        if let Some((name, kind)) = treated.or(added.map(|(name, _)| (name, TextureKind::Solid))) {
            let added = added.map_or(ContentFlags::NONE, |(_, added)| added);
            return Some(self.mark(name, Authority::Options, (kind, added)));
        }
        let suffixed = names.iter().find_map(|(name, lower)| {
            Some((name, SUFFIXES.iter().find(|suffix| has_suffix(lower, suffix.0))?.1))
        });
        let (name, kind) = suffixed?;
        Some(self.mark(name, Authority::Suffix, (kind, ContentFlags::NONE)))
    }

    /// The mark that the source states in words. What has no `name` goes by its `path`.
    pub fn stated(
        &mut self,
        words: Option<&str>,
        name: &[u8],
        path: &str,
        warnings: &mut Vec<Warning>,
    ) -> Option<Mark> {
        let words = words?;
        let parsed = TextureKind::parse(words).inspect_err(|error| {
            let message =
                format!("\"treat\" is {}, and is ignored; {error}", quote(words.as_bytes()));
            warnings.push(Warning::new(Place::Named(path.into()), message));
        });
        let name = if name.is_empty() { path.as_bytes() } else { name };
        Some(self.mark(name, Authority::Extras, parsed.ok()?))
    }

    pub fn add_material(
        &mut self,
        mut source: SourceMaterial<'_>,
        stated: Option<Mark>,
        place: Place,
    ) -> MaterialId {
        let named = self.of_names(&[source.name, source.image.unwrap_or_default()]);
        let mark = Mark::stronger(stated, named);
        self.of_materials.push(mark);
        // A mark that is stronger than a suffix, and says that it is a wall, has the last word.
        let is_wall = mark.is_some_and(|mark| {
            mark.by > Authority::Suffix
                && matches!(
                    mark.kind,
                    TextureKind::Solid | TextureKind::Structure | TextureKind::Sky
                )
        });
        if source.flags.opacity() == Opacity::Opaque
            && !is_wall
            && has_suffix(&lower_case(source.name), "alpha")
        {
            source.flags =
                MaterialFlags::of(Opacity::Blended).and_two_sided(source.flags.is_two_sided());
        }
        self.materials.add(source, place)
    }

    /// Parts a mesh by what its triangles are. `own` gives the mark of each triangle's object.
    /// Every material must have been added.
    pub fn apply(
        &mut self,
        mut mesh: Mesh,
        class: Class,
        own: impl Fn(usize) -> Option<Mark>,
    ) -> Vec<Mesh> {
        let (mut numbers, mut groups) =
            (FxHashMap::default(), Vec::<(Makeup, Vec<Triangle>)>::new());
        for (number, mut triangle) in std::mem::take(&mut mesh.triangles).into_iter().enumerate() {
            let of_material =
                triangle.material.and_then(|id| *self.of_materials.get(id.index())?);
            let mark = Mark::stronger(own(number), of_material);
            if let Some(mark) = mark {
                self.enforce(mark);
            }
            let Some(makeup) = self.makeup(mark, class) else { continue };
            triangle.material = self.look(triangle.material, makeup);
            let group = *numbers.entry(makeup).or_insert_with(|| {
                groups.push((makeup, Vec::new()));
                groups.len() - 1
            });
            groups[group].1.push(triangle);
        }
        let is_whole = groups.len() == 1;
        let part = |(makeup, triangles): (Makeup, _)| {
            let geometry = if is_whole {
                let colours = std::mem::take(&mut mesh.colours);
                Mesh { colours, ..Mesh::new(std::mem::take(&mut mesh.vertices), triangles) }
            } else {
                extract(&mesh, triangles)
            };
            Mesh {
                body: if makeup.contents.is_empty() { Body::Passable } else { Body::Enclosed },
                contents: (!makeup.is_plain).then_some(makeup.contents),
                role: makeup.role,
                drawn: makeup.is_drawn,
                place: mesh.place.clone(),
                ..geometry
            }
        };
        groups.into_iter().map(part).collect()
    }

    /// None for what is left out.
    fn makeup(&self, mark: Option<Mark>, class: Class) -> Option<Makeup> {
        let (kind, added) =
            mark.map_or((TextureKind::Solid, ContentFlags::NONE), |mark| (mark.kind, mark.added));
        let surface = Surface { is_explicit: mark.is_some(), ..Surface::of(kind, "") };
        let is_marker = kind == TextureKind::Nothing;
        let contents = if is_marker { added } else { class.contents(&surface) | added };
        let is_drawn = surface.is_drawn && !matches!(class, Class::Volume(_));
        let role = match kind {
            TextureKind::Structure => MeshRole::Structure,
            _ if surface.is_detail || class.is_detail() => MeshRole::Detail,
            _ => MeshRole::Auto,
        };
        let is_plain =
            (mark.is_none() || kind == TextureKind::Detail) && contents == ContentFlags::SOLID;
        (is_drawn || !contents.is_empty()).then_some(Makeup { contents, is_drawn, is_plain, role })
    }

    /// A liquid is seen from inside too, and the sky is marked as such.
    fn look(&mut self, material: Option<MaterialId>, makeup: Makeup) -> Option<MaterialId> {
        match makeup.contents {
            _ if !makeup.is_drawn => material,
            liquid if liquid.intersects(ContentFlags::LIQUID) => {
                let id = self.materials.variant(material, |flags| flags.and_two_sided(true));
                Some(self.materials.with_lighting(id, self.of_liquids))
            }
            sky if sky.intersects(ContentFlags::SKY) => {
                Some(self.materials.variant(material, |flags| flags.and_sky(true)))
            }
            _ => material,
        }
    }

    /// The names whose marks made something other than solid and drawn, by what they made it.
    fn special(&self) -> BTreeMap<String, BTreeSet<String>> {
        let mut special = BTreeMap::<_, BTreeSet<_>>::new();
        for Bearer { name, in_force } in &self.bearers {
            let surface = in_force.map(|mark| {
                let surface = Surface::of(mark.kind, "");
                Surface { contents: surface.contents | mark.added, ..surface }
            });
            if let Some(label) = surface.and_then(|surface| surface.label()) {
                special.entry(label).or_default().insert(name.clone());
            }
        }
        special
    }

    /// Hands over the materials, and what was found on the way.
    pub fn finish(mut self, imported: &mut Imported) -> Result<(), ImportError> {
        imported.marked = self.special();
        let unmatched = self.options.treat.iter().zip(self.is_matched).filter(|pair| !pair.1);
        imported.unmatched_patterns = unmatched.map(|(rule, _)| rule.0.clone()).collect();
        imported.omissions = self.omissions;
        for entity in &mut imported.scene.entities {
            let Some((shadow, model)) = shadow_of(entity).zip(entity.model.as_mut()) else {
                continue;
            };
            let lighting = self
                .materials
                .add_lighting(SurfaceLighting { shadow, ..SurfaceLighting::default() });
            model.meshes.iter_mut().for_each(|mesh| self.materials.relight(mesh, lighting));
        }
        self.materials.hand_over(&mut imported.scene);
        self.images.finish(&[], imported)
    }
}

/// Some triangles of a mesh, with only the vertices that they use.
fn extract(mesh: &Mesh, mut triangles: Vec<Triangle>) -> Mesh {
    let (mut vertices, mut colours, mut numbers) = (Vec::new(), Vec::new(), FxHashMap::default());
    for corner in triangles.iter_mut().flat_map(|triangle| &mut triangle.corners) {
        // A corner that is missing stays so, for the compiler to report.
        *corner = mesh.vertices.get(*corner as usize).map_or(u32::MAX, |&vertex| {
            *numbers.entry(*corner).or_insert_with(|| {
                vertices.push(vertex);
                colours.extend((!mesh.colours.is_empty()).then(|| mesh.colour(*corner)));
                vertices.len() as u32 - 1
            })
        });
    }
    Mesh { colours, ..Mesh::new(vertices, triangles) }
}
