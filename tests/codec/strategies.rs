//! Random valid maps, with junk wherever the format allows it.

use absp::RawMap;
use absp::format::{Child, Leaf, LeafId, Material, Node, NodeId, Polygon, PolygonId, Vertex};
use proptest::collection::vec;
use proptest::num::f32::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
use proptest::prelude::*;
use proptest::sample::Index;

fn vertex() -> impl Strategy<Value = Vertex> {
    let finite = proptest::array::uniform8(POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO);
    finite.prop_map(|[x, y, z, a, b, c, u, v]| Vertex::new([x, y, z], [a, b, c], [u, v]))
}

/// Its material is still any number.
fn polygon() -> impl Strategy<Value = Polygon> {
    let parts = (vec(vertex(), 3..=10), 0..=8, any::<[i16; 24]>(), any::<u32>(), 0..100);
    let polygon = parts.prop_map(|(vertices, triangles, indices, junk, material)| {
        let mut polygon = Polygon {
            indices,
            index_count: 3 * triangles,
            material,
            ..Polygon::undrawn(&vertices).unwrap()
        };
        polygon.vertices[vertices.len()..]
            .fill(Vertex::at([junk, !junk, u32::MAX].map(f32::from_bits)));
        polygon.indices[..3 * triangles as usize]
            .iter_mut()
            .for_each(|index| *index = index.rem_euclid(vertices.len() as i16));
        polygon
    });
    polygon.prop_filter("a splitter needs a plane", |polygon| polygon.plane_normal() != [0.0; 3])
}

fn material() -> impl Strategy<Value = Material> {
    any::<([[i32; 4]; 3], [u8; 64])>().prop_map(|([diffuse, ambient, specular], texture_name)| {
        Material { diffuse, ambient, specular, texture_name }
    })
}

/// It has at least one node, and the nodes after the root are in any order.
pub fn valid_map() -> impl Strategy<Value = RawMap<'static>> {
    let leaves = vec(any::<[u8; 4]>().prop_map(Leaf::from_bytes), 1..5);
    let parts = (
        vec(any::<[Index; 5]>(), 1..12),
        leaves,
        vec(polygon(), 1..4),
        vec(material(), 0..3),
        any::<bool>(),
    );
    parts.prop_map(|(choices, leaves, mut polygons, materials, is_reversed)| {
        let mut nodes = vec![Node { splitter: 0, children: [0; 2] }; choices.len()];
        let (mut numbers, mut free) =
            ((1..nodes.len()).collect::<Vec<_>>(), Vec::<(usize, usize)>::new());
        for (step, [number, slot, splitter, front, back]) in choices.into_iter().enumerate() {
            let number =
                if step == 0 { 0 } else { numbers.swap_remove(number.index(numbers.len())) };
            let [front, back] =
                [front, back].map(|leaf| Child::Leaf(LeafId(leaf.index(leaves.len()) as u32)));
            nodes[number] =
                Node::new(PolygonId(splitter.index(polygons.len()) as u32), front, back);
            if step > 0 {
                let (parent, side) = free.swap_remove(slot.index(free.len()));
                nodes[parent].children[side] = Child::Node(NodeId(number as u32)).into();
            }
            free.extend([(number, 0), (number, 1)]);
        }
        polygons.iter_mut().for_each(|polygon| {
            polygon.material = polygon.material % (materials.len() as i32 + 1) - 1
        });
        let mut raw = RawMap::new(nodes, leaves, polygons, materials);
        raw.magic = if is_reversed { *b"PSBA" } else { *b"ABSP" };
        raw
    })
}
