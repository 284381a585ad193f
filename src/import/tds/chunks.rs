//! The records of a 3DS file, and the walk through its chunks.

use binrw::{BinRead, NullString, io::Cursor};

use crate::import::ImportError;
use crate::scene::Place;

pub mod id {
    pub const MAIN: u16 = 0x4D4D;
    pub const PROJECT: u16 = 0xC23D;
    pub const EDITOR: u16 = 0x3D3D;

    pub const COLOUR_FLOATS: u16 = 0x0010;
    pub const COLOUR_BYTES: u16 = 0x0011;
    pub const LINEAR_BYTES: u16 = 0x0012;
    pub const LINEAR_FLOATS: u16 = 0x0013;
    pub const PERCENT_INTEGER: u16 = 0x0030;
    pub const PERCENT_FLOAT: u16 = 0x0031;

    pub const MATERIAL: u16 = 0xAFFF;
    pub const MATERIAL_NAME: u16 = 0xA000;
    pub const AMBIENT: u16 = 0xA010;
    pub const DIFFUSE: u16 = 0xA020;
    pub const SPECULAR: u16 = 0xA030;
    pub const TRANSPARENCY: u16 = 0xA050;
    pub const TWO_SIDED: u16 = 0xA081;
    pub const OPACITY_MAP: u16 = 0xA210;
    pub const TEXTURE: u16 = 0xA200;
    pub const SELF_ILLUMINATION: u16 = 0xA084;
    pub const SELF_ILLUMINATION_MAP: u16 = 0xA33D;
    /// Specular, reflection, bump, the second texture and shininess.
    pub const OTHER_MAPS: [u16; 5] = [0xA204, 0xA220, 0xA230, 0xA33A, 0xA33C];
    pub const MAP_FLAGS: u16 = 0xA351;
    pub const TEXTURE_NAME: u16 = 0xA300;
    pub const U_SCALE: u16 = 0xA354;
    pub const V_SCALE: u16 = 0xA356;
    pub const U_OFFSET: u16 = 0xA358;
    pub const V_OFFSET: u16 = 0xA35A;
    pub const MAP_ANGLE: u16 = 0xA35C;

    pub const OBJECT: u16 = 0x4000;
    pub const MESH: u16 = 0x4100;
    pub const POINTS: u16 = 0x4110;
    pub const FACES: u16 = 0x4120;
    pub const MATERIAL_GROUP: u16 = 0x4130;
    pub const UVS: u16 = 0x4140;
    pub const SMOOTHING: u16 = 0x4150;
    pub const MESH_MATRIX: u16 = 0x4160;
    pub const LIGHT: u16 = 0x4600;
    pub const CAMERA: u16 = 0x4700;

    pub const KEYFRAMER: u16 = 0xB000;
    pub const FIRST_NODE: u16 = 0xB001;
    pub const OBJECT_NODE: u16 = 0xB002;
    pub const LAST_NODE: u16 = 0xB007;
    pub const NODE_HEADER: u16 = 0xB010;
    pub const PIVOT: u16 = 0xB013;
    pub const POSITION: u16 = 0xB020;
    pub const ROTATION: u16 = 0xB021;
    pub const SCALE: u16 = 0xB022;
    pub const NODE_ID: u16 = 0xB030;
}

/// Anything that is read with no arguments.
pub trait Record: for<'a> BinRead<Args<'a> = ()> + 'static {}

impl<T: for<'a> BinRead<Args<'a> = ()> + 'static> Record for T {}

#[derive(BinRead)]
struct ChunkHeader {
    id: u16,
    /// Of the whole chunk, this header included.
    length: u32,
}

/// A count of 16 bits bounds what is allocated.
#[binrw::binread]
pub struct Counted<T: Record> {
    #[br(temp)]
    count: u16,
    #[br(count = count)]
    pub items: Vec<T>,
}

#[derive(BinRead)]
pub struct Face {
    /// Followed by flags for the editor.
    #[br(pad_after = 2)]
    pub corners: [u16; 3],
}

#[derive(BinRead)]
pub struct MaterialGroup {
    pub material: NullString,
    pub faces: Counted<u16>,
}

#[derive(BinRead)]
pub struct NodeHeader {
    pub name: NullString,
    /// A node's id, or 0xFFFF for none.
    #[br(pad_before = 4)]
    pub parent: u16,
}

/// An animation track, as far as its first key.
#[binrw::binread]
pub struct Track<T: Record> {
    #[br(pad_before = 10)]
    pub keys: u32,
    #[br(if(keys > 0))]
    pub first: Option<Key<T>>,
}

#[binrw::binread]
pub struct Key<T: Record> {
    /// Each of the five low bits adds a float that shapes the spline.
    #[br(temp, pad_before = 4)]
    spline: u16,
    #[br(pad_before = 4 * (spline & 0x1F).count_ones())]
    pub value: T,
}

/// What is left to read of a chunk.
pub struct Chunk<'a> {
    pub id: u16,
    start: u64,
    rest: &'a [u8],
    /// Where `rest` is in the file.
    offset: u64,
}

impl<'a> Chunk<'a> {
    /// The file, as though it were the inside of a chunk.
    pub fn file(bytes: &'a [u8]) -> Self {
        Self { id: 0, start: 0, rest: bytes, offset: 0 }
    }

    pub fn place(&self) -> Place {
        Place::Byte(self.start)
    }

    pub fn is_spent(&self) -> bool {
        self.rest.is_empty()
    }

    fn advance(&mut self, count: usize) -> Option<&'a [u8]> {
        self.offset += count as u64;
        self.rest.split_off(..count)
    }

    pub fn read<T: Record>(&mut self) -> Result<T, ImportError> {
        let mut cursor = Cursor::new(self.rest);
        let record = T::read_le(&mut cursor)
            .ok()
            .filter(|_| self.advance(cursor.position() as usize).is_some());
        record.ok_or_else(|| {
            ImportError::new(
                self.place(),
                format!("chunk {:#06X} ends before its contents do", self.id),
            )
        })
    }

    /// The next chunk inside this one. A few bytes of padding may follow the last.
    pub fn child(&mut self) -> Result<Option<Self>, ImportError> {
        const HEADER: usize = 6;
        if self.rest.len() < HEADER {
            return Ok(None);
        }
        let (start, room) = (self.offset, self.rest.len());
        let ChunkHeader { id, length } = self.read()?;
        match (length as usize).checked_sub(HEADER).and_then(|inside| self.advance(inside)) {
            Some(rest) => Ok(Some(Self { id, start, rest, offset: start + HEADER as u64 })),
            None => {
                let message = format!(
                    "chunk {id:#06X} claims {length} bytes, and may have {HEADER} to {room}"
                );
                Err(ImportError::new(Place::Byte(start), message))
            }
        }
    }
}
