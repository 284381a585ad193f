use std::io::{self, Write};
use std::{iter::Peekable, ops::Range, slice};

use super::generated::{EXTENSIONS, layout_of};
use super::layout::{Kind, Layout, Record, Repeat, Scalar, trim_zeros};
use crate::container::decode;
use crate::format::table::Owner;
use crate::format::{ExtensionKind, Lump, v2::Blob};
use crate::{Fault, Level, RawLevel, Version};

const BYTES_PER_ROW: usize = 16;
const EVERY_RECORD: Range<usize> = 0..usize::MAX;

/// Which parts of a file to dump. By default, all of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// A declared extension, whose header and lumps are then shown in place of the file's.
    pub extension: Option<ExtensionKind>,
    /// Whether to show the header.
    pub header: bool,
    /// The lumps to show. [`Lump::ALL`] stands for every lump that there is.
    pub lumps: Vec<Lump>,
    /// The records to show of each. Of the lump of bytes, a range shows bulk data too.
    pub records: Range<usize>,
}

impl Default for Selection {
    fn default() -> Self {
        Self { extension: None, header: true, lumps: Lump::ALL.to_vec(), records: EVERY_RECORD }
    }
}

/// Lists the offset, bytes, name and value of each field in a file of either version, as far as the
/// file goes, and marks each fault under its field. A declared extension is listed where it lies, and
/// bulk data, such as an image, takes one line. The layout is for people, and may change.
///
/// # Errors
/// The writer's error. A broken file is not one.
pub fn write_dump(file: &[u8], selection: &Selection, mut out: impl Write) -> io::Result<()> {
    let (layout, faults) = (layout_of(Version::of(file).unwrap_or_default()), Level::check(file));
    writeln!(out, "{:>8}  {:<35}  {:<40}  value", "offset", "bytes", "field")?;
    let is_whole = *selection == Selection::default();
    let mut dump = Dump { file, out: &mut out, faults: faults.iter().peekable(), is_whole };
    match selection.extension {
        None => dump.table(layout, 0..file.len(), selection)?,
        Some(kind) => {
            if let Some((layout, place)) = find_extension(layout, file, kind) {
                dump.table(layout, place, selection)?;
            }
        }
    }
    dump.mark(usize::MAX..usize::MAX)?;
    dump.out.flush()
}

fn find_extension(
    version: &Layout,
    file: &[u8],
    kind: ExtensionKind,
) -> Option<(&'static Layout, Range<usize>)> {
    let blob = RawLevel::salvage(file).ok()?.find_extension(kind.name().as_bytes())?;
    let bytes =
        version.untyped.split(file).ok()?.swap_remove(version.untyped.table.find(Lump::Bytes)?);
    let layout =
        EXTENSIONS.iter().find(|layout| layout.untyped.table.owner == Owner::Extension(kind))?;
    Some((layout, place_of(blob, &bytes)?))
}

/// Where a blob is in the file, if it is inside its lump.
fn place_of(blob: Blob, lump: &Range<usize>) -> Option<Range<usize>> {
    let Range { start, end } = blob.range();
    (end <= lump.len()).then(|| lump.start + start..lump.start + end)
}

struct Dump<'a> {
    /// It ends where the table that is being listed ends.
    file: &'a [u8],
    out: &'a mut dyn Write,
    /// Those not yet passed, in the order of the file.
    faults: Peekable<slice::Iter<'a, Fault>>,
    /// Whether to show the faults that are in no field too.
    is_whole: bool,
}

