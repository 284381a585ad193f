//! Real levels, against the answers of ericw-tools.

use absp::import;
use absp_test_support::records::outside::folder;
use absp_test_support::scenes::peer_light::{SETTINGS, agreement};

#[test]
#[ignore = "needs ABSP_LEVELS and ABSP_LIGHT"]
fn real_levels_look_as_they_do_with_ericw_tools() {
    let tables: Vec<_> = std::fs::read_dir(folder("ABSP_LIGHT"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(!tables.is_empty());
    for table in tables {
        let source = folder("ABSP_LEVELS")
            .join("map")
            .join(table.with_extension("map").file_name().unwrap());
        for (setting, [mean, of_most, brightness]) in
            [[4.0, 10.0, 0.05], [8.0, 20.0, 0.1]].into_iter().enumerate()
        {
            let mut options = import::Options::default();
            options.world_pairs =
                SETTINGS[setting].map(|(key, value)| (key.into(), value.into())).into();
            let level = crate::baked(&import::from_path(&source, &options).unwrap().scene);
            let found = agreement(&level, &std::fs::read_to_string(&table).unwrap(), setting);
            let is_close = found.mean_error <= mean
                && found.error_of_most <= of_most
                && (found.brightness - 1.0).abs() <= brightness;
            assert!(is_close, "{found:?} for {source:?} with {:?}", SETTINGS[setting]);
        }
    }
}
