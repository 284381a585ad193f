//! Between records and their bytes.

use alloc::{borrow::Cow, vec::Vec};
use binrw::io::{ErrorKind, Read, Result, Seek, SeekFrom, Write};
use core::convert::Infallible;
use zerocopy::FromBytes;

use super::placement::Placement;
use crate::format::Lump;
use crate::format::table::{Codec, LumpSource, Lumps, Record};

/// The lumps of a file in memory, borrowed where the host and the alignment allow.
/// `placement` must lie within `file`.
pub(super) fn borrow_all<'a, L: Lumps<'a>>(
    file: &'a [u8],
    magic: [u8; 4],
    placement: &Placement,
) -> L {
    let Ok(raw) = L::read(magic, &mut (file, placement));
    raw
}

impl<'a> LumpSource<'a> for (&'a [u8], &Placement) {
    type Error = Infallible;

    fn lump<T: Record>(&mut self, lump: Lump) -> core::result::Result<Cow<'a, [T]>, Infallible> {
        let (file, range) = (self.0, self.1.bytes(lump));
        let bytes = &file[range.start as usize..range.end as usize];
        if cfg!(target_endian = "little")
            && let Ok(records) = <[T]>::ref_from_bytes(bytes)
        {
            return Ok(Cow::Borrowed(records));
        }
        let mut records = Vec::with_capacity(bytes.len() / size_of::<T>());
        decode_into(&mut records, bytes);
        Ok(Cow::Owned(records))
    }
}

/// `bytes` is as long as a `T`.
#[inline]
pub(crate) fn decode<T: Codec>(bytes: &[u8]) -> T {
    T::read_le(&mut Remaining(bytes)).expect("any bytes of a record's size decode")
}

pub(super) fn decode_into<T: Codec>(records: &mut Vec<T>, bytes: &[u8]) {
    records.extend(bytes.chunks_exact(size_of::<T>()).map(decode::<T>));
}

/// `bytes` is as long as a `T`.
#[inline]
pub(crate) fn encode<T: Codec>(record: &T, bytes: &mut [u8]) {
    record.write_le(&mut Remaining(bytes)).expect("a record fits its own size");
}

/// What is left of one record's bytes, for binrw to read or fill.
///
/// A `Cursor` would do, but binrw moves four bytes at a time and a cursor's bookkeeping then costs
/// more than the data. No record seeks, so this keeps no position.
struct Remaining<B>(B);

impl Read for Remaining<&[u8]> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        self.read_exact(buffer).map(|()| buffer.len())
    }

    #[inline]
    fn read_exact(&mut self, buffer: &mut [u8]) -> Result<()> {
        buffer.copy_from_slice(self.0.split_off(..buffer.len()).ok_or(ErrorKind::UnexpectedEof)?);
        Ok(())
    }
}

impl Write for Remaining<&mut [u8]> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.split_off_mut(..bytes.len()).ok_or(ErrorKind::WriteZero)?.copy_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
}

/// binrw asks where it is only for its own error messages, which we do not use.
impl<B> Seek for Remaining<B> {
    #[inline]
    fn seek(&mut self, _: SeekFrom) -> Result<u64> {
        Ok(0)
    }
}
