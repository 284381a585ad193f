//! `misc_model` of q3map2: an entity that stands for the meshes of another file.

use glam::{DAffine3, DMat3, DVec3};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::frame::placement;
use super::geometry::Builder;
use super::named_files::NamedFiles;
use super::syntax::Entity;
use crate::encoding::{decode, lower_case};
use crate::format::{ContentFlags, MaterialId};
use crate::import::materials::Materials;
use crate::import::text::quote;
use crate::import::transform::placed;
use crate::import::{self, Format, ImportError, Omission, Options, StoredImages};
use crate::scene::lighting::SurfaceLighting;
use crate::scene::{Body, Mesh, MeshRole, Place, Scene, Warning};
use crate::textures::{ImageSearch, catalog::Catalog};
use crate::{UpAxis, keys};

pub const CLASS: &str = "misc_model";
/// The spawn flag.
const SOLID: u32 = 2;

/// The meshes of one file. Their materials are among the level's.
struct Prop {
    meshes: Vec<Mesh>,
    up: UpAxis,
}

pub struct Props<'a, 'b> {
    files: &'a mut NamedFiles<'b>,
    options: Options,
    /// Of the textures, once a prop has needed it.
    catalog: Option<Arc<Catalog>>,
    /// From Y up to Z up.
    upright: DMat3,
    loaded: FxHashMap<PathBuf, Result<Prop, String>>,
    /// Each with the `targetname` of the brush entity that it is to move with, if any.
    placed: Vec<(Option<String>, Vec<Mesh>)>,
    pub omissions: BTreeSet<Omission>,
    /// Those of [`Options::treat`].
    pub matched_patterns: BTreeSet<String>,
    /// The files that the props' own files name.
    pub side_files: Vec<PathBuf>,
    /// What is wrong with their images, which only version 2 stores.
    v2_warnings: Vec<Warning>,
}

