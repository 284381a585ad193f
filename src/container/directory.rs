//! The header's rules, and where they put each lump.

use alloc::{vec, vec::Vec};
use core::ops::{ControlFlow, Range};

use super::fault::{Allowed, Fault, Found, Sink};
use super::hint::Hint;
use super::identity::check_magic_and_version;
use super::location::{Location, field};
use super::placement::Placement;
use super::record::decode;
use super::rule::Rule;
use crate::format::table::{Lumps, Owner, Table};
use crate::format::{DirEntry, Lump, Version};

/// The directory's integers are signed.
const MAX_FILE_SIZE: u64 = i32::MAX as u64;

/// A header of any table, and the real size of its file.
pub(super) struct Directory {
    table: &'static Table,
    pub(super) magic: [u8; 4],
    version: i32,
    entries: Vec<DirEntry>,
    file_size: u64,
}

impl Directory {
    /// Decodes the start of a file as though zeros followed it.
    pub(super) fn read<'a, L: Lumps<'a>>(start: &[u8], file_size: u64) -> Self {
        let mut bytes = vec![0; L::TABLE.header_size];
        bytes.iter_mut().zip(start).for_each(|(padded, byte)| *padded = *byte);
        Self::of::<L>(&decode(&bytes), file_size)
    }

    pub(super) fn of<'a, L: Lumps<'a>>(header: &L::Header, file_size: u64) -> Self {
        let (magic, version, entries) = L::parts(header);
        Self { table: L::TABLE, magic, version, entries: entries.to_vec(), file_size }
    }

    /// Refuses a file whose directory means nothing. No other rule can be checked after these.
    pub(super) fn check_identity(&self) -> Result<(), Fault> {
        let Self { magic, version, file_size, table, .. } = *self;
        check_magic_and_version(magic, version, file_size, &[table])?;
        if file_size < table.header_size as u64 {
            let (location, found) = (Location::byte(file_size), Found::Bytes(file_size));
            let allowed = Allowed::Condition(match table.owner {
                Owner::Version(Version::V1) => "a header of 40 bytes or more",
                _ => "a whole header, with its directory",
            });
            let fault = Fault::new(Rule::HeaderSize, location, found, allowed);
            return Err(fault.with_hint(Hint::from_directory(table, &self.entries)));
        }
        Ok(())
    }

    /// Checks each entry against the real size of the file, and against the others.
    pub(super) fn check_entries(&self, sink: Sink<'_>) -> ControlFlow<Fault> {
        let Table { header_size, lumps, .. } = *self.table;
        let three_lumps = Hint::from_directory(self.table, &self.entries);
        let sink: Sink<'_> = &mut |fault| {
            let hint = three_lumps.or(fault.hint());
            sink(fault.with_hint(hint))
        };
        let limit = self.file_size.min(MAX_FILE_SIZE);
        let mut claimed = Placement::empty(self.table);
        for (&lump, &DirEntry { offset, length }) in lumps.iter().zip(&self.entries) {
            if !check_length(self.table, lump, length.into(), limit, sink)? || length == 0 {
                continue;
            }
            let Some(start) = u64::try_from(offset).ok().filter(|start| *start <= limit) else {
                let allowed = Allowed::range(header_size as i64, limit as i64);
                let location = offset_of(self.table, lump);
                sink(Fault::new(Rule::LumpBounds, location, offset.into(), allowed))?;
                continue;
            };
            let bytes = start..start + length as u64;
            check_end(self.table, lump, bytes.clone(), limit, sink)?;
            if bytes.end <= limit {
                check_overlap(lump, &bytes, &claimed, sink)?;
                claimed.lumps[self.table.slot(lump)] = bytes;
            }
        }
        ControlFlow::Continue(())
    }

    /// As much of each lump as the file really holds, whatever else is wrong with it.
    pub(super) fn extents(&self) -> impl Iterator<Item = Range<u64>> {
        self.entries.iter().map(|entry| match (entry.offset.try_into(), entry.length.try_into()) {
            (Ok(start), Ok(length)) => {
                let start = self.file_size.min(start);
                start..start + (self.file_size - start).min(length)
            }
            _ => 0..0,
        })
    }

    /// The whole records among those bytes.
    pub(super) fn placement(&self) -> Placement {
        let whole = |(Range { start, end }, &size): (Range<u64>, &usize)| {
            start..end - (end - start) % size as u64
        };
        let lumps = self.extents().zip(self.table.record_sizes).map(whole).collect();
        Placement { table: self.table, lumps }
    }
}

