//! Making records and maps by hand.

use absp::format::{
    Child, Leaf, LeafId, Lump, Material, MaterialId, Node, NodeId, Polygon, PolygonId, Vertex,
};
use absp::{Bounds, Map, RawMap, Rule};

use crate::records::fixtures::{EMPTY, SOLID, map_of, node, room, tiny, to, undrawn};
use crate::tiny_map;

#[test]
fn constructors_fill_what_is_used_and_zero_the_rest() {
    let corners = [Vertex::at([1.0; 3]); 11];
    let polygon = Polygon::drawn(&corners[..5], Some(MaterialId(2))).unwrap();
    assert_eq!(
        (polygon.used_indices(), polygon.material_id()),
        (&[0, 1, 2, 0, 2, 3, 0, 3, 4][..], Some(MaterialId(2)))
    );
    assert!(polygon.indices[9..] == [0; 15] && polygon.vertices[5..] == [Vertex::default(); 5]);
    assert_eq!(
        Polygon::drawn(&corners[..10], None).map(|full| (full.index_count, full.material)),
        Ok((24, -1))
    );
    assert_eq!(
        Polygon::undrawn(&corners[..3]).map(|bare| (bare.is_drawn(), bare.material_id())),
        Ok((false, None))
    );
    assert!(
        polygon.is_drawn()
            && Polygon::undrawn(&corners[..2]).is_err()
            && Polygon::undrawn(&corners).is_err()
    );

    assert_eq!(Material::new([b'x'; 63]).unwrap().name(), [b'x'; 63]);
    assert_eq!(
        Material { texture_name: [b'x'; 64], ..Material::new("").unwrap() }.name().len(),
        64
    );
    assert_eq!(
        [Leaf::EMPTY, Leaf::SOLID, Leaf::from_bytes([0xFE; 4])].map(Leaf::is_solid),
        [false, true, false]
    );
}

#[test]
fn a_name_reads_as_utf8_or_else_as_latin1() {
    for name in ["café".as_bytes(), b"caf\xE9"] {
        assert_eq!(Material::new(name).unwrap().name_text(), "café");
    }
}

#[test]
fn a_leaf_keeps_its_reserved_bits() {
    assert_eq!(Leaf::from_bytes([7, 0, 0, 0x80]).reserved_bits(), 0x4000_0003);
}

#[test]
fn children_follow_the_sign_rule_and_never_wrap() {
    let record = Node::new(PolygonId(5), Child::Node(NodeId(3)), Child::Leaf(LeafId(7)));
    assert_eq!(record, Node { splitter: 5, children: [3, -8] });
    assert_eq!((record.front(), record.back()), (Child::Node(NodeId(3)), Child::Leaf(LeafId(7))));
    let huge = Node::new(
        PolygonId(u32::MAX),
        Child::Node(NodeId(u32::MAX)),
        Child::Leaf(LeafId(u32::MAX)),
    );
    assert_eq!(huge, Node { splitter: i32::MAX, children: [i32::MAX, i32::MIN] });
}

#[test]
fn the_plane_is_the_sum_over_a_fan() {
    let skew = undrawn([[1.0, 2.0, 3.0], [3.0, 5.0, 4.0], [2.0, 9.0, 8.0], [-4.0, 7.0, 1.0]]);
    assert_eq!(skew.plane_normal(), [8.0 - 39.0, -9.0 - 23.0, 11.0 + 40.0]);
}

#[test]
fn a_map_knows_its_root_depth_and_bounds() {
    let (empty, room) = (Map::default(), Map::try_from(room()).unwrap());
    assert_eq!((empty.root(), empty.depth(), empty.bounds()), (Child::Leaf(LeafId(0)), 0, None));
    assert_eq!((room.root(), room.depth()), (Child::Node(NodeId(0)), 6));
    let polygon = undrawn([[1.0, -2.0, 9.0], [4.0, 5.0, 3.0], [-7.0, 0.0, 6.0]]);
    let lopsided = map_of(
        vec![node(0, EMPTY, to(1)), node(0, EMPTY, to(2)), node(0, EMPTY, SOLID)],
        vec![polygon],
    );
    assert_eq!(
        (lopsided.depth(), lopsided.bounds()),
        (3, Some(Bounds { min: [-7.0, -2.0, 3.0], max: [4.0, 5.0, 9.0] }))
    );
    assert_eq!(
        Lump::ALL.iter().map(|lump| lump.record_size()).collect::<Vec<_>>(),
        [12, 4, 380, 112]
    );
}

#[test]
fn the_tolerance_follows_the_longest_side_or_largest_coordinate() {
    let tolerance = |min, max| Bounds { min: [min, 0.0, 0.0], max: [max, 1.0, 1.0] }.tolerance();
    assert_eq!([tolerance(-3e5, 1e5), tolerance(3e5, 4e5), tolerance(-4e5, -3e5)], [4.0; 3]);
}

#[test]
fn records_are_validated_on_the_way_in() {
    let RawMap { nodes, leaves, polygons, materials, .. } = tiny();
    assert_eq!(Map::new(&nodes[..], &leaves[..], &polygons[..], &materials[..]), Ok(tiny_map()));
    let mut raw = tiny();
    raw.magic = *b"IBSP";
    assert_eq!(
        (raw.check()[0].rule(), Map::try_from(raw).unwrap_err().rule()),
        (Rule::Magic, Rule::Magic)
    );
}
