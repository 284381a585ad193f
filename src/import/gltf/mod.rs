//! glTF 2, as `.gltf` or `.glb`.

mod accessor;
mod container;
mod extras;
mod nodes;
mod primitive;
mod roles;
mod schema;

use percent_encoding::percent_decode_str;
use std::borrow::Cow;

use super::marks::Marks;
use super::materials::{Colours, SourceMaterial};
use super::text::quote;
use super::{ImportError, TriangleBudget, transform};
use crate::format::Version;
use crate::format::v2::{MaterialFlags, Opacity};
use crate::scene::{Place, Scene, Warning};
use accessor::Data;
use schema::{Material, Root, fault};

const COMPRESSIONS: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

pub(super) fn read(
    bytes: &[u8],
    marks: &mut Marks<'_>,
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
    add_materials(&root, marks, warnings);
    let data = Data::new(&root, binary, marks.options.folder.as_deref());
    let (placements, mut scene) = (nodes::placements(&root)?, Scene::default());
    let roles = roles::assign(&placements, &root, marks, &mut scene.entities, warnings);
    let placed = || {
        placements
            .iter()
            .zip(&roles)
            .filter_map(|(placement, role)| Some((placement, placement.mesh?, (*role)?)))
    };
    let primitives = |mesh: usize| {
        let numbered = root.meshes[mesh].primitives.iter().enumerate();
        numbered.map(move |(number, primitive)| {
            (primitive, format!("meshes[{mesh}].primitives[{number}]"))
        })
    };

    let mut budget = TriangleBudget::default();
    for (placement, mesh, _) in placed() {
        let (copies, place) = (placement.copies(&data)?, Place::Named(placement.path.clone()));
        for (primitive, path) in primitives(mesh) {
            budget.spend(
                primitive::weight(primitive, &data, &path)?.saturating_mul(copies),
                &place,
            )?;
        }
    }
    for (placement, mesh, role) in
        placed().filter(|&(_, mesh, _)| !root.meshes[mesh].primitives.is_empty())
    {
        let transforms = placement.transforms(&data)?;
        for (primitive, path) in primitives(mesh) {
            let mesh = primitive::read(primitive, &root, &data, &path)?;
            for part in
                mesh.into_iter().flat_map(|mesh| marks.apply(mesh, role.class, |_| role.mark))
            {
                let meshes = role.owner.map_or(&mut scene.meshes, |owner| {
                    &mut scene.entities[owner].model_mut().meshes
                });
                meshes
                    .extend(transforms.iter().map(|transform| transform::placed(&part, transform)));
            }
        }
    }
    if let Some(top) =
        nodes::default_scene(&root).ok().flatten().filter(|_| marks.options.version != Version::V1)
    {
        scene.world_pairs.extend(
            roles::pairs_of(&top.extras).filter(|pair| !pair.0.eq_ignore_ascii_case(b"classname")),
        );
    }
    Ok(scene)
}

fn add_materials(root: &Root, marks: &mut Marks<'_>, warnings: &mut Vec<Warning>) {
    for (index, material) in root.materials.iter().enumerate() {
        let factor = material.pbr().base_color_factor;
        let colours = Colours {
            diffuse: factor.map(|[red, green, blue, _]| {
                [red, green, blue].map(|linear| marks.materials.stored_channel(linear))
            }),
            opacity: factor
                .filter(|_| material.alpha_mode.as_ref().is_some_and(|mode| mode != "OPAQUE"))
                .map(|factor| factor[3]),
            ..Colours::default()
        };
        let opacity = match material.alpha_mode.as_deref() {
            None | Some("OPAQUE") => Opacity::Opaque,
            Some("MASK") => Opacity::CutOut,
            Some(_) => Opacity::Blended,
        };
        let flags = MaterialFlags::of(opacity).and_two_sided(material.double_sided == true);
        let image = image_name(material, root);
        let source = SourceMaterial {
            name: material.name.as_bytes(),
            image: image.as_deref(),
            colours,
            flags,
        };
        let place = Place::Named(format!("materials[{index}]"));
        let stated = marks.stated(material.extras.value("treat"), &place, warnings);
        marks.add_material(source, stated, place, warnings);
    }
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
