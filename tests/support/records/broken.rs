//! For each rule, files that break it and no other.

use absp::format::{Leaf, Material};
use absp::{RawMap, Rule};

use super::encode::{packed, placed, with_word};
use super::fixtures::{EMPTY, SOLID, node, tiny, to, undrawn};

fn edited(edit: impl FnOnce(&mut RawMap<'static>)) -> Vec<u8> {
    let mut raw = tiny();
    edit(&mut raw);
    packed(&raw)
}

/// Each with a name that starts with the rule's id.
pub fn broken_files() -> Vec<(Rule, String, Vec<u8>)> {
    let file = packed(&tiny());
    let big_endian = file.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    let three_lumps =
        [&b"ABSP"[..], &[1, 32, 0, 32, 4, 36, 0, 0].map(i32::to_le_bytes).concat()].concat();
    let star =
        [[0.0, 0.0, 0.0], [4.0, 3.0, 0.0], [-1.0, 3.0, 0.0], [3.0, 0.0, 0.0], [1.5, 5.0, 0.0]];
    let cases = [
        (Rule::Magic, "", edited(|raw| raw.magic = *b"absp")),
        (Rule::Magic, "-of-quake-3", edited(|raw| raw.magic = *b"IBSP")),
        (Rule::Version, "", with_word(&file, 4, 3)),
        (Rule::Version, "-big-endian", big_endian),
        (Rule::HeaderSize, "", file[..39].to_vec()),
        (Rule::HeaderSize, "-three-lumps", three_lumps),
        (Rule::LumpLength, "", with_word(&file, 12, 20)),
        (Rule::LumpLength, "-negative", with_word(&file, 12, -12)),
        (Rule::LumpLength, "-byte-leaves", with_word(&file, 20, 2)),
        (Rule::LumpBounds, "", file[..file.len() - 1].to_vec()),
        (Rule::LumpBounds, "-negative", with_word(&file, 8, -4)),
        (Rule::LumpBounds, "-overflow", with_word(&file, 8, i32::MAX)),
        (Rule::LumpOverlap, "", with_word(&file, 16, 60)),
        (Rule::LumpOverlap, "-header", with_word(&file, 8, 36)),
        (Rule::Root, "", packed(&RawMap::default())),
        (
            Rule::SplitterIndex,
            "",
            edited(|raw| (raw.nodes.to_mut()[1].splitter, _) = (1, raw.polygons.to_mut().pop())),
        ),
        (
            Rule::SplitterIndex,
            "-negative",
            edited(|raw| (raw.nodes.to_mut()[1].splitter, _) = (-1, raw.polygons.to_mut().pop())),
        ),
        (
            Rule::SplitterPlane,
            "",
            edited(|raw| raw.polygons.to_mut()[1].vertices[2].position = [4.0, 0.0, 1.0]),
        ),
        (Rule::ChildIndex, "", edited(|raw| raw.nodes.to_mut()[1].children[1] = 2)),
        (Rule::ChildIndex, "-leaf", edited(|raw| raw.nodes.to_mut()[1].children[1] = -3)),
        (Rule::ChildIndex, "-lowest", edited(|raw| raw.nodes.to_mut()[1].children[1] = i32::MIN)),
        (Rule::SingleParent, "", edited(|raw| raw.nodes.to_mut()[0].children[1] = 1)),
        (Rule::SingleParent, "-root", edited(|raw| raw.nodes.to_mut()[1].children[1] = 0)),
        (Rule::Reachable, "", edited(|raw| raw.nodes.to_mut().push(node(0, EMPTY, SOLID)))),
        (
            Rule::Reachable,
            "-cycle",
            edited(|raw| raw.nodes.to_mut().extend([node(0, to(3), SOLID), node(0, EMPTY, to(2))])),
        ),
        (Rule::VertexCount, "", edited(|raw| raw.polygons.to_mut()[0].vertex_count = 11)),
        (Rule::VertexCount, "-two", edited(|raw| raw.polygons.to_mut()[0].vertex_count = 2)),
        (
            Rule::VertexFinite,
            "",
            edited(|raw| raw.polygons.to_mut()[0].vertices[1].position[2] = f32::NAN),
        ),
        (
            Rule::VertexFinite,
            "-uv",
            edited(|raw| raw.polygons.to_mut()[0].vertices[3].uv[1] = f32::INFINITY),
        ),
        (Rule::IndexCount, "", edited(|raw| raw.polygons.to_mut()[0].index_count = 4)),
        (Rule::IndexCount, "-too-many", edited(|raw| raw.polygons.to_mut()[0].index_count = 27)),
        (Rule::IndexRange, "", edited(|raw| raw.polygons.to_mut()[0].indices[5] = 4)),
        (Rule::IndexRange, "-negative", edited(|raw| raw.polygons.to_mut()[0].indices[0] = -1)),
        (Rule::MaterialIndex, "", edited(|raw| raw.polygons.to_mut()[1].material = 1)),
        (Rule::MaterialIndex, "-negative", edited(|raw| raw.polygons.to_mut()[1].material = -2)),
        (
            Rule::PolygonFlat,
            "",
            edited(|raw| raw.polygons.to_mut()[0].vertices[2].position[2] = 0.5),
        ),
        (
            Rule::PolygonConvex,
            "",
            edited(|raw| raw.polygons.to_mut()[0].vertices[2].position = [1.0, 1.5, 0.0]),
        ),
        (Rule::PolygonConvex, "-star", edited(|raw| raw.polygons.to_mut()[1] = undrawn(star))),
        (Rule::ColourRange, "", edited(|raw| raw.materials.to_mut()[0].specular[1] = 256)),
        (Rule::UnusedRecord, "", edited(|raw| raw.leaves.to_mut().extend([Leaf::SOLID; 2]))),
        (
            Rule::UnusedRecord,
            "-material",
            edited(|raw| raw.materials.to_mut().push(Material::new("spare").unwrap())),
        ),
        (Rule::StrayBytes, "", [&file[..], &[0; 4]].concat()),
        (Rule::StrayBytes, "-reordered", placed(&tiny(), [3, 1, 0, 2], [1, 0, 2, 0])),
    ];
    cases
        .into_iter()
        .map(|(rule, variant, bytes)| (rule, format!("{rule}{variant}"), bytes))
        .collect()
}
