//! The FNV-1a hash of each valid conformance file. Every release must open them, so no row is ever
//! changed.

use std::collections::BTreeSet;

use crate::manifest::{VERSION_1, VERSION_2, valid_cases};

const OF_VERSION_1: &[(&str, u64)] = &[
    ("colour-range", 0xF11D_BCF3_512D_17BB),
    ("edge", 0xC395_5CE7_944A_2F39),
    ("empty", 0x48F3_8306_294B_6274),
    ("full", 0x2FA8_7AD1_E5DF_7F3A),
    ("polygon-convex", 0x3078_4466_6ED9_6380),
    ("polygon-convex-star", 0xC77A_0FA5_F893_20A2),
    ("polygon-flat", 0x9E0B_E7CF_2782_5159),
    ("room", 0x5B7B_48D9_8394_0FCD),
    ("shared", 0xF396_BC7D_9124_AFF0),
    ("solid-with-stray-offset", 0x4244_C384_2A7E_DD6F),
    ("stray-bytes", 0x45B4_8DB9_BD7D_9390),
    ("stray-bytes-reordered", 0xEA53_35D9_EF6F_5FB3),
    ("tiny", 0xE212_54D6_B5D4_6290),
    ("tiny-from-c", 0x9039_483D_88E2_98F7),
    ("tiny-reordered", 0x66B5_7A32_B4AA_8168),
    ("unused-record", 0x5480_A661_C58B_4908),
    ("unused-record-material", 0xE1E5_69FA_B6EA_773A),
];

const OF_VERSION_2: &[(&str, u64)] = &[
    ("bvh-cover", 0xC464_A47B_4F16_D8DA),
    ("bvh-cover-bounds", 0x9471_4FCD_540F_169E),
    ("bvh-cover-outer-box", 0x82D4_3E53_A9DE_1633),
    ("bvh-cover-second-model", 0x84C7_8D43_45A9_2B92),
    ("bvh-cover-sheet-among-faces", 0x2180_15E5_AF9A_6387),
    ("bvh-cover-sheet-unlisted", 0x558D_D403_033A_244E),
    ("bvh-cover-undrawn-among-sheets", 0x789C_D712_5C60_214B),
    ("bvh-cover-unlisted", 0xFB27_B02D_0D7A_6B43),
    ("bvh-cover-wrong-model", 0xFE75_3247_3229_F44F),
    ("clusters", 0x68A2_D520_F0AB_FC6E),
    ("complete", 0xA481_CD19_65F5_963F),
    ("edge", 0xA6A2_55A9_0978_BBE1),
    ("empty", 0xD95F_F112_3C64_E9A7),
    ("empty-with-stray-offset", 0x09FD_25D3_C66A_8DFD),
    ("fine-planes", 0xFC51_3FB8_9BB1_8DD6),
    ("layers", 0x26E0_EEF0_565E_6BBA),
    ("loose-hierarchy", 0xE538_E2F5_7DE8_51CF),
    ("oblique", 0xE3FA_5999_46D6_47D6),
    ("odd-keys", 0xA30A_5C88_C112_58BA),
    ("odd-rows", 0xFA93_28B6_820C_233C),
    ("open-edge", 0x2850_5C04_8DC6_1137),
    ("pool", 0xA0C8_C309_45EF_93BB),
    ("sheets", 0xF87C_5F75_ED1F_F672),
    ("slanted-sheets", 0xC47F_3CF1_5119_E527),
    ("stray-bytes", 0xA49F_A095_7EF5_A1F7),
    ("stray-bytes-unaligned", 0x6054_D294_89CB_CC3C),
    ("tiny", 0xD8DA_DB46_6F4A_DA07),
    ("tiny-reordered", 0x3397_CC15_D152_82D2),
    ("tiny-untidy", 0xF467_F164_A3CA_A7CA),
    ("unused-record", 0x1EEC_1F96_5E4B_6AFF),
    ("unused-record-cluster-polygon", 0x4A1E_22B4_4D4A_423F),
    ("unused-record-gap-between-spans", 0x4184_553E_3A33_A4E4),
    ("unused-record-material", 0xB790_3679_1BD4_DED3),
    ("unused-record-pair", 0xCCD4_BC30_CDCE_1F52),
    ("unused-record-plane", 0x1845_6ECE_F557_B437),
    ("unused-record-polygon", 0x31C1_EF2A_323B_25E2),
    ("unused-record-triangle", 0x5DAE_17B1_2BAD_C904),
    ("unused-record-vertex", 0xA88E_C6E8_4B1A_EA27),
];

