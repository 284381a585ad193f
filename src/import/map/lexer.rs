//! The tokens of a `.map`. What a byte means depends on where it is, so the parser asks for each
//! kind of token by name: `{fence` is a brace and a word, unless a texture is due.

use std::borrow::Cow;

use crate::import::ImportError;
use crate::import::text::{number, quote};
use crate::scene::Place;

/// How far along a line to look when deciding whether a backslash escapes a quote.
const LOOKAHEAD: usize = 1024;

#[derive(Clone)]
pub struct Lexer<'a> {
    rest: &'a [u8],
    pub line: usize,
}

fn ends_word(byte: u8) -> bool {
    byte <= b' ' || matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'"' | b';' | b'/')
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, line: 1 }
    }

    fn take(&mut self, count: usize) -> &'a [u8] {
        let taken;
        (taken, self.rest) = self.rest.split_at(count);
        taken
    }

    fn take_until(&mut self, ends: impl Fn(u8) -> bool) -> &'a [u8] {
        self.take(self.rest.iter().position(|&byte| ends(byte)).unwrap_or(self.rest.len()))
    }

    fn take_lines(&mut self, count: usize) -> &'a [u8] {
        let taken = self.take(count);
        self.line += taken.iter().filter(|&&byte| byte == b'\n').count();
        taken
    }

    #[inline]
    fn skip_blanks(&mut self, name_is_due: bool) {
        loop {
            match self.rest {
                [byte @ ..=b' ', rest @ ..] => {
                    (self.line, self.rest) = (self.line + usize::from(*byte == b'\n'), rest)
                }
                [b'#' | b';', ..] if name_is_due => return,
                [b'/', b'/', ..] | [b'#' | b';', ..] => drop(self.take_until(|byte| byte == b'\n')),
                [b'/', b'*', inside @ ..] => {
                    let end = inside.windows(2).position(|pair| pair == b"*/");
                    self.take_lines(end.map_or(self.rest.len(), |end| end + 4));
                }
                _ => return,
            }
        }
    }

    /// The first byte of the next token.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        self.skip_blanks(false);
        self.rest.first().copied()
    }

    #[inline]
    pub fn eat(&mut self, symbol: u8) -> bool {
        let found = self.peek() == Some(symbol);
        self.take(usize::from(found));
        found
    }

    #[inline]
    pub fn expect(&mut self, symbol: u8) -> Result<(), ImportError> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("'{}'", char::from(symbol))))
        }
    }

    #[cold]
    pub fn unexpected(&mut self, wanted: &str) -> ImportError {
        let found = match self.peek() {
            None => "the end of the file".into(),
            Some(_) => quote(self.take_until(|byte| byte <= b' ')),
        };
        ImportError::new(Place::Line(self.line), format!("expected {wanted}, found {found}"))
    }

    /// Takes the next token if it is this word, in any case.
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.skip_blanks(false);
        let found = self.rest.split_at_checked(word.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(word.as_bytes())
                && rest.first().is_none_or(|&byte| ends_word(byte))
        });
        self.take(if found { word.len() } else { 0 });
        found
    }

    #[inline]
    pub fn number(&mut self) -> Result<f64, ImportError> {
        self.skip_blanks(false);
        let before = self.rest;
        let Some(value) = number(self.take_until(ends_word)) else {
            self.rest = before;
            return Err(self.unexpected("a number"));
        };
        if value.is_nan() {
            self.rest = self.rest.strip_prefix(b"(ind)").unwrap_or(self.rest);
        }
        Ok(value)
    }

    pub fn numbers<const N: usize>(&mut self) -> Result<[f64; N], ImportError> {
        let mut values = [0.0; N];
        for value in &mut values {
            *value = self.number()?;
        }
        Ok(values)
    }

    pub fn bracketed<const N: usize>(
        &mut self,
        [open, close]: [u8; 2],
    ) -> Result<[f64; N], ImportError> {
        self.expect(open)?;
        let values = self.numbers()?;
        self.expect(close).map(|()| values)
    }

    /// Whether the line goes on with exactly this comment.
    pub fn is_followed_by(&self, comment: &[u8]) -> bool {
        let start = self.rest.iter().position(|&byte| byte != b' ' && byte != b'\t').unwrap_or(0);
        self.rest[start..].starts_with(comment)
    }

    /// The first byte of a texture's name.
    pub fn peek_name(&mut self) -> Option<u8> {
        self.skip_blanks(true);
        self.rest.first().copied()
    }

    /// A texture's name: up to white space, or in quotes.
    pub fn name(&mut self) -> Result<Cow<'a, [u8]>, ImportError> {
        self.skip_blanks(true);
        match self.rest.first() {
            None => Err(self.unexpected("a texture name")),
            Some(b'"') => {
                let mut bytes = self.quoted()?.iter().copied().peekable();
                let unescaped = std::iter::from_fn(|| {
                    let byte = bytes.next()?;
                    Some(
                        bytes
                            .next_if(|next| byte == b'\\' && matches!(next, b'"' | b'\\'))
                            .unwrap_or(byte),
                    )
                });
                Ok(unescaped.collect())
            }
            Some(_) => Ok(Cow::Borrowed(self.take_until(|byte| byte <= b' '))),
        }
    }

    /// A key or a value, without its quotes and with its backslashes.
    pub fn quoted(&mut self) -> Result<&'a [u8], ImportError> {
        self.expect(b'"')?;
        let text = self.rest;
        let closes = |&at: &usize| {
            text[at] == b'"' && !(text[..at].ends_with(b"\\") && goes_on(&text[at + 1..]))
        };
        let Some(end) = (0..text.len()).find(closes) else {
            return Err(ImportError::new(Place::Line(self.line), "a quote is never closed"));
        };
        Ok(&self.take_lines(end + 1)[..end])
    }

    /// Skips to the end of the block that has just been opened.
    pub fn skip_block(&mut self) -> Result<(), ImportError> {
        let mut depth = 1_usize;
        while depth > 0 {
            self.peek().ok_or_else(|| self.unexpected("'}'"))?;
            match self.take_until(|byte| byte <= b' ') {
                b"{" => depth += 1,
                b"}" => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }
}

/// Some editors escape a quote with a backslash, and others end a path with one. A string goes on
/// past `\"` only if the rest of the line has a quote left over to close it.
fn goes_on(rest: &[u8]) -> bool {
    let line =
        rest[..rest.len().min(LOOKAHEAD)].split(|&byte| byte == b'\n').next().unwrap_or_default();
    let quotes = line.iter().filter(|&&byte| byte == b'"').count();
    let bare = quotes - line.windows(2).filter(|pair| pair == b"\\\"").count();
    bare % 2 == 1 || (bare == 0 && quotes > 0) || line.len() == LOOKAHEAD
}
