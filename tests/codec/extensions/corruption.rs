//! One wrong value refuses its extension, at its place, and nothing else. Offsets here are from the
//! specification.

use absp::format::ExtensionKind;
use absp::{Hint, Level, Rule, Severity};
use absp_test_support::seeded::seeded;
use proptest::prelude::*;

use super::{level_and_extensions, with_all};
use crate::records::encode::with_word;
use crate::records::extensions::broken::broken_data;
use crate::records::extensions::{Contents, fixtures, viewed::viewed, with_extension};
use crate::records::v2::encode::{packed, reversed};
use crate::records::v2::fixtures::tiny;

const NAN: i32 = 0x7FC0_0000;
const INFINITY: i32 = 0x7F80_0000;

fn bits(value: f32) -> i32 {
    value.to_bits().cast_signed()
}

/// Where an extension's data starts in a file that a level borrows.
fn start_of(file: &[u8], name: &str) -> usize {
    Level::from_bytes(file).unwrap().extension(name).unwrap().as_ptr().addr() - file.as_ptr().addr()
}

/// Each is a rule, a path, an offset in the data, and values for that word which break the rule.
fn corruptions(contents: &Contents, pick: usize) -> Vec<(Rule, String, usize, Vec<i32>)> {
    let lumps = contents.data().lumps;
    let start = |lump: usize| 8 + 8 * lumps.len() + lumps[..lump].concat().len();
    let mut all = vec![
        (Rule::Magic, "header.magic".into(), 0, vec![0, i32::from_le_bytes(*b"ABSP")]),
        (Rule::Version, "header.version".into(), 4, vec![0, 2, -1]),
    ];
    for (lump, bytes) in lumps.iter().enumerate() {
        all.push((
            Rule::LumpLength,
            format!("header.directory[{lump}].length"),
            12 + 8 * lump,
            vec![-8, 2],
        ));
        if !bytes.is_empty() {
            let offset = format!("header.directory[{lump}].offset");
            all.push((Rule::LumpBounds, offset.clone(), 8 + 8 * lump, vec![-1, i32::MAX]));
            all.push((Rule::LumpOverlap, offset, 8 + 8 * lump, vec![0]));
        }
    }
    // A lump's name, its number, the size of its records, and their fields.
    let mut fields =
        |name: &str, lump: usize, size: usize, fields: Vec<(Rule, &str, usize, Vec<i32>)>| {
            let Some(number) = pick.checked_rem(lumps[lump].len() / size) else { return };
            all.extend(fields.into_iter().map(|(rule, field, offset, values)| {
                (
                    rule,
                    format!("{name}[{number}].{field}"),
                    start(lump) + number * size + offset,
                    values,
                )
            }));
        };
    let past = |field, offset| (Rule::RangeBounds, field, offset, vec![-1, 1 << 20]);
    match contents {
        Contents::Images(images, _) => {
            fields(
                "images",
                0,
                28,
                vec![
                    past("name.start", 0),
                    past("name.length", 4),
                    past("data.start", 8),
                    past("data.length", 12),
                ],
            );
            let index =
                |field, offset| (Rule::ImageIndex, field, offset, vec![-2, images.len() as i32]);
            let factor = |field, offset, wrong: &[f32]| {
                let values = wrong.iter().copied().map(bits).chain([NAN, INFINITY]);
                (Rule::FactorRange, field, offset, values.collect())
            };
            fields(
                "looks",
                1,
                64,
                vec![
                    index("base.image", 0),
                    index("emission.image", 8),
                    index("normal.image", 16),
                    index("metallic_roughness.image", 24),
                    factor("factors.emission[0]", 32, &[-1e-30]),
                    factor("factors.emission[2]", 40, &[-1.0]),
                    factor("factors.normal", 44, &[f32::NEG_INFINITY]),
                    factor("factors.metallic", 48, &[-0.1, 1.0_f32.next_up()]),
                    factor("factors.roughness", 52, &[-0.1, 1.0_f32.next_up()]),
                    factor("cutoff", 56, &[-1e-30]),
                ],
            );
        }
        Contents::Colours(_) => {}
        Contents::Light(lit) => {
            let range = |field, offset, wrong: f32| {
                (Rule::LightRange, field, offset, vec![bits(wrong), NAN, INFINITY])
            };
            let chart = (Rule::LightIndex, "chart", 4, vec![-2, lit.charts.len() as i32]);
            let vertex = (Rule::IndexRange, "vertex", 0, vec![-1, 1 << 20]);
            fields(
                "light_vertices",
                0,
                16,
                vec![
                    vertex,
                    chart,
                    range("uv[0]", 8, -1e-30),
                    range("uv[1]", 12, 1.0_f32.next_up()),
                ],
            );
            fields(
                "triangles",
                1,
                12,
                vec![(Rule::IndexRange, "corners[1]", 4, vec![-1, lit.vertices.len() as i32])],
            );
            let size = |offset| (Rule::Rectangle, "size[0]", offset, vec![1 << 16]);
            let page = (Rule::LightIndex, "page", 0, vec![-1, lit.pages.len() as i32]);
            fields(
                "charts",
                2,
                20,
                vec![page, size(8), past("layers.start", 12), past("layers.count", 16)],
            );
            fields("pages", 3, 12, vec![past("texels.start", 4), past("texels.length", 8)]);
            fields(
                "layers",
                4,
                20,
                vec![(Rule::StyleNumber, "style", 0, vec![0, 256]), past("texels.start", 12)],
            );
            fields(
                "styles",
                5,
                12,
                vec![(Rule::StyleNumber, "number", 0, vec![0, 256]), past("pattern.start", 4)],
            );
            fields(
                "grids",
                6,
                36,
                vec![range("origin[1]", 4, f32::NEG_INFINITY), range("spacing[2]", 20, 0.0)],
            );
            fields(
                "backs",
                8,
                16,
                vec![
                    (Rule::BackOrder, "triangle", 0, vec![-1]),
                    (Rule::IndexRange, "corners[2]", 12, vec![-1]),
                ],
            );
            fields(
                "probes",
                7,
                32,
                vec![
                    (Rule::ProbeOrder, "point", 0, vec![-1, 27]),
                    (Rule::ProbeOrder, "style", 4, vec![256]),
                ],
            );
        }
        Contents::MaterialKeys(_) => {
            fields("keys", 0, 8, vec![past("pairs.start", 0), past("pairs.count", 4)]);
            fields(
                "pairs",
                1,
                16,
                vec![
                    past("key.start", 0),
                    past("key.length", 4),
                    past("value.start", 8),
                    past("value.length", 12),
                ],
            );
        }
    }
    all
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn each_wrong_word_is_named((level, extensions) in level_and_extensions(), pick in 0..99_usize) {
        let valid = packed(&with_all(level, &extensions));
        for contents in &extensions {
            let base = start_of(&valid, contents.name());
            for (rule, path, offset, values) in corruptions(contents, pick) {
                for value in values {
                    let file = with_word(&valid, base + offset, value);
                    let level = Level::from_bytes(&file).unwrap();
                    let fault = viewed(&level, contents.kind()).unwrap_err();
                    let place = fault.location();
                    assert_eq!(
                        (fault.rule(), place.extension, place.path(), place.offset),
                        (rule, Some(contents.kind()), format!("{}.{path}", contents.name()), (base + offset) as u64)
                    );
                    let listed = Level::check(&file);
                    assert!(listed.iter().any(|listed| listed.to_string() == fault.to_string()));
                    assert!(listed.iter().all(|listed| listed.severity() == Severity::Warning));
                    let others = extensions.iter().filter(|other| *other != contents);
                    assert!(others.into_iter().all(|other| viewed(&level, other.kind()).is_ok()));
                }
            }
        }
    }
}

