//! glTF 2, as `.gltf` or `.glb`.

mod accessor;
mod container;
mod extras;
mod lamps;
mod materials;
mod nodes;
mod omissions;
mod pose;
mod primitive;
mod roles;
mod schema;
mod textures;

use super::marks::Marks;
use super::text::quote;
use super::{ImportError, TriangleBudget, transform};
use crate::scene::{Place, Scene, Warning};
use accessor::Data;
use pose::Pose;
use schema::fault;

const COMPRESSIONS: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Whether an extension is read, or bears on nothing that a level holds.
fn is_known(extension: &str) -> bool {
    const READ: [&str; 3] =
        ["KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "KHR_node_visibility"];
    const HARMLESS: [&str; 7] = [
        "materials_",
        "texture_",
        "lights_",
        "animation_",
        "xmp",
        "node_hoverability",
        "node_selectability",
    ];
    let topic =
        ["KHR_", "EXT_", "MSFT_"].into_iter().find_map(|vendor| extension.strip_prefix(vendor));
    READ.contains(&extension)
        || topic.is_some_and(|topic| HARMLESS.iter().any(|start| topic.starts_with(start)))
}

pub(super) fn read(
    bytes: &[u8],
    marks: &mut Marks<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<Scene, ImportError> {
    let (root, binary) = container::open(bytes)?;
    if root.asset.version.split('.').next() != Some("2") {
        return Err(fault(
            "asset.version",
            format!(
                "this is glTF {}, and only glTF 2 is read",
                quote(root.asset.version.as_bytes())
            ),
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
    for name in root.extensions_required.iter().filter(|name| !is_known(name)) {
        let message =
            format!("{} is not known, so the file may be misread", quote(name.as_bytes()));
        warnings.push(Warning::new(Place::Named("extensionsRequired".into()), message));
    }
    for (number, _) in root.meshes.iter().enumerate().filter(|mesh| mesh.1.primitives.is_empty()) {
        warnings.push(Warning::new(
            Place::Named(format!("meshes[{number}]")),
            "it has no primitives; it is left out",
        ));
    }
    let data = Data::new(&root, binary, marks.side_files);
    materials::add_all(&root, &data, marks, warnings);
    marks.omissions.extend(omissions::of(&root));
    let (placements, mut scene) = (nodes::placements(&root)?, Scene::default());
    let roles = roles::assign(&placements, &root, marks, &mut scene, warnings);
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
    let nodes = pose::node_matrices(&root, &placements);
    for (placement, mesh, role) in
        placed().filter(|&(_, mesh, _)| !root.meshes[mesh].primitives.is_empty())
    {
        let transforms = placement.transforms(&data)?;
        let pose = Pose::of(placement, mesh, &root, &nodes, &data)?;
        for (primitive, path) in primitives(mesh) {
            let mut mesh = primitive::read(primitive, &pose, &root, &data, &path)?;
            if let Some(mesh) = &mut mesh {
                match primitive::colours(primitive, &data, &path) {
                    Ok(colours) => {
                        mesh.colours = colours.into_iter().take(mesh.vertices.len()).collect()
                    }
                    Err(error) => {
                        let message = format!("{}; the vertex colours are left out", error.message);
                        scene.v2_warnings.push(Warning::new(error.place, message));
                    }
                }
            }
            let parts =
                mesh.into_iter().flat_map(|mesh| marks.apply(mesh, role.class, |_| role.mark));
            // A trigger, or a mesh that only collides, is hidden because it is never drawn.
            for part in parts.filter(|part| !(placement.is_hidden && part.drawn)) {
                let meshes = role.owner.map_or(&mut scene.meshes, |owner| {
                    &mut scene.entities[owner].model_mut().meshes
                });
                meshes
                    .extend(transforms.iter().map(|transform| transform::placed(&part, transform)));
            }
        }
    }
    if let Some(top) = nodes::default_scene(&root).ok().flatten() {
        roles::add_to_world(&top.extras, &mut scene);
    }
    Ok(scene)
}
