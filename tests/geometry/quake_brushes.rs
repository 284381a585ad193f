//! The brushes of a Quake level as TrenchBroom saves it, read without the importer.

use crate::scenes::brute_brush::BruteBrush;
use crate::scenes::reference::Reference;
use crate::scenes::vector::{V, cross, dot, sub};

pub fn reference(text: &str) -> Reference {
    let (mut solid, mut passable) = (Vec::new(), Vec::new());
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
            ["}"] if !planes.is_empty() => {
                let is_world = matches!(class, "worldspawn" | "func_group")
                    || class.starts_with("func_detail");
                let decider = textures.iter().find(|name| {
                    !matches!(name.as_str(), "hint" | "hintskip" | "trigger" | "origin")
                });
                if let (true, Some(texture), Some(brush)) =
                    (is_world, decider, BruteBrush::new(&planes))
                {
                    match texture.starts_with('*') || class.ends_with("illusionary") {
                        true => passable.extend(brush.bounds),
                        false => solid.push(brush),
                    }
                }
                (planes, textures) = Default::default();
            }
            _ => {}
        }
    }
    Reference::new(solid, &[], &[], &passable)
}
