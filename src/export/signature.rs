//! How each file that we write says so. The program replaces no other.

use serde::Deserialize;
use std::io::{BufRead, Read, Seek};

/// In the `asset` of a glTF, and the `Software` of a PNG.
pub(super) const GENERATOR: &str = "absp";
/// The first line of an OBJ, and of its library.
pub(super) const HEADING: &str = "# Written by absp\n";

/// A kind of file that this module writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// Binary glTF.
    Glb,
    /// Wavefront OBJ, or its library of materials.
    Wavefront,
    /// A picture.
    Png,
}

impl FileKind {
    /// Whether a file is of this kind, and says that this crate wrote it.
    pub fn is_own(self, mut file: impl BufRead + Seek) -> bool {
        match self {
            Self::Glb => generator_of_glb(file).is_some_and(|name| name == GENERATOR),
            Self::Wavefront => {
                let mut start = [0; HEADING.len()];
                file.read_exact(&mut start).is_ok() && start == HEADING.as_bytes()
            }
            Self::Png => png::Decoder::new(file).read_info().is_ok_and(|reader| {
                let mut texts = reader.info().uncompressed_latin1_text.iter();
                texts.any(|text| text.keyword == "Software" && text.text == GENERATOR)
            }),
        }
    }
}

fn generator_of_glb(mut file: impl Read) -> Option<String> {
    #[derive(Deserialize)]
    struct Root {
        asset: Asset,
    }
    #[derive(Deserialize)]
    struct Asset {
        generator: String,
    }
    // The file's header, and that of its first chunk.
    let mut headers = [[0; 4]; 5];
    file.read_exact(headers.as_flattened_mut()).ok().filter(|()| headers[0] == *b"glTF")?;
    let json = file.take(u32::from_le_bytes(headers[3]).into());
    serde_json::from_reader(json).ok().map(|root: Root| root.asset.generator)
}
