//! Every field of a file of version 2, or of an extension, by name, as the crate reads it.

use absp::format::colours::{self, Colour, RawColours};
use absp::format::images::{self, Factors, Image, Look, LookFlags, RawImages, Sampler, Texture};
use absp::format::light::{
    self, Back, Chart, Grid, Layer, LightVertex, Page, Probe, RawLight, Style,
};
use absp::format::material_keys::{self, Keys, RawMaterialKeys};
use absp::format::v2::*;
use absp::format::{DirEntry, Vertex};
use absp::{Bounds, ContentFlags, Level};
use serde_json::{Value, json};

type ImagesHeader = images::Header;
type ColoursHeader = colours::Header;
type LightHeader = light::Header;
type KeysHeader = material_keys::Header;

trait Fields {
    fn fields(&self) -> Value;
}

impl<T: Fields> Fields for [T] {
    fn fields(&self) -> Value {
        self.iter().map(T::fields).collect()
    }
}

macro_rules! fields {
    ($($type:ty: |$value:ident| $json:expr;)+) => {
        $(impl Fields for $type {
            fn fields(&self) -> Value {
                let $value = *self;
                Value::from($json)
            }
        })+
    };
}

/// Leaving a field out does not compile.
macro_rules! records {
    ($($record:ident { $($field:ident)+ })+) => {
        fields! { $($record: |record| {
            let $record { $($field),+ } = record;
            json!({ $(stringify!($field): $field.fields()),+ })
        };)+ }
    };
}

/// The members of a word, from its lowest bit up, each with its width.
fn members(word: [u8; 4], members: &[(&str, u32)]) -> Value {
    let mut rest = u32::from_le_bytes(word);
    let member = |&(name, width): &(&str, u32)| {
        let bits = rest & ((1 << width) - 1);
        rest >>= width;
        (name.to_owned(), if width == 1 { json!(bits == 1) } else { json!(bits) })
    };
    members.iter().map(member).collect()
}

// A float is its bits. Those of an `f64` are a string, as JavaScript has no such integer.
fields! {
    u8: |value| value;
    u16: |value| value;
    i32: |value| value;
    u32: |value| value;
    f32: |value| value.to_bits();
    f64: |value| value.to_bits().to_string();
    ContentFlags: |word| members(word.into_bytes(), &[
        ("solid", 1), ("window", 1), ("clip", 1), ("sky", 1), ("water", 1), ("slime", 1),
        ("lava", 1), ("ladder", 1), ("trigger", 1), ("reserved", 7), ("game", 16),
    ]);
    MaterialFlags: |word| members(word.into_bytes(), &[
        ("cut_out", 1), ("blended", 1), ("two_sided", 1), ("sky", 1), ("reserved", 28),
    ]);
    SettingsFlags: |word| members(word.into_bytes(), &[("y_up", 1), ("sealed", 1), ("reserved", 30)]);
    Sampler: |word| members(word.into_bytes(), &[("wrap_u", 2), ("wrap_v", 2), ("nearest", 1), ("reserved", 27)]);
    LookFlags: |word| members(word.into_bytes(), &[("full_bright", 1), ("reserved", 31)]);
}

records! {
    Header { magic version directory }
    DirEntry { offset length }
    Span { start count }
    Blob { start length }
    Bounds { min max }
    Node { plane distance children contents }
    Leaf { contents cluster }
    Polygon { triangles material sheet }
    Material { name image diffuse ambient specular flags }
    Plane { normal distance }
    Vertex { position normal uv }
    Triangle { corners }
    BvhNode { min_x min_y min_z max_x max_y max_z children }
    Model { root polygons faces sheets bounds origin }
    Entity { pairs model }
    Pair { key value }
    Cluster { bounds polygons visible }
    Extension { name data }
    Settings { flags cluster_root }
    ImagesHeader { magic version directory }
    Image { name data format size }
    Look { base emission normal metallic_roughness factors cutoff flags }
    Texture { image sampler }
    Factors { emission normal metallic roughness }
    ColoursHeader { magic version directory }
    Colour { rgba }
    KeysHeader { magic version directory }
    Keys { pairs }
    LightHeader { magic version directory }
    LightVertex { vertex chart uv }
    Chart { page corner size layers }
    Page { size texels }
    Layer { style corner size texels }
    Style { number pattern }
    Grid { origin spacing counts }
    Probe { point style light }
    Back { triangle corners }
}

macro_rules! table {
    ($bytes:expr, $header:ty, $raw:expr; $($lump:ident)+) => {{
        let (header, raw) = (<$header as binrw::BinRead>::read(&mut std::io::Cursor::new($bytes)).unwrap(), $raw.unwrap());
        json!({ "header": header.fields(), $(stringify!($lump): raw.$lump.fields()),+ })
    }};
}

pub fn every_field(file: &[u8]) -> Value {
    table!(file, Header, Level::from_bytes(file).map(Level::into_raw);
        nodes leaves polygons materials planes vertices triangles bvh models entities pairs
        clusters cluster_polygons extensions settings bytes)
}

pub fn every_field_of_extension(data: &[u8]) -> Value {
    match &data[..4] {
        b"AIMG" => table!(data, ImagesHeader, RawImages::salvage(data); images looks bytes),
        b"ACOL" => table!(data, ColoursHeader, RawColours::salvage(data); colours),
        b"ALIT" => table!(data, LightHeader, RawLight::salvage(data);
            light_vertices triangles charts pages layers styles grids probes backs bytes),
        _ => table!(data, KeysHeader, RawMaterialKeys::salvage(data); keys pairs bytes),
    }
}
