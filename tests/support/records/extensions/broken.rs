//! For each rule of each extension, data that breaks it alone. All are for the level `tiny`.

use absp::Rule;
use absp::format::ExtensionKind;

use super::fixtures::tiny;
use super::light::{Lit, Texels};
use super::{Contents, Look};
use crate::records::encode::with_word;

/// The rule, a name, and the data.
pub fn broken_data(kind: ExtensionKind) -> Vec<(Rule, String, Vec<u8>)> {
    let data = tiny(kind).data();
    let (valid, count) = (data.packed(), data.lumps.len());
    let (header, last_entry) = (8 + 8 * count, 8 * count);
    let word = |offset: usize, word: i32| with_word(&valid, offset, word);
    let in_lump = |lump: usize, offset: usize, value: i32| {
        word(header + data.lumps[..lump].concat().len() + offset, value)
    };
    let mut all = vec![
        (Rule::Magic, "", [b"ABSP", &valid[4..]].concat()),
        (Rule::Version, "", word(4, 2)),
        (Rule::Version, "-0", word(4, 0)),
        (Rule::Version, "-short", word(4, 2)[..12].into()),
        (Rule::HeaderSize, "", valid[..header - 1].into()),
        (Rule::HeaderSize, "-empty", Vec::new()),
        (Rule::LumpLength, "", word(last_entry + 4, 2)),
        (Rule::LumpLength, "-negative", word(last_entry + 4, -8)),
        (Rule::LumpLength, "-part-of-a-record", word(12, 4)),
        (Rule::LumpBounds, "", valid[..valid.len() - 4].into()),
        (Rule::LumpBounds, "-offset", word(last_entry, i32::MAX)),
        (Rule::LumpBounds, "-negative", word(last_entry, -4)),
        (Rule::LumpOverlap, "", word(last_entry, header as i32 - 4)),
        (Rule::StrayBytes, "", [&valid[..], &[7]].concat()),
        (Rule::StrayBytes, "-unaligned", data.placed((0..count).rev(), 1)),
    ];
    match tiny(kind) {
        Contents::Images(images, looks) => {
            let with = |images: &[_], looks: &[Look]| {
                Contents::Images(images.into(), looks.into()).data().packed()
            };
            let look = |look: Look| with(&images, &[look]);
            let twice = with(&[&images[..], &images].concat(), &looks);
            all.extend([
                (Rule::RecordCount, "", with(&[], &[])),
                (Rule::RecordCount, "-more", with(&images, &[looks[0]; 2])),
                (Rule::RangeBounds, "", in_lump(0, 12, -1)),
                (Rule::RangeOrder, "", in_lump(0, 8, 4)),
                (Rule::LumpOverlap, "-lumps", word(last_entry, header as i32 + 4)),
                (Rule::RangeBounds, "-empty", with_word(&in_lump(0, 8, 84), header + 12, 0)),
                (Rule::RangeOrder, "-empty", with_word(&in_lump(0, 8, 4), header + 12, 0)),
                (Rule::RangeOrder, "-records", with_word(&twice, header + 28, 0)),
                (Rule::ImageIndex, "-base", in_lump(1, 0, 1)),
                (Rule::FactorRange, "-negative-cutoff", look(Look { cutoff: -0.5, ..looks[0] })),
                (
                    Rule::FactorRange,
                    "-negative-metallic",
                    look(Look { metallic: -0.5, ..looks[0] }),
                ),
                (Rule::FactorRange, "-high-roughness", look(Look { roughness: 1.5, ..looks[0] })),
                (
                    Rule::FactorRange,
                    "-infinite-emission",
                    look(Look { emission: [f32::INFINITY; 3], ..looks[0] }),
                ),
                (Rule::BlobAlignment, "", with_word(&in_lump(0, 0, 1), header + 4, 2)),
                (Rule::ImageIndex, "", in_lump(1, 8, 1)),
                (Rule::ImageIndex, "-negative", in_lump(1, 24, -2)),
                (Rule::FactorRange, "", look(Look { metallic: 1.5, ..looks[0] })),
                (
                    Rule::FactorRange,
                    "-emission",
                    look(Look { emission: [0.0, 0.0, -1.0], ..looks[0] }),
                ),
                (Rule::FactorRange, "-normal", look(Look { normal: f32::INFINITY, ..looks[0] })),
                (Rule::FactorRange, "-roughness", look(Look { roughness: -0.5, ..looks[0] })),
                (
                    Rule::FactorRange,
                    "-cutoff",
                    look(Look { cutoff: f32::from_bits(0x7FC0_0000), ..looks[0] }),
                ),
                (Rule::UnusedRecord, "", twice),
            ]);
        }
        Contents::Colours(colours) => {
            let with = |colours: &[_]| Contents::Colours(colours.into()).data().packed();
            all.extend([
                (Rule::RecordCount, "", with(&colours[1..])),
                (Rule::RecordCount, "-none", with(&[])),
                (Rule::RecordCount, "-more", with(&colours.repeat(2))),
            ]);
        }
        Contents::MaterialKeys(materials) => {
            let with = |materials: &[_]| Contents::MaterialKeys(materials.into()).data().packed();
            let two_pairs = with(&[[&materials[0][..], &materials[0]].concat()]);
            let mut unused = data.clone();
            unused.lumps[1].extend([[data.lumps[2].len() as u8, 0, 0, 0, 0, 0, 0, 0]; 2].concat());
            all.extend([
                (Rule::RecordCount, "", with(&[])),
                (Rule::RecordCount, "-more", with(&[&materials[..], &materials].concat())),
                (Rule::RangeBounds, "", in_lump(0, 4, 2)),
                (Rule::RangeBounds, "-blob", in_lump(1, 12, 9)),
                (Rule::RangeOrder, "", in_lump(1, 8, 4)),
                (Rule::RangeOrder, "-records", with_word(&two_pairs, header + 8 + 16, 0)),
                (Rule::RangeBounds, "-empty", with_word(&in_lump(0, 0, 2), header + 4, 0)),
                (Rule::LumpOverlap, "-lumps", word(last_entry, header as i32 + 4)),
                (Rule::BlobAlignment, "", in_lump(1, 8, 9)),
                (Rule::UnusedRecord, "", unused.packed()),
            ]);
        }
        Contents::Light(lit) => {
            let mut twice = lit.clone();
            twice.charts[0].layers.extend_from_slice(&lit.charts[0].layers);
            all.extend(broken_light(&lit));
            all.extend([
                (Rule::RangeBounds, "", in_lump(2, 16, 2)),
                (Rule::RangeBounds, "-blob", in_lump(5, 8, 9)),
                (Rule::RangeOrder, "", in_lump(4, 12, 12)),
                (
                    Rule::BlobAlignment,
                    "",
                    with_word(&in_lump(5, 4, 21), header + data.lumps[..5].concat().len() + 8, 2),
                ),
                (
                    Rule::UnusedRecord,
                    "-layer",
                    with_word(
                        &twice.data().packed(),
                        header + data.lumps[..2].concat().len() + 16,
                        1,
                    ),
                ),
            ]);
        }
    }
    all.into_iter().map(|(rule, suffix, data)| (rule, format!("{rule}{suffix}"), data)).collect()
}

