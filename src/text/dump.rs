use std::io::{self, Write};
use std::{iter::Peekable, ops::Range, slice};

use super::generated::layout_of;
use super::layout::{Kind, Record, Repeat, Scalar, trim_zeros};
use crate::container::Directory;
use crate::format::{Lump, table::Lumps};
use crate::{Fault, Level, RawLevel, RawMap, Version};

const BYTES_PER_ROW: usize = 16;

/// Which parts of a file to dump. By default, all of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// Whether to show the header.
    pub header: bool,
    /// The lumps to show. [`Lump::ALL`] stands for every lump of the file, in either version.
    pub lumps: Vec<Lump>,
    /// The records to show of each.
    pub records: Range<usize>,
}

impl Default for Selection {
    fn default() -> Self {
        Self { header: true, lumps: Lump::ALL.to_vec(), records: 0..usize::MAX }
    }
}

/// Lists the offset, bytes, name and value of each field in a file of either version, as far as the
/// file goes, and marks each fault under its field. The layout is for people, and may change.
///
/// # Errors
/// The writer's error. A broken file is not one.
pub fn write_dump(bytes: &[u8], selection: &Selection, mut out: impl Write) -> io::Result<()> {
    match Version::of(bytes) {
        Ok(Version::V2) => dump::<RawLevel<'_>>(bytes, selection, &mut out),
        _ => dump::<RawMap<'_>>(bytes, selection, &mut out),
    }
}

fn dump<'a, R: Lumps<'a>>(
    file: &[u8],
    selection: &Selection,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (layout, faults) = (layout_of(R::TABLE.version), Level::check(file));
    writeln!(out, "{:>8}  {:<35}  {:<40}  value", "offset", "bytes", "field")?;
    let is_whole = *selection == Selection::default();
    let mut dump = Dump { file, out, faults: faults.iter().peekable(), is_whole };
    if selection.header {
        dump.record(layout.header, 0, "header")?;
    }
    let directory = Directory::read::<R>(file, file.len() as u64);
    // Without our magic and version, the directory means nothing.
    if directory.check_identity().is_ok() {
        let mut lumps: Vec<_> = R::TABLE.lumps.iter().zip(directory.entries).collect();
        lumps.retain(|(lump, _)| selection.lumps == Lump::ALL || selection.lumps.contains(lump));
        lumps.sort_by_key(|(_, entry)| entry.offset);
        for (&lump, entry) in lumps {
            if let (Ok(start), Ok(length)) =
                (entry.offset.try_into(), usize::try_from(entry.length))
            {
                let length = length.min(file.len().saturating_sub(start));
                dump.lump(
                    lump,
                    layout.lumps[lump as usize],
                    start..start + length,
                    &selection.records,
                )?;
            }
        }
    }
    dump.mark(usize::MAX..usize::MAX)?;
    dump.out.flush()
}

struct Dump<'a> {
    file: &'a [u8],
    out: &'a mut dyn Write,
    /// Those not yet passed, in the order of the file.
    faults: Peekable<slice::Iter<'a, Fault>>,
    /// Whether to show the faults that are in no field too.
    is_whole: bool,
}

