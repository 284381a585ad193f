//! Encoding. The records must be valid, so that what is written can be read.

use alloc::{vec, vec::Vec};
use core::convert::Infallible;

use super::placement::Placement;
use super::record::encode;
use crate::format::table::{Codec, Lumps, Record, Visitor};

/// Records are encoded into a buffer of this size, which stays in the processor's cache.
const BATCH_BYTES: usize = 32 * 1024;

pub(crate) fn to_bytes<'a>(raw: &impl Lumps<'a>) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(Placement::packed(raw).end() as usize);
    let Ok(()) = write_batches::<_, Infallible>(raw, &mut |batch| {
        bytes.extend_from_slice(batch);
        Ok(())
    });
    bytes
}

/// Hands the file's bytes to `emit`, with its lumps in order and no gaps.
pub(super) fn write_batches<'a, L: Lumps<'a>, E>(
    raw: &L,
    emit: &mut dyn FnMut(&[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let placement = Placement::packed(raw);
    let mut batches = Batches { buffer: vec![0; BATCH_BYTES.min(placement.end() as usize)], emit };
    batches.write(&[L::header(raw.magic(), |lump| placement.entry(lump))])?;
    raw.visit(&mut batches)
}

struct Batches<'e, E> {
    buffer: Vec<u8>,
    emit: &'e mut dyn FnMut(&[u8]) -> Result<(), E>,
}

impl<E> Batches<'_, E> {
    fn write<T: Codec>(&mut self, records: &[T]) -> Result<(), E> {
        for batch in records.chunks(BATCH_BYTES / size_of::<T>()) {
            let bytes = &mut self.buffer[..size_of_val(batch)];
            for (record, place) in batch.iter().zip(bytes.chunks_exact_mut(size_of::<T>())) {
                encode(record, place);
            }
            (self.emit)(bytes)?;
        }
        Ok(())
    }
}

impl<E> Visitor for Batches<'_, E> {
    type Error = E;

    fn lump<T: Record>(&mut self, records: &[T]) -> Result<(), E> {
        self.write(records)
    }
}
