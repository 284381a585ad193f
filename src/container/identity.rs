//! The first eight bytes of a file, which say what it is.

use super::fault::{Allowed, Fault, Found};
use super::hint::Hint;
use super::location::Location;
use super::rule::Rule;
use crate::format::Version;
use crate::format::table::{Owner, Table};

pub(super) const IDENTITY_SIZE: usize = 8;

impl Version {
    /// The version that a file claims, from its first eight bytes. A file that is too short to
    /// claim one counts as version 1, whose reader says what is wrong with it.
    ///
    /// # Errors
    /// When the file is not ABSP, or is of a version that this release does not know.
    pub fn of(file: &[u8]) -> Result<Self, Fault> {
        let word = |index: usize| file.as_chunks().0.get(index).copied().unwrap_or_default();
        let (known, number) = ([Self::V1, Self::V2], i32::from_le_bytes(word(1)));
        check_magic_and_version(word(0), number, file.len() as u64, &known.map(Self::table))
            .map(|index| known[index])
    }
}

/// Says which of the `known` tables it is. They have the same magic, are in order, and are at least
/// one. Each field is checked only if the file is long enough to hold it.
pub(super) fn check_magic_and_version(
    magic: [u8; 4],
    number: i32,
    file_size: u64,
    known: &[&Table],
) -> Result<usize, Fault> {
    let (first, last) = (known[0], known[known.len() - 1]);
    let is_extension = matches!(first.owner, Owner::Extension(_));
    if file_size >= 4 && !first.magics.contains(&magic) {
        let allowed = Allowed::Condition(first.magics_in_words);
        let fault = Fault::new(Rule::Magic, Location::magic(), Found::Magic(magic), allowed);
        return Err(fault.with_hint(Hint::from_magic(magic).filter(|_| !is_extension)));
    }
    let numbered = |number| known.iter().position(|table| table.version == number);
    numbered(number).or((file_size < IDENTITY_SIZE as u64).then_some(0)).ok_or_else(|| {
        let allowed = Allowed::range(first.version.into(), last.version.into());
        let swapped = numbered(number.swap_bytes()).map(|_| Hint::BigEndian);
        let newer = (is_extension && number > last.version).then_some(Hint::NewerExtension);
        Fault::new(Rule::Version, Location::version(), number.into(), allowed)
            .with_hint(swapped.or(newer))
    })
}
