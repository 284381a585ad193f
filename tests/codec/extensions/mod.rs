//! The declared extensions: their records, their rules and their views.

mod corruption;
mod light;
mod round_trip;
#[cfg(feature = "text")]
mod text_form;
mod views;

use absp::RawLevel;
use proptest::prelude::*;

use crate::records::extensions::Contents;
use crate::records::v2::random::Choices;

/// A level with no extension of ours, and one of each kind for it.
fn level_and_extensions() -> impl Strategy<Value = (RawLevel<'static>, [Contents; 4])> {
    proptest::collection::vec(any::<u8>(), 3000).prop_map(|bytes| {
        let level = Choices(&bytes[..1500]).level();
        let extensions = Choices(&bytes[1500..]).extensions(&level);
        (level, extensions)
    })
}

fn with_all(level: RawLevel<'static>, extensions: &[Contents]) -> RawLevel<'static> {
    extensions.iter().fold(level, |level, contents| contents.added_to(level))
}
