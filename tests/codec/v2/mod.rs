//! The same for version 2, with the handles and the queries of a `Level`.

mod allocation;
mod contents;
mod corruption;
mod deep;
mod drawing;
mod entities;
mod extensions;
#[cfg(feature = "query")]
mod liquids;
mod messages;
mod round_trip;
#[cfg(feature = "query")]
mod sheets;
#[cfg(feature = "text")]
mod text_form;
mod versions;

use absp::{Level, RawLevel};
use proptest::prelude::*;

use crate::records::v2::random::Choices;

fn valid_level() -> impl Strategy<Value = RawLevel<'static>> {
    proptest::collection::vec(any::<u8>(), 1500).prop_map(|bytes| Choices(&bytes).level())
}

#[track_caller]
fn level_of(raw: RawLevel<'static>) -> Level<'static> {
    raw.try_into().unwrap()
}
