//! One primitive, as a mesh in its own coordinates.

use super::accessor::Data;
use super::pose::Pose;
use super::schema::{Primitive, Root, follow};
use super::textures::mapping;
use crate::format::{MaterialId, Vertex, colours::Colour};
use crate::import::ImportError;
use crate::scene::{Mesh, Place, Triangle};

#[derive(Clone, Copy)]
enum Topology {
    List,
    Strip,
    Fan,
}

/// The topology and the accessor of positions; none for points and lines.
fn surface(primitive: &Primitive) -> Option<(Topology, usize)> {
    let topology = match primitive.mode {
        None | Some(4) => Topology::List,
        Some(5) => Topology::Strip,
        Some(6) => Topology::Fan,
        Some(_) => return None,
    };
    Some((topology, *primitive.attributes.get("POSITION")?))
}

/// What a copy costs, in triangles: its own, or more if it has many unused vertices.
pub fn weight(primitive: &Primitive, data: &Data<'_>, path: &str) -> Result<usize, ImportError> {
    let Some((topology, positions)) = surface(primitive) else { return Ok(1) };
    let (vertices, corners) =
        (data.count(positions, path)?, data.count(primitive.indices.unwrap_or(positions), path)?);
    Ok((vertices / 3)
        .max(if matches!(topology, Topology::List) { corners / 3 } else { corners })
        .max(1))
}

pub fn read(
    primitive: &Primitive,
    pose: &Pose<'_>,
    root: &Root,
    data: &Data<'_>,
    path: &str,
) -> Result<Option<Mesh>, ImportError> {
    let Some((topology, positions)) = surface(primitive) else { return Ok(None) };
    let material = primitive
        .material
        .map(|index| follow(&root.materials, "materials", index, path))
        .transpose()?;
    let (uv_set, uv_transform) = mapping(material);

    let narrow = |values: [f64; 3]| values.map(|value| value as f32);
    let mut vertices: Vec<_> =
        data.read(positions, path)?.into_iter().map(narrow).map(Vertex::at).collect();
    if let Some(&normals) = primitive.attributes.get("NORMAL") {
        vertices
            .iter_mut()
            .zip(data.read(normals, path)?)
            .for_each(|(vertex, normal)| vertex.normal = narrow(normal));
    }
    if let Some(&uvs) = primitive.attributes.get(&format!("TEXCOORD_{uv_set}")) {
        for (vertex, uv) in vertices.iter_mut().zip(data.read::<2>(uvs, path)?) {
            vertex.uv = uv_transform.transform_point2(uv.into()).as_vec2().into();
        }
    }

    let is_mirrored = pose.apply(&mut vertices, primitive, data, path)?;

    let indices: Vec<u32> = match primitive.indices {
        Some(indices) => {
            data.read(indices, path)?.into_iter().map(|[index]| index as u32).collect()
        }
        None => (0..vertices.len() as u32).collect(),
    };
    let windows = indices.windows(3);
    let corners: Vec<[u32; 3]> = match topology {
        Topology::List => indices.as_chunks().0.to_vec(),
        Topology::Strip => windows
            .enumerate()
            .map(|(number, run)| [run[0], run[1 + number % 2], run[2 - number % 2]])
            .collect(),
        Topology::Fan => windows.map(|run| [indices[0], run[1], run[2]]).collect(),
    };
    let material = primitive.material.map(|index| MaterialId(index as u32));
    let triangles = corners
        .into_iter()
        .map(|[a, b, c]| Triangle::new(if is_mirrored { [a, c, b] } else { [a, b, c] }, material))
        .collect();
    Ok(Some(Mesh { place: Place::Named(path.into()), ..Mesh::new(vertices, triangles) }))
}

/// None at all if it has none.
pub fn colours(
    primitive: &Primitive,
    data: &Data<'_>,
    path: &str,
) -> Result<Vec<Colour>, ImportError> {
    let Some(&accessor) = primitive.attributes.get("COLOR_0") else { return Ok(Vec::new()) };
    let opaque = |colours: Vec<[f64; 3]>| {
        colours.into_iter().map(|[red, green, blue]| [red, green, blue, 1.0]).collect()
    };
    let colours = if data.shape(accessor) == Some("VEC3") {
        data.read(accessor, path).map(opaque)
    } else {
        data.read(accessor, path)
    };
    Ok(colours?
        .into_iter()
        .map(|rgba| Colour::from_linear(rgba.map(|channel| channel as f32)))
        .collect())
}
