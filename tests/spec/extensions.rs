//! The conformance files of the declared extensions.

use absp::format::images::{ImageFormat, Role};
use absp::format::{ExtensionKind, MaterialId, TriangleId};
use absp::level::{StyleValues, TriangleSide};
use absp::{Level, Rule};
use serde_json::{Value, json};
use std::{collections::BTreeSet, process::Command};

use crate::conformance2::bytes;
use crate::manifest::{cases, valid_cases};
use crate::records::extensions::viewed::viewed;

fn folder(kind: ExtensionKind) -> String {
    kind.name().replace("absp.", "spec/conformance/")
}

#[test]
fn every_rule_has_a_file_that_breaks_it_alone_and_every_level_opens() {
    for &kind in ExtensionKind::ALL {
        let mut covered = BTreeSet::new();
        for (entry, file) in cases(&folder(kind)) {
            let broken: BTreeSet<_> =
                Level::check(&file).iter().map(|fault| fault.rule().id()).collect();
            assert_eq!(json!(broken), entry["rules"], "{kind} {}", entry["file"]);
            let refusal = viewed(&Level::from_bytes(&file).unwrap(), kind)
                .err()
                .map(|fault| fault.rule().id());
            assert_eq!(
                refusal,
                (entry["loads"] == false).then(|| entry["rules"][0].as_str().unwrap())
            );
            covered.extend(broken);
        }
        assert_eq!(covered, Rule::of_extension(kind).map(|(rule, _)| rule.id()).collect());
    }
}

fn ask(level: &Level<'_>, query: &Value) {
    let number = |key: &str| query.get(key).map(|number| number.as_u64().unwrap() as u32);
    let float = |value: &Value| value.as_f64().unwrap() as f32;
    if let Some(number) = number("image") {
        let image = level.looks().unwrap().images().nth(number as usize).unwrap();
        assert_eq!(
            [image.name, image.bytes.unwrap_or_default()],
            [bytes(&query["name"]), bytes(&query["data"])]
        );
        let known = query["format"].as_str().filter(|format| !["", "avif"].contains(format));
        assert_eq!(
            (image.format.map(ImageFormat::ending), &json!(image.size)),
            (known, &query["size"])
        );
    } else if let Some(number) = number("look") {
        let look = level.looks().unwrap().get(MaterialId(number)).unwrap();
        for &role in Role::ALL {
            let texture = look.texture(role).map(|texture| {
                let wrap = texture.sampler.wrap().map(|wrap| format!("{wrap:?}").to_lowercase());
                json!({"image": texture.image.id.unwrap().0, "wrap": wrap, "nearest": texture.sampler.is_nearest()})
            });
            assert_eq!(json!(texture), query[role.name()]);
        }
        let (ours, listed) = (look.factors, &query["factors"]);
        assert_eq!(ours.emission, [0, 1, 2].map(|channel| float(&listed["emission"][channel])));
        assert_eq!(
            [ours.normal, ours.metallic, ours.roughness],
            ["normal", "metallic", "roughness"].map(|key| float(&listed[key]))
        );
        assert_eq!(
            (look.cutoff, &json!(look.flags.is_full_bright())),
            (float(&query["cutoff"]), &query["full_bright"])
        );
    } else if let Some(number) = number("colour") {
        assert_eq!(json!(level.vertex_colours().unwrap().get(number).rgba), query["rgba"]);
    } else if let Some(style) = number("style") {
        let (light, values) = (level.light().unwrap().unwrap(), StyleValues::only(style as u8));
        let vector = |key: &str| [0, 1, 2].map(|axis| float(&query[key][axis]));
        if let Some(seconds) = query["seconds"].as_f64() {
            return assert_eq!(light.styles_at(seconds)[style as u8], float(&query["value"]));
        }
        let side = if query["back"] == true { TriangleSide::Back } else { TriangleSide::Front };
        let found = match number("triangle") {
            Some(triangle) => {
                light.on_triangle(TriangleId(triangle), side, vector("weights"), &values)
            }
            None => light
                .in_grid(vector("point"), &values, |_| true)
                .map(|cube| cube.facing(vector("normal"))),
        };
        assert_eq!(found.is_none(), query["light"].is_null(), "{query}");
        for (found, listed) in
            found.into_iter().flat_map(|found| found.into_iter().zip(vector("light")))
        {
            assert!((found - listed).abs() <= 1e-4 * listed.max(1.0), "{found} for {query}");
        }
    } else {
        let keys = level.material_keys().unwrap();
        let ours = keys
            .pairs(MaterialId(number("keys").unwrap()))
            .map(|(key, value)| [key.to_vec(), value.into()]);
        assert!(
            ours.eq(query["pairs"]
                .as_array()
                .unwrap()
                .iter()
                .map(|pair| [bytes(&pair[0]), bytes(&pair[1])]))
        );
    }
}

#[test]
fn the_valid_files_answer_as_listed() {
    for (entry, file) in
        ExtensionKind::ALL.iter().flat_map(|&kind| valid_cases(&folder(kind)).collect::<Vec<_>>())
    {
        let (level, queries) =
            (Level::from_bytes(&file).unwrap(), entry["queries"].as_array().unwrap());
        assert_eq!(queries.is_empty(), entry["file"].as_str().unwrap().starts_with("valid/empty"));
        queries.iter().for_each(|query| ask(&level, query));
    }
}

#[test]
#[ignore = "needs python3"]
fn a_reader_of_extensions_in_python_agrees() {
    let mut python = Command::new("python3");
    python.args(["tests/outside/read_extensions.py", "check", "spec/conformance"]);
    let output = python.current_dir(env!("CARGO_MANIFEST_DIR")).output().expect("python3 starts");
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let files: usize = ExtensionKind::ALL.iter().map(|&kind| cases(&folder(kind)).len()).sum();
    assert!(
        output.status.success() && said.starts_with(&format!("{files} of {files} files")),
        "{said}"
    );
}
