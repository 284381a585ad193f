use absp::format::ModelId;
use absp::level::EntityRef;

use super::level_of;
use crate::records::v2::builder::Builder;
use crate::records::v2::fixtures::{ODD_PAIRS, empty, odd_keys, pool};

fn indices<'l>(entities: impl Iterator<Item = EntityRef<'l>>) -> Vec<usize> {
    entities.map(EntityRef::index).collect()
}

#[test]
fn entities_are_found_by_class_and_by_key() {
    let level = level_of(pool());
    let models: Vec<_> = level.entities().map(EntityRef::model).collect();
    assert_eq!(models, [Some(ModelId::WORLD), None, Some(ModelId(1))]);
    assert_eq!(indices(level.entities_of_class("FUNC_door")), [2]);
    assert_eq!(indices(level.entities_of_class("func")), [0; 0]);
    assert_eq!(indices(level.entities_with("TargetName", "gate")), [2]);
    assert_eq!(indices(level.entities_with("targetname", "Gate")), [0; 0]);
    assert_eq!(indices(level.entities_with("targetname", "")), [0; 0]);
    assert!(level.entity(3).is_none());
}

#[test]
fn every_pair_is_kept_and_the_last_of_a_key_counts() {
    let level = level_of(odd_keys());
    let (light, bare) = (level.entity(1).unwrap(), level.entity(2).unwrap());
    assert_eq!(light.pairs().collect::<Vec<_>>(), ODD_PAIRS);
    assert_eq!([light.class(), bare.class()], ["Light", ""]);
    assert_eq!(
        [light.value("a\0B"), light.value(""), light.value("a")],
        [Some(&b"\0\n\xFF"[..]), Some(b""), None]
    );
    assert_eq!(light.text("Target").unwrap(), "caf\u{E9}", "UTF-8");
    assert_eq!(light.text("message").unwrap(), "caf\u{E9} \"quoted\" \\n", "Latin-1");
    assert_eq!(format!("{:?}", level.entity(0).unwrap()), r#"{"classname": "worldspawn"}"#);
}

#[test]
fn numbers_are_finite_and_exactly_as_many_as_asked_for() {
    let read = |value: &[u8]| {
        let mut level = Builder(empty());
        level.entity(-1, &[(&b"key"[..], value)]);
        let level = level_of(level.0);
        let entity = level.entity(0).unwrap();
        assert_eq!((entity.number("other"), entity.vector("other")), (None, None));
        (entity.number("key"), entity.vector("key"))
    };
    assert_eq!(read(b" -1.5e1 "), (Some(-15.0), None));
    assert_eq!(read(b"1\t+2  .5"), (None, Some([1.0, 2.0, 0.5])));
    for wrong in
        [&b""[..], b"1 2", b"1 2 3 4", b"1,2,3", b"nan", b"1e39", b"1 inf 3", b"1x", b"\xFF"]
    {
        assert_eq!(read(wrong), (None, None), "{}", wrong.escape_ascii());
    }
}
