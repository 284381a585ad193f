//! What the text formats have in common.

use crate::encoding::unmarked;
pub(crate) use crate::scene::quote;

/// Leaves UTF-8 or the source's own bytes, with every line ending in LF. A CR before an LF is
/// white space.
pub fn normalise(bytes: &[u8]) -> Vec<u8> {
    let mut text = unmarked(bytes);
    if text.contains(&b'\r') {
        for index in 0..text.len() {
            if text[index] == b'\r' && text.get(index + 1) != Some(&b'\n') {
                text[index] = b'\n';
            }
        }
    }
    text
}

/// Also reads what C libraries print for NaN and infinity, such as `-1.#IND` and `-nan(ind)`.
pub fn number(word: &[u8]) -> Option<f64> {
    // Most numbers in a level are small integers.
    let (sign, digits) = word.strip_prefix(b"-").map_or((1.0, word), |digits| (-1.0, digits));
    if (1..10).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit) {
        return Some(
            sign * f64::from(
                digits.iter().fold(0, |sum, digit| 10 * sum + u32::from(digit - b'0')),
            ),
        );
    }
    let parsed = str::from_utf8(word).ok()?.parse().ok();
    parsed
        .or_else(|| (digits.starts_with(b"1.#") || digits.starts_with(b"nan(")).then_some(f64::NAN))
}
