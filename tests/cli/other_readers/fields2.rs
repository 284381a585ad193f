//! Every field of a file of version 2, by name, as the crate reads it.

use absp::format::v2::*;
use absp::format::{DirEntry, Vertex};
use absp::{Bounds, ContentFlags, Level};
use serde_json::{Value, json};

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
}

pub fn every_field(file: &[u8]) -> Value {
    let raw = Level::from_bytes(file).unwrap().into_raw();
    let header = <Header as binrw::BinRead>::read(&mut std::io::Cursor::new(file)).unwrap();
    macro_rules! with_lumps {
        ($($lump:ident)+) => {
            json!({ "header": header.fields(), $(stringify!($lump): raw.$lump.fields()),+ })
        };
    }
    with_lumps!(nodes leaves polygons materials planes vertices triangles bvh models entities pairs
        clusters cluster_polygons extensions settings bytes)
}
