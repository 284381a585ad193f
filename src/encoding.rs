//! Text whose encoding is not stated.

use alloc::borrow::Cow;

/// As UTF-8 if it is that, and otherwise as Latin-1.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes)
        .map_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect(), Cow::Borrowed)
}

/// Takes off a byte order mark, and turns UTF-16 into UTF-8. Other bytes stay.
#[cfg(any(feature = "import", feature = "text"))]
pub fn unmarked(bytes: &[u8]) -> Cow<'_, [u8]> {
    let from_utf16 = |units: &[u8], decode: fn([u8; 2]) -> u16| {
        let units: Vec<_> = units.as_chunks().0.iter().copied().map(decode).collect();
        Cow::Owned(String::from_utf16_lossy(&units).into_bytes())
    };
    match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => Cow::Borrowed(rest),
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        _ => Cow::Borrowed(bytes),
    }
}
