use alloc::{vec, vec::Vec};
use core::{convert::Infallible, ops::Range};

use super::location::Location;
use crate::format::table::{Lumps, Record, Table, Visitor};
use crate::format::{DirEntry, Lump};

/// The bytes that each lump occupies in a file. Those of an empty lump mean nothing.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub(super) table: &'static Table,
    pub(super) lumps: Vec<Range<u64>>,
}

impl Placement {
    pub(super) fn empty(table: &'static Table) -> Self {
        Self { table, lumps: vec![0..0; table.lumps.len()] }
    }

    /// With no lump yet, to [append](Self::append) them to.
    pub(super) const fn unfilled(table: &'static Table) -> Self {
        Self { table, lumps: Vec::new() }
    }

    pub(super) fn append(&mut self, length: usize) {
        self.lumps.push(self.end()..self.end() + length as u64);
    }

    /// In directory order, with no gaps: how every file is written.
    pub(crate) fn packed<'a, L: Lumps<'a>>(raw: &L) -> Self {
        let mut placement = Self::unfilled(L::TABLE);
        let Ok(()) = raw.visit(&mut placement);
        placement
    }

    /// Where the last lump of a [packed](Self::packed) file ends.
    pub(crate) fn end(&self) -> u64 {
        self.lumps.last().map_or(self.table.header_size as u64, |last| last.end)
    }

    pub(crate) fn bytes(&self, lump: Lump) -> Range<u64> {
        self.lumps[self.table.slot(lump)].clone()
    }

    /// The field of the directory that has a lump's length.
    pub(crate) fn length_of(&self, lump: Lump) -> Location {
        Location::length_of(self.table, lump)
    }

    pub(crate) fn record(&self, lump: Lump, record: usize) -> Location {
        let offset = self.bytes(lump).start + record as u64 * self.table.record_size(lump) as u64;
        Location { lump: Some(lump), record: Some(record), ..Location::byte(offset) }
    }

    /// Wraps round unless the lump ends within 2 GiB, which validation ensures.
    pub(super) fn entry(&self, lump: Lump) -> DirEntry {
        let Range { start, end } = self.bytes(lump);
        DirEntry { offset: start as i32, length: (end - start) as i32 }
    }
}

/// Appends each lump.
impl Visitor for Placement {
    type Error = Infallible;

    fn lump<T: Record>(&mut self, records: &[T]) -> Result<(), Infallible> {
        self.append(size_of_val(records));
        Ok(())
    }
}
