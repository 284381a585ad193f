//! The rules that the records of version 1 must keep.

mod polygons;
mod tree;
mod warnings;

use core::ops::ControlFlow;

use crate::container::{Fault, Placement, Rules, Sink};
use crate::format::v1::RawMap;

impl<'a> Rules<'a> for RawMap<'a> {
    fn errors(&self, placement: &Placement, sink: Sink<'_>) -> ControlFlow<Fault> {
        let planeless = polygons::check(self, placement, sink)?;
        tree::check(self, placement, &planeless, sink)
    }

    fn warnings(&self, placement: &Placement, sink: Sink<'_>) -> ControlFlow<Fault> {
        warnings::check(self, placement, sink)
    }
}
