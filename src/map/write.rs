//! Encoding. Only a validated map has a writer, so what is written can be read.

use alloc::vec::Vec;
use binrw::BinWrite;
use core::convert::Infallible;

use super::Map;
use super::directory::HEADER_SIZE;
use super::slot::Slot;
use crate::format::Lump;

/// Records are encoded into a buffer of this size, which stays in the processor's cache.
const BATCH_BYTES: usize = 32 * 1024;

impl Map<'_> {
    /// The size of the file that this map is written as.
    pub fn encoded_len(&self) -> usize {
        self.raw.packed_placement().bytes(Lump::Materials).end as usize
    }

    /// Encodes the map, with its lumps in order and no gaps.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.encoded_len());
        let Ok(()) = self.encode::<Infallible>(&mut |batch| {
            bytes.extend_from_slice(batch);
            Ok(())
        });
        bytes
    }

    /// Hands the file's bytes to `emit`, a batch at a time.
    pub(super) fn encode<E>(&self, emit: &mut dyn FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        let buffer = &mut alloc::vec![0; BATCH_BYTES.min(self.encoded_len()).max(HEADER_SIZE)];
        encode_records(&[self.raw.header()], buffer, emit)?;
        encode_records(self.nodes(), buffer, emit)?;
        encode_records(self.leaves(), buffer, emit)?;
        encode_records(self.polygons(), buffer, emit)?;
        encode_records(self.materials(), buffer, emit)
    }
}

fn encode_records<T: for<'a> BinWrite<Args<'a> = ()>, E>(
    records: &[T],
    buffer: &mut [u8],
    emit: &mut dyn FnMut(&[u8]) -> Result<(), E>,
) -> Result<(), E> {
    for batch in records.chunks(BATCH_BYTES / size_of::<T>()) {
        let bytes = &mut buffer[..size_of_val(batch)];
        for (record, slot) in batch.iter().zip(bytes.chunks_exact_mut(size_of::<T>())) {
            record.write_le(&mut Slot(slot)).expect("a record fits its own size");
        }
        emit(bytes)?;
    }
    Ok(())
}
