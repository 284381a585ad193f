//! The header's rules, and where they put each lump.

use binrw::{BinRead, io::Cursor};
use core::ops::{ControlFlow, Range};

use super::fault::Sink;
use super::location::field;
use super::{Allowed, Fault, Found, Hint, Location, Rule};
use crate::format::{DirEntry, Header, Lump};

pub(super) const HEADER_SIZE: usize = size_of::<Header>();
/// The directory's integers are signed.
pub(super) const MAX_FILE_SIZE: u64 = i32::MAX as u64;

/// The bytes that each lump occupies. Those of an empty lump mean nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Placement([Range<u64>; 4]);

impl Placement {
    /// In directory order, with no gaps: how every file is written.
    pub(super) fn packed(record_counts: [usize; 4]) -> Self {
        let mut placement = Self::default();
        let mut start = HEADER_SIZE as u64;
        for (&lump, count) in Lump::ALL.iter().zip(record_counts) {
            let end = start + count as u64 * lump.record_size() as u64;
            placement.0[lump as usize] = start..end;
            start = end;
        }
        placement
    }

    /// The whole records that a file really holds of each lump, whatever else is wrong with it.
    pub(super) fn clamped(header: &Header, file_size: u64) -> Self {
        let mut placement = Self::default();
        for (&lump, entry) in Lump::ALL.iter().zip(header.directory) {
            if let (Ok(start), Ok(length)) = (entry.offset.try_into(), entry.length.try_into()) {
                let start = file_size.min(start);
                let length = (file_size - start).min(length);
                let whole_records = length - length % lump.record_size() as u64;
                placement.0[lump as usize] = start..start + whole_records;
            }
        }
        placement
    }

    pub(super) fn bytes(&self, lump: Lump) -> Range<u64> {
        self.0[lump as usize].clone()
    }

    pub(super) fn record(&self, lump: Lump, record: usize) -> Location {
        let offset = self.bytes(lump).start + record as u64 * lump.record_size() as u64;
        Location { lump: Some(lump), record: Some(record), ..Location::byte(offset) }
    }

    /// Refuses records that would not fit in a file.
    pub(super) fn check_fits(&self, sink: Sink<'_>) -> ControlFlow<Fault> {
        for &lump in Lump::ALL {
            check_end(lump, self.bytes(lump), MAX_FILE_SIZE, sink)?;
        }
        ControlFlow::Continue(())
    }

    /// The directory. The placement must have passed [`Self::check_fits`].
    pub(super) fn directory(&self) -> [DirEntry; 4] {
        self.0.clone().map(|Range { start, end }| DirEntry {
            offset: start as i32,
            length: (end - start) as i32,
        })
    }
}

/// Decodes the start of a file as though zeros followed it.
pub(crate) fn padded_header(start: &[u8]) -> Header {
    let mut bytes = [0; HEADER_SIZE];
    bytes.iter_mut().zip(start).for_each(|(slot, byte)| *slot = *byte);
    Header::read(&mut Cursor::new(bytes)).expect("any 40 bytes decode as a header")
}

/// Refuses a file whose directory means nothing. No other rule can be checked after these.
pub(super) fn check_identity(header: &Header, file_size: u64) -> Result<(), Fault> {
    let start = Location::byte(0);
    let magic = header.magic;
    if file_size >= 4 && ![Header::MAGIC, Header::MAGIC_REVERSED].contains(&magic) {
        let allowed = Allowed::Condition("\"ABSP\" or \"PSBA\"");
        let fault =
            Fault::new(Rule::Magic, field!(start, Header, magic), Found::Magic(magic), allowed);
        return Err(fault.with_hint(Hint::from_magic(magic)));
    }
    if file_size >= 8 && header.version != Header::VERSION {
        let allowed = Allowed::range(Header::VERSION.into(), Header::VERSION.into());
        let location = field!(start, Header, version);
        let fault = Fault::new(Rule::Version, location, header.version.into(), allowed);
        return Err(fault.with_hint(Hint::from_version(header.version)));
    }
    if file_size < HEADER_SIZE as u64 {
        let allowed = Allowed::Condition("a header of 40 bytes or more");
        let fault = Fault::new(
            Rule::HeaderSize,
            Location::byte(file_size),
            Found::Bytes(file_size),
            allowed,
        );
        return Err(fault.with_hint(Hint::from_directory(header)));
    }
    Ok(())
}

