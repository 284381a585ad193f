//! The rules that records must keep.

mod polygons;
mod tree;
mod warnings;

use alloc::{vec, vec::Vec};
use core::ops::ControlFlow;

use super::directory::{Placement, check_directory, check_identity, padded_header};
use super::fault::Sink;
use super::{Fault, RawMap};

/// Lists every error and warning in a file, in the order of its bytes.
///
/// The file loads exactly when none of them is an [error](crate::Severity::Error). Records are
/// looked at only when the header and the directory are sound, as nothing else says where they are.
///
/// ```
/// let mut bytes = absp::Map::default().to_bytes();
/// bytes.push(0);
/// let faults = absp::check(&bytes);
/// assert_eq!(faults[0].rule().id(), "stray-bytes");
/// assert_eq!(faults[0].severity(), absp::Severity::Warning);
/// ```
pub fn check(bytes: &[u8]) -> Vec<Fault> {
    let header = padded_header(bytes);
    let file_size = bytes.len() as u64;
    if let Err(fault) = check_identity(&header, file_size) {
        return vec![fault];
    }
    let faults = collect(|sink| check_directory(&header, file_size, sink));
    if !faults.is_empty() {
        return faults;
    }
    let placement = Placement::clamped(&header, file_size);
    let raw = RawMap::placed(bytes, &header, &placement);
    collect(|sink| {
        errors(&raw, &placement, sink)?;
        warnings::check_records(&raw, &placement, sink)?;
        warnings::check_coverage(&placement, file_size, sink)
    })
}

impl RawMap<'_> {
    /// Lists every error and warning that a file of these records would have.
    pub fn check(&self) -> Vec<Fault> {
        let placement = self.packed_placement();
        collect(|sink| {
            self.check_storable(&placement, sink)?;
            errors(self, &placement, sink)?;
            warnings::check_records(self, &placement, sink)
        })
    }

    /// The header's rules, for records that did not come with a header.
    pub(super) fn check_storable(
        &self,
        placement: &Placement,
        sink: Sink<'_>,
    ) -> ControlFlow<Fault> {
        if let Err(fault) = check_identity(&self.header(), u64::MAX) {
            sink(fault)?;
        }
        placement.check_fits(sink)
    }
}

/// Checks everything that makes records safe to use.
pub(super) fn errors(
    raw: &RawMap<'_>,
    placement: &Placement,
    sink: Sink<'_>,
) -> ControlFlow<Fault> {
    let planeless = polygons::check(raw, placement, sink)?;
    tree::check(raw, placement, &planeless, sink)
}

fn collect(run: impl FnOnce(Sink<'_>) -> ControlFlow<Fault>) -> Vec<Fault> {
    let mut faults = Vec::new();
    let _never_breaks = run(&mut |fault| {
        faults.push(fault);
        ControlFlow::Continue(())
    });
    faults.sort_by_key(|fault| fault.location().offset);
    faults
}
