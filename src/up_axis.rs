use core::fmt;

/// Which way is up. A map does not record it: its coordinates are those of its source.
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
