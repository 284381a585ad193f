//! Lights that flicker, and lights that the game switches.

use absp::Level;
use absp::level::{Light, StyleValues};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::{LevelRoot, placed::Placed};

/// What the game has done to the lights of all levels. It outlives a reload.
#[derive(Resource, Clone, Debug, Default)]
pub struct LightStyles {
    switches: HashMap<String, Switch>,
    values: HashMap<u8, f32>,
}

#[derive(Clone, Copy, Debug)]
enum Switch {
    Set(bool),
    /// Whether it is the other way than the level starts it.
    Flipped(bool),
}

impl LightStyles {
    /// Turns the lights with a `targetname` on or off.
    pub fn switch(&mut self, name: &str, is_on: bool) {
        self.switches.insert(name.into(), Switch::Set(is_on));
    }

    /// Turns them the other way.
    pub fn toggle(&mut self, name: &str) {
        let (Switch::Set(state) | Switch::Flipped(state)) =
            self.switches.entry(name.into()).or_insert(Switch::Flipped(false));
        *state = !*state;
    }

    /// Holds a style at a brightness, where 1 is as it was baked. None gives it its pattern back.
    pub fn hold(&mut self, style: u8, value: Option<f32>) {
        match value {
            Some(value) => self.values.insert(style, value),
            None => self.values.remove(&style),
        };
    }
}

/// A style that the game can switch by the `targetname` of its lights.
pub struct NamedStyle {
    name: String,
    style: u8,
    starts_off: bool,
}

impl NamedStyle {
    pub fn all_of(level: &Level<'_>, light: &Light<'_>) -> Vec<Self> {
        let lamps = level.entities().filter(|it| {
            it.class().to_lowercase().starts_with("light") || it.value("light_type").is_some()
        });
        let named = lamps.filter_map(|lamp| {
            Some((lamp.text("targetname")?.into_owned(), lamp.number("style")? as u8))
        });
        let mut named: Vec<_> = named.filter(|lamp| lamp.1 > 0).collect();
        named.sort();
        named.dedup_by_key(|lamp| lamp.1);
        let starts_off = |style| light.styles().any(|stored| stored == (style, b"a"));
        let with_start = |(name, style)| Self { name, style, starts_off: starts_off(style) };
        named.into_iter().map(with_start).collect()
    }
}

impl LightStyles {
    fn apply(&self, named: &[NamedStyle], values: &mut StyleValues) {
        for &NamedStyle { ref name, style, starts_off } in named {
            let is_on = match self.switches.get(name) {
                Some(&Switch::Set(is_on)) => is_on,
                Some(&Switch::Flipped(true)) => starts_off,
                _ => continue,
            };
            if !is_on || starts_off {
                values[style] = is_on.into();
            }
        }
        let held = self.values.iter().filter(|(style, value)| **style > 0 && value.is_finite());
        held.for_each(|(&style, value)| values[style] = value.max(0.0));
    }
}

pub fn update(
    time: Res<Time>,
    game: Res<LightStyles>,
    mut roots: Query<(&LevelRoot, &mut Placed)>,
) {
    for (LevelRoot(loaded), mut placed) in &mut roots {
        let Some(light) = loaded.light() else { continue };
        placed.styles = light.styles_at(time.elapsed_secs_f64());
        game.apply(&loaded.named_styles, &mut placed.styles);
    }
}
