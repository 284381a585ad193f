//! One wrong value in a valid map is refused, at its place. Offsets here are from the specification.

use absp::format::Lump;
use absp::{Fault, Map, RawMap, ReadError, Rule, Severity};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::records::encode::{packed, with_word};
use crate::strategies::valid_map;
use absp_test_support::seeded::seeded;

/// The fault that both readers give, which `check` also lists.
fn refusal(bytes: &[u8]) -> Fault {
    let fault = Map::from_bytes(bytes).unwrap_err();
    let Err(ReadError::Invalid(streamed)) = Map::from_reader(std::io::Cursor::new(bytes)) else {
        panic!("the stream was not refused")
    };
    assert_eq!((streamed.to_string(), fault.severity()), (fault.to_string(), Severity::Error));
    assert!(absp::check(bytes).iter().any(|listed| listed.to_string() == fault.to_string()));
    fault
}

struct Corruption {
    rule: Rule,
    path: String,
    offset: usize,
    bytes: Vec<u8>,
}

fn corruptions(raw: &RawMap<'_>, pick: Index) -> Vec<Corruption> {
    let mut all = Vec::new();
    let mut add = |rule, path: String, offset, values: &[i32], width| {
        all.extend(values.iter().map(|value| Corruption {
            rule,
            path: path.clone(),
            offset,
            bytes: value.to_le_bytes()[..width].into(),
        }));
    };
    let [nodes, leaves, polygons, materials] =
        [raw.nodes.len(), raw.leaves.len(), raw.polygons.len(), raw.materials.len()]
            .map(|count| count as i32);
    add(Rule::Magic, "header.magic".into(), 0, &[0, 29], 4);
    add(Rule::Version, "header.version".into(), 4, &[0, 2, -1], 4);
    for (lump, size) in [12, 4, 380, 112].into_iter().enumerate() {
        add(
            Rule::LumpLength,
            format!("header.directory[{lump}].length"),
            12 + 8 * lump,
            &[-size, size + 1],
            4,
        );
        add(
            Rule::LumpBounds,
            format!("header.directory[{lump}].length"),
            12 + 8 * lump,
            &[i32::MAX / size * size],
            4,
        );
    }
    add(Rule::LumpBounds, "header.directory[1].offset".into(), 16, &[-1, i32::MAX], 4);
    add(Rule::LumpOverlap, "header.directory[1].offset".into(), 16, &[0, 39, 39 + 12 * nodes], 4);

    let (node, side) = (pick.index(raw.nodes.len()), pick.index(1001) % 2);
    let (child, at) = (format!("nodes[{node}].children[{side}]"), 40 + 12 * node);
    add(Rule::SplitterIndex, format!("nodes[{node}].splitter"), at, &[-1, polygons, i32::MIN], 4);
    add(
        Rule::ChildIndex,
        child.clone(),
        at + 4 + 4 * side,
        &[nodes, -leaves - 1, i32::MIN, i32::MAX],
        4,
    );
    add(Rule::SingleParent, child, at + 4 + 4 * side, &[0], 4);

    let number = pick.index(raw.polygons.len());
    let (polygon, at) =
        (&raw.polygons[number], (40 + 12 * nodes + 4 * leaves) as usize + 380 * number);
    let path = |field: &str| format!("polygons[{number}].{field}");
    add(Rule::VertexCount, path("vertex_count"), at + 368, &[-1, 0, 2, 11, i32::MAX], 4);
    add(Rule::IndexCount, path("index_count"), at + 372, &[-3, 1, 23, 27], 4);
    add(Rule::MaterialIndex, path("material"), at + 376, &[-2, materials], 4);
    let vertex = pick.index(polygon.used_vertices().len());
    for (float, name) in [
        "position[0]",
        "position[1]",
        "position[2]",
        "normal[0]",
        "normal[1]",
        "normal[2]",
        "uv[0]",
        "uv[1]",
    ]
    .iter()
    .enumerate()
    {
        add(
            Rule::VertexFinite,
            path(&format!("vertices[{vertex}].{name}")),
            at + 32 * vertex + 4 * float,
            &[0x7F80_0000, -1],
            4,
        );
    }
    if polygon.is_drawn() {
        let slot = pick.index(polygon.used_indices().len());
        add(
            Rule::IndexRange,
            path(&format!("indices[{slot}]")),
            at + 320 + 2 * slot,
            &[-1, polygon.vertex_count],
            2,
        );
    }
    all
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn each_corruption_is_refused_at_its_place(raw in valid_map(), pick: Index) {
        let valid = packed(&raw);
        for Corruption { rule, path, offset, bytes } in corruptions(&raw, pick) {
            let mut file = valid.clone();
            file[offset..offset + bytes.len()].copy_from_slice(&bytes);
            let fault = refusal(&file);
            assert_eq!((fault.rule(), fault.location().path(), fault.location().offset), (rule, path, offset as u64));
            // What reading refuses cannot be built, and so cannot be written.
            if offset >= 40 {
                assert_eq!(Map::try_from(RawMap::salvage(&file).unwrap()).unwrap_err().to_string(), fault.to_string());
            }
        }
    }

    #[test]
    fn a_subtree_that_is_cut_off_is_reported_once_at_its_top(raw in valid_map(), pick: Index) {
        let links = raw.nodes.iter().enumerate().flat_map(|(node, record)| [0, 1].map(|side| (44 + 12 * node + 4 * side, record.children[side])));
        let links: Vec<_> = links.filter(|link| link.1 >= 0).collect();
        prop_assume!(!links.is_empty());
        let (offset, top) = *pick.get(&links);
        let file = with_word(&packed(&raw), offset, -1);
        let fault = refusal(&file);
        assert_eq!((fault.rule(), fault.location().lump, fault.location().record), (Rule::Reachable, Some(Lump::Nodes), Some(top as usize)));
        assert_eq!(absp::check(&file).iter().filter(|fault| fault.severity() == Severity::Error).count(), 1);
    }
}

#[test]
fn every_truncation_is_refused() {
    let bytes = crate::tiny_map().to_bytes();
    for length in 0..bytes.len() {
        assert_eq!(
            refusal(&bytes[..length]).rule(),
            if length < 40 { Rule::HeaderSize } else { Rule::LumpBounds },
            "{length}"
        );
    }
    assert_eq!(
        [&b"ABS?"[..], b"ABSP\x02\0\0", b"ABSP\x02\0\0\0"].map(|bytes| refusal(bytes).rule()),
        [Rule::Magic, Rule::HeaderSize, Rule::Version]
    );
}

#[test]
fn a_node_that_is_its_own_child_is_not_reachable() {
    let mut raw = crate::records::fixtures::tiny();
    (raw.nodes.to_mut()[0].children[0], raw.nodes.to_mut()[1].children[1]) = (-1, 1);
    assert_eq!(crate::faults_of(&raw), [(Rule::Reachable, "nodes[1]".into())]);
}

#[test]
fn two_bad_floats_do_not_cancel() {
    let mut raw = crate::records::fixtures::tiny();
    raw.polygons.to_mut()[0].vertices[1].uv = [f32::NAN; 2];
    assert_eq!(
        crate::faults_of(&raw).iter().map(|fault| fault.0).collect::<Vec<_>>(),
        [Rule::VertexFinite; 2]
    );
}