/// Refuses records that no directory could describe.
pub(super) fn check_fits(placement: &Placement, sink: Sink<'_>) -> ControlFlow<Fault> {
    for &lump in placement.table.lumps {
        let bytes = placement.bytes(lump);
        check_length(placement.table, lump, (bytes.end - bytes.start) as i64, MAX_FILE_SIZE, sink)?;
        check_end(placement.table, lump, bytes, MAX_FILE_SIZE, sink)?;
    }
    ControlFlow::Continue(())
}

/// Reports the gaps around lumps that do not overlap.
pub(super) fn check_gaps(
    placement: &Placement,
    file_size: u64,
    sink: Sink<'_>,
) -> ControlFlow<Fault> {
    let mut lumps = placement.lumps.clone();
    lumps.retain(|bytes| !bytes.is_empty());
    lumps.sort_by_key(|bytes| bytes.start);
    lumps.push(file_size..file_size);
    let mut covered = placement.table.header_size as u64;
    for bytes in lumps {
        if bytes.start > covered {
            let found = Found::Bytes(bytes.start - covered);
            let allowed = Allowed::Condition("none outside the header and the lumps");
            sink(Fault::new(Rule::StrayBytes, Location::byte(covered), found, allowed))?;
        }
        covered = bytes.end;
    }
    ControlFlow::Continue(())
}

/// Says whether a length is a multiple of the record size and of 4.
fn check_length(
    table: &Table,
    lump: Lump,
    length: i64,
    limit: u64,
    sink: Sink<'_>,
) -> ControlFlow<Fault, bool> {
    let step = table.record_size(lump).max(4) as i64;
    let is_sound = length >= 0 && length % step == 0;
    if !is_sound {
        let allowed = Allowed::Range { min: 0, max: limit as i64 / step * step, step };
        let location = Location::length_of(table, lump);
        let fault = Fault::new(Rule::LumpLength, location, Found::Integer(length), allowed);
        sink(fault.with_hint(Hint::from_length(table, lump, length)))?;
    }
    ControlFlow::Continue(is_sound)
}

fn check_end(
    table: &Table,
    lump: Lump,
    bytes: Range<u64>,
    limit: u64,
    sink: Sink<'_>,
) -> ControlFlow<Fault> {
    if bytes.end <= limit {
        return ControlFlow::Continue(());
    }
    let found = Found::Integer((bytes.end - bytes.start) as i64);
    let allowed = Allowed::Room { left: limit.saturating_sub(bytes.start) };
    sink(Fault::new(Rule::LumpBounds, Location::length_of(table, lump), found, allowed))
}

fn check_overlap(
    lump: Lump,
    bytes: &Range<u64>,
    claimed: &Placement,
    sink: Sink<'_>,
) -> ControlFlow<Fault> {
    let header = (None, 0..claimed.table.header_size as u64);
    let lumps = claimed.table.lumps.iter().map(|&other| (Some(other), claimed.bytes(other)));
    for (owner, Range { start, end }) in [header].into_iter().chain(lumps) {
        if bytes.start < end && start < bytes.end {
            let (found, allowed) =
                (Found::Integer(bytes.start as i64), Allowed::Outside { owner, start, end });
            sink(Fault::new(Rule::LumpOverlap, offset_of(claimed.table, lump), found, allowed))?;
        }
    }
    ControlFlow::Continue(())
}

fn offset_of(table: &Table, lump: Lump) -> Location {
    field!(Location::entry_of(table, lump), DirEntry, offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Through the public API this would take 2 GiB of records.
    #[test]
    fn records_must_fit_in_two_gibibytes() {
        let fits = |leaves: u64| {
            let mut placement = Placement::empty(Version::V1.table());
            placement.lumps[placement.table.slot(Lump::Leaves)] = 40..40 + 4 * leaves;
            check_fits(&placement, &mut ControlFlow::Break)
        };
        let most = (MAX_FILE_SIZE - 40) / 4;
        assert!(fits(most).is_continue());
        let fault = fits(most + 1).break_value().unwrap();
        assert_eq!((fault.rule(), fault.location().lump), (Rule::LumpBounds, Some(Lump::Leaves)));
    }
}
