//! The statements of an OBJ or MTL file.

use std::borrow::Cow;

pub struct Statement<'a> {
    /// Where it starts.
    pub line: usize,
    text: Cow<'a, [u8]>,
}

fn is_blank(byte: &u8) -> bool {
    *byte <= b' '
}

fn trim(text: &[u8]) -> &[u8] {
    let end = text.iter().rposition(|byte| !is_blank(byte)).map_or(0, |last| last + 1);
    &text[text[..end].iter().position(|byte| !is_blank(byte)).unwrap_or(0)..end]
}

/// The first word, and the rest without the blanks round it.
pub fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) = text.split_at(text.iter().position(is_blank).unwrap_or(text.len()));
    (word, trim(rest))
}

/// The words before any comment. The `#` in `1.#IND`, which is how Windows prints a NaN, starts none.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_in_number = |at: usize| {
        text[..at].ends_with(b"1.") && text.get(at + 1).is_some_and(u8::is_ascii_uppercase)
    };
    let comment = (0..text.len()).find(|&at| text[at] == b'#' && !is_in_number(at));
    let before_comment = &text[..comment.unwrap_or(text.len())];
    before_comment.split(is_blank).filter(|word| !word.is_empty())
}

pub fn unquote(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"\"").and_then(|name| name.strip_suffix(b"\"")).unwrap_or(name)
}

impl Statement<'_> {
    /// The keyword, and its arguments.
    pub fn parts(&self) -> (&[u8], &[u8]) {
        split_word(&self.text)
    }
}

/// Joins each line that ends with a backslash to the next, and skips comments and blank lines.
pub fn statements(text: &[u8]) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = text.split(|&byte| byte == b'\n').map(trim).zip(1..);
    std::iter::from_fn(move || {
        let (first, line) =
            lines.find(|(text, _)| text.first().is_some_and(|&byte| byte != b'#'))?;
        let mut text = Cow::Borrowed(first);
        // A name may be a Windows path that ends with a backslash.
        let is_numeric = matches!(split_word(first).0, b"v" | b"vt" | b"vn" | b"f" | b"l" | b"p");
        while text
            .strip_suffix(b"\\")
            .is_some_and(|rest| is_numeric || rest.last().is_some_and(is_blank))
        {
            let joined = text.to_mut();
            joined.pop();
            joined.push(b' ');
            joined.extend_from_slice(lines.next().map_or(&[], |next| next.0));
        }
        Some(Statement { line, text })
    })
}
