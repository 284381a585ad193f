//! The same text, as different systems save it.

use absp::import::{self, Format, Options};

use crate::map_text::{cube, world};
use crate::{Level, read};

pub fn forms(clean: &str) -> Vec<Vec<u8>> {
    let texts = [
        format!("\u{FEFF}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace(' ', " \t"),
        clean.replace('\n', " \n\n"),
        clean.trim_end().into(),
        format!("{clean}\x1a"),
    ];
    let utf16 = |bytes: fn(u16) -> [u8; 2]| texts[0].encode_utf16().flat_map(bytes).collect();
    let latin1 = clean.chars().map(|character| character as u8).collect();
    [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), latin1]
        .into_iter()
        .chain(texts.clone().map(String::into_bytes))
        .collect()
}

#[test]
fn every_form_gives_the_bytes_of_the_clean_file() {
    let map = format!("// café\n{}", world(&cube(0, "wall")));
    let obj = "# café\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl wall\nf 1 2 3\n".to_owned();
    let gltf = serde_json::to_string_pretty(&crate::gltf::document(|root| {
        root["asset"]["copyright"] = "café".into()
    }))
    .unwrap();
    for (clean, format) in [(map, Format::Map), (obj, Format::Obj), (gltf, Format::Gltf)] {
        let compiled = |source: &[u8]| Level::of(&read(source, format)).tree.map().to_bytes();
        for form in forms(&clean)
            .into_iter()
            .filter(|form| format != Format::Gltf || !form.ends_with(b"\x1a"))
        {
            assert!(compiled(&form) == compiled(clean.as_bytes()), "{}", form.escape_ascii());
        }
    }
}

#[test]
fn lines_are_counted_alike_and_names_keep_their_bytes() {
    for ending in ["\n", "\r\n", "\r"] {
        assert!(crate::refusal(format!("{ending}{ending}v x"), Format::Obj).starts_with("line 3:"));
        assert!(crate::refusal(format!("{ending}{ending}x"), Format::Map).starts_with("line 3:"));
    }
    let latin1: Vec<_> = world(&cube(0, "café")).chars().map(|character| character as u8).collect();
    assert_eq!(Level::of(&read(latin1, Format::Map)).names(), [b"caf\xE9"]);
}

#[test]
fn the_extension_picks_the_format_in_any_case() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("LEVEL.MAP");
    std::fs::write(&path, world(&cube(0, "a"))).unwrap();
    assert_eq!(import::from_path(&path, &Options::default()).unwrap().format, Format::Map);
    assert_eq!(
        ["a.3DS", "a.Obj", "a.glb", "a.fbx"].map(Format::of_path),
        [Some(Format::Tds), Some(Format::Obj), Some(Format::Gltf), None]
    );

    std::fs::File::create(&path).unwrap().set_len((1 << 30) + 1).unwrap();
    assert_eq!(
        import::from_path(&path, &Options::default()).unwrap_err().to_string(),
        "the file is larger than the limit of 1 GiB"
    );
}
