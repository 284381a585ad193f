//! Valid extensions, each with the level that it is for.

use absp::RawLevel;
use absp::format::ExtensionKind;

use super::{Contents, Image, Look, light};
use crate::records::v2::fixtures;

/// Two pixels: white, and black to its right.
pub const PNG: &[u8] = b"\x89PNG\x0d\x0a\x1a\x0a\x00\x00\x00\x0dIHDR\x00\x00\x00\x02\x00\x00\x00\x01\x08\x02\x00\x00\x00\x7b\x40\xe8\xdd\x00\x00\x00\x0fIDATx\xdac\xf8\xff\xff\x3f\x03\x03\x03\x00\x0e\xf8\x02\xfep\xf0\x3f\xb2\x00\x00\x00\x00IEND\xaeB\x60\x82";
/// One green pixel.
pub const TGA: &[u8] = b"\0\0\x02\0\0\0\0\0\0\0\0\0\x01\0\x01\0\x18\0\0\xff\0";

fn png(name: &[u8]) -> Image {
    Image { name: name.into(), data: PNG.into(), format: *b"png\0", size: [2, 1] }
}

fn pairs(list: &[(&[u8], &[u8])]) -> super::Pairs {
    list.iter().map(|&(key, value)| (key.into(), value.into())).collect()
}

/// The specification's example, for [`fixtures::tiny`].
pub fn tiny(kind: ExtensionKind) -> Contents {
    const FULL: u16 = u16::MAX;
    match kind {
        ExtensionKind::Images => {
            let textures = [(0, 0b0100), (-1, 0), (-1, 0), (-1, 0)];
            let look = Look { textures, emission: [0.5, 0.25, 0.0], ..Look::PLAIN };
            Contents::Images(vec![png(b"tile.png")], vec![look])
        }
        ExtensionKind::Colours => Contents::Colours(vec![
            [FULL, 0, 0, FULL],
            [0, FULL, 0, FULL],
            [0, 0, FULL, FULL],
            [FULL, FULL, FULL, 0x8000],
        ]),
        ExtensionKind::Light => Contents::Light(light::tiny(&fixtures::tiny())),
        _ => Contents::MaterialKeys(vec![pairs(&[(b"footstep", b"stone")])]),
    }
}

/// For [`fixtures::pool`], with all that is odd and allowed: shared and unnamed images, an unknown
/// format, reserved bits, the ends of each range, and keys that repeat or are no text.
pub fn complete(kind: ExtensionKind) -> Contents {
    match kind {
        ExtensionKind::Images => {
            let images = vec![
                png(b"../caf\xE9"),
                Image { name: b"rock/wall_n.png".into(), ..Image::default() },
                Image { data: TGA.into(), format: *b"tga\0", size: [1, 1], ..Image::default() },
                Image { data: vec![1, 2, 3], format: *b"avif", ..png(b"../caf\xE9") },
            ];
            let every_role = Look {
                textures: [(0, 0b1_1001), (2, 0b0110), (1, 0), (3, u32::MAX)],
                emission: [0.0, 5.0, f32::MAX],
                normal: -2.0,
                metallic: 1.0,
                roughness: 0.0,
                cutoff: 0.0,
                flags: u32::MAX,
            };
            let mut cut_out = Look { cutoff: 0.25, metallic: -0.0, ..Look::PLAIN };
            (cut_out.textures[0], cut_out.flags) = ((0, !0b1_1111), !1);
            Contents::Images(images, vec![every_role, Look::PLAIN, cut_out])
        }
        ExtensionKind::Colours => {
            let colour = |n: usize| [1, 257, 1201, 1285].map(|step| (n * step) as u16);
            Contents::Colours((0..fixtures::pool().vertices.len()).map(colour).collect())
        }
        ExtensionKind::Light => Contents::Light(light::complete(&fixtures::pool())),
        _ => Contents::MaterialKeys(vec![
            pairs(&[(b"surfaceparm", b"metalsteps"), (b"SurfaceParm", b"slick")]),
            Vec::new(),
            pairs(&[(b"", b""), (b"\xFF\0", b"a \"b\"\n")]),
        ]),
    }
}

/// For [`fixtures::empty`].
pub fn empty(kind: ExtensionKind) -> Contents {
    match kind {
        ExtensionKind::Images => Contents::Images(Vec::new(), Vec::new()),
        ExtensionKind::Colours => Contents::Colours(Vec::new()),
        ExtensionKind::Light => Contents::Light(light::Lit::default()),
        _ => Contents::MaterialKeys(Vec::new()),
    }
}

/// [`fixtures::pool`] with every [`complete`] extension.
pub fn dressed() -> RawLevel<'static> {
    ExtensionKind::ALL.iter().fold(fixtures::pool(), |level, &kind| complete(kind).added_to(level))
}