impl Dump<'_> {
    /// The file, or an extension, which takes up `place`.
    fn table(
        &mut self,
        layout: &Layout,
        place: Range<usize>,
        selection: &Selection,
    ) -> io::Result<()> {
        let whole = self.file;
        self.file = &whole[..place.end];
        let name = layout.untyped.table.name;
        let prefix = if name.is_empty() { String::new() } else { format!("{name}.") };
        if selection.header {
            self.record(layout.header, place.start, &format!("{prefix}header"))?;
        }
        // Without our magic and version, the directory means nothing.
        let places = layout.untyped.split(self.slice(&place)).unwrap_or_default().into_iter();
        let places = places.map(|lump| place.start + lump.start..place.start + lump.end);
        let mut lumps: Vec<_> = layout.each_lump().zip(places).collect();
        let bulk =
            if selection.records == EVERY_RECORD { self.bulk_blobs(&lumps) } else { Vec::new() };
        lumps.retain(|((lump, _), _)| {
            selection.lumps == Lump::ALL || selection.lumps.contains(lump)
        });
        lumps.sort_by_key(|(_, place)| place.start);
        for ((lump, kind), place) in lumps {
            let name = format!("{prefix}{lump}");
            match lump {
                Lump::Bytes => self.bytes(layout, &name, place, &selection.records, &bulk),
                _ => self.lump(&name, kind, place, &selection.records),
            }?;
        }
        self.file = whole;
        Ok(())
    }

    /// Those of every bulk field, in the order of the records.
    fn bulk_blobs(&self, lumps: &[((Lump, Kind), Range<usize>)]) -> Vec<Blob> {
        let mut blobs = Vec::new();
        for ((_, kind), place) in lumps {
            let Kind::Record(record) = kind else { continue };
            let fields = record.fields.iter().filter(|field| matches!(field.kind, Kind::Bulk(_)));
            for bytes in self.slice(place).chunks_exact(record.size) {
                blobs.extend(fields.clone().map(|field| decode::<Blob>(&bytes[field.bytes(0..1)])));
            }
        }
        blobs
    }

    fn bytes(
        &mut self,
        layout: &Layout,
        name: &str,
        lump: Range<usize>,
        records: &Range<usize>,
        bulk: &[Blob],
    ) -> io::Result<()> {
        let mut done = records.start;
        for &blob in bulk {
            let Some(place) = place_of(blob, &lump).filter(|_| blob.range().start >= done) else {
                continue;
            };
            let data = self.slice(&place);
            let nested = Layout::by_magic(EXTENSIONS, data)
                .filter(|nested| layout.is_version() && nested.untyped.split(data).is_ok());
            if nested.is_none() && !layout.is_bulky(data.len()) {
                continue;
            }
            let Range { start, end } = blob.range();
            self.byte_rows(name, lump.start, done..start)?;
            match nested {
                Some(nested) => self.table(nested, place, &Selection::default())?,
                None => self.elided(place, &format!("{name}[{start}..{end}]"))?,
            }
            done = end;
        }
        self.byte_rows(name, lump.start, done..records.end.min(lump.len()))
    }

    /// Some bytes of the lump that starts at `base`.
    fn byte_rows(&mut self, name: &str, base: usize, shown: Range<usize>) -> io::Result<()> {
        shown.clone().step_by(BYTES_PER_ROW).try_for_each(|first| {
            let last = shown.end.min(first + BYTES_PER_ROW);
            let row = base + first..base + last;
            let text = format!("\"{}\"", self.slice(&row).escape_ascii());
            self.rows(row, &format!("{name}[{first}..{last}]"), &text)
        })
    }

    /// The first row of bulk data, and its length.
    fn elided(&mut self, place: Range<usize>, name: &str) -> io::Result<()> {
        let first = place.start..place.end.min(place.start + BYTES_PER_ROW);
        self.rows(first, name, &format!("{} bytes of data", place.len()))?;
        self.mark(place)
    }

    fn lump(
        &mut self,
        name: &str,
        kind: Kind,
        place: Range<usize>,
        records: &Range<usize>,
    ) -> io::Result<()> {
        let size = kind.size();
        for number in records.start..records.end.min(place.len().div_ceil(size)) {
            let (start, name) = (place.start + number * size, format!("{name}[{number}]"));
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
                (Kind::Record(inner) | Kind::Blob(inner) | Kind::Bulk(inner), Repeat::Once) => {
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
