//! Reading from a slice of bytes.

use super::check::Rules;
use super::directory::Directory;
use super::fault::{Fault, first_fault};
use super::placement::Placement;
use super::record::borrow_all;
use crate::format::table::Lumps;

/// Reads the records of a file, and validates them.
pub(crate) fn from_bytes<'a, R: Rules<'a>>(bytes: &'a [u8]) -> Result<R, Fault> {
    let (raw, placement) = locate_in::<R>(bytes)?;
    first_fault(|sink| raw.errors(&placement, sink)).map(|()| raw)
}

/// The records of a file whose header and directory are sound, unchecked, and where they are.
pub(crate) fn locate_in<'a, L: Lumps<'a>>(bytes: &'a [u8]) -> Result<(L, Placement), Fault> {
    let directory = Directory::read::<L>(bytes, bytes.len() as u64);
    let placement = locate(&directory)?;
    Ok((borrow_all(bytes, directory.magic, &placement), placement))
}

/// Reads each whole record that the directory points to and the file holds.
pub(crate) fn salvage<'a, L: Lumps<'a>>(bytes: &'a [u8]) -> Result<L, Fault> {
    let directory = Directory::read::<L>(bytes, bytes.len() as u64);
    directory.check_identity()?;
    Ok(borrow_all(bytes, directory.magic, &directory.placement()))
}

/// Checks a header against the real size of its file, before anything is allocated for it.
pub(super) fn locate(directory: &Directory) -> Result<Placement, Fault> {
    directory.check_identity()?;
    first_fault(|sink| directory.check_entries(sink))?;
    Ok(directory.placement())
}
