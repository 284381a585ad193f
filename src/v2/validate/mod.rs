//! The rules that the records of version 2 must keep.

mod numbers;
mod ranges;
mod references;
mod report;
mod trees;
mod warnings;

use core::ops::ControlFlow;

use crate::container::{Allowed, Fault, Found, Placement, Rule, Rules, Sink};
use crate::format::{Lump, v2::RawLevel};
pub(crate) use ranges::Cursor;
pub(crate) use report::{At, Flow, Report, at};

impl<'a> Rules<'a> for RawLevel<'a> {
    fn errors(&self, placement: &Placement, sink: Sink<'_>) -> ControlFlow<Fault> {
        let report = &mut Report { placement, sink };
        if self.models.is_empty() {
            let allowed = Allowed::Condition("at least one model, to be the world");
            report.fault(
                Rule::World,
                placement.length_of(Lump::Models),
                Found::Integer(0),
                allowed,
            )?;
        }
        if self.settings.len() != 1 {
            let found = Found::Integer(size_of_val(&*self.settings) as i64);
            let allowed = Allowed::Condition("the length of one record");
            report.fault(Rule::OneSettings, placement.length_of(Lump::Settings), found, allowed)?;
        }
        numbers::check(self, report)?;
        ranges::check(self, report)?;
        references::check(self, report)?;
        trees::check(self, report)
    }

    /// These follow references, so they wait until there is no error.
    fn warnings(&self, placement: &Placement, sink: Sink<'_>) -> ControlFlow<Fault> {
        match self.errors(placement, &mut ControlFlow::Break) {
            ControlFlow::Continue(()) => warnings::check(self, &mut Report { placement, sink }),
            ControlFlow::Break(_) => ControlFlow::Continue(()),
        }
    }
}
