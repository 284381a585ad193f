//! Generated from the declarations in `src/format` by `spec/generator`. Do not edit.

use super::layout::{Field, Kind, Layout, Record, Repeat};
use crate::container::Untyped;
use crate::format::{self, Version};

pub fn layout_of(version: Version) -> &'static Layout {
    match version {
        Version::V1 => &V1,
        Version::V2 => &V2,
    }
}

pub static EXTENSIONS: &[&Layout] = &[&IMAGES, &COLOURS, &MATERIAL_KEYS, &LIGHT];

static V1: Layout = Layout { untyped: Untyped::of::<format::v1::RawMap<'_>>(), header: &V1_HEADER, lumps: &[
    Kind::Record(&V1_NODE),
    Kind::Record(&V1_LEAF),
    Kind::Record(&V1_POLYGON),
    Kind::Record(&V1_MATERIAL),
] };

static V1_DIR_ENTRY: Record = Record { size: 8, is_linked: false, fields: &[
    Field { name: "offset", offset: 0, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "length", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
] };

static V1_HEADER: Record = Record { size: 40, is_linked: false, fields: &[
    Field { name: "magic", offset: 0, kind: Kind::Text(4), repeat: Repeat::Once },
    Field { name: "version", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "directory", offset: 8, kind: Kind::Record(&V1_DIR_ENTRY), repeat: Repeat::Times(4) },
] };

static V1_NODE: Record = Record { size: 12, is_linked: true, fields: &[
    Field { name: "splitter", offset: 0, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "children", offset: 4, kind: Kind::I32, repeat: Repeat::Times(2) },
] };

static V1_LEAF: Record = Record { size: 4, is_linked: true, fields: &[
    Field { name: "solid", offset: 0, kind: Kind::Bits { shift: 0, width: 1 }, repeat: Repeat::Once },
    Field { name: "reserved", offset: 0, kind: Kind::Bits { shift: 1, width: 31 }, repeat: Repeat::Once },
] };

static V1_VERTEX: Record = Record { size: 32, is_linked: false, fields: &[
    Field { name: "position", offset: 0, kind: Kind::F32, repeat: Repeat::Times(3) },
    Field { name: "normal", offset: 12, kind: Kind::F32, repeat: Repeat::Times(3) },
    Field { name: "uv", offset: 24, kind: Kind::F32, repeat: Repeat::Times(2) },
] };

static V1_POLYGON: Record = Record { size: 380, is_linked: true, fields: &[
    Field { name: "vertices", offset: 0, kind: Kind::Record(&V1_VERTEX), repeat: Repeat::Slots(10, "vertex_count") },
    Field { name: "indices", offset: 320, kind: Kind::I16, repeat: Repeat::Slots(24, "index_count") },
    Field { name: "vertex_count", offset: 368, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "index_count", offset: 372, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "material", offset: 376, kind: Kind::I32, repeat: Repeat::Once },
] };

static V1_MATERIAL: Record = Record { size: 112, is_linked: false, fields: &[
    Field { name: "diffuse", offset: 0, kind: Kind::I32, repeat: Repeat::Times(4) },
    Field { name: "ambient", offset: 16, kind: Kind::I32, repeat: Repeat::Times(4) },
    Field { name: "specular", offset: 32, kind: Kind::I32, repeat: Repeat::Times(4) },
    Field { name: "texture_name", offset: 48, kind: Kind::Text(64), repeat: Repeat::Once },
] };

static V2: Layout = Layout { untyped: Untyped::of::<format::v2::RawLevel<'_>>(), header: &V2_HEADER, lumps: &[
    Kind::Record(&V2_NODE),
    Kind::Record(&V2_LEAF),
    Kind::Record(&V2_POLYGON),
    Kind::Record(&V2_MATERIAL),
    Kind::Record(&V2_PLANE),
    Kind::Record(&V2_VERTEX),
    Kind::Record(&V2_TRIANGLE),
    Kind::Record(&V2_BVH_NODE),
    Kind::Record(&V2_MODEL),
    Kind::Record(&V2_ENTITY),
    Kind::Record(&V2_PAIR),
    Kind::Record(&V2_CLUSTER),
    Kind::U32,
    Kind::Record(&V2_EXTENSION),
    Kind::Record(&V2_SETTINGS),
    Kind::U8,
] };

