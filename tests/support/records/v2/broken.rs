//! For each rule, files that break it and no other.

use absp::format::Vertex;
use absp::format::v2::{Blob, BvhNode, Leaf, Node, Plane, Span};
use absp::{Bounds, ContentFlags, RawLevel, Rule};

use super::super::encode::with_word;
use super::encode::{packed, reversed};
use super::fixtures::{clusters, complete, empty, tiny};

type Case = (Rule, &'static str, Vec<u8>);

fn edit_of(mut raw: RawLevel<'static>, edit: impl FnOnce(&mut RawLevel<'static>)) -> Vec<u8> {
    edit(&mut raw);
    packed(&raw)
}

fn edited(edit: impl FnOnce(&mut RawLevel<'static>)) -> Vec<u8> {
    edit_of(complete(), edit)
}

/// The nine clusters, with another row for the last. There is room for four bytes.
fn with_row(row: &[u8]) -> Vec<u8> {
    edit_of(clusters(), |raw| {
        let blob = &mut raw.clusters.to_mut()[8].visible;
        blob.length = row.len() as u32;
        raw.bytes.to_mut()[blob.range()].copy_from_slice(row);
    })
}

/// Each with a name that starts with the rule's id.
pub fn broken_files() -> Vec<(Rule, String, Vec<u8>)> {
    let cases = [container(), numbers(), ranges(), references(), trees(), warnings()].concat();
    cases
        .into_iter()
        .map(|(rule, variant, bytes)| (rule, format!("{rule}{variant}"), bytes))
        .collect()
}

fn container() -> Vec<Case> {
    let file = packed(&complete());
    let big_endian = file.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    vec![
        (Rule::Magic, "", edited(|raw| raw.magic = *b"absp")),
        (Rule::Magic, "-four-bytes", b"absp".to_vec()),
        (Rule::Version, "", with_word(&file, 4, 3)),
        (Rule::Version, "-big-endian", big_endian),
        (Rule::Version, "-eight-bytes", with_word(&file[..8], 4, 3)),
        (Rule::HeaderSize, "", file[..135].to_vec()),
        (Rule::HeaderSize, "-no-directory", file[..8].to_vec()),
        (Rule::HeaderSize, "-three-bytes", b"abs".to_vec()),
        (Rule::HeaderSize, "-seven-bytes", b"ABSP\x03\0\0".to_vec()),
        (Rule::LumpLength, "", with_word(&file, 12, 24)),
        (Rule::LumpLength, "-negative", with_word(&file, 12, -20)),
        (Rule::LumpLength, "-bytes", edited(|raw| _ = raw.bytes.to_mut().pop())),
        (Rule::LumpBounds, "", file[..file.len() - 1].to_vec()),
        (Rule::LumpBounds, "-negative", with_word(&file, 8, -4)),
        (Rule::LumpBounds, "-overflow", with_word(&file, 8, i32::MAX)),
        (Rule::LumpOverlap, "", with_word(&file, 16, 215)),
        (Rule::LumpOverlap, "-header", with_word(&file, 8, 135)),
        (Rule::World, "", edit_of(empty(), |raw| raw.models.to_mut().clear())),
        (Rule::OneSettings, "", edit_of(empty(), |raw| raw.settings.to_mut().clear())),
        (
            Rule::OneSettings,
            "-two",
            edit_of(empty(), |raw| raw.settings.to_mut().extend_from_within(..)),
        ),
    ]
}

fn numbers() -> Vec<Case> {
    let plane =
        |normal, distance| edited(|raw| raw.planes.to_mut()[0] = Plane { normal, distance });
    vec![
        (Rule::VertexFinite, "", edited(|raw| raw.vertices.to_mut()[1].position[2] = f32::NAN)),
        (
            Rule::VertexFinite,
            "-normal",
            edited(|raw| raw.vertices.to_mut()[4].normal[0] = f32::NAN),
        ),
        (Rule::VertexFinite, "-uv", edited(|raw| raw.vertices.to_mut()[9].uv[1] = f32::INFINITY)),
        (Rule::NumberFinite, "", edited(|raw| raw.nodes.to_mut()[0].distance = f32::NAN)),
        (
            Rule::NumberFinite,
            "-unused-distance",
            edited(|raw| raw.nodes.to_mut()[1].distance = f32::INFINITY),
        ),
        (
            Rule::NumberFinite,
            "-empty-slot",
            edited(|raw| raw.bvh.to_mut()[0].min_y[3] = f32::INFINITY),
        ),
        (
            Rule::NumberFinite,
            "-bvh-max",
            edited(|raw| raw.bvh.to_mut()[2].max_z[0] = f32::INFINITY),
        ),
        (
            Rule::NumberFinite,
            "-model-bounds",
            edited(|raw| raw.models.to_mut()[1].bounds.min[1] = f32::NEG_INFINITY),
        ),
        (Rule::NumberFinite, "-origin", edited(|raw| raw.models.to_mut()[1].origin[2] = f32::NAN)),
        (
            Rule::NumberFinite,
            "-cluster",
            edited(|raw| raw.clusters.to_mut()[1].bounds.max[0] = f32::NEG_INFINITY),
        ),
        (Rule::PlaneRange, "", plane([0.0; 3], 0.0)),
        (Rule::PlaneRange, "-short", plane([1e-100_f64.next_down(); 3], 0.0)),
        (Rule::PlaneRange, "-long", plane([1.0, -1e100_f64.next_up(), 0.0], 0.0)),
        (Rule::PlaneRange, "-nan", plane([1.0, f64::NAN, 0.0], 0.0)),
        (Rule::PlaneRange, "-distance", plane([1.0; 3], 1e150_f64.next_up())),
        (Rule::PlaneRange, "-distance-negative", plane([1.0; 3], -1e150_f64.next_up())),
        (Rule::PlaneRange, "-distance-nan", plane([1.0; 3], f64::NAN)),
        (Rule::BoundsOrder, "", edited(|raw| raw.models.to_mut()[0].bounds.max[1] = -1.0)),
        (
            Rule::BoundsOrder,
            "-cluster",
            edited(|raw| raw.clusters.to_mut()[0].bounds.min[0] = 4.0_f32.next_up()),
        ),
    ]
}

fn ranges() -> Vec<Case> {
    vec![
        (Rule::RangeBounds, "", edited(|raw| raw.polygons.to_mut()[2].triangles.count = 2)),
        (
            Rule::RangeBounds,
            "-empty",
            edited(|raw| raw.entities.to_mut()[1].pairs = Span { start: 3, count: 0 }),
        ),
        (
            Rule::RangeBounds,
            "-overflow",
            edited(|raw| raw.models.to_mut()[1].polygons.count = u32::MAX),
        ),
        (Rule::RangeBounds, "-cluster", edited(|raw| raw.clusters.to_mut()[1].polygons.count = 2)),
        (Rule::RangeBounds, "-blob", edited(|raw| raw.extensions.to_mut()[0].data.length = 5)),
        (
            Rule::RangeBounds,
            "-material",
            edited(|raw| raw.materials.to_mut()[0].image.length = u32::MAX),
        ),
        (Rule::RangeOrder, "", edited(|raw| raw.polygons.to_mut()[1].triangles.start = 1)),
        (Rule::RangeOrder, "-model", edited(|raw| raw.models.to_mut()[1].polygons.start = 1)),
        (Rule::RangeOrder, "-cluster", edited(|raw| raw.clusters.to_mut()[1].polygons.start = 1)),
        (
            Rule::RangeOrder,
            "-empty",
            edited(|raw| raw.entities.to_mut()[1].pairs = Span::default()),
        ),
        (
            Rule::RangeOrder,
            "-shared-key",
            edited(|raw| raw.pairs.to_mut()[1].key = raw.pairs[0].key),
        ),
        (
            Rule::RangeOrder,
            "-shared-row",
            edited(|raw| raw.clusters.to_mut()[1].visible = raw.clusters[0].visible),
        ),
        (
            Rule::RangeOrder,
            "-across-lumps",
            edited(|raw| raw.extensions.to_mut()[0].name = raw.materials[0].name),
        ),
        (Rule::BlobAlignment, "", edited(|raw| raw.pairs.to_mut()[0].value.start -= 1)),
        (
            Rule::BlobAlignment,
            "-empty",
            edited(|raw| raw.pairs.to_mut()[0].value = Blob { start: 22, length: 0 }),
        ),
        (Rule::VisibleRow, "", with_row(&[1])),
        (Rule::VisibleRow, "-empty", with_row(&[])),
        (Rule::VisibleRow, "-long", with_row(&[0, 3])),
        (Rule::VisibleRow, "-spare-bit", with_row(&[0, 1, 2])),
        (Rule::VisibleRow, "-no-count", with_row(&[1, 0])),
        (Rule::VisibleRow, "-count-of-zero", with_row(&[0, 0, 1, 1])),
    ]
}

fn references() -> Vec<Case> {
    vec![
        (Rule::PlaneIndex, "", edited(|raw| raw.nodes.to_mut()[1].plane = 1)),
        (Rule::PlaneIndex, "-negative", edited(|raw| raw.nodes.to_mut()[0].plane = -7)),
        (Rule::ClusterIndex, "", edited(|raw| raw.leaves.to_mut()[4].cluster = 2)),
        (Rule::ClusterIndex, "-negative", edited(|raw| raw.leaves.to_mut()[0].cluster = -2)),
        (Rule::MaterialIndex, "", edited(|raw| raw.polygons.to_mut()[0].material = 1)),
        (Rule::MaterialIndex, "-negative", edited(|raw| raw.polygons.to_mut()[1].material = -3)),
        (Rule::IndexRange, "", edited(|raw| raw.triangles.to_mut()[3].corners[2] = 10)),
        (
            Rule::IndexRange,
            "-highest",
            edited(|raw| raw.triangles.to_mut()[0].corners[0] = u32::MAX),
        ),
        (Rule::ModelIndex, "", edited(|raw| raw.entities.to_mut()[1].model = 2)),
        (Rule::ModelIndex, "-negative", edited(|raw| raw.entities.to_mut()[0].model = -2)),
        (Rule::SingleOwner, "", edited(|raw| raw.entities.to_mut()[1].model = 0)),
        (Rule::PolygonIndex, "", edited(|raw| raw.cluster_polygons.to_mut()[0] = 3)),
        (Rule::PolygonIndex, "-other-model", edited(|raw| raw.cluster_polygons.to_mut()[2] = 2)),
    ]
}

fn trees() -> Vec<Case> {
    let spare = Node { plane: -1, distance: 0.0, children: [-1; 2], contents: ContentFlags::NONE };
    vec![
        (Rule::ChildIndex, "", edited(|raw| raw.nodes.to_mut()[1].children[0] = 4)),
        (Rule::ChildIndex, "-leaf", edited(|raw| raw.nodes.to_mut()[1].children[0] = -6)),
        (Rule::ChildIndex, "-lowest", edited(|raw| raw.nodes.to_mut()[1].children[0] = i32::MIN)),
        (Rule::ChildIndex, "-root", edit_of(empty(), |raw| raw.models.to_mut()[0].root = 0)),
        (
            Rule::ChildIndex,
            "-cluster-root",
            edit_of(empty(), |raw| raw.settings.to_mut()[0].cluster_root = -2),
        ),
        (Rule::ChildIndex, "-faces", edit_of(empty(), |raw| raw.models.to_mut()[0].faces = 0)),
        (Rule::ChildIndex, "-sheets", edited(|raw| raw.models.to_mut()[1].sheets = 3)),
        (Rule::ChildIndex, "-sheets-negative", edited(|raw| raw.models.to_mut()[1].sheets = -2)),
        (Rule::ChildIndex, "-bvh", edited(|raw| raw.bvh.to_mut()[0].children[3] = 3)),
        (Rule::ChildIndex, "-bvh-polygon", edited(|raw| raw.bvh.to_mut()[0].children[1] = -4)),
        (Rule::ChildOrder, "", edited(|raw| raw.nodes.to_mut()[1].children[0] = 1)),
        (Rule::ChildOrder, "-bvh", edited(|raw| raw.bvh.to_mut()[2].children[1] = 1)),
        (
            Rule::SingleParent,
            "",
            edit_of(tiny(), |raw| {
                raw.nodes.to_mut()[0] = Node { children: [1; 2], ..raw.nodes[1] };
            }),
        ),
        (
            Rule::SingleParent,
            "-root",
            edit_of(tiny(), |raw| raw.settings.to_mut()[0].cluster_root = 0),
        ),
        (Rule::SingleParent, "-bvh", edited(|raw| raw.models.to_mut()[1].sheets = 1)),
        (Rule::SingleParent, "-polygon", edited(|raw| raw.bvh.to_mut()[2].children[1] = -1)),
        (Rule::Reachable, "", edited(|raw| raw.nodes.to_mut().push(spare))),
        (Rule::Reachable, "-bvh", edited(|raw| raw.bvh.to_mut().push(BvhNode::default()))),
        (
            Rule::NodeContents,
            "",
            edited(|raw| raw.nodes.to_mut()[0].contents = ContentFlags::SOLID),
        ),
        (
            Rule::NodeContents,
            "-reserved-bit",
            edited(|raw| raw.nodes.to_mut()[3].contents = ContentFlags::from_bits(1 << 9)),
        ),
    ]
}

/// Each is [`tiny`] or [`complete`], with its tree and its extension as they were.
fn warnings() -> Vec<Case> {
    let edited = |edit: fn(&mut RawLevel<'static>)| edit_of(tiny(), edit);
    vec![
        (Rule::BvhCover, "", edited(|raw| raw.bvh.to_mut()[0].max_x[0] = 4.0_f32.next_down())),
        (Rule::BvhCover, "-bounds", edited(|raw| raw.models.to_mut()[0].bounds.min[1] = 1.0)),
        (Rule::BvhCover, "-unlisted", edited(|raw| raw.bvh.to_mut()[0].children[0] = 0)),
        (
            Rule::BvhCover,
            "-sheet-among-faces",
            edited(|raw| raw.polygons.to_mut()[0].sheet = ContentFlags::LADDER),
        ),
        (
            Rule::BvhCover,
            "-outer-box",
            edited(|raw| {
                let bvh = raw.bvh.to_mut();
                bvh.push(bvh[0]);
                (bvh[0].children[0], bvh[0].max_y[0]) = (1, 1.0);
            }),
        ),
        (
            Rule::BvhCover,
            "-sheet-unlisted",
            edit_of(complete(), |raw| raw.bvh.to_mut()[1].children[0] = 0),
        ),
        (
            Rule::BvhCover,
            "-undrawn-among-sheets",
            edit_of(complete(), |raw| raw.polygons.to_mut()[1].sheet = ContentFlags::NONE),
        ),
        (
            Rule::BvhCover,
            "-second-model",
            edit_of(complete(), |raw| raw.bvh.to_mut()[2].min_x[0] = 5.0_f32.next_up()),
        ),
        (
            Rule::BvhCover,
            "-wrong-model",
            edit_of(complete(), |raw| {
                let models = raw.models.to_mut();
                (models[0].faces, models[1].faces) = (2, 0);
                models
                    .iter_mut()
                    .for_each(|model| model.bounds = Bounds { min: [0.0; 3], max: [6.0; 3] });
            }),
        ),
        (
            Rule::UnusedRecord,
            "",
            edited(|raw| raw.leaves.to_mut().extend([Leaf::of(ContentFlags::SKY); 2])),
        ),
        (Rule::UnusedRecord, "-polygon", edited(|raw| raw.models.to_mut()[0].polygons.count = 0)),
        (Rule::UnusedRecord, "-material", edited(|raw| raw.polygons.to_mut()[0].material = -1)),
        (
            Rule::UnusedRecord,
            "-plane",
            edited(|raw| {
                raw.planes.to_mut().push(Plane { normal: [1e-100, 0.0, 0.0], distance: -1e150 });
                raw.planes.to_mut().push(Plane { normal: [-1e100; 3], distance: 1e150 });
            }),
        ),
        (
            Rule::UnusedRecord,
            "-vertex",
            edited(|raw| raw.vertices.to_mut().push(Vertex::default())),
        ),
        (
            Rule::UnusedRecord,
            "-triangle",
            edited(|raw| raw.triangles.to_mut().extend_from_within(..1)),
        ),
        (
            Rule::UnusedRecord,
            "-cluster-polygon",
            edited(|raw| raw.cluster_polygons.to_mut().push(0)),
        ),
        (Rule::UnusedRecord, "-pair", edited(|raw| raw.entities.to_mut()[0].pairs.count = 0)),
        (
            Rule::UnusedRecord,
            "-gap-between-spans",
            edit_of(complete(), |raw| raw.polygons.to_mut()[0].triangles.count = 1),
        ),
        (Rule::StrayBytes, "", [packed(&tiny()), vec![0; 4]].concat()),
        (Rule::StrayBytes, "-unaligned", reversed(&tiny(), 1)),
    ]
}
