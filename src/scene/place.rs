use std::fmt;

/// Where in its source something is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// No particular place.
    #[default]
    Unknown,
    /// A line of a text file, counted from 1.
    Line(usize),
    /// An offset into a binary file.
    Byte(u64),
    /// A place in words, such as `meshes[2].primitives[0]`.
    Named(String),
}

impl Place {
    /// What goes before a message, such as `line 3: `. It is empty when the place is unknown.
    pub(crate) fn prefix(&self) -> String {
        match self {
            Self::Unknown => String::new(),
            Self::Line(line) => format!("line {line}: "),
            Self::Byte(offset) => format!("byte {offset}: "),
            Self::Named(name) => format!("{name}: "),
        }
    }

    pub(crate) fn or_numbered(&self, kind: &str, number: usize) -> Self {
        match self {
            Self::Unknown => Self::Named(format!("{kind} {number}")),
            known => known.clone(),
        }
    }
}

/// Something in a source that was left out or altered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// Where it is.
    pub place: Place,
    /// What is wrong, and what was done. The wording may change between releases.
    pub message: String,
}

impl Warning {
    pub(crate) fn new(place: Place, message: impl Into<String>) -> Self {
        Self { place, message: message.into() }
    }
}

/// A piece of a source for a message: in quotes, not too long, and with no control character.
pub(crate) fn quote(bytes: &[u8]) -> String {
    const LONGEST: usize = 120;
    let ellipsis = if bytes.len() > LONGEST { "..." } else { "" };
    format!("{:?}{ellipsis}", crate::encoding::decode(&bytes[..bytes.len().min(LONGEST)]))
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.place.prefix(), self.message)
    }
}
