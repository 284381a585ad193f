use crate::declarations::{Format, read_all};
use crate::{c_header, kaitai, project_path, rust_tables};

#[cfg(feature = "text")]
#[test]
fn no_generated_file_is_stale() {
    use std::fs;

    let mut generated = Vec::new();
    let compare = &mut |relative: &str, contents: &[u8]| {
        let is_current = fs::read(project_path(relative)).is_ok_and(|stored| stored == contents);
        assert!(is_current, "{relative} is stale: run `cargo run --example spec`");
        generated.push(project_path(relative));
    };
    crate::generate(compare, &|file, extension| {
        let (mut listing, mut selection) = (Vec::new(), absp::text::Selection::default());
        selection.extension = extension;
        absp::text::write_dump(&fs::read(file).unwrap(), &selection, &mut listing).unwrap();
        String::from_utf8(listing).unwrap()
    });
    let files = generated.iter().filter(|path| path.extension().unwrap() == "absp");
    for folder in files.map(|file| file.parent().unwrap()) {
        for stored in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            assert!(generated.contains(&stored), "{stored:?} is left over");
        }
    }
}

/// Equal sizes leave no room for padding, so with `repr(C)` every offset is right too.
#[test]
fn sizes_read_from_the_source_are_the_compilers() {
    let formats = read_all(&project_path("src/format"));
    let versions = [
        (absp::Version::V1, size_of::<absp::format::Header>()),
        (absp::Version::V2, size_of::<absp::format::v2::Header>()),
    ];
    let extensions = absp::format::ExtensionKind::ALL;
    assert_eq!(formats.len(), versions.len() + extensions.len());
    for (format, kind) in formats[versions.len()..].iter().zip(extensions) {
        let read = format.lumps.iter().map(|lump| (lump.name.as_str(), lump.size));
        let lumps = kind.lumps().iter().map(|lump| (lump.name(), lump.record_size()));
        assert_eq!(read.collect::<Vec<_>>(), lumps.collect::<Vec<_>>());
    }
    for (format, (version, header_size)) in formats.iter().zip(versions) {
        let read = format.lumps.iter().map(|lump| (lump.name.as_str(), Some(lump.size)));
        let lumps = version.lumps().iter().map(|&lump| (lump.name(), version.record_size(lump)));
        assert_eq!(read.collect::<Vec<_>>(), lumps.collect::<Vec<_>>());
        let header = format.records.iter().find(|record| record.name == "Header").unwrap();
        assert_eq!(header.size, header_size);
    }
}

#[test]
fn any_records_are_read_and_layout_comes_from_attributes_alone() {
    let source = |attribute: &str| {
        format!(
            "lumps! {{ version V7; pub struct Raw {{ Lamps => lamps: [Lamp], }} }}
            /// First.
            #[brw(little)] struct Header {{ #[doc = \"A.\"] #[doc = \"\"] #[doc = \"B.\"] at: [u32; 1] }}
            /// A light.
            #[brw(little)] struct Lamp {{
                /// Its colours.
                ///
                /// Range: the first `count` are used.
                {attribute} colours: [f32; 3],
                /// How many.
                ///
                /// Range: 0 to 3.
                count: i32,
            }}"
        )
    };
    let read =
        |attribute| Format::read(&syn::parse_file(&source(attribute)).unwrap().items, &[]).unwrap();
    assert!(rust_tables::generate(&[read("")]).contains("Repeat::Times(3)"));
    let format = read("#[cfg_attr(spec, used = count)]");
    assert!(c_header::generate(&format).contains("offsetof(absp7_lamp, count) == 12"));
    assert!(kaitai::generate(&format).contains("header.directory[0].length / 16"));
    assert!(rust_tables::generate(&[format]).contains("Repeat::Slots(3, \"count\")"));
}
