use alloc::{format, string::String};
use core::fmt::{self, Write};

use crate::format::{DirEntry, ExtensionKind, Lump, table::Table};

/// Where in a file a [`Fault`](crate::Fault) is.
///
/// For a map built by hand, the offset is where the value would be written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The declared extension that holds the value. The lump and the header are then its own.
    pub extension: Option<ExtensionKind>,
    /// The lump that holds the value, or whose directory entry does.
    pub lump: Option<Lump>,
    /// The number of the record within the lump; none in the header and between lumps.
    pub record: Option<usize>,
    /// The path to the value within its record or the header, such as `vertices[2].normal[0]`.
    /// It is empty when no single field is at fault.
    pub field: String,
    /// Bytes from the start of the file.
    pub offset: u64,
}

/// Steps from a [`Location`] into a field. The compiler checks the name and supplies the offset.
macro_rules! field {
    ($location:expr, $record:ty, $field:ident) => {
        $location.enter(stringify!($field), core::mem::offset_of!($record, $field))
    };
}
pub(crate) use field;

impl Location {
    pub(super) const fn byte(offset: u64) -> Self {
        Self { extension: None, lump: None, record: None, field: String::new(), offset }
    }

    // Every header starts with the same three fields.
    pub(super) fn magic() -> Self {
        Self::byte(0).enter("magic", 0)
    }

    pub(super) fn version() -> Self {
        Self::byte(0).enter("version", 4)
    }

    pub(super) fn entry_of(table: &Table, lump: Lump) -> Self {
        let header = Self { lump: Some(lump), ..Self::byte(0) };
        header.enter("directory", 8).element::<DirEntry>(table.slot(lump))
    }

    pub(super) fn length_of(table: &Table, lump: Lump) -> Self {
        field!(Self::entry_of(table, lump), DirEntry, length)
    }

    pub(crate) fn enter(mut self, name: &str, offset: usize) -> Self {
        if !self.field.is_empty() {
            self.field.push('.');
        }
        self.field.push_str(name);
        self.offset += offset as u64;
        self
    }

    /// Steps into an array of `T`.
    pub(crate) fn element<T>(mut self, index: usize) -> Self {
        // Writing to a string cannot fail.
        let _ = write!(self.field, "[{index}]");
        self.offset += (index * size_of::<T>()) as u64;
        self
    }

    /// The lump, record and field as one path, such as `polygons[3].vertex_count`. In an extension, its
    /// name comes first: `absp.images.looks[0].cutoff`.
    pub fn path(&self) -> String {
        match self.extension {
            None => self.path_in_table(),
            Some(extension) if self.record.is_none() && self.field.is_empty() => {
                extension.name().into()
            }
            Some(extension) => format!("{extension}.{}", self.path_in_table()),
        }
    }

    pub(crate) fn path_in_table(&self) -> String {
        let field = &self.field;
        match (self.lump, self.record, field.is_empty()) {
            (Some(lump), Some(record), true) => format!("{lump}[{record}]"),
            (Some(lump), Some(record), false) => format!("{lump}[{record}].{field}"),
            (.., true) => "file".into(),
            (.., false) => format!("header.{field}"),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path())?;
        if let (Some(lump), None) = (self.lump, self.record) {
            write!(f, " ({lump})")?;
        }
        write!(f, " at byte {}", self.offset)
    }
}
