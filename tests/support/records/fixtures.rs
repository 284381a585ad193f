//! Small maps, built from typed values.

use absp::format::{
    Child, Leaf, LeafId, Material, MaterialId, Node, NodeId, Polygon, PolygonId, Vertex,
};
use absp::{Map, RawMap};

pub const EMPTY: Child = Child::Leaf(LeafId(0));
pub const SOLID: Child = Child::Leaf(LeafId(1));

pub fn node(splitter: u32, front: Child, back: Child) -> Node {
    Node::new(PolygonId(splitter), front, back)
}

pub fn to(node: u32) -> Child {
    Child::Node(NodeId(node))
}

pub fn undrawn<const N: usize>(corners: [[f32; 3]; N]) -> Polygon {
    Polygon::undrawn(&corners.map(Vertex::at)).unwrap()
}

pub fn drawn(corners: [[f32; 3]; 4], normal: [f32; 3], material: u32) -> Polygon {
    let uvs = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]];
    Polygon::drawn(
        &[0, 1, 2, 3].map(|index| Vertex::new(corners[index], normal, uvs[index])),
        Some(MaterialId(material)),
    )
    .unwrap()
}

/// A drawn floor at z = 0, and an invisible wall at x = 4. Empty is above one and before the other.
pub fn tiny() -> RawMap<'static> {
    let floor = drawn(
        [[0.0, 2.0, 0.0], [0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, 2.0, 0.0]],
        [0.0, 0.0, 1.0],
        0,
    );
    let wall = undrawn([[4.0, 0.0, 0.0], [4.0, 0.0, 2.0], [4.0, 2.0, 0.0]]);
    let material = Material { diffuse: [200, 120, 40, 255], ..Material::new("tile.png").unwrap() };
    RawMap::new(
        vec![node(0, to(1), SOLID), node(1, EMPTY, SOLID)],
        vec![Leaf::EMPTY, Leaf::SOLID],
        vec![floor, wall],
        vec![material],
    )
}

/// The box from (0, 0, 0) to (256, 128, 64) is empty, and all else is solid.
pub fn room() -> RawMap<'static> {
    let corner =
        |bits: usize| [0, 1, 2].map(|axis| (bits >> axis & 1) as f32 * [256.0, 128.0, 64.0][axis]);
    let faces =
        [[0, 2, 6, 4], [1, 5, 7, 3], [0, 4, 5, 1], [2, 3, 7, 6], [0, 1, 3, 2], [4, 6, 7, 5]];
    let polygons = faces.iter().enumerate().map(|(side, face)| {
        let normal =
            [0, 1, 2].map(|axis| if axis == side / 2 { [1.0, -1.0][side % 2] } else { 0.0 });
        drawn(face.map(corner), normal, u32::from(side == 4))
    });
    let nodes = (0..6).map(|side| node(side, if side < 5 { to(side + 1) } else { EMPTY }, SOLID));
    let materials = ["plaster.png", "planks.png"].map(|name| Material::new(name).unwrap());
    RawMap::new(
        nodes.collect::<Vec<_>>(),
        vec![Leaf::EMPTY, Leaf::SOLID],
        polygons.collect::<Vec<_>>(),
        materials.to_vec(),
    )
}

pub fn map_of(nodes: Vec<Node>, polygons: Vec<Polygon>) -> Map<'static> {
    Map::new(nodes, vec![Leaf::EMPTY, Leaf::SOLID], polygons, vec![Material::new("").unwrap()])
        .unwrap()
}