const OF_IMAGES: &[(&str, u64)] = &[
    ("complete", 0xF729_8867_F1CA_E15A),
    ("empty", 0x8C6E_E11C_3E94_C2D3),
    ("empty-with-stray-offset", 0x227A_FBCF_643A_CF91),
    ("stray-bytes", 0xDADB_B6F2_A8D3_FB8E),
    ("stray-bytes-unaligned", 0xAB84_DA99_72F0_1A61),
    ("tiny", 0x6367_ABB4_AAC5_5C84),
    ("tiny-twice", 0x71A3_2F50_BE2A_0085),
    ("unused-record", 0x3732_F42A_5199_DE19),
];

const OF_COLOURS: &[(&str, u64)] = &[
    ("complete", 0x926F_41AC_3C0C_A595),
    ("empty", 0x692F_9748_D022_524A),
    ("empty-with-stray-offset", 0x0FF4_A2F1_C75F_F9B8),
    ("stray-bytes", 0x9399_8AA0_4C47_A78E),
    ("stray-bytes-unaligned", 0xE049_7AC6_C863_122E),
    ("tiny", 0x8962_200E_4308_59A8),
    ("tiny-twice", 0xF2C3_79E2_CAE0_7E8D),
];

const OF_MATERIAL_KEYS: &[(&str, u64)] = &[
    ("complete", 0x3339_B6A7_1054_656E),
    ("empty", 0x0AC6_8E12_C278_DE6A),
    ("empty-with-stray-offset", 0x3B0D_9B09_A4B4_0D28),
    ("stray-bytes", 0x3B0D_BA86_74FB_EB99),
    ("stray-bytes-unaligned", 0x9D15_D767_B93E_E062),
    ("tiny", 0xB3A3_50B2_2BB5_8B7B),
    ("tiny-twice", 0xB4BE_A304_4531_820F),
    ("unused-record", 0xA884_FD81_B548_943B),
];

const OF_LIGHT: &[(&str, u64)] = &[
    ("complete", 0xF40A_96D0_2E31_FD63),
    ("empty", 0xC462_2729_A80D_5E26),
    ("empty-with-stray-offset", 0xE269_EA54_217F_8CE4),
    ("stray-bytes", 0xFBB1_F39D_7FF9_FCE1),
    ("stray-bytes-unaligned", 0x6DE0_3513_39B0_C660),
    ("tiny", 0xB893_6580_8B43_D12B),
    ("tiny-twice", 0xCA26_B989_773A_60C9),
    ("unused-record", 0x8C90_C9B4_B825_00CC),
    ("unused-record-chart", 0xBAD2_8485_D0E3_C5E4),
    ("unused-record-layer", 0xA49A_F7C8_0A1F_329F),
    ("unused-record-page", 0x27D7_E8BB_3A48_EB15),
];

#[test]
fn the_valid_files_are_frozen() {
    let hash = |bytes: Vec<u8>| {
        bytes.into_iter().fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
        })
    };
    for (folder, rows) in [
        (VERSION_1, OF_VERSION_1),
        (VERSION_2, OF_VERSION_2),
        ("spec/conformance/images", OF_IMAGES),
        ("spec/conformance/colours", OF_COLOURS),
        ("spec/conformance/material_keys", OF_MATERIAL_KEYS),
        ("spec/conformance/light", OF_LIGHT),
    ] {
        let found: BTreeSet<_> = valid_cases(folder)
            .map(|(entry, bytes)| (entry["file"].as_str().unwrap().into(), hash(bytes)))
            .collect();
        let frozen = rows.iter().map(|&(name, hash)| (format!("valid/{name}.absp"), hash));
        assert_eq!(found, frozen.collect(), "{folder}");
    }
}
