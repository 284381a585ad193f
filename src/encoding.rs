//! Text whose encoding is not stated.

use alloc::borrow::Cow;

/// As UTF-8 if it is that, and otherwise as Latin-1.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes)
        .map_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect(), Cow::Borrowed)
}

/// A name or a path as it is compared: in lower case, and with `/` between folders.
#[cfg(feature = "textures")]
pub fn lower_case(name: &[u8]) -> String {
    decode(name).to_lowercase().replace('\\', "/")
}

/// Takes off a byte order mark, and turns UTF-16 into UTF-8. Other bytes stay.
#[cfg(any(feature = "textures", feature = "text"))]
pub fn unmarked(bytes: &[u8]) -> Vec<u8> {
    use std::io::Read;

    let mut text = Vec::with_capacity(bytes.len());
    let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    let mut reader = builder.strip_bom(true).utf8_passthru(true).build(bytes);
    reader.read_to_end(&mut text).expect("reading a slice cannot fail");
    text
}
