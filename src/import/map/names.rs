//! Comparing the names of textures and classes.

/// `name` is in lower case. A `*` is special only at the end, as names of liquids start with one.
pub fn matches_pattern(pattern: &str, name: &str) -> bool {
    let pattern = lower_case(pattern.as_bytes());
    pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start))
}

pub fn lower_case(name: &[u8]) -> String {
    crate::encoding::decode(name).to_lowercase().replace('\\', "/")
}