#[test]
fn no_word_makes_a_view_panic_or_allocate_much() {
    let valid = packed(&fixtures::dressed());
    for offset in (start_of(&valid, "absp.images")..valid.len()).step_by(4) {
        for word in [0, 1, 4, -1, i32::MAX, 448 * 4_000_000] {
            let file = with_word(&valid, offset, word);
            let (level, listed) = (Level::from_bytes(&file).unwrap(), Level::check(&file));
            for &kind in ExtensionKind::ALL {
                let is_error = |fault: &absp::Fault| {
                    fault.location().extension == Some(kind)
                        && fault.rule().severity() == Severity::Error
                };
                let used = allocation_counter::measure(|| {
                    assert_eq!(
                        viewed(&level, kind).is_err(),
                        listed.iter().any(is_error),
                        "{word} at {offset}"
                    );
                });
                assert!(used.bytes_max < valid.len() as u64, "{used:?} for {word} at {offset}");
            }
        }
    }
}

#[test]
fn check_gives_the_offset_in_the_file_as_it_is_placed() {
    let contents = fixtures::tiny(ExtensionKind::Colours);
    let level =
        with_extension(tiny(), contents.name(), &with_word(&contents.data().packed(), 4, 2));
    for file in [packed(&level), reversed(&level, 0)] {
        let faults = Level::check(&file);
        let found: Vec<_> =
            faults.iter().map(|fault| (fault.location().offset, fault.hint())).collect();
        assert_eq!(
            found,
            [(start_of(&file, contents.name()) as u64 + 4, Some(Hint::NewerExtension))]
        );
    }
    assert_eq!(level.check(), Level::check(&packed(&level)));
}

#[test]
fn the_message_of_each_fault() {
    let mut messages = String::new();
    for &kind in ExtensionKind::ALL {
        for (_, name, data) in broken_data(kind) {
            for fault in with_extension(tiny(), kind.name(), &data).check() {
                messages += &format!("{name}: {fault}\n");
            }
        }
    }
    insta::assert_snapshot!(messages);
}
