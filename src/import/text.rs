//! What the text formats have in common.

use std::borrow::Cow;

/// Takes off a byte order mark, turns UTF-16 into UTF-8, and makes every line end with LF.
/// Other bytes stay, as names have no stated encoding. A CR before an LF is white space.
pub fn normalise(bytes: &[u8]) -> Cow<'_, [u8]> {
    let from_utf16 = |units: &[u8], decode: fn([u8; 2]) -> u16| {
        let units: Vec<_> = units.as_chunks().0.iter().copied().map(decode).collect();
        Cow::Owned(String::from_utf16_lossy(&units).into_bytes())
    };
    let mut text = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => Cow::Borrowed(rest),
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        _ => Cow::Borrowed(bytes),
    };
    if text.contains(&b'\r') {
        for index in 0..text.len() {
            if text[index] == b'\r' && text.get(index + 1) != Some(&b'\n') {
                text.to_mut()[index] = b'\n';
            }
        }
    }
    text
}

/// As UTF-8 if it is that, and otherwise as Latin-1.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes)
        .map_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect(), Cow::Borrowed)
}

/// A piece of a source for a message: in quotes, not too long, and with no control character.
pub fn quote(bytes: &[u8]) -> String {
    const LONGEST: usize = 120;
    let ellipsis = if bytes.len() > LONGEST { "..." } else { "" };
    format!("{:?}{ellipsis}", decode(&bytes[..bytes.len().min(LONGEST)]))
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
