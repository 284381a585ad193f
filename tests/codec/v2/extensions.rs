use absp::Level;
use absp::format::ModelId;
use proptest::prelude::*;
use zerocopy::{FromBytes, IntoBytes};

use super::{level_of, valid_level};
use crate::records::v2::fixtures::{odd_keys, pool};
use crate::records::v2::reader::SpecReader;
use absp_test_support::seeded::seeded;

/// As a reader finds them in the stored file.
fn stored(level: &Level<'_>) -> Vec<(Vec<u8>, Vec<u8>)> {
    let file = level.to_bytes();
    assert_eq!(Level::from_bytes(&file).as_ref(), Ok(level));
    let lumps = SpecReader(&file).extensions();
    assert!(level.extensions().eq(lumps.iter().copied()));
    lumps.into_iter().map(|(name, data)| (name.into(), data.into())).collect()
}

/// All that is not an extension, with its blobs followed.
fn the_rest(level: &Level<'_>) -> String {
    let mut raw = level.as_raw().clone();
    let rows: Vec<_> =
        raw.clusters.iter().map(|cluster| raw.blob(cluster.visible).to_vec()).collect();
    (raw.extensions, raw.bytes) = Default::default();
    let pairs: Vec<Vec<_>> = level.entities().map(|entity| entity.pairs().collect()).collect();
    format!("{raw:?} {rows:?} {pairs:?} {:?}", level.materials().collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn edits_act_as_on_a_list_and_touch_nothing_else(
        raw in valid_level(),
        edits in proptest::collection::vec((0..3_usize, any::<Option<Vec<u8>>>()), 1..6),
    ) {
        let mut level = level_of(raw);
        let (mut list, rest) = (stored(&level), the_rest(&level));
        for (name, data) in edits {
            let (name, before) = (["", "classname", "new"][name], list.len());
            list.retain(|lump| lump.0 != name.as_bytes());
            match &data {
                Some(data) => level.set_extension(name, data).unwrap(),
                None => assert_eq!(level.remove_extension(name), list.len() < before),
            }
            list.extend(data.clone().map(|data| (name.into(), data)));
            assert_eq!((&stored(&level), level.extension(name)), (&list, data.as_deref()));
            assert_eq!(the_rest(&level), rest);
        }
    }
}

#[test]
fn replacing_and_removing_leave_nothing_behind() {
    let mut level = level_of(pool());
    let plain = level.to_bytes();
    level.set_extension("a", [7; 1000]).unwrap();
    level.set_extension("a", [7; 5]).unwrap();
    assert_eq!(level.encoded_len(), plain.len() + 16 + 4 + 8);
    assert!(level.remove_extension("a") && !level.remove_extension("a"));
    assert_eq!(level.to_bytes(), plain);
}

#[test]
fn extensions_survive_a_file_on_disk() {
    let folder = tempfile::tempdir().unwrap();
    let (path, level) = (folder.path().join("level.absp"), level_of(odd_keys()));
    level.save(&path).unwrap();
    let opened = Level::open(&path).unwrap();
    assert_eq!(
        (opened.extensions().len(), opened.extension("demo.twice")),
        (3, Some(&b"first"[..]))
    );
    assert_eq!((opened, std::fs::read(&path).unwrap()), (level.clone(), level.to_bytes()));
}

/// As the specification outlines it. Here each triangle is a chart of its own, one texel wide.
#[test]
fn lightmaps_fit_in_extensions_and_keep_the_draw_calls() {
    let plain = level_of(pool());
    let corners: Vec<u32> = plain.triangles().iter().flat_map(|it| it.corners).collect();
    // Backwards, so that no number is right by chance.
    let places = (0..corners.len() as u32).rev();
    let sources: Vec<u32> = corners.iter().rev().copied().collect();
    let uvs: Vec<_> = places.clone().map(|place| [(place / 3) as f32 + 0.5, 0.5]).collect();
    let texels: Vec<u8> = (0..plain.triangles().len() as u8).map(|number| 255 - number).collect();

    let mut lit = plain.clone();
    lit.set_extension("lit.texels", texels).unwrap();
    lit.set_extension("lit.sources", sources.as_bytes()).unwrap();
    lit.set_extension("lit.uvs", uvs.as_bytes()).unwrap();
    lit.set_extension("lit.indices", places.collect::<Vec<_>>().as_bytes()).unwrap();
    let mut file = vec![0_u32; lit.encoded_len() / 4];
    lit.write_to(file.as_mut_bytes()).unwrap();

    let level = Level::from_bytes(file.as_bytes()).unwrap();
    assert_eq!(the_rest(&level), the_rest(&plain));
    let lump = |name| level.extension(name).unwrap();
    let [sources, indices] =
        ["lit.sources", "lit.indices"].map(|name| <[u32]>::ref_from_bytes(lump(name)).unwrap());
    let uvs = <[[f32; 2]]>::ref_from_bytes(lump("lit.uvs")).unwrap();
    let models = (0..level.models().len() as u32).map(ModelId);
    let drawn = models.flat_map(|model| level.draw_calls(model)).flat_map(|call| call.indices);
    let found = drawn.map(|place| {
        let own = indices[place as usize] as usize;
        (sources[own], lump("lit.texels")[uvs[own][0] as usize])
    });
    let expected = (0..).zip(corners).map(|(place, corner)| (corner, 255 - place / 3));
    assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}
