//! Turns a fuzzer's bytes into maps that are valid by construction.

use absp::RawMap;
use absp::format::{Child, Leaf, LeafId, Material, Node, NodeId, Polygon, PolygonId, Vertex};
use arbitrary::{Result, Unstructured};

/// Mostly small integers, so that planes coincide, and sometimes any float at all.
pub fn float(input: &mut Unstructured<'_>) -> Result<f32> {
    match input.arbitrary::<i8>()? {
        ..-100 => input.arbitrary(),
        small => Ok(f32::from(small % 5)),
    }
}

pub fn point(input: &mut Unstructured<'_>) -> Result<[f32; 3]> {
    Ok([float(input)?, float(input)?, float(input)?])
}

fn polygon(input: &mut Unstructured<'_>, materials: usize) -> Result<Polygon> {
    let mut vertices = Vec::new();
    for _ in 0..input.int_in_range(3..=10)? {
        let position = point(input)?.map(|value| if value.is_finite() { value } else { 0.0 });
        vertices.push(Vertex::new(position, [position[1]; 3], [position[2]; 2]));
    }
    let mut polygon = Polygon::undrawn(&vertices).unwrap();
    if polygon.plane_normal() == [0.0; 3] {
        polygon = Polygon::undrawn(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(Vertex::at))
            .unwrap();
    }
    polygon.index_count = 3 * input.int_in_range(0..=8)?;
    polygon.material = input.int_in_range(-1..=materials as i32 - 1)?;
    let (stride, junk): (u8, bool) = input.arbitrary()?;
    for (slot, index) in (0..).zip(&mut polygon.indices) {
        match slot < polygon.index_count {
            true => *index = (slot * i32::from(stride) % polygon.vertex_count) as i16,
            false => *index = -i16::from(junk),
        }
    }
    if junk {
        polygon.vertices[polygon.vertex_count as usize..].fill(Vertex::at([input.arbitrary()?; 3]));
    }
    Ok(polygon)
}

pub fn valid_map(input: &mut Unstructured<'_>) -> Result<RawMap<'static>> {
    let mut raw = RawMap::default();
    raw.magic = *input.choose(&[*b"ABSP", *b"PSBA"])?;
    for _ in 0..input.int_in_range(0..=2)? {
        let mut material = Material::new("").unwrap();
        (material.diffuse[0], material.texture_name[0], material.texture_name[63]) =
            input.arbitrary()?;
        raw.materials.to_mut().push(material);
    }
    raw.leaves = vec![Leaf::EMPTY, Leaf::SOLID, Leaf::from_bytes(input.arbitrary()?)].into();
    for _ in 0..input.int_in_range(1..=12)? {
        let polygon = polygon(input, raw.materials.len())?;
        raw.polygons.to_mut().push(polygon);
    }
    // Each node takes the place of a leaf. They are numbered forwards or backwards.
    let (count, backwards) = (input.int_in_range(0..=40_usize)?, input.arbitrary::<bool>()?);
    let mut nodes = vec![Node { splitter: 0, children: [-1; 2] }; count];
    let mut free = Vec::<(usize, usize)>::new();
    for step in 0..count {
        let number = if backwards && step > 0 { count - step } else { step };
        let [front, back] =
            input.arbitrary::<[u8; 2]>()?.map(|leaf| Child::Leaf(LeafId(u32::from(leaf % 3))));
        nodes[number] =
            Node::new(PolygonId(input.choose_index(raw.polygons.len())? as u32), front, back);
        if step > 0 {
            let (parent, side) = free.swap_remove(input.choose_index(free.len())?);
            nodes[parent].children[side] = Child::Node(NodeId(number as u32)).into();
        }
        free.extend([(number, 0), (number, 1)]);
    }
    raw.nodes = nodes.into();
    Ok(raw)
}