impl<'a, 'b> Props<'a, 'b> {
    pub fn new(
        files: &'a mut NamedFiles<'b>,
        options: &Options,
        world: Option<&Entity<'_>>,
    ) -> Self {
        // The level does not know a prop's folder, so it could not find an image by its path from there.
        let images = if options.images == StoredImages::None {
            StoredImages::None
        } else {
            StoredImages::All
        };
        let options = Options {
            images,
            world_pairs: Vec::new(),
            include_classes: Vec::new(),
            ..options.clone()
        };
        // Blender's front is -y. TrenchBroom shows the same side facing +x.
        let upright =
            match world.and_then(|world| world.value("_trenchbroom_axes")).is_some_and(keys::is_on)
            {
                true => DMat3::from_cols(DVec3::Y, DVec3::Z, DVec3::X),
                false => DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y),
            };
        let (loaded, placed, omissions, matched_patterns, side_files, v2_warnings) =
            Default::default();
        Self {
            files,
            options,
            catalog: None,
            upright,
            loaded,
            placed,
            omissions,
            matched_patterns,
            side_files,
            v2_warnings,
        }
    }

    /// Returns whether the entity has been placed. Fails only past a limit.
    pub fn add(
        &mut self,
        (number, entity): (usize, &Entity<'_>),
        lighting: SurfaceLighting,
        builder: &mut Builder<'_>,
    ) -> Result<bool, ImportError> {
        let (place, mut faults) = (Place::Line(entity.line), Vec::new());
        let about = |fault: &str| format!("entity {number}, a {CLASS}: {fault}");
        let (earlier, materials) = (self.v2_warnings.len(), &mut builder.textures.materials);
        let name = entity.value("model").unwrap_or_default();
        let frame =
            placement(entity, ["angles", "angle", "modelscale_vec", "modelscale"], &mut faults);
        let upright = self.upright;
        let prop = match name {
            [] => Err("it has no \"model\" to name a file".into()),
            _ => self
                .load(name, materials, &mut faults)
                .map_err(|cause| format!("{} is left out: {cause}", quote(name))),
        };
        let prop = prop.map_err(|fault| faults.push(fault)).ok();
        builder
            .warnings
            .extend(faults.iter().map(|fault| Warning::new(place.clone(), about(fault))));
        let Some((prop, frame)) = prop.zip(frame) else { return Ok(false) };

        let size =
            prop.meshes.iter().map(|mesh| mesh.triangles.len().max(mesh.vertices.len() / 3)).sum();
        builder
            .budget
            .spend(size, &place)
            .map_err(|error| ImportError::new(error.place, about(&error.message)))?;
        let frame = if prop.up == UpAxis::Y { frame * DAffine3::from_mat3(upright) } else { frame };
        let flags = entity
            .value("spawnflags")
            .and_then(keys::numbers)
            .map_or(0, |[flags]: [f64; 1]| flags as u32);
        let lighting = materials.add_lighting(SurfaceLighting { is_prop: true, ..lighting });
        let copy = |mesh: &Mesh| {
            let mut mesh = Mesh { place: place.clone(), ..placed(mesh, &frame) };
            // What has contents has them from a mark.
            if mesh.contents.is_none() && flags & SOLID == 0 {
                (mesh.body, mesh.contents) = (Body::Passable, Some(ContentFlags::NONE));
            }
            materials.relight(&mut mesh, lighting);
            mesh
        };
        let meshes = prop.meshes.iter().map(copy).collect();
        self.placed.push((entity.value("target").map(lower_case), meshes));
        for warning in &mut self.v2_warnings[earlier..] {
            *warning =
                Warning::new(place.clone(), about(&format!("in {}, {warning}", quote(name))));
        }
        Ok(true)
    }

    fn load(
        &mut self,
        name: &[u8],
        materials: &mut Materials,
        faults: &mut Vec<String>,
    ) -> Result<&Prop, String> {
        let format = match Format::of_path(&*decode(name)) {
            Some(Format::Map) => Err("a .map is placed by a misc_external_map"),
            format => format.ok_or("its format is not read; a model is .obj, .gltf, .glb or .3ds"),
        }?;
        let path = self.files.find(name, None)?;
        if !self.loaded.contains_key(&path) {
            let mut warnings = Vec::new();
            let prop = self.read(&path, format, materials, &mut warnings);
            faults.extend(warnings.iter().map(|warning| format!("in {}, {warning}", quote(name))));
            self.files.unused.extend(prop.is_err().then(|| path.clone()));
            self.loaded.insert(path.clone(), prop);
        }
        self.loaded[&path].as_ref().map_err(String::clone)
    }

    fn read(
        &mut self,
        path: &Path,
        format: Format,
        materials: &mut Materials,
        warnings: &mut Vec<Warning>,
    ) -> Result<Prop, String> {
        let search =
            ImageSearch { folder: path.parent().map(Into::into), ..ImageSearch::default() };
        let bytes = self.files.read(path)?;
        let imported = import::read(&bytes, format, &self.options, search, &mut self.catalog);
        let import::Imported {
            mut scene,
            warnings: own,
            omissions,
            side_files,
            unmatched_patterns,
            ..
        } = imported.map_err(|error| error.to_string())?;
        *warnings = own;
        let patterns = self.options.treat.iter().map(|rule| rule.0.clone());
        self.matched_patterns
            .extend(patterns.filter(|pattern| !unmatched_patterns.contains(pattern)));
        self.side_files.extend(side_files);
        self.omissions
            .extend(omissions.into_iter().filter(|&omission| omission != Omission::Light));
        self.omissions.extend(scene.lighting.has_lamps().then_some(Omission::PropLamps));
        self.v2_warnings.append(&mut scene.v2_warnings);

        let first = materials.list.len() as u32;
        scene.material_ids_mut().for_each(|id| *id = MaterialId(first + id.0));
        materials.list.append(&mut scene.materials);
        let models = scene.entities.into_iter().filter_map(|entity| entity.model);
        let mut meshes: Vec<_> =
            scene.meshes.into_iter().chain(models.flat_map(|model| model.meshes)).collect();
        meshes.retain(|mesh| !mesh.triangles.is_empty());
        for mesh in meshes.iter_mut().filter(|mesh| mesh.role == MeshRole::Auto) {
            mesh.role = MeshRole::Detail;
        }
        if meshes.is_empty() {
            Err("it has no faces".into())
        } else {
            Ok(Prop { meshes, up: scene.up })
        }
    }

    /// Puts each prop in the model that it targets, or else in the world.
    pub fn hand_over(&mut self, scene: &mut Scene) {
        let owners =
            scene.entities.iter().enumerate().rev().filter(|entity| entity.1.model.is_some());
        let owners: FxHashMap<_, _> = owners
            .filter_map(|(number, entity)| Some((lower_case(entity.value("targetname")?), number)))
            .collect();
        for (target, meshes) in self.placed.drain(..) {
            match target.and_then(|target| owners.get(&target)) {
                Some(&owner) => scene.entities[owner].model_mut().meshes.extend(meshes),
                None => scene.meshes.extend(meshes),
            }
        }
        scene.v2_warnings.append(&mut self.v2_warnings);
    }
}
