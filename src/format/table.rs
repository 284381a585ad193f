//! A version lists its lumps once, in [`lumps!`]. The container, the dump and the JSON form know a
//! version only through what that expands to, and the generator in `spec/` reads the same list.

use alloc::borrow::Cow;
use binrw::{BinRead, BinWrite};
use zerocopy::{FromBytes, Immutable};

use super::directory::DirEntry;
use super::lump::{Lump, Version};

/// The lumps of one version, in directory order.
#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) version: Version,
    pub(crate) header_size: usize,
    pub(crate) lumps: &'static [Lump],
    pub(crate) names: &'static [&'static str],
    pub(crate) record_sizes: &'static [usize],
}

impl Table {
    pub(crate) const fn record_size(&self, lump: Lump) -> usize {
        self.record_sizes[lump as usize]
    }
}

/// A struct of fixed size that binrw reads and writes.
pub(crate) trait Codec:
    for<'a> BinRead<Args<'a> = ()> + for<'a> BinWrite<Args<'a> = ()>
{
}
impl<T: for<'a> BinRead<Args<'a> = ()> + for<'a> BinWrite<Args<'a> = ()>> Codec for T {}

/// An element of a lump. It can also be borrowed from a file's bytes.
pub(crate) trait Record: Codec + FromBytes + Immutable + Clone + 'static {}
impl<T: Codec + FromBytes + Immutable + Clone + 'static> Record for T {}

/// Supplies the records of each lump: from a slice, a stream or JSON.
pub(crate) trait LumpSource<'a> {
    type Error;
    fn lump<T: Record>(&mut self, lump: Lump) -> Result<Cow<'a, [T]>, Self::Error>;
}

/// Is shown the records of each lump, to count, encode or print them.
pub(crate) trait Visitor {
    type Error;
    fn lump<T: Record>(&mut self, lump: Lump, records: &[T]) -> Result<(), Self::Error>;
}

/// All the records of a file, unchecked. [`lumps!`] implements it.
pub(crate) trait Lumps<'a>: Sized {
    const TABLE: &'static Table;
    type Header: Codec;

    /// The magic, the version and the directory of a header.
    fn parts(header: &Self::Header) -> ([u8; 4], i32, &[DirEntry]);
    fn header(&self, entry: impl Fn(Lump) -> DirEntry) -> Self::Header;
    fn read<S: LumpSource<'a>>(magic: [u8; 4], source: &mut S) -> Result<Self, S::Error>;
    fn visit<V: Visitor>(&self, visitor: &mut V) -> Result<(), V::Error>;
}

/// Declares the struct that holds a version's lumps, and its `TABLE`. `Header` must be in scope.
macro_rules! lumps {
    (
        version $version:ident;
        $(#[$doc:meta])*
        pub struct $raw:ident { $($lump:ident => $field:ident: [$record:ty],)+ }
    ) => {
        use alloc::borrow::Cow;
        use $crate::format::{DirEntry, Lump, table};

        pub(super) const TABLE: table::Table = table::Table {
            version: $crate::format::Version::$version,
            header_size: size_of::<Header>(),
            lumps: &[$(Lump::$lump),+],
            names: &[$(stringify!($field)),+],
            record_sizes: &[$(size_of::<$record>()),+],
        };
        // A lump's number is its place in the directory.
        const _: () = { $(assert!(matches!(TABLE.lumps[Lump::$lump as usize], Lump::$lump));)+ };

        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct $raw<'a> {
            /// The file's first four bytes, kept so that it is written back as it came.
            pub magic: [u8; 4],
            $(
                #[doc = concat!("The lump of [`", stringify!($record), "`] records.")]
                pub $field: Cow<'a, [$record]>,
            )+
        }

        /// No records at all, which is not valid.
        impl Default for $raw<'_> {
            fn default() -> Self {
                Self { magic: $crate::format::MAGIC, $($field: Cow::default()),+ }
            }
        }

        impl $raw<'_> {
            /// Copies whatever is borrowed.
            pub fn into_owned(self) -> $raw<'static> {
                $raw { magic: self.magic, $($field: self.$field.into_owned().into()),+ }
            }

            /// How many records a lump has. It is 0 for a lump that this version lacks.
            pub fn count(&self, lump: Lump) -> usize {
                [$(self.$field.len()),+].get(lump as usize).copied().unwrap_or(0)
            }
        }

        impl<'a> table::Lumps<'a> for $raw<'a> {
            const TABLE: &'static table::Table = &TABLE;
            type Header = Header;

            fn parts(header: &Header) -> ([u8; 4], i32, &[DirEntry]) {
                (header.magic, header.version, &header.directory)
            }

            fn header(&self, entry: impl Fn(Lump) -> DirEntry) -> Header {
                let directory = [$(entry(Lump::$lump)),+];
                Header { magic: self.magic, version: TABLE.version.number(), directory }
            }

            fn read<S: table::LumpSource<'a>>(magic: [u8; 4], from: &mut S) -> Result<Self, S::Error> {
                Ok(Self { magic, $($field: from.lump(Lump::$lump)?),+ })
            }

            fn visit<V: table::Visitor>(&self, visitor: &mut V) -> Result<(), V::Error> {
                $(visitor.lump(Lump::$lump, &self.$field)?;)+
                Ok(())
            }
        }
    };
}
pub(super) use lumps;
