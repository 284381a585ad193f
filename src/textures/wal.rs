//! The `.wal` textures of Quake 2, and those of Daikatana.

use binrw::{BinRead, io::Cursor};

use super::palette::Palette;

/// Quake 2's starts with its name, and Daikatana's with this version.
const DAIKATANA: u8 = 3;

#[derive(BinRead)]
#[br(little, import(is_daikatana: bool))]
#[cfg_attr(not(feature = "import"), expect(dead_code))]
pub struct Wal {
    #[br(pad_before = if is_daikatana { 36 } else { 32 })]
    pub size: [u32; 2],
    /// Of the pixels at full size. Those of the mipmaps follow, and then the name of the next frame.
    #[br(pad_after = 32 + 4 * if is_daikatana { 8 } else { 3 })]
    pub offset: u32,
    pub surface: u32,
    pub contents: u32,
    #[br(if(is_daikatana))]
    pub palette: Option<Palette>,
    /// Such as the brightness of a surface that glows.
    #[br(try)]
    pub value: Option<u32>,
}

impl Wal {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        Self::read_args(&mut Cursor::new(bytes), (bytes.first() == Some(&DAIKATANA),)).ok()
    }
}
