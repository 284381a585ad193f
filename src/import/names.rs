//! Comparing the names of textures, classes and objects.

pub use crate::encoding::lower_case;

/// `name` is in lower case. A `*` is special only at the end, as names of liquids start with one.
pub fn matches_pattern(pattern: &str, name: &str) -> bool {
    let pattern = lower_case(pattern.as_bytes());
    pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start))
}

/// As Godot reads a suffix: after `-`, `_` or `$`, and before the `.001` that Blender gives a copy.
/// `name` is in lower case.
pub fn has_suffix(name: &str, suffix: &str) -> bool {
    let name = name
        .trim_end_matches(|last: char| last.is_ascii_digit() || matches!(last, '.' | '_' | ' '));
    name.strip_suffix(suffix).is_some_and(|stem| stem.ends_with(['-', '_', '$']))
}
