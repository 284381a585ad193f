//! Writes a map with no compiler: a floor, and an invisible wall at its end.
//!
//! `cargo run --example by_hand -- floor.absp`

use absp::Map;
use absp::format::{
    Child, Leaf, LeafId, Material, MaterialId, Node, NodeId, Polygon, PolygonId, Vertex,
};
use std::{env, error::Error};

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("usage: by_hand OUT")?;

    // Corners run anticlockwise when seen from the front, which is the empty side here.
    let corner = |x: f32, y: f32| Vertex::new([x, y, 0.0], [0.0, 0.0, 1.0], [x / 64.0, -y / 64.0]);
    let floor = [corner(0.0, 0.0), corner(256.0, 0.0), corner(256.0, 128.0), corner(0.0, 128.0)];
    let wall = [[256.0, 0.0, 0.0], [256.0, 0.0, 64.0], [256.0, 128.0, 0.0]].map(Vertex::at);

    let (empty, solid) = (Child::Leaf(LeafId(0)), Child::Leaf(LeafId(1)));
    let map = Map::new(
        vec![
            Node::new(PolygonId(0), Child::Node(NodeId(1)), solid),
            Node::new(PolygonId(1), empty, solid),
        ],
        vec![Leaf::EMPTY, Leaf::SOLID],
        vec![Polygon::drawn(&floor, Some(MaterialId(0)))?, Polygon::undrawn(&wall)?],
        vec![Material::new("planks.png")?],
    )?;
    map.save(path)?;
    println!("wrote {} bytes", map.encoded_len());
    Ok(())
}
