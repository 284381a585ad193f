//! Reading and writing streams and paths.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::{borrow::Cow, ops::Range, path::Path};

use super::directory::{HEADER_SIZE, padded_header};
use super::read::{Record, decode_into, locate};
use super::{Fault, Map, RawMap};
use crate::format::Lump;
use crate::replace_file::replace_file;

const RECORDS_PER_READ: usize = 64;

/// Why a stream or a file could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The bytes could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The bytes are not a valid map.
    #[error(transparent)]
    Invalid(#[from] Fault),
}

impl Map<'static> {
    /// Loads and validates a map that starts at the reader's position.
    ///
    /// Reads are large, so the reader needs no buffer.
    ///
    /// # Errors
    /// The reader's error, or the first error in the map.
    pub fn from_reader(mut reader: impl Read + Seek) -> Result<Self, ReadError> {
        let base = reader.stream_position()?;
        let file_size = reader.seek(SeekFrom::End(0))?.saturating_sub(base);
        reader.seek(SeekFrom::Start(base))?;
        let start = &mut [0; HEADER_SIZE][..file_size.min(HEADER_SIZE as u64) as usize];
        reader.read_exact(start)?;
        let header = padded_header(start);
        let placement = locate(&header, file_size)?;
        let raw = RawMap {
            magic: header.magic,
            nodes: read_lump(&mut reader, base, placement.bytes(Lump::Nodes))?,
            leaves: read_lump(&mut reader, base, placement.bytes(Lump::Leaves))?,
            polygons: read_lump(&mut reader, base, placement.bytes(Lump::Polygons))?,
            materials: read_lump(&mut reader, base, placement.bytes(Lump::Materials))?,
        };
        Ok(Self::validated(raw, &placement)?)
    }

    /// Loads and validates the file at `path`.
    ///
    /// # Errors
    /// The system's error, or the first error in the map.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::from_reader(File::open(path)?)
    }
}

impl Map<'_> {
    /// Writes the bytes of [`to_bytes`](Self::to_bytes), and flushes.
    ///
    /// Writes are large, so the writer needs no buffer.
    ///
    /// # Errors
    /// The writer's error.
    pub fn write_to(&self, mut writer: impl Write) -> io::Result<()> {
        self.encode(&mut |batch| writer.write_all(batch))?;
        writer.flush()
    }

    /// Stores the map at `path` through a temporary file, so that a failure leaves the old file
    /// whole.
    ///
    /// # Errors
    /// The system's error.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        replace_file(path.as_ref(), |file| self.write_to(file))
    }
}

fn read_lump<T: Record>(
    reader: &mut (impl Read + Seek),
    base: u64,
    bytes: Range<u64>,
) -> io::Result<Cow<'static, [T]>> {
    let count = (bytes.end - bytes.start) as usize / size_of::<T>();
    let mut records = Vec::with_capacity(count);
    let mut buffer = vec![0; count.min(RECORDS_PER_READ) * size_of::<T>()];
    reader.seek(SeekFrom::Start(base + bytes.start))?;
    for done in (0..count).step_by(RECORDS_PER_READ) {
        buffer.truncate((count - done) * size_of::<T>());
        reader.read_exact(&mut buffer)?;
        decode_into(&mut records, &buffer);
    }
    Ok(Cow::Owned(records))
}