impl Dump<'_> {
    fn lump(
        &mut self,
        lump: Lump,
        kind: Kind,
        place: Range<usize>,
        records: &Range<usize>,
    ) -> io::Result<()> {
        if lump == Lump::Bytes {
            let end = records.end.min(place.len());
            return (records.start..end).step_by(BYTES_PER_ROW).try_for_each(|first| {
                let last = end.min(first + BYTES_PER_ROW);
                let row = place.start + first..place.start + last;
                let text = format!("\"{}\"", self.slice(&row).escape_ascii());
                self.rows(row, &format!("{lump}[{first}..{last}]"), &text)
            });
        }
        let size = kind.size();
        for number in records.start..records.end.min(place.len().div_ceil(size)) {
            let (start, name) = (place.start + number * size, format!("{lump}[{number}]"));
            match kind {
                Kind::Record(record) => self.record(record, start, &name),
                _ => self.scalars(kind, start..start + size, &name),
            }?;
        }
        Ok(())
    }

    /// Recurses only as deep as records nest in the format.
    fn record(&mut self, record: &Record, start: usize, path: &str) -> io::Result<()> {
        for field in record.fields {
            let name = format!("{path}.{}", field.name);
            let place = |elements| {
                let bytes = field.bytes(elements);
                start + bytes.start..start + bytes.end
            };
            let used = record.used(field, self.file.get(start..).unwrap_or_default());
            match (field.kind, field.repeat) {
                (Kind::Record(inner) | Kind::Blob(inner), Repeat::Once) => {
                    self.record(inner, place(0..1).start, &name)?;
                }
                (Kind::Flags(inner), _) => self.flags(inner, place(0..1), &name)?,
                (Kind::Record(inner), _) => {
                    (0..used).try_for_each(|index| {
                        self.record(inner, place(index..used).start, &format!("{name}[{index}]"))
                    })?;
                }
                (Kind::Text(_), _) => self.text(place(0..1), &name)?,
                (kind, Repeat::Slots(..)) => {
                    for first in (0..used).step_by(3) {
                        let last = used.min(first + 3);
                        self.scalars(
                            kind,
                            place(first..last),
                            &format!("{name}[{first}..{last}]"),
                        )?;
                    }
                }
                (kind, _) => self.scalars(kind, place(0..used), &name)?,
            }
            self.unused(place(used..field.len()), &format!("{name}[{used}..]"))?;
        }
        Ok(())
    }

    fn scalars(&mut self, kind: Kind, place: Range<usize>, name: &str) -> io::Result<()> {
        let values: Vec<_> = self
            .slice(&place)
            .chunks_exact(kind.size())
            .filter_map(|bytes| Some(kind.scalar(bytes)?.to_string()))
            .collect();
        self.rows(place, name, &values.join(" "))
    }

    fn flags(&mut self, record: &Record, place: Range<usize>, name: &str) -> io::Result<()> {
        let word = |(flag, value)| match value {
            Scalar::Flag(_) => String::from(flag),
            _ => format!("{flag}={value}"),
        };
        let words: Vec<_> = record.set_flags(self.slice(&place)).map(word).collect();
        self.rows(place, name, &if words.is_empty() { "none".into() } else { words.join(" ") })
    }

    fn text(&mut self, place: Range<usize>, name: &str) -> io::Result<()> {
        let text = self.slice(&place).split(|&byte| byte == 0).next().unwrap_or_default();
        let end = place.end.min(place.start + text.len() + 1);
        self.rows(place.start..end, name, &format!("\"{}\"", text.escape_ascii()))?;
        self.unused(end..place.end, &format!("{name}[{}..]", end - place.start))
    }

    fn unused(&mut self, place: Range<usize>, name: &str) -> io::Result<()> {
        let bytes = self.slice(&place);
        if bytes.is_empty() || !trim_zeros(bytes).is_empty() {
            return self.rows(place, name, "unused");
        }
        self.mark(place.start..place.start)?;
        writeln!(
            self.out,
            "{:>8}  {:<35}  {name:<40}  unused",
            place.start,
            format!("00 x {}", bytes.len())
        )
    }

    fn rows(&mut self, place: Range<usize>, name: &str, value: &str) -> io::Result<()> {
        let bytes = self.slice(&place);
        if bytes.is_empty() {
            return Ok(());
        }
        self.mark(place.start..place.start)?;
        let cut = if bytes.len() < place.len() { " (the file ends)" } else { "" };
        for (row, chunk) in bytes.chunks(BYTES_PER_ROW).enumerate() {
            let words: Vec<String> = chunk
                .chunks(4)
                .map(|word| word.iter().map(|byte| format!("{byte:02x}")).collect())
                .collect();
            let (offset, hex) = (place.start + row * BYTES_PER_ROW, words.join(" "));
            match row {
                0 => writeln!(self.out, "{offset:>8}  {hex:<35}  {name:<40}  {value}{cut}"),
                _ => writeln!(self.out, "{offset:>8}  {hex}"),
            }?;
        }
        self.mark(place)
    }

    /// Passes the faults before the end of `shown`, and prints those that belong in the dump.
    fn mark(&mut self, shown: Range<usize>) -> io::Result<()> {
        while let Some(fault) =
            self.faults.next_if(|fault| fault.location().offset < shown.end as u64)
        {
            if self.is_whole || fault.location().offset >= shown.start as u64 {
                writeln!(self.out, "{:>8}  {}: {fault}", "^^^", fault.severity())?;
            }
        }
        Ok(())
    }
}

impl<'a> Dump<'a> {
    /// As much of a range as the file has.
    fn slice(&self, place: &Range<usize>) -> &'a [u8] {
        self.file.get(place.start..place.end.min(self.file.len())).unwrap_or_default()
    }
}
