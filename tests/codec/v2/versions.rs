//! Which type opens which version.

use absp::format::Lump;
use absp::format::v2::Opacity;
use absp::{Hint, Level, Map, RawLevel, RawMap, ReadError, Rule, UpAxis, Version};
use std::io::Cursor;

use crate::records::fixtures::{EMPTY, SOLID, map_of, node, to, undrawn};
use crate::records::v2::{encode::packed, fixtures::tiny};
use crate::tiny_map;

#[test]
fn the_types_of_one_version_refuse_the_other() {
    let new = packed(&tiny());
    let Err(ReadError::Invalid(streamed)) = Map::from_reader(Cursor::new(&new)) else { panic!() };
    let mut faults = absp::check(&new);
    faults.extend([
        streamed,
        Map::from_bytes(&new).unwrap_err(),
        RawMap::salvage(&new).unwrap_err(),
    ]);
    faults.push(RawLevel::salvage(&tiny_map().to_bytes()).unwrap_err());
    assert_eq!(faults.iter().map(absp::Fault::rule).collect::<Vec<_>>(), [Rule::Version; 5]);
    assert_eq!(Lump::ALL, [Lump::Nodes, Lump::Leaves, Lump::Polygons, Lump::Materials]);
}

#[test]
fn a_level_opens_version_1_and_writes_version_2() {
    let (old, upgraded) = (tiny_map().to_bytes(), Level::upgrade(&tiny_map(), UpAxis::Z).unwrap());
    assert_eq!(Level::from_bytes(&old).unwrap(), upgraded);
    assert_eq!(Level::from_reader(Cursor::new(&old)).unwrap(), upgraded);
    assert_eq!(
        (Version::of(&upgraded.to_bytes()), upgraded.as_raw().check()),
        (Ok(Version::V2), vec![])
    );
}

#[test]
fn the_version_is_told_from_eight_bytes() {
    let of = |bytes: &[u8]| Version::of(bytes).map_err(|fault| (fault.rule(), fault.hint()));
    assert_eq!([of(b"ABSP\x01\0\0\0"), of(b"PSBA\x02\0\0\0")], [Ok(Version::V1), Ok(Version::V2)]);
    assert_eq!([of(b""), of(b"XY"), of(b"ABSP\x02\0\0")], [Ok(Version::V1); 3]);
    assert_eq!([of(b"ABSP\0\0\0\0"), of(b"ABSP\x03\0\0\0")], [Err((Rule::Version, None)); 2]);
    assert_eq!(of(b"PSBA\0\0\0\x02"), Err((Rule::Version, Some(Hint::BigEndian))));
    assert_eq!(of(b"ABSp"), Err((Rule::Magic, None)));
}

#[test]
fn a_version_has_a_number_and_its_own_records() {
    assert_eq!(format!("{} {:>2}", Version::V1, Version::V2), "1  2");
    let (old, new) = Version::V2.lumps().split_at(4);
    assert_eq!(old, Version::V1.lumps());
    assert!(new.iter().all(|&lump| Version::V1.record_size(lump).is_none()));
    assert!(new.iter().all(|&lump| Version::V2.record_size(lump) == Some(lump.record_size())));
}

#[test]
fn an_upgrade_puts_four_children_in_each_node_of_the_bvh() {
    for (polygons, root, nodes) in [(0, -1, 0), (1, 0, 1), (4, 0, 1), (5, 0, 3), (17, 0, 8)] {
        let mut map = crate::records::fixtures::tiny();
        map.polygons = [vec![map.polygons[0]; polygons], map.polygons[1..].into()].concat().into();
        map.nodes.to_mut()[1].splitter = polygons as i32;
        let level = Level::upgrade(&map.try_into().unwrap(), UpAxis::Z).unwrap();
        let raw = level.as_raw();
        assert_eq!((raw.models[0].faces, raw.bvh.len()), (root, nodes));
    }
}

#[test]
fn an_upgrade_keeps_in_the_node_each_axial_plane_that_an_f32_holds() {
    let upgraded = |corners| {
        let map = map_of(vec![node(0, EMPTY, SOLID)], vec![undrawn(corners)]);
        let level = Level::upgrade(&map, UpAxis::Z).unwrap();
        let raw = level.as_raw();
        (raw.nodes[0].plane, raw.nodes[0].distance, raw.planes.len())
    };
    for axis in 0..3 {
        let [a, b, c] = [[5.0, 0.0, 0.0], [5.0, 1.0, 0.0], [5.0, 0.0, 1.0]].map(|mut corner| {
            corner.rotate_right(axis);
            corner
        });
        assert_eq!(upgraded([a, b, c]), (-1 - axis as i32, 5.0, 0));
        assert_eq!(upgraded([c, b, a]), (-4 - axis as i32, -5.0, 0));
    }
    assert_eq!(upgraded([[5.0, 0.0, 0.0], [5.0, 1.0, 0.0], [6.0, 0.0, 1.0]]), (0, 0.0, 1));
    let (_, zero, _) = upgraded([[0.0, -2.0, -2.0], [0.0, -2.0, -1.0], [0.0, -1.0, -2.0]]);
    assert_eq!(zero.to_bits(), 0, "no zero is stored as negative");
}

#[test]
fn an_upgrade_stores_a_plane_once_for_all_the_nodes_that_split_by_it() {
    let slope = |x: f32| undrawn([[x, 0.0, 0.0], [x, 1.0, 0.0], [x + 1.0, 0.0, 1.0]]);
    let nodes = vec![node(0, to(1), to(2)), node(1, EMPTY, SOLID), node(1, SOLID, EMPTY)];
    let level = Level::upgrade(&map_of(nodes, vec![slope(0.0), slope(5.0)]), UpAxis::Z).unwrap();
    let planes: Vec<_> = level.as_raw().nodes.iter().map(|node| node.plane).collect();
    assert_eq!((planes, level.as_raw().planes.len()), (vec![0, 1, 1], 2));
}

#[test]
fn an_upgrade_blends_a_material_with_any_alpha_but_the_greatest() {
    for (alpha, opacity) in [(0, Opacity::Blended), (254, Opacity::Blended), (255, Opacity::Opaque)]
    {
        let mut map = crate::records::fixtures::tiny();
        map.materials.to_mut()[0].diffuse[3] = alpha;
        let level = Level::upgrade(&map.try_into().unwrap(), UpAxis::Z).unwrap();
        assert_eq!(level.as_raw().materials[0].flags.opacity(), opacity);
    }
}
