//! Binary glTF.

mod lightmaps;
mod materials;

use binrw::{BinWrite, io::NoSeek};
use glam::Vec3;
use serde_json::{Value, json};
use std::io::{self, Cursor, Read, Seek, Write};
use std::mem::offset_of;

use super::Options;
use super::drawing::{Drawing, with_y_up};
use super::primitives::{Primitive, primitives};
use super::signature::GENERATOR;
use crate::UpAxis;
use crate::format::{MaterialId, Vertex};
use crate::textures::Images;
use lightmaps::Uses;
use materials::Materials;

const LAMPS: &str = "KHR_lights_punctual";
const UNSIGNED_SHORT: u32 = 5123;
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

pub fn write(
    level: &impl Drawing,
    options: &Options,
    up: UpAxis,
    images: &Images,
    out: impl Write,
) -> io::Result<()> {
    let (mut buffer, mut nodes, mut meshes) = (Buffer::default(), Vec::new(), Vec::new());
    let (light, appearances, mut lamps) = (level.light(), level.materials(), Vec::new());
    let mut uses = Uses::new(appearances.len());
    for object in level.objects(up) {
        let mut primitives = primitives(level, light.as_ref(), &object, up);
        let mut node = Value::Object(object.node);
        if let Some(name) = &object.name {
            node["name"] = name.as_str().into();
        }
        if let Some(lamp) = object.lamp {
            node["extensions"][LAMPS]["light"] = lamps.len().into();
            lamps.push(lamp);
        }
        let origin = Vec3::from(with_y_up(object.origin, up));
        let from_origin = |vertex: &Vertex| Vec3::from(vertex.position) - origin;
        let mut vertices = primitives.iter().flat_map(|primitive| &primitive.vertices);
        if origin != Vec3::ZERO && vertices.all(|vertex| from_origin(vertex).is_finite()) {
            node["translation"] = json!(origin.to_array());
            let vertices = primitives.iter_mut().flat_map(|primitive| &mut primitive.vertices);
            vertices.for_each(|vertex| vertex.position = from_origin(vertex).into());
        }
        // glTF allows no empty array: not of a mesh's primitives, nor of a scene's nodes.
        if !primitives.is_empty() {
            let primitives = primitives.iter().map(|primitive| buffer.add(primitive, &mut uses));
            let mut mesh = json!({"primitives": primitives.collect::<io::Result<Vec<_>>>()?});
            object.name.into_iter().for_each(|name| mesh["name"] = name.into());
            node["mesh"] = meshes.len().into();
            meshes.push(mesh);
        }
        nodes.push(node);
    }
    let Buffer { binary, mut views, accessors } = buffer;
    let mut writer = Materials::new(images, binary.position(), &mut views);
    let materials = appearances.iter().zip(0..).map(|(it, id)| writer.add(it, MaterialId(id)));
    let materials = materials.collect::<io::Result<Vec<_>>>()?;
    let pages = light
        .map(|light| lightmaps::add_pages(&light, &options.styles(&light), &mut writer))
        .transpose()?;
    let materials = uses.apply(&materials, &pages.unwrap_or_default());
    writer.extensions.extend((!lamps.is_empty()).then_some(LAMPS));
    let Materials { images, textures, samplers, extensions, mut spool, .. } = writer;
    let scene = json!({"nodes": Vec::from_iter(0..nodes.len())});
    let mut root = json!({"asset": {"version": "2.0", "generator": GENERATOR}, "scene": 0, "scenes": [scene], "nodes": nodes});
    if !lamps.is_empty() {
        root["extensions"][LAMPS]["lights"] = lamps.into();
    }
    let length = binary.position() + spool.stream_position()?;
    let buffers = Vec::from_iter((length > 0).then(|| json!({"byteLength": length})));
    let arrays = [
        ("meshes", meshes),
        ("materials", materials),
        ("textures", textures),
        ("images", images),
        ("samplers", samplers),
        ("extensionsUsed", extensions.into_iter().map(Value::from).collect()),
        ("accessors", accessors),
        ("bufferViews", views),
        ("buffers", buffers),
    ];
    for (key, array) in arrays.into_iter().filter(|array| !array.1.is_empty()) {
        root[key] = array.into();
    }
    let mut json = root.to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    spool.rewind()?;
    write_chunks(&json, binary.get_ref().chain(spool), length, out)
}

/// The geometry of the binary chunk, and what the JSON says of it.
#[derive(Default)]
struct Buffer {
    binary: Cursor<Vec<u8>>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Returns the primitive's JSON.
    fn add(
        &mut self,
        Primitive { material, vertices, colours, page, second_uvs, indices }: &Primitive,
        uses: &mut Uses,
    ) -> io::Result<Value> {
        let Self { binary, views, accessors } = self;
        let start = binary.position();
        vertices.write_le(binary).map_err(io::Error::other)?;
        let middle = binary.position();
        indices.write_le(binary).map_err(io::Error::other)?;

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
        if !colours.is_empty() {
            let start = binary.position();
            colours.write_le(binary).map_err(io::Error::other)?;
            primitive["attributes"]["COLOR_0"] = accessors.len().into();
            accessors.push(json!({"bufferView": views.len(), "componentType": UNSIGNED_SHORT, "normalized": true, "count": colours.len(), "type": "VEC4"}));
            views.push(json!({"buffer": 0, "byteOffset": start, "byteLength": binary.position() - start, "target": ARRAY_BUFFER}));
        }
        if !second_uvs.is_empty() {
            let start = binary.position();
            second_uvs.write_le(binary).map_err(io::Error::other)?;
            primitive["attributes"]["TEXCOORD_1"] = accessors.len().into();
            accessors.push(json!({"bufferView": views.len(), "componentType": FLOAT, "count": second_uvs.len(), "type": "VEC2"}));
            views.push(json!({"buffer": 0, "byteOffset": start, "byteLength": binary.position() - start, "target": ARRAY_BUFFER}));
        }
        if let Some(number) = uses.number(*material, *page) {
            primitive["material"] = number.into();
        }
        Ok(primitive)
    }
}

fn write_chunks(
    json: &[u8],
    mut binary: impl Read,
    binary_length: u64,
    out: impl Write,
) -> io::Result<()> {
    let chunks = [
        (*b"JSON", &mut { json } as &mut dyn Read, json.len() as u64),
        (*b"BIN\0", &mut binary, binary_length),
    ];
    let chunks: Vec<_> = chunks.into_iter().filter(|chunk| chunk.2 > 0).collect();
    let length = u32::try_from(12 + chunks.iter().map(|chunk| 8 + chunk.2).sum::<u64>())
        .map_err(|_| io::Error::other("the model passes the 4 GiB of a .glb"))?;
    let mut out = NoSeek::new(out);
    GlbHeader { version: 2, length }.write(&mut out).map_err(io::Error::other)?;
    for (kind, data, length) in chunks {
        ChunkHeader { length: length as u32, kind }.write(&mut out).map_err(io::Error::other)?;
        io::copy(data, &mut out)?;
    }
    out.flush()
}
