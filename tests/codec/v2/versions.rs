//! Which type opens which version.

use absp::format::Lump;
use absp::{Hint, Level, Map, RawLevel, RawMap, ReadError, Rule, UpAxis, Version};
use std::io::Cursor;

use crate::records::v2::{encode::packed, fixtures::tiny};
use crate::tiny_map;

#[test]
fn the_types_of_one_version_refuse_the_other() {
    let new = packed(&tiny());
    let Err(ReadError::Invalid(streamed)) = Map::from_reader(Cursor::new(&new)) else { panic!() };
    let mut faults = absp::check(&new);
    faults.extend([
        streamed,
        Map::from_bytes(&new).unwrap_err(),
        RawMap::salvage(&new).unwrap_err(),
    ]);
    faults.push(RawLevel::salvage(&tiny_map().to_bytes()).unwrap_err());
    assert_eq!(faults.iter().map(absp::Fault::rule).collect::<Vec<_>>(), [Rule::Version; 5]);
    assert_eq!(Lump::ALL, [Lump::Nodes, Lump::Leaves, Lump::Polygons, Lump::Materials]);
}

#[test]
fn a_level_opens_version_1_and_writes_version_2() {
    let (old, upgraded) = (tiny_map().to_bytes(), Level::upgrade(&tiny_map(), UpAxis::Z).unwrap());
    assert_eq!(Level::from_bytes(&old).unwrap(), upgraded);
    assert_eq!(Level::from_reader(Cursor::new(&old)).unwrap(), upgraded);
    assert_eq!(
        (Version::of(&upgraded.to_bytes()), upgraded.as_raw().check()),
        (Ok(Version::V2), vec![])
    );
}

#[test]
fn the_version_is_told_from_eight_bytes() {
    let of = |bytes: &[u8]| Version::of(bytes).map_err(|fault| (fault.rule(), fault.hint()));
    assert_eq!([of(b"ABSP\x01\0\0\0"), of(b"PSBA\x02\0\0\0")], [Ok(Version::V1), Ok(Version::V2)]);
    assert_eq!([of(b""), of(b"XY"), of(b"ABSP\x02\0\0")], [Ok(Version::V1); 3]);
    assert_eq!([of(b"ABSP\0\0\0\0"), of(b"ABSP\x03\0\0\0")], [Err((Rule::Version, None)); 2]);
    assert_eq!(of(b"PSBA\0\0\0\x02"), Err((Rule::Version, Some(Hint::BigEndian))));
    assert_eq!(of(b"ABSp"), Err((Rule::Magic, None)));
}
