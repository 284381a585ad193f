use core::fmt;

/// Which way is up. Coordinates are those of a level's source. Version 2 records this, and
/// version 1 does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UpAxis {
    /// As in glTF and most OBJ files.
    Y,
    /// As in `.map` and 3DS files.
    #[default]
    Z,
}

impl fmt::Display for UpAxis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Y => "y",
            Self::Z => "z",
        })
    }
}