fn broken_light(lit: &Lit) -> Vec<(Rule, &'static str, Vec<u8>)> {
    type Change = fn(&mut Lit);
    let changes: [(Rule, &str, Change); 49] = [
        (Rule::RecordCount, "", |it| it.triangles.truncate(1)),
        (Rule::RecordCount, "-grids", |it| it.grids.push(it.grids[0])),
        (Rule::IndexRange, "", |it| it.triangles[1][2] = 4),
        (Rule::IndexRange, "-vertex", |it| it.vertices.push((4, 0, [0.5; 2]))),
        (Rule::LightIndex, "", |it| it.vertices.iter_mut().for_each(|vertex| vertex.1 = 1)),
        (Rule::LightIndex, "-negative", |it| {
            it.vertices.iter_mut().for_each(|vertex| vertex.1 = -2)
        }),
        (Rule::LightIndex, "-page", |it| it.charts[0].page = 1),
        (Rule::LightRange, "", |it| it.vertices[1].2[0] = 1.25),
        (Rule::LightRange, "-nan", |it| it.vertices[1].2[1] = f32::from_bits(0x7FC0_0000)),
        (Rule::LightRange, "-origin", |it| it.grids[0].0[2] = f32::INFINITY),
        (Rule::LightRange, "-spacing", |it| it.grids[0].1[1] = 0.0),
        (Rule::LightRange, "-counts", |it| it.grids[0].2 = [65536, 65536, 1]),
        (Rule::LightRange, "-no-points", |it| (it.grids[0].2[1], it.probes) = (0, Vec::new())),
        (Rule::CornerMatch, "", |it| it.triangles[0].swap(0, 1)),
        (Rule::CornerMatch, "-chart", |it| it.vertices[1].1 = -1),
        (Rule::Rectangle, "", |it| it.charts[0].size[0] = 3),
        (Rule::Rectangle, "-wrapping", |it| it.charts[0].layers[0].corner[1] = u16::MAX),
        (Rule::Rectangle, "-layer", |it| it.charts[0].size[1] = 1),
        (Rule::Rectangle, "-empty", |it| {
            it.charts[0].layers[0] = Texels { style: 5, ..Texels::default() }
        }),
        (Rule::Rectangle, "-page", |it| {
            it.pages.push(Texels { size: [16385, 1], texels: vec![0; 16385], ..Texels::default() })
        }),
        (Rule::TexelCount, "", |it| it.pages[0].texels.truncate(3)),
        (Rule::TexelCount, "-layer", |it| it.charts[0].layers[0].texels.push(0)),
        (Rule::StyleNumber, "", |it| it.charts[0].layers[0].style = 0),
        (Rule::StyleNumber, "-high", |it| it.styles[0].0 = 256),
        (Rule::StyleNumber, "-order", |it| it.styles.push((5, b"m".into()))),
        (Rule::StylePattern, "", |it| it.styles[0].1 = b"mAz".into()),
        (Rule::StylePattern, "-empty", |it| it.styles[0].1.clear()),
        (Rule::ProbeOrder, "", |it| it.probes.rotate_left(1)),
        (Rule::ProbeOrder, "-point", |it| it.grids[0].2[0] = 1),
        (Rule::ProbeOrder, "-no-grid", |it| it.grids.clear()),
        (Rule::ProbeOrder, "-first-style", |it| it.probes[0].1 = 1),
        (Rule::ProbeOrder, "-repeated-style", |it| it.probes[2].1 = 0),
        (Rule::ProbeOrder, "-high-style", |it| it.probes[2].1 = 256),
        (Rule::StyleNumber, "-high-layer", |it| it.charts[0].layers[0].style = 256),
        (Rule::StyleNumber, "-zero", |it| it.styles[0].0 = 0),
        (Rule::LightRange, "-negative", |it| it.vertices[1].2[0] = -0.25),
        (Rule::LightRange, "-infinite-spacing", |it| it.grids[0].1[2] = f32::INFINITY),
        (Rule::LightRange, "-wrapping-counts", |it| it.grids[0].2 = [0x8000_0001, 0x8000_0000, 4]),
        (Rule::Rectangle, "-empty-chart", |it| {
            (it.charts[0].size[0], it.charts[0].layers) = (0, Vec::new())
        }),
        (Rule::Rectangle, "-layer-before", |it| {
            (it.charts[0].corner, it.charts[0].size, it.charts[0].layers[0].corner) =
                ([1, 0], [1, 2], [0, 1])
        }),
        (Rule::BackOrder, "", |it| it.backs = vec![(1, it.triangles[1]); 2]),
        (Rule::BackOrder, "-triangle", |it| it.backs.push((2, it.triangles[1]))),
        (Rule::BackOrder, "-falling", |it| {
            it.backs = vec![(1, it.triangles[1]), (0, it.triangles[0])]
        }),
        (Rule::CornerMatch, "-reversed-back", |it| {
            it.backs.push((0, [2, 1, 0].map(|slot| it.triangles[0][slot])))
        }),
        (Rule::IndexRange, "-back", |it| it.backs.push((0, [4; 3]))),
        (Rule::CornerMatch, "-back", |it| it.backs.push((0, it.triangles[1]))),
        (Rule::UnusedRecord, "", |it| it.vertices.push(it.vertices[0])),
        (Rule::UnusedRecord, "-chart", |it| it.charts.push(it.charts[0].clone())),
        (Rule::UnusedRecord, "-page", |it| it.pages.push(it.pages[0].clone())),
    ];
    let broken = |(rule, suffix, change): (Rule, _, Change)| {
        let mut lit = lit.clone();
        change(&mut lit);
        (rule, suffix, lit.data().packed())
    };
    changes.map(broken).into()
}