static V2_DIR_ENTRY: Record = Record { size: 8, is_linked: false, fields: &[
    Field { name: "offset", offset: 0, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "length", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
] };

static V2_HEADER: Record = Record { size: 136, is_linked: false, fields: &[
    Field { name: "magic", offset: 0, kind: Kind::Text(4), repeat: Repeat::Once },
    Field { name: "version", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "directory", offset: 8, kind: Kind::Record(&V2_DIR_ENTRY), repeat: Repeat::Times(16) },
] };

static V2_CONTENT_FLAGS: Record = Record { size: 4, is_linked: false, fields: &[
    Field { name: "solid", offset: 0, kind: Kind::Bits { shift: 0, width: 1 }, repeat: Repeat::Once },
    Field { name: "window", offset: 0, kind: Kind::Bits { shift: 1, width: 1 }, repeat: Repeat::Once },
    Field { name: "clip", offset: 0, kind: Kind::Bits { shift: 2, width: 1 }, repeat: Repeat::Once },
    Field { name: "sky", offset: 0, kind: Kind::Bits { shift: 3, width: 1 }, repeat: Repeat::Once },
    Field { name: "water", offset: 0, kind: Kind::Bits { shift: 4, width: 1 }, repeat: Repeat::Once },
    Field { name: "slime", offset: 0, kind: Kind::Bits { shift: 5, width: 1 }, repeat: Repeat::Once },
    Field { name: "lava", offset: 0, kind: Kind::Bits { shift: 6, width: 1 }, repeat: Repeat::Once },
    Field { name: "ladder", offset: 0, kind: Kind::Bits { shift: 7, width: 1 }, repeat: Repeat::Once },
    Field { name: "trigger", offset: 0, kind: Kind::Bits { shift: 8, width: 1 }, repeat: Repeat::Once },
    Field { name: "reserved", offset: 0, kind: Kind::Bits { shift: 9, width: 7 }, repeat: Repeat::Once },
    Field { name: "game", offset: 0, kind: Kind::Bits { shift: 16, width: 16 }, repeat: Repeat::Once },
] };

static V2_NODE: Record = Record { size: 20, is_linked: true, fields: &[
    Field { name: "plane", offset: 0, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "distance", offset: 4, kind: Kind::F32, repeat: Repeat::Once },
    Field { name: "children", offset: 8, kind: Kind::I32, repeat: Repeat::Times(2) },
    Field { name: "contents", offset: 16, kind: Kind::Flags(&V2_CONTENT_FLAGS), repeat: Repeat::Once },
] };

static V2_LEAF: Record = Record { size: 8, is_linked: true, fields: &[
    Field { name: "contents", offset: 0, kind: Kind::Flags(&V2_CONTENT_FLAGS), repeat: Repeat::Once },
    Field { name: "cluster", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
] };

static V2_SPAN: Record = Record { size: 8, is_linked: false, fields: &[
    Field { name: "start", offset: 0, kind: Kind::U32, repeat: Repeat::Once },
    Field { name: "count", offset: 4, kind: Kind::U32, repeat: Repeat::Once },
] };

static V2_POLYGON: Record = Record { size: 16, is_linked: true, fields: &[
    Field { name: "triangles", offset: 0, kind: Kind::Record(&V2_SPAN), repeat: Repeat::Once },
    Field { name: "material", offset: 8, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "sheet", offset: 12, kind: Kind::Flags(&V2_CONTENT_FLAGS), repeat: Repeat::Once },
] };

static V2_BLOB: Record = Record { size: 8, is_linked: false, fields: &[
    Field { name: "start", offset: 0, kind: Kind::U32, repeat: Repeat::Once },
    Field { name: "length", offset: 4, kind: Kind::U32, repeat: Repeat::Once },
] };

static V2_MATERIAL_FLAGS: Record = Record { size: 4, is_linked: false, fields: &[
    Field { name: "cut_out", offset: 0, kind: Kind::Bits { shift: 0, width: 1 }, repeat: Repeat::Once },
    Field { name: "blended", offset: 0, kind: Kind::Bits { shift: 1, width: 1 }, repeat: Repeat::Once },
    Field { name: "two_sided", offset: 0, kind: Kind::Bits { shift: 2, width: 1 }, repeat: Repeat::Once },
    Field { name: "sky", offset: 0, kind: Kind::Bits { shift: 3, width: 1 }, repeat: Repeat::Once },
    Field { name: "reserved", offset: 0, kind: Kind::Bits { shift: 4, width: 28 }, repeat: Repeat::Once },
] };

static V2_MATERIAL: Record = Record { size: 32, is_linked: false, fields: &[
    Field { name: "name", offset: 0, kind: Kind::Blob(&V2_BLOB), repeat: Repeat::Once },
    Field { name: "image", offset: 8, kind: Kind::Blob(&V2_BLOB), repeat: Repeat::Once },
    Field { name: "diffuse", offset: 16, kind: Kind::U8, repeat: Repeat::Times(4) },
    Field { name: "ambient", offset: 20, kind: Kind::U8, repeat: Repeat::Times(4) },
    Field { name: "specular", offset: 24, kind: Kind::U8, repeat: Repeat::Times(4) },
    Field { name: "flags", offset: 28, kind: Kind::Flags(&V2_MATERIAL_FLAGS), repeat: Repeat::Once },
] };

static V2_PLANE: Record = Record { size: 32, is_linked: false, fields: &[
    Field { name: "normal", offset: 0, kind: Kind::F64, repeat: Repeat::Times(3) },
    Field { name: "distance", offset: 24, kind: Kind::F64, repeat: Repeat::Once },
] };

static V2_VERTEX: Record = Record { size: 32, is_linked: false, fields: &[
    Field { name: "position", offset: 0, kind: Kind::F32, repeat: Repeat::Times(3) },
    Field { name: "normal", offset: 12, kind: Kind::F32, repeat: Repeat::Times(3) },
    Field { name: "uv", offset: 24, kind: Kind::F32, repeat: Repeat::Times(2) },
] };

static V2_TRIANGLE: Record = Record { size: 12, is_linked: false, fields: &[
    Field { name: "corners", offset: 0, kind: Kind::U32, repeat: Repeat::Times(3) },
] };

static V2_BVH_NODE: Record = Record { size: 112, is_linked: true, fields: &[
    Field { name: "min_x", offset: 0, kind: Kind::F32, repeat: Repeat::Times(4) },
    Field { name: "min_y", offset: 16, kind: Kind::F32, repeat: Repeat::Times(4) },
    Field { name: "min_z", offset: 32, kind: Kind::F32, repeat: Repeat::Times(4) },
    Field { name: "max_x", offset: 48, kind: Kind::F32, repeat: Repeat::Times(4) },
    Field { name: "max_y", offset: 64, kind: Kind::F32, repeat: Repeat::Times(4) },
    Field { name: "max_z", offset: 80, kind: Kind::F32, repeat: Repeat::Times(4) },
    Field { name: "children", offset: 96, kind: Kind::I32, repeat: Repeat::Times(4) },
] };

static V2_BOUNDS: Record = Record { size: 24, is_linked: false, fields: &[
    Field { name: "min", offset: 0, kind: Kind::F32, repeat: Repeat::Times(3) },
    Field { name: "max", offset: 12, kind: Kind::F32, repeat: Repeat::Times(3) },
] };

static V2_MODEL: Record = Record { size: 56, is_linked: true, fields: &[
    Field { name: "root", offset: 0, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "polygons", offset: 4, kind: Kind::Record(&V2_SPAN), repeat: Repeat::Once },
    Field { name: "faces", offset: 12, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "sheets", offset: 16, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "bounds", offset: 20, kind: Kind::Record(&V2_BOUNDS), repeat: Repeat::Once },
    Field { name: "origin", offset: 44, kind: Kind::F32, repeat: Repeat::Times(3) },
] };

static V2_ENTITY: Record = Record { size: 12, is_linked: false, fields: &[
    Field { name: "pairs", offset: 0, kind: Kind::Record(&V2_SPAN), repeat: Repeat::Once },
    Field { name: "model", offset: 8, kind: Kind::I32, repeat: Repeat::Once },
] };

static V2_PAIR: Record = Record { size: 16, is_linked: false, fields: &[
    Field { name: "key", offset: 0, kind: Kind::Blob(&V2_BLOB), repeat: Repeat::Once },
    Field { name: "value", offset: 8, kind: Kind::Blob(&V2_BLOB), repeat: Repeat::Once },
] };

static V2_CLUSTER: Record = Record { size: 40, is_linked: false, fields: &[
    Field { name: "bounds", offset: 0, kind: Kind::Record(&V2_BOUNDS), repeat: Repeat::Once },
    Field { name: "polygons", offset: 24, kind: Kind::Record(&V2_SPAN), repeat: Repeat::Once },
    Field { name: "visible", offset: 32, kind: Kind::Blob(&V2_BLOB), repeat: Repeat::Once },
] };

static V2_EXTENSION: Record = Record { size: 16, is_linked: false, fields: &[
    Field { name: "name", offset: 0, kind: Kind::Blob(&V2_BLOB), repeat: Repeat::Once },
    Field { name: "data", offset: 8, kind: Kind::Bulk(&V2_BLOB), repeat: Repeat::Once },
] };

static V2_SETTINGS_FLAGS: Record = Record { size: 4, is_linked: false, fields: &[
    Field { name: "y_up", offset: 0, kind: Kind::Bits { shift: 0, width: 1 }, repeat: Repeat::Once },
    Field { name: "sealed", offset: 0, kind: Kind::Bits { shift: 1, width: 1 }, repeat: Repeat::Once },
    Field { name: "reserved", offset: 0, kind: Kind::Bits { shift: 2, width: 30 }, repeat: Repeat::Once },
] };

static V2_SETTINGS: Record = Record { size: 8, is_linked: true, fields: &[
    Field { name: "flags", offset: 0, kind: Kind::Flags(&V2_SETTINGS_FLAGS), repeat: Repeat::Once },
    Field { name: "cluster_root", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
] };

static IMAGES: Layout = Layout { untyped: Untyped::of::<format::images::RawImages<'_>>(), header: &IMAGES_HEADER, lumps: &[
    Kind::Record(&IMAGES_IMAGE),
    Kind::Record(&IMAGES_LOOK),
    Kind::U8,
] };

static IMAGES_DIR_ENTRY: Record = Record { size: 8, is_linked: false, fields: &[
    Field { name: "offset", offset: 0, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "length", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
] };

static IMAGES_HEADER: Record = Record { size: 32, is_linked: false, fields: &[
    Field { name: "magic", offset: 0, kind: Kind::Text(4), repeat: Repeat::Once },
    Field { name: "version", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "directory", offset: 8, kind: Kind::Record(&IMAGES_DIR_ENTRY), repeat: Repeat::Times(3) },
] };

static IMAGES_BLOB: Record = Record { size: 8, is_linked: false, fields: &[
    Field { name: "start", offset: 0, kind: Kind::U32, repeat: Repeat::Once },
    Field { name: "length", offset: 4, kind: Kind::U32, repeat: Repeat::Once },
] };

static IMAGES_IMAGE: Record = Record { size: 28, is_linked: false, fields: &[
    Field { name: "name", offset: 0, kind: Kind::Blob(&IMAGES_BLOB), repeat: Repeat::Once },
    Field { name: "data", offset: 8, kind: Kind::Bulk(&IMAGES_BLOB), repeat: Repeat::Once },
    Field { name: "format", offset: 16, kind: Kind::Text(4), repeat: Repeat::Once },
    Field { name: "size", offset: 20, kind: Kind::U32, repeat: Repeat::Times(2) },
] };

static IMAGES_SAMPLER: Record = Record { size: 4, is_linked: false, fields: &[
    Field { name: "wrap_u", offset: 0, kind: Kind::Bits { shift: 0, width: 2 }, repeat: Repeat::Once },
    Field { name: "wrap_v", offset: 0, kind: Kind::Bits { shift: 2, width: 2 }, repeat: Repeat::Once },
    Field { name: "nearest", offset: 0, kind: Kind::Bits { shift: 4, width: 1 }, repeat: Repeat::Once },
    Field { name: "reserved", offset: 0, kind: Kind::Bits { shift: 5, width: 27 }, repeat: Repeat::Once },
] };

static IMAGES_TEXTURE: Record = Record { size: 8, is_linked: false, fields: &[
    Field { name: "image", offset: 0, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "sampler", offset: 4, kind: Kind::Flags(&IMAGES_SAMPLER), repeat: Repeat::Once },
] };

static IMAGES_FACTORS: Record = Record { size: 24, is_linked: false, fields: &[
    Field { name: "emission", offset: 0, kind: Kind::F32, repeat: Repeat::Times(3) },
    Field { name: "normal", offset: 12, kind: Kind::F32, repeat: Repeat::Once },
    Field { name: "metallic", offset: 16, kind: Kind::F32, repeat: Repeat::Once },
    Field { name: "roughness", offset: 20, kind: Kind::F32, repeat: Repeat::Once },
] };

static IMAGES_LOOK_FLAGS: Record = Record { size: 4, is_linked: false, fields: &[
    Field { name: "full_bright", offset: 0, kind: Kind::Bits { shift: 0, width: 1 }, repeat: Repeat::Once },
    Field { name: "reserved", offset: 0, kind: Kind::Bits { shift: 1, width: 31 }, repeat: Repeat::Once },
] };

static IMAGES_LOOK: Record = Record { size: 64, is_linked: false, fields: &[
    Field { name: "base", offset: 0, kind: Kind::Record(&IMAGES_TEXTURE), repeat: Repeat::Once },
    Field { name: "emission", offset: 8, kind: Kind::Record(&IMAGES_TEXTURE), repeat: Repeat::Once },
    Field { name: "normal", offset: 16, kind: Kind::Record(&IMAGES_TEXTURE), repeat: Repeat::Once },
    Field { name: "metallic_roughness", offset: 24, kind: Kind::Record(&IMAGES_TEXTURE), repeat: Repeat::Once },
    Field { name: "factors", offset: 32, kind: Kind::Record(&IMAGES_FACTORS), repeat: Repeat::Once },
    Field { name: "cutoff", offset: 56, kind: Kind::F32, repeat: Repeat::Once },
    Field { name: "flags", offset: 60, kind: Kind::Flags(&IMAGES_LOOK_FLAGS), repeat: Repeat::Once },
] };

static COLOURS: Layout = Layout { untyped: Untyped::of::<format::colours::RawColours<'_>>(), header: &COLOURS_HEADER, lumps: &[
    Kind::Record(&COLOURS_COLOUR),
] };

static COLOURS_DIR_ENTRY: Record = Record { size: 8, is_linked: false, fields: &[
    Field { name: "offset", offset: 0, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "length", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
] };

static COLOURS_HEADER: Record = Record { size: 16, is_linked: false, fields: &[
    Field { name: "magic", offset: 0, kind: Kind::Text(4), repeat: Repeat::Once },
    Field { name: "version", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "directory", offset: 8, kind: Kind::Record(&COLOURS_DIR_ENTRY), repeat: Repeat::Times(1) },
] };

static COLOURS_COLOUR: Record = Record { size: 8, is_linked: false, fields: &[
    Field { name: "rgba", offset: 0, kind: Kind::U16, repeat: Repeat::Times(4) },
] };

static MATERIAL_KEYS: Layout = Layout { untyped: Untyped::of::<format::material_keys::RawMaterialKeys<'_>>(), header: &MATERIAL_KEYS_HEADER, lumps: &[
    Kind::Record(&MATERIAL_KEYS_KEYS),
    Kind::Record(&MATERIAL_KEYS_PAIR),
    Kind::U8,
] };

static MATERIAL_KEYS_DIR_ENTRY: Record = Record { size: 8, is_linked: false, fields: &[
    Field { name: "offset", offset: 0, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "length", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
] };

static MATERIAL_KEYS_HEADER: Record = Record { size: 32, is_linked: false, fields: &[
    Field { name: "magic", offset: 0, kind: Kind::Text(4), repeat: Repeat::Once },
    Field { name: "version", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "directory", offset: 8, kind: Kind::Record(&MATERIAL_KEYS_DIR_ENTRY), repeat: Repeat::Times(3) },
] };

static MATERIAL_KEYS_SPAN: Record = Record { size: 8, is_linked: false, fields: &[
    Field { name: "start", offset: 0, kind: Kind::U32, repeat: Repeat::Once },
    Field { name: "count", offset: 4, kind: Kind::U32, repeat: Repeat::Once },
] };

static MATERIAL_KEYS_KEYS: Record = Record { size: 8, is_linked: false, fields: &[
    Field { name: "pairs", offset: 0, kind: Kind::Record(&MATERIAL_KEYS_SPAN), repeat: Repeat::Once },
] };

static MATERIAL_KEYS_BLOB: Record = Record { size: 8, is_linked: false, fields: &[
    Field { name: "start", offset: 0, kind: Kind::U32, repeat: Repeat::Once },
    Field { name: "length", offset: 4, kind: Kind::U32, repeat: Repeat::Once },
] };

static MATERIAL_KEYS_PAIR: Record = Record { size: 16, is_linked: false, fields: &[
    Field { name: "key", offset: 0, kind: Kind::Blob(&MATERIAL_KEYS_BLOB), repeat: Repeat::Once },
    Field { name: "value", offset: 8, kind: Kind::Blob(&MATERIAL_KEYS_BLOB), repeat: Repeat::Once },
] };

static LIGHT: Layout = Layout { untyped: Untyped::of::<format::light::RawLight<'_>>(), header: &LIGHT_HEADER, lumps: &[
    Kind::Record(&LIGHT_LIGHT_VERTEX),
    Kind::Record(&LIGHT_TRIANGLE),
    Kind::Record(&LIGHT_CHART),
    Kind::Record(&LIGHT_PAGE),
    Kind::Record(&LIGHT_LAYER),
    Kind::Record(&LIGHT_STYLE),
    Kind::Record(&LIGHT_GRID),
    Kind::Record(&LIGHT_PROBE),
    Kind::Record(&LIGHT_BACK),
    Kind::U8,
] };

static LIGHT_DIR_ENTRY: Record = Record { size: 8, is_linked: false, fields: &[
    Field { name: "offset", offset: 0, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "length", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
] };

static LIGHT_HEADER: Record = Record { size: 88, is_linked: false, fields: &[
    Field { name: "magic", offset: 0, kind: Kind::Text(4), repeat: Repeat::Once },
    Field { name: "version", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "directory", offset: 8, kind: Kind::Record(&LIGHT_DIR_ENTRY), repeat: Repeat::Times(10) },
] };

static LIGHT_LIGHT_VERTEX: Record = Record { size: 16, is_linked: false, fields: &[
    Field { name: "vertex", offset: 0, kind: Kind::U32, repeat: Repeat::Once },
    Field { name: "chart", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "uv", offset: 8, kind: Kind::F32, repeat: Repeat::Times(2) },
] };

static LIGHT_TRIANGLE: Record = Record { size: 12, is_linked: false, fields: &[
    Field { name: "corners", offset: 0, kind: Kind::U32, repeat: Repeat::Times(3) },
] };

static LIGHT_SPAN: Record = Record { size: 8, is_linked: false, fields: &[
    Field { name: "start", offset: 0, kind: Kind::U32, repeat: Repeat::Once },
    Field { name: "count", offset: 4, kind: Kind::U32, repeat: Repeat::Once },
] };

static LIGHT_CHART: Record = Record { size: 20, is_linked: false, fields: &[
    Field { name: "page", offset: 0, kind: Kind::U32, repeat: Repeat::Once },
    Field { name: "corner", offset: 4, kind: Kind::U16, repeat: Repeat::Times(2) },
    Field { name: "size", offset: 8, kind: Kind::U16, repeat: Repeat::Times(2) },
    Field { name: "layers", offset: 12, kind: Kind::Record(&LIGHT_SPAN), repeat: Repeat::Once },
] };

static LIGHT_BLOB: Record = Record { size: 8, is_linked: false, fields: &[
    Field { name: "start", offset: 0, kind: Kind::U32, repeat: Repeat::Once },
    Field { name: "length", offset: 4, kind: Kind::U32, repeat: Repeat::Once },
] };

static LIGHT_PAGE: Record = Record { size: 12, is_linked: false, fields: &[
    Field { name: "size", offset: 0, kind: Kind::U16, repeat: Repeat::Times(2) },
    Field { name: "texels", offset: 4, kind: Kind::Bulk(&LIGHT_BLOB), repeat: Repeat::Once },
] };

static LIGHT_LAYER: Record = Record { size: 20, is_linked: false, fields: &[
    Field { name: "style", offset: 0, kind: Kind::U32, repeat: Repeat::Once },
    Field { name: "corner", offset: 4, kind: Kind::U16, repeat: Repeat::Times(2) },
    Field { name: "size", offset: 8, kind: Kind::U16, repeat: Repeat::Times(2) },
    Field { name: "texels", offset: 12, kind: Kind::Bulk(&LIGHT_BLOB), repeat: Repeat::Once },
] };

static LIGHT_STYLE: Record = Record { size: 12, is_linked: false, fields: &[
    Field { name: "number", offset: 0, kind: Kind::U32, repeat: Repeat::Once },
    Field { name: "pattern", offset: 4, kind: Kind::Blob(&LIGHT_BLOB), repeat: Repeat::Once },
] };

static LIGHT_GRID: Record = Record { size: 36, is_linked: false, fields: &[
    Field { name: "origin", offset: 0, kind: Kind::F32, repeat: Repeat::Times(3) },
    Field { name: "spacing", offset: 12, kind: Kind::F32, repeat: Repeat::Times(3) },
    Field { name: "counts", offset: 24, kind: Kind::U32, repeat: Repeat::Times(3) },
] };

static LIGHT_PROBE: Record = Record { size: 32, is_linked: false, fields: &[
    Field { name: "point", offset: 0, kind: Kind::U32, repeat: Repeat::Once },
    Field { name: "style", offset: 4, kind: Kind::U32, repeat: Repeat::Once },
    Field { name: "light", offset: 8, kind: Kind::U32, repeat: Repeat::Times(6) },
] };

static LIGHT_BACK: Record = Record { size: 16, is_linked: false, fields: &[
    Field { name: "triangle", offset: 0, kind: Kind::U32, repeat: Repeat::Once },
    Field { name: "corners", offset: 4, kind: Kind::U32, repeat: Repeat::Times(3) },
] };
