//! A version or a declared extension lists its lumps once, in [`lumps!`]. The container, the dump and
//! the JSON form know it only through what that expands to, and the generator in `spec/` reads the
//! same list.

use alloc::borrow::Cow;
use binrw::{BinRead, BinWrite};
use zerocopy::{FromBytes, Immutable};

use super::directory::DirEntry;
use super::lump::{ExtensionKind, Lump, Version};

/// A header, and the lumps that its directory lists.
#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) owner: Owner,
    /// An extension's; empty for a version.
    pub(crate) name: &'static str,
    /// The first is written.
    pub(crate) magics: &'static [[u8; 4]],
    /// The same, for messages.
    pub(crate) magics_in_words: &'static str,
    pub(crate) version: i32,
    pub(crate) header_size: usize,
    pub(crate) lumps: &'static [Lump],
    pub(crate) lump_names: &'static [&'static str],
    pub(crate) record_sizes: &'static [usize],
}

/// Whose table it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Version(Version),
    Extension(ExtensionKind),
}

impl Table {
    /// A lump's place in the directory, if the table has it.
    pub(crate) const fn find(&self, lump: Lump) -> Option<usize> {
        let mut slot = 0;
        while slot < self.lumps.len() {
            if self.lumps[slot] as usize == lump as usize {
                return Some(slot);
            }
            slot += 1;
        }
        None
    }

    pub(crate) const fn slot(&self, lump: Lump) -> usize {
        self.find(lump).expect("a table is asked only about its own lumps")
    }

    pub(crate) const fn record_size(&self, lump: Lump) -> usize {
        self.record_sizes[self.slot(lump)]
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

/// Supplies the records of each lump: from a slice or a stream.
pub(crate) trait LumpSource<'a> {
    type Error;
    fn lump<T: Record>(&mut self, lump: Lump) -> Result<Cow<'a, [T]>, Self::Error>;
}

/// Is shown the records of each lump, to count or encode them.
pub(crate) trait Visitor {
    type Error;
    fn lump<T: Record>(&mut self, records: &[T]) -> Result<(), Self::Error>;
}

/// All the records of a table, unchecked. [`lumps!`] implements it.
pub(crate) trait Lumps<'a>: Sized {
    const TABLE: &'static Table;
    type Header: Codec;

    /// The magic, the version and the directory of a header.
    fn parts(header: &Self::Header) -> ([u8; 4], i32, &[DirEntry]);
    fn header(magic: [u8; 4], entry: impl Fn(Lump) -> DirEntry) -> Self::Header;
    fn magic(&self) -> [u8; 4];
    fn read<S: LumpSource<'a>>(magic: [u8; 4], source: &mut S) -> Result<Self, S::Error>;
    fn visit<V: Visitor>(&self, visitor: &mut V) -> Result<(), V::Error>;
}

/// Declares the struct that holds some lumps, and its `TABLE`. `Header` must be in scope. The first
/// line is `version V2;`, or as `extension Images, "absp.images", magic "AIMG", version 1;`.
macro_rules! lumps {
    (version $version:ident; $($rest:tt)+) => {
        $crate::format::table::lumps! {
            @ Version($crate::format::Version::$version), "",
            &[$crate::format::MAGIC, $crate::format::MAGIC_REVERSED], "\"ABSP\" or \"PSBA\"",
            $crate::format::Version::$version.number();
            $($rest)+
        }
    };
    (extension $kind:ident, $name:literal, magic $magic:literal, version $number:literal; $($rest:tt)+) => {
        $crate::format::table::lumps! {
            @ Extension($crate::format::ExtensionKind::$kind), $name,
            &[*$magic.as_bytes().first_chunk().unwrap()], concat!('"', $magic, '"'), $number;
            $($rest)+
        }
    };
    (
        @ $owner:ident($which:expr), $name:literal, $magics:expr, $words:expr, $number:expr;
        $(#[$doc:meta])*
        pub struct $raw:ident { $($lump:ident => $field:ident: [$record:ty],)+ }
    ) => {
        use alloc::borrow::Cow;
        use $crate::format::{DirEntry, Lump, table};

        pub(super) const TABLE: table::Table = table::Table {
            owner: table::Owner::$owner($which),
            name: $name,
            magics: $magics,
            magics_in_words: $words,
            version: $number,
            header_size: size_of::<Header>(),
            lumps: &[$(Lump::$lump),+],
            lump_names: &[$(stringify!($field)),+],
            record_sizes: &[$(size_of::<$record>()),+],
        };

        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct $raw<'a> {
            /// The first four bytes, kept so that they are written back as they came.
            pub magic: [u8; 4],
            $(
                #[doc = concat!("The lump of [`", stringify!($record), "`] records.")]
                pub $field: Cow<'a, [$record]>,
            )+
        }

        /// No records at all.
        impl Default for $raw<'_> {
            fn default() -> Self {
                Self { magic: TABLE.magics[0], $($field: Cow::default()),+ }
            }
        }

        impl $raw<'_> {
            /// Copies whatever is borrowed.
            pub fn into_owned(self) -> $raw<'static> {
                $raw { magic: self.magic, $($field: self.$field.into_owned().into()),+ }
            }

            /// How many records a lump has. It is 0 for a lump that is not among these.
            pub fn count(&self, lump: Lump) -> usize {
                TABLE.find(lump).map_or(0, |slot| [$(self.$field.len()),+][slot])
            }
        }

        impl<'a> table::Lumps<'a> for $raw<'a> {
            const TABLE: &'static table::Table = &TABLE;
            type Header = Header;

            fn parts(header: &Header) -> ([u8; 4], i32, &[DirEntry]) {
                (header.magic, header.version, &header.directory)
            }

            fn header(magic: [u8; 4], entry: impl Fn(Lump) -> DirEntry) -> Header {
                Header { magic, version: TABLE.version, directory: [$(entry(Lump::$lump)),+] }
            }

            fn magic(&self) -> [u8; 4] {
                self.magic
            }

            fn read<S: table::LumpSource<'a>>(magic: [u8; 4], from: &mut S) -> Result<Self, S::Error> {
                Ok(Self { magic, $($field: from.lump(Lump::$lump)?),+ })
            }

            fn visit<V: table::Visitor>(&self, visitor: &mut V) -> Result<(), V::Error> {
                $(visitor.lump(&self.$field)?;)+
                Ok(())
            }
        }
    };
}
pub(super) use lumps;
