//! Lights that flicker, and lights that the game switches.

use absp::Level;
use absp::format::light::Style;
use absp::level::StyleValues;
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

/// A level's styles.
#[derive(Default)]
pub struct Schedule {
    /// Each with its value in each tenth of a second.
    patterns: Vec<(u8, Vec<f32>)>,
    named: Vec<(String, u8)>,
}

impl Schedule {
    pub fn of(level: &Level<'_>) -> Self {
        let Ok(Some(light)) = level.light() else { return Self::default() };
        let values =
            |letters: &[u8]| letters.iter().map(|&letter| Style::value_of(letter)).collect();
        let lamps = level.entities().filter(|it| {
            it.class().to_lowercase().starts_with("light") || it.value("light_type").is_some()
        });
        let named = lamps.filter_map(|lamp| {
            Some((lamp.text("targetname")?.into_owned(), lamp.number("style")? as u8))
        });
        let mut named: Vec<_> = named.filter(|lamp| lamp.1 > 0).collect();
        named.sort();
        named.dedup_by_key(|lamp| lamp.1);
        Self {
            patterns: light.styles().map(|(style, letters)| (style, values(letters))).collect(),
            named,
        }
    }

    fn at(&self, seconds: f64, game: &LightStyles) -> StyleValues {
        let (mut values, step) = (StyleValues::default(), (seconds * 10.0) as usize);
        self.patterns
            .iter()
            .for_each(|(style, pattern)| values[*style] = pattern[step % pattern.len()]);
        for (name, style) in &self.named {
            let starts_off =
                self.patterns.iter().any(|pattern| pattern.0 == *style && pattern.1 == [0.0]);
            let is_on = match game.switches.get(name) {
                Some(&Switch::Set(is_on)) => is_on,
                Some(&Switch::Flipped(true)) => starts_off,
                _ => continue,
            };
            if !is_on || starts_off {
                values[*style] = is_on.into();
            }
        }
        let held = game.values.iter().filter(|(style, value)| **style > 0 && value.is_finite());
        held.for_each(|(&style, value)| values[style] = value.max(0.0));
        values
    }
}

pub fn update(
    time: Res<Time>,
    game: Res<LightStyles>,
    mut roots: Query<(&LevelRoot, &mut Placed)>,
) {
    for (LevelRoot(loaded), mut placed) in &mut roots {
        placed.styles = loaded.styles.at(time.elapsed_secs_f64(), &game);
    }
}
