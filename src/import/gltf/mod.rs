//! glTF 2, as `.gltf` or `.glb`.

mod accessor;
mod container;
mod nodes;
mod primitive;
mod schema;

use percent_encoding::percent_decode_str;
use std::{borrow::Cow, path::Path};

use super::materials::{Colours, Materials};
use super::text::quote;
use super::{ImportError, TriangleBudget, transform};
use crate::scene::{Place, Scene, Warning};
use accessor::Data;
use schema::{Material, Root, fault};

const COMPRESSIONS: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

pub(super) fn read(
    bytes: &[u8],
    folder: Option<&Path>,
    warnings: &mut Vec<Warning>,
) -> Result<Scene, ImportError> {
    let (root, binary) = container::open(bytes)?;
    if root.asset.version.split('.').next() != Some("2") {
        return Err(fault(
            "asset.version",
            format!("found {}, and only glTF 2 is read", quote(root.asset.version.as_bytes())),
        ));
    }
    if let Some(name) =
        root.extensions_required.iter().find(|name| COMPRESSIONS.contains(&name.as_str()))
    {
        return Err(fault(
            "extensionsRequired",
            format!("geometry compressed with {name} is not read; export it without"),
        ));
    }
    let data = Data::new(&root, binary, folder);
    let placements = nodes::placements(&root)?;
    let primitives = |mesh: usize| {
        let numbered = root.meshes[mesh].primitives.iter().enumerate();
        numbered.map(move |(number, primitive)| {
            (primitive, format!("meshes[{mesh}].primitives[{number}]"))
        })
    };

    let mut budget = TriangleBudget::default();
    for placement in &placements {
        let (copies, place) = (placement.copies(&data)?, Place::Named(placement.path.clone()));
        for (primitive, path) in primitives(placement.mesh) {
            budget.spend(
                primitive::weight(primitive, &data, &path)?.saturating_mul(copies),
                &place,
            )?;
        }
    }
    let mut meshes = Vec::new();
    for placement in
        placements.iter().filter(|placement| !root.meshes[placement.mesh].primitives.is_empty())
    {
        let transforms = placement.transforms(&data)?;
        for (primitive, path) in primitives(placement.mesh) {
            if let Some(mesh) = primitive::read(primitive, &root, &data, &path)? {
                meshes
                    .extend(transforms.iter().map(|transform| transform::placed(&mesh, transform)));
            }
        }
    }

    let mut materials = Materials::default();
    for (index, material) in root.materials.iter().enumerate() {
        let factor = material.pbr().base_color_factor;
        let colours = Colours {
            diffuse: factor.map(|[red, green, blue, _]| [red, green, blue]),
            opacity: factor
                .filter(|_| material.alpha_mode.as_ref().is_some_and(|mode| mode != "OPAQUE"))
                .map(|factor| factor[3]),
            ..Colours::default()
        };
        let name = image_name(material, &root).unwrap_or(Cow::Borrowed(material.name.as_bytes()));
        materials.add(&name, colours, Place::Named(format!("materials[{index}]")), warnings);
    }
    Ok(Scene { meshes, materials: materials.into_records(), ..Scene::default() })
}

/// The path of the base colour's image, or its name if it is embedded.
fn image_name<'a>(material: &Material, root: &'a Root) -> Option<Cow<'a, [u8]>> {
    let texture = root.textures.get(material.pbr().base_color_texture.as_ref()?.index)?;
    let image = root.images.get(
        texture
            .source
            .or_else(|| texture.extensions.values().find_map(|extension| extension.source))?,
    )?;
    match image.uri.as_deref().filter(|uri| !uri.starts_with("data:")) {
        Some(uri) => Some(percent_decode_str(uri).into()),
        None => image.name.as_deref().map(|name| name.as_bytes().into()),
    }
}
