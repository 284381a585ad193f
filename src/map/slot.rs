//! The bytes of one record, for binrw to read or fill.
//!
//! A `Cursor` would do, but binrw moves four bytes at a time and a cursor's bookkeeping then costs
//! more than the data. No record seeks, so these keep no position.

use binrw::io::{ErrorKind, Read, Result, Seek, SeekFrom, Write};

/// What is left of the record.
pub(super) struct Slot<B>(pub B);

impl Read for Slot<&[u8]> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        self.read_exact(buffer).map(|()| buffer.len())
    }

    #[inline]
    fn read_exact(&mut self, buffer: &mut [u8]) -> Result<()> {
        buffer.copy_from_slice(self.0.split_off(..buffer.len()).ok_or(ErrorKind::UnexpectedEof)?);
        Ok(())
    }
}

impl Write for Slot<&mut [u8]> {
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
impl<B> Seek for Slot<B> {
    #[inline]
    fn seek(&mut self, _: SeekFrom) -> Result<u64> {
        Ok(0)
    }
}
