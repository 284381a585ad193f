//! Runs the container's rules and a table's, to the first error or to the end.

use alloc::{vec, vec::Vec};
use core::ops::ControlFlow;

use super::directory::{Directory, check_fits, check_gaps};
use super::fault::{Allowed, Fault, Found, Sink, all_faults, first_fault};
use super::placement::Placement;
use super::record::borrow_all;
use super::rule::Rule;
use crate::format::{Lump, table::Lumps};

/// The rules for a table's records. `placement` turns a record's number into a byte offset.
pub(crate) trait Rules<'a>: Lumps<'a> {
    /// Checks everything that makes the records safe to use, in linear time.
    fn errors(&self, placement: &Placement, sink: Sink<'_>) -> ControlFlow<Fault>;
    /// Looks for what is safe to load, but probably a mistake. The records may have errors too.
    fn warnings(&self, placement: &Placement, sink: Sink<'_>) -> ControlFlow<Fault>;
}

/// The first error that a file of these records would have.
pub(crate) fn validate<'a>(raw: &impl Rules<'a>) -> Result<(), Fault> {
    first_fault(|sink| errors_as_written(raw, &Placement::packed(raw), sink))
}

/// Every error and warning that a file of these records would have.
pub(crate) fn check_records<'a>(raw: &impl Rules<'a>) -> Vec<Fault> {
    let placement = Placement::packed(raw);
    all_faults(|sink| {
        errors_as_written(raw, &placement, sink)?;
        raw.warnings(&placement, sink)
    })
}

/// Every error and warning in a file. Records are looked at only when the header and the directory
/// are sound, as nothing else says where they are.
pub(crate) fn check_file<'a, R: Rules<'a>>(bytes: &'a [u8]) -> Vec<Fault> {
    let directory = Directory::read::<R>(bytes, bytes.len() as u64);
    if let Err(fault) = directory.check_identity() {
        return vec![fault];
    }
    let faults = all_faults(|sink| directory.check_entries(sink));
    if !faults.is_empty() {
        return faults;
    }
    let placement = directory.placement();
    let raw: R = borrow_all(bytes, directory.magic, &placement);
    all_faults(|sink| {
        raw.errors(&placement, sink)?;
        raw.warnings(&placement, sink)?;
        check_gaps(&placement, bytes.len() as u64, sink)
    })
}

/// Warns of each run of a lump's `count` records that is not among `references`.
pub(crate) fn report_unused(
    lump: Lump,
    count: usize,
    references: &mut dyn Iterator<Item = usize>,
    placement: &Placement,
    sink: Sink<'_>,
) -> ControlFlow<Fault> {
    let mut used = vec![false; count];
    references.filter(|&index| index < count).for_each(|index| used[index] = true);
    let mut number = 0;
    for run in used.chunk_by(PartialEq::eq) {
        if !run[0] {
            let allowed = Allowed::Condition("only records that something refers to");
            let location = placement.record(lump, number);
            sink(Fault::new(Rule::UnusedRecord, location, Found::Unused(run.len()), allowed))?;
        }
        number += run.len();
    }
    ControlFlow::Continue(())
}

fn errors_as_written<'a, R: Rules<'a>>(
    raw: &R,
    placement: &Placement,
    sink: Sink<'_>,
) -> ControlFlow<Fault> {
    let header = R::header(raw.magic(), |lump| placement.entry(lump));
    if let Err(fault) = Directory::of::<R>(&header, u64::MAX).check_identity() {
        sink(fault)?;
    }
    check_fits(placement, sink)?;
    raw.errors(placement, sink)
}