/// Checks each directory entry against the real size of the file, and against the others.
pub(super) fn check_directory(
    header: &Header,
    file_size: u64,
    sink: Sink<'_>,
) -> ControlFlow<Fault> {
    let three_lumps = Hint::from_directory(header);
    let sink: Sink<'_> = &mut |fault| {
        let hint = three_lumps.or(fault.hint());
        sink(fault.with_hint(hint))
    };
    let limit = file_size.min(MAX_FILE_SIZE);
    let mut claimed = Placement::default();
    for (&lump, DirEntry { offset, length }) in Lump::ALL.iter().zip(header.directory) {
        let step = lump.record_size() as i64;
        if length < 0 || i64::from(length) % step != 0 {
            let allowed = Allowed::Range { min: 0, max: limit as i64 / step * step, step };
            let hint = (lump == Lump::Leaves && length.is_positive()).then_some(Hint::ByteLeaves);
            sink(
                Fault::new(Rule::LumpLength, length_of(lump), length.into(), allowed)
                    .with_hint(hint),
            )?;
            continue;
        }
        if length == 0 {
            continue;
        }
        let Some(start) = u64::try_from(offset).ok().filter(|start| *start <= limit) else {
            let allowed = Allowed::range(HEADER_SIZE as i64, limit as i64);
            sink(Fault::new(Rule::LumpBounds, offset_of(lump), offset.into(), allowed))?;
            continue;
        };
        let bytes = start..start + length as u64;
        check_end(lump, bytes.clone(), limit, sink)?;
        if bytes.end <= limit {
            check_overlap(lump, &bytes, &claimed, sink)?;
            claimed.0[lump as usize] = bytes;
        }
    }
    ControlFlow::Continue(())
}

fn check_end(lump: Lump, bytes: Range<u64>, limit: u64, sink: Sink<'_>) -> ControlFlow<Fault> {
    if bytes.end <= limit {
        return ControlFlow::Continue(());
    }
    let found = Found::Integer((bytes.end - bytes.start) as i64);
    let allowed = Allowed::Room { left: limit.saturating_sub(bytes.start) };
    sink(Fault::new(Rule::LumpBounds, length_of(lump), found, allowed))
}

fn check_overlap(
    lump: Lump,
    bytes: &Range<u64>,
    claimed: &Placement,
    sink: Sink<'_>,
) -> ControlFlow<Fault> {
    let lumps = Lump::ALL.iter().map(|&other| (Some(other), claimed.bytes(other)));
    for (owner, Range { start, end }) in [(None, 0..HEADER_SIZE as u64)].into_iter().chain(lumps) {
        if bytes.start < end && start < bytes.end {
            let found = Found::Integer(bytes.start as i64);
            sink(Fault::new(
                Rule::LumpOverlap,
                offset_of(lump),
                found,
                Allowed::Outside { owner, start, end },
            ))?;
        }
    }
    ControlFlow::Continue(())
}

fn entry_of(lump: Lump) -> Location {
    let header = Location { lump: Some(lump), ..Location::byte(0) };
    field!(header, Header, directory).element::<DirEntry>(lump as usize)
}

fn offset_of(lump: Lump) -> Location {
    field!(entry_of(lump), DirEntry, offset)
}

pub(super) fn length_of(lump: Lump) -> Location {
    field!(entry_of(lump), DirEntry, length)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Through the public API this would take 2 GiB of records.
    #[test]
    fn records_must_fit_in_two_gibibytes() {
        let fits =
            |leaves| Placement::packed([0, leaves, 0, 0]).check_fits(&mut ControlFlow::Break);
        let most = (i32::MAX as usize - 40) / 4;
        assert!(fits(most).is_continue());
        let fault = fits(most + 1).break_value().unwrap();
        assert_eq!((fault.rule(), fault.location().lump), (Rule::LumpBounds, Some(Lump::Leaves)));
    }
}
