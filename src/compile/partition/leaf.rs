use super::model::Splitter;
use crate::format::ContentFlags;

/// The contents that a leaf may be given. A leaf that lies along a surface, wholly within the
/// accuracy of it, may have those of either side; any other has one choice.
#[derive(Clone, Copy, PartialEq)]
pub struct Label([ContentFlags; 2]);

impl Label {
    pub const fn only(contents: ContentFlags) -> Self {
        Self([contents; 2])
    }

    pub const fn either(a: ContentFlags, b: ContentFlags) -> Self {
        Self(if a.bits() <= b.bits() { [a, b] } else { [b, a] })
    }

    /// What to store if nothing else decides. Air comes before solid, as it stops no ray.
    pub const fn preferred(self) -> ContentFlags {
        self.0[0]
    }

    /// Every kind that either choice has.
    pub fn kinds(self) -> ContentFlags {
        self.0[0] | self.0[1]
    }

    /// The choices that both allow, if there are any.
    pub fn common(self, other: Self) -> Option<Self> {
        self.among(&other.0)
    }

    /// Those of its choices that are `allowed`, if any are.
    pub fn among(self, allowed: &[ContentFlags]) -> Option<Self> {
        let mut kept = self.0.into_iter().filter(|contents| allowed.contains(contents));
        let first = kept.next()?;
        Some(Self([first, kept.next().unwrap_or(first)]))
    }
}

/// What is found in a cell that has no wall left.
pub(super) enum Verdict {
    Uniform(Label),
    /// Its contents differ from place to place, and this is a step towards parting them.
    Divide(Splitter),
}
