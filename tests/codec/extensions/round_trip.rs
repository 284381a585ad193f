use absp::Level;
use absp::format::{
    colours::RawColours, images::RawImages, light::RawLight, material_keys::RawMaterialKeys,
};
use absp_test_support::seeded::seeded;
use proptest::prelude::*;

use super::{level_and_extensions, with_all};
use crate::records::extensions::{Contents, viewed::viewed, with_extension};
use crate::records::v2::encode::packed;

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_view_has_what_was_written_however_it_is_placed(
        (level, extensions) in level_and_extensions(),
        gap in 0..5_usize,
    ) {
        let file = packed(&with_all(level.clone(), &extensions));
        let shifted = [&[0], &file[..]].concat();
        for contents in extensions {
            let data = contents.data();
            let untidy = data.placed((0..data.lumps.len()).rev(), gap);
            let untidy = packed(&with_extension(level.clone(), contents.name(), &untidy));
            for file in [&file[..], &shifted[1..], &untidy] {
                let level = Level::from_bytes(file).unwrap();
                assert_eq!(viewed(&level, contents.kind()), Ok(contents.clone().visible()));
            }
        }
    }

    #[test]
    fn records_are_written_as_the_specification_has_them((_, extensions) in level_and_extensions()) {
        for contents in extensions {
            let data = contents.data();
            let untidy = data.placed((0..data.lumps.len()).rev(), 1);
            let written = match contents {
                Contents::Images(..) => RawImages::salvage(&untidy).unwrap().to_bytes(),
Contents::Light(_) => RawLight::salvage(&untidy).unwrap().to_bytes(),
                Contents::Colours(_) => RawColours::salvage(&untidy).unwrap().to_bytes(),
                Contents::MaterialKeys(_) => RawMaterialKeys::salvage(&untidy).unwrap().to_bytes(),
            };
            assert_eq!(written, data.packed());
        }
    }
}
