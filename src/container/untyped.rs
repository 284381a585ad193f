//! A table's lumps as plain bytes, for the dump and the JSON form, which know records only by their layout.

use core::ops::Range;

use super::directory::{Directory, check_fits};
use super::fault::{Fault, first_fault};
use super::placement::Placement;
use super::record::encode;
use crate::format::table::{Lumps, Table};

/// Reads and writes the header of one table.
pub(crate) struct Untyped {
    pub(crate) table: &'static Table,
    read: fn(&[u8], u64) -> Directory,
    write: fn([u8; 4], &Placement, &mut [u8]),
}

impl Untyped {
    pub(crate) const fn of<L: Lumps<'static>>() -> Self {
        Self {
            table: L::TABLE,
            read: Directory::read::<L>,
            write: |magic, placement, bytes| {
                encode(&L::header(magic, |lump| placement.entry(lump)), bytes)
            },
        }
    }

    /// What `bytes` hold of each lump, in the order of the directory. The last record may be cut short.
    pub(crate) fn split(&self, bytes: &[u8]) -> Result<Vec<Range<usize>>, Fault> {
        let directory = (self.read)(bytes, bytes.len() as u64);
        directory.check_identity()?;
        Ok(directory.extents().map(|lump| lump.start as usize..lump.end as usize).collect())
    }

    /// A header, and then the lumps with no gaps.
    pub(crate) fn join(
        &self,
        magic: [u8; 4],
        lumps: &[impl AsRef<[u8]>],
    ) -> Result<Vec<u8>, Fault> {
        let mut placement = Placement::unfilled(self.table);
        lumps.iter().for_each(|lump| placement.append(lump.as_ref().len()));
        first_fault(|sink| check_fits(&placement, sink))?;
        let mut bytes = Vec::with_capacity(placement.end() as usize);
        bytes.resize(self.table.header_size, 0);
        (self.write)(magic, &placement, &mut bytes);
        lumps.iter().for_each(|lump| bytes.extend_from_slice(lump.as_ref()));
        Ok(bytes)
    }
}
