//! The declared extensions, written word by word from their specification.

pub mod broken;
pub mod fixtures;
pub mod light;
pub mod random;
pub mod viewed;

use absp::RawLevel;
use absp::format::ExtensionKind;

use super::v2::builder::Builder;

/// An extension's data, before it is put together.
#[derive(Clone, Debug)]
pub struct Data {
    pub magic: [u8; 4],
    pub lumps: Vec<Vec<u8>>,
}

impl Data {
    /// In order and with no gaps.
    pub fn packed(&self) -> Vec<u8> {
        self.placed(0..self.lumps.len(), 0)
    }

    /// Puts the lumps in `order`, each after a gap of so many bytes.
    pub fn placed(&self, order: impl Iterator<Item = usize>, gap: usize) -> Vec<u8> {
        let mut data = [self.magic, 1_i32.to_le_bytes()].concat();
        data.resize(8 + 8 * self.lumps.len(), 0);
        for lump in order {
            data.resize(data.len() + gap, 0xEE);
            let entry = words(&[data.len() as u32, self.lumps[lump].len() as u32]);
            data[8 + 8 * lump..][..8].copy_from_slice(&entry);
            data.extend(&self.lumps[lump]);
        }
        data
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Image {
    pub name: Vec<u8>,
    pub data: Vec<u8>,
    pub format: [u8; 4],
    pub size: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// For each role, the image and the word of its sampler.
    pub textures: [(i32, u32); 4],
    pub emission: [f32; 3],
    pub normal: f32,
    pub metallic: f32,
    pub roughness: f32,
    pub cutoff: f32,
    pub flags: u32,
}

impl Look {
    pub const PLAIN: Self = Self {
        textures: [(-1, 0); 4],
        emission: [0.0; 3],
        normal: 1.0,
        metallic: 0.0,
        roughness: 1.0,
        cutoff: 0.5,
        flags: 0,
    };
}

pub type Pairs = Vec<(Vec<u8>, Vec<u8>)>;

/// What an extension says.
#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    Images(Vec<Image>, Vec<Look>),
    Colours(Vec<[u16; 4]>),
    MaterialKeys(Vec<Pairs>),
    Light(light::Lit),
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Appends to `bytes`, and returns the record of the blob.
fn blob(bytes: &mut Vec<u8>, data: &[u8]) -> Vec<u8> {
    let record = words(&[bytes.len() as u32, data.len() as u32]);
    bytes.extend(data.iter().chain(&[0; 3][..(4 - data.len() % 4) % 4]));
    record
}

impl Contents {
    pub fn kind(&self) -> ExtensionKind {
        match self {
            Self::Images(..) => ExtensionKind::Images,
            Self::Colours(_) => ExtensionKind::Colours,
            Self::MaterialKeys(_) => ExtensionKind::MaterialKeys,
            Self::Light(_) => ExtensionKind::Light,
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Images(..) => "absp.images",
            Self::Colours(_) => "absp.colours",
            Self::MaterialKeys(_) => "absp.material_keys",
            Self::Light(_) => "absp.light",
        }
    }

    pub fn data(&self) -> Data {
        let (mut first, mut second, mut bytes) = (Vec::new(), Vec::new(), Vec::new());
        match self {
            Self::Images(images, looks) => {
                for Image { name, data, format, size } in images {
                    let blobs = [name, data].map(|data| blob(&mut bytes, data));
                    first.extend([blobs.concat(), format.into(), words(size)].concat());
                }
                for look in looks {
                    let ([red, green, blue], Look { normal, metallic, roughness, cutoff, .. }) =
                        (look.emission, *look);
                    second.extend(
                        look.textures
                            .iter()
                            .flat_map(|&(image, sampler)| words(&[image as u32, sampler])),
                    );
                    second.extend(words(
                        &[red, green, blue, normal, metallic, roughness, cutoff].map(f32::to_bits),
                    ));
                    second.extend(look.flags.to_le_bytes());
                }
                Data { magic: *b"AIMG", lumps: vec![first, second, bytes] }
            }
            Self::Colours(colours) => {
                first.extend(colours.iter().flatten().flat_map(|channel| channel.to_le_bytes()));
                Data { magic: *b"ACOL", lumps: vec![first] }
            }
            Self::MaterialKeys(materials) => {
                for pairs in materials {
                    first.extend(words(&[second.len() as u32 / 16, pairs.len() as u32]));
                    for (key, value) in pairs {
                        second.extend([key, value].map(|text| blob(&mut bytes, text)).concat());
                    }
                }
                Data { magic: *b"AKEY", lumps: vec![first, second, bytes] }
            }
            Self::Light(lit) => lit.data(),
        }
    }

    /// `level` with this as its last extension.
    pub fn added_to(&self, level: RawLevel<'static>) -> RawLevel<'static> {
        with_extension(level, self.name(), &self.data().packed())
    }
}

pub fn with_extension(level: RawLevel<'static>, name: &str, data: &[u8]) -> RawLevel<'static> {
    let mut builder = Builder(level);
    builder.extension(name, data);
    builder.0
}
