//! Generated from the declarations in `src/format` by `spec/generator`. Do not edit.

use super::layout::{Field, Kind, Layout, Record, Repeat};
use crate::Version;

pub fn layout_of(version: Version) -> &'static Layout {
    match version {
        Version::V1 => &V1,
    }
}

static V1: Layout = Layout { header: &V1_HEADER, lumps: &[
    Kind::Record(&V1_NODE),
    Kind::Record(&V1_LEAF),
    Kind::Record(&V1_POLYGON),
    Kind::Record(&V1_MATERIAL),
] };

static V1_DIR_ENTRY: Record = Record { size: 8, fields: &[
    Field { name: "offset", offset: 0, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "length", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
] };

static V1_HEADER: Record = Record { size: 40, fields: &[
    Field { name: "magic", offset: 0, kind: Kind::Text(4), repeat: Repeat::Once },
    Field { name: "version", offset: 4, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "directory", offset: 8, kind: Kind::Record(&V1_DIR_ENTRY), repeat: Repeat::Times(4) },
] };

static V1_NODE: Record = Record { size: 12, fields: &[
    Field { name: "splitter", offset: 0, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "children", offset: 4, kind: Kind::I32, repeat: Repeat::Times(2) },
] };

static V1_LEAF: Record = Record { size: 4, fields: &[
    Field { name: "solid", offset: 0, kind: Kind::Bits { shift: 0, width: 1 }, repeat: Repeat::Once },
    Field { name: "reserved", offset: 0, kind: Kind::Bits { shift: 1, width: 31 }, repeat: Repeat::Once },
] };

static V1_VERTEX: Record = Record { size: 32, fields: &[
    Field { name: "position", offset: 0, kind: Kind::F32, repeat: Repeat::Times(3) },
    Field { name: "normal", offset: 12, kind: Kind::F32, repeat: Repeat::Times(3) },
    Field { name: "uv", offset: 24, kind: Kind::F32, repeat: Repeat::Times(2) },
] };

static V1_POLYGON: Record = Record { size: 380, fields: &[
    Field { name: "vertices", offset: 0, kind: Kind::Record(&V1_VERTEX), repeat: Repeat::Slots(10, "vertex_count") },
    Field { name: "indices", offset: 320, kind: Kind::I16, repeat: Repeat::Slots(24, "index_count") },
    Field { name: "vertex_count", offset: 368, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "index_count", offset: 372, kind: Kind::I32, repeat: Repeat::Once },
    Field { name: "material", offset: 376, kind: Kind::I32, repeat: Repeat::Once },
] };

static V1_MATERIAL: Record = Record { size: 112, fields: &[
    Field { name: "diffuse", offset: 0, kind: Kind::I32, repeat: Repeat::Times(4) },
    Field { name: "ambient", offset: 16, kind: Kind::I32, repeat: Repeat::Times(4) },
    Field { name: "specular", offset: 32, kind: Kind::I32, repeat: Repeat::Times(4) },
    Field { name: "texture_name", offset: 48, kind: Kind::Text(64), repeat: Repeat::Once },
] };
