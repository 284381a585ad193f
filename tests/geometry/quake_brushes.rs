//! The brushes of a Quake level as TrenchBroom saves it, read without the importer.

use absp::ContentFlags;

use crate::scenes::brute_brush::BruteBrush;
use crate::scenes::reference::Reference;
use crate::scenes::vector::{V, cross, dot, sub};

/// The planes of each brush of a model, with its contents and whether it is detail.
#[derive(Default)]
pub struct QuakeModel(Vec<(Planes, ContentFlags, bool)>);

type Planes = Vec<(V, f64)>;

impl QuakeModel {
    pub fn structure(&self) -> Vec<BruteBrush> {
        let opaque = self.0.iter().filter(|brush| {
            !brush.2 && brush.1.intersects(ContentFlags::SOLID | ContentFlags::SKY)
        });
        opaque.filter_map(|brush| BruteBrush::new(&brush.0)).collect()
    }

    pub fn reference(&self, mask: ContentFlags) -> Reference {
        let (mut solid, mut passable) = (Vec::new(), Vec::new());
        for (planes, contents, _) in &self.0 {
            match BruteBrush::new(planes) {
                Some(brush) if !contents.intersects(mask) => passable.extend(brush.bounds),
                brush => solid.extend(brush),
            }
        }
        Reference::new(solid, &[], &[], &passable)
    }
}

/// The world as version 1 has it.
pub fn reference(text: &str) -> Reference {
    models(text)[0].reference(ContentFlags::PLAYER)
}

/// The world, and then each brush entity.
pub fn models(text: &str) -> Vec<QuakeModel> {
    let (mut models, mut own) = (vec![QuakeModel::default()], None);
    let (mut class, mut planes, mut textures) = ("", Vec::new(), Vec::new());
    for line in text.lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        match words[..] {
            ["\"classname\"", name] => class = name.trim_matches('"'),
            ["(", ..] => {
                let [a, b, c]: [V; 3] = [1, 6, 11]
                    .map(|first| [0, 1, 2].map(|axis| words[first + axis].parse().unwrap()));
                let normal = cross(sub(a, b), sub(c, b));
                planes.push((normal, dot(normal, b)));
                textures.push(words[15].to_lowercase());
            }
            ["}"] if planes.is_empty() => models.extend(own.take()),
            ["}"] => {
                let model =
                    if is_world(class) { &mut models[0] } else { own.get_or_insert_default() };
                let planes = std::mem::take(&mut planes);
                model.0.extend(
                    contents(class, &textures)
                        .map(|contents| (planes, contents, class.starts_with("func_detail"))),
                );
                textures.clear();
            }
            _ => {}
        }
    }
    models
}

fn is_world(class: &str) -> bool {
    matches!(class, "worldspawn" | "func_group") || class.starts_with("func_detail")
}

/// None for a brush that is only a note to the compiler.
fn contents(class: &str, textures: &[String]) -> Option<ContentFlags> {
    if class.starts_with("trigger_") {
        return Some(ContentFlags::TRIGGER);
    }
    if textures.iter().any(|name| name == "hint") {
        return None;
    }
    let is_note = |name: &str| match name {
        "trigger" => is_world(class),
        _ => matches!(name, "hint" | "hintskip" | "origin"),
    };
    let texture = textures.iter().find(|name| !is_note(name))?;
    let starts = |start| texture.starts_with(start);
    let outlasts_class = class == "func_detail_illusionary" && (starts("*") || starts("sky"));
    Some(match texture.as_str() {
        _ if class.ends_with("illusionary") && !outlasts_class => ContentFlags::NONE,
        _ if starts("*") && !is_world(class) => ContentFlags::SOLID,
        _ if starts("*lava") => ContentFlags::LAVA,
        _ if starts("*slime") => ContentFlags::SLIME,
        _ if starts("*") => ContentFlags::WATER,
        "clip" => ContentFlags::CLIP,
        "trigger" => ContentFlags::TRIGGER,
        _ if starts("sky") => ContentFlags::SKY,
        _ if starts("{") || class == "func_detail_fence" => ContentFlags::WINDOW,
        _ => ContentFlags::SOLID,
    })
}
