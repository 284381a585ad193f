//! The first eight bytes of a file, which say what it is.

use super::fault::{Allowed, Fault, Found};
use super::hint::Hint;
use super::location::Location;
use super::rule::Rule;
use crate::format::{MAGIC, MAGIC_REVERSED, Version};

pub(super) const IDENTITY_SIZE: usize = 8;

impl Version {
    /// The version that a file claims, from its first eight bytes. A file that is too short to
    /// claim one counts as version 1, whose reader says what is wrong with it.
    ///
    /// # Errors
    /// When the file is not ABSP, or is of a version that this release does not know.
    pub fn of(file: &[u8]) -> Result<Self, Fault> {
        let word = |index: usize| file.as_chunks().0.get(index).copied().unwrap_or_default();
        check_magic_and_version(
            word(0),
            i32::from_le_bytes(word(1)),
            file.len() as u64,
            &[Self::V1, Self::V2],
        )
    }
}

/// Each is checked only if the file is long enough to hold it. `known` is in order, and not empty.
pub(super) fn check_magic_and_version(
    magic: [u8; 4],
    number: i32,
    file_size: u64,
    known: &[Version],
) -> Result<Version, Fault> {
    if file_size >= 4 && ![MAGIC, MAGIC_REVERSED].contains(&magic) {
        let allowed = Allowed::Condition("\"ABSP\" or \"PSBA\"");
        let fault = Fault::new(Rule::Magic, Location::magic(), Found::Magic(magic), allowed);
        return Err(fault.with_hint(Hint::from_magic(magic)));
    }
    let numbered = |number| known.iter().copied().find(|version| version.number() == number);
    numbered(number).or((file_size < IDENTITY_SIZE as u64).then_some(known[0])).ok_or_else(|| {
        let allowed =
            Allowed::range(known[0].number().into(), known[known.len() - 1].number().into());
        let fault = Fault::new(Rule::Version, Location::version(), number.into(), allowed);
        fault.with_hint(numbered(number.swap_bytes()).map(|_| Hint::BigEndian))
    })
}
