//! `dump` and `pack`.

use absp::format::Material;

use crate::Desk;
use crate::records::encode::{packed, placed, with_word};
use crate::records::fixtures::tiny;

#[test]
fn dump() {
    let (desk, file) = (Desk::new(), packed(&tiny()));
    desk.put("bad-child.absp", with_word(&file, 60, 9));
    desk.put("cut.absp", &file[..110]);
    desk.put("gaps.absp", placed(&tiny(), [1, 0, 2, 3], [3, 0, 0, 0]));
    desk.put("other.absp", b"IBSP\x2e\0\0\0\x01");
    let commands = [
        "dump tiny.absp --lump polygons --records 1",
        "dump gaps.absp --lump leaves --records 1..",
        "dump bad-child.absp --lump nodes",
        "dump cut.absp",
        "dump other.absp",
        "dump tiny.absp --json",
        "dump cut.absp --json",
        "dump tiny.absp --lump nodes --records 2",
        "dump tiny.absp --lump header --records 0",
    ];
    insta::assert_snapshot!(desk.transcript(&commands));
}

#[test]
fn a_file_comes_back_byte_for_byte() {
    let (desk, mut raw) = (Desk::new(), tiny());
    // The fourth is rounded wrongly by way of an `f64`.
    raw.polygons.to_mut()[0].vertices[0].normal = [-0.0, f32::MAX, f32::from_bits(1)];
    raw.polygons.to_mut()[0].vertices[0].uv = [7.038_531e-26, 0.1];
    raw.materials
        .to_mut()
        .extend([&b"caf\xE9"[..], "\"é\\".as_bytes()].map(|name| Material::new(name).unwrap()));
    desk.put("odd.absp", packed(&raw));
    desk.succeed("compile courtyard.map");
    for name in ["odd.absp", "courtyard.absp"] {
        desk.put(
            "a.json",
            format!(
                "\u{FEFF}{}",
                desk.succeed(&format!("dump {name} --json")).replace('\n', "\r\n")
            ),
        );
        desk.succeed("pack a.json -o back.absp");
        assert!(desk.get("back.absp") == desk.get(name), "{name}");
    }
}

#[test]
fn pack_reads_json_as_other_tools_save_it() {
    let desk = Desk::new();
    let json = desk.succeed("dump tiny.absp --json");
    let utf16 = format!("\u{FEFF}{json}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let fractions = json.replace(": 1,", ": 1.0,").replace("[-1, -2]", "[-1.0, -2e0]");
    let sorted = serde_json::from_str::<serde_json::Value>(&json).unwrap().to_string();
    for saved in [utf16, fractions.into_bytes(), sorted.into_bytes()] {
        assert!(saved != json.as_bytes());
        desk.put("a.json", saved);
        desk.succeed("pack a.json -o back.absp");
        assert!(desk.get("back.absp") == desk.get("tiny.absp"));
    }
}

#[test]
fn pack_names_the_path_of_a_fault() {
    let desk = Desk::new();
    let json = desk.succeed("dump tiny.absp --json");
    let edits = [
        ("[-1, -2]", "[-1, 7]"),
        ("[-1, -2]", "[-1]"),
        ("\"solid\": true", "\"solid\": 1"),
        ("\"solid\": true", "\"solid\": true, \"solid\": false"),
        ("\"splitter\": 1, ", ""),
        ("\"splitter\": 1", "\"splitter\": 1.5"),
        ("\"splitter\": 1", "\"splitter\": 1, \"colour\": 1"),
        ("\"tile.png\"", "[65, 300]"),
        ("\"index_count\": 6", &format!("\"index_count\": 6, \"unused_indices\": {:?}", [1; 37])),
        ("\"vertex_count\": 4", "\"vertex_count\": 3"),
        ("[4.0, 0.0, 2.0]", "[4.0, 1e39, 2.0]"),
        ("tile.png", &"x".repeat(65)),
        ("\"version\": 1", "\"version\": 2"),
        ("\"version\": 1", "\"version\": 3"),
        ("ABSP", "IBSP"),
        ("\"nodes\": [", "\"nodes\": [,"),
        ("200", "300"),
    ];
    let packing = |(from, to): (&str, &str)| {
        desk.put("a.json", json.replacen(from, to, 1));
        let run = desk.run("pack a.json -o a.absp");
        assert_eq!(run.code == 0, desk.path("a.absp").exists());
        format!("exit {}: {}", run.code, run.err)
    };
    insta::assert_snapshot!(edits.map(packing).concat());
}
