//! Reading and writing streams and paths.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::{borrow::Cow, path::Path};

use super::check::Rules;
use super::directory::Directory;
use super::fault::{Fault, first_fault};
use super::identity::IDENTITY_SIZE;
use super::placement::Placement;
use super::read::locate;
use super::record::decode_into;
use super::write::write_batches;
use crate::format::table::{LumpSource, Lumps, Record};
use crate::format::{Lump, Version};
use crate::replace_file::replace_file;

/// Large enough that a reader needs no buffer, and small enough to stay in the processor's cache.
const BYTES_PER_READ: usize = 24 * 1024;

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

/// Reads the file that starts at the reader's position, and validates it.
pub(crate) fn from_reader<R: Rules<'static>>(mut reader: impl Read + Seek) -> Result<R, ReadError> {
    let base = reader.stream_position()?;
    let file_size = reader.seek(SeekFrom::End(0))?.saturating_sub(base);
    reader.seek(SeekFrom::Start(base))?;
    let mut start = vec![0; file_size.min(R::TABLE.header_size as u64) as usize];
    reader.read_exact(&mut start)?;
    let directory = Directory::read::<R>(&start, file_size);
    let placement = &locate(&directory)?;
    let raw = R::read(directory.magic, &mut Stream { reader, base, placement })?;
    first_fault(|sink| raw.errors(placement, sink))?;
    Ok(raw)
}

/// The version of the file that starts at the reader's position, which stays where it is.
pub(crate) fn peek_version(reader: &mut (impl Read + Seek)) -> Result<Version, ReadError> {
    let (base, mut start) = (reader.stream_position()?, Vec::new());
    reader.take(IDENTITY_SIZE as u64).read_to_end(&mut start)?;
    reader.seek(SeekFrom::Start(base))?;
    Ok(Version::of(&start)?)
}

pub(crate) fn write_to<'a>(raw: &impl Lumps<'a>, mut writer: impl Write) -> io::Result<()> {
    write_batches(raw, &mut |batch| writer.write_all(batch))?;
    writer.flush()
}

pub(crate) fn save<'a>(raw: &impl Lumps<'a>, path: &Path) -> io::Result<()> {
    replace_file(path, |file| write_to(raw, file))
}

struct Stream<'p, R> {
    reader: R,
    /// Where the file starts in the stream.
    base: u64,
    placement: &'p Placement,
}

impl<R: Read + Seek> LumpSource<'static> for Stream<'_, R> {
    type Error = io::Error;

    fn lump<T: Record>(&mut self, lump: Lump) -> io::Result<Cow<'static, [T]>> {
        let bytes = self.placement.bytes(lump);
        let count = (bytes.end - bytes.start) as usize / size_of::<T>();
        let per_read = BYTES_PER_READ / size_of::<T>();
        let mut records = Vec::with_capacity(count);
        let mut buffer = vec![0; count.min(per_read) * size_of::<T>()];
        self.reader.seek(SeekFrom::Start(self.base + bytes.start))?;
        for done in (0..count).step_by(per_read) {
            buffer.truncate((count - done) * size_of::<T>());
            self.reader.read_exact(&mut buffer)?;
            decode_into(&mut records, &buffer);
        }
        Ok(Cow::Owned(records))
    }
}
