//! The lighting keys of an entity. It notes those that nothing has asked for.

use glam::Vec3;
use std::cell::{Cell, RefCell};

use super::LightSummary;
use crate::encoding::lower_case;
use crate::scene::{Entity, Pair, Place, Warning, quote};

/// How the lighting keys of the world and of brush entities start, after their underscore.
const TOPICS: [&str; 24] = [
    "addmin",
    "ambient",
    "angles",
    "autominlight",
    "bounce",
    "castshadows",
    "choplight",
    "compilerstyle",
    "dirt",
    "exposure",
    "floodlight",
    "light",
    "maxlight",
    "min",
    "object_channel",
    "phong",
    "receiveshadows",
    "selfshadow",
    "shadow",
    "sky_",
    "spotlight",
    "sun",
    "surflight",
    "switchableshadow",
];

struct Entry<'a> {
    key: &'a [u8],
    value: &'a [u8],
    is_read: Cell<bool>,
}

pub struct Keys<'a> {
    entries: Vec<Entry<'a>>,
    /// In lower case.
    pub class: String,
    place: Place,
    summary: &'a RefCell<LightSummary>,
}

/// Whether a key is a lighting key of a brush entity.
pub fn is_about_light(key: &[u8]) -> bool {
    let key = lower_case(key);
    key.strip_prefix('_').is_some_and(|rest| {
        TOPICS.iter().any(|topic| rest.starts_with(topic))
            || matches!(rest, "dist" | "gamma" | "range" | "world_units_per_luxel")
    }) || key.starts_with("zhlt_light")
}

impl<'a> Keys<'a> {
    pub fn new(
        pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>,
        class: String,
        place: Place,
        summary: &'a RefCell<LightSummary>,
    ) -> Self {
        let entry = |(key, value): (_, &'a [u8])| Entry {
            key,
            value: value.trim_ascii(),
            is_read: Cell::new(false),
        };
        Self {
            entries: pairs.map(entry).filter(|entry| !entry.value.is_empty()).collect(),
            class,
            place,
            summary,
        }
    }

    pub fn of_world(pairs: &'a [Pair], summary: &'a RefCell<LightSummary>) -> Self {
        let pairs = pairs.iter().map(|(key, value)| (&key[..], &value[..]));
        Self::new(pairs, "worldspawn".into(), Place::Named("worldspawn".into()), summary)
    }

    pub fn of_entity(entity: &'a Entity, summary: &'a RefCell<LightSummary>) -> Self {
        let pairs = entity.pairs.iter().map(|(key, value)| (&key[..], &value[..]));
        Self::new(pairs, entity.class(), entity.place.clone(), summary)
    }

    pub fn is_lamp(&self) -> bool {
        self.class.starts_with("light") || self.text("light_type").is_some()
    }

    /// The last entry with any of some `names`, which are parted by `|`. As in ericw-tools, a key may
    /// have an underscore in front of a name that has none.
    fn entry(&self, names: &str) -> Option<&Entry<'a>> {
        let is_named = |entry: &&Entry<'_>| {
            let bare = entry.key.strip_prefix(b"_").unwrap_or(entry.key);
            names.split('|').any(|name| {
                [bare, entry.key].iter().any(|key| key.eq_ignore_ascii_case(name.as_bytes()))
            })
        };
        self.entries.iter().filter(is_named).inspect(|entry| entry.is_read.set(true)).last()
    }

    pub fn text(&self, names: &str) -> Option<&'a [u8]> {
        Some(self.entry(names)?.value)
    }

    /// One to four numbers, of which there are at least `least`.
    pub fn numbers(&self, names: &str, least: usize) -> Option<Vec<f32>> {
        let Entry { key, value, .. } = self.entry(names)?;
        let numbers = leading_numbers(value);
        if numbers.len() < least {
            let expected = if least == 1 { "a number" } else { "three numbers" };
            self.warn(format!(
                "{} is {}, and is ignored; expected {expected}",
                quote(key),
                quote(value)
            ));
        }
        (numbers.len() >= least).then_some(numbers)
    }

    /// Each key whose value starts with a number, but the origin.
    pub fn numeric_pairs(&self) -> impl Iterator<Item = (&'a [u8], Vec<f32>)> {
        let pairs = self.entries.iter().map(|entry| (entry.key, leading_numbers(entry.value)));
        pairs.filter(|(key, numbers)| !numbers.is_empty() && *key != b"origin")
    }

    pub fn number(&self, names: &str) -> Option<f32> {
        Some(self.numbers(names, 1)?[0])
    }

    pub fn positive(&self, names: &str) -> Option<f32> {
        self.number(names).filter(|&number| number > 0.0)
    }

    /// 1 is on and -1 is off. 0 leaves it to the default.
    pub fn switch(&self, names: &str) -> Option<bool> {
        self.number(names).filter(|&number| number != 0.0).map(|number| number > 0.0)
    }

    pub fn is_on(&self, names: &str) -> bool {
        self.switch(names) == Some(true)
    }

    pub fn has_flag(&self, bit: u32) -> bool {
        self.number("spawnflags").is_some_and(|flags| flags as u32 & bit != 0)
    }

    pub fn vector(&self, names: &str) -> Option<Vec3> {
        Some(Vec3::from_slice(&self.numbers(names, 3)?))
    }

    /// From 0 to 1, whether it is written so or from 0 to 255.
    pub fn colour(&self, names: &str) -> Option<Vec3> {
        self.vector(names).map(fraction)
    }

    /// A yaw and a pitch, as a direction.
    pub fn mangle(&self, names: &str) -> Option<Vec3> {
        self.numbers(names, 1)
            .map(|angles| super::heading(angles[0], angles.get(1).copied().unwrap_or(0.0)))
    }

    /// A bad one has a warning already.
    pub fn origin(&self) -> Vec3 {
        self.text("origin").and_then(crate::keys::numbers).unwrap_or([0.0; 3]).into()
    }

    pub fn style(&self) -> u8 {
        let style = self.number("style").unwrap_or(0.0);
        if !(0.0..=255.0).contains(&style) {
            self.warn(format!("\"style\" is {style}, and is ignored; expected 0 to 255"));
            return 0;
        }
        style as u8
    }

    pub fn warn(&self, message: String) {
        self.summary.borrow_mut().warnings.push(Warning::new(self.place.clone(), message));
    }

    pub fn note_unsupported(&self, what: &str) {
        self.summary.borrow_mut().unsupported_keys.insert(what.into());
    }

    /// A key that is 0 asks for nothing, unless it is a factor.
    pub fn note_unread(&self) {
        for Entry { key, value, .. } in self.entries.iter().filter(|entry| !entry.is_read.get()) {
            let name = lower_case(key);
            let is_idle = *value == b"0" && name != "_bouncescale";
            let is_for_compiler = name.starts_with('_') && !name.starts_with("_tb_");
            if !is_idle && (is_about_light(key) || self.is_lamp() && is_for_compiler) {
                self.note_unsupported(&name);
            }
        }
    }
}

fn leading_numbers(value: &[u8]) -> Vec<f32> {
    let words = value.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).take(4);
    words.map_while(|word| crate::keys::numbers(word).map(|[number]| number)).collect()
}

pub fn fraction(colour: Vec3) -> Vec3 {
    (colour / if colour.max_element() > 1.0 { 255.0 } else { 1.0 }).max(Vec3::ZERO)
}
