//! What every version and every declared extension shares: the header, the directory, reading,
//! writing and faults.
//!
//! Nothing here names a lump's records. Each supplies its table of lumps as
//! [`Lumps`](crate::format::table::Lumps), and the rules for their records as [`Rules`].

mod check;
mod directory;
mod fault;
mod hint;
mod identity;
mod location;
mod placement;
mod read;
mod record;
mod rule;
#[cfg(feature = "std")]
mod stream;
#[cfg(feature = "text")]
mod untyped;
mod write;

pub(crate) use check::{Rules, check_file, check_records, report_unused, validate};
pub use fault::{Allowed, Fault, Found};
pub(crate) use fault::{Sink, all_faults, first_fault};
pub use hint::Hint;
pub use location::Location;
pub(crate) use location::field;
pub(crate) use placement::Placement;
pub(crate) use read::{from_bytes, locate_in, salvage};
#[cfg(feature = "text")]
pub(crate) use record::{decode, encode};
pub use rule::{Rule, Severity};
#[cfg(feature = "std")]
pub use stream::ReadError;
#[cfg(feature = "std")]
pub(crate) use stream::{from_reader, peek_version, save, write_to};
#[cfg(feature = "text")]
pub(crate) use untyped::Untyped;
pub(crate) use write::to_bytes;
