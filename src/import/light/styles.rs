//! Lights that flicker, and lights that are switched.

use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeMap;

use super::LightSummary;
use super::keys::Keys;
use crate::import::Game;
use crate::scene::Entity;

/// Styles 1 to 11, as the Quake games have them.
const PATTERNS: [&str; 11] = [
    "mmnmmommommnonmmonqnmmo",
    "abcdefghijklmnopqrstuvwxyzyxwvutsrqponmlkjihgfedcba",
    "mmmmmaaaaammmmmaaaaaabcdefgabcdefg",
    "mamamamamama",
    "jklmnopqrstuvwxyzyxwvutsrqponmlkj",
    "nmonqnmomnmomomno",
    "mmmaaaabcdefgmmmmaaaammmaamm",
    "mmmaaammmaaammmabcdefaaaammmmabcdefmmmaaaa",
    "aaaaaaaazzzzzzzz",
    "mmamammmmammamamaaamammma",
    "abcdefghijklmnopqrrqponmlkjihgfedcba",
];
const FIRST_SWITCHED: u8 = 32;
const STARTS_OFF: u32 = 1;

/// Gives the lights of each `targetname` a style of their own, and writes it in their `style` key.
pub fn assign(
    entities: &mut [Entity],
    game: Option<Game>,
    patterns: &mut BTreeMap<u8, String>,
    summary: &RefCell<LightSummary>,
) {
    patterns.extend((1..).zip(PATTERNS.map(String::from)));
    // Quake 3 switches no light, and its flags mean other things.
    if game == Some(Game::Quake3) {
        return;
    }
    let (unheard, mut is_taken) = (RefCell::default(), [false; 256]);
    let unnamed = entities
        .iter()
        .map(|entity| Keys::of_entity(entity, &unheard))
        .filter(|keys| keys.text("targetname").is_none());
    unnamed.filter(Keys::is_lamp).for_each(|keys| is_taken[usize::from(keys.style())] = true);
    let mut free = (FIRST_SWITCHED..=u8::MAX).filter(|&style| !is_taken[usize::from(style)]);
    let mut styles = FxHashMap::default();
    for entity in entities {
        let keys = Keys::of_entity(entity, summary);
        let Some(name) = keys.text("targetname").filter(|_| keys.is_lamp()) else { continue };
        let Some(style) = *styles.entry(name.to_vec()).or_insert_with(|| free.next()) else {
            keys.warn("the light cannot be switched, as all styles up to 255 are taken".into());
            continue;
        };
        let stated = keys.text("style").and_then(crate::keys::numbers);
        if stated.is_some_and(|[style]: [f32; 1]| (1.0..FIRST_SWITCHED.into()).contains(&style)) {
            keys.note_unsupported("style with a targetname");
        }
        let own = keys.text("pattern").filter(|letters| letters.iter().all(u8::is_ascii_lowercase));
        let pattern = if keys.has_flag(STARTS_OFF) { Some(&b"a"[..]) } else { own };
        patterns.extend(pattern.map(|letters| (style, String::from_utf8_lossy(letters).into())));
        entity.set("style", style.to_string());
    }
}
