use absp::format::{Leaf, Material, Polygon};
use absp::{Allowed, Found, Hint, Map, RawMap, Rule};

use crate::records::broken::broken_files;
use crate::records::encode::{packed, with_word};
use crate::records::fixtures::tiny;

#[test]
fn each_fault_in_words() {
    let lines = broken_files().into_iter().flat_map(|(_, name, bytes)| {
        absp::check(&bytes)
            .into_iter()
            .map(move |fault| format!("{name}\n    {}: {fault}\n", fault.severity()))
    });
    insta::assert_snapshot!(lines.collect::<String>());
}

#[test]
fn other_errors_in_words() {
    let mut no_polygons = tiny();
    no_polygons.polygons = Vec::new().into();
    let mut lines = vec![
        Polygon::drawn(&[], None).unwrap_err().to_string(),
        Material::new([b'x'; 64]).unwrap_err().to_string(),
        Material::new("a\0b").unwrap_err().to_string(),
        Map::try_from(no_polygons).unwrap_err().to_string(),
        Map::from_reader(std::io::Cursor::new(b"A")).unwrap_err().to_string(),
        Rule::Magic.text().into(),
    ];
    let magics = [&b"VBSP"[..], b"BSP2", b"\x1d\0\0\0", b"\x1e\0\0\0", b"\x1b[2J"];
    lines.extend(magics.map(|magic| Map::from_bytes(magic).unwrap_err().to_string()));
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn a_fault_is_typed() {
    let fault = Map::from_bytes(&with_word(&packed(&tiny()), 40, 7)).unwrap_err();
    let expected = (Found::Integer(7), Allowed::Range { min: 0, max: 1, step: 1 }, None);
    assert_eq!((fault.found(), fault.allowed(), fault.hint()), expected);
}

#[test]
fn check_lists_all_faults_in_the_order_of_the_file() {
    let mut raw = tiny();
    (raw.magic, raw.nodes.to_mut()[1].children[1], raw.polygons.to_mut()[0].vertex_count) =
        (*b"PSBA", 9, 1);
    (raw.polygons.to_mut()[0].indices[1], raw.materials.to_mut()[0].ambient[3]) = (10, -1);
    let paths: Vec<_> = crate::faults_of(&raw).into_iter().map(|fault| fault.1).collect();
    assert_eq!(
        paths,
        [
            "nodes[1].children[1]",
            "polygons[0].indices[1]",
            "polygons[0].vertex_count",
            "materials[0].ambient[3]"
        ]
    );

    let two_lumps = with_word(&with_word(&packed(&tiny()), 12, 5), 32, -1);
    assert_eq!(
        absp::check(&two_lumps).iter().map(absp::Fault::rule).collect::<Vec<_>>(),
        [Rule::LumpLength, Rule::LumpBounds]
    );
}

fn hint(bytes: &[u8]) -> Option<Hint> {
    Map::from_bytes(bytes).unwrap_err().hint()
}

#[test]
fn byte_leaves_are_recognised_even_when_they_fill_whole_words() {
    let with_leaves = |last: i32, words: &[[u8; 4]]| {
        let mut raw = tiny();
        raw.nodes.to_mut()[1].children[1] = -last - 1;
        raw.leaves = words.iter().copied().map(Leaf::from_bytes).collect();
        hint(&packed(&raw))
    };
    assert_eq!(with_leaves(7, &[[0, 1, 1, 0], [1, 0, 0, 1]]), Some(Hint::ByteLeaves));
    assert_eq!(with_leaves(8, &[[0, 1, 1, 0], [1, 0, 0, 1]]), None);
    assert_eq!(with_leaves(7, &[[0, 2, 1, 0], [1, 0, 0, 1]]), None);
    assert_eq!(with_leaves(7, &[[0; 4], [1, 0, 0, 0]]), None);
    assert_eq!(hint(&with_word(&packed(&tiny()), 20, -1)), None);
}

#[test]
fn a_directory_of_three_is_recognised() {
    let four = packed(&tiny());
    let directory = [32, 24, 56, 8, 64, 760].map(i32::to_le_bytes).concat();
    assert_eq!(hint(&[&four[..8], &directory, &four[40..832]].concat()), Some(Hint::ThreeLumps));
    assert_eq!(
        hint(&with_word(&packed(&RawMap::default()), 8, 32)[..39]),
        None,
        "an empty lump is nowhere"
    );
}
