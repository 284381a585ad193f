//! Finds the JSON and the binary chunk, in either form of the file.

use binrw::{BinRead, io::Cursor};
use serde::Deserialize;
use serde_json::Value;

use super::schema::{Asset, Root};
use crate::import::{ImportError, text};
use crate::scene::Place;

#[derive(BinRead)]
#[br(little, magic = b"glTF")]
struct GlbHeader {
    version: u32,
    length: u32,
}

#[derive(BinRead)]
#[br(little)]
struct ChunkHeader {
    length: u32,
    kind: [u8; 4],
}

pub fn open(bytes: &[u8]) -> Result<(Root, Option<&[u8]>), ImportError> {
    if !bytes.starts_with(b"glTF") {
        return Ok((parse(bytes, |error| Place::Line(error.line()))?, None));
    }
    let at = |offset, message: String| ImportError::new(Place::Byte(offset), message);
    let mut cursor = Cursor::new(bytes);
    let header = GlbHeader::read(&mut cursor)
        .map_err(|_| at(0, "the file ends inside its header".into()))?;
    if header.version != 2 {
        return Err(at(
            4,
            format!("this is binary glTF {}, and only glTF 2 is read", header.version),
        ));
    }
    if header.length as usize > bytes.len() {
        return Err(at(
            8,
            format!("the header claims {} bytes, and the file has {}", header.length, bytes.len()),
        ));
    }
    let (mut json, mut binary) = (None, None);
    while cursor.position() < header.length.into()
        && let Ok(ChunkHeader { length, kind }) = ChunkHeader::read(&mut cursor)
    {
        let start = cursor.position();
        let data = bytes[start as usize..].get(..length as usize);
        let data = data.ok_or_else(|| {
            at(start - 8, format!("a chunk of {length} bytes runs past the end of the file"))
        })?;
        match &kind {
            b"JSON" => json = json.or(Some((data, start))),
            b"BIN\0" => binary = binary.or(Some(data)),
            _ => {}
        }
        cursor.set_position(start + u64::from(length));
    }
    let (json, start) = json.ok_or_else(|| at(12, "there is no JSON chunk".into()))?;
    Ok((parse(json, |_| Place::Byte(start))?, binary))
}

fn parse(json: &[u8], place: impl Fn(&serde_json::Error) -> Place) -> Result<Root, ImportError> {
    let json = text::normalise(json);
    // Some writers pad with NUL where spaces are due.
    let json = crate::encoding::decode(&json);
    let json = json.trim_end_matches('\0');
    let leniently = || Root::deserialize(tidied(serde_json::from_str(json).ok()?)).ok();
    // Nothing else of glTF 1 has the shape that it has in 2.
    let only_asset = || {
        let asset =
            Asset::deserialize(serde_json::from_str::<Value>(json).ok()?.get("asset")?).ok()?;
        asset.version.starts_with("1.").then(|| Root { asset, ..Root::default() })
    };
    serde_json::from_str(json).or_else(|error| {
        leniently().or_else(only_asset).ok_or_else(|| {
            ImportError::new(place(&error), format!("the JSON is not glTF: {error}"))
        })
    })
}

/// Some writers give `null` for what is absent, and `8.0` for 8. serde_json has capped the depth.
fn tidied(value: Value) -> Value {
    match value {
        Value::Object(members) => members
            .into_iter()
            .filter(|member| !member.1.is_null())
            .map(|(key, value)| (key, tidied(value)))
            .collect(),
        Value::Array(elements) => elements.into_iter().map(tidied).collect(),
        other => other
            .as_f64()
            .filter(|&number| number == f64::from(number as u32))
            .map_or(other, |whole| (whole as u32).into()),
    }
}
