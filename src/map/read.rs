//! Reading from a slice of bytes.

use alloc::{borrow::Cow, vec::Vec};
use binrw::BinRead;
use core::ops::ControlFlow;
use zerocopy::{FromBytes, Immutable};

use super::directory::{Placement, check_directory, check_identity, padded_header};
use super::slot::Slot;
use super::{Fault, Map, RawMap, first_fault};
use crate::format::{Header, Lump};

/// A record of a lump.
pub(crate) trait Record:
    for<'a> BinRead<Args<'a> = ()> + FromBytes + Immutable + Clone
{
}

impl<T: for<'a> BinRead<Args<'a> = ()> + FromBytes + Immutable + Clone> Record for T {}

impl<'a> Map<'a> {
    /// Loads and validates a file that is in memory.
    ///
    /// On a little-endian host, a lump whose address suits its records (a multiple of 4 does) is
    /// borrowed and not copied. Any other is decoded; the result is the same.
    ///
    /// # Errors
    /// The first error in the file. [`check`](crate::check) lists them all.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Fault> {
        let header = padded_header(bytes);
        let placement = locate(&header, bytes.len() as u64)?;
        Self::validated(RawMap::placed(bytes, &header, &placement), &placement)
    }
}

impl<'a> RawMap<'a> {
    /// Reads as much of a broken file as there is: each whole record that the directory points to
    /// and the file holds. Nothing else is checked.
    ///
    /// # Errors
    /// When the magic or the version is wrong, or the header is cut short.
    pub fn salvage(bytes: &'a [u8]) -> Result<Self, Fault> {
        let header = padded_header(bytes);
        check_identity(&header, bytes.len() as u64)?;
        Ok(Self::placed(bytes, &header, &Placement::clamped(&header, bytes.len() as u64)))
    }

    /// `placement` must lie within `bytes`.
    pub(super) fn placed(bytes: &'a [u8], header: &Header, placement: &Placement) -> Self {
        let lump = |lump| {
            let range = placement.bytes(lump);
            &bytes[range.start as usize..range.end as usize]
        };
        Self {
            magic: header.magic,
            nodes: borrow_or_decode(lump(Lump::Nodes)),
            leaves: borrow_or_decode(lump(Lump::Leaves)),
            polygons: borrow_or_decode(lump(Lump::Polygons)),
            materials: borrow_or_decode(lump(Lump::Materials)),
        }
    }
}

/// Checks a header against the real size of its file, before anything is allocated for it.
pub(super) fn locate(header: &Header, file_size: u64) -> Result<Placement, Fault> {
    check_identity(header, file_size)?;
    first_fault(check_directory(header, file_size, &mut ControlFlow::Break))?;
    Ok(Placement::clamped(header, file_size))
}

fn borrow_or_decode<T: Record>(bytes: &[u8]) -> Cow<'_, [T]> {
    if cfg!(target_endian = "little")
        && let Ok(records) = <[T]>::ref_from_bytes(bytes)
    {
        return Cow::Borrowed(records);
    }
    let mut records = Vec::with_capacity(bytes.len() / size_of::<T>());
    decode_into(&mut records, bytes);
    Cow::Owned(records)
}

pub(crate) fn decode_into<T: Record>(records: &mut Vec<T>, bytes: &[u8]) {
    records.extend(
        bytes.chunks_exact(size_of::<T>()).map(|record| {
            T::read_le(&mut Slot(record)).expect("any bytes of a record's size decode")
        }),
    );
}
