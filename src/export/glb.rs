use binrw::{BinWrite, io::NoSeek};
use glam::Vec3;
use serde_json::{Value, json};
use std::io::{self, Cursor, Write};
use std::mem::offset_of;

use super::drawing::{Appearance, Drawing, normalised};
use super::primitives::{self, Primitive};
use crate::{UpAxis, encoding::decode, format::Vertex};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

#[derive(BinWrite)]
#[bw(little, magic = b"glTF")]
struct GlbHeader {
    version: u32,
    length: u32,
}

#[derive(BinWrite)]
#[bw(little)]
struct ChunkHeader {
    length: u32,
    kind: [u8; 4],
}

pub fn write(level: &impl Drawing, up: UpAxis, out: impl Write) -> io::Result<()> {
    let mut binary = Cursor::new(Vec::new());
    let (mut views, mut accessors, mut primitives) = (Vec::new(), Vec::new(), Vec::new());
    for Primitive { material, vertices, indices } in &primitives::primitives(level, up) {
        let start = binary.position();
        vertices.write_le(&mut binary).map_err(io::Error::other)?;
        let middle = binary.position();
        indices.write_le(&mut binary).map_err(io::Error::other)?;

        let (view, first) = (views.len(), accessors.len());
        let stride = size_of::<Vertex>();
        views.push(json!({"buffer": 0, "byteOffset": start, "byteLength": middle - start, "byteStride": stride, "target": ARRAY_BUFFER}));
        views.push(json!({"buffer": 0, "byteOffset": middle, "byteLength": binary.position() - middle, "target": ELEMENT_ARRAY_BUFFER}));
        let attributes = [
            (offset_of!(Vertex, position), "VEC3"),
            (offset_of!(Vertex, normal), "VEC3"),
            (offset_of!(Vertex, uv), "VEC2"),
        ];
        accessors.extend(attributes.map(|(offset, shape)| {
            json!({"bufferView": view, "byteOffset": offset, "componentType": FLOAT, "count": vertices.len(), "type": shape})
        }));
        let positions = || vertices.iter().map(|vertex| Vec3::from(vertex.position));
        accessors[first]["min"] = json!(positions().fold(Vec3::INFINITY, Vec3::min).to_array());
        accessors[first]["max"] = json!(positions().fold(Vec3::NEG_INFINITY, Vec3::max).to_array());
        accessors.push(json!({"bufferView": view + 1, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR"}));
        let mut primitive = json!({"attributes": {"POSITION": first, "NORMAL": first + 1, "TEXCOORD_0": first + 2}, "indices": first + 3});
        if let Some(material) = material {
            primitive["material"] = material.0.into();
        }
        primitives.push(primitive);
    }
    let binary = binary.into_inner();

    // glTF allows no empty array.
    let mut root = json!({"asset": {"version": "2.0", "generator": "absp"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{}]});
    if !primitives.is_empty() {
        root["nodes"][0]["mesh"] = 0.into();
        root["meshes"] = json!([{"primitives": primitives}]);
        root["buffers"] = json!([{"byteLength": binary.len()}]);
        (root["bufferViews"], root["accessors"]) = (views.into(), accessors.into());
    }
    let materials = level.materials();
    if !materials.is_empty() {
        root["materials"] = materials.iter().map(material).collect();
    }
    let mut json = root.to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    write_chunks(&[(*b"JSON", &json), (*b"BIN\0", &binary)], out)
}

fn material(material: &Appearance<'_>) -> Value {
    let colour = normalised(material.diffuse);
    json!({
        "name": decode(material.name),
        "alphaMode": if colour[3] < 1.0 { "BLEND" } else { "OPAQUE" },
        "pbrMetallicRoughness": {"baseColorFactor": colour, "metallicFactor": 0},
    })
}

fn write_chunks(chunks: &[([u8; 4], &[u8])], out: impl Write) -> io::Result<()> {
    let chunks = || chunks.iter().filter(|(_, data)| !data.is_empty());
    let length = 12 + chunks().map(|(_, data)| 8 + data.len()).sum::<usize>();
    let length = u32::try_from(length)
        .map_err(|_| io::Error::other("the model passes the 4 GiB of a .glb"))?;
    let mut out = NoSeek::new(out);
    GlbHeader { version: 2, length }.write(&mut out).map_err(io::Error::other)?;
    for &(kind, data) in chunks() {
        ChunkHeader { length: data.len() as u32, kind }
            .write(&mut out)
            .map_err(io::Error::other)?;
        out.write_all(data)?;
    }
    out.flush()
}
