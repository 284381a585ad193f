//! 3D Studio's `.3ds`.

mod chunks;
mod keyframer;
mod material;
mod object;

use binrw::NullString;
use glam::{DAffine3, DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::class::Class;
use super::marks::Marks;
use super::materials::SourceMaterial;
use super::tiling::tile;
use super::{ImportError, Omission, TriangleBudget, transform};
use crate::scene::{Mesh, Place, Scene, Warning};
use chunks::{Chunk, id};
use material::Material;
use object::Object;

pub(super) fn read(
    bytes: &[u8],
    marks: &mut Marks<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<Scene, ImportError> {
    let is_3ds = [id::MAIN, id::PROJECT].iter().any(|id| bytes.starts_with(&id.to_le_bytes()));
    let main = if is_3ds { Chunk::file(bytes).child()? } else { None };
    let mut main = main.ok_or_else(|| {
        ImportError::new(Place::Byte(0), "not a 3DS file: it does not start with chunk 0x4D4D")
    })?;

    let mut material_ids = FxHashMap::default();
    let (mut objects, mut nodes, mut tilings) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(mut section) = main.child()? {
        if section.id == id::KEYFRAMER {
            keyframer::read(section, &mut nodes)?;
            continue;
        }
        while section.id == id::EDITOR
            && let Some(mut item) = section.child()?
        {
            if item.id == id::MATERIAL {
                let Material { name, colours, maps, is_two_sided, omissions } =
                    Material::read(&mut item)?;
                let mut source = SourceMaterial::of_maps(&name, colours, &maps, &mut marks.images);
                source.flags = source.flags.and_two_sided(is_two_sided);
                let id = marks.add_material(source, None, item.place());
                tilings.push(maps.tiling());
                marks.omissions.extend(omissions);
                material_ids.entry(name).or_insert(id);
            } else if item.id == id::OBJECT {
                let NullString(name) = item.read()?;
                while let Some(part) = item.child()? {
                    match part.id {
                        id::MESH => objects.push(Object::read(name.clone(), part)?),
                        id::LIGHT => drop(marks.omissions.insert(Omission::Lamps)),
                        id::CAMERA => drop(marks.omissions.insert(Omission::Cameras)),
                        _ => continue,
                    }
                    break;
                }
            }
        }
    }
    objects.retain(|object| object.face_count() > 0);

    marks
        .omissions
        .extend(nodes.iter().any(|node| node.is_animated).then_some(Omission::Animation));

    let instances = instances(&objects, &nodes)?;
    let mut meshes = Vec::new();
    for (object, placements) in objects.iter().zip(instances) {
        let mut stored = object.mesh(&material_ids, warnings);
        tile(&mut stored, |material| tilings[material.index()]);
        let mark = marks.of_names(&[&object.name]);
        let copies = match placements.is_empty() {
            true => vec![stored],
            false => placements
                .iter()
                .map(|placement| place(&stored, &object.matrix, placement))
                .collect(),
        };
        meshes
            .extend(copies.into_iter().flat_map(|mesh| marks.apply(mesh, Class::World, |_| mark)));
    }
    Ok(Scene { meshes, ..Scene::default() })
}

/// The placements of each object. One that has none stays as it is stored, and so do objects that
/// share a name, as no node can say which it means.
fn instances(
    objects: &[Object],
    nodes: &[keyframer::Node],
) -> Result<Vec<Vec<DAffine3>>, ImportError> {
    let mut by_name = FxHashMap::default();
    for (index, object) in objects.iter().enumerate() {
        by_name.entry(&object.name).and_modify(|only| *only = None).or_insert(Some(index));
    }
    let mut instances = vec![Vec::new(); objects.len()];
    let mut budget = TriangleBudget::default();
    for (node, placement) in nodes.iter().zip(keyframer::placements(nodes)?) {
        if let Some(&Some(index)) = node.object.as_ref().and_then(|name| by_name.get(name)) {
            budget.spend(objects[index].face_count(), &node.place)?;
            instances[index].push(placement);
        }
    }
    for (object, _) in
        objects.iter().zip(&instances).filter(|(_, placements)| placements.is_empty())
    {
        budget.spend(object.face_count(), &Place::Unknown)?;
    }
    Ok(instances)
}

fn place(stored: &Mesh, matrix: &DAffine3, placement: &DAffine3) -> Mesh {
    // A node does not repeat the mirroring of its mesh's matrix; other readers undo it along X.
    let unmirror =
        DAffine3::from_scale(DVec3::new(matrix.matrix3.determinant().signum(), 1.0, 1.0));
    let transform = *placement * unmirror * matrix.inverse();
    // A node usually puts its mesh just where it is stored. Moving it by the rounding of the keys
    // would only part the corners that it shares with others.
    let points = || stored.vertices.iter().map(|vertex| Vec3::from(vertex.position).as_dvec3());
    let reach = points().map(|point| point.abs().max_element()).fold(0.0, f64::max);
    let moves =
        points().any(|point| transform.transform_point3(point).distance(point) > 2e-6 * reach);
    if transform.is_finite() && moves {
        transform::placed(stored, &transform)
    } else {
        stored.clone()
    }
}
