//! Levels that hold one declared extension each. The answers are what their data was made from.

use absp::format::ExtensionKind;
use absp::{Rule, Severity};
use serde_json::{Value, json};

use std::collections::BTreeSet;

use super::case::Case;
use super::v2::text;
use crate::records::encode::with_word;
use crate::records::extensions::broken::broken_data;
use crate::records::extensions::light::Lit;
use crate::records::extensions::{Contents, Image, Look, Pairs, fixtures, with_extension};
use crate::records::v2::{encode::packed, fixtures as levels};

fn image((number, Image { name, data, format, size }): (usize, &Image)) -> Value {
    let format: Vec<_> = format.iter().copied().take_while(|&byte| byte != 0).collect();
    json!({"image": number, "name": text(name), "data": text(data), "format": text(&format), "size": size})
}

fn look((number, look): (usize, &Look)) -> Value {
    let wrap = |bits: u32| ["repeat", "clamp", "mirror", "repeat"][bits as usize & 3];
    let [base, emission, normal, metallic_roughness] = look.textures.map(|(image, sampler)| {
        let wrap = [wrap(sampler), wrap(sampler >> 2)];
        (image >= 0).then(|| json!({"image": image, "wrap": wrap, "nearest": sampler & 16 != 0}))
    });
    json!({
        "look": number, "base": base, "emission": emission, "normal": normal, "metallic_roughness": metallic_roughness,
        "factors": {"emission": look.emission, "normal": look.normal, "metallic": look.metallic, "roughness": look.roughness},
        "cutoff": look.cutoff, "full_bright": look.flags & 1 != 0,
    })
}

fn light(lit: &Lit) -> Vec<Value> {
    let mut styles = BTreeSet::from([0]);
    styles.extend(lit.charts.iter().flat_map(|chart| &chart.layers).map(|layer| layer.style));
    let mut all = Vec::new();
    for &style in &styles {
        for triangle in 0..lit.triangles.len().min(6) {
            all.extend([(false, [0.25, 0.25, 0.5]), (true, [0.0, 0.125, 0.875])].map(|(back, weights)| {
                json!({"triangle": triangle, "back": back, "weights": weights, "style": style, "light": lit.on_triangle(triangle, back, weights, style)})
            }));
        }
        let places = [
            ([1.25, 0.5, 0.75], [0.0, 0.0, -1.0]),
            ([2.25, 1.25, 1.5], [-0.6, 0.8, 0.0]),
            ([-9.0, 0.5, 0.5], [1.0, 0.0, 0.0]),
            ([0.5, 0.5, 0.5], [0.0, -0.6, 0.8]),
            ([9.0, 9.0, 9.0], [0.0, 0.0, 1.0]),
        ];
        all.extend(places.into_iter().filter(|_| !lit.grids.is_empty()).map(|(point, normal)| {
            json!({"point": point, "normal": normal, "style": style, "light": lit.in_grid(point, normal, style)})
        }));
        for tenths in [0_u8, 1, 29].into_iter().filter(|_| style != 0) {
            let pattern = lit
                .styles
                .iter()
                .find(|known| known.0 == style)
                .map_or(&b"m"[..], |known| &known.1);
            let value = f64::from(pattern[usize::from(tenths) % pattern.len()] - b'a') / 12.0;
            all.push(json!({"seconds": (f64::from(tenths) + 0.5) / 10.0, "style": style, "value": value}));
        }
    }
    all
}

fn answers(contents: &Contents) -> Vec<Value> {
    match contents {
        Contents::Images(images, looks) => {
            images.iter().enumerate().map(image).chain(looks.iter().enumerate().map(look)).collect()
        }
        Contents::Colours(colours) => colours
            .iter()
            .enumerate()
            .map(|(number, rgba)| json!({"colour": number, "rgba": rgba}))
            .collect(),
        Contents::MaterialKeys(materials) => {
            let keys = |(number, pairs): (usize, &Pairs)| {
                let pairs: Vec<_> =
                    pairs.iter().map(|(key, value)| [text(key), text(value)]).collect();
                json!({"keys": number, "pairs": pairs})
            };
            materials.iter().enumerate().map(keys).collect()
        }
        Contents::Light(lit) => light(lit),
    }
}

pub fn cases(kind: ExtensionKind) -> Vec<Case> {
    let (tiny, complete) = (fixtures::tiny(kind), fixtures::complete(kind));
    let case = |name: &str, level, rule: Option<Rule>, queries: Vec<Value>| Case {
        name: name.into(),
        bytes: packed(&level),
        rule,
        queries: queries.into(),
    };
    let in_tiny = |data: &[u8]| with_extension(levels::tiny(), tiny.name(), data);
    let (data, empty) = (tiny.data(), fixtures::empty(kind));
    let stray = with_word(&empty.data().packed(), 8, -7);
    let reordered = data.placed((0..data.lumps.len()).rev(), 0);
    let mut cases = vec![
        case("tiny", tiny.added_to(levels::tiny()), None, answers(&tiny)),
        case(
            "tiny-twice",
            with_extension(in_tiny(&reordered), tiny.name(), b"junk"),
            None,
            answers(&tiny),
        ),
        case("complete", complete.added_to(levels::pool()), None, answers(&complete)),
        case("empty", empty.added_to(levels::empty()), None, Vec::new()),
        case(
            "empty-with-stray-offset",
            with_extension(levels::empty(), empty.name(), &stray),
            None,
            Vec::new(),
        ),
        case("magic-then-valid", tiny.added_to(in_tiny(b"junk")), Some(Rule::Magic), Vec::new()),
    ];
    if kind == ExtensionKind::MaterialKeys {
        // The third material's span starts where the first's does. `tiny` has only one.
        let data = with_word(&complete.data().packed(), 32 + 16, 0);
        let level = with_extension(levels::pool(), complete.name(), &data);
        cases.push(case("range-order-spans", level, Some(Rule::RangeOrder), Vec::new()));
    }
    cases.extend(broken_data(kind).into_iter().map(|(rule, name, data)| {
        let queries =
            if rule.severity() == Severity::Warning { answers(&tiny) } else { Vec::new() };
        case(&name, in_tiny(&data), Some(rule), queries)
    }));
    cases
}
