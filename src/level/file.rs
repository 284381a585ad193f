//! Opening a file of either version, and writing one of version 2.

use alloc::{vec, vec::Vec};
#[cfg(feature = "std")]
use std::{fs::File, io, path::Path};

use super::Level;
#[cfg(feature = "std")]
use crate::container::ReadError;
use crate::container::{self, Fault, Placement};
use crate::extension;
use crate::format::{Version, v2::RawLevel};
use crate::up_axis::UpAxis;
use crate::v1::Map;

impl<'a> Level<'a> {
    /// Loads and validates a file of either version that is in memory. One of version 1 is taken
    /// to have Z up.
    ///
    /// On a little-endian host, a lump of version 2 whose address is a multiple of 4 is borrowed
    /// and not copied. Any other is decoded; the result is the same.
    ///
    /// # Errors
    /// The first error in the file. [`check`](Self::check) lists them all.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Fault> {
        match Version::of(bytes)? {
            Version::V1 => Level::upgrade(&Map::from_bytes(bytes)?, UpAxis::Z),
            Version::V2 => container::from_bytes(bytes).map(Self::of_valid),
        }
    }

    /// Lists every error and warning in a file of either version, in the order of its bytes.
    ///
    /// Records are looked at only when the header and the directory are sound. In version 2,
    /// warnings about records wait until there is no error, as do the faults of declared extensions.
    pub fn check(bytes: &[u8]) -> Vec<Fault> {
        match Version::of(bytes) {
            Ok(Version::V1) => crate::v1::check(bytes),
            Ok(Version::V2) => {
                let mut faults = container::check_file::<RawLevel<'_>>(bytes);
                if let Ok((raw, placement)) = container::locate_in(bytes) {
                    extension::add_faults(&raw, &placement, &mut faults);
                }
                faults
            }
            Err(fault) => vec![fault],
        }
    }

    /// The size of the file that this level is written as.
    pub fn encoded_len(&self) -> usize {
        Placement::packed(&self.raw).end() as usize
    }

    /// Encodes the level as version 2, with its lumps in order and no gaps.
    pub fn to_bytes(&self) -> Vec<u8> {
        container::to_bytes(&self.raw)
    }
}

impl RawLevel<'_> {
    /// Lists every error and warning that a file of these records would have.
    pub fn check(&self) -> Vec<Fault> {
        let mut faults = container::check_records(self);
        extension::add_faults(self, &Placement::packed(self), &mut faults);
        faults
    }
}

#[cfg(feature = "std")]
impl Level<'static> {
    /// Loads and validates a file of either version that starts at the reader's position.
    ///
    /// Reads are large, so the reader needs no buffer.
    ///
    /// # Errors
    /// The reader's error, or the first error in the file.
    pub fn from_reader(mut reader: impl io::Read + io::Seek) -> Result<Self, ReadError> {
        Ok(match container::peek_version(&mut reader)? {
            Version::V1 => Level::upgrade(&Map::from_reader(reader)?, UpAxis::Z)?,
            Version::V2 => Self::of_valid(container::from_reader(reader)?),
        })
    }

    /// Loads and validates the file at `path`, of either version.
    ///
    /// # Errors
    /// The system's error, or the first error in the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::from_reader(File::open(path)?)
    }
}

#[cfg(feature = "std")]
impl Level<'_> {
    /// Writes the bytes of [`to_bytes`](Self::to_bytes), and flushes.
    ///
    /// # Errors
    /// The writer's error.
    pub fn write_to(&self, writer: impl io::Write) -> io::Result<()> {
        container::write_to(&self.raw, writer)
    }

    /// Stores the level at `path` through a temporary file, so that a failure leaves the old file
    /// whole.
    ///
    /// # Errors
    /// The system's error.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        container::save(&self.raw, path.as_ref())
    }
}
