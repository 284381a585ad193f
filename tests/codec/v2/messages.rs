use absp::format::v2::{Pair, Polygon, Span};
use absp::{Allowed, ContentFlags, Found, Level, RawLevel, Rule};

use crate::records::v2::broken::broken_files;
use crate::records::v2::encode::packed;
use crate::records::v2::fixtures::{complete, tiny};

/// The rule and the path of each fault, which the records and their file agree on.
fn faults_of(raw: &RawLevel<'_>) -> Vec<(Rule, String)> {
    let brief = |fault: absp::Fault| (fault.rule(), fault.location().path());
    let faults: Vec<_> = raw.check().into_iter().map(brief).collect();
    assert_eq!(faults, Level::check(&packed(raw)).into_iter().map(brief).collect::<Vec<_>>());
    faults
}

#[test]
fn each_fault_in_words() {
    let lines = broken_files().into_iter().flat_map(|(_, name, bytes)| {
        Level::check(&bytes)
            .into_iter()
            .map(move |fault| format!("{name}\n    {}: {fault}\n", fault.severity()))
    });
    insta::assert_snapshot!(lines.collect::<String>());
}

#[test]
fn a_fault_is_typed() {
    let mut raw = complete();
    raw.pairs.to_mut()[0].value.start = 23;
    let fault = Level::try_from(raw).unwrap_err();
    let expected =
        (Rule::BlobAlignment, Found::Integer(23), Allowed::Range { min: 24, max: 84, step: 4 });
    assert_eq!((fault.rule(), fault.found(), fault.allowed()), expected);
}

#[test]
fn check_lists_all_errors_in_the_order_of_the_file() {
    let mut raw = complete();
    raw.entities.to_mut()[0].pairs = Span { start: 1, count: 9 };
    raw.vertices.to_mut()[0].uv = [f32::NAN; 2];
    raw.nodes.to_mut()[3].plane = 5;
    let paths: Vec<_> = faults_of(&raw).into_iter().map(|fault| fault.1).collect();
    assert_eq!(
        paths,
        ["nodes[3].plane", "vertices[0].uv[0]", "vertices[0].uv[1]", "entities[0].pairs.count"]
    );
}

#[test]
fn warnings_wait_until_there_is_no_error() {
    let mut raw = tiny();
    let key = raw.pairs[0].key;
    raw.entities.to_mut()[0].pairs.count = 0;
    assert_eq!(faults_of(&raw), [(Rule::UnusedRecord, "pairs[0]".into())]);
    raw.pairs.to_mut()[0] = Pair { key, value: key };
    assert_eq!(faults_of(&raw), [(Rule::RangeOrder, "pairs[0].value.start".into())]);
}

#[test]
fn a_polygon_in_another_models_hierarchy_is_not_covered() {
    let mut raw = complete();
    raw.bvh.to_mut().swap(0, 2);
    let everything = absp::Bounds { min: [-9.0; 3], max: [9.0; 3] };
    raw.models.to_mut().iter_mut().for_each(|model| model.bounds = everything);
    assert_eq!(
        faults_of(&raw),
        ["polygons[0]", "polygons[2]"].map(|path| (Rule::BvhCover, path.into()))
    );
}

#[test]
fn a_polygon_in_no_hierarchy_is_not_covered_if_it_is_drawn_or_a_sheet() {
    for polygon in [0, 1] {
        let mut raw = complete();
        raw.bvh.to_mut()[polygon].children = [0; 4];
        assert_eq!(faults_of(&raw), [(Rule::BvhCover, format!("polygons[{polygon}]"))]);
        let unlisted = &mut raw.polygons.to_mut()[polygon];
        (unlisted.material, unlisted.sheet) = (Polygon::UNDRAWN, ContentFlags::NONE);
        assert_eq!(faults_of(&raw), []);
    }
}

#[test]
fn records_with_a_wrong_magic_or_ragged_bytes_make_no_level() {
    let mut raw = tiny();
    raw.bytes.to_mut().push(0);
    assert_eq!(Level::try_from(raw.clone()).unwrap_err().rule(), Rule::LumpLength);
    raw.magic = *b"IBSP";
    assert_eq!(Level::try_from(raw).unwrap_err().rule(), Rule::Magic);
    let nothing: Vec<_> =
        faults_of(&RawLevel::default()).into_iter().map(|fault| fault.0).collect();
    assert_eq!(nothing, [Rule::World, Rule::OneSettings]);
}
